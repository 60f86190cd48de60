// The memo's graph, as data for another process: what each cell read, a digest of each input, and some of the values.
// A restored cell is checked as after an edit, so it answers only if all that it read is the same. Where its value was
// not saved, it still spares its readers a run.
import { Cell, Input, type Memo, type Node, type Recipe, type Result } from "../../base/memo";
import { TableReader, TableWriter, type ObjectTable } from "./object-table";

/** The lists have an item for each node. */
export interface Snapshot {
  readonly parts: Memo["partsMade"];
  readonly names: readonly (string | undefined)[];
  readonly families: Int32Array;
  readonly keys: readonly string[];
  /** Of inputs. */
  readonly digests: readonly (string | undefined)[];
  /** Where the node's run of `reads` ends. */
  readonly readEnds: Int32Array;
  readonly reads: Int32Array;
  /** References into the table, or `absent`. */
  readonly results: Int32Array;
  readonly table: ObjectTable;
}

export type Digest = (value: unknown) => string;

/** No result has this reference, which is that of the number 0. */
const absent = 0;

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

/** The roots must be up to date. */
export function takeSnapshot(memo: Memo, roots: readonly Node[], digest: Digest): Snapshot {
  const indexes = new Map<Cell<unknown> | Input<unknown>, number>();
  const [reads, readEnds]: [number[], number[]] = [[], []];
  const link = (nodes: readonly Node[], to: number[]): void => {
    for (const node of nodes) {
      if (!(node instanceof Cell || node instanceof Input)) continue;
      let index = indexes.get(node);
      if (index === undefined) indexes.set(node, (index = indexes.size));
      to.push(index);
    }
  };
  link(roots, []);
  const outside = new Map<object, number>();
  for (const [node, index] of indexes) {
    if (node instanceof Cell) link(node.reads, reads);
    else if (!isPrimitive(node.get())) outside.set(node.get() as object, index);
    readEnds.push(reads.length);
  }

  const nodes = [...indexes.keys()];
  const writer = new TableWriter(outside);
  const write = (node: (typeof nodes)[number]): number => {
    memo.allowInterruption();
    if (node instanceof Input || node.recipe.name === undefined) return absent;
    const result = node.peek();
    if (!result || !(node.isSaved || isFlat(result.value))) return absent;
    return writer.write(result) ?? absent;
  };
  const results = Int32Array.from(nodes, write);
  const names = [undefined, ...memo.named.keys()];
  const familyIndexes = new Map(names.map((name, index) => [name, index]));
  return {
    parts: memo.partsMade,
    names,
    families: Int32Array.from(
      nodes,
      (node) => familyIndexes.get((node instanceof Cell ? node.recipe : node).name) ?? 0,
    ),
    keys: nodes.map(({ key }) => key),
    digests: nodes.map((node) => (node instanceof Input ? digest(node.get()) : undefined)),
    readEnds: Int32Array.from(readEnds),
    reads: Int32Array.from(reads),
    results,
    table: writer.finish(),
  };
}

/** Loads them one by one. */
export function* inputsOf(memo: Memo, { names, families, keys, digests }: Snapshot): Generator<Input<unknown>> {
  for (const [index, key] of keys.entries()) {
    const input = digests[index] !== undefined && memo.named.get(names[families[index] as number] ?? "")?.(key);
    if (input instanceof Input) yield input;
  }
}

/** Gives the number of inputs that have changed. */
export function restoreSnapshot(memo: Memo, snapshot: Snapshot, digest: Digest): number {
  const { parts, names, families, keys, digests, readEnds, reads, results, table } = snapshot;
  for (const [name, key] of parts) memo.named.get(name)?.(key);
  const members = names.map((name) => (name === undefined ? undefined : memo.named.get(name)));
  const reader = new TableReader(table, (index) => {
    const node = nodes[index];
    return node instanceof Input ? (values.get(node) as object) : undefined;
  });
  // An input may be given another value before a result that refers to it is read.
  const values = new Map<Node, unknown>();
  const links: Node[][] = [];
  const nodes = keys.map((key, index): Node => {
    const namesake = members[families[index] as number]?.(key);
    if (digests[index] !== undefined) {
      if (!(namesake instanceof Input) || digest(namesake.get()) !== digests[index]) return changed;
      values.set(namesake, namesake.get());
      return namesake;
    }
    const cell = namesake instanceof Cell && namesake.isNew ? namesake : new Cell(memo, nameless, "");
    const reference = cell === namesake ? (results[index] as number) : absent;
    const recall = (): Result<unknown> | undefined => reader.read(reference)?.value as Result<unknown> | undefined;
    cell.restore((links[index] = []), reference === absent ? undefined : recall);
    return cell;
  });
  links.forEach((link, index) => {
    for (let at = readEnds[index - 1] ?? 0; at < (readEnds[index] as number); at++)
      link.push(nodes[reads[at] as number] as Node);
  });
  memo.advance();
  return nodes.filter((node) => node === changed).length;
}
