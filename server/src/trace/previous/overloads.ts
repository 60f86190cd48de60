import { best } from "../../base/collections";
import type { Variable } from "../../model/declarations";
import type { Call, Operand } from "./api";
import type { Routine } from "./program";
import { bareOf, elementOf, isOpen, isRawPointer } from "./types";

export function isPack(parameter: Variable | undefined): boolean {
  return parameter?.spelling.includes("...") === true;
}

/** Higher is better, and below zero rules the function out. */
function fit(parameter: Variable | undefined, argument: Operand): number {
  const [wanted, given] = [bareOf(parameter?.type), bareOf(argument.type)];
  if (!wanted || !given || isOpen(wanted)) return 2;
  if (wanted === given || (wanted.kind === "library" && given.kind === "library" && wanted.name === given.name))
    return 3;
  const isAddress = given.kind === "pointer" || given.kind === "array";
  if (wanted.kind === "pointer" && isAddress) {
    if (bareOf(wanted.to) === bareOf(elementOf(given))) return 3;
    return isRawPointer(wanted) ? 1 : 0;
  }
  return wanted.kind === given.kind ? 1 : 0;
}

function score(routine: Routine, call: Call): number {
  const { parameters } = routine.syntax();
  const takesAny = isPack(parameters.at(-1));
  if (call.args.length > parameters.length && !takesAny) return -1;
  const required = parameters.filter((parameter, index) => !isPack(parameter) && !routine.defaultArgument?.(index));
  if (call.args.length < required.length) return -1;
  return call.args.reduce((sum, argument, index) => sum + fit(parameters[index], argument), takesAny ? 0 : 0.5);
}

/** The one that fits best, if one does. */
export function chooseOverload(candidates: readonly Routine[], call: Call): Routine | undefined {
  const [only] = candidates;
  // Its default arguments may be in a declaration that was not seen.
  if (only && candidates.length === 1) {
    const { parameters } = only.syntax();
    return call.args.length <= parameters.length || isPack(parameters.at(-1)) ? only : undefined;
  }
  const [winner, rival] = best(candidates, (routine) => score(routine, call));
  return winner && !rival && score(winner, call) >= 0 ? winner : undefined;
}
