// The memo's graph, as data for another process: what each cell read, a digest of each input, and some of the values.
// A restored cell is checked as after an edit, so it answers only if all that it read is the same. Where its value was
// not saved, it still spares its readers a run.
import { remember } from "../../base/collections";
import type { Gap } from "../../base/gap";
import type { Memo } from "../../base/memo";
import { Cell, Input, type Node, type Recipe, type Result } from "../../base/memo-cells";
import { TableReader, TableWriter, type ObjectTable } from "./object-table";
import { NumberReader, NumberWriter, type PackedNumbers } from "./packed-numbers";

/** The lists have an item for each node. */
export interface Snapshot {
  readonly parts: Memo["partsMade"];
  readonly names: readonly (string | undefined)[];
  readonly families: Int32Array;
  /** Many families have a cell for the same file, so each key stands once, and `keys` has indexes into these. */
  readonly keyTexts: readonly string[];
  readonly keys: Int32Array;
  /** Of inputs. */
  readonly digests: readonly (string | undefined)[];
  /** Packed. For each cell, the indexes of what it read, plus one, and then a zero. */
  readonly reads: PackedNumbers;
  /** References into the table, or `absent`. */
  readonly values: Int32Array;
  readonly gaps: Int32Array;
  readonly table: ObjectTable;
}

export type Digest = (value: unknown) => string;

const absent = -1;

/** Stands for an input that is different now. */
const changed: Node = { changedAt: Infinity, gaps: [], restsOnLatest: false, readBy: -1, update: () => undefined };

/** For a cell that has no namesake here. Nothing can ask for its value. */
const nameless: Recipe<unknown> = { compute: () => undefined, same: Object.is };

function isPrimitive(value: unknown): boolean {
  return Object(value) !== value;
}

/** A copy of such a value is as good as the value, whoever reads it. */
function isFlat(value: unknown): boolean {
  return value instanceof Set || Array.isArray(value)
    ? [...(value as Iterable<unknown>)].every(isPrimitive)
    : isPrimitive(value);
}

type Named = Cell<unknown> | Input<unknown>;

/** The nodes that the roots rest on, and what each of them read. */
function graphBelow(roots: readonly Node[]): { readonly nodes: readonly Named[]; readonly reads: PackedNumbers } {
  const indexes = new Map<Named, number>();
  const link = (nodes: readonly Node[], to: NumberWriter): void => {
    for (const node of nodes) {
      if (!(node instanceof Cell || node instanceof Input)) continue;
      let index = indexes.get(node);
      if (index === undefined) indexes.set(node, (index = indexes.size));
      to.push(index + 1);
    }
    to.push(0);
  };
  link(roots, new NumberWriter());
  const reads = new NumberWriter();
  for (const node of indexes.keys()) if (node instanceof Cell) link(node.reads, reads);
  return { nodes: [...indexes.keys()], reads: reads.finish() };
}

/** The roots must be up to date. */
export function takeSnapshot(memo: Memo, roots: readonly Node[], digest: Digest): Snapshot {
  const { nodes, reads } = graphBelow(roots);
  const outside = new Map<object, number>();
  nodes.forEach((node, index) => {
    if (node instanceof Input && !isPrimitive(node.get())) outside.set(node.get() as object, index);
  });
  const writer = new TableWriter(outside);
  const names = [undefined, ...memo.named.keys()];
  const familyIndexes = new Map(names.map((name, index) => [name, index]));
  const keyIndexes = new Map<string, number>();
  const column = (): Int32Array => new Int32Array(nodes.length).fill(absent);
  const [families, keys, values, gaps] = [column(), column(), column(), column()];
  nodes.forEach((node, index) => {
    memo.allowInterruption();
    const { name } = node instanceof Cell ? node.recipe : node;
    families[index] = familyIndexes.get(name) ?? 0;
    keys[index] = remember(keyIndexes, node.key, () => keyIndexes.size);
    if (node instanceof Input || name === undefined) return;
    const result = node.peek();
    if (!result || !(node.isSaved || isFlat(result.value))) return;
    gaps[index] = writer.write(result.gaps) ?? absent;
    if (gaps[index] !== absent) values[index] = writer.write(result.value) ?? absent;
  });
  return {
    parts: memo.partsMade,
    names,
    families,
    keyTexts: [...keyIndexes.keys()],
    keys,
    digests: nodes.map((node) => (node instanceof Input ? digest(node.get()) : undefined)),
    reads,
    values,
    gaps,
    table: writer.finish(),
  };
}

/** Loads them one by one. */
export function* inputsOf(memo: Memo, snapshot: Snapshot): Generator<Input<unknown>> {
  const { names, families, keyTexts, keys, digests } = snapshot;
  for (const [index, key] of keys.entries()) {
    if (digests[index] === undefined) continue;
    const input = memo.named.get(names[families[index] as number] ?? "")?.(keyTexts[key] as string);
    if (input instanceof Input) yield input;
  }
}

/** Gives the number of inputs that have changed. */
export function restoreSnapshot(memo: Memo, snapshot: Snapshot, digest: Digest): number {
  const { parts, names, families, keyTexts, keys, digests, values, gaps, table } = snapshot;
  for (const [name, key] of parts) memo.named.get(name)?.(key);
  const members = names.map((name) => (name === undefined ? undefined : memo.named.get(name)));
  // An input may be given another value before a result that refers to it is read.
  const inputValues = new Map<number, unknown>();
  const reader = new TableReader(table, (index) => inputValues.get(index) as object | undefined);
  const recall = (index: number): Result<unknown> | undefined => {
    const own = reader.read(values[index] as number);
    const noted = own && reader.read(gaps[index] as number);
    return noted && { value: own.value, gaps: noted.value as Gap[] };
  };
  const links: Node[][] = [];
  const nodes = Array.from(keys, (key, index): Node => {
    const namesake = members[families[index] as number]?.(keyTexts[key] as string);
    if (digests[index] !== undefined) {
      if (!(namesake instanceof Input) || digest(namesake.get()) !== digests[index]) return changed;
      inputValues.set(index, namesake.get());
      return namesake;
    }
    const cell = namesake instanceof Cell && namesake.isNew ? namesake : new Cell(memo, nameless, "");
    const link: Node[] = [];
    links.push(link);
    cell.restore(link, cell === namesake && values[index] !== absent ? () => recall(index) : undefined);
    return cell;
  });
  const reads = new NumberReader(snapshot.reads);
  for (const link of links)
    for (let next = reads.next(); next > 0; next = reads.next()) link.push(nodes[next - 1] as Node);
  memo.advance();
  return nodes.filter((node) => node === changed).length;
}
