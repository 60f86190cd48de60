// Incremental computation. A cell remembers its value and the cells and inputs that it read. When asked again after a
// change it first brings those up to date, in order, and runs again only if one of them came out different.
// While one input alone keeps changing, as when someone types, cells that do not rest on it skip even that.
// A gap that a cell notes travels with its value to every cell that reads it.
import type { Gap } from "./gap";

const noGaps: readonly Gap[] = [];

interface Node {
  changedAt: number;
  readonly gaps: readonly Gap[];
  /** Whether it rests on the input that changed last. It holds once the node is up to date. */
  readonly restsOnLatest: boolean;
  /** The last run that recorded it, which spares most repeats in a list of dependencies. */
  readBy: number;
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

/** Ends the work in hand. The cells that it leaves are as if they had not been asked. */
export class Interruption extends Error {}

export class Memo {
  revision: number = 0;
  /** The input that changed last, and the revision since which no other has. */
  latest: { readonly input: object; readonly since: number } | undefined = undefined;
  private runs: number = 0;
  private run: number = 0;
  private reads: Node[] | undefined = undefined;
  private readonly families: Map<string, Cell<unknown>>[] = [];
  private shouldStop: (() => boolean) | undefined = undefined;
  private cellsAfterSweep: number = 0;

  input<T>(value: T): Input<T> {
    return new Input(this, value);
  }

  /** `same` keeps the old value, and so spares the cells that read it, when the new one is as good. */
  cell<T>(compute: () => T, same: Equality<T> = Object.is): () => T {
    const cell = new Cell(this, compute, "", same);
    return () => cell.get();
  }

  /** One cell for each key. */
  keyed<T, Key extends string = string>(compute: (key: Key) => T, same: Equality<T> = Object.is): (key: Key) => T {
    const cells = new Map<string, Cell<T>>();
    this.families.push(cells as Map<string, Cell<unknown>>);
    return (key) => {
      let cell = cells.get(key);
      if (!cell) cells.set(key, (cell = new Cell(this, compute as (key: string) => T, key, same)));
      return cell.get();
    };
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
    return this.keyed(
      (key) => table().get(key) ?? [],
      (a, b) => sameItems(a, b, same),
    );
  }

  /** Forgets the cells that the latest changes have not needed, once they may be a good share of all. */
  sweep(): void {
    const count = (): number => this.families.reduce((sum, cells) => sum + cells.size, 0);
    if (count() < this.cellsAfterSweep * 1.25 + 50) return;
    for (const cells of this.families) {
      for (const [key, cell] of cells)
        if (cell.verifiedAt < (cell.restsOnLatest ? this.revision : (this.latest?.since ?? 0))) cells.delete(key);
    }
    this.cellsAfterSweep = count();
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
    if (this.shouldStop?.()) throw new Interruption();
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

function gapsOf(nodes: readonly Node[]): readonly Gap[] {
  return nodes.some(({ gaps }) => gaps.length > 0) ? [...new Set(nodes.flatMap(({ gaps }) => gaps))] : noGaps;
}

export class Input<T> implements Node {
  readonly gaps: readonly Gap[] = noGaps;
  changedAt: number = 0;
  readBy: number = -1;

  constructor(
    private readonly memo: Memo,
    private value: T,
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

class Cell<T> implements Node {
  changedAt: number = 0;
  verifiedAt: number = -1;
  gaps: readonly Gap[] = noGaps;
  restsOnLatest: boolean = false;
  readBy: number = -1;
  private result: { readonly value: T } | undefined = undefined;
  private reads: readonly Node[] = [];

  constructor(
    private readonly memo: Memo,
    private readonly compute: (key: string) => T,
    private readonly key: string,
    private readonly same: Equality<T>,
  ) {}

  get(): T {
    this.memo.record(this);
    return this.current().value;
  }

  update(): void {
    this.current();
  }

  private current(): { readonly value: T } {
    const { revision, latest } = this.memo;
    const isUntouched = latest !== undefined && this.verifiedAt >= latest.since && !this.restsOnLatest;
    if (this.result && (this.verifiedAt === revision || isUntouched)) return this.result;
    const result = this.result && !this.isStale() ? this.result : this.run();
    this.verifiedAt = revision;
    return result;
  }

  private run(): { readonly value: T } {
    const { result, gaps } = this;
    const reads: Node[] = [];
    let value: T;
    try {
      value = this.memo.track(() => this.compute(this.key), reads);
    } catch (error) {
      // A cell that fails is left without a result, and so runs again whenever it is asked.
      if (!(error instanceof Interruption)) this.result = undefined;
      throw error;
    }
    // A copy has no room to grow, which most of a short list is.
    this.reads = reads.slice();
    this.gaps = gapsOf(reads);
    this.restsOnLatest = reads.some((node) => node.restsOnLatest);
    this.result = result && this.same(result.value, value) ? result : { value };
    if (this.result !== result || !sameItems(gaps, this.gaps)) this.changedAt = this.memo.revision;
    return this.result;
  }

  private isStale(): boolean {
    let restsOnLatest = false;
    try {
      for (const node of this.reads) {
        node.update();
        if (node.changedAt > this.verifiedAt) return true;
        restsOnLatest ||= node.restsOnLatest;
      }
    } catch (error) {
      if (error instanceof Interruption) throw error;
      // Running again meets the same fault, in the place where it can be contained.
      return true;
    }
    this.restsOnLatest = restsOnLatest;
    return false;
  }
}
