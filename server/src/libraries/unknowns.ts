// The unknown values that many libraries give.
import type { Place } from "../base/source";
import type { Call, Interpreter } from "../trace/library";
import type { Value } from "../trace/values";

export function unfollowedResult(
  interpreter: Interpreter,
  { name, place }: Pick<Call, "name" | "place">,
  madeFrom?: readonly Value[],
): Value {
  return interpreter.unknown(`the result of \`${name}\` is not followed`, place, madeFrom);
}

export function unknownText(interpreter: Interpreter, place: Place, madeFrom?: readonly Value[]): Value {
  return interpreter.unknown("a string is put together at run time", place, madeFrom);
}
