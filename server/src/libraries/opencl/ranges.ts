// The global size of a launch, as the bindings' range classes and the C API's arrays hold it.
import type { Interpreter, Operand } from "../../trace/library";
import { bareOf } from "../../trace/types";
import { type Handle, integerOf, isNull, keyOf, singleOf, type Value } from "../../trace/values";

/** The size in each dimension, if that is known. What holds a launch's arguments has the local size too. */
export interface Ranges {
  readonly extents?: readonly Value[];
  readonly local?: readonly Value[];
}

export function rangeValue(data: Ranges): Handle {
  const key = [data.extents, data.local].map((sizes) => sizes?.map(keyOf).join() ?? "?").join(";");
  return { kind: "handle", sort: "range", key: `range(${key})`, data };
}

export function rangesOf(operand: Operand | undefined): Ranges {
  const single = singleOf(operand?.value);
  return single?.kind === "handle" && single.sort === "range"
    ? (single.data as Ranges)
    : { extents: extentsOf(operand) };
}

/** Of a range, a brace list, or the one number that converts to a range. */
export function extentsOf(operand: Operand | undefined): readonly Value[] | undefined {
  if (!operand || operand.items) return operand?.items?.map(({ value }) => value);
  const single = singleOf(operand.value);
  if (single?.kind === "handle") return single.sort === "range" ? (single.data as Ranges).extents : undefined;
  return bareOf(operand.type)?.kind === "scalar" || single?.kind === "number" ? [operand.value] : undefined;
}

/** From an array with so many dimensions. */
export function extentsAt(
  interpreter: Interpreter,
  sizes: Operand | undefined,
  dimensions: Operand | undefined,
): Value[] | undefined {
  const count = integerOf(dimensions?.value) ?? 0;
  const first = sizes && !isNull(sizes.value) && count > 0 && count <= 3 ? interpreter.dereference(sizes) : undefined;
  if (!first || count === 1) return first && [first.value];
  const array = first.cell?.isElement ? first.cell.parent : undefined;
  return (
    array && Array.from({ length: count }, (_, axis) => interpreter.heap.load(interpreter.heap.element(array, axis)))
  );
}
