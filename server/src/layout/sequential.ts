// Lays members out one after another: C's rules without its corner cases, or offsets and a size given outright.
import { type Unknown, unknown } from "../base/unknown";
import { alignUp } from "./scalars";
import { type BasePart, type Parts, type Placement, type Slot, slotFor } from "./shape";

export function placeSequentially({ record, bases, fields }: Parts): Placement | Unknown {
  const bitField = fields.find(({ field }) => field.bitWidth !== undefined);
  if (bitField)
    return unknown(`${record.language} places bit-fields differently from version to version`, bitField.field.place);

  let end = 0;
  let align = record.aligned ?? 1;
  const baseOffsets = new Map<BasePart, number>();
  for (const base of bases) {
    baseOffsets.set(base, end);
    end += base.shape.size;
    align = Math.max(align, base.shape.align);
  }
  const slots = fields.map((part): Slot => {
    const { field, footprint } = part;
    const fieldAlign = record.packed ? 1 : Math.min(footprint.align, record.pack ?? Infinity);
    const offset = field.offset ?? (record.keyword === "union" ? 0 : alignUp(end, fieldAlign));
    end = Math.max(end, offset + footprint.size);
    align = Math.max(align, fieldAlign);
    const slot = slotFor(part, offset * 8, fieldAlign, record.packed === true);
    return field.offset === undefined ? slot : { ...slot, alignedBy: "given-offset" };
  });
  const size =
    record.size === undefined ? alignUp(end, align) : Math.max(record.size, record.scheme?.sizeIsLeast ? end : 0);
  if (size < end)
    return unknown(
      `its \`${record.scheme?.sizeSetting ?? "size"}\` of ${size} is less than the ${end} bytes of its fields`,
      record.place,
    );
  return { size, align, hasOwnVtable: false, baseOffsets, slots, asPart: { baseSize: size } };
}
