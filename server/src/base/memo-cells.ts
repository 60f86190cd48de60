// The nodes of the memo's graph, and how one learns whether it is out of date.
// While one input alone keeps changing, as when someone types, cells that do not rest on it skip even that. The others
// look straight at the few cells that those changes have made run, past the thousands in between that they have not.
import { isSaved, sameItems, savedAsIs } from "./equality";
import type { Gap } from "./gap";
import type { Memo } from "./memo";

const noGaps: readonly Gap[] = [];
const noReads: readonly Node[] = [];
const noValue: unique symbol = Symbol("no value");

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

export function gapsOf(nodes: readonly Node[]): readonly Gap[] {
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
  reads: readonly Node[] = noReads;
  watched: readonly Node[] | undefined = undefined;
  private ranAt: number = -1;
  private value: T | typeof noValue = noValue;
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
    return isSaved(this.recipe.same);
  }

  /** Call it on a new cell, and then `advance` the memo. */
  restore(reads: readonly Node[], recall?: () => Result<T> | undefined): void {
    this.reads = reads;
    this.watched = undefined;
    this.value = noValue;
    this.changedAt = 0;
    this.earlier = { recall };
    this.verifiedAt = this.memo.revision;
  }

  /** The result that it has, without running it. */
  peek(): Result<T> | undefined {
    if (this.earlier) return this.earlier.recall?.();
    return this.value === noValue ? undefined : { value: this.value, gaps: this.gaps };
  }

  get(): T {
    this.memo.record(this);
    return this.current();
  }

  update(): void {
    // Without an earlier value to compare with, running could only show it changed.
    if (!this.earlier || (!this.holds() && this.earlier.recall)) this.current();
  }

  private current(): T {
    if (this.isNew) this.clear();
    if (this.earlier) return this.takeUp(this.earlier.recall);
    if (this.value !== noValue && this.isVerified()) return this.value;
    const { revision } = this.memo;
    const value = this.value !== noValue && !this.isStale() ? this.value : this.run();
    this.verifiedAt = revision;
    return value;
  }

  private clear(): void {
    this.earlier = undefined;
    this.value = noValue;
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

  private takeUp(recall: (() => Result<T> | undefined) | undefined): T {
    const holds = this.holds();
    const recalled = holds || this.recipe.same !== savedAsIs ? recall?.() : undefined;
    const old = (this.value = recalled ? recalled.value : noValue);
    const gaps = (this.gaps = recalled?.gaps ?? noGaps);
    const value = holds && old !== noValue ? old : this.run();
    // Its readers are restored cells, for which any time before they were will do.
    const isSame = holds || (Object.is(value, old) && sameItems(gaps, this.gaps));
    this.changedAt = isSame ? 0 : this.memo.revision;
    this.verifiedAt = this.memo.revision;
    this.earlier = undefined;
    return value;
  }

  private run(): T {
    const { value: old, gaps } = this;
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
      this.clear();
      this.reads = reads;
      this.restsOnLatest = reads.some(isExposed);
      throw error;
    }
    // A copy has no room to grow, which most of a short list is.
    this.reads = reads.length === 0 ? noReads : reads.slice();
    this.gaps = gapsOf(reads);
    this.restsOnLatest = reads.some(isExposed);
    const isSame = old !== noValue && this.recipe.same(old, value);
    if (!isSame || !sameItems(gaps, this.gaps)) this.changedAt = this.memo.revision;
    return (this.value = isSame ? old : value);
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
