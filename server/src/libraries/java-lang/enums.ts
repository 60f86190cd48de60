// The name and the ordinal of an enum's constant. They are kept as one handle, which no call is taken to change.
import { primitiveType, stringType } from "../../languages/java/types";
import type { Cell } from "../../trace/cell";
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { handlesIn, keyOf, type Value } from "../../trace/values";
import { projectDefines } from "../own-code";

interface Enumerator {
  readonly name: Value;
  readonly ordinal: Value;
}

export function markEnumerator({ heap }: Interpreter, [object, name, ordinal]: readonly Operand[]): Answer {
  if (!object || !name || !ordinal) return undefined;
  const data: Enumerator = { name: name.value, ordinal: ordinal.value };
  const key = `${keyOf(name.value)} ${keyOf(ordinal.value)}`;
  heap.store(heap.attribute(heap.pointee(object.value), "enumerator"), {
    kind: "handle",
    sort: "enumerator",
    key,
    data,
    isData: true,
  });
  return object;
}

/** Undefined unless the object may be an enum's constant. */
export function partOfEnumerator(interpreter: Interpreter, object: Cell, part: keyof Enumerator): Value | undefined {
  const value = interpreter.heap.load(interpreter.heap.attribute(object, "enumerator"));
  if (handlesIn(value).length === 0) return undefined;
  return interpreter.map(value, (option) => (option.kind === "handle" ? (option.data as Enumerator)[part] : option));
}

export function callOnEnumerator(
  { name, args, place }: Call,
  interpreter: Interpreter,
  { cell, type, value }: Operand,
): Answer {
  if (!cell || args.length > 0 || (name !== "name" && name !== "ordinal")) return undefined;
  if (projectDefines(interpreter, { kind: "method", name, receiver: cell.type ?? type })) return undefined;
  const part =
    partOfEnumerator(interpreter, cell, name) ??
    interpreter.unknown("the enum's constant is not known", place, [value]);
  return { value: part, type: name === "name" ? stringType : primitiveType("int") };
}
