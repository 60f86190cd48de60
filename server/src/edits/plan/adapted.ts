// The device twin that `BOOST_COMPUTE_ADAPT_STRUCT` declares is no more than a list of the host's member names.
import type { RecordType } from "../../model/types";
import { between } from "../editing/rewrite";
import { type Draft, type Plan, sequenceOf } from "./plan";

/** Only there is a member's whole declaration its name. */
export function isAdapted({ fields, packed }: RecordType): boolean {
  return (
    packed === true &&
    fields.every(
      ({ place, declarationPlace }) => declarationPlace.start === place.start && declarationPlace.end === place.end,
    )
  );
}

export function writeAdapted(plan: Plan, record: RecordType, draft: Draft): boolean {
  const [first, last] = [record.fields[0]?.place, record.fields.at(-1)?.place];
  if (!first || !last || first.fromMacro || last.fromMacro || draft.isUnpacked) return false;
  const names = sequenceOf(record, draft, "device").map((field) => field.name);
  const second = record.fields[1]?.place;
  const written = second ? first.source.text.slice(first.end, second.start) : "";
  plan.rewriter.replace(
    between(first.source, first.start, last.end),
    names.join(/^\s*,\s*$/.test(written) ? written : ", "),
  );
  return true;
}
