// Where the empty classes lie in a record that the Itanium algorithm is placing.
import type { RecordType } from "../model/types";
import type { Shape } from "./shape";

/** Only what lies this near a part's start can collide with an empty neighbour, so the rest is not carried upward. */
const reach = 256;

/** Two objects of one empty class may not share an address. This tracks where they lie in the record being built. */
export class EmptyClasses {
  private readonly offsets: Map<RecordType, Set<number>> = new Map();

  /** `bytes` is more than the shape's size for an array. */
  collides(shape: Shape, at: number, bytes: number = shape.size): boolean {
    for (const [record, offset] of emptiesIn(shape, bytes)) {
      if (this.offsets.get(record)?.has(at + offset)) return true;
    }
    return false;
  }

  add(shape: Shape, at: number, bytes: number = shape.size): void {
    for (const [record, offset] of emptiesIn(shape, bytes)) this.addOne(record, at + offset);
  }

  addOne(record: RecordType, offset: number): void {
    this.offsets.set(record, (this.offsets.get(record) ?? new Set<number>()).add(offset));
  }

  nearStart(): ReadonlyMap<RecordType, ReadonlySet<number>> | undefined {
    const near = [...this.offsets]
      .map(([record, offsets]) => [record, new Set([...offsets].filter((offset) => offset < reach))] as const)
      .filter(([, offsets]) => offsets.size > 0);
    return near.length > 0 ? new Map(near) : undefined;
  }
}

function* emptiesIn(shape: Shape, bytes: number): Iterable<readonly [RecordType, number]> {
  const { empties } = shape.asPart;
  if (!empties) return;
  for (let start = 0; start < Math.min(bytes, reach); start += Math.max(shape.size, 1)) {
    for (const [record, offsets] of empties) for (const offset of offsets) yield [record, start + offset];
  }
}
