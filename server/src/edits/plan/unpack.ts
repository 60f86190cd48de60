// Takes `packed` and `#pragma pack` off a struct.
import type { Place } from "../../base/source";
import type { RecordType } from "../../model/types";
import { between } from "../editing/rewrite";
import { codeOf, placesMatching, withSurroundingSpace } from "../editing/source-text";
import { isAdapted } from "./adapted";
import type { Plan } from "./plan";

export function isPacked(record: RecordType): boolean {
  return record.packed === true || record.pack !== undefined || record.fields.some((field) => field.packed);
}

/** False if a macro does the packing, or a pragma that other structs are under too. */
export function unpack(plan: Plan, record: RecordType): boolean {
  if (isAdapted(record)) return false;
  const alone = String.raw`[ \t]*__attribute__\s*\(\(\s*(?:__)?packed(?:__)?\s*\)\)`;
  const listed = String.raw`(?<=\(\(\s*)(?:__)?packed(?:__)?\s*,\s*|\s*,\s*(?:__)?packed(?:__)?(?=\s*\)\))`;
  const attributes = placesMatching(record.declarationPlace, new RegExp(`${alone}|${listed}`, "g"));
  const pragmas = record.pack === undefined ? [] : pragmasAround(record.declarationPlace);
  const hasAttribute = record.packed === true || record.fields.some((field) => field.packed);
  if (!pragmas || (hasAttribute && attributes.length === 0)) return false;
  for (const place of [...attributes, ...pragmas]) plan.rewriter.replace(place, "");
  plan.unpack(record);
  return true;
}

function pragmasAround({ source, start, end }: Place): Place[] | undefined {
  const code = codeOf(source);
  const opening = /#[ \t]*pragma[ \t]+pack[ \t]*\([ \t]*(?:push[ \t]*,[ \t]*)?\d+[ \t]*\)(?=[\s\0]*$)/.exec(
    code.slice(0, start),
  );
  const closing = /(?<=^[\s\0]*)#[ \t]*pragma[ \t]+pack[ \t]*\([ \t]*(?:pop)?[ \t]*\)/.exec(code.slice(end));
  if (!opening || !closing || opening[0].includes("push") !== closing[0].includes("pop")) return undefined;
  return [
    between(source, opening.index, opening.index + opening[0].length),
    between(source, end + closing.index, end + closing.index + closing[0].length),
  ].map(withSurroundingSpace);
}
