// Where each field of a twin that is not C must go, and what it must hold, to agree with the kernel's struct.
import { layoutOf, measure } from "../layout/measure";
import type { MemberLayout, RecordLayout } from "../model/layout";
import type { Target } from "../model/targets";
import type { Field, RecordType, Type } from "../model/types";
import { innermostElement, scalar, withoutAliases } from "../model/types";
import { holdsData, matchByName } from "../layout/comparison/member-names";
import { recordIn } from "../layout/comparison/records";
import type { EditingWorkspace } from "./struct-editing";
import type { Hazard } from "../model/finding";
import { describeSizes } from "../model/size-change";
import { elementName, readAlike, type Shape, shapeOf } from "../layout/number-shape";

export interface Placed {
  readonly field: Field;
  /** What it holds after the fix. */
  readonly type: Type;
  readonly offset: number;
  readonly size: number;
  /** Present if its numbers must change type. */
  readonly retypedAs?: Shape;
  readonly changesValues?: boolean;
}

export interface Placement {
  readonly record: RecordType;
  /** In the host's order. */
  readonly fields: readonly Placed[];
  readonly size: number;
}

/** Rewrites one record, and gives it as it will then be. */
type RewriteRecord = (placement: Placement) => RecordType | undefined;

export type Platforms = Pick<EditingWorkspace, "device" | "hosts">;

function fixedWidthType(shape: Shape): Type | undefined {
  const name = elementName(shape);
  return name && scalar(name === "long" ? "int64" : name === "ulong" ? "uint64" : name === "char" ? "schar" : name);
}

function withElement(type: Type, element: Type): Type {
  const bare = withoutAliases(type);
  return bare.kind === "array" ? { ...bare, element: withElement(bare.element, element) } : element;
}

/** By name, and between the names by position. Several scalars in a row may be the lanes of one vector. */
function counterparts(device: RecordLayout, host: RecordLayout): Map<MemberLayout, [MemberLayout, number]> | undefined {
  const named = matchByName(device.members, host.members);
  const found = new Map(
    [...named].map(([member, twin]): [MemberLayout, [MemberLayout, number]] => [twin, [member, 0]]),
  );
  const spare = host.members.filter((member) => holdsData(member) && !found.has(member));
  for (const member of device.members.filter((each) => holdsData(each) && !named.has(each))) {
    const vector = withoutAliases(member.field.type);
    const isSpread = vector.kind === "vector" && spare[0] && withoutAliases(spare[0].field.type).kind === "scalar";
    const lanes = spare.splice(0, isSpread ? vector.lanes : 1);
    if (lanes.length === 0) return undefined;
    lanes.forEach((twin, lane) => found.set(twin, [member, lane]));
  }
  return spare.length === 0 ? found : undefined;
}

/** Rewrites the host's record, after those nested in it. */
export function conform(
  device: RecordType,
  host: RecordType,
  platforms: Platforms,
  rewrite: RewriteRecord,
  done: Map<RecordType, RecordType | undefined> = new Map(),
): RecordType | undefined {
  if (done.has(host)) return done.get(host);
  const target: Target = platforms.hosts[0] ?? "linux-x64";
  const [wanted, present] = [layoutOf(device, platforms.device), layoutOf(host, target)];
  if (wanted.kind === "unknown" || present.kind === "unknown") return undefined;
  const twins = counterparts(wanted, present);
  if (!twins || host.keyword === "union" || present.members.some(({ owner }) => owner !== host)) return undefined;

  const fields: Placed[] = [];
  for (const member of present.members) {
    const { field } = member;
    const [twin, lane = 0] = twins.get(member) ?? [];
    const previous = fields.at(-1);
    if (!twin) {
      fields.push({
        field,
        type: field.type,
        offset: previous ? previous.offset + previous.size : 0,
        size: member.size,
      });
      continue;
    }
    const [deviceInner, hostInner] = [recordIn(twin.field.type), recordIn(field.type)];
    const wantedShape = shapeOf(twin.field.type, platforms.device);
    const shapes = platforms.hosts.flatMap((each) => shapeOf(field.type, each) ?? []);
    const retypedAs = wantedShape && shapes.some((each) => !readAlike(each, wantedShape)) ? wantedShape : undefined;
    const element =
      deviceInner && hostInner
        ? conform(deviceInner, hostInner, platforms, rewrite, done)
        : retypedAs && innermostElement(field.type).kind === "scalar" && fixedWidthType(retypedAs);
    const type = element ? withElement(field.type, element) : field.type;
    const measured = measure(type, target);
    if (measured.kind === "unknown" || (retypedAs && !element)) return undefined;
    // Only a wider integer of the same sign holds and prints the same values.
    const changesValues =
      retypedAs &&
      shapes.some((each) => each.size > retypedAs.size || each.kind !== retypedAs.kind || each.kind === "floating");
    fields.push({
      field,
      type,
      offset: twin.offset + lane * measured.size,
      size: measured.size,
      retypedAs,
      changesValues,
    });
  }
  const inOrder = fields.toSorted((a, b) => a.offset - b.offset);
  const fits = inOrder.every(({ offset, size }, index) => offset + size <= (inOrder[index + 1]?.offset ?? wanted.size));
  const rewritten = fits ? rewrite({ record: host, fields, size: wanted.size }) : undefined;
  done.set(host, rewritten);
  return rewritten;
}

/** The record with the new types and those changes, if that alone puts every field in its place on every host. */
export function ifPlaced(
  placement: Placement,
  changes: Partial<RecordType>,
  { hosts }: Platforms,
): RecordType | undefined {
  const fields = placement.fields.map(({ field, type }) => ({ ...field, type }));
  const record = { ...placement.record, fields, ...changes };
  const isPlaced = hosts.every((host) => {
    const layout = layoutOf(record, host);
    return (
      layout.kind === "known" &&
      layout.size === placement.size &&
      layout.members.every(({ offset }, index) => offset === placement.fields[index]?.offset)
    );
  });
  return isPlaced ? record : undefined;
}

/** The record with its offsets and size given outright. */
export function withOffsets({ record, fields, size }: Placement): RecordType {
  const placed = fields.map(({ field, type, offset }) => ({ ...field, type, offset }));
  return { ...record, fields: placed, packed: true, size };
}

export function retypingHazards({ fields }: Placement): Hazard[] {
  return fields
    .filter(({ changesValues }) => changesValues)
    .map(({ field }) => ({ reason: `\`${field.name}\` will hold other values than before`, place: field.place }));
}

export function effectOn(before: RecordType, after: RecordType, { hosts }: Platforms): string {
  const changes = hosts.flatMap((target) => {
    const [old, changed] = [layoutOf(before, target), layoutOf(after, target)];
    return old.kind === "known" && changed.kind === "known" ? { target, before: old.size, after: changed.size } : [];
  });
  return describeSizes(before.name || (before.scheme?.noun ?? "struct"), changes);
}
