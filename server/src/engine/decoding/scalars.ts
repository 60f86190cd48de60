// Opens a struct into its scalars on one target. Offsets count from the start of the outermost struct.
import { Budget } from "../../base/budget";
import { groupBy } from "../../base/collections";
import { dumpLimits } from "../../base/limits/dumps";
import { holdsData } from "../../layout/comparison/member-names";
import { glmRows } from "../../layout/library-measure";
import { layoutOf, sizeOn } from "../../layout/measure";
import { abiOf } from "../../layout/targets";
import { describeType } from "../../model/describe";
import type { MemberLayout, RecordLayout } from "../../model/layout";
import type { Target } from "../../model/targets";
import type { EnumType, Field, LibraryType, ScalarType, Type } from "../../model/types";
import { withoutAliases } from "../../model/types";
import { isFloating } from "../../model/vectors";

export interface Scalar {
  readonly kind: "scalar";
  readonly path: string;
  readonly type: string;
  readonly offset: number;
  readonly size: number;
  /** `raw` is a pointer, or bytes that are no number. */
  readonly encoding: "signed" | "unsigned" | "floating" | "raw";
  /** For a bit-field. `shift` counts from the first bit of the byte at `offset`. */
  readonly bits?: { readonly shift: number; readonly width: number };
  /** It lies in a member that is named like padding. */
  readonly isPadding: boolean;
}

interface Extent {
  readonly offset: number;
  readonly size: number;
}

export interface Member {
  readonly field: Field;
  readonly part: Part;
}

export type Part =
  | Scalar
  | (Extent & { readonly kind: "record"; readonly members: readonly Member[] })
  | (Extent & { readonly kind: "sequence"; readonly items: readonly Part[] });

type Position = Pick<Scalar, "path" | "offset" | "isPadding" | "bits">;

export function scalarsIn(part: Part): Scalar[] {
  if (part.kind === "scalar") return [part];
  return (part.kind === "record" ? part.members.map((member) => member.part) : part.items).flatMap(scalarsIn);
}

/** The host headers store a half as a 16-bit integer. */
function isHalfAlias(type: Type): boolean {
  for (; type.kind === "alias"; type = type.target) if (/^(cl_half|GLhalf)$/.test(type.name)) return true;
  return false;
}

function laneName(lane: number, lanes: number): string {
  if (lanes <= 4) return `.${"xyzw".charAt(lane)}`;
  return lanes <= 16 ? `.s${lane.toString(16)}` : `[${lane}]`;
}

class Opener {
  readonly budget: Budget = new Budget(dumpLimits.valuesInElement);

  constructor(
    private readonly target: Target,
    private readonly readPadding: readonly string[],
  ) {}

  record(layout: RecordLayout, at: Position): Part {
    const namesakes = groupBy(layout.members, ({ field }) => [field.name]);
    const nameOf = ({ field, owner }: MemberLayout): string =>
      owner !== layout.record && namesakes.get(field.name)?.[1] ? `${owner.name}::${field.name}` : field.name;
    const members: Member[] = [];
    for (const member of layout.members) {
      if (this.budget.isExhausted) break;
      const { field, bits } = member;
      const position: Position = {
        path: at.path === "" ? nameOf(member) : `${at.path}.${nameOf(member)}`,
        offset: at.offset + (bits ? Math.floor(bits.offset / 8) : member.offset),
        isPadding: at.isPadding || !(holdsData(member) || this.readPadding.includes(field.name)),
        bits: bits && { shift: bits.offset % 8, width: bits.width },
      };
      members.push({ field, part: this.open(field.type, position) });
    }
    return { kind: "record", offset: at.offset, size: layout.size, members };
  }

  private sizeOf(type: Type): number {
    return sizeOn(type, this.target) ?? 0;
  }

  private open(type: Type, at: Position): Part {
    const bare = withoutAliases(type);
    switch (bare.kind) {
      case "scalar":
        return this.scalar(type, at, isHalfAlias(type) ? "floating" : this.encodingOf(bare));
      case "enum":
        return this.scalar(type, at, this.enumEncoding(bare));
      case "vector":
        return this.lanes(bare.element, bare.lanes, this.sizeOf(type), at, laneName);
      case "library":
        return this.library(bare, at);
      case "array": {
        const stride = this.sizeOf(bare.element);
        const length = typeof bare.length === "number" && stride > 0 ? bare.length : 0;
        return this.sequence(length, stride * length, at, (index) =>
          this.open(bare.element, { ...at, path: `${at.path}[${index}]`, offset: at.offset + index * stride }),
        );
      }
      case "record": {
        const layout = layoutOf(bare, this.target);
        if (layout.kind === "known" && layout.members.length > 0) return this.record(layout, at);
        return this.sequence(0, this.sizeOf(type), at, () => this.scalar(type, at, "raw"));
      }
      default:
        return this.scalar(type, at, "raw");
    }
  }

  private sequence(length: number, size: number, { offset }: Position, itemAt: (index: number) => Part): Part {
    const items: Part[] = [];
    // An item without scalars costs time too.
    if (length === 0) this.budget.spend();
    while (items.length < length && !this.budget.isExhausted) items.push(itemAt(items.length));
    return { kind: "sequence", offset, size, items };
  }

  private lanes(element: ScalarType, lanes: number, size: number, at: Position, name: typeof laneName): Part {
    const stride = this.sizeOf(element);
    return this.sequence(lanes, size, at, (lane) =>
      this.open(element, { ...at, path: at.path + name(lane, lanes), offset: at.offset + lane * stride }),
    );
  }

  private library(type: LibraryType, at: Position): Part {
    const { element, lanes } = type;
    if (type.role !== "numbers" || !element || !lanes) return this.scalar(type, at, "raw");
    const size = this.sizeOf(type);
    const byIndex = (lane: number): string => `[${lane}]`;
    const rows = glmRows(type);
    // Libraries store the parts of a matrix or a quaternion in different orders, so those get no letters.
    if (!rows)
      return this.lanes(element, lanes, size, at, /mat|quat|complex|\dx\d/i.test(type.name) ? byIndex : laneName);
    const stride = (size * rows) / lanes;
    return this.sequence(lanes / rows, size, at, (column) => {
      const position = { ...at, path: at.path + byIndex(column), offset: at.offset + column * stride };
      return this.lanes(element, rows, stride, position, byIndex);
    });
  }

  private scalar(type: Type, at: Position, encoding: Scalar["encoding"]): Scalar {
    this.budget.spend();
    const size = at.bits ? Math.ceil((at.bits.shift + at.bits.width) / 8) : this.sizeOf(type);
    // The formats of a wide `long double` differ from one CPU to the next.
    const isWide = encoding === "floating" && size > 8;
    const spelling = describeType(type) + (at.bits ? `:${at.bits.width}` : "");
    return { kind: "scalar", ...at, type: spelling, size, encoding: isWide ? "raw" : encoding };
  }

  private encodingOf(type: ScalarType): Scalar["encoding"] {
    if (isFloating(type)) return "floating";
    const isUnsigned =
      type.name === "char" ? !abiOf(this.target).charIsSigned : /^(u|bool|size_t|wchar_t)/.test(type.name);
    return isUnsigned ? "unsigned" : "signed";
  }

  /** GCC and clang make an enum unsigned unless it has a negative value. MSVC never does. */
  private enumEncoding({ underlying, range }: EnumType): Scalar["encoding"] {
    const declared = underlying && withoutAliases(underlying);
    if (declared?.kind === "scalar") return this.encodingOf(declared);
    return abiOf(this.target).algorithm !== "microsoft" && "min" in range && range.min >= 0n ? "unsigned" : "signed";
  }
}

export interface OpenedStruct {
  readonly root: Part;
  readonly scalars: readonly Scalar[];
  /** It has more scalars than the limit, and these are the first. */
  readonly isCut: boolean;
}

export function openStruct(layout: RecordLayout, readPadding: readonly string[] = []): OpenedStruct {
  const opener = new Opener(layout.target, readPadding);
  const root = opener.record(layout, { path: "", offset: 0, isPadding: false });
  return { root, scalars: scalarsIn(root), isCut: opener.budget.isExhausted };
}
