// The inputs of all analysis: which files there are, and the text of each, an editor's before the disk's.
// A file has one name and one text. Asked for by another name, through a link, it answers with its own.
import { inheritAnchors } from "../base/anchors";
import { remember } from "../base/collections";
import type { Gap } from "../base/gap";
import { fileLimits } from "../base/limits/files";
import { sameData, sameItems } from "../base/equality";
import type { Memo } from "../base/memo";
import type { Input, Inputs } from "../base/memo-cells";
import { folderOf, isWithin } from "../base/paths";
import { tooLarge, type FileSystem, type Listing, type SourceNames, type TextSearch } from "../base/platform";
import type { SourceFile } from "../base/source";
import { isUnknown, type Unknown } from "../base/unknown";
import { FileNames } from "./file-names";

export type Content = SourceFile | Unknown | undefined;

/** What is kept for a path that leads to a file of another name. */
interface Alias {
  readonly aliasOf: string;
}

function isAlias(entry: Content | Alias): entry is Alias {
  return entry !== undefined && "aliasOf" in entry;
}

function isSource(entry: Content | Alias): entry is SourceFile {
  return entry !== undefined && "text" in entry;
}

export class Files {
  readonly folders: Input<readonly string[]>;
  /** Sorted. Files that a config excludes are among them. */
  readonly listed: Input<readonly string[]>;
  /** The files in host languages that are not read. They do not count as listed. */
  readonly unreadSources: Input<readonly string[]>;
  /** What the listings could not read. */
  readonly gaps: Input<readonly Gap[]>;
  /** The editor's texts. */
  readonly open: Map<string, string> = new Map();
  /** The files that have changed since this was last cleared, as they were then. */
  readonly earlierSources: Map<string, SourceFile | undefined> = new Map();
  /** The editor's texts by their real paths, which stay when a listing gives a file another name. */
  private readonly openByRealPath: Map<string, string> = new Map();
  /** The file whose text changed last, with its input. */
  private lastChanged: { readonly path: string; readonly input: object } | undefined = undefined;
  private readonly entries: Inputs<Content | Alias>;
  private readonly trackedNames: Inputs<string>;
  private readonly listings: Map<string, Listing> = new Map();
  private listedSet: ReadonlySet<string> = new Set();
  private names: FileNames = new FileNames([], []);
  private unlisted: readonly TextSearch[] | undefined = undefined;
  private readonly unlistedByWord: Map<string, readonly string[]> = new Map();

  constructor(
    private readonly memo: Memo,
    private readonly disk: FileSystem,
    private readonly sourceNames: SourceNames,
  ) {
    this.folders = memo.input<readonly string[]>([]);
    this.listed = memo.input<readonly string[]>([]);
    this.unreadSources = memo.input<readonly string[]>([]);
    this.gaps = memo.input<readonly Gap[]>([]);
    this.entries = memo.inputs((path) => this.load(path));
    this.trackedNames = memo.inputs((path) => this.nameOf(path));
  }

  content(path: string): Content {
    const entry = this.entries.at(path).get();
    if (!isAlias(entry)) return entry;
    const target = this.entries.at(entry.aliasOf).get();
    return isAlias(target) ? undefined : target;
  }

  source(path: string): SourceFile | undefined {
    const content = this.content(path);
    return isUnknown(content) ? undefined : content;
  }

  /** The one name of the file or folder at a path. */
  nameOf(path: string): string {
    return this.listedSet.has(path) ? path : this.names.nameAt(this.disk.realPath(path));
  }

  /** The same for a memo cell, which runs again when a link leads elsewhere. */
  trackedNameOf(path: string): string {
    return this.trackedNames.at(path).get();
  }

  /** The innermost workspace folder that holds the path. */
  folderHolding(path: string): string | undefined {
    return this.folders.get().findLast((folder) => isWithin(folder, path));
  }

  /** Whether a fix may write there. */
  isEditable(path: string): boolean {
    return this.folderHolding(path) !== undefined || this.listings.has(folderOf(path));
  }

  /**
   * The workspace's text files that hold the word and that the analysis does not read: those that git ignores, of other
   * languages, or too large. It is for fixes, which must know of every use. No memo cell is told when it changes.
   */
  unlistedMentioning(word: string): readonly string[] {
    return remember(this.unlistedByWord, word, () => {
      const isUnread = (path: string): boolean => !this.listedSet.has(path) || isUnknown(this.content(path));
      this.unlisted ??= this.folders.get().map((folder) => this.disk.textSearch(folder, isUnread));
      const found = this.unlisted.flatMap((search) => search(word));
      return [...new Set(found.map((path) => this.nameOf(path)))].filter(isUnread);
    });
  }

  async setFolders(folders: readonly string[]): Promise<void> {
    this.folders.set([...folders].sort());
    this.updateList();
    await this.refresh();
  }

  async refresh(): Promise<void> {
    const before = this.listedSet;
    const wanted = this.wantedFolders();
    const listings = await Promise.all(wanted.map(async (folder) => [folder, await this.list(folder)] as const));
    for (const [folder, listing] of listings) this.listings.set(folder, listing);
    this.updateList();
    this.forgetUnlisted();
    for (const [path, input] of this.trackedNames.made) input.set(this.nameOf(path));
    for (const [path, input] of this.entries.made) {
      const isListed = this.listedSet.has(path);
      // A link to an unlisted file may have been made or changed.
      if (before.has(path) !== isListed || (!isListed && input.get() !== undefined)) this.reload(path);
    }
  }

  async setOpenText(path: string, text: string | undefined): Promise<void> {
    const real = this.disk.realPath(path);
    const wasOpen = this.openByRealPath.has(real);
    if (text === undefined) this.openByRealPath.delete(real);
    else this.openByRealPath.set(real, text);
    this.updateOpen();
    if (wasOpen === this.openByRealPath.has(real)) return;
    for (const folder of this.wantedFolders()) {
      // A workspace folder that has no listing yet is being listed.
      if (this.listings.has(folder) || this.folders.get().includes(folder)) continue;
      this.listings.set(folder, await this.list(folder));
    }
    this.updateList();
  }

  /** Tells whether the analysis had read the file, and it is now different. */
  changedOnDisk(path: string): boolean {
    const { revision } = this.memo;
    this.forgetUnlisted();
    for (const name of new Set([path, this.names.nameAt(this.disk.realPath(path))])) this.reload(name);
    return this.memo.revision !== revision;
  }

  /** The one file that has changed since that revision, if nothing else has. */
  onlyChangeSince(revision: number): string | undefined {
    const { latest } = this.memo;
    return latest && latest.input === this.lastChanged?.input && latest.since <= revision + 1
      ? this.lastChanged.path
      : undefined;
  }

  /** Answers a question as if the files had these texts. */
  supposing<T>(texts: ReadonlyMap<string, string>, question: () => T): T {
    const originals = [...texts.keys()].map((path) => [this.entries.at(path), this.entries.at(path).get()] as const);
    for (const [path, text] of texts) this.entries.at(path).set({ path, text });
    try {
      return question();
    } finally {
      for (const [input, entry] of originals) input.set(entry);
    }
  }

  private load(path: string): Content | Alias {
    const text = this.open.get(path) ?? this.disk.read(path);
    // Most paths that are tried for an include lead nowhere, so links are resolved only for a file that is there.
    const name = text === undefined || this.open.has(path) ? path : this.nameOf(path);
    if (name !== path) return { aliasOf: name };
    if (typeof text !== "string") return text;
    return text.length > fileLimits.fileSize.most ? tooLarge(path) : { path, text };
  }

  private reload(path: string): void {
    const input = this.entries.made.get(path);
    if (!input) return;
    const [before, after] = [input.get(), this.load(path)];
    if (isSameEntry(before, after)) return;
    if (!this.earlierSources.has(path)) this.earlierSources.set(path, isSource(before) ? before : undefined);
    if (isSource(before) && isSource(after)) inheritAnchors(before, after);
    input.set(after);
    this.lastChanged = { path, input };
  }

  private forgetUnlisted(): void {
    this.unlisted = undefined;
    this.unlistedByWord.clear();
  }

  private list(folder: string): Promise<Listing> {
    return this.disk.list(folder, { recursive: this.folders.get().includes(folder), names: this.sourceNames });
  }

  /** The workspace's folders, and those of open files that lie outside it. */
  wantedFolders(): string[] {
    const loose = [...this.open.keys()].filter((path) => this.folderHolding(path) === undefined);
    return [...new Set([...this.folders.get(), ...loose.map(folderOf)])];
  }

  private updateOpen(): void {
    const before = new Map(this.open);
    this.open.clear();
    for (const [real, text] of this.openByRealPath) this.open.set(this.names.nameAt(real), text);
    for (const path of new Set([...before.keys(), ...this.open.keys()])) {
      if (before.get(path) !== this.open.get(path)) this.reload(path);
    }
  }

  private updateList(): void {
    const folders = this.folders.get().map((path) => ({ path, target: this.disk.realPath(path) }));
    const links = folders.flatMap(({ path }) => this.listings.get(path)?.links ?? []);
    this.names = new FileNames(folders, links);
    this.updateOpen();

    const wanted = new Set(this.wantedFolders());
    for (const folder of this.listings.keys()) if (!wanted.has(folder)) this.listings.delete(folder);
    const listings = [...this.listings.values()];
    const found = listings.flatMap(({ files }) => files);
    // One folder without links has given each file its one name already.
    const named = folders.length + links.length > 1 ? found.map((path) => this.names.nameOfListed(path)) : found;
    const unread = named.filter((path) => this.sourceNames.isUnreadSource(path)).sort();
    if (!sameItems(unread, this.unreadSources.get())) this.unreadSources.set(unread);
    this.listedSet = new Set([...named.filter((path) => !this.sourceNames.isUnreadSource(path)), ...this.open.keys()]);
    const listed = [...this.listedSet].sort();
    if (!sameItems(listed, this.listed.get())) this.listed.set(listed);
    const gaps = listings.flatMap((listing) => listing.gaps);
    if (!sameData(gaps, this.gaps.get())) this.gaps.set(gaps);
  }
}

function isSameEntry(a: Content | Alias, b: Content | Alias): boolean {
  if (isAlias(a) || isAlias(b)) return sameData(a, b);
  return !isUnknown(a) && !isUnknown(b) && a?.text === b?.text;
}
