// A type's bytes without its names: runs of scalars and of padding. Arrays stay folded and records are shared,
// so the tree is as small as the source however many bytes it covers.
import { layoutOf, sizeOn } from "../measure";
import { glmRows } from "../library-measure";
import { scalarSize } from "../scalars";
import { abiOf } from "../targets";
import { remember } from "../../base/collections";
import type { MemberLayout, RecordLayout } from "../../model/layout";
import type { Target } from "../../model/targets";
import { type BareType, type ScalarType, type Type, innermostElement, withoutAliases } from "../../model/types";
import { isFloating } from "../../model/vectors";
import { holdsData } from "./member-names";

export interface Lane {
  readonly size: number;
  readonly holds: "integer" | "float";
}

interface Extent {
  readonly size: number;
  /** The end of the last byte that is not padding. */
  readonly dataEnd: number;
  /** Present if all its data is of one kind of scalar. */
  readonly lane?: Lane;
}

/** Without a lane it may overlay anything, as a byte array, a mixed union or a bit-field does. */
export interface Run extends Extent {
  readonly kind: "run";
}

export interface Padding extends Extent {
  readonly kind: "padding";
  readonly isNamed: boolean;
}

export interface Repeat extends Extent {
  readonly kind: "repeat";
  readonly element: Region;
}

export interface Placed {
  readonly start: number;
  readonly region: Region;
}

/** Its parts are in order and leave no byte out. */
export interface Group extends Extent {
  readonly kind: "group";
  readonly parts: readonly Placed[];
}

export type Region = Run | Padding | Repeat | Group;

const regionsByLayout: WeakMap<RecordLayout, Region> = new WeakMap();
/** One object for each size and kind of scalar, as most members are these. */
const scalarRuns: Readonly<Record<Lane["holds"], (Run & { readonly lane: Lane })[]>> = { integer: [], float: [] };

/** The type must have a known size on the target. */
export function regionOf(type: Type, target: Target): Region {
  const bare = withoutAliases(type);
  if (bare.kind !== "array") return elementRegion(bare, target);

  const size = sizeOn(type, target) ?? 0;
  const inner = elementRegion(innermostElement(type), target);
  if (size === 0) return padding(0, false);
  if (inner.size === size) return inner;
  if (inner.kind === "run") return run(size, inner.size === 1 ? undefined : inner.lane);
  return { kind: "repeat", size, element: inner, lane: inner.lane, dataEnd: size - inner.size + inner.dataEnd };
}

export function recordRegion(layout: RecordLayout): Region {
  return remember(regionsByLayout, layout, () => {
    const parts = layout.members.filter((member) => member.size > 0).map((member) => memberPart(member, layout.target));
    return group(parts, layout.size);
  });
}

export function sameLane(a: Lane | undefined, b: Lane | undefined): boolean {
  return a !== undefined && a.size === b?.size && a.holds === b.holds;
}

function run(size: number, lane?: Lane): Run {
  return { kind: "run", size, dataEnd: size, lane };
}

function padding(size: number, isNamed: boolean): Padding {
  return { kind: "padding", size, dataEnd: 0, isNamed };
}

function scalarRun(type: ScalarType, target: Target): Run & { readonly lane: Lane } {
  const size = scalarSize(type.name, abiOf(target));
  const holds = isFloating(type) ? "float" : "integer";
  return (scalarRuns[holds][size] ??= { kind: "run", size, dataEnd: size, lane: { size, holds } });
}

function elementRegion(type: BareType, target: Target): Region {
  if (type.kind === "scalar") return scalarRun(type, target);
  const size = sizeOn(type, target) ?? 0;
  switch (type.kind) {
    case "enum":
    case "pointer":
      return run(size, { size, holds: "integer" });
    case "vector":
      return lanesRegion(scalarRun(type.element, target).lane, type.lanes, size);
    case "library": {
      if (!type.element || !type.lanes || /^__m\d+i$/.test(type.name)) return run(size);
      const lane = scalarRun(type.element, target).lane;
      const rows = glmRows(type);
      if (!rows || lane.size * type.lanes === size) return lanesRegion(lane, type.lanes, size);
      const column = lanesRegion(lane, rows, (size * rows) / type.lanes);
      return { kind: "repeat", size, element: column, lane, dataEnd: size - column.size + column.dataEnd };
    }
    case "record": {
      const layout = layoutOf(type, target);
      return layout.kind === "known" ? recordRegion(layout) : run(size);
    }
    default:
      return run(size);
  }
}

/** A 3-vector's spare lane is declared, so it counts as named padding. */
function lanesRegion(lane: Lane, lanes: number, size: number): Region {
  const data = run(lane.size * lanes, lane);
  if (data.size === size) return data;
  const parts = [
    { start: 0, region: data },
    { start: data.size, region: padding(size - data.size, true) },
  ];
  return { kind: "group", size, parts, lane, dataEnd: data.size };
}

function memberPart(member: MemberLayout, target: Target): Placed {
  if (!holdsData(member)) return { start: member.offset, region: padding(member.size, true) };
  return { start: member.offset, region: member.bits ? run(member.size) : regionOf(member.field.type, target) };
}

function group(members: Placed[], size: number): Group {
  const parts: Placed[] = [];
  let end = 0;
  const padTo = (start: number): void => {
    // What a run of bit-fields leaves of its unit may be read along with it.
    const last = parts.at(-1)?.region;
    if (start > end) parts.push({ start: end, region: padding(start - end, last?.kind === "run" && !last.lane) });
  };
  for (const member of members.sort((a, b) => a.start - b.start)) {
    const overlapped = member.start < end ? parts.pop() : undefined;
    padTo(member.start);
    const part = overlapped ? overlay(overlapped, member) : member;
    parts.push(part);
    end = part.start + part.region.size;
  }
  padTo(size);

  const data = parts.filter(({ region }) => region.dataEnd > 0);
  const [first, last] = [data[0], data.at(-1)];
  const isUniform = data.every(({ region }) => sameLane(region.lane, first?.region.lane));
  const dataEnd = last ? last.start + last.region.dataEnd : 0;
  return { kind: "group", size, parts, dataEnd, lane: isUniform ? first?.region.lane : undefined };
}

/** The alternatives of a union become one run, which keeps a lane only if they all have it. */
function overlay(a: Placed, b: Placed): Placed {
  const size = Math.max(a.region.size, b.start - a.start + b.region.size);
  const lane = sameLane(a.region.lane, b.region.lane) ? a.region.lane : undefined;
  const dataEnd = Math.max(a.region.dataEnd, b.region.dataEnd && b.start - a.start + b.region.dataEnd);
  return { start: a.start, region: dataEnd === 0 ? padding(size, true) : { kind: "run", size, lane, dataEnd } };
}
