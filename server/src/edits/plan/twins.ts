// Which members of two twins are meant for each other, even while their bytes disagree.
import { remember, total } from "../../base/collections";
import { layoutOf } from "../../layout/measure";
import type { MemberLayout, RecordLayout } from "../../model/layout";
import type { Pair } from "../../model/pair";
import type { HostTarget, Target } from "../../model/targets";
import { isUnknown } from "../../base/unknown";
import { innermostElement, type RecordType, type Type } from "../../model/types";
import { holdsData, isPaddingName, matchByName } from "../../layout/comparison/member-names";
import { recordIn } from "../../layout/comparison/records";
import type { Plan } from "./plan";
import { recordKey } from "./relatives";
import { lengthsOf, shapeOf, valueCount } from "../../layout/number-shape";

/** A device struct and its twin as one host reads it. */
export interface Twins {
  readonly device: RecordType;
  readonly deviceTarget: Target;
  readonly host: RecordType;
  readonly hostTarget: HostTarget;
}

/** Members that hold the same values: one of each, or runs such as `float4 p` and `float x, y, z, w`. */
export interface Group {
  readonly device: readonly [MemberLayout, ...MemberLayout[]];
  readonly host: readonly [MemberLayout, ...MemberLayout[]];
}

/** The twins as the plan has them so far. */
export interface Matching {
  readonly device: RecordLayout;
  readonly host: RecordLayout;
  /** In the kernel's order. */
  readonly groups: readonly Group[];
}

export type Step = (plan: Plan, twins: Twins) => void;

export function isCLike(record: RecordType): boolean {
  return ["c", "c++", "opencl", "clcpp"].includes(record.language);
}

export function twinsOf({ device, deviceTarget, readings }: Pair): Twins[] {
  return readings.flatMap(({ record, target }) =>
    isUnknown(record) || !isCLike(record) ? [] : { device, deviceTarget, host: record, hostTarget: target },
  );
}

export function isOneToOne(group: Group): boolean {
  return group.device.length === 1 && group.host.length === 1;
}

export function matchingOf(plan: Plan, twins: Twins): Matching | undefined {
  const device = layoutOf(plan.revised(twins.device), twins.deviceTarget);
  const host = layoutOf(plan.revised(twins.host), twins.hostTarget);
  if (isUnknown(device) || isUnknown(host)) return undefined;
  const partnerOf = matchByName(device.members, host.members);
  const named = [...partnerOf].map(([member, partner]): Group => ({ device: [member], host: [partner] }));
  const hostRuns = runsAfter(host, new Set(partnerOf.values()));
  const unnamed = [...runsAfter(device, new Set(partnerOf.keys()))].flatMap(([anchor, run]) =>
    groupsByValues(run, hostRuns.get(anchor && partnerOf.get(anchor)) ?? [], twins),
  );
  const position = new Map(device.members.map((member, index) => [member, index]));
  const rank = (group: Group): number => position.get(group.device[0]) ?? 0;
  return { device, host, groups: [...named, ...unnamed].sort((a, b) => rank(a) - rank(b)) };
}

/** The members of one side that are in no group, padding included. */
export function leftOver(matching: Matching, side: "device" | "host"): MemberLayout[] {
  const grouped = new Set(matching.groups.flatMap((group) => group[side]));
  return matching[side].members.filter((member) => !grouped.has(member));
}

/** The members without a namesake, by the last one before them that has one. */
function runsAfter(
  layout: RecordLayout,
  named: ReadonlySet<MemberLayout>,
): Map<MemberLayout | undefined, MemberLayout[]> {
  let run: MemberLayout[] = [];
  const runs = new Map<MemberLayout | undefined, MemberLayout[]>([[undefined, run]]);
  for (const member of layout.members.filter(holdsData)) {
    if (named.has(member)) runs.set(member, (run = []));
    else run.push(member);
  }
  return runs;
}

/** Takes members from both runs until they hold equally many values. A 3-vector holds three, or four if that fits. */
function groupsByValues(device: readonly MemberLayout[], host: readonly MemberLayout[], twins: Twins): Group[] {
  const deviceCounts = device.map((member) => countValues(member.field.type, twins.deviceTarget));
  const hostCounts = host.map((member) => countValues(member.field.type, twins.hostTarget));
  const groups: Group[] = [];
  /** How many more values the host has than the kernel, which may be fourth lanes. */
  let spare = total(hostCounts) - total(deviceCounts);
  let [deviceEnd, hostEnd] = [0, 0];
  for (;;) {
    const [deviceStart, hostStart] = [deviceEnd, hostEnd];
    const [firstDevice, firstHost] = [device[deviceStart], host[hostStart]];
    if (!firstDevice || !firstHost) return groups;
    const isTriple = shapeOf(firstDevice.field.type, twins.deviceTarget)?.lanes === 3;
    const isWideHostTriple =
      shapeOf(firstHost.field.type, twins.hostTarget)?.lanes === 3 && firstHost.size === firstDevice.size;
    let surplus = (hostCounts[hostEnd++] ?? 0) - (deviceCounts[deviceEnd++] ?? 0);
    if ((isTriple && surplus === 1) || (isWideHostTriple && surplus === -1)) {
      spare -= surplus;
      surplus = 0;
    }
    while (surplus < 0 && hostEnd < host.length) surplus += hostCounts[hostEnd++] ?? 0;
    while (surplus > 0 && deviceEnd < device.length) surplus -= deviceCounts[deviceEnd++] ?? 0;
    const taken = total(host.slice(hostStart, hostEnd).map((member) => member.size));
    const nextFillsVector = taken + (host[hostEnd]?.size ?? Infinity) === firstDevice.size;
    if (isTriple && spare > 0 && nextFillsVector) {
      hostEnd++;
      spare--;
    }
    groups.push({
      device: [firstDevice, ...device.slice(deviceStart + 1, deviceEnd)],
      host: [firstHost, ...host.slice(hostStart + 1, hostEnd)],
    });
  }
}

const valueCounts: WeakMap<RecordType, number> = new WeakMap();

export function countValues(type: Type, target: Target): number {
  const shape = shapeOf(type, target);
  if (shape) return valueCount(shape);
  const record = innermostElement(type);
  if (record.kind !== "record") return 1;
  const count = remember(valueCounts, record, () => {
    const parts = [...record.bases, ...record.fields.filter((field) => !isPaddingName(field.name))];
    const counts = parts.map((part) => countValues(part.type, target));
    return record.keyword === "union" ? (counts[0] ?? 0) : total(counts);
  });
  return lengthsOf(type).reduce((total, length) => total * length, count);
}

/** Runs the step on the twins that sit in matching members, innermost first, and then on the twins themselves. */
export function withNested(step: Step): Step {
  return (plan, root) => {
    const seen = new Set<string>();
    function visit(twins: Twins): void {
      const key = `${recordKey(twins.device)} ${recordKey(twins.host)}`;
      if (seen.has(key)) return;
      seen.add(key);
      for (const group of matchingOf(plan, twins)?.groups.filter(isOneToOne) ?? []) {
        const [device, host] = [recordIn(group.device[0].field.type), recordIn(group.host[0].field.type)];
        if (device && host) visit({ ...twins, device: plan.original(device), host: plan.original(host) });
      }
      step(plan, twins);
    }
    visit(root);
  };
}
