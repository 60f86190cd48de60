// Incremental computation. A cell remembers its value and the cells and inputs that it read. When asked again after a
// change it first brings those up to date, in order, and runs again only if one of them came out different.
// A gap that a cell notes travels with its value to every cell that reads it.
// Cells and inputs that are made while the project is wired have the same names in every process, so a cell can take up
// what its namesake in an earlier process read and found. See engine/cache.
import { remember } from "./collections";
import { type Equality, isSaved, sameItems, saved } from "./equality";
import type { Gap } from "./gap";
import { Cell, gapsOf, Input, type Inputs, Interruption, type Node, type Recipe } from "./memo-cells";

export class Memo {
  revision: number = 0;
  /** The input that changed last, and the revision since which no other has. */
  latest: { readonly input: object; readonly since: number } | undefined = undefined;
  /** A cell that was last verified before this revision has no result. */
  forgottenAt: number = 0;
  /** How often a cell with `savedAsIs` has started to run. */
  costlyRuns: number = 0;
  /** By a family's name, what gives its member for a key. */
  readonly named: Map<string, (key: string) => unknown> = new Map();
  /** The names and keys of the parts that have been made. */
  readonly partsMade: (readonly [string, string])[] = [];
  private naming: { readonly prefix: string; count: number } | undefined = { prefix: "", count: 0 };
  private runs: number = 0;
  private run: number = 0;
  private reads: Node[] | undefined = undefined;
  private readonly families: Map<string, Cell<unknown>>[] = [];
  private shouldStop: (() => boolean) | undefined = undefined;
  private cellsAfterSweep: number = 0;

  /** Work in this memo can be interrupted whenever that in `outer` can. */
  constructor(private readonly outer?: Memo) {}

  input<T>(value: T): Input<T> {
    const input: Input<T> = new Input(
      this,
      value,
      this.name(() => input),
      "",
    );
    return input;
  }

  /** One input for each key, loaded when it is first asked for. */
  inputs<T>(load: (key: string) => T): Inputs<T> {
    const made = new Map<string, Input<T>>();
    const at = (key: string): Input<T> => remember(made, key, () => new Input(this, load(key), name, key));
    const name = this.name(at);
    return { at, made };
  }

  /** One object for each key, whose cells get names though it is made late. Making it must read no cell. */
  parts<T>(make: (key: string) => T): (key: string) => T {
    const made = new Map<string, T>();
    const at = (key: string): T =>
      remember(made, key, () => {
        const outer = this.naming;
        this.naming = name === undefined ? undefined : { prefix: `${name} ${key} `, count: 0 };
        if (name !== undefined) this.partsMade.push([name, key]);
        try {
          return make(key);
        } finally {
          this.naming = outer;
        }
      });
    const name = this.name(at);
    return at;
  }

  /** What is made from now on depends on the workspace, and so gets no name. */
  endWiring(): void {
    this.naming = undefined;
  }

  private name(memberAt: (key: string) => unknown): string | undefined {
    const name = this.naming && `${this.naming.prefix}${this.naming.count++}`;
    if (name !== undefined) this.named.set(name, memberAt);
    return name;
  }

  /** `same` keeps the old value, and so spares the cells that read it, when the new one is as good. */
  cell<T>(compute: () => T, same: Equality<T> = Object.is): () => T {
    const cell: Cell<T> = new Cell(this, { name: this.name(() => cell), compute, same }, "");
    return () => cell.get();
  }

  /** One cell for each key. */
  keyed<T, Key extends string = string>(compute: (key: Key) => T, same: Equality<T> = Object.is): (key: Key) => T {
    const cells = new Map<string, Cell<T>>();
    this.families.push(cells);
    const at = (key: string): Cell<T> => {
      let cell = cells.get(key);
      if (!cell) cells.set(key, (cell = new Cell(this, recipe, key)));
      return cell;
    };
    const recipe: Recipe<T> = { name: this.name(at), compute, same };
    return (key) => at(key).get();
  }

  /** One cell for each two keys. */
  keyedByPair<T, First extends string, Second extends string>(
    compute: (first: First, second: Second) => T,
    same: Equality<T> = Object.is,
  ): (first: First, second: Second) => T {
    const cells = this.keyed((key) => {
      const start = key.indexOf(" ") + 1;
      const middle = start + Number(key.slice(0, start));
      return compute(key.slice(start, middle) as First, key.slice(middle) as Second);
    }, same);
    return (first, second) => cells(`${first.length} ${first}${second}`);
  }

  /** A large table that is rebuilt whole, and read a key at a time so that readers depend on their keys alone. */
  index<T>(
    build: () => ReadonlyMap<string, readonly T[]>,
    same: Equality<T> = Object.is,
  ): (key: string) => readonly T[] {
    const table = this.cell(build);
    const sameLists: Equality<readonly T[]> = (a, b) => sameItems(a, b, same);
    return this.keyed((key) => table().get(key) ?? [], isSaved(same) ? saved(sameLists) : sameLists);
  }

  /**
   * For an object that is too large to keep for every key, and that goes on reading cells as it is used. The latest key's
   * is lent to one cell after another, each of which then rests on all that the object has read.
   */
  lent<T>(make: (key: string) => T): <Result>(key: string, use: (object: T) => Result) => Result {
    let latest: { readonly key: string; readonly revision: number; readonly object: T; reads: Node[] } | undefined;
    return (key, use) => {
      const kept = latest?.key === key && latest.revision === this.revision ? latest : undefined;
      const reads = kept?.reads ?? [];
      // One whose use was cut short may be half changed.
      latest = undefined;
      try {
        return this.track(() => {
          const object = kept ? kept.object : make(key);
          const result = use(object);
          latest = { key, revision: this.revision, object, reads };
          return result;
        }, reads);
      } finally {
        for (const node of reads) this.record(node);
      }
    };
  }

  /** Forgets the cells that the latest changes have not needed, once they may be a good share of all. */
  sweep(): void {
    const count = (): number => this.families.reduce((sum, cells) => sum + cells.size, 0);
    if (count() < this.cellsAfterSweep * 1.25 + 50) return;
    // The cells that were looked past show no sign of being needed, until the next change has them all checked.
    if (this.latest && this.latest.since < this.revision) return (this.latest = undefined);
    for (const cells of this.families) {
      for (const { verifiedAt, restsOnLatest, key } of cells.values())
        if (verifiedAt < (restsOnLatest ? this.revision : (this.latest?.since ?? 0))) cells.delete(key);
    }
    this.cellsAfterSweep = count();
  }

  /** Makes every cell check what it read before it answers again. */
  advance(): void {
    this.revision++;
    this.latest = undefined;
  }

  /** Makes every cell run again before it answers. */
  forget(): void {
    this.advance();
    this.forgottenAt = this.revision;
    for (const cells of this.families) cells.clear();
  }

  /** Whether the work came to its end. */
  unlessInterrupted(work: () => unknown, shouldStop: () => boolean): boolean {
    this.shouldStop = shouldStop;
    try {
      work();
      return true;
    } catch (error) {
      if (error instanceof Interruption) return false;
      throw error;
    } finally {
      this.shouldStop = undefined;
    }
  }

  /** Called before each cell runs, and now and then by work that is long in itself. */
  allowInterruption(): void {
    const { shouldStop, reads, run } = this;
    if (!shouldStop) return this.outer?.allowInterruption();
    // It may ask cells of its own, which the running one has not read.
    this.shouldStop = this.reads = undefined;
    this.run = ++this.runs;
    try {
      if (shouldStop()) throw new Interruption();
    } finally {
      this.shouldStop = shouldStop;
      this.reads = reads;
      this.run = run;
    }
  }

  noteGap(gap: Gap): void {
    this.record({ changedAt: 0, readBy: -1, gaps: [gap], restsOnLatest: false, update: () => undefined });
  }

  /** Those of all that the running cell has read so far. */
  gaps(): readonly Gap[] {
    return gapsOf(this.reads ?? []);
  }

  record(node: Node): void {
    if (node.readBy === this.run) return;
    node.readBy = this.run;
    this.reads?.push(node);
  }

  track<T>(compute: () => T, reads: Node[]): T {
    this.allowInterruption();
    const { reads: outerReads, run: outerRun } = this;
    this.reads = reads;
    this.run = ++this.runs;
    try {
      return compute();
    } finally {
      this.reads = outerReads;
      this.run = outerRun;
    }
  }
}
