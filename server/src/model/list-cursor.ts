// C's rule for brace lists: each item takes the next member or element, and descends into it where braces are left out.
import type { Slot } from "./syntax";
import { withoutAliases, type ArrayType, type BareType, type RecordType, type Type } from "./types";

type Aggregate = ArrayType | RecordType;

interface Frame {
  readonly aggregate: Aggregate;
  readonly slot: Slot;
  index: number;
}

/** Whether the item stands for the whole of an object of that type. Undefined if that cannot be told. */
export type TakesWhole = (type: BareType) => boolean | undefined;

/** The type itself, if a brace list gives it its members or elements one by one. */
export function asAggregate(type: BareType): Aggregate | undefined {
  if (type.kind === "array") return type;
  return type.kind === "record" && !type.hasConstructor && type.bases.length === 0 && !type.problem ? type : undefined;
}

function partAt({ aggregate, slot, index }: Frame): Slot | undefined {
  if (aggregate.kind === "array") {
    if (typeof aggregate.length === "number" && index >= aggregate.length) return undefined;
    return { type: aggregate.element, path: `${slot.path}[${index}]`, field: slot.field, record: slot.record };
  }
  const field = aggregate.fields[index];
  return field && { type: field.type, path: slot.path + (field.name && `.${field.name}`), field, record: aggregate };
}

function advance(frame: Frame): void {
  const isUnion = frame.aggregate.kind === "record" && frame.aggregate.keyword === "union";
  frame.index = isUnion ? Infinity : frame.index + 1;
}

function hasCountableParts(aggregate: Aggregate): boolean {
  if (aggregate.kind === "array") return typeof aggregate.length === "number" && aggregate.length > 0;
  return aggregate.fields.some((field) => field.name !== "" || field.bitWidth === undefined);
}

/** Far deeper than any real type. A self-containing one stops here. */
const deepest = 64;

export class ListCursor {
  /** Empty once the position is lost, which only a designator restores. */
  private frames: Frame[];
  private readonly root: Frame | undefined;

  constructor(type: Type | undefined) {
    const aggregate = type && asAggregate(withoutAliases(type));
    this.root = aggregate && { aggregate, slot: { type: aggregate, path: "" }, index: 0 };
    this.frames = this.root ? [this.root] : [];
  }

  /** Moves to `.name` or `[index]`. Undefined is a designator that could not be evaluated. */
  designate(designator: string | number | undefined): void {
    this.frames = [];
    if (!this.root || designator === undefined) return;
    if (typeof designator === "string") this.frames = framesToMember(this.root, designator);
    else if (this.root.aggregate.kind === "array") this.frames = [{ ...this.root, index: designator }];
  }

  next(takesWhole: TakesWhole): Slot | "excess" | undefined {
    for (let frame = this.frames.at(-1); frame; frame = this.frames.at(-1)) {
      const part = partAt(frame);
      if (!part) {
        const parent = this.frames.at(-2);
        if (!parent) return "excess";
        this.frames.pop();
        advance(parent);
      } else if (part.field?.name === "" && part.field.bitWidth !== undefined) {
        frame.index++;
      } else {
        const bare = withoutAliases(part.type);
        const isWhole = takesWhole(bare);
        if (isWhole) {
          advance(frame);
          return part;
        }
        const aggregate = isWhole === false && this.frames.length < deepest ? asAggregate(bare) : undefined;
        if (aggregate && hasCountableParts(aggregate)) this.frames.push({ aggregate, slot: part, index: 0 });
        else this.frames = [];
      }
    }
    return undefined;
  }
}

/** The way down to a member, through anonymous structs and unions. Empty if there is no such member. */
function framesToMember({ aggregate, slot }: Frame, name: string): Frame[] {
  if (aggregate.kind !== "record") return [];
  for (const [index, field] of aggregate.fields.entries()) {
    const frame = { aggregate, slot, index };
    if (field.name === name) return [frame];
    const bare = withoutAliases(field.type);
    if (field.name !== "" || bare.kind !== "record") continue;
    const inner = framesToMember({ aggregate: bare, slot, index: 0 }, name);
    if (inner.length > 0) return [frame, ...inner];
  }
  return [];
}
