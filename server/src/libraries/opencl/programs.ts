// Reading files is not followed, so a program is taken to be made of the sources that its function named last.
import { anchorKey } from "../../base/anchors";
import { remember } from "../../base/collections";
import type { Place } from "../../base/source";
import type { ProgramSource } from "../../model/host-facts";
import type { Call, Interpreter } from "../../trace/library";
import { handlesIn, integerOf, optionsOf, type TextValue, type Value } from "../../trace/values";

const kernelFileName = /^.{1,300}\.(?:cl|clh|ocl|opencl|clcpp)$/i;
const kernelCode = /\b(?:__)?kernel\s+(?:void|__attribute__)\b/;

interface Named {
  /** Each with the conditions that were open around it. */
  readonly sources: Map<Place, readonly [ProgramSource, readonly Value[]]>;
  /** A program was made of them, so the next source starts another. */
  areUsed: boolean;
}

const namedByRun: WeakMap<Interpreter, Named> = new WeakMap();

function namedIn(interpreter: Interpreter): Named {
  return remember(namedByRun, interpreter, (): Named => ({ sources: new Map(), areUsed: false }));
}

export function noteSource({ text, place }: TextValue, interpreter: Interpreter): void {
  const fileName = kernelFileName.test(text) ? text : undefined;
  if (fileName === undefined && !kernelCode.test(text)) return;
  const named = namedIn(interpreter);
  if (named.areUsed) named.sources.clear();
  named.areUsed = false;
  named.sources.set(place, [{ fileName, place }, interpreter.conditionsSince(0)]);
}

/** A file's name that was put together from pieces of which none is one. */
export function noteJoined(whole: Value, pieces: readonly Value[], interpreter: Interpreter): void {
  const isName = (value: Value): value is TextValue => value.kind === "text" && kernelFileName.test(value.text);
  if (isName(whole) && !pieces.some(isName)) noteSource(whole, interpreter);
}

/**
 * `source` is the text that the program is given, as far as it is known. A binary has none. `pieces` is the number of
 * texts, where there may be several.
 */
export function createProgram(
  interpreter: Interpreter,
  call: Pick<Call, "place">,
  source?: Value,
  pieces?: Value,
): Value {
  for (const { value } of source ? optionsOf(source) : []) if (value.kind === "text") noteSource(value, interpreter);
  const named = namedIn(interpreter);
  named.areUsed = true;
  const open = interpreter.conditionsSince(0);
  const sources = [...named.sources.values()].map(([one, conditions]) =>
    conditions.some((condition) => !open.includes(condition)) ? { ...one, isOptional: true } : one,
  );
  if (sources.length === 0) {
    if (source) interpreter.demand(source, "optional");
    interpreter.demandCallers("optional");
  }
  const key = [anchorKey(call.place), ...sources.map(({ fileName = "", place }) => anchorKey(place) + fileName)].join();
  const isPartlyKnown = pieces && sources.length > 0 && (integerOf(pieces) ?? Infinity) > sources.length;
  if (!source || isPartlyKnown) sources.push({ isOpaque: true, place: call.place });
  return { kind: "handle", sort: "program", key, data: sources };
}

/** Of several programs, only if all are made of files. With `isWanted`, one that is not known is searched for. */
export function sourcesOf(
  interpreter: Interpreter,
  program: Value | undefined,
  isWanted: boolean = true,
): readonly ProgramSource[] {
  const all = (program ? handlesIn(program, "program") : []).map(({ data }) => data as readonly ProgramSource[]);
  if (program && isWanted && all.length !== 1) interpreter.demand(program, "optional");
  if (!program || all.length < 2) return all[0] ?? [];
  const areFiles = all.every((own) => own.length > 0 && own.every(({ fileName }) => fileName !== undefined));
  const isTold = isWanted && areFiles && !interpreter.gapOf(program);
  return isTold ? all.flat().map(({ fileName, place }) => ({ fileName, place, isOfRival: true })) : [];
}
