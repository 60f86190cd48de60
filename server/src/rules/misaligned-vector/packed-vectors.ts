// Finds the first vector in a struct that packing has put at an address which is no multiple of its alignment.
import { layoutOf, measure } from "../../layout/measure";
import { remember } from "../../base/collections";
import type { MemberLayout, RecordLayout } from "../../model/layout";
import type { DeviceTarget } from "../../model/targets";
import { innermostElement, withoutAliases, type RecordType, type Type, type VectorType } from "../../model/types";
import { holdsVector } from "../../model/vector-holders";

export interface PlacedVector {
  readonly vector: VectorType;
  readonly align: number;
  readonly offset: number;
  /** From the struct, such as `bounds.low` or `corners[0]`. */
  readonly path: string;
  /** The struct's own member that holds it. */
  readonly member: MemberLayout;
}

type Leaf = Omit<PlacedVector, "member">;

export interface Misplaced {
  readonly layout: RecordLayout;
  /** Those that are off in the first element of an array, or else those that are off in the second. */
  readonly vectors: readonly PlacedVector[];
  readonly isInLaterElements: boolean;
}

const vectorsByLayout: WeakMap<RecordLayout, readonly PlacedVector[]> = new WeakMap();

function isOff({ offset, align }: Leaf): boolean {
  return offset % align !== 0;
}

/** The vector within a member's type that is hardest to please. A named struct answers for its own faults. */
function leafOf(type: Type, target: DeviceTarget, isElement: boolean = false): Leaf | undefined {
  const bare = withoutAliases(type);
  const measured = measure(bare.kind === "array" ? bare.element : type, target);
  if (measured.kind !== "known" || !holdsVector(type)) return undefined;
  // A typedef that lowers a vector's alignment asks the compiler for unaligned access.
  if (bare.kind === "vector")
    return { vector: bare, align: Math.min(measured.align, measured.size), offset: 0, path: "" };
  if (bare.kind === "array") {
    const first = leafOf(bare.element, target, true);
    const drifts = first && !isOff(first) && measured.size % first.align !== 0 && bare.length !== 1;
    return (
      first && {
        ...first,
        offset: first.offset + (drifts ? measured.size : 0),
        path: `[${drifts ? 1 : 0}]${first.path}`,
      }
    );
  }
  const layout = bare.kind === "record" ? layoutOf(bare, target) : undefined;
  if (layout?.kind !== "known") return undefined;
  const own = layout.record.name === "" ? undefined : misplacedVectors(layout.record, target);
  if (own && (isElement || !own.isInLaterElements)) return undefined;
  const vectors = vectorsIn(layout, target);
  const leaf = vectors.find(isOff) ?? vectors.toSorted((a, b) => b.align - a.align)[0];
  return leaf && { ...leaf, path: `.${leaf.path}` };
}

function vectorsIn(layout: RecordLayout, target: DeviceTarget): readonly PlacedVector[] {
  return remember(vectorsByLayout, layout, () =>
    layout.members.flatMap((member) => {
      const { name, type } = member.field;
      const leaf = innermostElement(type).kind === "scalar" ? undefined : leafOf(type, target);
      return leaf ? { ...leaf, offset: member.offset + leaf.offset, path: name + leaf.path, member } : [];
    }),
  );
}

export function misplacedVectors(record: RecordType, target: DeviceTarget): Misplaced | undefined {
  const layout = holdsVector(record) ? layoutOf(record, target) : undefined;
  if (layout?.kind !== "known") return undefined;
  const all = vectorsIn(layout, target);
  const isInLaterElements = !all.some(isOff);
  const vectors = all.filter(isInLaterElements ? ({ align }) => layout.size % align !== 0 : isOff);
  return vectors.length > 0 ? { layout, vectors, isInLaterElements } : undefined;
}
