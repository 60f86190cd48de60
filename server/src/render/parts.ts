// What lies at a given byte of a type, down to the lanes of a vector.
import { layoutOf, sizeOn } from "../layout/measure";
import type { RecordLayout } from "../model/layout";
import type { Target } from "../model/targets";
import { isUnknown } from "../base/unknown";
import { type Type, withoutAliases } from "../model/types";

/** The equal parts of an array or a vector. Bytes after the last are a 3-vector's spare lane. */
export interface Series {
  readonly element: Type;
  readonly stride: number;
  readonly count: number;
  readonly isVector: boolean;
  /** `.x`, `.s7` or `[3]`. */
  suffix(index: number): string;
}

export function seriesOf(type: Type, size: number, target: Target): Series | undefined {
  const bare = withoutAliases(type);
  if (bare.kind !== "array" && bare.kind !== "vector" && bare.kind !== "library") return undefined;
  const { element } = bare;
  const stride = sizeOn(element, target);
  if (!element || !stride) return undefined;
  const slots = Math.floor(size / stride);
  const count = bare.kind !== "array" && bare.lanes === 3 ? 3 : slots;
  const suffix = (index: number): string => {
    if (bare.kind !== "array" && slots <= 4) return `.${"xyzw".charAt(index)}`;
    return bare.kind === "vector" ? `.s${index.toString(16)}` : `[${index}]`;
  };
  return { element, stride, count, isVector: bare.kind !== "array", suffix };
}

export function recordLayoutOf(type: Type, target: Target): RecordLayout | undefined {
  const bare = withoutAliases(type);
  const layout = bare.kind === "record" ? layoutOf(bare, target) : undefined;
  return isUnknown(layout) ? undefined : layout;
}

export interface Leaf {
  /** `origin.x`, `lights[2].power`. Empty for padding. */
  readonly path: string;
  readonly offset: number;
  readonly size: number;
  /** The unused fourth lane of a 3-vector. */
  readonly isSpare: boolean;
}

/** The scalar, lane or padding that holds a byte of the struct. In a union, a preferred member, or else the first. */
export function leafAt(layout: RecordLayout, byte: number, preferred: readonly string[]): Leaf {
  let leaf: Leaf = { path: "", offset: 0, size: layout.size, isSpare: false };
  for (let type: Type = layout.record; ;) {
    const within = byte - leaf.offset;
    const holds = ({ offset, size }: { offset: number; size: number }): boolean =>
      offset <= within && within < offset + size;
    const record = recordLayoutOf(type, layout.target);
    if (record) {
      const members = record.members.filter(holds);
      const member = members.find(({ field }) => preferred.includes(field.name)) ?? members[0];
      if (!member) {
        const gap = record.gaps.find(holds) ?? { offset: within, size: 1 };
        return { path: "", offset: leaf.offset + gap.offset, size: gap.size, isSpare: false };
      }
      const path = leaf.path === "" ? member.field.name : `${leaf.path}.${member.field.name}`;
      leaf = { path, offset: leaf.offset + member.offset, size: member.size, isSpare: false };
      type = member.field.type;
      continue;
    }
    const series = seriesOf(type, leaf.size, layout.target);
    if (!series) return leaf;
    const index = Math.floor(within / series.stride);
    const offset = leaf.offset + index * series.stride;
    leaf = { path: leaf.path + series.suffix(index), offset, size: series.stride, isSpare: index >= series.count };
    type = series.element;
  }
}
