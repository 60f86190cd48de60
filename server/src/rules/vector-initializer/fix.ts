import { insertAt, insertBefore, replace } from "../../base/edits";
import { safe, type Finding, type Fix } from "../../model/finding";
import type { Place, TextEdit } from "../../base/source";
import { deviceName } from "../../model/vectors";
import type { LaneRun } from "./flat-lists";
import { isInitializerEvidence, type UncastList } from "./check";
import { between } from "../../edits/editing/rewrite";
import { codeOf, endOfCodeBefore } from "../../edits/editing/source-text";

/** A whole item of the list as it is written, although a macro such as `ONE` may give its value. */
function standsAlone({ source, start, end }: Place): boolean {
  const code = codeOf(source);
  const follows = /\s*[,}]/y;
  follows.lastIndex = end;
  return /[{,=]/.test(code[endOfCodeBefore(source, start) - 1] ?? "") && follows.test(code);
}

function wrapRun({ vector, values }: LaneRun): TextEdit[] | undefined {
  const places = values.map(({ place }) => place);
  const [first] = places;
  const last = places.at(-1);
  const areInOrder = places.every((place, index) => place.start >= (places[index - 1]?.end ?? 0));
  if (!first || first.source !== last?.source || !areInOrder || !places.every(standsAlone)) return undefined;
  return [insertAt(first.source, first.start, `(${deviceName(vector)})(`), insertAt(last.source, last.end, ")")];
}

function castList({ vector, group, castOperand }: UncastList): TextEdit[] | undefined {
  const { source, start, end, fromMacro } = group.place;
  if (fromMacro || castOperand?.place.fromMacro) return undefined;
  if (!castOperand) return [insertBefore(group.place, `(${deviceName(vector)})`)];
  return [
    replace(between(source, castOperand.place.start, start), ""),
    replace(between(source, end, castOperand.place.end), ""),
  ];
}

export function vectorLiteralFixes({ evidence }: Finding): Fix[] {
  if (!isInitializerEvidence(evidence)) return [];
  const parts = [...evidence.runs.map(wrapRun), ...evidence.lists.map(castList)];
  if (parts.includes(undefined)) return [];
  const [only, ...others] = new Set([...evidence.runs, ...evidence.lists].map(({ vector }) => deviceName(vector)));
  const ofOneType = parts.length > 1 ? `${only} literals` : `a ${only} literal`;
  const title = `Write ${others.length > 0 ? "vector literals" : ofOneType}`;
  return [{ title, safety: safe, edits: parts.flatMap((edits) => edits ?? []) }];
}
