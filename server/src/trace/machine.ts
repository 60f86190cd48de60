// The state of one run: a function is interpreted from its start, with the calls that matter inlined, on values that are
// unknown wherever they come from outside. A run never guesses. What it lacks, it demands of the scheduler, which runs it
// again once that is known.
import { anchorKey } from "../base/anchors";
import { Budget, limitGap, type Limit } from "../base/budget";
import type { Gap } from "../base/gap";
import { tracingLimits } from "../base/limits/tracing";
import type { Place } from "../base/source";
import type { HostEvent } from "../model/host-facts";
import type { Closure } from "../model/ir";
import type { Callable, Program } from "../model/program";
import type { HostSet } from "../model/targets";
import type { Type } from "../model/types";
import { calculate } from "./arithmetic";
import { callValue } from "./calls";
import type { Cell } from "./cell";
import { combinationsOf, ValueMaker } from "./choices";
import type { Control } from "./control";
import { readSymbol } from "./expressions";
import type { Frame } from "./frame";
import { Globals } from "./globals";
import type { Guidance, Requests } from "./guidance";
import { implies } from "./guards";
import { Heap } from "./heap";
import type { Answer, Call, Combination, Interpreter, Library, Operand, Urgency } from "./library";
import { asOperand } from "./library";
import { dereference, itemsOf, objectOf, readMember, textOf } from "./locations";
import { assign, construct, convert } from "./objects";
import type { SharedReader } from "./shared-reader";
import { summaryOf } from "./summaries";
import { skip, skipInert } from "./skipping";
import { pointerType } from "./types";
import { pointerTo, singleOf, type Need, type Option, type Single, type UnknownValue, type Value } from "./values";

export interface Environment extends Pick<Interpreter, "program" | "needsProgram"> {
  readonly libraries: readonly Library[];
  readonly guidance: Guidance;
  /** Called now and then. It may throw to give the trace up. */
  readonly checkpoint: () => void;
}

export interface Demand {
  readonly need: Need;
  readonly urgency: Urgency;
}

export interface RecordedEvent {
  readonly event: HostEvent;
  readonly isFinal: boolean;
  /** It comes from running this closure without its arguments, and is dropped if another run calls the closure. */
  readonly closure?: string;
}

/** About a millisecond of work, which is how long a hover may have to wait. */
const stepsBetweenCheckpoints = 64;

/** Ends a run that has reached a limit. */
export class Exhausted extends Error {
  constructor(readonly gap: Gap) {
    super(gap.reason);
  }
}

export class Machine implements Interpreter {
  readonly program: Program;
  readonly libraries: readonly Library[];
  readonly guidance: Guidance;
  readonly needsProgram: (name: string) => boolean;
  readonly values: ValueMaker;
  readonly heap: Heap;
  readonly control: Control;
  readonly globals: Globals = new Globals(this);
  readonly root: Callable;
  readonly events: RecordedEvent[] = [];
  readonly demands: Demand[] = [];
  readonly deferred: (() => void)[] = [];
  /** The families of the functions that were inlined, and the names of those that were not, or that code which was left out sets. */
  readonly followed: Set<string> = new Set();
  readonly skipped: Set<string> = new Set();
  /** Those that it has run. */
  readonly bodies: Set<Place> = new Set();
  /** The most steps that one call of each has taken. */
  readonly stepsByFamily: Map<string, number> = new Map();
  /** The closures that were made and have not run. */
  readonly idleClosures: Map<Closure, Single> = new Map();
  /** Those that call an API, and so matter to whoever calls them. */
  readonly activeClosures: Set<Closure> = new Set();
  readonly steps: Budget;
  /** The limit that kept a call from being followed, or ended the run. */
  limit: Gap | undefined = undefined;
  /** The hosts on which a function that it ran may differ. */
  differsOn: HostSet = 0;
  /** The same for the functions through which it came to the API. */
  callsDifferOn: HostSet = 0;
  isUnordered: boolean = false;
  /** Above zero while an operand is evaluated only for its type. */
  muted: number = 0;
  /** The time at which the outermost running loop began, if its iterations are not told apart. */
  loopTime: number | undefined = undefined;
  stepsTaken: number = 0;
  inlinedSteps: number = 0;
  private entered: number = 0;
  private nesting: number = 0;

  constructor(
    private readonly environment: Environment,
    reader: SharedReader,
    public frame: Frame,
    id: string,
    readonly requests: Requests,
    readonly inliningLimit: Limit,
  ) {
    ({
      program: this.program,
      libraries: this.libraries,
      guidance: this.guidance,
      needsProgram: this.needsProgram,
    } = environment);
    this.steps = new Budget(requests.mayBind ? tracingLimits.stepsWithoutCalls : tracingLimits.stepsOfWriter);
    this.root = frame.callable;
    this.values = new ValueMaker(id);
    this.heap = new Heap(this.values, (value, path) => reader.read(value, path, this.heap, this.values));
    this.control = this.heap.control;
    this.control.madeKernelAt = (): number => this.frame.madeKernelAt;
  }

  get eventTime(): number {
    return this.loopTime ?? this.values.time;
  }

  get branch(): string {
    return this.control.assumptions.map(({ time }) => (time > 0 ? `${time},` : "")).join("");
  }

  /** Grows with all that a loop may be run for. */
  get activity(): number {
    return this.events.length + this.heap.filedHandles.length;
  }

  /** Counts a step, and a level of nesting until `leave`. */
  enter(place: Place): void {
    const cost = 1 + (this.values.work >> 2);
    this.values.work &= 3;
    this.stepsTaken += cost;
    if (this.frame.call) this.inlinedSteps += cost;
    if (++this.entered % stepsBetweenCheckpoints === 0) this.environment.checkpoint();
    if (!this.steps.spend(cost)) throw new Exhausted(limitGap(this.steps.limit, place));
    if (++this.nesting > tracingLimits.nesting.most) throw new Exhausted(limitGap(tracingLimits.nesting, place));
  }

  leave(): void {
    this.nesting--;
  }

  inFrame<Result>(frame: Frame, work: () => Result): Result {
    const outer = this.frame;
    this.frame = frame;
    const result = work();
    this.frame = outer;
    return result;
  }

  /** Whether a closure that nobody is seen to call is worth running. One that is not still has its calls noted. */
  mayReachApi({ procedure }: Closure): boolean {
    const { called } = summaryOf(procedure.body);
    for (const name of called) this.skipped.add(name);
    return called.some((name) => name === "" || this.guidance.leadsToApi(name));
  }

  /** The first answer of a library. */
  ask(question: (library: Library) => Answer): Operand | undefined {
    for (const library of this.libraries) {
      const answer = question(library);
      if (answer) return asOperand(answer);
    }
    return undefined;
  }

  unknown(reason: string, place: Place | undefined, madeFrom?: readonly Value[]): UnknownValue {
    return this.values.unknown(reason, place, madeFrom);
  }

  gapOf(value: Value): Gap | undefined {
    return this.values.gapOf(value);
  }

  keyAt(place: Place): string {
    return `${this.frame.context}>${anchorKey(place)}`;
  }

  read(cell: Cell, type: Type | undefined = cell.type): Operand {
    return { value: this.heap.load(cell), type, cell, provenance: cell.provenance };
  }

  locate(operand: Operand): Cell {
    if (operand.cell) return operand.cell;
    const cell = this.heap.allocate(operand.type, operand.value);
    cell.provenance = operand.provenance;
    return cell;
  }

  dereference(pointer: Operand): Operand {
    return dereference(this, pointer);
  }

  readMember(object: Operand, name: string, place: Place): Operand {
    if (object.value.kind === "symbol") return readSymbol(this, `${object.value.path}.${name}`, place);
    return readMember(this, objectOf(this, object, false, place), name, place);
  }

  assign(target: Cell, source: Operand): void {
    assign(this, target, source);
  }

  convert(operand: Operand, to: Type | undefined): Operand {
    return convert(this, operand, to);
  }

  construct(object: Cell, args: readonly Operand[], within: Call): void {
    construct(this, object, args, within.place, "construction");
  }

  invoke(callee: Operand, args: readonly Operand[], within: Call): Operand {
    return callValue(this, { ...within, callee, args, receiver: undefined, spread: undefined, typeArguments: [] });
  }

  skip(call: Call): Operand {
    return skip(this, call, []);
  }

  skipInert(call: Call): Operand {
    return skipInert(this, call);
  }

  addressOf(cell: Cell): Operand {
    return { value: pointerTo(cell), type: pointerType(cell.type), provenance: cell.provenance };
  }

  calculate(operator: string, left: Value, right: Value): Value {
    return calculate(this.values, operator, left, right);
  }

  textOf(operand: Operand): Value {
    return textOf(this, operand);
  }

  itemsOf(container: Operand): readonly Operand[] | undefined {
    return itemsOf(this, container);
  }

  anyOf(values: readonly Value[]): Value {
    return this.values.anyOf(values);
  }

  map(value: Value, change: (option: Single) => Value): Value {
    return this.values.map(value, change);
  }

  combinations(values: readonly Value[]): readonly Combination[] | undefined {
    return combinationsOf(values.map((value) => this.control.narrow(value)));
  }

  isReachedWith(value: Value, { guard }: Option): boolean {
    if (value.kind !== "choice" || singleOf(value)) return true;
    if (value.isShared && guard.length === 0) return false;
    return this.control.assumptions.every((assumption) => assumption.time < value.madeAt || implies(guard, assumption));
  }

  conditionsSince(time: number): readonly Value[] {
    return this.control.assumptions.flatMap((assumption) => (assumption.time > time && assumption.condition) || []);
  }

  noteCreation({ source, start }: Place): void {
    for (let { frame } = this as Machine; frame.call; frame = frame.call.frame) {
      const body = frame.procedure?.body.place;
      if (body?.source === source && body.start <= start && start < body.end) return;
      frame.madeKernelAt = this.values.time;
    }
  }

  maybe(work: () => void): void {
    this.control.fork([work, (): void => undefined].map((run) => ({ guard: [], run })));
  }

  stop(): void {
    this.control.isReachable = false;
  }

  demand(value: Value, urgency: Urgency, only?: Need["kind"]): void {
    if (this.muted > 0) return;
    for (const need of this.values.needsOf([value]))
      if (!only || need.kind === only) this.demands.push({ need, urgency });
  }

  demandCallers(urgency: Urgency): void {
    if (this.muted === 0) this.demands.push({ need: { kind: "caller" }, urgency });
  }

  record(event: HostEvent, isFinal: boolean): void {
    if (this.muted > 0) return;
    this.events.push({ event, isFinal });
    for (let frame: Frame | undefined = this.frame; frame; frame = frame.call?.frame)
      this.callsDifferOn |= frame.procedure?.differsOn ?? 0;
  }

  defer(work: () => void): void {
    if (this.muted === 0) this.deferred.push(work);
  }
}
