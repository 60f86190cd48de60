// Turns an algorithm's offsets into the layout that users see: one flat member list, and the reason for each gap.
import type { Padding, MemberLayout } from "../model/layout";
import type { Parts, Placement, Shape } from "./shape";
import type { Abi } from "./targets";

export function assemble(parts: Parts, placement: Placement, abi: Abi, depth: number): Shape {
  const { record, traits } = parts;
  const { size, align, asPart } = placement;
  const members: MemberLayout[] = [];
  const vtables = placement.hasOwnVtable ? [0] : [];
  for (const base of parts.bases) {
    const offset = placement.baseOffsets.get(base) ?? 0;
    for (const member of base.shape.members) members.push(moved(member, offset));
    for (const vtable of base.shape.vtables) vtables.push(offset + vtable);
  }
  for (const { part, bitOffset, align, alignedBy } of placement.slots) {
    const { field, footprint, shape } = part;
    const offset = Math.floor(bitOffset / 8);
    if (field.name === "") {
      for (const member of shape?.members ?? []) members.push(moved(member, offset));
    } else if (field.bitWidth === undefined) {
      members.push({ field, owner: record, offset, size: footprint.size, align, alignedBy });
    } else {
      const bits = { offset: bitOffset, width: field.bitWidth };
      const size = Math.ceil((bitOffset + bits.width) / 8) - offset;
      members.push({ field, owner: record, offset, size, align, alignedBy, bits });
    }
  }
  const gaps = gapsBetween(members, vtables, placement, abi);
  return { kind: "known", record, target: abi.target, size, align, members, gaps, depth, vtables, traits, asPart };
}

function moved(member: MemberLayout, by: number): MemberLayout {
  if (by === 0) return member;
  const bits = member.bits && { offset: member.bits.offset + by * 8, width: member.bits.width };
  return { ...member, offset: member.offset + by, bits };
}

function gapsBetween(members: MemberLayout[], vtables: number[], { size }: Placement, abi: Abi): Padding[] {
  const pointers = vtables.map((offset): Padding => ({ offset, size: abi.pointerSize, why: "vtable" }));
  const gaps: Padding[] = [];
  let end = 0;
  for (const item of [...pointers, ...members].sort((a, b) => a.offset - b.offset)) {
    if (item.offset > end) gaps.push({ offset: end, size: item.offset - end, why: "alignment" });
    if ("why" in item) gaps.push(item);
    end = Math.max(end, item.offset + item.size);
  }
  if (size > end) gaps.push({ offset: end, size: size - end, why: "tail" });
  return gaps;
}
