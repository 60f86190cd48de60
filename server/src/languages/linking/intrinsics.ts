// The functions that the syntax of arrays and classes is lowered to. No code can spell their names, and each language's
// standard library answers them. A type argument is the element's type, or the one that is tested for.
import type { Place } from "../../base/source";
import type { Argument, Expression } from "../../model/ir";
import type { Type } from "../../model/types";
import { symbol } from "../parsing/ir-nodes";

export const intrinsics = {
  /** A brace list. */
  array: "<array>",
  /** The array that a parameter holds which takes any number of arguments. */
  gathered: "<gathered>",
  /** Gives an enum's new constant its name and its ordinal. */
  enumerator: "<enumerator>",
  length: "<length>",
  /** What a loop over a collection goes through. */
  items: "<items>",
  /** What brackets apply to: an array, or the object that a variable points at. */
  indexed: "<indexed>",
  instanceTest: "<instanceof>",
  /** A type as a value. */
  type: "<type>",
} as const;

export function callWithType(
  name: string,
  type: Type | undefined,
  args: readonly Argument[],
  place: Place,
): Expression {
  return { kind: "call", callee: symbol(name, place), args, typeArguments: type ? [type] : [], place };
}

export function arrayLiteral(element: Type, args: readonly Argument[], place: Place): Expression {
  return callWithType(intrinsics.array, element, args, place);
}
