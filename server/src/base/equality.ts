// How a memo cell tells that its new value is as good as the old one. The choice also says whether the cache holds the value.

export type Equality<T> = (a: T, b: T) => boolean;

export function sameItems<T>(a: readonly T[], b: readonly T[], same: Equality<T> = Object.is): boolean {
  if (a === b || a.length !== b.length) return a === b;
  for (let index = 0; index < a.length; index++)
    if (a[index] !== b[index] && !same(a[index] as T, b[index] as T)) return false;
  return true;
}

export function sameSet<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): boolean {
  return a.size === b.size && [...a].every((item) => b.has(item));
}

/** For small, plain data. */
export function sameData<T>(a: T, b: T): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

const savedEqualities: WeakSet<object> = new WeakSet([sameData, savedAsIs]);

/** Compares by identity, and marks a cell whose value is costly enough for the cache to hold. */
export function savedAsIs<T>(a: T, b: T): boolean {
  return a === b;
}

/**
 * Marks a cell whose value the cache holds, as it does that of any cell with `sameData`. The objects in it come back as
 * copies, which are identical only to those in other saved values, and which no `WeakMap` knows.
 */
export function saved<T>(same: Equality<T>): Equality<T> {
  const marked: Equality<T> = (a, b) => same(a, b);
  savedEqualities.add(marked);
  return marked;
}

export function isSaved(same: Equality<never>): boolean {
  return savedEqualities.has(same);
}
