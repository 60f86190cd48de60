// Changes an array member's lengths. One that a macro or constant gives is changed there, so that loops follow.
import type { MemberLayout } from "../../model/layout";
import type { Place } from "../../base/source";
import { innermostElement, type RecordType, sideOf } from "../../model/types";
import type { Plan } from "../plan/plan";
import { arrayOf, lengthsOf } from "../plan/shapes";
import { firstUnitReading } from "../plan/spelling";
import { between } from "../editing/rewrite";
import { codeAt, placesMatching, wholeFile } from "../editing/source-text";

export function resizeArray(plan: Plan, { owner, field }: MemberLayout, lengths: readonly number[]): void {
  const old = lengthsOf(field.type);
  const [, name] =
    old.length === 1 ? (/^\w+\s*\[\s*([A-Za-z_]\w*)\s*\]$/.exec(codeAt(field.declaratorPlace)) ?? []) : [];
  const definition = name === undefined ? undefined : valueOf(name, owner, plan);
  const type = arrayOf(innermostElement(field.type), lengths);
  const { typePlace, spelling } = field;
  const hidesLengths = !codeAt(between(typePlace.source, field.place.end, field.declaratorPlace.end)).includes("[");
  if (hidesLengths) return;
  if (definition) plan.rewriter.replace(definition, String(lengths[0]));
  plan.retype(owner, field, definition ? { type } : { type, lengths });
  const what = definition ? `\`${name}\`` : `the length of \`${field.name}\` (\`${spelling}\`)`;
  plan.rewriter.doubt(`${what} changes from ${old.join(" by ")} to ${lengths.join(" by ")}`);
}

/** The number in the name's only definition. */
function valueOf(name: string, record: RecordType, plan: Plan): Place | undefined {
  const unit = firstUnitReading(record.place.source, sideOf(record.language), plan.context);
  const definition = new RegExp(
    String.raw`(?<=#\s*define\s+${name}\s+\(?)\d+(?=\)?[ \t]*$)|(?<=\b${name}\s*=\s*)\d+(?=\s*[;,}])`,
    "gm",
  );
  const files = (unit?.files ?? []).filter((file) => file.text.includes(name));
  const [only, other] = files.flatMap((file) => placesMatching(wholeFile(file), definition));
  return other ? undefined : only;
}
