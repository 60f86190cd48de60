import { fileLimits } from "../base/limits/files";
import type { SourceFile } from "../base/source";
import { isUnknown, type Unknown } from "../base/unknown";
import { tooLarge, type FileSystem } from "../base/platform";
import { folderOf, isWithin } from "../base/paths";
import { sameItems, type Input, type Memo } from "../base/memo";

export type Content = SourceFile | Unknown | undefined;

/** The inputs of all analysis: which files there are, and the text of each, an editor's before the disk's. */
export class Files {
  readonly folders: Input<readonly string[]>;
  /** Sorted. */
  readonly listed: Input<readonly string[]>;
  readonly open: Map<string, string> = new Map();
  /** The file whose text changed last, with its input. */
  private lastChanged: { readonly path: string; readonly input: Input<Content> } | undefined = undefined;
  private readonly contents: Map<string, Input<Content>> = new Map();
  private readonly listings: Map<string, readonly string[]> = new Map();

  constructor(
    private readonly memo: Memo,
    private readonly disk: FileSystem,
  ) {
    this.folders = memo.input<readonly string[]>([]);
    this.listed = memo.input<readonly string[]>([]);
  }

  content(path: string): Content {
    return this.inputFor(path).get();
  }

  source(path: string): SourceFile | undefined {
    const content = this.content(path);
    return isUnknown(content) ? undefined : content;
  }

  /** The innermost workspace folder that holds the path. */
  folderHolding(path: string): string | undefined {
    return this.folders.get().findLast((folder) => isWithin(folder, path));
  }

  /** Whether a fix may write there. */
  isEditable(path: string): boolean {
    return this.folderHolding(path) !== undefined || this.listings.has(folderOf(path));
  }

  async setFolders(folders: readonly string[]): Promise<void> {
    this.folders.set([...folders].sort());
    await this.refresh();
  }

  async refresh(): Promise<void> {
    const before = new Set(this.listed.get());
    const wanted = [...this.folders.get(), ...this.looseFolders()];
    const listings = await Promise.all(wanted.map((folder) => this.list(folder)));
    for (const [index, folder] of wanted.entries()) this.listings.set(folder, listings[index] ?? []);
    this.updateList();
    const after = new Set(this.listed.get());
    for (const path of this.contents.keys()) if (before.has(path) !== after.has(path)) this.reload(path);
  }

  async setOpenText(path: string, text: string | undefined): Promise<void> {
    const wasOpen = this.open.has(path);
    if (text === undefined) this.open.delete(path);
    else this.open.set(path, text);
    this.reload(path);
    if (wasOpen === this.open.has(path)) return;
    for (const folder of this.looseFolders()) {
      if (!this.listings.has(folder)) this.listings.set(folder, await this.list(folder));
    }
    this.updateList();
  }

  reload(path: string): void {
    const input = this.contents.get(path);
    if (!input) return;
    const [before, after] = [input.get(), this.load(path)];
    const isSame = isUnknown(before) || isUnknown(after) ? false : before?.text === after?.text;
    if (isSame) return;
    input.set(after);
    this.lastChanged = { path, input };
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
    const originals = [...texts.keys()].map((path) => [this.inputFor(path), this.content(path)] as const);
    for (const [path, text] of texts) this.inputFor(path).set({ path, text });
    try {
      return question();
    } finally {
      for (const [input, content] of originals) input.set(content);
    }
  }

  private inputFor(path: string): Input<Content> {
    let input = this.contents.get(path);
    if (!input) this.contents.set(path, (input = this.memo.input(this.load(path))));
    return input;
  }

  private load(path: string): Content {
    const text = this.open.get(path) ?? this.disk.read(path);
    if (typeof text !== "string") return text;
    return text.length > fileLimits.fileSize.most ? tooLarge(path) : { path, text };
  }

  private list(folder: string): Promise<string[]> {
    return this.disk.list(folder, { recursive: this.folders.get().includes(folder) });
  }

  /** The folders of open files that lie outside the workspace. */
  private looseFolders(): string[] {
    return [...new Set([...this.open.keys()].filter((path) => this.folderHolding(path) === undefined).map(folderOf))];
  }

  private updateList(): void {
    const wanted = new Set([...this.folders.get(), ...this.looseFolders()]);
    for (const folder of this.listings.keys()) if (!wanted.has(folder)) this.listings.delete(folder);
    const listed = [...new Set([...[...this.listings.values()].flat(), ...this.open.keys()])].sort();
    if (!sameItems(listed, this.listed.get())) this.listed.set(listed);
  }
}
