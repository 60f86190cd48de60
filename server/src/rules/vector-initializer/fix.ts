// Writes the vector literals that a flat list or a comma expression was meant to be. All rows of a table change together.
import { insertAt, insertBefore, replace } from "../../base/edits";
import type { Place, TextEdit } from "../../base/source";
import { between } from "../../edits/editing/rewrite";
import { codeOf, endOfCodeBefore } from "../../edits/editing/source-text";
import { codeTypeHazards, directiveHazards, typeHazards, writtenTypeHazards } from "../../edits/switches";
import { shown } from "../../facts/kernel-code/spelling";
import { type Finding, type Fix, type Hazard, safeUnless } from "../../model/finding";
import type { Expression } from "../../model/syntax";
import { scalar } from "../../model/types";
import { deviceName, isFloating, type Lanes, lanesOf, zeroOf } from "../../model/vectors";
import { walk } from "../../model/walk";
import { type InitializerEvidence, isInitializerEvidence, type UncastList } from "./check";
import type { LaneRun } from "./flat-lists";

/** What opens a literal, and what follows its last value. */
interface Literal {
  readonly type: string;
  readonly tail: string;
}

/** A whole item of the list as it is written, although a macro such as `ONE` may give its value. */
function standsAlone({ source, start, end }: Place): boolean {
  const code = codeOf(source);
  const follows = /[\s\0]*[,}]/y;
  follows.lastIndex = end;
  return /[{,=]/.test(code[endOfCodeBefore(source, start) - 1] ?? "") && follows.test(code);
}

function wrapRun({ values }: LaneRun, { type, tail }: Literal): TextEdit[] | undefined {
  const places = values.map(({ place }) => place);
  const [first] = places;
  const last = places.at(-1);
  const areInOrder = places.every((place, index) => place.start >= (places[index - 1]?.end ?? 0));
  if (!first || first.source !== last?.source || !areInOrder || !places.every(standsAlone)) return undefined;
  return [insertAt(first.source, first.start, `(${type})(`), insertAt(last.source, last.end, `${tail})`)];
}

function castList({ group, whole, castOperand }: UncastList, { type, tail }: Literal): TextEdit[] | undefined {
  const { source, start, end, fromMacro } = group.place;
  if (fromMacro || castOperand?.place.fromMacro) return undefined;
  const lane = tail === "" ? [] : [insertAt(source, endOfCodeBefore(source, end - 1), tail)];
  if (!castOperand) return [insertBefore(group.place, `(${type})`), ...lane];
  return [
    ...(tail !== "" && whole.kind === "cast" ? [replace(whole.typePlace, type)] : []),
    replace(between(source, castOperand.place.start, start), ""),
    ...lane,
    replace(between(source, end, castOperand.place.end), ""),
  ];
}

/** Literals of the `promoted` 3-vector get a fourth lane. Undefined if any cannot be written. */
export function literalEdits({ runs, lists }: InitializerEvidence, promoted?: Lanes): TextEdit[] | undefined {
  const literalOf = (vector: Lanes): Literal =>
    promoted
      ? { type: deviceName({ ...promoted, lanes: 4 }), tail: `, ${zeroOf(promoted.element)}` }
      : { type: deviceName(vector), tail: "" };
  const parts = [
    ...runs.map((run) => wrapRun(run, literalOf(run.vector))),
    ...lists.map((list) => castList(list, literalOf(list.vector))),
  ];
  return parts.includes(undefined) ? undefined : parts.flatMap((edits) => edits ?? []);
}

/** Values that a literal cannot take as its lanes, or that it would take with less precision. */
function laneHazards(vector: Lanes, values: readonly Expression[]): Hazard[] {
  return values.flatMap((value) => {
    const given = lanesOf(value.type);
    if (!given || given.element === vector.element || value.kind === "literal") return [];
    const isNarrowed = given.element === scalar("double") && isFloating(vector.element);
    const reason = `\`${shown(value)}\` is a \`${deviceName(given)}\`, and becomes part of a \`${deviceName(vector)}\``;
    return given.lanes > 1 || isNarrowed ? [{ reason, place: value.place }] : [];
  });
}

export function literalHazards({ root, around, returns, lists, resized }: InitializerEvidence): Hazard[] {
  const hazards = [
    ...directiveHazards(root.place, "the list"),
    ...codeTypeHazards(around, root),
    ...typeHazards(returns),
    ...lists.flatMap(({ vector, group }) => laneHazards(vector, group.items)),
  ];
  walk(root, (node) => {
    if (node.kind === "cast") hazards.push(...writtenTypeHazards(node));
    for (const { slot } of node.kind === "list" ? node.items : []) {
      if (typeof slot === "object" && slot.field) hazards.push(...writtenTypeHazards(slot.field));
    }
  });
  if (!resized) return hazards;
  const reason = `the array takes its length from the list, and code may count on its ${resized.from} elements`;
  return [{ reason, place: root.place }, ...hazards];
}

export function lengthEffect({ resized }: InitializerEvidence): string | undefined {
  return resized && `The array goes from ${resized.from} elements to ${resized.to}.`;
}

export function vectorLiteralFixes({ evidence }: Finding): Fix[] {
  const edits = isInitializerEvidence(evidence) ? literalEdits(evidence) : undefined;
  if (!edits || !isInitializerEvidence(evidence)) return [];
  const { runs, lists, around, root } = evidence;
  const [only, ...others] = new Set([...runs, ...lists].map(({ vector }) => deviceName(vector)));
  const ofOneType = runs.length + lists.length > 1 ? `${only} literals` : `a ${only} literal`;
  const subject = around.kind === "declare" ? `in ${around.variable.name}` : `for ${shown(root)}`;
  const title = `Write ${others.length > 0 ? "vector literals" : ofOneType} ${subject}`;
  return [{ title, edits, safety: safeUnless(literalHazards(evidence)), effect: lengthEffect(evidence) }];
}
