// What a plan does to the sizes of the structs that it changes.
import { distinctBy, groupBy } from "../../base/collections";
import type { Pair } from "../../model/pair";
import { describeSizes, type SizeChange } from "../../model/size-change";
import type { RecordType } from "../../model/types";
import { layoutChanges } from "../audit/judge";
import type { Plan } from "./plan";
import { recordKey } from "./relatives";

/** Of the first pair's twins, and of any other struct whose own text changes its size. */
export function effectOf(plan: Plan, pairs: readonly Pair[]): string {
  const sizes = (record: RecordType): SizeChange[] =>
    layoutChanges(plan, record).map(({ target, before, after }) => ({
      target,
      before: before.size,
      after: after.size,
    }));
  const [pair] = pairs;
  const twins = pair ? [pair.host, pair.device] : [];
  const others = [...plan.drafts.values()]
    .flatMap(({ readings }) => distinctBy(readings, ({ language }) => language))
    .filter((record) => !twins.some((twin) => recordKey(twin) === recordKey(record)))
    .filter((record) => !pair || sizes(record).some(({ before, after }) => before !== after));
  const sentences = [...groupBy(others, ({ name }) => [name])].map(([name, records]) =>
    describeSizes(name, records.flatMap(sizes)),
  );
  return [...new Set([pair && describeSizes(pair.host.name, twins.flatMap(sizes)), ...sentences])]
    .filter(Boolean)
    .join(" ");
}
