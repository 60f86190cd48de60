// Small helpers on lists and maps. Each keeps the order of what it is given.

export function addTo<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** Each item under each of its keys. */
export function groupBy<Key, Value>(items: Iterable<Value>, keysOf: (item: Value) => Iterable<Key>): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const item of items) for (const key of keysOf(item)) addTo(groups, key, item);
  return groups;
}

/** The items with the highest score, in their order. */
export function best<Item>(items: readonly Item[], score: (item: Item) => number): Item[] {
  if (items.length < 2) return [...items];
  const scores = items.map(score);
  const highest = scores.reduce((a, b) => Math.max(a, b));
  return items.filter((_, index) => scores[index] === highest);
}

/** The first item for each key. */
export function distinctBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  const firsts = new Map<unknown, Item>();
  for (const item of items) {
    const key = keyOf(item);
    if (!firsts.has(key)) firsts.set(key, item);
  }
  return [...firsts.values()];
}

/** A `Map` or a `WeakMap`. */
interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

/** The value for a key, made on first need. */
export function remember<Key, Value>(store: Store<Key, Value>, key: Key, make: () => Value): Value {
  const known = store.get(key);
  if (known !== undefined || store.has(key)) return known as Value;
  const value = make();
  store.set(key, value);
  return value;
}

const sets: WeakMap<readonly unknown[], ReadonlySet<unknown>> = new WeakMap();

/** For a long list that is searched often. The set lasts as long as the list. */
export function setOf<Item>(items: readonly Item[]): ReadonlySet<Item> {
  return remember(sets, items, () => new Set(items)) as ReadonlySet<Item>;
}

/** By binary search, how many items pass the test. All that do must come first. */
export function countLeading<Item>(items: ArrayLike<Item>, passes: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function total(numbers: readonly number[]): number {
  return numbers.reduce((sum, each) => sum + each, 0);
}
