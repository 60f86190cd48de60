// Takes `packed` and `#pragma pack` off a struct.
import type { Place } from "../../base/source";
import type { Token } from "../../languages/c/preprocess/token";
import type { RecordType } from "../../model/types";
import { between } from "../editing/rewrite";
import { withSurroundingSpace } from "../editing/source-text";
import { tokensIn, writtenIn } from "../editing/written";
import { isAdapted } from "./adapted";
import type { Plan } from "./plan";

export function isPacked(record: RecordType): boolean {
  return record.packed === true || record.pack !== undefined || record.fields.some((field) => field.packed);
}

/** False if a macro does the packing, or a pragma that other structs are under too. */
export function unpack(plan: Plan, record: RecordType): boolean {
  if (isAdapted(record)) return false;
  const attributes = packedAttributesIn(record.declarationPlace);
  const pragmas = record.pack === undefined ? [] : pragmasAround(record.declarationPlace);
  const hasAttribute = record.packed === true || record.fields.some((field) => field.packed);
  if (!pragmas || (hasAttribute && attributes.length === 0)) return false;
  for (const place of [...attributes, ...pragmas]) plan.rewriter.replace(place, "");
  plan.unpack(record);
  return true;
}

/** A whole attribute that says only `packed`, with the spaces before it, or that word and its comma in a longer one. */
function packedAttributesIn(place: Place): Place[] {
  const tokens = tokensIn(place);
  const range = (start: Place | undefined, end: Place | undefined): Place[] =>
    start && end ? [between(place.source, start.end, end.end)] : [];
  return tokens.flatMap(({ text, start }, index) => {
    const [before, after] = [tokens[index - 1]?.text, tokens[index + 1]?.text];
    if (text !== "packed" && text !== "__packed__") return [];
    if (before === ",") return after === "," || after === ")" ? range(tokens[index - 2], tokens[index]) : [];
    const keyword = tokens[index - 3];
    if (keyword?.text !== "__attribute__") return [];
    if (after === ",") return [between(place.source, start, tokens[index + 2]?.start ?? start)];
    const space = /[ \t]*$/.exec(place.source.text.slice(place.start, keyword.start))?.[0].length ?? 0;
    return range({ ...keyword, end: keyword.start - space }, tokens[index + 2]);
  });
}

/** The `#pragma pack` right before the declaration and the one that undoes it right after. */
function pragmasAround({ source, start, end }: Place): Place[] | undefined {
  const written = writtenIn(source);
  const [opening, closing] = [written.indexAt(start) - 1, written.indexAt(end)].map((index) => {
    const directive = written.directiveAround(index);
    return directive?.name === "pragma" && directive.subject === "pack"
      ? written.tokens.slice(directive.start, directive.end)
      : [];
  });
  const argumentsOf = (tokens: readonly Token[] = []): string =>
    tokens
      .slice(3)
      .map(({ text }) => text)
      .join("");
  const isPushed = /^\(push,\d+\)$/.test(argumentsOf(opening)) && argumentsOf(closing) === "(pop)";
  if (!isPushed && !(/^\(\d+\)$/.test(argumentsOf(opening)) && argumentsOf(closing) === "()")) return undefined;
  return [opening, closing].map((tokens) =>
    withSurroundingSpace(between(source, tokens?.[0]?.start ?? start, tokens?.at(-1)?.end ?? start)),
  );
}
