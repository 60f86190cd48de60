// From names and member accesses to cells.
import type { MemberExpression, NameExpression } from "../../model/syntax";
import type { Result } from "./api";
import { convert, evaluate, resolveType } from "./expressions";
import { Frame } from "./frame";
import type { Machine } from "./machine";
import type { Global } from "./program";
import { bareOf, elementOf, fieldOf, isOpen, recordOf } from "./types";
import { type Value, numberValue, optionsOf, unknownValue } from "./values";

export function evaluateName(machine: Machine, node: NameExpression): Result {
  const { frame, memory } = machine;
  if (node.constant !== undefined) return { value: numberValue(Number(node.constant)) };
  const { field } = node;
  if (field)
    return machine.within(frame.self ?? unknownValue(), node.type, (self) => memory.member(self, node.name, field));
  const local = frame.local(node.variable ?? node.name);
  if (local) return machine.load(local);
  if (frame.self && (node.name === "this" || node.name === "self")) return { value: frame.self };
  const global = machine.surroundings.program.globalFor(node, frame.routine);
  if (global) return machine.load(memory.global(global, lazyInitial(machine, global)));
  return freeName(machine, node.name);
}

function freeName(machine: Machine, path: string): Result {
  if (path === "NULL" || path === "nullptr") return { value: { kind: "null" } };
  return machine.ask((api) => api.name?.(path, machine)) ?? { value: { kind: "name", path } };
}

function lazyInitial(machine: Machine, global: Global): () => Value | undefined {
  const { routine } = machine.frame;
  let isStarted = false;
  let initial: Value | undefined;
  return () => {
    if (isStarted) return initial;
    isStarted = true;
    const initializer = global.initializer?.();
    if (!initializer) return undefined;
    const [frame, mark] = [machine.frame, machine.memory.mark()];
    machine.frame = new Frame(routine, global.key, undefined, undefined);
    const { value } = convert(evaluate(machine, initializer), global.type);
    machine.frame = frame;
    machine.memory.keep(mark);
    initial = value.kind !== "number" || global.isConstant?.() ? value : undefined;
    return initial;
  };
}

export function memberOf(machine: Machine, object: Result, node: MemberExpression): Result {
  if (object.value.kind === "name") return freeName(machine, `${object.value.path}.${node.name}`);
  const answer = machine.ask((api) => api.member?.(object, node.name, node.namePlace, machine));
  if (answer) return answer;
  const field =
    node.field ?? fieldOf(recordOf(object.type) ?? recordOf(resolveType(machine, elementOf(object.type))), node.name);
  const type = isOpen(node.type) ? field?.type : node.type;
  return machine.within(object.value, type, (owner) => machine.memory.member(owner, node.name, field));
}

/** The object that a method is called on. */
export function receiverOf(machine: Machine, object: Result, isArrow: boolean): Result {
  if (!isArrow) return object;
  const type = resolveType(machine, elementOf(object.type));
  const isInstance = bareOf(type)?.kind === "record" && optionsOf(object.value)[0]?.kind !== "pointer";
  return {
    ...(isInstance || object.value.kind === "unknown" ? { value: object.value } : machine.dereference(object)),
    type,
  };
}
