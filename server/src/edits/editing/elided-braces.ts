// `{1, 2, 3, 4}` may fill a float and an array of three. Values can follow their members only once the
// braces are back, so each run of them is made a list of its own.
import type { Place } from "../../base/source";
import type { Expression, Item } from "../../model/syntax";
import { type Type, withoutAliases } from "../../model/types";
import { elidesBraces, isStandardArray, listedFields, type PlacedList, slotsOf } from "./list-parts";
import { between, type Rewriter } from "./rewrite";

interface Written {
  readonly item: Item;
  readonly slot: Place;
}

/** The same list if it leaves out no braces, or if its runs cannot be told. */
export function withElidedLists(list: PlacedList, type: Type): PlacedList {
  const isPositional = list.items.every(({ name, key }) => name === undefined && key === undefined);
  const slots = isPositional && !list.lacksBraces ? slotsOf(list) : undefined;
  const rest = list.items.flatMap((item, index) => (slots?.[index] ? { item, slot: slots[index] } : [])).reverse();
  const taken = slots ? take(rest, type) : [];
  const hasRuns = taken.some(({ item }, index) => item !== list.items[index]);
  return hasRuns && rest.length === 0 ? { ...list, ...partsOf(taken) } : list;
}

export function lacksBraces(value: Expression | undefined): value is PlacedList {
  return value !== undefined && "lacksBraces" in value;
}

/** A `std::array` takes the first inner brace for that of its array, so it needs one pair more. */
export function restoreBraces(list: PlacedList, type: Type, rewriter: Rewriter): void {
  const [first, last] = [list.slots?.[0], list.slots?.at(-1)];
  const pairs = Number(lacksBraces(list)) + Number(isStandardArray(type) && lacksBraces(list.items[0]?.value));
  if (!first || !last || pairs === 0 || list.forwardedBy) return;
  // An outer list that is no longer than its one inner list needs braces all the same.
  rewriter.wrap(between(first.source, first.start, last.end), "{".repeat(pairs), "}".repeat(pairs), depthOf(list));
}

function depthOf({ items: [first] }: PlacedList): number {
  return lacksBraces(first?.value) ? 1 + depthOf(first.value) : 0;
}

function partsOf(written: readonly Written[]): Pick<PlacedList, "items" | "slots"> {
  return { items: written.map(({ item }) => item), slots: written.map(({ slot }) => slot) };
}

/** Takes from the end of `rest` one item for each part of the type. */
function take(rest: Written[], type: Type): Written[] {
  const taken: Written[] = [];
  for (const part of partTypes(type)) {
    const next = rest.at(-1);
    if (!next) break;
    const run = elidesBraces(next.item.value, part) ? take(rest, part) : [];
    const last = run.at(-1);
    if (last) {
      const place = between(next.slot.source, next.slot.start, last.slot.end);
      const value: PlacedList = { kind: "list", place, type: part, lacksBraces: true, ...partsOf(run) };
      taken.push({ item: { value }, slot: place });
    } else {
      taken.push(next);
      rest.pop();
    }
  }
  return taken;
}

function* partTypes(type: Type): Iterable<Type> {
  const bare = withoutAliases(type);
  if (bare.kind === "record") {
    yield* listedFields(bare)
      .slice(0, bare.keyword === "union" ? 1 : undefined)
      .map((field) => field.type);
  } else if (bare.kind === "array") {
    const length = bare.length ?? Infinity;
    for (let index = 0; typeof length === "number" && index < length; index++) yield bare.element;
  } else if (bare.kind === "library" && bare.name.startsWith("cl_") && bare.element) {
    yield* Array<Type>(bare.lanes === 3 ? 4 : (bare.lanes ?? 0)).fill(bare.element);
  }
}
