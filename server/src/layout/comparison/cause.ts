// Why two layouts differ, found once and shared by messages, hovers and fixes.
import { sizeOn } from "../measure";
import { alignUp } from "../scalars";
import { describeType } from "../../model/describe";
import type { MemberLayout, RecordLayout } from "../../model/layout";
import { type RecordType, innermostElement, withoutAliases } from "../../model/types";
import { bytes, listInWords } from "../../base/words";
import { type Cause, alignmentCause, quoted, strictestPair, typeCause, typeOf } from "./member-cause";
import { holdsData } from "./member-names";
import { type Difference, type Members, compareLayouts, innerLayouts } from "./records";

export function causeOf(difference: Difference): Cause {
  switch (difference.kind) {
    case "inside":
      return causeOf(difference.inner);
    case "swap":
      return orderCause("the two sides declare them in different orders");
    case "offset":
      return offsetCause(difference);
    case "width":
      return widthCause(difference);
    case "bytes":
      return bytesCause(difference);
    case "missing":
      return extraCause(difference.member, "kernel");
    case "size":
      return sizeCause(difference);
  }
}

function nounOf({ scheme }: RecordType): string {
  return scheme?.noun ?? "struct";
}

function orderCause(because: string): Cause {
  return { kind: "order", because, remedy: "Declare the members in the same order on both sides." };
}

function extraCause(member: MemberLayout, side: "kernel" | "host"): Cause {
  const because = `only the ${side} has ${quoted(member)}`;
  const remedy = holdsData(member) ? "Give both sides the same members." : "Pad both sides alike.";
  return { kind: "extra-member", because, remedy };
}

function vtableCause({ host }: Difference): Cause | undefined {
  if (!host.gaps.some((gap) => gap.why === "vtable")) return undefined;
  const because = `virtual functions put a hidden pointer into the host's \`${describeType(host.record)}\``;
  return { kind: "vtable", because, remedy: "Move the data into a struct without virtual functions." };
}

function bitFieldCause(member: MemberLayout): Cause {
  const because = `the host's ${quoted(member)} is a bit-field`;
  return { kind: "bit-field", because, remedy: "Use whole integers on both sides." };
}

/** The member that ends last among those that start before it. */
function predecessor(layout: RecordLayout, { offset }: MemberLayout): MemberLayout | undefined {
  return layout.members
    .filter((member) => member.offset < offset)
    .reduce<MemberLayout | undefined>((last, member) => (endOf(member) >= endOf(last) ? member : last), undefined);
}

function endOf(member: MemberLayout | undefined): number {
  return member ? member.offset + member.size : 0;
}

/** A 3-vector on one side, where the other has three scalars that end at `end`. */
function spelledOutLanesCause(
  vector: MemberLayout,
  side: "kernel" | "host",
  other: RecordLayout,
  end: number,
): Cause | undefined {
  const lanes = other.members.filter(({ offset }) => offset >= vector.offset && offset < end);
  if (lanes.length !== 3 || lanes.some(({ size }) => size * 4 !== vector.size) || !holdsData(vector)) return undefined;
  const otherSide = side === "kernel" ? "host" : "kernel";
  const because =
    `the ${side}'s ${typeOf(vector)} takes ${bytes(vector.size)}, as four lanes do, ` +
    `and the ${otherSide} has only ${listInWords(lanes.map(quoted))} in its place`;
  return {
    kind: "extra-member",
    because,
    remedy: `Add a spare fourth member after them in the ${otherSide}'s struct.`,
  };
}

function offsetCause(difference: Difference & Members): Cause {
  const { device, host, member, hostMember } = difference;
  const { counterparts } = compareLayouts(device, host);
  const [before, hostBefore] = [predecessor(device, member), predecessor(host, hostMember)];
  const vtable = vtableCause(difference);
  if (vtable) return vtable;
  const bitField = [hostMember, hostBefore].find((candidate) => candidate?.bits);
  if (bitField) return bitFieldCause(bitField);
  if (hostMember.alignedBy === "given-offset") {
    const noun = nounOf(hostMember.owner);
    return {
      kind: "given-offset",
      because: `the ${noun} gives that offset`,
      remedy: `Give the ${noun} the kernel's offsets.`,
    };
  }
  for (const [other, hostOther] of counterparts) {
    if (other.offset > member.offset && hostOther.offset < hostMember.offset) {
      return orderCause(`the host declares ${quoted(hostOther)} before it`);
    }
  }

  const isNamed = (one: MemberLayout): boolean => counterparts.has(one) || [...counterparts.values()].includes(one);
  const followCounterparts = before && hostBefore && before.offset === hostBefore.offset;
  const areAlike = followCounterparts && (counterparts.get(before) === hostBefore || !isNamed(before));
  if (areAlike && before.size !== hostBefore.size) {
    return widthCause({ device, host, kind: "width", member: before, hostMember: hostBefore });
  }
  const hostEnd = endOf(hostBefore);
  const followsAlignment = alignUp(hostEnd, hostMember.align) === hostMember.offset;
  if (followsAlignment && endOf(before) === hostEnd) return alignmentCause(difference);

  const [longer, side] = endOf(before) > hostEnd ? ([before, "kernel"] as const) : ([hostBefore, "host"] as const);
  if (longer && !isNamed(longer) && endOf(before) !== hostEnd) {
    const lanes = spelledOutLanesCause(
      longer,
      side,
      side === "kernel" ? host : device,
      Math.min(endOf(before), hostEnd),
    );
    if (lanes) return lanes;
    const isPaddedOnBothSides = before && hostBefore && !holdsData(before) && !holdsData(hostBefore);
    if (!isPaddedOnBothSides) return extraCause(longer, side);
    return { kind: "extra-member", because: "the padding before it differs", remedy: "Pad both sides alike." };
  }
  if (host.record.bases.length > 0) {
    const because = `base classes of \`${describeType(host.record)}\` take up other bytes there`;
    return { kind: "base-class", because, remedy: "Declare the members in one struct, without base classes." };
  }
  return {
    kind: "other-type",
    because: "what comes before it takes up other bytes",
    remedy: "Give both sides the same members.",
  };
}

function widthCause(difference: Difference & Members): Cause {
  const { device, host, member, hostMember } = difference;
  if (hostMember.bits) return bitFieldCause(hostMember);
  const [element, hostElement] = [innermostElement(member.field.type), innermostElement(hostMember.field.type)];
  const [size = 1, hostSize = 1] = [sizeOn(element, device.target), sizeOn(hostElement, host.target)];
  const areArrays = [member, hostMember].every(({ field }) => withoutAliases(field.type).kind === "array");
  if (areArrays && size === hostSize) {
    const because = `${quoted(member)} has ${member.size / size} elements in the kernel and ${hostMember.size / size} on the host`;
    return { kind: "array-length", because, remedy: "Give the array one length on both sides." };
  }
  const inner = innerLayouts(difference, difference);
  const innerDifference = inner && compareLayouts(inner.device, inner.host).difference;
  if (innerDifference) {
    const cause = causeOf(innerDifference);
    const subject = innerDifference.kind === "offset" ? quoted(innerDifference.member) : "it";
    const { name, keyword } = innerDifference.device.record;
    const kinds = keyword === "union" ? "unions" : "structs";
    const structs = name === "" ? `the two ${kinds}` : `the two \`${describeType(element)}\` ${kinds}`;
    const root = cause.because
      .replace(/^the two (?:\S+ )?(?:structs|unions) differ: /, "")
      .replace(/ before it\b/, ` before ${subject}`);
    return { kind: cause.kind, because: `${structs} differ: ${root}`, remedy: `Make ${structs} agree.` };
  }

  return typeCause(difference);
}

function bytesCause(difference: Difference & { readonly kind: "bytes" }): Cause {
  const { device, host, member, hostMember } = difference;
  const gapStart = endOf(predecessor(device, member));
  const early = host.members.find((one) => one.offset === gapStart && one.offset < member.offset && holdsData(one));
  if (early && !vtableCause(difference)) {
    const because =
      `the kernel aligns its ${typeOf(member)} to byte ${member.offset}, ` +
      `while the host goes on with ${quoted(early)} at byte ${early.offset}`;
    return { kind: "other-type", because, remedy: "Give both sides the same members, or pad the host's struct there." };
  }
  const hostHas = hostMember ? `${typeOf(hostMember)} at byte ${hostMember.offset}` : "no member there";
  const because = `the kernel has ${typeOf(member)} at byte ${member.offset} and the host has ${hostHas}`;
  return vtableCause(difference) ?? { kind: "other-type", because, remedy: "Give both sides the same members." };
}

function sizeCause(difference: Difference): Cause {
  const { device, host } = difference;
  const vtable = vtableCause(difference);
  if (vtable) return vtable;
  if (host.record.size !== undefined) {
    return {
      kind: "given-offset",
      because: `the ${nounOf(host.record)} gives that size`,
      remedy: tailRemedy(device, host),
    };
  }
  const last = (layout: RecordLayout): MemberLayout | undefined => layout.members.findLast((member) => member.size > 0);
  const [member, hostMember] = [last(device), last(host)];
  const { counterparts } = compareLayouts(device, host);
  const [wider, narrower] = device.size > host.size ? [device, host] : [host, device];
  const extra = wider.members.find((candidate) => candidate.offset >= narrower.size);
  if (extra) return extraCause(extra, wider === device ? "kernel" : "host");
  if (member && hostMember && counterparts.get(member) === hostMember && endOf(last(wider)) > narrower.size) {
    return widthCause({ device, host, kind: "width", member, hostMember });
  }

  const members = strictestPair(device, host);
  const tail = `the ${wider === device ? "kernel" : "host"} pads its end to a multiple of ${wider.align}`;
  const remedy = wider === device ? tailRemedy(device, host) : "Give both structs the same alignment.";
  if (!members) return { kind: "alignment", because: `only ${tail}`, remedy };
  const cause = alignmentCause({ device, host, kind: "offset", ...members });
  if (cause.kind === "scalar-width") return cause;
  return {
    ...cause,
    because: `${cause.because}, so only ${tail}`,
    remedy: cause.kind === "alignment" ? remedy : cause.remedy,
  };
}

function tailRemedy(device: RecordLayout, host: RecordLayout): string {
  const { scheme } = host.record;
  if (scheme?.sizeSetting) return `Give the ${scheme.noun} the kernel's \`${scheme.sizeSetting}\`.`;
  const padding = `${bytes(device.size - host.size)} of padding`;
  return scheme
    ? `Add ${padding} to its end.`
    : `Align the host's struct to ${device.align}, or end it with ${padding}.`;
}
