// Record layout for MSVC and clang-cl. It differs from the Itanium ABI in these ways:
// alignment from an attribute survives packing; a base keeps its tail padding, save what `alignas` on it added;
// neighbouring empty bases are kept a byte apart; and the vtable pointer is pushed in front of everything afterwards.
import { isCpp, type Type, withoutAliases } from "../model/types";
import { isLibraryClass } from "./library-measure";
import { alignUp } from "./scalars";
import { type BasePart, type FieldPart, type Parts, type Placement, type Shape, type Slot, slotFor } from "./shape";
import type { Abi } from "./targets";

export function placeMicrosoft(parts: Parts, abi: Abi): Placement {
  return new MicrosoftRecord(parts, abi).place();
}

function holdsLibraryClass(type: Type): boolean {
  for (let bare = withoutAliases(type); bare.kind === "array" && !isLibraryClass(type); bare = withoutAliases(type)) {
    type = bare.element;
  }
  return isLibraryClass(type);
}

class MicrosoftRecord {
  private size: number = 0;
  private align: number = 1;
  private requiredAlign: number = 1;
  private endsWithEmpty: boolean = false;
  /** The size of the open bit-field unit, or 0. */
  private unitSize: number = 0;
  private freeBits: number = 0;
  private readonly pack: number;
  private readonly isUnion: boolean;

  constructor(
    private readonly parts: Parts,
    private readonly abi: Abi,
  ) {
    const { packed, pack = Infinity, keyword } = parts.record;
    // A `#pragma pack` above the pointer's size is ignored.
    const pragmaPack = pack <= abi.pointerSize ? pack : Infinity;
    this.pack = packed ? 1 : pragmaPack;
    this.isUnion = keyword === "union";
  }

  place(): Placement {
    const { record, traits, bases, fields } = this.parts;
    const dynamicBases = bases.filter((base) => base.shape.traits.isDynamic);
    const ordered = [...dynamicBases, ...bases.filter((base) => !base.shape.traits.isDynamic)];
    const placedBases = ordered.map((base, index) => [base, this.placeBase(base, ordered[index - 1]?.shape)] as const);
    const placedFields = fields.map((part) => this.placeField(part));

    const hasOwnVtable = traits.isDynamic && dynamicBases.length === 0;
    const shift = hasOwnVtable ? alignUp(this.abi.pointerSize, Math.max(this.align, this.requiredAlign)) : 0;
    if (hasOwnVtable) this.align = Math.max(this.align, Math.min(this.abi.pointerSize, this.pack));
    const baseSize = alignUp(this.size + shift, isCpp(record) ? Math.min(this.align, this.pack) : this.align);

    const requiredAlign = Math.max(this.requiredAlign, record.aligned ?? 1);
    const align = Math.max(this.align, requiredAlign);
    const size = alignUp(baseSize, Math.max(Math.min(align, this.pack), requiredAlign));
    const emptySize = isCpp(record) ? 1 : 4;
    const countsAsEmpty = size === 0 && !(record.emptyBases && traits.isEmpty);
    return {
      size: size || (requiredAlign >= emptySize ? align : emptySize),
      align,
      hasOwnVtable,
      baseOffsets: new Map(placedBases.map(([base, offset]) => [base, offset + shift])),
      slots: placedFields.map((slot) => (shift === 0 ? slot : { ...slot, bitOffset: slot.bitOffset + shift * 8 })),
      asPart: {
        baseSize,
        requiredAlign,
        leadsWithEmpty: countsAsEmpty || ordered[0]?.shape.asPart.leadsWithEmpty,
        endsWithEmpty: countsAsEmpty || this.endsWithEmpty,
      },
    };
  }

  private placeBase({ shape }: BasePart, previous: Shape | undefined): number {
    const { baseSize, requiredAlign = 1, leadsWithEmpty, endsWithEmpty = false } = shape.asPart;
    const foldsEmptyBases = this.parts.record.emptyBases === true;
    if (previous?.asPart.endsWithEmpty && leadsWithEmpty && !foldsEmptyBases) this.size++;
    const align = Math.min(shape.align, this.pack);
    this.align = Math.max(this.align, align);
    this.requiredAlign = Math.max(this.requiredAlign, requiredAlign);
    this.endsWithEmpty = endsWithEmpty;
    if (foldsEmptyBases && shape.traits.isEmpty && baseSize === 0) return 0;
    const offset = alignUp(this.size, Math.max(align, requiredAlign));
    this.size = offset + baseSize;
    return offset;
  }

  private placeField(part: FieldPart): Slot {
    const { field, footprint, bareAlign, innerRequiredAlign = 1, shape } = part;
    const required = Math.max(field.aligned ?? 1, footprint.requiredAlign ?? 1, innerRequiredAlign);
    const align = Math.max(field.packed ? 1 : Math.min(bareAlign, this.pack), required);
    const isPacked = field.packed === true || this.parts.record.packed === true;
    if (field.bitWidth !== undefined) {
      return slotFor(part, this.placeBits(field.bitWidth, footprint.size, align), align, isPacked);
    }
    this.unitSize = 0;
    this.requiredAlign = Math.max(this.requiredAlign, required);
    if (shape || holdsLibraryClass(field.type)) this.endsWithEmpty = shape?.asPart.endsWithEmpty === true;
    this.align = Math.max(this.align, align);
    const offset = this.isUnion ? 0 : alignUp(this.size, align);
    this.size = Math.max(this.size, offset + footprint.size);
    return slotFor(part, offset * 8, align, isPacked);
  }

  private placeBits(width: number, typeSize: number, align: number): number {
    if (width === 0 && this.unitSize === 0) return this.isUnion ? 0 : this.size * 8;
    const fits = width > 0 && this.unitSize === typeSize && width <= this.freeBits;
    this.unitSize = width > 0 ? typeSize : 0;
    if (this.isUnion) {
      this.size = Math.max(this.size, typeSize);
      return 0;
    }
    if (!fits) {
      this.size = alignUp(this.size, align) + this.unitSize;
      this.align = Math.max(this.align, align);
      this.freeBits = this.unitSize * 8;
    }
    this.freeBits -= width;
    return this.size * 8 - this.freeBits - width;
  }
}
