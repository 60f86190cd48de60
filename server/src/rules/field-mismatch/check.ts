// Members that lie in the same bytes on both sides, but are swapped or hold another kind of number.
import type { Violation } from "../../model/finding";
import type { Pair } from "../../model/pair";
import type { HostTarget } from "../../model/targets";
import { comparePair } from "../../layout/comparison/pair";
import { explainDifference } from "../../layout/comparison/explain";
import type { Misreading } from "../../layout/comparison/records";
import { onHosts, onTwins } from "../struct-evidence";
import type { SharedPair, StructContext } from "../rule";

export function fieldMismatches(pair: SharedPair, context: StructContext): Violation[] {
  return [swappedMembers(pair), misreadMember(pair, context)].filter((finding) => finding !== undefined);
}

function swappedMembers(pair: Pair): Violation | undefined {
  const hosts = comparePair(pair).hosts.filter(({ first }) => first?.difference.kind === "swap");
  const first = hosts[0]?.first;
  if (!first) return undefined;
  const { difference, cause } = first;
  const targets = hosts.map(({ target }) => target);
  return {
    severity: targets.length === pair.readings.length ? "error" : "warning",
    message: `${explainDifference(difference, onHosts(targets, pair), cause)} ${cause.remedy}`,
    targets,
    ...onTwins(pair, difference.member?.field, difference.hostMember?.field),
  };
}

/** A member that the kernel reads only through `as_float` and its kin carries bits, whatever its type. */
function misreadMember(pair: SharedPair, context: StructContext): Violation | undefined {
  const { hosts } = comparePair(pair);
  const all = hosts.flatMap(({ details }) => details?.misreadings ?? []);
  const harmful = all.find(
    ({ kind, member }) => kind === "unset" || context.memberUse(pair.sharing, member.owner, member.field) !== "bits",
  );
  const first = harmful ?? all[0];
  if (!first) return undefined;
  const targets = hosts
    .filter(({ details }) => details?.misreadings.some(({ member }) => member === first.member))
    .map(({ target }) => target);
  // The kernel may only ever write a member that the host lacks.
  const severity = first.kind !== "unset" && targets.length === pair.readings.length ? "error" : "warning";
  return {
    severity: harmful ? severity : "info",
    message:
      describe(first, targets, pair) + (harmful ? "" : " The kernel only reinterprets it, so nothing is misread yet."),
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
