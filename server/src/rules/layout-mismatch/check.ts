// Twins whose members lie at different offsets, or whose sizes differ.
import { groupBy } from "../../base/collections";
import type { Violation, Severity } from "../../model/finding";
import type { MemberLayout } from "../../model/layout";
import type { Pair, Sharing } from "../../model/pair";
import type { HostTarget } from "../../model/targets";
import { withoutAliases } from "../../model/types";
import { type Difference, type ExplainedDifference, comparePair } from "../../layout/comparison/pair";
import { effectOf, explainDifference } from "../../layout/comparison/explain";
import { onHosts, onTwins } from "../struct-evidence";
import type { SharedPair, StructContext } from "../rule";

interface HostDifference extends ExplainedDifference {
  readonly target: HostTarget;
}

const countedEffect =
  "No kernel uses the array without a count from the struct, so nothing is misread while that count fits the host's.";

/** Once for each pair, at the first member that differs on any host. Swapped members are `field-mismatch`'s. */
export function layoutMismatches(pair: SharedPair, context: StructContext): Violation[] {
  const { sharing } = pair;
  const differences = comparePair(pair).hosts.flatMap(({ target, first }): HostDifference[] =>
    first && first.difference.kind !== "swap" ? [{ ...first, target }] : [],
  );
  const [first] = differences.toSorted((a, b) => positionOf(a) - positionOf(b));
  if (!first) return [];

  const isPastTheData = (difference: Difference): boolean =>
    isAtTheEnd(difference) || endsInCountedArray(difference, sharing, context);
  const misread = differences.filter(({ difference }) => !isPastTheData(difference) || context.sizeMatters(sharing));
  const { member, hostMember } = first.difference;
  return [
    {
      severity: severityOf(misread.length, pair),
      message: [
        ...describeHosts(first, differences, pair),
        ...(isAtTheEnd(first.difference) ? [sizeEffect(sharing, context)] : []),
        ...(misread.length === 0 && !isAtTheEnd(first.difference) ? [countedEffect] : []),
        first.cause.remedy,
      ].join(" "),
      targets: differences.map(({ target }) => target),
      ...onTwins(pair, member?.field, hostMember?.field),
    },
  ];
}

function severityOf(misreadHosts: number, { readings }: Pair): Severity {
  if (misreadHosts === 0) return "info";
  return misreadHosts === readings.length ? "error" : "warning";
}

function strideOf({ field, size }: MemberLayout): number | undefined {
  const type = withoutAliases(field.type);
  return type.kind === "array" && typeof type.length === "number" ? size / type.length : undefined;
}

/** By how many bytes the host's array is longer, if the kernel's last member differs only in its length. */
function hostSurplus({ device, member, hostMember }: Difference): number {
  if (!member || !hostMember || member !== device.members.at(-1) || member.offset !== hostMember.offset) return 0;
  const haveOneStride = strideOf(member) !== undefined && strideOf(member) === strideOf(hostMember);
  return haveOneStride ? hostMember.size - member.size : 0;
}

/** Only the size differs, or the host's last array has more of the same elements. */
function isAtTheEnd(difference: Difference): boolean {
  return difference.kind === "size" || hostSurplus(difference) > 0;
}

/** The kernel's last array has room for the most that any host sends, and the struct says how much this one did. */
function endsInCountedArray(difference: Difference, sharing: Sharing, context: StructContext): boolean {
  const { member } = difference;
  return member !== undefined && hostSurplus(difference) < 0 && context.isCounted(sharing, member.field);
}

function sizeEffect(sharing: Sharing, context: StructContext): string {
  if (context.sizeMatters(sharing))
    return "In an array, every element after the first is misread, and as an argument it has the wrong size.";
  return sharing.isDirect
    ? "The kernel never indexes it or takes it by value, so nothing is misread yet."
    : "That matters only if it moves a member of the struct around it.";
}

function positionOf({ difference: { device, member } }: HostDifference): number {
  return member ? device.members.indexOf(member) : device.members.length;
}

/** Hosts that differ in the same way share a sentence. Only the first is explained. */
function describeHosts(first: HostDifference, differences: readonly HostDifference[], pair: Pair): string[] {
  const inOrder = [first, ...differences.filter((host) => host !== first)];
  const effects = groupBy(inOrder, ({ difference }) => [effectOf(difference, "")]);
  return [...effects.values()].map((hosts, index) => {
    const { difference, cause } = hosts[0] ?? first;
    const where = onHosts(
      hosts.map(({ target }) => target),
      pair,
    );
    return index === 0 ? explainDifference(difference, where, cause) : `${effectOf(difference, where)}.`;
  });
}
