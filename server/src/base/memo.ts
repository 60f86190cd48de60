// Incremental computation. A cell remembers its value and the cells and inputs that it read. When asked again after a
// change it first brings those up to date, in order, and runs again only if one of them came out different.
// While one input alone keeps changing, as when someone types, cells that do not rest on it skip even that. The others
// look straight at the few cells that those changes have made run, past the thousands in between that they have not.
// A gap that a cell notes travels with its value to every cell that reads it.
// Cells and inputs that are made while the project is wired have the same names in every process, so a cell can take up
// what its namesake in an earlier process read and found. See engine/cache.
import { remember } from "./collections";
import type { Gap } from "./gap";

const noGaps: readonly Gap[] = [];

export interface Node {
  changedAt: number;
  readonly gaps: readonly Gap[];
  /** Whether it rests on the input that changed last. It holds once the node is up to date. */
  readonly restsOnLatest: boolean;
  /** The last run that recorded it, which spares most repeats in a list of dependencies. */
  readBy: number;
  /** If it has been found unchanged without running: the nodes below it on which that hangs. */
  readonly watched?: readonly Node[];
  update(): void;
}

export type Equality<T> = (a: T, b: T) => boolean;

export function sameItems<T>(a: readonly T[], b: readonly T[], same: Equality<T> = Object.is): boolean {
  return a === b || (a.length === b.length && a.every((item, index) => same(item, b[index] as T)));
}

export function sameSet<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): boolean {
  return a.size === b.size && [...a].every((item) => b.has(item));
}

/** For small, plain data. */
export function sameData<T>(a: T, b: T): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

const savedEqualities: WeakSet<object> = new WeakSet([sameData, savedAsIs]);

/** Compares by identity, and marks a cell whose value is costly enough for the cache to hold. */
export function savedAsIs<T>(a: T, b: T): boolean {
  return a === b;
}

/**
 * Marks a cell whose value the cache holds, as it does that of any cell with `sameData`. The objects in it come back as
 * copies, which are identical only to those in other saved values, and which no `WeakMap` knows.
 */
export function saved<T>(same: Equality<T>): Equality<T> {
  const marked: Equality<T> = (a, b) => same(a, b);
  savedEqualities.add(marked);
  return marked;
}

/** What the cells of one family share. */
export interface Recipe<T> {
  readonly name?: string;
  compute(key: string): T;
  same(this: void, a: T, b: T): boolean;
}

export interface Result<T> {
  readonly value: T;
  readonly gaps: readonly Gap[];
}

/** Ends the work in hand. The cells that it leaves are as if they had not been asked. */
export class Interruption extends Error {}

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
    return this.keyed((key) => table().get(key) ?? [], savedEqualities.has(same) ? saved(sameLists) : sameLists);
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
      for (const [key, cell] of cells)
        if (cell.verifiedAt < (cell.restsOnLatest ? this.revision : (this.latest?.since ?? 0))) cells.delete(key);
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
    if (!shouldStop) return;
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

function isExposed({ restsOnLatest }: Node): boolean {
  return restsOnLatest;
}

/** Brings the nodes up to date in order, as far as the first that has changed. */
function hasChanged(nodes: readonly Node[], since: number): boolean {
  try {
    for (const node of nodes) {
      node.update();
      if (node.changedAt > since) return true;
    }
    return false;
  } catch (error) {
    if (error instanceof Interruption) throw error;
    // Running again meets the same fault, in the place where it can be contained.
    return true;
  }
}

/** In the order in which checking the reads would come to them. Most cells get the very list of one that they read. */
function watchedThrough(reads: readonly Node[]): readonly Node[] {
  let first: readonly Node[] | undefined;
  let all: Set<Node> | undefined;
  for (const read of reads) {
    if (!read.restsOnLatest || (read.watched && read.watched === first)) continue;
    const nodes = read.watched ?? [read];
    if (first) for (const node of nodes) (all ??= new Set(first)).add(node);
    first ??= nodes;
  }
  return all && all.size > (first?.length ?? 0) ? [...all] : (first ?? []);
}

function gapsOf(nodes: readonly Node[]): readonly Gap[] {
  return nodes.some(({ gaps }) => gaps.length > 0) ? [...new Set(nodes.flatMap(({ gaps }) => gaps))] : noGaps;
}

export interface Inputs<T> {
  at(key: string): Input<T>;
  readonly made: ReadonlyMap<string, Input<T>>;
}

export class Input<T> implements Node {
  readonly gaps: readonly Gap[] = noGaps;
  changedAt: number = 0;
  readBy: number = -1;

  constructor(
    private readonly memo: Memo,
    private value: T,
    readonly name: string | undefined,
    readonly key: string,
  ) {}

  get restsOnLatest(): boolean {
    return this.memo.latest?.input === this;
  }

  update(): void {
    // An input is always up to date.
  }

  get(): T {
    this.memo.record(this);
    return this.value;
  }

  set(value: T): void {
    if (Object.is(value, this.value)) return;
    this.value = value;
    this.changedAt = ++this.memo.revision;
    if (!this.restsOnLatest) this.memo.latest = { input: this, since: this.changedAt };
  }
}

export class Cell<T> implements Node {
  changedAt: number = 0;
  verifiedAt: number = -1;
  gaps: readonly Gap[] = noGaps;
  restsOnLatest: boolean = false;
  readBy: number = -1;
  reads: readonly Node[] = [];
  watched: readonly Node[] | undefined = undefined;
  private ranAt: number = -1;
  private result: { readonly value: T } | undefined = undefined;
  /** While the cell stands for one of an earlier process, whose reads it has. `recall` may fail to give the result. */
  private earlier: { readonly recall?: () => Result<T> | undefined } | undefined = undefined;

  constructor(
    private readonly memo: Memo,
    readonly recipe: Recipe<T>,
    readonly key: string,
  ) {}

  get isNew(): boolean {
    return this.verifiedAt < this.memo.forgottenAt;
  }

  get isSaved(): boolean {
    return savedEqualities.has(this.recipe.same);
  }

  /** Call it on a new cell, and then `advance` the memo. */
  restore(reads: readonly Node[], recall?: () => Result<T> | undefined): void {
    this.reads = reads;
    this.watched = this.result = undefined;
    this.changedAt = 0;
    this.earlier = { recall };
    this.verifiedAt = this.memo.revision;
  }

  /** The result that it has, without running it. */
  peek(): Result<T> | undefined {
    return this.earlier ? this.earlier.recall?.() : this.result && { value: this.result.value, gaps: this.gaps };
  }

  get(): T {
    this.memo.record(this);
    return this.current().value;
  }

  update(): void {
    // Without an earlier value to compare with, running could only show it changed.
    if (!this.earlier || (!this.holds() && this.earlier.recall)) this.current();
  }

  private current(): { readonly value: T } {
    if (this.verifiedAt < this.memo.forgottenAt) this.earlier = this.result = undefined;
    if (this.earlier) return this.takeUp(this.earlier.recall);
    if (this.result && this.isVerified()) return this.result;
    const { revision } = this.memo;
    const result = this.result && !this.isStale() ? this.result : this.run();
    this.verifiedAt = revision;
    return result;
  }

  private isVerified(): boolean {
    const { revision, latest } = this.memo;
    return (
      this.verifiedAt === revision || (latest !== undefined && this.verifiedAt >= latest.since && !this.restsOnLatest)
    );
  }

  /** Whether all that the earlier cell read is still the same. Once it is not, the cell counts as changed until it runs. */
  private holds(): boolean {
    if (this.changedAt === Infinity) return false;
    if (this.isVerified()) return true;
    if (this.isStale()) this.changedAt = Infinity;
    else this.verifiedAt = this.memo.revision;
    return this.changedAt !== Infinity;
  }

  private takeUp(recall: (() => Result<T> | undefined) | undefined): { readonly value: T } {
    const holds = this.holds();
    const recalled = holds || this.recipe.same !== savedAsIs ? recall?.() : undefined;
    this.result = recalled && { value: recalled.value };
    this.gaps = recalled?.gaps ?? noGaps;
    const [old, gaps] = [this.result, this.gaps];
    const result = holds && old ? old : this.run();
    // Its readers are restored cells, for which any time before they were will do.
    const isSame = holds || (result === old && sameItems(gaps, this.gaps));
    this.changedAt = isSame ? 0 : this.memo.revision;
    this.verifiedAt = this.memo.revision;
    this.earlier = undefined;
    return result;
  }

  private run(): { readonly value: T } {
    const { result, gaps } = this;
    const reads: Node[] = [];
    let value: T;
    this.watched = undefined;
    this.ranAt = this.memo.revision;
    if (this.recipe.same === savedAsIs) this.memo.costlyRuns++;
    try {
      value = this.memo.track(() => this.recipe.compute(this.key), reads);
    } catch (error) {
      if (error instanceof Interruption) throw error;
      // A cell that fails is left without a result, and so runs again whenever it is asked.
      this.earlier = this.result = undefined;
      this.reads = reads;
      this.restsOnLatest = reads.some(isExposed);
      throw error;
    }
    // A copy has no room to grow, which most of a short list is.
    this.reads = reads.slice();
    this.gaps = gapsOf(reads);
    this.restsOnLatest = reads.some(isExposed);
    this.result = result && this.recipe.same(result.value, value) ? result : { value };
    if (this.result !== result || !sameItems(gaps, this.gaps)) this.changedAt = this.memo.revision;
    return this.result;
  }

  private isStale(): boolean {
    const { latest } = this.memo;
    const { watched, reads, verifiedAt } = this;
    if (watched && latest && verifiedAt >= latest.since && !hasChanged(watched, verifiedAt)) return false;
    this.watched = undefined;
    if (hasChanged(reads, verifiedAt)) return true;
    this.restsOnLatest = reads.some(isExposed);
    // One that a change has made run is likely to run again, and so is watched itself.
    if (latest && this.restsOnLatest && this.ranAt < latest.since) this.watched = watchedThrough(reads);
    return false;
  }
}
