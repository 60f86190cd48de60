// Says what a range of the kernel's bytes really holds on a host, and the reverse.
import type { RecordLayout } from "../model/layout";
import { listInWords } from "../base/words";
import { type Leaf, leafAt } from "./parts";

const mostLeaves = 4;

interface BufferLeaf extends Leaf {
  /** Which struct of a buffer holds it. `offset` counts from the start of the buffer. */
  readonly element: number;
}

export interface Bytes {
  readonly offset: number;
  readonly size: number;
  /** The members that are meant, where those of a union share the bytes. */
  readonly names: readonly string[];
}

/** The first few leaves that a range touches, in a buffer of such structs. */
function leavesIn(layout: RecordLayout, { offset, size, names }: Bytes): BufferLeaf[] {
  const leaves: BufferLeaf[] = [];
  for (let byte = offset; byte < offset + size && leaves.length < mostLeaves && layout.size > 0;) {
    const element = Math.floor(byte / layout.size);
    const leaf = leafAt(layout, byte % layout.size, names);
    leaves.push({ ...leaf, element, offset: leaf.offset + element * layout.size });
    byte = leaf.offset + element * layout.size + leaf.size;
  }
  return leaves;
}

function nameOf(leaf: BufferLeaf): string {
  if (leaf.path === "") return "padding";
  const name = `\`${leaf.element > 0 ? `[${leaf.element}].` : ""}${leaf.path}\``;
  return leaf.isSpare ? `${name} (a spare lane)` : name;
}

/** What `other` has in a leaf's bytes, and whether it fills them exactly. */
function opposite(leaf: BufferLeaf, other: RecordLayout, owner: string, range: Bytes): string {
  const found = leavesIn(other, { ...range, ...leaf });
  const [first] = found;
  if (!first) return "nothing";
  if (found.every(({ path }) => path === "")) return "padding";
  const names = [...new Set(found.map(nameOf))];
  const last = found.at(-1) ?? first;
  const isWhole = first.offset === leaf.offset && last.offset + last.size <= leaf.offset + leaf.size;
  const goesOn = last.offset + last.size < leaf.offset + leaf.size;
  const whole = `${owner} ${listInWords(goesOn ? [...names, "more"] : names)}`;
  return isWhole ? whole : `${found.length === 1 ? "part" : "parts"} of ${whole}`;
}

function valuesIn(layout: RecordLayout, range: Bytes): BufferLeaf[] {
  return leavesIn(layout, range).filter((leaf) => leaf.path !== "" && !leaf.isSpare);
}

/** Such as "`origin.x` reads the host's `origin.w`", for the first few scalars in a range of the kernel's bytes. */
export function kernelReads(device: RecordLayout, host: RecordLayout, range: Bytes): string[] {
  return valuesIn(device, range).map((leaf) => `${nameOf(leaf)} reads ${opposite(leaf, host, "the host's", range)}`);
}

/** Such as "`origin.x` lands in padding", for the first few scalars in a range of the host's bytes. */
export function hostWrites(device: RecordLayout, host: RecordLayout, range: Bytes): string[] {
  return valuesIn(host, range).map(
    (leaf) => `${nameOf(leaf)} lands in ${opposite(leaf, device, "the kernel's", range)}`,
  );
}

/** Whether the first few scalars of a range are met by their namesakes, which leaves nothing to tell. */
export function meetsNamesakes(own: RecordLayout, other: RecordLayout, range: Bytes): boolean {
  return valuesIn(own, range).every((leaf) => {
    const [met] = leavesIn(other, { ...range, offset: leaf.offset, size: 1 });
    return (
      met?.path === leaf.path && met.element === leaf.element && met.offset === leaf.offset && met.size === leaf.size
    );
  });
}
