// A fix first changes structs on paper, where each step can lay out the result of the steps before it.
// Only the finished plan is turned into text. There is one draft for each struct's text, so a change to a
// shared header reaches both sides here as it will there.
import { remember } from "../../base/collections";
import type { Side } from "../../base/source";
import { type Field, type RecordType, sideOf, type Type } from "../../model/types";
import { fieldKey } from "../editing/code";
import type { FixContext } from "../fix";
import { Rewriter } from "../editing/rewrite";
import { pairsHolding, recordKey } from "./relatives";

/** A member's new type on one side. */
export interface Retype {
  readonly type: Type;
  /** The name of the innermost element. Absent if the written one stays. */
  readonly name?: string;
  /** Absent if the written array lengths stay, as they do when a macro that gives them is edited. */
  readonly lengths?: readonly number[];
  /** What must be included for the name, such as `stdint.h`. */
  readonly header?: string;
  /** Three lanes become four. The fix sees to the member's uses itself. */
  readonly onlyAddsLane?: boolean;
}

export interface MemberChange {
  device?: Retype;
  host?: Retype;
  aligned?: number;
  isRemoved?: boolean;
}

export interface Addition {
  /** Has the places of its anchor. */
  readonly field: Field;
  readonly anchor: string;
  readonly position: "before" | "after";
  /** In a shared header, the kernel must not see it. */
  readonly isHostOnly: boolean;
}

export interface Draft {
  /** The struct as each side and target read it before the fix. */
  readonly readings: Set<RecordType>;
  readonly changes: Map<string, MemberChange>;
  readonly additions: Addition[];
  /** The new position of each written member. */
  order?: ReadonlyMap<string, number>;
  isUnpacked?: boolean;
  losesVirtuals?: boolean;
}

/** The members in their new order, with their old types. */
export function sequenceOf(record: RecordType, draft: Draft, side: Side): Field[] {
  const { order } = draft;
  const rank = (field: Field): number => order?.get(fieldKey(field)) ?? Number.MAX_SAFE_INTEGER;
  const fields = record.fields.toSorted((a, b) => rank(a) - rank(b));
  const keys = fields.map(fieldKey);
  for (const { field, anchor, position, isHostOnly } of draft.additions) {
    const found = keys.indexOf(anchor);
    if (found < 0 || (isHostOnly && side === "device")) continue;
    const index = position === "after" ? found + 1 : found;
    fields.splice(index, 0, field);
    keys.splice(index, 0, fieldKey(field));
  }
  return fields.filter((field) => !draft.changes.get(fieldKey(field))?.isRemoved);
}

/** Whether members come, go or move, so that positional initialisers must follow. */
export function changesPositions(draft: Draft, side: Side): boolean {
  const gainsMembers = draft.additions.some(({ isHostOnly }) => side === "host" || !isHostOnly);
  return !!draft.order || gainsMembers || [...draft.changes.values()].some((each) => each.isRemoved);
}

export class Plan {
  readonly drafts: Map<string, Draft> = new Map();
  /** For edits outside the structs' own text. */
  readonly rewriter: Rewriter = new Rewriter();
  private readonly originals: WeakMap<RecordType, RecordType> = new WeakMap();
  private revisions: Map<Type, Type> = new Map();

  constructor(readonly context: FixContext) {}

  /** The record as it will be. It is the same object if the plan leaves it alone. */
  revised(record: RecordType): RecordType {
    const revised = this.revisedType(this.original(record));
    return revised.kind === "record" ? revised : record;
  }

  original(record: RecordType): RecordType {
    return this.originals.get(record) ?? record;
  }

  retype(owner: RecordType, field: Field, retype: Retype): void {
    const change = this.changeOf(owner, field);
    const side = sideOf(owner.language);
    const earlier = change[side];
    change[side] = { ...earlier, ...retype };
  }

  align(owner: RecordType, field: Field, alignment: number): void {
    this.changeOf(owner, field).aligned = alignment;
  }

  remove(owner: RecordType, field: Field): void {
    this.changeOf(owner, field).isRemoved = true;
  }

  add(owner: RecordType, name: string, retype: Retype, at: Omit<Addition, "field" | "anchor"> & { of: Field }): Field {
    const { place, typePlace, declaratorPlace, declarationPlace, access } = at.of;
    const places = { place, typePlace, declaratorPlace, declarationPlace };
    const field: Field = { name, type: retype.type, spelling: retype.name ?? "", access, ...places };
    const draft = this.draftOf(owner);
    draft.additions.push({ field, anchor: fieldKey(at.of), position: at.position, isHostOnly: at.isHostOnly });
    this.retype(owner, field, retype);
    return field;
  }

  reorder(owner: RecordType, fields: readonly Field[]): void {
    this.draftOf(owner).order = new Map(fields.map((field, index) => [fieldKey(field), index]));
  }

  unpack(owner: RecordType): void {
    this.draftOf(owner).isUnpacked = true;
  }

  dropVirtuals(owner: RecordType): void {
    this.draftOf(owner).losesVirtuals = true;
  }

  /** The other side's reading of the same text, if the record is in a shared header. */
  otherSideOf(record: RecordType): RecordType | undefined {
    const key = recordKey(record);
    const pair = pairsHolding(key, this.context).find(
      ({ device, host }) => recordKey(device) === key && recordKey(host) === key,
    );
    return sideOf(record.language) === "device" ? pair?.host : pair?.device;
  }

  private changeOf(owner: RecordType, field: Field): MemberChange {
    return remember(this.draftOf(owner).changes, fieldKey(field), (): MemberChange => ({}));
  }

  private draftOf(record: RecordType): Draft {
    this.revisions = new Map();
    const draft = remember(this.drafts, recordKey(record), (): Draft => {
      const otherSide = this.otherSideOf(record);
      return { readings: new Set(otherSide ? [otherSide] : []), changes: new Map(), additions: [] };
    });
    draft.readings.add(this.original(record));
    return draft;
  }

  private revisedType(type: Type): Type {
    let revised = this.revisions.get(type);
    if (revised) return revised;
    revised = type;
    if (type.kind === "record") {
      revised = this.revisedRecord(this.original(type));
    } else if (type.kind === "alias") {
      const target = this.revisedType(type.target);
      if (target !== type.target) revised = { ...type, target };
    } else if (type.kind === "array") {
      const element = this.revisedType(type.element);
      if (element !== type.element) revised = { ...type, element };
    }
    this.revisions.set(type, revised);
    return revised;
  }

  private revisedRecord(record: RecordType): RecordType {
    const draft = this.drafts.get(recordKey(record));
    const side = sideOf(record.language);
    const fields = (draft ? sequenceOf(record, draft, side) : record.fields).map((field): Field => {
      const change = draft?.changes.get(fieldKey(field));
      const retype = change?.[side];
      const type = this.revisedType(retype?.type ?? field.type);
      if (!draft && type === field.type) return field;
      const [aligned, packed] = [change?.aligned ?? field.aligned, field.packed && !draft?.isUnpacked];
      return { ...field, type, aligned, packed, bitWidth: retype ? undefined : field.bitWidth };
    });
    const bases = record.bases.map((base) => ({ ...base, type: this.revisedType(base.type) }));
    const isSame = (part: { type: Type }, old: { type: Type } | undefined): boolean => part.type === old?.type;
    const sameFields = fields.every((field, index) => isSame(field, record.fields[index]));
    if (!draft && sameFields && bases.every((base, index) => isSame(base, record.bases[index]))) return record;
    const packing = draft?.isUnpacked && { packed: false, pack: undefined };
    const virtualFunction = draft?.losesVirtuals ? undefined : record.virtualFunction;
    const revised = { ...record, fields, bases, virtualFunction, ...packing };
    this.originals.set(revised, record);
    return revised;
  }
}
