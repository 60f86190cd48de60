// The global size of a launch, as the bindings' range classes and the C API's arrays hold it.
import type { Interpreter, Operand } from "../../trace/library";
import { bareOf } from "../../trace/types";
import { type Handle, integerOf, keyOf, singleOf, type Value } from "../../trace/values";

/** The size in each dimension, if that is known. */
export function rangeValue(extents: readonly Value[] | undefined): Handle {
  return { kind: "handle", sort: "range", key: `range(${extents?.map(keyOf).join() ?? "?"})`, data: extents };
}

/** Of a range, a brace list, or the one number that converts to a range. */
export function extentsOf(operand: Operand | undefined): readonly Value[] | undefined {
  if (!operand || operand.items) return operand?.items?.map(({ value }) => value);
  const single = singleOf(operand.value);
  if (single?.kind === "handle")
    return single.sort === "range" ? (single.data as readonly Value[] | undefined) : undefined;
  return bareOf(operand.type)?.kind === "scalar" || single?.kind === "number" ? [operand.value] : undefined;
}

/** From an array with so many dimensions. */
export function extentsAt(
  interpreter: Interpreter,
  sizes: Operand | undefined,
  dimensions: Operand | undefined,
): Value[] | undefined {
  const count = integerOf(dimensions?.value) ?? 0;
  const first = sizes && count > 0 && count <= 3 ? interpreter.dereference(sizes) : undefined;
  if (!first || count === 1) return first && [first.value];
  const array = first.cell?.isElement ? first.cell.parent : undefined;
  return (
    array && Array.from({ length: count }, (_, axis) => interpreter.heap.load(interpreter.heap.element(array, axis)))
  );
}
