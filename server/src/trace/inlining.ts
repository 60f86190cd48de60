// Runs a function's body in a frame of its own, with the caller's values.
import { anchorKey } from "../base/anchors";
import { limitGap } from "../base/budget";
import type { Gap } from "../base/gap";
import { tracingLimits } from "../base/limits/tracing";
import type { Closure, Parameter, Procedure } from "../model/ir";
import type { Callable } from "../model/program";
import { evaluateAt } from "./expressions";
import { Frame } from "./frame";
import type { Call, Operand } from "./library";
import { decay, dereference, partProvenance } from "./locations";
import type { Machine } from "./machine";
import { assign, fillElements } from "./objects";
import { withProvenance } from "./operands";
import { skip } from "./skipping";
import { declare, executeBody } from "./statements";
import { isPrimitive, isVoid, pointerType } from "./types";
import { pointerTo } from "./values";

function given(call: Call, argument: Operand): Operand {
  return withProvenance(argument, { call, argument, role: "argument" });
}

function gather(machine: Machine, call: Call, parameter: Parameter, taken: ReadonlySet<Operand | undefined>): Operand {
  const isNamed = parameter.gathers === "named";
  const rest = call.args.filter((argument) => !taken.has(argument) && (argument.name !== undefined) === isNamed);
  const items = rest.map((argument) => {
    const key =
      argument.name === undefined ? undefined : ({ kind: "text", text: argument.name, place: call.place } as const);
    return { ...given(call, argument), key };
  });
  const unknownRest = isNamed
    ? call.namedSpread && machine.unknown("a map of unknown keys is spread", call.place, [call.namedSpread.value])
    : call.spread?.value;
  const list = machine.heap.allocate(undefined, unknownRest);
  fillElements(machine, list, items, undefined);
  if (unknownRest) machine.heap.store(machine.heap.attribute(list, "length"), unknownRest);
  return { value: pointerTo(list) };
}

function passArguments(machine: Machine, { parameters, defaults }: Procedure, call: Call): void {
  const positional = call.args.filter(({ name }) => name === undefined);
  const gathersFrom = parameters.findIndex(({ gathers }) => gathers !== undefined);
  const matches = parameters.map((parameter, index) => {
    const byPosition = gathersFrom < 0 || index < gathersFrom ? positional[index] : undefined;
    return parameter.gathers ? undefined : (byPosition ?? call.args.find(({ name }) => name === parameter.name));
  });
  for (const [index, parameter] of parameters.entries()) {
    const argument = matches[index];
    const fallback = (call.spread ?? call.namedSpread) ? undefined : defaults?.[index];
    if (parameter.gathers && parameter.isPackItem) {
      const items = positional.slice(index).map((item) => given(call, item));
      machine.frame.variables.set(parameter, { cell: machine.heap.allocate(undefined), items });
    } else if (parameter.gathers) declare(machine, parameter, gather(machine, call, parameter, new Set(matches)));
    else if (argument) declare(machine, parameter, given(call, argument));
    else if (fallback) declare(machine, parameter, evaluateAt(machine, fallback));
    else {
      const value =
        call.spread?.value ??
        machine.unknown(
          `the value of \`${parameter.name}\` is not known`,
          parameter.place,
          call.namedSpread && [call.namedSpread.value],
        );
      declare(machine, parameter, { value, type: parameter.type });
    }
  }
}

export function returnFrom(machine: Machine, operand: Operand | undefined): void {
  const { frame, heap } = machine;
  const { result, procedure } = frame;
  if (operand && result && machine.control.isReachable && !isVoid(procedure?.returns)) {
    frame.resultProvenance ??= operand.provenance;
    const source = procedure?.returns ? operand : decay(machine, operand);
    if (procedure?.returnsReference) heap.store(result, pointerTo(machine.locate(operand)));
    else assign(machine, result, source, procedure?.returns);
    frame.resultType ??= procedure?.returnsReference ? operand.type : source.type;
  }
  if (machine.control.isReachable) machine.control.jump("return");
}

/** Runs the body in the machine's frame, and gives its result. */
export function runBody(machine: Machine, procedure: Procedure): Operand {
  const { frame, heap, control } = machine;
  const returns = procedure.returns && machine.program.complete(procedure.returns, frame.callable);
  const result = (frame.result = heap.allocate(procedure.returnsReference ? undefined : returns));
  machine.bodies.add(procedure.body.place);
  machine.differsOn |= procedure.differsOn ?? 0;
  const work = (): void => executeBody(machine, procedure.body);
  if (frame.call) control.catching("return", work);
  else control.catchingExits(work);
  // After a function that seems always to throw, the caller is still read, so that no call of the API is lost.
  control.isReachable = true;
  const type = returns ?? frame.resultType;
  const value = heap.load(result);
  if (procedure.returnsReference) return dereference(machine, { value, type: pointerType(type) });
  return { value, type, cell: type && !isPrimitive(type) ? result : undefined };
}

function run(machine: Machine, frame: Frame, procedure: Procedure, call: Call): Operand {
  const result = machine.inFrame(frame, () => {
    passArguments(machine, procedure, call);
    return runBody(machine, procedure);
  });
  const { resultProvenance } = frame;
  const provenance = resultProvenance?.call === call ? partProvenance(resultProvenance.argument) : resultProvenance;
  return withProvenance(result, provenance);
}

/** Why a call cannot be inlined here, if it cannot. */
function obstacleTo(machine: Machine, call: Call, isRunning: (frame: Frame) => boolean): Gap | undefined {
  const [{ inliningLimit }, { callDepth }] = [machine, tracingLimits];
  if (machine.inlinedSteps > inliningLimit.most) return (machine.limit ??= limitGap(inliningLimit, machine.root.place));
  if (machine.frame.depth >= callDepth.most) return limitGap(callDepth, call.place);
  // One level of direct recursion is followed, as a function may call itself to swap or complete its arguments.
  let activations = 0;
  for (let frame: Frame | undefined = machine.frame; frame; frame = frame.call?.frame)
    if (isRunning(frame)) activations++;
  const gap = {
    cause: "untraced-call",
    reason: `\`${call.name || "a closure"}\` calls itself`,
    place: call.place,
  } as const;
  return activations > Number(isRunning(machine.frame)) ? gap : undefined;
}

export function inline(machine: Machine, callable: Callable, call: Call): Operand {
  const obstacle = obstacleTo(machine, call, (frame) => frame.callable.id === callable.id && !frame.enclosing);
  const procedure = obstacle ?? machine.program.procedureOf(callable);
  if ("reason" in procedure) return skip(machine, call, [callable], procedure);
  const { receiver } = call;
  const self: Operand | undefined =
    receiver && callable.owner
      ? {
          value: pointerTo(machine.locate(receiver)),
          type: pointerType(callable.owner),
          provenance: { call, argument: receiver, role: "receiver" },
        }
      : undefined;
  if (machine.muted === 0) machine.followed.add(callable.id).add(callable.family);
  const { stepsByFamily, stepsTaken } = machine;
  const result = run(machine, new Frame(callable, procedure, machine.keyAt(call.place), self, call), procedure, call);
  stepsByFamily.set(
    callable.family,
    Math.max(stepsByFamily.get(callable.family) ?? 0, machine.stepsTaken - stepsTaken),
  );
  return result;
}

export function inlineClosure(machine: Machine, closure: Closure, enclosing: Frame, call: Call): Operand {
  const { procedure } = closure;
  const obstacle = obstacleTo(machine, call, (frame) => frame.procedure === procedure);
  if (obstacle) return skip(machine, { ...call, callee: undefined }, [], obstacle);
  if (machine.muted === 0) {
    machine.idleClosures.delete(closure);
    machine.followed.add(closureKey(closure));
  }
  const events = machine.events.length;
  const frame = new Frame(enclosing.callable, procedure, machine.keyAt(call.place), enclosing.self, call, enclosing);
  const result = run(machine, frame, procedure, call);
  if (machine.events.length > events) machine.activeClosures.add(closure);
  return result;
}

export function closureKey({ place }: Closure): string {
  return anchorKey(place);
}
