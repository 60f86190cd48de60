// Finds a folder's sources, each under one name. The walk never enters what it skips, so a huge build tree costs little.
// It makes synchronous calls in short slices. Asynchronous ones cost three times as much, and their answers come in bursts.
import { existsSync, readdirSync, readlinkSync, statSync, type Dirent, type Stats } from "node:fs";
import type { Gap } from "../base/gap";
import { childOf, folderOf, isWithin, nameOf, relativePath, resolvePath } from "../base/paths";
import {
  compileCommandsName,
  isNamedAlike,
  isSettingsFile,
  unreadInput,
  type Link,
  type ListOptions,
  type Listing,
} from "../base/platform";
import { folderKindOf, mayHoldCopies, withoutBuildCopies, type FoundFile } from "./build-output";
import { realPath } from "./entries";
import { causeOf, isAbsence } from "./errors";
import { isWorktree, Repository, repositoryAround } from "./git";
import { gitignoresAbove, isIgnored, withGitignoreOf, type Gitignore } from "./gitignore";
import { Pacer } from "./pacer";

/** A build folder is searched for kernels this far down, as in `build/bin/kernels`. */
const levelsInBuildFolder = 2;

/** What holds for the entries of one folder. */
interface Scope {
  readonly repository?: Repository;
  readonly gitignores: readonly Gitignore[];
  /** Which files count, besides those that git tracks. */
  readonly wants: "sources" | "kernels" | "none";
  /** With "kernels": how many levels of folders are still searched. */
  readonly levels: number;
  readonly project?: FoundFile["project"];
}

class Walk {
  private readonly pacer: Pacer = new Pacer();
  private readonly found: FoundFile[] = [];
  private readonly databases: string[] = [];
  private readonly gaps: Gap[] = [];
  private readonly repositories: Repository[] = [];
  private readonly entered: Set<string> = new Set();
  /** Those of which only a compilation database would count. */
  private readonly passedOver: string[] = [];
  private readonly pendingLinks: { readonly path: string; readonly scope: Scope }[] = [];
  /** The root, then each link that led outside all before it. */
  private readonly links: Link[];

  constructor(
    private readonly root: string,
    private readonly options: ListOptions,
  ) {
    this.links = [{ path: root, target: realPath(root) }];
  }

  async run(): Promise<Listing> {
    const repository = repositoryAround(this.root);
    if (repository) this.repositories.push(repository);
    const gitignores = repository ? gitignoresAbove(this.root, repository.top) : [];
    await this.addEntries(this.root, this.entriesOf(this.root), {
      repository,
      gitignores,
      wants: "sources",
      levels: 0,
    });
    while (this.pendingLinks.length > 0) {
      for (const { path, scope } of this.pendingLinks.splice(0).sort((a, b) => (a.path < b.path ? -1 : 1))) {
        await this.follow(path, scope);
        if (this.pacer.isDue()) await this.pacer.pause();
      }
    }
    const files = [...new Set([...(await withoutBuildCopies(this.found, this.pacer)), ...this.databases])].sort();
    const gaps = [...this.gaps, ...this.repositories.flatMap(({ gap }) => gap ?? [])];
    return { files, links: this.links.slice(1), folders: [...this.entered, ...this.passedOver], gaps };
  }

  /** A folder that has just vanished is empty. */
  private entriesOf(folder: string): Dirent[] {
    try {
      return readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      const reason = `the folder \`${nameOf(folder)}\` cannot be read: ${causeOf(error)}`;
      if (!isAbsence(error)) this.gaps.push(unreadInput(folder, reason, "Make it readable, or add it to `exclude`."));
      return [];
    }
  }

  private async addEntries(folder: string, entries: readonly Dirent[], outer: Scope): Promise<void> {
    this.entered.add(folder);
    const hasGitignore = outer.wants !== "none" && entries.some(({ name }) => name === ".gitignore");
    const scope = hasGitignore ? { ...outer, gitignores: withGitignoreOf(folder, outer.gitignores) } : outer;
    for (const entry of entries) {
      const path = childOf(folder, entry.name);
      if (entry.isFile() && this.counts(path, scope)) this.addFile(path, scope);
      else if (entry.isDirectory()) await this.addFolder(path, path, scope);
      else if (entry.isSymbolicLink()) this.pendingLinks.push({ path, scope });
      if (this.pacer.isDue()) await this.pacer.pause();
    }
  }

  private addFile(path: string, { project }: Scope): void {
    this.found.push({ path, project: isSettingsFile(path) ? undefined : project });
  }

  /** `reachedAs` differs from `folder` if a link led there. Git knows it by that name. */
  private async addFolder(folder: string, reachedAs: string, outer: Scope): Promise<void> {
    if (!this.options.recursive) return;
    const isTracked = (): boolean => outer.repository?.tracks(reachedAs) === true;
    const isLeftOut = outer.wants === "none" || isIgnored(outer.gitignores, `${reachedAs}/`);
    const scopeFor = (entries: readonly Dirent[]): Scope | undefined => {
      const kind = folderKindOf(reachedAs, entries);
      if (kind === "foreign") return undefined;
      const project = outer.project ?? (mayHoldCopies(reachedAs, kind) ? childOf(folderOf(reachedAs), "") : undefined);
      const inner = { ...outer, project, levels: outer.wants === "sources" ? levelsInBuildFolder : outer.levels - 1 };
      // CMake fetches other projects into `_deps`.
      if (
        isLeftOut ||
        kind === "hidden" ||
        inner.levels < 0 ||
        (outer.wants === "kernels" && nameOf(folder) === "_deps")
      ) {
        return isTracked() ? { ...inner, wants: "none" } : undefined;
      }
      return kind === "source" ? inner : { ...inner, wants: "kernels" };
    };

    const entries = scopeFor([]) && this.entriesOf(folder);
    const scope = entries && scopeFor(entries);
    const database = childOf(folder, compileCommandsName);
    if (outer.wants === "sources" && scope?.wants !== "sources") {
      if (existsSync(database)) this.databases.push(database);
      if (folderKindOf(reachedAs, []) !== "foreign") this.passedOver.push(folder);
    }
    if (!scope) return;
    if (!entries.some(({ name }) => name === ".git")) return this.addEntries(folder, entries, scope);

    const repository = new Repository(folder);
    if (isWorktree(folder) || outer.repository?.hasOtherCheckout(repository)) return;
    this.repositories.push(repository);
    return this.addEntries(folder, entries, { ...scope, repository });
  }

  /** Lists what a link leads to under the name that it already has, if it has one. That ends cycles too. */
  private async follow(path: string, scope: Scope): Promise<void> {
    const stats = this.targetStats(path, scope);
    if (!stats) return;
    const target = realPath(path);
    const around = this.links.find((link) => isWithin(link.target, target));
    const known = around && resolvePath(around.path, relativePath(around.target, target));
    if (stats.isDirectory()) {
      if (known === undefined ? isWithin(target, realPath(this.root)) : this.entered.has(known)) return;
      if (known === undefined) this.links.push({ path, target });
      await this.addFolder(known ?? path, path, scope);
    } else if (stats.isFile() && this.counts(path, scope)) {
      // A kernel stays one, though a link gives it to another compiler as `a.cu` or `a.c`.
      const keepsName = known !== undefined && (isNamedAlike(known, path) || this.options.names.isKernel(known));
      const name = keepsName ? known : path;
      if (name === path) this.links.push({ path, target });
      this.addFile(name, scope);
    }
  }

  private targetStats(link: string, scope: Scope): Stats | undefined {
    try {
      return statSync(link);
    } catch (error) {
      // Emacs marks a file that is being edited with a hidden link to nowhere.
      if (nameOf(link).startsWith(".") || !this.counts(link, scope)) return undefined;
      const reason = `\`${nameOf(link)}\` is a link to \`${readlinkSync(link)}\`, which cannot be read: ${causeOf(error)}`;
      this.gaps.push(unreadInput(link, reason));
      return undefined;
    }
  }

  private counts(path: string, { wants, gitignores, repository }: Scope): boolean {
    const { names } = this.options;
    if (names.isUnreadSource(path)) return wants === "sources" && !isIgnored(gitignores, path);
    if (!names.isSource(path)) return wants === "sources" && isSettingsFile(path);
    const isWanted = wants === "sources" || (wants === "kernels" && names.isKernel(path));
    return (isWanted && !isIgnored(gitignores, path)) || repository?.tracks(path) === true;
  }
}

export function listFiles(root: string, options: ListOptions): Promise<Listing> {
  return new Walk(root, options).run();
}
