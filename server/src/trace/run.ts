// One run of one function, from unknown arguments to plain data.
import { distinctBy } from "../base/collections";
import type { Gap } from "../base/gap";
import { precisionLimits, tracingLimits } from "../base/limits/tracing";
import { shortHash } from "../base/short-hash";
import type { Place } from "../base/source";
import type { Procedure } from "../model/ir";
import type { Callable, Program } from "../model/program";
import type { HostSet } from "../model/targets";
import type { Type } from "../model/types";
import { newCall } from "./calls";
import { exportsOf, type Export } from "./exports";
import { Frame } from "./frame";
import type { Requests } from "./guidance";
import { closureKey, inlineClosure, runBody } from "./inlining";
import type { Operand } from "./library";
import { Exhausted, Machine, type Demand, type Environment, type RecordedEvent } from "./machine";
import { SharedReader, type SharedRead } from "./shared-reader";
import type { SharedState } from "./shared-state";
import { pointerType } from "./types";
import { handlesIn, pointerTo, unknownValue, type UnknownValue } from "./values";

/** A function to start from. With `exactClass`, it is a method on an object of just that class. */
export interface Start extends Requests {
  readonly id: string;
  readonly callable: Callable;
  readonly exactClass?: Type;
  /** How many of the steps that led to it only may tell more. */
  speculativeLevel: number;
}

export interface Run {
  readonly events: readonly RecordedEvent[];
  readonly demands: readonly Demand[];
  readonly exports: readonly Export[];
  /** Those that code may call. */
  readonly callableExports: readonly Export[];
  readonly reads: readonly SharedRead[];
  /** The ids and families of the functions that were inlined, and the names of those that were not. */
  readonly followed: ReadonlySet<string>;
  readonly skipped: ReadonlySet<string>;
  /** Of all the functions that it ran. */
  readonly bodies: readonly Place[];
  readonly stepsByFamily: ReadonlyMap<string, number>;
  /** The keys of the handles that it returns. */
  readonly returned: readonly string[];
  readonly steps: number;
  /** Those of them that were spent in calls. */
  readonly inlinedSteps: number;
  /** Why it did not do all that it was to. */
  readonly gap?: Gap;
  /** Why it was not read to its end. */
  readonly unfinished?: Gap;
  readonly differsOn: HostSet;
  readonly isUnordered: boolean;
}

export interface RunContext extends Environment {
  readonly state: SharedState;
}

function fromCaller(key: string, name: string, { name: owner, place }: Callable): UnknownValue {
  const gap: Gap = {
    cause: "untraced-call",
    reason: `${name} comes from a caller of \`${owner}\` that was not followed`,
    place,
  };
  return unknownValue(key, gap, [{ kind: "caller" }], { origin: "caller", key });
}

function enterRoot(machine: Machine, id: string, { callable, exactClass }: Start, procedure: Procedure): void {
  const { heap, program } = machine;
  const type = exactClass ?? callable.owner;
  let self: Operand | undefined;
  if (type) {
    // Methods of one class name their object alike, so that a size in one can be compared with a count in another.
    const object = heap.existing(type, fromCaller(shortHash(program.classIdOf(type) ?? id), "the object", callable));
    object.isRootSelf = true;
    object.isExactClass = exactClass !== undefined;
    self = { value: pointerTo(object), type: pointerType(callable.owner) };
  }
  machine.frame = new Frame(callable, procedure, id, self);
  for (const parameter of procedure.parameters) {
    const declared = parameter.type && program.complete(parameter.type, callable);
    const cell = heap.existing(declared, fromCaller(`${id}:${parameter.name}`, `\`${parameter.name}\``, callable));
    machine.frame.variables.set(parameter, { cell, type: declared });
  }
}

/** A callback that was stored away may run at any time. */
function runIdleClosures(machine: Machine): void {
  for (const value of machine.idleClosures.values()) {
    if (value.kind !== "closure" || !machine.mayReachApi(value.closure)) continue;
    const { closure, frame } = value;
    const [before, key] = [machine.events.length, closureKey(closure)];
    const wasFollowed = machine.followed.has(key);
    machine.maybe(() => inlineClosure(machine, closure, frame, newCall(machine, "", [], closure.place)));
    if (!wasFollowed) machine.followed.delete(key);
    machine.events.push(...machine.events.splice(before).map((event) => ({ ...event, closure: key })));
    machine.isUnordered ||= machine.events.length > before;
  }
}

function distinctDemands(demands: readonly Demand[]): Demand[] {
  const required = demands.filter(({ urgency }) => urgency === "required");
  return distinctBy([...required, ...demands], ({ need }) =>
    need.kind === "caller" || need.kind === "context" ? need.kind : need,
  );
}

function isCopying({ owner, isConstructor, name, parameters: [only, other] }: Callable, program: Program): boolean {
  if (!owner || !only?.type || other || (!isConstructor && name !== "operator=")) return false;
  return program.classIdOf(only.type) === program.classIdOf(owner);
}

export function runFrom(start: Start, context: RunContext): Run {
  const { program, state } = context;
  const [id, { callable }] = [shortHash(start.id), start];
  const reader = new SharedReader(state, callable.place, start.id);
  const machine = new Machine(
    context,
    reader,
    new Frame(callable, undefined, id, undefined),
    id,
    start,
    start.mayBind && start.speculativeLevel === 0 ? tracingLimits.stepsPerFunction : tracingLimits.stepsPerHelper,
  );
  const procedure = program.procedureOf(callable);
  let gap = "reason" in procedure ? procedure : undefined;
  let returned: string[] = [];
  try {
    if (!("reason" in procedure)) {
      enterRoot(machine, id, start, procedure);
      const handles = handlesIn(runBody(machine, procedure).value);
      returned = handles.map(({ key }) => key);
      if (handles.some(({ isCallable }) => isCallable)) machine.demandCallers("required");
      runIdleClosures(machine);
      for (const work of machine.deferred) work();
    }
  } catch (error) {
    if (!(error instanceof Exhausted)) throw error;
    gap = error.gap;
  }
  const { events, demands, followed, skipped, isUnordered } = machine;
  const stored = exportsOf(machine.heap, machine.globals.constants, machine.activeClosures);
  // Run by itself, a copy would give each object the handles of all, and keep those that their makers have withdrawn.
  const isMereCopy = events.length === 0 && isCopying(callable, program);
  const exports = isMereCopy ? stored.filter(({ value }) => value.kind !== "handle") : stored;
  const steps = machine.stepsTaken;
  // A long run nearly always meets some timer or path that differs, and is too costly to repeat for that.
  const differsOn = steps > precisionLimits.speculativeSteps.most ? machine.callsDifferOn : machine.differsOn;
  return {
    events,
    demands: distinctDemands(demands),
    exports,
    callableExports: exports.filter(
      ({ value }) =>
        value.kind === "symbol" || value.kind === "function" || (value.kind === "handle" && value.isCallable),
    ),
    reads: reader.reads,
    followed,
    skipped,
    bodies: [...machine.bodies],
    stepsByFamily: machine.stepsByFamily,
    returned,
    steps,
    inlinedSteps: machine.inlinedSteps,
    gap: gap ?? machine.limit,
    unfinished: gap,
    differsOn,
    isUnordered,
  };
}
