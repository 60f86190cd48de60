// One editor's workspace: it turns what the editor and the disk report into updates, and reports into diagnostics.
import { isDeepStrictEqual } from "node:util";
import {
  CancellationToken,
  type Connection,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  type InitializeParams,
  type WorkspaceFolder,
} from "vscode-languageserver";
import type { Finding } from "../model/finding";
import type { Settings } from "../model/settings";
import { counted } from "../render/words";
import { createService, type Progress, type Service } from "../engine";
import type { Report } from "../model/report";
import { userCache } from "../platform/cache-folder";
import { causeOf } from "../platform/errors";
import { isWithin, normalizePath } from "../base/paths";
import { Analysis, type AnalysisListener } from "./analysis";
import { type ClientProfile, profileOf } from "./client-profile";
import { DiagnosticPublisher } from "./diagnostics";
import { type DiskOwner, DiskTracker } from "./disk-tracker";
import { type Documents, pathOfFile } from "./documents";
import { hover } from "./hover";
import type { Mailbox } from "./mailbox";
import { type Preferences, preferencesFrom, resolvedIn, section, settingsIn } from "./preferences";
import { ScanProgress } from "./progress";
import type { AnalysedNotification } from "./protocol";

/** Lenses, hints and the panel are told of changes once typing pauses this long. */
const refreshDelay = 120;
/** The first report's messages go out before the cache is written. */
const saveDelay = 50;

function pathsOf(folders: readonly Pick<WorkspaceFolder, "uri">[]): string[] {
  return folders.flatMap(({ uri }) => pathOfFile(uri) ?? []);
}

export class Session implements AnalysisListener, DiskOwner {
  readonly client: ClientProfile;
  readonly analysis: Analysis;
  preferences: Preferences;
  private readonly initialSettings: Record<string, unknown>;
  private readonly diagnostics: DiagnosticPublisher;
  private readonly progress: ScanProgress;
  private readonly startedAt: number = performance.now();
  private readonly disk: DiskTracker = new DiskTracker(this);
  private folders: string[];
  private settings: Settings;
  private hasReported: boolean = false;
  private onStarted: (() => void) | undefined;
  private refreshTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    readonly documents: Documents,
    params: InitializeParams,
    private readonly mailbox: Mailbox,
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
    const log = (message: string): void => connection.console.warn(message);
    const service = createService({
      files: this.disk.files,
      folders: [],
      settings: this.settings,
      cache: userCache(),
      log,
    });
    this.analysis = new Analysis(service, this, () => mailbox.hasUnreadEdit());
    this.disk.setFolders(this.folders);
    // Otherwise a small workspace could be reported on before the editor has been asked for its settings.
    this.analysis.holdUntil(new Promise<void>((resolve) => (this.onStarted = resolve)));
    documents.onChange((path, uri, isClosed) => this.onTextChange(path, uri, isClosed));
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
    this.onStarted?.();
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
        this.disk.setFolders(this.folders);
      });
    }
  }

  needsWatch(folder: string): boolean {
    return !this.client.watchesFiles || !this.folders.some((root) => isWithin(root, folder));
  }

  onLongWork(service: Service): void {
    this.mailbox.answerHovers((params) => {
      const { analysis, documents, client, preferences } = this;
      try {
        return hover({ service, analysis, documents, client, preferences, token: CancellationToken.None }, params);
      } catch {
        // In its turn it meets the same fault, which is then logged.
        return null;
      }
    });
  }

  onEarlyFindings(findings: readonly Finding[]): void {
    this.diagnostics.publishEarly(findings);
  }

  onDraft(findings: readonly Finding[]): void {
    this.diagnostics.publish(findings);
  }

  onProgress(progress: Progress): void {
    if (this.client.showsProgress) this.progress.report(progress);
  }

  onReport({ findings, pairs }: Report): void {
    this.progress.end();
    this.diagnostics.publish(findings);
    clearTimeout(this.refreshTimer);
    this.refreshTimer = setTimeout(() => this.refreshViews(), refreshDelay);
    if (this.hasReported) return;
    this.hasReported = true;
    setTimeout(() => void this.analysis.save(), saveDelay);
    const time = Math.round(performance.now() - this.startedAt);
    const counts = `${counted(pairs.length, "pair")} of structs, ${counted(findings.length, "finding")}`;
    this.connection.console.info(`Scanned ${counted(this.folders.length, "folder")} in ${time} ms: ${counts}.`);
  }

  onFault(error: unknown): void {
    this.progress.end();
    this.connection.console.error(`Internal fault: ${causeOf(error)}`);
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

  private onTextChange(path: string, uri: string, isClosed: boolean): void {
    if (!isClosed) this.diagnostics.markEdited(uri);
    this.analysis.apply((service) => {
      if (isClosed) service.changedOnDisk(path);
      return service.setOpenText(path, this.documents.openAt(path)?.getText());
    });
  }

  private onFileEvent(uri: string, isStructural: boolean): void {
    const path = pathOfFile(uri);
    if (path !== undefined) this.disk.onChange({ path, isStructural });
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
