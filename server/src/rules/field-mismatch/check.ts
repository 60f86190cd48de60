import type { Violation } from "../../model/finding";
import type { Pair } from "../../model/pair";
import type { HostTarget } from "../../model/targets";
import { comparePair } from "../../layout/comparison/pair";
import { explainDifference } from "../../layout/comparison/explain";
import type { Misreading } from "../../layout/comparison/records";
import { onHosts, onTwins } from "../struct-evidence";

export function fieldMismatches(pair: Pair): Violation[] {
  return [swappedMembers(pair), misreadMember(pair)].filter((finding) => finding !== undefined);
}

function swappedMembers(pair: Pair): Violation | undefined {
  const hosts = comparePair(pair).hosts.filter(({ first }) => first?.difference.kind === "swap");
  const first = hosts[0]?.first;
  if (!first) return undefined;
  const { difference, cause } = first;
  const targets = hosts.map(({ target }) => target);
  return {
    severity: targets.length === pair.readings.length ? "error" : "warning",
    message: `${explainDifference(difference, onHosts(targets, pair), cause)} ${cause.cure}`,
    targets,
    ...onTwins(pair, difference.member?.field, difference.hostMember?.field),
  };
}

function misreadMember(pair: Pair): Violation | undefined {
  const { hosts } = comparePair(pair);
  const first = hosts.find(({ details }) => details?.misreading)?.details?.misreading;
  if (!first) return undefined;
  const targets = hosts
    .filter(({ details }) => details?.misreading?.member === first.member)
    .map(({ target }) => target);
  // The kernel may only ever write a member that the host lacks.
  const isCertain = first.kind !== "unset" && targets.length === pair.readings.length;
  return {
    severity: isCertain ? "error" : "warning",
    message: describe(first, targets, pair),
    targets,
    ...onTwins(pair, first.member.field, first.hostMember?.field),
  };
}

function describe({ kind, member, hostMember }: Misreading, targets: readonly HostTarget[], pair: Pair): string {
  const { name, spelling } = member.field;
  const where = onHosts(targets, pair);
  if (kind === "unset" || !hostMember) {
    return `\`${name}\` is at byte ${member.offset} in the kernel, where there is only padding ${where}, so the host never sets it. Add it to the host's struct.`;
  }
  const other = hostMember.field.name === name ? "" : `lies over \`${hostMember.field.name}\`, which is `;
  const effect =
    kind === "integer-as-float" ? "an integer's bits as floating point" : "floating-point bits as an integer";
  return (
    `\`${name}\` is \`${spelling}\` in the kernel but ${other}\`${hostMember.field.spelling}\` ${where}, ` +
    `so the kernel reads ${effect}. Give it the same type on both sides.`
  );
}
