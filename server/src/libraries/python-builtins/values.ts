// Python's own values. A number is known to be an `int` if it is a constant or made only of lengths: any other may be a
// numpy scalar that was not traced.
import type { Place } from "../../base/source";
import { dictType, listType, tupleType } from "../../languages/python/builtin-types";
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Interpreter, Operand } from "../../trace/library";
import {
  handlesIn,
  keyOf,
  numberValue,
  optionsOf,
  pointerTo,
  quantityOf,
  type Single,
  type Value,
} from "../../trace/values";
import { newList } from "../collections/lists";

/** They differ from 1 and 0 only in being these objects. */
export const trueValue: Single = numberValue(1);
export const falseValue: Single = numberValue(0);

export const complexValue: Single = { kind: "handle", sort: "complex", key: "complex", isData: true };

export function truthValue(truth: boolean): Single {
  return truth ? trueValue : falseValue;
}

/** The start of the key of an unknown `int`. */
export const integerMark: string = "int ";

export type NumberKind = "bool" | "int" | "float" | "complex";

export function numberKindOf(value: Value): NumberKind | undefined {
  if (value === trueValue || value === falseValue) return "bool";
  if (value === complexValue) return "complex";
  if (value.kind === "real") return "float";
  const quantity = value.kind === "number" || value.kind === "unknown" ? quantityOf(value) : undefined;
  return quantity?.symbols.every((name) => name.startsWith(integerMark)) ? "int" : undefined;
}

/** What is not known of a value, under a key that is the same each time that it is asked for. */
export function unknownPart(
  interpreter: Interpreter,
  whole: Value,
  part: string,
  place: Place | undefined,
  isInteger: boolean = false,
): Value {
  const unknown = interpreter.unknown("a value is calculated at run time", place, [whole]);
  const key = `${keyOf(whole)}${part}`;
  // The whole may turn out to be a handle, under which nothing is stored, so any writer is worth another run.
  const needs = unknown.needs.map((need) => (need.kind === "writers" ? { ...need, segments: undefined } : need));
  return { ...unknown, needs, key: (isInteger ? integerMark : "") + (key.length > 200 ? unknown.key : key) };
}

/** Whether it may be a handle of that sort. */
export function holds(operand: Operand | undefined, sort: string): boolean {
  return operand !== undefined && handlesIn(operand.value, sort).length > 0;
}

/** The object that the operand is or points at, if it is of one of these types. */
export function objectIn(interpreter: Interpreter, operand: Operand | undefined, ...types: Type[]): Cell | undefined {
  if (!operand) return undefined;
  const options = optionsOf(operand.value).map(({ value }) => value);
  const isPointer = options.some(({ kind }) => kind === "pointer");
  if (isPointer && options.some(({ kind }) => kind !== "pointer" && kind !== "null" && kind !== "unknown"))
    return undefined;
  const cell = isPointer ? interpreter.heap.pointee(operand.value) : operand.cell;
  return cell && interpreter.heap.locationsOf(cell).some(({ type }) => type && types.includes(type)) ? cell : undefined;
}

export function sequenceIn(interpreter: Interpreter, operand: Operand | undefined): Cell | undefined {
  return objectIn(interpreter, operand, listType, tupleType);
}

export function dictIn(interpreter: Interpreter, operand: Operand | undefined): Cell | undefined {
  return objectIn(interpreter, operand, dictType);
}

export function tupleOf(interpreter: Interpreter, items: readonly Operand[]): Operand {
  return { value: pointerTo(newList(interpreter, tupleType, items)) };
}

export function listOf(interpreter: Interpreter, items: readonly Operand[]): Value {
  return pointerTo(newList(interpreter, listType, items));
}

export function unknownInteger(interpreter: Interpreter, place: Place, madeFrom?: readonly Value[]): Value {
  const reason = madeFrom ? "the number of items is not known" : "a value is calculated at run time";
  return unknownPart(interpreter, interpreter.unknown(reason, place, madeFrom), "", place, true);
}
