// A call goes to an API's model, or into the program's own function if that may matter, or is passed over.
import type { CallExpression, ConstructExpression, Expression, Item } from "../../model/syntax";
import { walk, withoutParentheses } from "../../model/walk";
import type { Call, Operand, Result } from "./api";
import { mayMatter } from "./effects";
import { evaluate, resolveType } from "./expressions";
import { invoke, invokeLambda } from "./invoke";
import type { Machine } from "./machine";
import { Cell } from "./memory";
import { memberOf, receiverOf } from "./names";
import { chooseOverload } from "./overloads";
import type { Routine } from "./program";
import * as types from "./types";
import { type Value, isHandle, optionsOf, quantityOf, unknownValue } from "./values";

const resizing: string = String.raw`\b(?:resize|(?:push|emplace)_back|insert|assign|swap|erase)\b`;
/** Getters and the like are followed wherever they are called. */
const shortRoutine = 160;
const shortArrayMaker = 16 * shortRoutine;

/** Evaluates a pattern once for each item of the pack that it names. Undefined if their number is not known. */
export function expandPack(machine: Machine, pattern: Expression): Operand[] | undefined {
  const { frame } = machine;
  let found: Value | undefined;
  walk(pattern, (node) => {
    const value = node.kind === "name" ? frame.local(node.name)?.value : undefined;
    if (value?.kind === "pack") found = value;
  });
  const pack = found;
  if (pack?.kind !== "pack") {
    const { value } = evaluate(machine, pattern);
    return machine.itemsOf(value)?.map((item) => ({ ...item, expression: pattern }));
  }
  const whole = frame.local(pack.parameter.name);
  const operands = pack.items.map((item): Operand => {
    const cell = new Cell(unknownValue().key, item.type);
    cell.value = item.value;
    frame.declare(pack.parameter, cell);
    frame.passed.set(pack.parameter.name, item);
    const typeName = types.openNameOf(pack.parameter.type);
    if (typeName && item.type) frame.typeArguments.set(typeName, item.type);
    return { ...evaluate(machine, pattern), expression: pattern, forwardedFrom: item };
  });
  if (whole) frame.declare(pack.parameter, whole);
  return operands;
}

function evaluateArguments(machine: Machine, items: readonly Item[]): Pick<Call, "args" | "isOpenEnded"> {
  const args: Operand[] = [];
  for (const { value: expression, name } of items) {
    if (expression.kind === "unary" && expression.operator === "...") {
      const spread = expandPack(machine, expression.operand);
      if (!spread) return { args, isOpenEnded: true };
      args.push(...spread);
    } else {
      const { value, type, cell } = evaluate(machine, expression);
      args.push({ value, type, cell, expression, name });
    }
  }
  return { args, isOpenEnded: false };
}

type Callee = Pick<Call, "name" | "path" | "receiver" | "callee" | "typeArguments" | "namePlace">;

function evaluateCallee(machine: Machine, written: Expression): Callee {
  const node = withoutParentheses(written);
  const typeArguments = ((node.kind === "name" || node.kind === "member" ? node.args : undefined) ?? []).map(
    (argument) => (typeof argument === "object" ? (resolveType(machine, argument) ?? argument) : argument),
  );
  if (node.kind === "member") {
    const { name, namePlace } = node;
    const object = evaluate(machine, node.object);
    if (object.value.kind === "name") return { name, path: `${object.value.path}.${name}`, typeArguments, namePlace };
    const receiver = { ...receiverOf(machine, object, node.isArrow), expression: node.object };
    const isData =
      node.field !== undefined || (machine.frame.routine.language === "python" && object.value.kind === "object");
    const callee = isData ? { ...memberOf(machine, object, node), expression: node } : undefined;
    return { name, path: name, receiver, callee, typeArguments, namePlace };
  }
  const { value, type, cell } = evaluate(machine, node);
  const namePlace = node.place;
  if (value.kind === "name") return { name: types.lastName(value.path), path: value.path, typeArguments, namePlace };
  const path = node.kind === "name" ? node.name : "";
  const callee = { value, type, cell, expression: node };
  return { name: types.lastName(path), path, callee, typeArguments, namePlace };
}

export function evaluateCall(machine: Machine, node: CallExpression | ConstructExpression): Result {
  const { frame } = machine;
  const type = resolveType(machine, node.type);
  const made = node.kind === "construct" && node.form !== "value" ? (types.elementOf(type) ?? type) : type;
  const path = node.kind === "construct" ? (types.libraryNameOf(made) ?? node.typeName) : "";
  const callee: Callee =
    node.kind === "call"
      ? evaluateCallee(machine, node.callee)
      : { name: types.recordOf(made)?.name ?? types.lastName(path), path, typeArguments: [], namePlace: node.place };
  const form = node.kind === "call" ? "call" : node.form;
  const { place } = node;
  const { args, isOpenEnded } = evaluateArguments(machine, node.args);
  // Written out, because spreading objects of many shapes is slow and this is the hottest path.
  const call: Call = {
    name: callee.name,
    path: callee.path,
    receiver: callee.receiver,
    callee: callee.callee,
    typeArguments: callee.typeArguments,
    namePlace: callee.namePlace,
    args,
    isOpenEnded,
    type,
    form,
    isBraced: node.kind === "construct" && node.isBraced,
    place,
    frame,
    statement: frame.statement,
  };
  return perform(machine, call);
}

export function perform(machine: Machine, call: Call): Result {
  const answer = machine.ask((api) => api.call?.(call, machine), call.type);
  if (answer) return answer;
  if (call.form === "new-array") {
    const count = quantityOf(call.args[0]?.value);
    return { value: machine.newObject(call.place, { element: types.elementOf(call.type), count }), type: call.type };
  }
  if (call.callee?.value.kind === "lambda" && machine.mayDescend())
    return invokeLambda(machine, call.callee.value, call);
  const isWanted = isWorthFollowing(machine, call);
  const candidates = candidatesFor(machine, call, isWanted);
  machine.spendOn(candidates.length);
  const isFollowed = isWanted || (candidates.some(isShort) && mayBeGetter(machine, call));
  const routine = isFollowed ? chooseOverload(candidates, call) : undefined;
  const isConstruction = call.form !== "call" || (routine && routine.name === routine.owner && !call.receiver);
  const instance = isConstruction ? machine.newObject(call.place, { className: types.lastName(call.name) }) : undefined;
  if (routine && !call.isOpenEnded && !isRunning(machine, routine, call) && machine.mayDescend()) {
    const result = invoke(machine, routine, call, instance ?? call.receiver?.value ?? machine.frame.self);
    return instance ? { value: instance, type: call.type } : result;
  }
  const [only] = call.args;
  if (only && call.args.length === 1 && call.form === "value" && !types.recordOf(call.type)?.hasConstructor) {
    return { value: types.isFloating(call.type) ? unknownValue() : only.value, type: call.type };
  }
  passOver(machine, call, candidates);
  return { value: instance && types.recordOf(call.type) ? instance : unknownValue(), type: call.type };
}

function isShort({ length, makesArray }: Routine): boolean {
  return length < (makesArray ? shortArrayMaker : shortRoutine);
}

/** Only what may give a count, an array or a name, and not from within another such function. */
function mayBeGetter({ frame }: Machine, { type, form, args }: Call): boolean {
  if (!frame.hasStaticTypes) return true;
  if (form !== "call" || types.isFloating(type)) return false;
  const kind = types.bareOf(type)?.kind;
  const isDeep = frame.routine.length < shortRoutine && (frame.call?.frame.routine.length ?? Infinity) < shortRoutine;
  return args.length === 0 || !(kind === "record" || kind === "opaque" || isDeep);
}

function passOver(machine: Machine, call: Call, candidates: readonly Routine[]): void {
  machine.passedOver.add(call.name);
  machine.loseTrack(call);
  const mayMatch = (pattern: string): boolean => {
    machine.spendOn(candidates.length);
    return candidates.some((routine) => machine.surroundings.program.mayMatch(routine, pattern));
  };
  if (candidates.length > 0) machine.memory.passOver((name) => mayMatch(`\\b${name}\\b`));
  // C++ and its references: a number that is passed by name may come back changed.
  const mayTakeReferences = machine.frame.routine.language === "c++" && candidates.length > 0;
  call.args.forEach(({ value, cell, type }, index) => {
    const isVector = value.kind === "object" && types.libraryNameOf(type) === "std::vector";
    if (isVector && mayTakeReferences && mayMatch(resizing)) machine.memory.setCount(value, unknownValue());
    if (value.kind === "lambda" && machine.mayDescend() && mayMatter(machine, value.expression)) {
      machine.either([() => invokeLambda(machine, value, { ...call, args: [] }), () => undefined]);
    }
    if (!mayTakeReferences || !cell || value.kind !== "number") return;
    const parameters = candidates.map((routine) => routine.syntax().parameters[index]);
    if (parameters.some((parameter) => parameter && types.isReference(parameter.type)))
      machine.memory.set(cell, unknownValue());
  });
}

/** A variadic template calls itself with fewer arguments each time. Any other recursion is not followed. */
function isRunning(machine: Machine, routine: Routine, call: Call): boolean {
  for (let frame = machine.frame; ; frame = frame.call.frame) {
    if (frame.routine === routine && !(frame.call && call.args.length < frame.call.args.length)) return true;
    if (!frame.call) return false;
  }
}

function candidatesFor(machine: Machine, call: Call, isWanted: boolean): readonly Routine[] {
  if (call.name === "") return [];
  const { receiver } = call;
  const [object] = receiver ? machine.objectsOf(receiver.value) : [];
  const qualifier =
    call.form === "call" ? types.lastName(call.path.slice(0, -call.name.length).replace(/[:.]+$/, "")) : call.name;
  const owner = receiver ? (object?.className ?? types.recordOf(receiver.type)?.name) : qualifier || undefined;
  if (receiver && owner === undefined && types.libraryNameOf(receiver.type)) return [];
  const target = {
    name: types.lastName(call.name),
    owner: owner && types.lastName(owner),
    hasReceiver: !!receiver,
    isWanted,
  };
  return machine.surroundings.program.routinesFor(target, machine.frame.routine);
}

function isWorthFollowing(machine: Machine, call: Call): boolean {
  // Python declares no types, so any function that is imported by name may make a buffer.
  if (machine.frame.routine.language === "python" && call.callee && call.path.includes(".")) return true;
  if (machine.surroundings.isRelevant(call.name) || types.mayBeHandle(call.type)) return true;
  return call.args.some(({ value, type }) => types.mayBeHandle(type) || carriesHandle(machine, value));
}

function carriesHandle(machine: Machine, value: Value): boolean {
  const target = value.kind === "pointer" ? (value.cell.value ?? value) : value;
  if (isHandle(target) || target.kind === "program") return true;
  return optionsOf(target).some(
    (option) =>
      option.kind === "object" && machine.memory.allCellsOf(option).some((cell) => cell.value && isHandle(cell.value)),
  );
}
