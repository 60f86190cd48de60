// The array that numpy makes of a value: of a number, or of nested lists of numbers and arrays.
import type { Place } from "../../base/source";
import { constant } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Interpreter, Operand } from "../../trace/library";
import { keyOf, optionsOf, quantityOf, singleOf } from "../../trace/values";
import { anyItemIn, itemsIn, lengthOf } from "../collections/lists";
import { numberKindOf, sequenceIn } from "../python-builtins/values";
import { arrayIn, extentOf, type HostArray, isSameType, shaped, unknownShape } from "./arrays";
import { resultTypes } from "./promotion";
import { codedType } from "../../languages/python/scalars";

const deepestNesting = 4;

/** Undefined if any of them is. */
export function commonType(types: readonly (Type | undefined)[]): Type | undefined {
  if (types.length === 0 || types.includes(undefined)) return undefined;
  return types.reduce((a, b) =>
    isSameType(a, b) ? a : resultTypes({ dtype: a, isScalar: false }, { dtype: b, isScalar: false })[0],
  );
}

/** Three unknown values are numbers, and not rows, if they are plainly coordinates. */
function areCoordinates(items: readonly Operand[]): boolean {
  return (
    items
      .map(({ value }) => keyOf(value).slice(-1))
      .join("")
      .toLowerCase() === "xyz"
  );
}

export function asArray(
  interpreter: Interpreter,
  operand: Operand | undefined,
  place: Place,
  depth: number = 0,
): HostArray {
  const known = arrayIn(operand?.value);
  if (known || !operand) return known ?? unknownShape(interpreter, place);
  const kinds = new Set(optionsOf(operand.value).map(({ value }) => numberKindOf(value)));
  const [kind] = kinds;
  if (!kinds.has(undefined) || singleOf(operand.value)?.kind === "number") {
    const dtype = kind && kinds.size === 1 ? codedType(kind) : undefined;
    // A product of unknown values may be an array too.
    return { ...shaped([]), dtype, number: quantityOf(operand.value), mayBeMany: kinds.has(undefined) };
  }
  const list = depth < deepestNesting ? sequenceIn(interpreter, operand) : undefined;
  if (!list) return unknownShape(interpreter, place);
  const all = itemsIn(interpreter, list);
  const items = all ?? [anyItemIn(interpreter, list, place)];
  const parts = items.flatMap((item) => {
    const options = optionsOf(item.value).map(({ value }) => ({ value }));
    return (all ? [item] : options.slice(0, 4)).map((one) => asArray(interpreter, one, place, depth + 1));
  });
  const dtype = commonType(parts.map((part) => part.dtype));
  const inner =
    (parts.find(({ shape, mayBeMany }) => shape && !mayBeMany) ?? parts.find(({ shape }) => shape))?.shape ??
    (areCoordinates(items) ? [] : undefined);
  const length = all ? constant(all.length) : extentOf(lengthOf(interpreter, list));
  return { ...(inner ? shaped([length, ...inner]) : unknownShape(interpreter, place)), dtype };
}
