// Which of a host's scalars is meant to hold the same value as which of the kernel's. Names decide first, then order,
// then offsets.
import { groupBy } from "../../base/collections";
import { matchByName } from "../../layout/comparison/member-names";
import { scalarsIn, type Member, type OpenedStruct, type Part, type Scalar } from "./scalars";

/** From the other side's scalars to the reference's. */
type Matches = Map<Scalar, Scalar>;

function zip<T>(first: readonly T[], second: readonly T[]): [T, T][] {
  return first.flatMap((item, index): [T, T][] => (second[index] === undefined ? [] : [[item, second[index]]]));
}

/** `shift` is how much later the other side's start. Of a union's alternatives, one of the same encoding wins. */
function matchByOffset(reference: readonly Scalar[], other: readonly Scalar[], shift: number, matches: Matches): void {
  const taken = new Set<Scalar>();
  for (const withEncoding of [true, false]) {
    const keyOf = ({ offset, size, bits, encoding }: Scalar, start: number): string =>
      [offset - start, size, bits?.shift, bits?.width, withEncoding && encoding].join();
    const free = groupBy(reference, (scalar) => [keyOf(scalar, 0)]);
    for (const scalar of other.filter((one) => !matches.has(one))) {
      const match = free.get(keyOf(scalar, shift))?.find((one) => !taken.has(one));
      if (!match) continue;
      taken.add(match);
      matches.set(scalar, match);
    }
  }
}

function dataIn(part: Part): Scalar[] {
  return scalarsIn(part).filter(({ isPadding }) => !isPadding);
}

function matchMembers(reference: readonly Member[], other: readonly Member[], matches: Matches): void {
  const named = matchByName(reference, other);
  for (const [member, namesake] of named) matchParts(member.part, namesake.part, matches);
  const settled = new Set([...named].flat());
  const rest = (members: readonly Member[]): Part[] =>
    members.flatMap((member) => (settled.has(member) || dataIn(member.part).length === 0 ? [] : member.part));
  const [unnamed, others] = [rest(reference), rest(other)];
  const inOrder = zip(unnamed, others);
  // The order of a union's alternatives means nothing.
  const overlap = new Set(unnamed.map(({ offset }) => offset)).size < unnamed.length;
  const areRenamed =
    !overlap && unnamed.length === others.length && inOrder.every(([a, b]) => dataIn(a).length === dataIn(b).length);
  if (areRenamed) for (const [a, b] of inOrder) matchParts(a, b, matches);
}

function matchParts(reference: Part, other: Part, matches: Matches): void {
  if (reference.kind === "scalar" && other.kind === "scalar") {
    matches.set(other, reference);
  } else if (reference.kind === "record" && other.kind === "record") {
    matchMembers(reference.members, other.members, matches);
    matchRest(reference, other, matches);
  } else if (
    reference.kind === "sequence" &&
    other.kind === "sequence" &&
    (reference.items.length === other.items.length ||
      [reference, other].every(({ items }) => items[0]?.kind === "record"))
  ) {
    for (const [a, b] of zip(reference.items, other.items)) matchParts(a, b, matches);
  } else if (reference.size === other.size) {
    // Another division of the same bytes, as `float[8]` is of `float3[2]`.
    matchRest(reference, other, matches);
  } else {
    for (const [a, b] of zip(dataIn(reference), dataIn(other))) matches.set(b, a);
  }
}

function matchRest(reference: Part, other: Part, matches: Matches): void {
  const others = scalarsIn(other);
  if (others.every((scalar) => matches.has(scalar))) return;
  const taken = new Set(others.map((scalar) => matches.get(scalar)));
  const free = scalarsIn(reference).filter((scalar) => !taken.has(scalar));
  matchByOffset(free, others, other.offset - reference.offset, matches);
}

/** For each struct, its scalar in each row. The first struct's rows come first, then those that only later ones have. */
export function alignRows(structs: readonly OpenedStruct[]): (Scalar | undefined)[][] {
  const [reference] = structs;
  const rowOf = new Map<Scalar | string, number>();
  const byPath = new Map(reference?.scalars.map((scalar) => [scalar.path, scalar]));
  const placed = structs.map((struct) => {
    const matches: Matches = new Map();
    if (reference && struct !== reference) matchParts(reference.root, struct.root, matches);
    const taken = new Set(matches.values());
    const cells: (Scalar | undefined)[] = [];
    for (const scalar of struct.scalars) {
      // Named padding has no counterpart, but belongs in the row of its namesake.
      const namesake = byPath.get(scalar.path);
      const free = namesake && !taken.has(namesake) ? namesake : undefined;
      const key = struct === reference ? scalar : (matches.get(scalar) ?? free ?? scalar.path);
      const row = rowOf.get(key) ?? rowOf.size;
      rowOf.set(key, row);
      cells[row] = scalar;
    }
    return cells;
  });
  return placed.map((cells) => Array.from({ length: rowOf.size }, (_, row) => cells[row]));
}
