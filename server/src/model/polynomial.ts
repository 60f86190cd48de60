// Sums of products of run-time values, in which an index in a kernel and a size on the host can be compared.
// Like terms are always merged, and none has a coefficient of zero.
import { coefficientOf, type Quantity } from "./quantity";

export interface Term {
  readonly coefficient: number;
  /** Sorted. A power repeats its symbol. */
  readonly symbols: readonly string[];
}

export type Polynomial = readonly Term[];

function hasSymbols(term: Term, symbols: readonly string[]): boolean {
  return term.symbols.length === symbols.length && term.symbols.every((name, index) => name === symbols[index]);
}

export function sum(...parts: readonly Polynomial[]): Polynomial {
  const terms: Term[] = [];
  for (const { coefficient, symbols } of parts.flat()) {
    const index = terms.findIndex((term) => hasSymbols(term, symbols));
    const merged = { coefficient: coefficient + (terms[index]?.coefficient ?? 0), symbols };
    terms[index < 0 ? terms.length : index] = merged;
  }
  return terms.filter(({ coefficient }) => coefficient !== 0);
}

export function fromNumber(coefficient: number): Polynomial {
  return sum([{ coefficient, symbols: [] }]);
}

export function fromSymbol(name: string): Polynomial {
  return [{ coefficient: 1, symbols: [name] }];
}

/** Of a quantity whose `sizeof`s have been evaluated. */
export function fromQuantity(quantity: Quantity): Polynomial {
  return sum([{ coefficient: coefficientOf(quantity), symbols: quantity.symbols.toSorted() }]);
}

export function product(left: Polynomial, right: Polynomial): Polynomial {
  return sum(
    left.flatMap((a) =>
      right.map((b) => ({ coefficient: a.coefficient * b.coefficient, symbols: [...a.symbols, ...b.symbols].sort() })),
    ),
  );
}

export function scaled(polynomial: Polynomial, factor: number): Polynomial {
  return product(polynomial, fromNumber(factor));
}

export function difference(left: Polynomial, right: Polynomial): Polynomial {
  return sum(left, scaled(right, -1));
}

/** That of the term with just those symbols, which are sorted. */
export function coefficientAt(polynomial: Polynomial, symbols: readonly string[]): number {
  return polynomial.find((term) => hasSymbols(term, symbols))?.coefficient ?? 0;
}

export function symbolsIn(polynomial: Polynomial): string[] {
  return [...new Set(polynomial.flatMap(({ symbols }) => symbols))];
}

/** Its value, if it has no symbols. */
export function numberIn(polynomial: Polynomial | undefined): number | undefined {
  return polynomial && symbolsIn(polynomial).length === 0 ? coefficientAt(polynomial, []) : undefined;
}

/** Undefined if a symbol has no value. */
export function substituted(
  polynomial: Polynomial,
  valueOf: (symbol: string) => Polynomial | undefined,
): Polynomial | undefined {
  const terms = polynomial.map(({ coefficient, symbols }) =>
    symbols.map(valueOf).reduce((a, b) => a && b && product(a, b), fromNumber(coefficient)),
  );
  return terms.every((term) => term !== undefined) ? sum(...terms) : undefined;
}

function isLowerPart(part: readonly string[], whole: readonly string[]): boolean {
  const count = (symbols: readonly string[], name: string): number => symbols.filter((one) => one === name).length;
  return part.length < whole.length && part.every((name) => count(part, name) <= count(whole, name));
}

/**
 * Whether `needed` is more than `held`, a single term, whatever the counts that their symbols stand for. Counts that are
 * too small to matter are left aside: `16 * n - 12` exceeds `4 * n`, though not for one element.
 */
export function exceeds(needed: Polynomial, held: Polynomial): boolean {
  const surplus = difference(needed, held);
  const symbols = held[0]?.symbols ?? [];
  const negative = surplus.filter(({ coefficient }) => coefficient < 0);
  if (negative.length === 0 && coefficientAt(surplus, []) > 0) return true;
  return coefficientAt(surplus, symbols) > 0 && negative.every((term) => isLowerPart(term.symbols, symbols));
}
