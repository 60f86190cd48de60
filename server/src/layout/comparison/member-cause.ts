// Why the two sides give one member different alignments or widths.
import { layoutOf, sizeOn } from "../measure";
import { abiOf } from "../targets";
import { describeType } from "../../model/describe";
import type { MemberLayout, RecordLayout } from "../../model/layout";
import { type BareType, innermostElement } from "../../model/types";
import { bytes } from "../../base/words";
import { type Difference, type Members, compareLayouts, innerLayouts, recordIn } from "./records";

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
  readonly remedy: string;
}

export function quoted(member: MemberLayout): string {
  return `\`${member.field.name}\``;
}

export function typeOf(member: MemberLayout): string {
  return `\`${member.field.spelling}\``;
}

function elementOf(member: MemberLayout): string {
  return `\`${member.field.spelling.replace(/\s*\[.*/, "")}\``;
}

/** Why their types take different numbers of bytes. */
export function typeCause({ device, host, member, hostMember }: Difference & Members): Cause {
  const [element, hostElement] = [innermostElement(member.field.type), innermostElement(hostMember.field.type)];
  const [size = 0, hostSize = 0] = [sizeOn(element, device.target), sizeOn(hostElement, host.target)];
  const lacksALane = hostMember.size * 4 === member.size * 3;
  if (element.kind === "vector" && element.lanes === 3 && lacksALane) {
    const because =
      `a \`${describeType(element)}\` takes ${size} bytes, as four lanes do, ` +
      `and the host's ${quoted(hostMember)} is a ${typeOf(hostMember)} with only three`;
    return { kind: "three-lanes", because, remedy: `Give the host's ${quoted(hostMember)} a fourth lane.` };
  }
  if (hostElement.kind === "scalar" && /^u?long$/.test(hostElement.name) && hostSize === 4 && size === 8) {
    const because = `\`${describeType(hostElement)}\` has only 32 bits there`;
    return { kind: "scalar-width", because, remedy: `Use \`cl_${hostElement.name}\` on the host.` };
  }
  const isScalar = (type: BareType): boolean => ["scalar", "enum", "pointer"].includes(type.kind);
  const differsInScalars =
    isScalar(element) && isScalar(hostElement) && size !== hostSize && member.size !== hostMember.size;
  const kind = differsInScalars ? "scalar-width" : "other-type";
  if (member.field.spelling === hostMember.field.spelling) {
    const because = `${typeOf(member)} takes ${bytes(member.size)} in the kernel and ${hostMember.size} on the host`;
    return { kind, because, remedy: "Use a type that has one size on both sides." };
  }
  const because = `the kernel declares ${quoted(member)} as ${typeOf(member)} and the host as ${typeOf(hostMember)}`;
  return { kind, because, remedy: `Give ${quoted(member)} the same type on both sides.` };
}

/** Why the two sides align one member differently. */
export function alignmentCause(difference: Difference & Members): Cause {
  const { device, host, member, hostMember } = difference;
  const byType = typeCause(difference);
  if (byType.kind === "scalar-width") return byType;
  const isPacked = ({ alignedBy }: MemberLayout): boolean => alignedBy === "packed" || alignedBy === "pragma-pack";
  const hostIsLower = hostMember.align < member.align;
  if (hostIsLower && isPacked(hostMember)) return hostPackingCause(hostMember);
  if (!hostIsLower && isPacked(member)) {
    const because = "only the kernel's struct is packed that tightly";
    return { kind: "packing", because, remedy: "Remove the packing, or pack both sides alike." };
  }
  if (!hostIsLower) {
    const because = `the host aligns its ${typeOf(hostMember)} to ${bytes(hostMember.align)} and the kernel to ${member.align}`;
    return { kind: "alignment", because, remedy: "Give it the same alignment on both sides." };
  }

  const remedy =
    byType.kind === "three-lanes"
      ? `${alignRemedy(host, member.align)} Give it a fourth lane too.`
      : alignRemedy(host, member.align);
  const inner = member.alignedBy === "type" ? innerLayouts(difference, { device, host }) : undefined;
  const strictest = inner && strictestPair(inner.device, inner.host);
  if (inner && strictest && strictest.member.align === member.align) {
    return alignmentCause({ ...inner, ...strictest, kind: "offset" });
  }
  return { kind: "alignment", because: alignmentClause(member, hostMember, host), remedy };
}

function hostPackingCause({ owner, alignedBy }: MemberLayout): Cause {
  const { packsByDefault, noun, packSetting = "#pragma pack(N)" } = owner.scheme ?? {};
  if (packsByDefault)
    return { kind: "packing", because: packsByDefault, remedy: `Give the ${noun} the kernel's offsets.` };
  const pragma = `\`${packSetting.replace(/\bN\b/, String(owner.pack))}\``;
  const because = alignedBy === "packed" ? "only the host's struct is packed" : `${pragma} applies on the host`;
  return { kind: "packing", because, remedy: "Remove the packing, or pack both sides alike." };
}

function alignRemedy({ record }: RecordLayout, align: number): string {
  const { scheme } = record;
  if (scheme)
    return scheme.sizeSetting
      ? `Give the ${scheme.noun} the kernel's offsets and size.`
      : "Add padding fields on the host.";
  return `Align the host's member with \`${record.language === "c" ? "_Alignas" : "alignas"}(${align})\`, or pad it.`;
}

function alignmentClause(member: MemberLayout, hostMember: MemberLayout, host: RecordLayout): string {
  const abi = abiOf(host.target);
  const type = libraryTypeWithin(hostMember, host);
  const limit = bytes(hostMember.align);
  if (type.kind === "library" && type.name.startsWith("cl_") && abi.algorithm === "microsoft") {
    return `${abi.compiler === "msvc" ? "MSVC" : "clang-cl"} aligns \`${type.name}\` to ${limit}`;
  }
  const element = elementOf(hostMember);
  if (type.kind === "scalar" && member.align === 8 && abi.wideAlign === 4 && sizeOn(type, host.target) === 8) {
    return `32-bit x86 Linux aligns ${element} to ${limit}`;
  }
  if (member.field.spelling === hostMember.field.spelling && member.alignedBy === "type") {
    return `the kernel's ${elementOf(member)} is aligned to ${bytes(member.align)} and the host's to ${hostMember.align}`;
  }
  const subject = member.alignedBy === "attribute" ? quoted(member) : elementOf(member);
  return `the kernel aligns ${subject} to ${bytes(member.align)} and the host aligns ${typeOf(hostMember)} to ${hostMember.align}`;
}

/** Looks through a struct that only wraps one member. */
function libraryTypeWithin(member: MemberLayout, { target }: RecordLayout): BareType {
  const record = recordIn(member.field.type);
  const layout = record && layoutOf(record, target);
  const only = layout?.kind === "known" && layout.members.length === 1 ? layout.members[0] : undefined;
  return innermostElement((only ?? member).field.type);
}

/** The member that gives the stricter side its alignment, with the other side's member at that place. */
export function strictestPair(device: RecordLayout, host: RecordLayout): Members | undefined {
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
