// Where an event is shown. A thin wrapper only hands on what its caller chose, so the place is the caller's.
import type { CallSite } from "../../model/host-facts";
import type { Call, Operand, Provenance } from "../../trace/library";
import { bareOf, libraryNameOf } from "../../trace/types";
import { keyOf } from "../../trace/values";

/** The operands of an API call that a wrapper may take from its own parameters. */
export interface Roles {
  readonly value?: Operand;
  readonly size?: Operand;
  readonly index?: Operand;
}

/** Whether the caller chose an operand, or the object or global that keeps it from call to call. */
export function comesFromOutside(
  { provenance, cell, wasReadFrom }: Operand,
  { frame }: Call,
  isApiCall: boolean,
): boolean {
  const kept = cell ?? wasReadFrom;
  const isCaptured =
    frame.enclosing !== undefined && !provenance && (kept?.whole.birth ?? Infinity) < (frame.call?.time ?? 0);
  const isKept = provenance?.role === "member" || kept?.path.origin === "global" || isCaptured;
  return isKept ? isApiCall : provenance !== undefined;
}

function isPlainVariable({ cell, value }: Operand): boolean {
  const named = cell ?? (value.kind === "pointer" ? value.cell : undefined);
  return named !== undefined && !named.parent && !named.aliases;
}

function isWrittenOut({ call, argument }: Provenance): boolean {
  return call.args.includes(argument);
}

/** Whether the call is in a function that is there to make a buffer, and so may turn its caller's count into bytes. */
function isMaker({ frame: { callable } }: Call): boolean {
  return callable.isConstructor === true || /mem$|buffer$/i.test(libraryNameOf(callable.returns) ?? "");
}

/** The last instance of a template that takes its arguments one by one has none left in its pack. */
function endsRecursion({ frame }: Call): boolean {
  return frame.call?.frame.callable.family === frame.callable.family;
}

/** The call, further out, at which the value was chosen, if the function in between is a thin wrapper. */
function outerChoice(
  call: Call,
  { value, size, index }: Roles,
  purpose: "binding" | "other",
  isApiCall: boolean,
): Provenance | undefined {
  const chosen = [value, purpose === "binding" ? size : undefined]
    .map((operand) => operand?.provenance)
    .find((one) => one?.role === "argument");
  if (purpose === "other") {
    if (chosen && size && value === size && !isMaker(call) && keyOf(size.value) !== keyOf(chosen.argument.value))
      return undefined;
    // A function that takes the address or works out the size itself answers for them.
    const handsOnPointer =
      chosen &&
      (!size || size.provenance?.call === chosen.call) &&
      bareOf(value?.type)?.kind === bareOf(chosen.argument.type)?.kind;
    return handsOnPointer || (chosen && !size && !value?.type) ? chosen : undefined;
  }
  const isPack =
    chosen &&
    (call.frame.callable.takesAnyTypes === true ||
      endsRecursion(call) ||
      call.frame.procedure?.parameters.some(({ gathers, isPackItem }) => gathers !== undefined || isPackItem === true));
  const isStoredEarlier = chosen && chosen.call !== call.frame.call;
  // What is kept in a table was not put there for this kernel, if the caller says now where it goes.
  if (isStoredEarlier && index?.provenance?.role === "argument" && index.provenance.call === call.frame.call)
    return index.provenance;
  // A variable that an earlier call filled is still this function's own choice.
  if (isStoredEarlier && value && !call.frame.enclosing && isPlainVariable(value)) return undefined;
  if (chosen && (isPack || isStoredEarlier || !index || comesFromOutside(index, call, isApiCall))) return chosen;
  // An object that binds itself where it is told to.
  return value?.provenance && index?.provenance?.role === "argument" && value.provenance.call === index.provenance.call
    ? value.provenance
    : undefined;
}

export function siteOf(apiCall: Call, roles: Roles, purpose: "binding" | "other"): { site: CallSite; call: Call } {
  let call = apiCall;
  let { value, size, index } = roles;
  let indexPlace = index?.place;
  for (let outer; (outer = outerChoice(call, { value, size, index }, purpose, call === apiCall));) {
    if (outer.call.time >= call.time) break;
    call = outer.call;
    const there = (operand: Operand | undefined): Provenance | undefined =>
      operand?.provenance?.call === call ? operand.provenance : undefined;
    const [passedValue, passedSize, passedIndex] = [value, size, index].map(there);
    value = passedValue?.argument;
    size = passedSize && passedSize.argument !== value && isWrittenOut(passedSize) ? passedSize.argument : undefined;
    // An index that the wrapper keeps for itself ties no further function to its caller.
    index = passedIndex?.argument ?? { value: { kind: "unset" } };
    indexPlace = passedIndex && isWrittenOut(passedIndex) ? passedIndex.argument.place : undefined;
  }
  const { place, namePlace, statement } = call;
  const site = {
    place,
    namePlace,
    statement,
    apiCall: call === apiCall ? undefined : apiCall.place,
    value: value?.place,
    size: size?.place,
    index: indexPlace,
  };
  return { site, call };
}
