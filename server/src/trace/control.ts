// Branches and jumps. There is one mutable heap: each arm of a branch runs on it in turn, its stores are undone from a
// journal, and where the paths meet each changed cell gets a choice between its values, guarded by the paths' conditions.
//
// A store is journaled only if its object is older than the latest point that may be returned to. So an object that is
// made inside an arm keeps its contents, and only the pointer to it is conditional.
import { remember } from "../base/collections";
import { precisionLimits } from "../base/limits/tracing";
import type { Cell } from "./cell";
import type { ValueMaker } from "./choices";
import { always, areCompatible, commonLiterals, implies, type Guard, type Literal } from "./guards";
import { handlesIn, optionsOf, unset, type Option, type Value } from "./values";

/** A literal that holds on the current path. */
export interface Assumption extends Literal {
  /** When its branch was entered; or 0 if the other way only throws, so that the branch is no real choice. */
  readonly time: number;
  readonly condition?: Value;
}

export interface Arm<Result> {
  readonly guard: Guard;
  readonly run: () => Result;
}

export type JumpKind = "return" | "break" | "continue";

interface Mark {
  readonly journal: number;
  readonly assumptions: number;
  readonly time: number;
}

/** How one path differs from the state at a mark. It can only know the objects made before `end`, and none of a sibling's. */
interface PathState {
  readonly changes: ReadonlyMap<Cell, Value | undefined>;
  readonly assumptions: readonly Assumption[];
  readonly start: number;
  readonly end: number;
}

interface JumpTarget {
  readonly kind: JumpKind | "discard" | "exit";
  readonly mark: Mark;
  readonly states: PathState[];
}

function isObject(value: Value): boolean {
  return optionsOf(value).some((option) => option.value.kind === "handle" || option.value.kind === "pointer");
}

/** Whether it may have been there before the run, or is not known. */
function isFromOutside(value: Value): boolean {
  if (value.kind === "choice") return value.isShared || value.options.some((option) => isFromOutside(option.value));
  return value.kind === "unknown" || (value.kind === "pointer" && value.cell.whole.birth === 0);
}

export class Control {
  isReachable: boolean = true;
  readonly assumptions: Assumption[] = [];
  /** When the running function last made a kernel from a name that its caller chose. */
  madeKernelAt: () => number = () => 0;
  private readonly journal: { readonly cell: Cell; readonly old: Value | undefined }[] = [];
  private readonly targets: JumpTarget[] = [];
  private journalsBefore: number = 1;
  private jumps: number = 0;
  /** How often the run's own function has returned, and what cells held then that they no longer hold. */
  private exits: number = 0;
  private readonly heldAtExits: Map<Cell, Set<Value>> = new Map();

  constructor(
    private readonly values: ValueMaker,
    /** What a cell holds now, whether or not it was stored. */
    private readonly current: (cell: Cell) => Value,
  ) {}

  write(cell: Cell, value: Value | undefined): void {
    if (cell.whole.birth < this.journalsBefore) this.journal.push({ cell, old: cell.value });
    this.replace(cell, value);
  }

  /** Without the options that the current path rules out. */
  narrow(value: Value): Value {
    if (value.kind !== "choice" || this.assumptions.length === 0) return value;
    const options = value.options.filter(({ guard }) => areCompatible(this.assumptions, guard));
    const [first] = options;
    if (!first || options.length === value.options.length) return value;
    return options.length === 1 && !value.isShared ? first.value : { ...value, options };
  }

  /** Runs each arm from the present state, and goes on from all that end normally. Gives the results of those. */
  fork<Result>(arms: readonly Arm<Result>[], condition?: Value): Option<Result>[] {
    const mark = this.mark();
    const jumpsBefore = this.jumps;
    const states: PathState[] = [];
    const results: Option<Result>[] = [];
    for (const arm of arms) {
      const start = this.values.tick();
      for (const { subject, values, holds } of arm.guard)
        this.assumptions.push({ subject, values, holds, time: start, condition });
      const value = arm.run();
      if (this.isReachable) {
        states.push(this.capture(mark, start));
        results.push({ guard: arm.guard, value });
      }
      this.undo(mark);
    }
    const [survivor] = states;
    const isCheck = survivor && states.length === 1 && this.jumps === jumpsBefore;
    const untimed = (assumption: Assumption): Assumption => ({ ...assumption, time: 0 });
    this.merge(isCheck ? [{ ...survivor, assumptions: survivor.assumptions.map(untimed) }] : states, mark);
    return results;
  }

  /** Runs the only arm that is followed. Its guard holds inside it, and says nothing of the code after it. */
  assuming<Result>({ guard, run }: Arm<Result>): Result {
    if (guard.length === 0) return run();
    const { length } = this.assumptions;
    this.assumptions.push(...guard.map((literal) => ({ ...literal, time: 0 })));
    const result = run();
    this.assumptions.splice(length, guard.length);
    return result;
  }

  /** Runs work, and goes on from its end and from each jump of that kind out of it. */
  catching(kind: JumpKind, work: () => void): void {
    const target: JumpTarget = { kind, mark: this.mark(), states: [] };
    this.targets.push(target);
    work();
    this.targets.pop();
    if (target.states.length === 0) return;
    if (this.isReachable) target.states.push(this.capture(target.mark));
    this.jumps -= target.states.length - Number(this.isReachable);
    this.undo(target.mark);
    this.merge(target.states, target.mark);
  }

  /**
   * As `catching("return")`, for the function that the run started from. No branch comes after it, so its exits need no
   * guards and no state of their own, which in a function with hundreds of checks would be most of the work.
   */
  catchingExits(work: () => void): void {
    this.targets.push({ kind: "exit", mark: this.mark(), states: [] });
    work();
    this.targets.pop();
    if (this.isReachable) this.exits++;
    this.assumptions.length = 0;
    for (const [cell, held] of this.heldAtExits) {
      if (cell.value && cell.exitsBefore < this.exits) held.add(cell.value);
      cell.value = this.values.anyOf([...held]);
    }
  }

  jump(kind: JumpKind): void {
    const target = this.targets.findLast(
      (one) => one.kind === kind || (one.kind !== "break" && one.kind !== "continue"),
    );
    if (target?.kind === kind) target.states.push(this.capture(target.mark));
    if (target?.kind === "exit" && kind === "return") this.exits++;
    if (target?.kind === kind || (target?.kind === "exit" && kind === "return")) this.jumps++;
    this.isReachable = false;
  }

  /** Whether some path has already jumped to the innermost target of that kind. */
  hasPending(kind: JumpKind): boolean {
    return (this.targets.findLast((target) => target.kind === kind)?.states.length ?? 0) > 0;
  }

  /** Runs work and takes back all that it did, jumps included. */
  hypothetically<Result>(work: () => Result): Result {
    const { isReachable } = this;
    const mark = this.mark();
    this.targets.push({ kind: "discard", mark, states: [] });
    this.isReachable = true;
    const result = work();
    this.targets.pop();
    this.undo(mark);
    this.isReachable = isReachable;
    return result;
  }

  /** Runs work whose stores hold on every path, as if it had run before all else. */
  permanently(work: () => void): void {
    const { isReachable } = this;
    const [journal, assumptions] = [this.journal.length, this.assumptions.splice(0)];
    this.isReachable = true;
    work();
    this.journal.length = journal;
    this.assumptions.splice(0, Infinity, ...assumptions);
    this.isReachable = isReachable;
  }

  /** Runs work and takes back its stores, but not its jumps. Gives the cells that it changed, of older objects. */
  changesOf(work: () => void): Map<Cell, Value> {
    const mark = this.mark();
    work();
    const changes = new Map<Cell, Value>();
    for (const cell of this.isReachable ? this.capture(mark).changes.keys() : []) changes.set(cell, this.current(cell));
    const newer = [...changes].filter(([cell]) => cell.whole.birth > mark.time);
    this.undo(mark);
    for (const [cell, value] of newer) {
      this.write(cell, value);
      changes.delete(cell);
    }
    return changes;
  }

  private replace(cell: Cell, value: Value | undefined): void {
    if (cell.exitsBefore < this.exits && cell.value)
      remember(this.heldAtExits, cell, () => new Set<Value>()).add(cell.value);
    cell.exitsBefore = this.exits;
    cell.value = value;
  }

  private mark(): Mark {
    const time = this.values.tick();
    this.journalsBefore = time;
    return { journal: this.journal.length, assumptions: this.assumptions.length, time };
  }

  private capture(mark: Mark, start: number = mark.time): PathState {
    const changes = new Map<Cell, Value | undefined>();
    for (let index = mark.journal; index < this.journal.length; index++) {
      const cell = this.journal[index]?.cell;
      if (cell) changes.set(cell, cell.value);
    }
    this.values.work += (this.journal.length - mark.journal) >> 4;
    const end = (this.journalsBefore = this.values.tick());
    return { changes, assumptions: this.assumptions.slice(mark.assumptions), start, end };
  }

  private undo(mark: Mark): void {
    for (let entry; this.journal.length > mark.journal && (entry = this.journal.pop());)
      this.replace(entry.cell, entry.old);
    this.assumptions.length = mark.assumptions;
    this.isReachable = true;
  }

  private merge(states: readonly PathState[], mark: Mark): void {
    const [first] = states;
    this.isReachable = first !== undefined;
    if (!first) return;
    if (states.length === 1) {
      for (const [cell, value] of first.changes) this.write(cell, value);
      this.assumptions.push(...first.assumptions);
      return;
    }
    const common = commonLiterals(states.map(({ assumptions }) => assumptions));
    // Comparing guards is quadratic, and a function with hundreds of checks has as many exits with long ones.
    const { guardLength, manyPaths, guardLengthOfMany } = precisionLimits;
    const longest = (states.length > manyPaths.most ? guardLengthOfMany : guardLength).most;
    const guards = states.map(({ assumptions }) => {
      const own = assumptions.filter((literal) => !implies(common, literal));
      return own.length > longest ? always : own;
    });
    const merged = new Map<Cell, Value | undefined>();
    const madeAt = this.madeKernelAt();
    const maker = madeAt > mark.time ? states.findLast(({ start, end }) => start <= madeAt && madeAt < end) : undefined;
    for (const { changes } of states) {
      for (const cell of changes.keys()) {
        if (merged.has(cell)) continue;
        const isCached = maker && this.isCached(cell, maker, states);
        if (isCached) cell.handles = new Map(handlesIn(maker.changes.get(cell) ?? unset).map((one) => [one.key, one]));
        merged.set(cell, isCached ? (maker.changes.get(cell) ?? cell.value) : this.meet(cell, states, guards, mark));
      }
    }
    for (const [cell, value] of merged) if (value) this.write(cell, value);
    this.assumptions.push(...common);
  }

  /**
   * A function that is asked for a kernel by name makes it on one path, and on the others finds what an earlier call
   * made. That is the same kernel, so what they take from outside gives way to what the one path leaves.
   */
  private isCached(cell: Cell, maker: PathState, states: readonly PathState[]): boolean {
    const made = maker.changes.get(cell);
    if (made && !isObject(made)) return false;
    const found = states.flatMap((state) => (state === maker ? [] : (state.changes.get(cell) ?? this.current(cell))));
    const isEmpty = ({ kind }: Value): boolean => kind === "null" || kind === "unset";
    return found.every((one) => isFromOutside(one) || isEmpty(one)) && found.some(made ? isFromOutside : isObject);
  }

  private meet(cell: Cell, states: readonly PathState[], guards: readonly Guard[], mark: Mark): Value {
    const { birth } = cell.whole;
    let before: Value | undefined;
    const parts: Option<Value>[] = [];
    states.forEach(({ changes, start, end }, index) => {
      if (birth > mark.time && (birth < start || birth > end)) return;
      const value = changes.get(cell) ?? (before ??= this.current(cell));
      const last = parts.at(-1);
      if (last?.value !== value || last.guard.length > 0) parts.push({ guard: guards[index] ?? always, value });
    });
    return this.values.choose(parts);
  }
}
