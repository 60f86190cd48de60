// Runs a function's body in a frame of its own, with the caller's values.
import type { Variable } from "../../model/declarations";
import type { Statement } from "../../model/syntax";
import type { Type } from "../../model/types";
import { type Call, type Result, argumentOf } from "./api";
import { convert, evaluate, resolveType } from "./expressions";
import { Frame } from "./frame";
import type { Machine } from "./machine";
import { Cell } from "./memory";
import { isPack } from "./overloads";
import type { Routine } from "./program";
import { execute } from "./statements";
import * as types from "./types";
import { type Value, beginRun, fromCaller, isHandle, joinAll, unknownValue } from "./values";

/** Learns `T` from an argument for `T`, `const T &`, `T *` or `std::vector<T>`. */
function deduce(frame: Frame, declared: Type | undefined, given: Type | undefined): void {
  if (!declared || !given || !types.isOpen(declared) || types.isOpen(given)) return;
  const name = types.openNameOf(declared);
  if (name === undefined) deduce(frame, types.elementOf(declared), types.elementOf(given));
  else if (!frame.typeArguments.has(name)) frame.typeArguments.set(name, types.withoutReference(given));
}

function passArguments(machine: Machine, frame: Frame, parameters: readonly Variable[], call: Call): void {
  machine.spendOn(parameters.length);
  const [explicit] = call.typeArguments;
  const firstOpen = parameters.map(({ type }) => types.openNameOf(types.elementOf(type) ?? type)).find(Boolean);
  if (typeof explicit === "object" && call.typeArguments.length === 1)
    frame.typeArguments.set(firstOpen ?? "T", explicit);
  parameters.forEach((parameter, index) => {
    const cell = new Cell(unknownValue().key, types.withoutReference(parameter.type));
    frame.declare(parameter, cell);
    if (isPack(parameter)) {
      frame.isVariadic = true;
      cell.value = { kind: "pack", items: call.args.slice(index), parameter };
      return;
    }
    const argument = argumentOf(call, index, parameter.name);
    const fallback = argument || frame.enclosing ? undefined : frame.routine.defaultArgument?.(index);
    const given = argument ?? (fallback ? evaluate(machine, fallback) : { value: unknownValue() });
    if (argument) frame.passed.set(parameter.name, argument);
    deduce(frame, parameter.type, given.type);
    const declared = resolveType(machine, parameter.type);
    const isAlias =
      types.isOpen(declared) ||
      types.bareOf(declared)?.kind !== "scalar" ||
      types.bareOf(declared) === types.bareOf(given.type);
    if (given.cell && types.isReference(parameter.type) && isAlias) {
      given.cell.type ??= given.type ?? cell.type;
      frame.declare(parameter, given.cell);
    } else ({ value: cell.value, type: cell.type } = convert(given, declared));
  });
}

function run(machine: Machine, frame: Frame, parameters: readonly Variable[], body: Statement, call: Call): Result {
  const caller = machine.frame;
  machine.frame = frame;
  passArguments(machine, frame, parameters, call);
  machine.catching("return", () => execute(machine, body));
  machine.frame = caller;
  // After a function that always throws or exits, the caller is still read.
  machine.isReachable = true;
  const [first] = frame.returned;
  if (first && frame.returned.length === 1) return first;
  return { value: joinAll(frame.returned.map(({ value }) => value)), type: first?.type };
}

export function invoke(machine: Machine, routine: Routine, call: Call, self: Value | undefined): Result {
  const { parameters, body, returns } = routine.syntax();
  const frame = new Frame(routine, machine.keyAt(call.place), routine.owner === undefined ? undefined : self, call);
  const result = run(machine, frame, parameters, body, call);
  // Only now, so that a function in which the run ends keeps its own run.
  if (machine.facts.muted === 0) machine.followed.add(routine);
  return { ...convert(result, returns), cell: returns && types.isReference(returns) ? result.cell : undefined };
}

export function invokeLambda(machine: Machine, lambda: Extract<Value, { kind: "lambda" }>, call: Call): Result {
  const { expression, frame: enclosing } = lambda;
  machine.uncalledLambdas.delete(expression);
  const frame = new Frame(enclosing.routine, machine.keyAt(call.place), enclosing.self, call, enclosing);
  return { ...run(machine, frame, expression.parameters, expression.body, call), cell: undefined };
}

export function entryFrame(routine: Routine, context: string): Frame {
  const key = `${fromCaller}${context}`;
  const self: Value | undefined =
    routine.owner === undefined ? undefined : { kind: "object", key, className: routine.owner };
  return new Frame(routine, context, self, undefined);
}

/** Runs the machine's first frame, knowing nothing of its arguments. */
export function start(machine: Machine): void {
  const { frame } = machine;
  beginRun(frame.context);
  const { parameters, body } = frame.routine.syntax();
  for (const parameter of parameters) {
    const cell = new Cell(`${fromCaller}${frame.context}:${parameter.name}`, types.withoutReference(parameter.type));
    cell.value = { kind: "unknown", key: cell.key };
    frame.declare(parameter, cell);
  }
  machine.facts.hasParameters = parameters.length > 0;
  execute(machine, body);
  if (machine.memory.givesToCaller || frame.returned.some(({ value }) => isHandle(value)))
    machine.facts.needsCallers = true;
  // A callback that is stored away may run at any time.
  for (const lambda of [...machine.uncalledLambdas.values()]) {
    const { place } = lambda.expression;
    machine.isReachable = true;
    machine.facts.isOutOfOrder = true;
    invokeLambda(machine, lambda, {
      name: "",
      path: "",
      args: [],
      isOpenEnded: false,
      typeArguments: [],
      form: "call",
      place,
      namePlace: place,
      frame,
    });
  }
}
