// One editor's workspace: it turns what the editor and the disk report into updates, and reports into diagnostics.
import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import {
  type Connection,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  type InitializeParams,
  type WorkspaceFolder,
} from "vscode-languageserver";
import type { Settings } from "../model/settings";
import { counted } from "../render/words";
import { createService } from "../service";
import type { Progress, Report, Service } from "../service-api";
import { causeOf, diskFileSystem, mayMatter } from "../workspace/disk";
import { isWithin, nameOf, normalizePath } from "../workspace/paths";
import { type DiskChange, watching } from "../workspace/watch";
import { Analysis, type AnalysisListener } from "./analysis";
import { type ClientProfile, profileOf } from "./client-profile";
import { DiagnosticPublisher } from "./diagnostics";
import { type Documents, pathOfFile } from "./documents";
import { type Preferences, preferencesFrom, resolvedIn, section, settingsIn } from "./preferences";
import { ScanProgress } from "./progress";
import type { AnalysedNotification } from "./protocol";

/** A checkout or a build makes files by the hundred, so listings wait this long for the rest, in milliseconds. */
const listingDelay: number = 50;
/** Lenses, hints and the panel are told of changes once typing pauses this long. */
const refreshDelay: number = 120;

function pathsOf(folders: readonly Pick<WorkspaceFolder, "uri">[]): string[] {
  return folders.flatMap(({ uri }) => pathOfFile(uri) ?? []);
}

/** A name without an extension may be a folder's. Version control rewrites its own files all the time. */
function changesListing(path: string): boolean {
  return (mayMatter(path) || !/.\.[a-z]\w*~?$/i.test(nameOf(path))) && !/\/\.(git|hg|svn)(\/|$)/.test(path);
}

export class Session implements AnalysisListener {
  readonly client: ClientProfile;
  readonly analysis: Analysis;
  preferences: Preferences;
  private readonly initialSettings: Record<string, unknown>;
  private readonly diagnostics: DiagnosticPublisher;
  private readonly progress: ScanProgress;
  private readonly startedAt: number = performance.now();
  /** The files that the analysis has asked for, found or not. */
  private readonly read: Set<string> = new Set();
  private folders: string[];
  private settings: Settings;
  private listing: Promise<void> = Promise.resolve();
  private isListingDue: boolean = false;
  private hasReported: boolean = false;
  private refreshTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    readonly documents: Documents,
    params: InitializeParams,
  ) {
    const { workspaceFolders, rootUri, rootPath } = params;
    this.client = profileOf(params);
    this.folders = pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    if (this.folders.length === 0 && rootPath) this.folders = [normalizePath(rootPath)];
    this.initialSettings = settingsIn(params.initializationOptions);
    this.preferences = preferencesFrom(this.initialSettings);
    this.settings = resolvedIn(this.preferences.analysis, this.folders);
    this.diagnostics = new DiagnosticPublisher(connection, documents);
    this.progress = new ScanProgress(connection);
    this.analysis = new Analysis(this.startService(), this);
    // The folders are listed beside the service's start, so that a huge one delays no hover.
    this.analysis.holdUntil(this.list((service) => service.setFolders(this.folders)));
    documents.onChange((path, isClosed) => this.onTextChange(path, isClosed));
    documents.events.onDidSave(({ document }) => this.onFileEvent(document.uri, false));
  }

  /** Call it once the editor has said `initialized`; it takes no requests before. */
  start(): void {
    const { connection, client } = this;
    this.tellMistakes();
    connection.onDidChangeWatchedFiles(({ changes }) => {
      for (const { uri, type } of changes) this.onFileEvent(uri, type !== FileChangeType.Changed);
    });
    connection.onDidChangeConfiguration(({ settings }) => {
      if (client.hasConfiguration && !client.isExtension) this.pullSettings();
      else this.setSettings(settings);
    });
    if (client.hasConfiguration && !client.isExtension) this.pullSettings();
    if (client.announcesSettings && !client.isExtension) {
      this.logFailure(connection.client.register(DidChangeConfigurationNotification.type, { section }));
    }
    if (client.watchesFiles) {
      // An include may have any name, and a deleted folder is reported under its own.
      const watchers = [{ globPattern: "**/*" }];
      this.logFailure(connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }));
    }
    if (client.hasFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const gone = pathsOf(removed);
        this.folders = [...new Set([...this.folders.filter((path) => !gone.includes(path)), ...pathsOf(added)])];
        this.applySettings();
        this.analysis.holdUntil(this.list((service) => service.setFolders(this.folders)));
      });
    }
  }

  onProgress(progress: Progress): void {
    if (this.client.showsProgress) this.progress.report(progress);
  }

  onReport({ findings, pairs }: Report): void {
    this.diagnostics.publish(findings);
    this.progress.end();
    clearTimeout(this.refreshTimer);
    this.refreshTimer = setTimeout(() => this.refreshViews(), refreshDelay);
    if (this.hasReported) return;
    this.hasReported = true;
    const time = Math.round(performance.now() - this.startedAt);
    const counts = `${counted(pairs.length, "pair")} of structs, ${counted(findings.length, "finding")}`;
    this.connection.console.info(`Scanned ${counted(this.folders.length, "folder")} in ${time} ms: ${counts}.`);
  }

  onFault(error: unknown): void {
    this.progress.end();
    this.connection.console.error(`Internal fault: ${causeOf(error)}`);
  }

  private startService(): Promise<Service> {
    const disk = watching(
      diskFileSystem,
      (folder) => !this.client.watchesFiles || !this.folders.some((root) => isWithin(root, folder)),
      (change) => this.onDiskChange(change),
    );
    return createService({
      files: { ...disk, read: (path) => (this.read.add(path), disk.read(path)) },
      folders: [],
      settings: this.settings,
      log: (message) => this.connection.console.warn(message),
    });
  }

  private logFailure(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.connection.console.warn(`The editor refused a request: ${causeOf(error)}`));
  }

  private refreshViews(): void {
    const { connection, client } = this;
    if (client.refreshesLenses) this.logFailure(connection.sendRequest("workspace/codeLens/refresh"));
    if (client.refreshesHints) this.logFailure(connection.languages.inlayHint.refresh());
    if (client.isExtension) void connection.sendNotification("openclLayout/analysed" satisfies AnalysedNotification);
  }

  private onTextChange(path: string, isClosed: boolean): void {
    if (!isClosed) this.diagnostics.markEdited(path);
    this.analysis.apply((service) => {
      if (isClosed) service.changedOnDisk(path);
      return service.setOpenText(path, this.documents.openAt(path)?.getText());
    });
  }

  private onFileEvent(uri: string, isStructural: boolean): void {
    const path = pathOfFile(uri);
    if (path !== undefined) this.onDiskChange({ path, isStructural });
  }

  private onDiskChange({ path, isStructural }: DiskChange): void {
    const mayBeFolder = isStructural && !mayMatter(path) && changesListing(path);
    const changed = mayBeFolder
      ? [...this.read].filter((file) => isWithin(path, file))
      : this.read.has(path)
        ? [path]
        : [];
    if (changed.length > 0) this.analysis.apply((service) => changed.forEach((file) => service.changedOnDisk(file)));
    if (this.isListingDue || !(nameOf(path) === ".gitignore" || (isStructural && changesListing(path)))) return;
    this.isListingDue = true;
    const listed = this.list(async (service) => {
      await delay(listingDelay);
      this.isListingDue = false;
      await service.refresh();
    });
    void listed.then(() => this.analysis.apply(() => undefined));
  }

  /** Listings run one after another, and beside edits. */
  private list(work: (service: Service) => Promise<void>): Promise<void> {
    return (this.listing = this.listing
      .then(() => this.analysis.current())
      .then(work)
      .catch((error: unknown) => this.onFault(error)));
  }

  private pullSettings(): void {
    this.analysis.holdUntil(
      this.connection.workspace.getConfiguration(section).then((value) => this.setSettings(value)),
    );
  }

  private setSettings(value: unknown): void {
    const earlier = this.preferences.mistakes;
    this.preferences = preferencesFrom({ ...this.initialSettings, ...settingsIn(value) });
    if (!isDeepStrictEqual(earlier, this.preferences.mistakes)) this.tellMistakes();
    this.applySettings();
  }

  private tellMistakes(): void {
    for (const mistake of this.preferences.mistakes) {
      void this.connection.sendNotification("window/showMessage", { type: 2, message: mistake });
    }
  }

  private applySettings(): void {
    const settings = resolvedIn(this.preferences.analysis, this.folders);
    const hasChanged = !isDeepStrictEqual(settings, this.settings);
    this.settings = settings;
    this.analysis.apply((service) => (hasChanged ? service.setSettings(settings) : undefined));
  }
}
