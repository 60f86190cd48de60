// Why two layouts differ, found once and shared by messages, hovers and fixes.
import { layoutOf, measure } from "../layout/measure";
import { alignUp } from "../layout/scalars";
import { abiOf } from "../layout/targets";
import { describeType } from "../model/describe";
import type { MemberLayout, RecordLayout } from "../model/layout";
import { type BareType, type Type, innermostElement, withoutAliases } from "../model/types";
import { holdsData } from "./compare-names";
import { type Difference, type Members, compareLayouts, innerLayouts, recordIn } from "./compare-records";

export interface Cause {
  readonly kind:
    | "alignment"
    | "packing"
    | "given-offset"
    | "three-lanes"
    | "scalar-width"
    | "array-length"
    | "other-type"
    | "order"
    | "extra-member"
    | "base-class"
    | "vtable"
    | "bit-field";
  /** A clause that can follow "because". */
  readonly because: string;
  /** A sentence. */
  readonly cure: string;
}

const sameTypes: string = "Give it the same type on both sides.";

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

function quoted(member: MemberLayout): string {
  return `\`${member.field.name}\``;
}

function typeOf(member: MemberLayout): string {
  return `\`${member.field.spelling}\``;
}

export function bytes(count: number): string {
  return `${count} ${count === 1 ? "byte" : "bytes"}`;
}

function orderCause(because: string): Cause {
  return { kind: "order", because, cure: "Declare the members in the same order on both sides." };
}

function extraCause(member: MemberLayout, side: "kernel" | "host"): Cause {
  const because = `only the ${side} has ${quoted(member)}`;
  const cure = holdsData(member) ? "Give both sides the same members." : "Pad both sides alike.";
  return { kind: "extra-member", because, cure };
}

function vtableCause({ host }: Difference): Cause | undefined {
  if (!host.gaps.some((gap) => gap.why === "vtable")) return undefined;
  const because = `virtual functions put a hidden pointer into the host's \`${describeType(host.record)}\``;
  return { kind: "vtable", because, cure: "Move the data into a struct without virtual functions." };
}

function bitFieldCause(member: MemberLayout): Cause {
  const because = `the host's ${quoted(member)} is a bit-field`;
  return { kind: "bit-field", because, cure: "Use whole integers on both sides." };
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

function offsetCause(difference: Difference & Members): Cause {
  const { device, host, member, hostMember } = difference;
  const { counterparts } = compareLayouts(device, host);
  const [before, hostBefore] = [predecessor(device, member), predecessor(host, hostMember)];
  const vtable = vtableCause(difference);
  if (vtable) return vtable;
  const bitField = [hostMember, hostBefore].find((candidate) => candidate?.bits);
  if (bitField) return bitFieldCause(bitField);
  if (hostMember.alignedBy === "given-offset") {
    return {
      kind: "given-offset",
      because: "the dtype gives that offset",
      cure: "Give the dtype the kernel's offsets.",
    };
  }
  for (const [other, hostOther] of counterparts) {
    if (other.offset > member.offset && hostOther.offset < hostMember.offset) {
      return orderCause(`the host declares ${quoted(hostOther)} before it`);
    }
  }

  const named = new Set([...counterparts].flat());
  const followCounterparts = before && hostBefore && before.offset === hostBefore.offset;
  const areAlike = followCounterparts && (counterparts.get(before) === hostBefore || !named.has(before));
  if (areAlike && before.size !== hostBefore.size) {
    return widthCause({ device, host, kind: "width", member: before, hostMember: hostBefore });
  }
  const hostEnd = endOf(hostBefore);
  const followsAlignment = alignUp(hostEnd, hostMember.align) === hostMember.offset;
  if (followsAlignment && endOf(before) === hostEnd) return alignmentCause(difference);

  const [longer, side] = endOf(before) > hostEnd ? ([before, "kernel"] as const) : ([hostBefore, "host"] as const);
  if (longer && !named.has(longer) && endOf(before) !== hostEnd) {
    const isPaddedOnBothSides = before && hostBefore && !holdsData(before) && !holdsData(hostBefore);
    if (!isPaddedOnBothSides) return extraCause(longer, side);
    return { kind: "extra-member", because: "the padding before it differs", cure: "Pad both sides alike." };
  }
  if (host.record.bases.length > 0) {
    const because = `base classes of \`${describeType(host.record)}\` take up other bytes there`;
    return { kind: "base-class", because, cure: "Declare the members in one struct, without base classes." };
  }
  return {
    kind: "other-type",
    because: "what comes before it takes up other bytes",
    cure: "Give both sides the same members.",
  };
}

/** Why the two sides align one member differently. */
function alignmentCause(difference: Difference & Members): Cause {
  const { device, host, member, hostMember } = difference;
  const isPacked = ({ alignedBy }: MemberLayout): boolean => alignedBy === "packed" || alignedBy === "pragma-pack";
  const hostIsLower = hostMember.align < member.align;
  if (hostIsLower && isPacked(hostMember)) return hostPackingCause(hostMember);
  if (!hostIsLower && isPacked(member)) {
    const because = "only the kernel's struct is packed that tightly";
    return { kind: "packing", because, cure: "Remove the packing, or pack both sides alike." };
  }
  if (!hostIsLower) {
    const because = `the host aligns its ${typeOf(hostMember)} to ${bytes(hostMember.align)} and the kernel to ${member.align}`;
    return { kind: "alignment", because, cure: "Give it the same alignment on both sides." };
  }

  const cure = alignCure(host, member.align);
  const inner = member.alignedBy === "type" ? innerLayouts(difference, { device, host }) : undefined;
  const strictest = inner && strictestPair(inner.device, inner.host);
  if (inner && strictest && strictest.member.align === member.align) {
    return alignmentCause({ ...inner, ...strictest, kind: "offset" });
  }
  return { kind: "alignment", because: alignmentClause(member, hostMember, host), cure };
}

function hostPackingCause({ owner, alignedBy }: MemberLayout): Cause {
  if (owner.language === "numpy") {
    const because = "numpy packs a dtype unless it has `align=True`";
    return { kind: "packing", because, cure: "Give the dtype the kernel's offsets." };
  }
  const pragma = owner.language === "ctypes" ? `\`_pack_ = ${owner.pack}\`` : `\`#pragma pack(${owner.pack})\``;
  const because = alignedBy === "packed" ? "only the host's struct is packed" : `${pragma} applies on the host`;
  return { kind: "packing", because, cure: "Remove the packing, or pack both sides alike." };
}

function alignCure({ record }: RecordLayout, align: number): string {
  if (record.language === "numpy") return "Give the dtype the kernel's offsets and size.";
  if (record.language === "ctypes") return "Add padding fields on the host.";
  return `Align the host's member with \`${record.language === "c" ? "_Alignas" : "alignas"}(${align})\`, or pad it.`;
}

function alignmentClause(member: MemberLayout, hostMember: MemberLayout, host: RecordLayout): string {
  const abi = abiOf(host.target);
  const type = libraryTypeWithin(hostMember, host);
  const limit = bytes(hostMember.align);
  if (type.kind === "library" && type.name.startsWith("cl_") && abi.algorithm === "microsoft") {
    return `${abi.compiler === "msvc" ? "MSVC" : "clang-cl"} aligns \`${type.name}\` to ${limit}`;
  }
  const element = `\`${hostMember.field.spelling.replace(/\s*\[.*/, "")}\``;
  if (type.kind === "scalar" && member.align === 8 && abi.wideAlign === 4 && sizeOf(type, host) === 8) {
    return `32-bit x86 Linux aligns ${element} to ${limit}`;
  }
  const subject =
    member.alignedBy === "attribute" ? quoted(member) : `\`${member.field.spelling.replace(/\s*\[.*/, "")}\``;
  return `the kernel aligns ${subject} to ${bytes(member.align)} and the host aligns ${typeOf(hostMember)} to ${hostMember.align}`;
}

/** Looks through a struct that only wraps one member. */
function libraryTypeWithin(member: MemberLayout, { target }: RecordLayout): BareType {
  const record = recordIn(member.field.type);
  const layout = record && layoutOf(record, target);
  const only = layout?.kind === "known" && layout.members.length === 1 ? layout.members[0] : undefined;
  return innermostElement((only ?? member).field.type);
}

function sizeOf(type: Type, { target }: RecordLayout): number | undefined {
  const measured = measure(type, target);
  return measured.kind === "known" ? measured.size : undefined;
}

/** The member that gives the stricter side its alignment, with the other side's member at that place. */
function strictestPair(device: RecordLayout, host: RecordLayout): Members | undefined {
  const { counterparts } = compareLayouts(device, host);
  const align = Math.max(device.align, host.align);
  const hostStarts = new Map(host.members.map((member) => [member.offset, member]));
  for (const member of device.members) {
    const hostMember = counterparts.get(member) ?? hostStarts.get(member.offset);
    if (hostMember && member.align !== hostMember.align && Math.max(member.align, hostMember.align) === align) {
      return { member, hostMember };
    }
  }
  return undefined;
}

function widthCause(difference: Difference & Members): Cause {
  const { device, host, member, hostMember } = difference;
  if (hostMember.bits) return bitFieldCause(hostMember);
  const [element, hostElement] = [innermostElement(member.field.type), innermostElement(hostMember.field.type)];
  const [size = 1, hostSize = 1] = [sizeOf(element, device), sizeOf(hostElement, host)];
  const areArrays = [member, hostMember].every(({ field }) => withoutAliases(field.type).kind === "array");
  if (areArrays && size === hostSize) {
    const because = `${quoted(member)} has ${member.size / size} elements in the kernel and ${hostMember.size / size} on the host`;
    return { kind: "array-length", because, cure: "Give the array one length on both sides." };
  }
  const inner = innerLayouts(difference, difference);
  const innerDifference = inner && compareLayouts(inner.device, inner.host).difference;
  if (innerDifference) {
    const cause = causeOf(innerDifference);
    const subject = innerDifference.kind === "offset" ? quoted(innerDifference.member) : "it";
    const because = `the two \`${describeType(element)}\` structs differ: ${cause.because.replace(/ before it\b/, ` before ${subject}`)}`;
    return { ...cause, because };
  }

  const hostTakes = areArrays || member.size === size ? hostSize : hostMember.size;
  if (
    element.kind === "vector" &&
    element.lanes === 3 &&
    (hostTakes * 4 === size * 3 || hostMember.size * 4 === member.size * 3)
  ) {
    const vector = describeType(element);
    const because = `the kernel's \`${vector}\` takes ${size} bytes, as four lanes do, and the host's ${typeOf(hostMember)} has only three lanes`;
    return {
      kind: "three-lanes",
      because,
      cure: `Give the host a fourth lane, as \`cl_${vector.replace(/3$/, "4")}\` has.`,
    };
  }
  if (hostElement.kind === "scalar" && /^u?long$/.test(hostElement.name) && hostSize === 4 && size === 8) {
    const system = abiOf(host.target).os === "windows" ? "Windows" : "32-bit hosts";
    const cure = `Use \`cl_${hostElement.name}\` on the host.`;
    return { kind: "scalar-width", because: `\`${describeType(hostElement)}\` has 32 bits on ${system}`, cure };
  }
  const isScalar = (type: BareType): boolean => ["scalar", "enum", "pointer"].includes(type.kind);
  const kind = isScalar(element) && isScalar(hostElement) ? "scalar-width" : "other-type";
  if (member.field.spelling === hostMember.field.spelling) {
    const because = `the size of ${typeOf(member)} is ${member.size} in the kernel and ${hostMember.size} on the host`;
    return { kind, because, cure: "Use a type that has one size on both sides." };
  }
  return {
    kind,
    because: `the kernel declares ${quoted(member)} as ${typeOf(member)} and the host as ${typeOf(hostMember)}`,
    cure: sameTypes,
  };
}

function bytesCause(difference: Difference & { readonly kind: "bytes" }): Cause {
  const { member, hostMember } = difference;
  const hostHas = hostMember ? `${typeOf(hostMember)} at byte ${hostMember.offset}` : "no member there";
  const because = `the kernel has ${typeOf(member)} at byte ${member.offset} and the host has ${hostHas}`;
  return vtableCause(difference) ?? { kind: "other-type", because, cure: "Give both sides the same members." };
}

function sizeCause(difference: Difference): Cause {
  const { device, host } = difference;
  const vtable = vtableCause(difference);
  if (vtable) return vtable;
  if (host.record.size !== undefined) {
    return {
      kind: "given-offset",
      because: "the dtype gives that size",
      cure: "Give the dtype the kernel's `itemsize`.",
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
  const cure = wider === device ? tailCure(device, host) : "Give both structs the same alignment.";
  if (!members) return { kind: "alignment", because: `only ${tail}`, cure };
  const cause = alignmentCause({ device, host, kind: "offset", ...members });
  return { ...cause, because: `${cause.because}, so only ${tail}`, cure: cause.kind === "packing" ? cause.cure : cure };
}

function tailCure(device: RecordLayout, host: RecordLayout): string {
  const { language } = host.record;
  if (language === "numpy") return "Give the dtype the kernel's `itemsize`.";
  const padding = `${bytes(device.size - host.size)} of padding`;
  return language === "ctypes"
    ? `Add ${padding} to its end.`
    : `Align the host's struct to ${device.align}, or end it with ${padding}.`;
}
