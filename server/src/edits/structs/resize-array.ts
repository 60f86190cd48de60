// Changes an array member's lengths. One that a macro or constant gives is changed there, so that loops follow.
import type { MemberLayout } from "../../model/layout";
import type { Place } from "../../base/source";
import { innermostElement, type RecordType, sideOf } from "../../model/types";
import type { Plan } from "../plan/plan";
import { arrayOf, lengthsOf } from "../../layout/number-shape";
import { firstUnitReading } from "../plan/spelling";
import { between } from "../editing/rewrite";
import { codeAt } from "../editing/source-text";
import { type Written, writtenIn } from "../editing/written";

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
  plan.rewriter.doubt(`${what} changes from ${old.join(" by ")} to ${lengths.join(" by ")}`, definition ?? field.place);
}

/** The number in the name's only definition. */
function valueOf(name: string, record: RecordType, plan: Plan): Place | undefined {
  const unit = firstUnitReading(record.place.source, sideOf(record.language), plan.context);
  const [only, other] = (unit?.files ?? [])
    .filter((file) => file.text.includes(name))
    .map(writtenIn)
    .flatMap((written) => written.indicesOf(name).flatMap((index) => numberDefinedAt(written, index) ?? []));
  return other ? undefined : only;
}

/** In `#define N 4`, `#define N (4)` and `N = 4`. */
function numberDefinedAt(written: Written, index: number): Place | undefined {
  const directive = written.directiveAround(index);
  const isMacro = directive?.name === "define" && index === directive.start + 2;
  const isConstant = written.text(index + 1) === "=" && /^[;,}]$/.test(written.text(index + 3));
  const value = isMacro ? written.tokens.slice(index + 1, directive.end) : written.tokens.slice(index + 2, index + 3);
  const [number, more] = value.filter(({ text }) => text !== "(" && text !== ")");
  return (isMacro || isConstant) && !more && /^\d+$/.test(number?.text ?? "") ? number : undefined;
}
