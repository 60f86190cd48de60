// The state of one run: one function, followed from its start with nothing known of its caller.
import { flowLimits } from "../../base/limits/flow";
import type { Place } from "../../base/source";
import { constant, constantOf } from "../../model/quantity";
import type { Type } from "../../model/types";
import { type Api, type Call, type Result, asResult } from "./api";
import type { Frame } from "./frame";
import { Cell, type Changes, Memory } from "./memory";
import type { Program, Routine } from "./program";
import { Recorder } from "./recorder";
import type { Stores } from "./stores";
import { bareOf, elementOf, isRawPointer, isSmartPointer } from "./types";
import { type ObjectValue, type Value, integerOf, joinAll, optionsOf, serialOf, unknownValue } from "./values";

/** Ends a run that has passed a limit, which the message names. */
export class Exhausted extends Error {}

export const outOfSteps: string = `following its calls takes more than ${flowLimits.stepsPerFunction} steps in a function or ${flowLimits.stepsPerFile} in all`;

/** A point that `break`, `continue` or `return` leads to, with the paths that have arrived there. */
export interface JumpTarget {
  readonly jump: "break" | "continue" | "return";
  readonly mark: number;
  readonly arrivals: Changes[];
}

export interface Surroundings {
  readonly program: Program;
  readonly everStored: Stores;
  /** Whether a function of that name is known to deal with OpenCL. */
  isRelevant(name: string): boolean;
}

/** A longer list is a table, which holds nothing to follow. */
export const maxItems: number = 256;
const maxCallDepth = 32;

export class Machine {
  readonly memory: Memory;
  readonly facts: Recorder;
  /** The functions that were followed, and the names of those that were not. */
  readonly followed: Set<Routine> = new Set();
  readonly passedOver: Set<string> = new Set();
  readonly uncalledLambdas: Map<object, Extract<Value, { kind: "lambda" }>> = new Map();
  readonly jumpTargets: JumpTarget[] = [];
  /** False after a jump, until paths meet again. */
  isReachable: boolean = true;
  /** It has passed over a call for want of steps. */
  isHurried: boolean = false;
  /** How deep the interpreter's own recursion is. */
  private nesting: number = 0;

  constructor(
    readonly surroundings: Surroundings,
    public frame: Frame,
    public stepsLeft: number,
    /** So many of the last steps go to finishing the functions that have begun. */
    private readonly reserve: number,
  ) {
    this.memory = new Memory(surroundings.everStored, (cells) => this.spendOn(cells));
    this.facts = new Recorder(this);
  }

  spend(steps: number): void {
    this.stepsLeft -= steps;
    if (this.stepsLeft < 0) throw new Exhausted(outOfSteps);
  }

  /** Pays for going through so many cells or items. */
  spendOn(count: number): void {
    this.spend(count >> 2);
  }

  /** Takes the step into an expression or statement. */
  enter(): void {
    this.spend(1);
    if (++this.nesting > flowLimits.nesting) {
      throw new Exhausted(`its code and the calls that it makes are nested more than ${flowLimits.nesting} deep`);
    }
  }

  leave(): void {
    this.nesting--;
  }

  /** Asked of a call that is worth following. */
  mayDescend(): boolean {
    this.isHurried ||= this.stepsLeft < this.reserve;
    return !this.isHurried && this.frame.depth < maxCallDepth;
  }

  /** The first answer that an API gives. */
  ask(question: (api: Api) => Result | Value | undefined, type?: Type): Result | undefined {
    for (const api of this.surroundings.program.apis) {
      const answer = question(api);
      if (answer) return asResult(answer, type);
    }
    return undefined;
  }

  /** Equal for what one expression makes in one call of its function. */
  keyAt(place: Place): string {
    return `${this.frame.context}/${serialOf(place)}`;
  }

  load(cell: Cell): Result {
    return { value: this.memory.read(cell), type: cell.type, cell };
  }

  /** The address of a copy of the value. */
  addressOf(result: Result): Value {
    const cell = new Cell(unknownValue().key, result.type);
    cell.value = result.value;
    return { kind: "pointer", cell };
  }

  newObject(place: Place, traits: Omit<ObjectValue, "kind" | "key"> = {}): ObjectValue {
    return this.memory.allocate({ kind: "object", key: this.keyAt(place), ...traits });
  }

  newList(place: Place, items: readonly Result[], element?: Type): ObjectValue {
    const list = this.newObject(place, { element, count: constant(items.length) });
    if (items.length > maxItems) return list;
    this.spend(items.length);
    items.forEach((item, index) =>
      this.memory.write(this.memory.element(list, index, element ?? item.type), item.value),
    );
    return list;
  }

  /** The items of a list of known length. */
  itemsOf(value: Value | undefined): Result[] | undefined {
    if (value?.kind !== "object") return undefined;
    const count = constantOf(this.memory.knownCountOf(value));
    if (count === undefined || count > maxItems) return undefined;
    this.spendOn(Math.max(0, count));
    return Array.from({ length: count }, (_, index) => this.load(this.memory.element(value, index)));
  }

  /** The objects that a value may be or point at. An unknown value is an object of which nothing is known. */
  objectsOf(value: Value): ObjectValue[] {
    const target = value.kind === "pointer" ? this.memory.read(value.cell) : value;
    if (target.kind === "unknown") return [{ kind: "object", key: target.key, holders: target.holders }];
    return optionsOf(target).filter((option) => option.kind === "object");
  }

  /** One of several objects has no single cell, so writing to it is not followed. */
  within(value: Value, type: Type | undefined, cellOf: (object: ObjectValue) => Cell): Result {
    const results = this.objectsOf(value).map((object) => this.load(cellOf(object)));
    const [first] = results;
    if (first && results.length === 1) return bareOf(type) ? { value: first.value, type, cell: first.cell } : first;
    return { value: joinAll(results.map((result) => result.value)), type: type ?? first?.type };
  }

  elementAt(container: Result, index: Value | number, type: Type | undefined = elementOf(container.type)): Result {
    const { value } = container;
    if (value.kind !== "pointer") return this.within(value, type, (object) => this.memory.element(object, index, type));
    const offset = typeof index === "number" ? index : integerOf(index);
    const loaded = offset === 0 ? this.load(value.cell) : { value: unknownValue() };
    return { ...loaded, type: bareOf(type) && !isRawPointer(container.type) ? type : value.cell.type };
  }

  /** `*p`. A handle or instance that `new` made stands for the pointer to it as well. */
  dereference(pointer: Result): Result {
    const { value } = pointer;
    const [first] = optionsOf(value);
    const isArray = first?.kind === "object" && first.className === undefined;
    const isIndirect =
      value.kind === "pointer" || isArray || (value.kind === "unknown" && !isSmartPointer(pointer.type));
    return isIndirect ? this.elementAt(pointer, 0) : { value, type: elementOf(pointer.type) };
  }

  /** Accounts for a call whose code is not followed: it may write through its pointers and bind its kernels. */
  loseTrack(call: Call): void {
    for (const { value } of [...call.args, ...(call.receiver ? [call.receiver] : [])]) {
      const target = value.kind === "pointer" ? this.memory.read(value.cell) : value;
      this.facts.escape(target);
      for (const object of this.objectsOf(target)) {
        // An empty container is handed over to be filled.
        if (constantOf(this.memory.knownCountOf(object)) === 0) this.memory.setCount(object, unknownValue());
        for (const cell of this.memory.allCellsOf(object)) {
          this.spend(1);
          if (cell.value) this.facts.escape(cell.value);
          if (cell.value?.kind === "number" && cell.slot !== "#count") this.memory.set(cell, unknownValue());
        }
      }
      const isScalar = ["number", "null", "unknown"].includes(target.kind);
      if (value.kind === "pointer" && isScalar && bareOf(value.cell.type)?.kind !== "record") {
        this.memory.write(value.cell, unknownValue());
      }
    }
  }

  /** Runs code only to learn a value, and takes back all that it did. */
  peek<Answer>(run: () => Answer): Answer {
    const mark = this.memory.mark();
    this.facts.muted++;
    const answer = run();
    this.facts.muted--;
    this.memory.undo(mark);
    return answer;
  }

  /** Runs each path from the present point, and goes on from whichever of them ends normally. */
  either(paths: readonly (() => void)[]): void {
    const mark = this.memory.mark();
    const ends: Changes[] = [];
    for (const path of paths) {
      this.isReachable = true;
      path();
      if (this.isReachable) ends.push(this.memory.changesSince(mark));
      this.spendOn(this.memory.mark() - mark);
      this.memory.undo(mark);
    }
    this.memory.merge(ends);
    this.isReachable = ends.length > 0;
  }

  /** Runs code out of which that kind of jump leads, and goes on from all the ways out. */
  catching(jump: JumpTarget["jump"], run: () => void): void {
    const target: JumpTarget = { jump, mark: this.memory.mark(), arrivals: [] };
    this.jumpTargets.push(target);
    run();
    this.jumpTargets.pop();
    if (target.arrivals.length === 0) return;
    if (this.isReachable) target.arrivals.push(this.memory.changesSince(target.mark));
    this.memory.undo(target.mark);
    this.memory.merge(target.arrivals);
    this.isReachable = true;
  }

  jump(jump: JumpTarget["jump"]): void {
    const target = this.jumpTargets.findLast((candidate) => candidate.jump === jump);
    if (target) {
      target.arrivals.push(this.memory.changesSince(target.mark));
      this.spendOn(this.memory.mark() - target.mark);
    }
    this.isReachable = false;
  }
}
