// Record layout for OpenCL devices, Linux, macOS and MinGW, after section 2.4 of the Itanium C++ ABI.
// The vtable pointer or the primary base comes first, then the other bases, then the members. Each goes at the first
// aligned offset after the data so far, which may lie in the tail padding of a base that is not plain old data.
import { type Unknown, unknown } from "../base/unknown";
import { withoutAliases } from "../model/types";
import { isPodMember, takesNoSpace } from "./class-traits";
import { EmptyClasses } from "./empty-classes";
import { isLibraryClass } from "./library-measure";
import { alignUp } from "./scalars";
import { type Answer, type BasePart, type FieldPart, type Parts, type Placement, type Slot, slotFor } from "./shape";
import type { Abi } from "./targets";

export function placeItanium(parts: Parts, abi: Abi): Placement | Unknown {
  const { record, traits, bases, fields } = parts;
  const packedBitField = fields.find(({ field }) => field.bitWidth !== undefined && (field.packed || record.packed));
  if (packedBitField && abi.compiler === "mingw") {
    return unknown("gcc and clang lay out packed bit-fields differently for MinGW", packedBitField.field.place);
  }
  const loose = new ItaniumRecord(parts, abi, true).place();
  const isSettled =
    traits.keepsTail !== "unsettled" &&
    [...bases, ...fields].every(({ shape }) => !shape || shape.asPart.tightBaseSize === undefined);
  if (isSettled) return loose;

  const tight = new ItaniumRecord(parts, abi, false).place();
  if (!isSamePlacement(loose, tight)) {
    const reason = "it holds a class whose padding is reused or kept depending on the compiler and the C++ version";
    return unknown(reason, record.place);
  }
  return { ...loose, asPart: { ...loose.asPart, tightBaseSize: tight.asPart.baseSize } };
}

function isSamePlacement(a: Placement, b: Placement): boolean {
  return (
    a.size === b.size &&
    a.align === b.align &&
    a.slots.every((slot, index) => slot.bitOffset === b.slots[index]?.bitOffset) &&
    [...a.baseOffsets].every(([base, offset]) => b.baseOffsets.get(base) === offset)
  );
}

class ItaniumRecord {
  /** The end of the data so far. What follows is free for the next part. */
  private dataSize: number = 0;
  /** The end of the empty classes, which hold no data. */
  private emptyEnd: number = 0;
  private paddedEnd: number = 0;
  private align: number;
  /** The bits before `dataSize` that the next bit-field may use. */
  private freeBits: number = 0;
  /** The size of the open bit-field unit, under Microsoft's rules. */
  private unitSize: number = 0;
  private readonly empties: EmptyClasses = new EmptyClasses();
  private readonly pack: number;
  private readonly isUnion: boolean;

  constructor(
    private readonly parts: Parts,
    private readonly abi: Abi,
    private readonly unsettledIsPod: boolean,
  ) {
    this.align = parts.record.aligned ?? 1;
    this.pack = parts.record.pack ?? Infinity;
    this.isUnion = parts.record.keyword === "union";
  }

  place(): Placement {
    const { record, traits, bases, fields } = this.parts;
    const primary = bases.find((base) => base.shape.traits.isDynamic);
    const hasOwnVtable = traits.isDynamic && !primary;
    if (hasOwnVtable) {
      this.dataSize = this.abi.pointerSize;
      this.raiseAlign(record.packed ? 1 : Math.min(this.abi.pointerSize, this.pack));
    }
    const ordered = primary ? [primary, ...bases.filter((base) => base !== primary)] : bases;
    const baseOffsets = new Map(ordered.map((base) => [base, this.placeBase(base)]));
    const slots = fields.map((part) => {
      const width = part.field.bitWidth;
      if (width === undefined) return this.placeField(part);
      return this.abi.bitFields === "microsoft" ? this.placeUnitBits(part, width) : this.placeBits(part, width);
    });

    const unpadded = Math.max(this.dataSize, this.emptyEnd);
    const size = alignUp(Math.max(unpadded, this.paddedEnd, traits.isEmpty ? 1 : 0), this.align);
    const keepsTail = this.settle(traits.keepsTail);
    if (traits.isEmpty) this.empties.addOne(record, 0);
    const asPart = { baseSize: keepsTail ? size : unpadded, empties: this.empties.nearStart() };
    return { size, align: this.align, hasOwnVtable, baseOffsets, slots, asPart };
  }

  private settle(answer: Answer): boolean {
    return answer === "unsettled" ? this.unsettledIsPod : answer;
  }

  private raiseAlign(align: number): void {
    this.align = Math.max(this.align, align);
  }

  private sizeAsBase({ asPart }: BasePart["shape"]): number {
    return this.unsettledIsPod ? asPart.baseSize : (asPart.tightBaseSize ?? asPart.baseSize);
  }

  private placeBase({ shape }: BasePart): number {
    const isFree = shape.traits.isEmpty && !this.empties.collides(shape, 0);
    const align = isFree ? shape.align : Math.min(shape.align, this.pack);
    let offset = isFree ? 0 : alignUp(this.dataSize, align);
    while (this.empties.collides(shape, offset)) offset += align;
    this.empties.add(shape, offset);
    if (shape.traits.isEmpty) this.emptyEnd = Math.max(this.emptyEnd, offset + shape.size);
    else this.dataSize = offset + this.sizeAsBase(shape);
    this.raiseAlign(align);
    return offset;
  }

  /** A packed struct leaves a member of a class that is not plain old data alone, except on macOS. */
  private packs(part: FieldPart): boolean {
    if (part.field.packed) return true;
    if (!this.parts.record.packed) return false;
    const type = withoutAliases(part.field.type);
    if ((type.kind !== "record" && !isLibraryClass(part.field.type)) || this.abi.os === "macos") return true;
    return (type.kind === "record" && type.packed === true) || this.settle(isPodMember(part));
  }

  private placeField(part: FieldPart): Slot {
    const { field, footprint, shape } = part;
    const isPacked = this.packs(part);
    const align = Math.min(Math.max(isPacked ? 1 : footprint.align, field.aligned ?? 1), this.pack);
    const isFree = takesNoSpace(part, this.abi);
    let offset = this.isUnion || isFree ? 0 : alignUp(this.dataSize, align);
    if (shape) {
      while (!this.isUnion && this.empties.collides(shape, offset, footprint.size)) {
        offset = Math.max(offset + align, alignUp(this.dataSize, align));
      }
      this.empties.add(shape, offset, footprint.size);
    }
    if (isFree) {
      this.emptyEnd = Math.max(this.emptyEnd, offset + footprint.size);
    } else {
      const lendsTail = shape && field.noUniqueAddress && withoutAliases(field.type).kind === "record";
      this.dataSize = Math.max(this.dataSize, offset + (lendsTail ? this.sizeAsBase(shape) : footprint.size));
      this.paddedEnd = Math.max(this.paddedEnd, offset + footprint.size);
    }
    this.freeBits = this.unitSize = 0;
    this.raiseAlign(align);
    return slotFor(part, offset * 8, align, isPacked);
  }

  /** A bit-field follows the last one, unless it would then straddle a unit of its type. */
  private placeBits(part: FieldPart, width: number): Slot {
    const { field, footprint } = part;
    const isPacked = field.packed === true || this.parts.record.packed === true;
    const natural = Math.max(footprint.align, field.aligned ?? 1);
    let align = natural;
    if (width > 0 && this.pack !== Infinity) align = Math.min(natural, this.pack);
    else if (width > 0 && isPacked) align = field.aligned ?? 1;

    let bit = this.isUnion ? 0 : this.dataSize * 8 - this.freeBits;
    const mayStraddle = this.pack !== Infinity || (isPacked && !field.aligned);
    const straddles = (bit % (align * 8)) + width > footprint.size * 8;
    if (width === 0 || (straddles && !mayStraddle)) bit = alignUp(bit, align * 8);
    else if (field.aligned && field.aligned <= this.pack) bit = alignUp(bit, field.aligned * 8);

    this.dataSize = Math.max(this.dataSize, Math.ceil((bit + width) / 8));
    this.freeBits = this.dataSize * 8 - bit - width;
    if (field.name !== "" || this.abi.bitFields === "arm") this.raiseAlign(align);
    return slotFor(part, bit, align, isPacked);
  }

  /** MinGW: a bit-field takes a whole unit of its type, which only neighbours of the same size share. */
  private placeUnitBits(part: FieldPart, width: number): Slot {
    const { size } = part.footprint;
    const isIgnored = width === 0 && this.unitSize === 0;
    const natural = Math.max(isIgnored ? 1 : size, part.field.aligned ?? 1);
    const limit = width > 0 ? this.pack : Infinity;
    const align = this.isUnion ? 1 : Math.min(natural, limit);
    this.raiseAlign(align);
    if (this.isUnion) {
      this.dataSize = Math.max(this.dataSize, width > 0 ? size : 1);
      return slotFor(part, 0, align, false);
    }
    if (this.unitSize !== size || this.freeBits < width) this.freeBits = 0;
    let bit = this.dataSize * 8 - this.freeBits;
    if (width === 0 || this.freeBits === 0) {
      bit = alignUp(bit, align * 8);
      this.unitSize = width > 0 ? size : 0;
      this.dataSize = bit / 8 + this.unitSize;
      this.freeBits = this.unitSize * 8;
    }
    this.freeBits -= width;
    return slotFor(part, bit, align, false);
  }
}
