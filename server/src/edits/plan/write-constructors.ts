// Keeps each constructor's list in the order of the members, which compilers warn of otherwise.
import { memberInitializers, constructorsOf } from "../audit/order";
import type { Survey } from "../audit/survey";
import { fieldKey } from "../editing/code";
import { between } from "../editing/rewrite";
import { holdsDirective, withComments } from "../editing/source-text";
import type { Draft, Plan } from "./plan";
import { rearranged } from "./write-lists";

export function writeConstructors(plan: Plan, { flow }: Survey, { order }: Draft): void {
  for (const listed of constructorsOf(flow).map(memberInitializers)) {
    const entries = listed.map(({ field }, index) => ({ index, before: "", rank: order?.get(fieldKey(field)) ?? 0 }));
    entries.sort((a, b) => a.rank - b.rank);
    const slots = listed.map(({ node }) => node.place);
    const [first, last] = [slots[0], slots.at(-1)];
    if (!first || !last || entries.every((entry, index) => entry.index === index)) continue;
    const list = between(first.source, first.start, withComments(last).end);
    if (slots.some(({ fromMacro }) => fromMacro) || holdsDirective(list)) {
      plan.rewriter.doubt("a macro or directive is in a constructor's list, which was not put in the new order", list);
    } else {
      plan.rewriter.replaceWith(list, rearranged(list, slots, entries));
    }
  }
}
