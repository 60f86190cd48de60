// Sizes and counts as products, so that `n * 3 * sizeof(float)` can be divided by `n` without knowing `n`.
import { type ArrayType, type Type, withoutAliases } from "./types";

/** Products without symbols that are added up, as when a struct's size is worked out by hand. */
export interface Sum {
  readonly kind: "sum";
  readonly terms: readonly Quantity[];
}

export interface Quantity {
  /** The constants as they were multiplied in: `3 * 1024` keeps its 3. */
  readonly factors: readonly number[];
  /** Run-time values. Equal names are equal values. */
  readonly symbols: readonly string[];
  /** `sizeof` terms and sums of them, which each host evaluates for itself. */
  readonly sizes: readonly (Type | Sum)[];
}

export function constant(value: number): Quantity {
  return { factors: value === 1 ? [] : [value], symbols: [], sizes: [] };
}

export function symbol(name: string): Quantity {
  return { factors: [], symbols: [name], sizes: [] };
}

export function lengthOf({ length, factors }: ArrayType): Quantity | undefined {
  if (typeof length !== "number") return undefined;
  return factors ? { factors, symbols: [], sizes: [] } : constant(length);
}

/** The size of an array is its lengths times the size of its element. */
export function sizeOf(type: Type): Quantity {
  const bare = withoutAliases(type);
  const length = bare.kind === "array" && lengthOf(bare);
  if (length) return times(length, sizeOf(bare.element));
  return { factors: [], symbols: [], sizes: [type] };
}

export function times(left: Quantity, right: Quantity): Quantity {
  return {
    factors: [...left.factors, ...right.factors],
    symbols: [...left.symbols, ...right.symbols].sort(),
    sizes: [...left.sizes, ...right.sizes],
  };
}

function termsOf(quantity: Quantity): readonly Quantity[] {
  const [sum, another] = quantity.sizes;
  const rest = { ...quantity, symbols: [] };
  return sum?.kind === "sum" && !another ? sum.terms.map((term) => times(term, { ...rest, sizes: [] })) : [rest];
}

/** Undefined unless both have the same symbols, which are then a factor of the sum. */
export function plus(left: Quantity, right: Quantity): Quantity | undefined {
  const { symbols } = left;
  if (without(symbols, right.symbols, Object.is)?.length !== 0) return undefined;
  const terms = [...termsOf(left)];
  for (const term of termsOf(right)) {
    const index = terms.findIndex(({ sizes }) => without(sizes, term.sizes, isSameSize)?.length === 0);
    const like = terms[index];
    if (like) terms[index] = { ...constant(coefficientOf(like) + coefficientOf(term)), sizes: like.sizes };
    else terms.push(term);
  }
  const [only, another] = terms;
  return only && !another ? { ...only, symbols } : { factors: [], symbols, sizes: [{ kind: "sum", terms }] };
}

/** The types under its `sizeof`s, outside any sum. */
export function typesIn(quantity: Quantity | undefined): Type[] {
  return quantity?.sizes.filter((size) => size.kind !== "sum") ?? [];
}

export function coefficientOf(quantity: Quantity): number {
  return quantity.factors.reduce((product, factor) => product * factor, 1);
}

/** Its value, if that is the same on every host and in every run. */
export function constantOf(quantity: Quantity | undefined): number | undefined {
  return quantity?.symbols.length === 0 && quantity.sizes.length === 0 ? coefficientOf(quantity) : undefined;
}

/** The type under its `sizeof`, if it has just one. */
export function soleSizeIn(quantity: Quantity | undefined): Type | undefined {
  return quantity?.sizes.length === 1 ? typesIn(quantity)[0] : undefined;
}

function isSameSize(a: Type | Sum, b: Type | Sum): boolean {
  return a.kind === "sum" || b.kind === "sum" ? a === b : withoutAliases(a) === withoutAliases(b);
}

function without<T>(items: readonly T[], removed: readonly T[], isSame: (a: T, b: T) => boolean): T[] | undefined {
  const rest = [...items];
  for (const item of removed) {
    const index = rest.findIndex((candidate) => isSame(candidate, item));
    if (index < 0) return undefined;
    rest.splice(index, 1);
  }
  return rest;
}

/** Names the result of dividing a run-time count by a constant, so that whoever has the count can recognise it. */
export function roundedQuotient(count: Quantity, divisor: number): Quantity {
  return symbol(`(${[coefficientOf(count), ...count.symbols].join("*")}/${divisor})`);
}

/** The exact quotient, if there provably is one. */
export function over(dividend: Quantity, divisor: Quantity): Quantity | undefined {
  const symbols = without(dividend.symbols, divisor.symbols, Object.is);
  const sizes = without(dividend.sizes, divisor.sizes, isSameSize);
  const ratio = coefficientOf(dividend) / coefficientOf(divisor);
  if (!symbols || !sizes || !Number.isInteger(ratio)) return undefined;
  return { factors: without(dividend.factors, divisor.factors, Object.is) ?? constant(ratio).factors, symbols, sizes };
}
