// The dtype of the result of an operation. NumPy 1 goes by the values of scalars, and NumPy 2 by their types, but lets a
// Python number take the other operand's. Where they differ there are two results, and only what is wrong with both is
// reported.
import { codedType } from "../../languages/python/scalars";
import { type Type, withoutAliases } from "../../model/types";
import type { NumberKind } from "../python-builtins/values";

/** A kind, as in `dtype.kind`, and a size in bytes. */
type Code = `${"b" | "u" | "i" | "f" | "c"}${number}`;

const codes: readonly Code[] = ["b1", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "c8", "c16"];
const codesByType: ReadonlyMap<Type | undefined, Code> = new Map([
  ...codes.map((code) => [codedType(code), code] as const),
  [codedType("int"), "i8"],
  [codedType("uint"), "u8"],
]);
const defaults: Readonly<Record<NumberKind, Code>> = { bool: "b1", int: "i8", float: "f8", complex: "c16" };

export interface Term {
  /** Absent for a Python number. */
  readonly dtype?: Type;
  readonly number?: NumberKind;
  readonly isScalar: boolean;
  /** Of an integer scalar, if it is known. */
  readonly value?: number;
}

export function codeOf(type: Type | undefined): Code | undefined {
  return codesByType.get(type && withoutAliases(type));
}

function sizeOf(code: Code): number {
  return Number(code.slice(1));
}

/** Booleans, integers, reals and complex numbers. */
function rankOf(code: Code): number {
  return { b: 0, u: 1, i: 1, f: 2, c: 3 }[code.charAt(0)] ?? 0;
}

function canHold(wide: Code, narrow: Code): boolean {
  const [to, from] = [wide.charAt(0), narrow.charAt(0)];
  if (from === "b" || from === to) return from === "b" || sizeOf(wide) >= sizeOf(narrow);
  if (rankOf(wide) < rankOf(narrow) || to === "u") return false;
  const width = sizeOf(wide) / (to === "c" ? 2 : 1);
  if (from === "f") return width >= sizeOf(narrow);
  return width > sizeOf(narrow) || (to !== "i" && width === 8);
}

function promote(a: Code, b: Code): Code {
  return codes.find((code) => canHold(code, a) && canHold(code, b)) ?? "c16";
}

/** A scalar of a higher kind than the array's, as both versions treat a Python number. */
function withHigherKind(array: Code, scalar: Code): Code {
  return rankOf(scalar) === 3 && rankOf(array) === 2 ? promote(array, "c8") : promote(array, scalar);
}

function inVersion2(a: Term, b: Term, first: Code, second: Code): Code {
  if (!a.number === !b.number) return promote(first, second);
  const [typed, weak] = a.number ? [second, first] : [first, second];
  return rankOf(weak) > rankOf(typed) ? withHigherKind(typed, weak) : typed;
}

/** The smallest type that holds the value, signed where the array's is. */
function smallestFor(value: number, array: Code): Code {
  const isSigned = value < 0 || array.startsWith("i");
  const fits = (size: number): boolean => value >= -(2 ** (8 * size - 1)) && value < 2 ** (8 * size - Number(isSigned));
  return `${isSigned ? "i" : "u"}${[1, 2, 4].find(fits) ?? 8}`;
}

function inVersion1(a: Term, b: Term, first: Code, second: Code): Code {
  if (a.isScalar === b.isScalar) return promote(first, second);
  const [array, scalar, { value }] = a.isScalar ? [second, first, a] : [first, second, b];
  if (rankOf(scalar) > rankOf(array)) return withHigherKind(array, scalar);
  return rankOf(array) === 1 && rankOf(scalar) === 1 && value !== undefined
    ? promote(array, smallestFor(value, array))
    : array;
}

/** One dtype, two if the versions differ, and none if an operand's is not a plain number type. */
export function resultTypes(a: Term, b: Term, isTrueDivision: boolean = false): Type[] {
  const [first, second] = [a, b].map(({ dtype, number }) => (number ? defaults[number] : codeOf(dtype)));
  if (!first || !second) return [];
  const results = [inVersion2, inVersion1].map((rule) => rule(a, b, first, second));
  return [...new Set(results.map((code) => (isTrueDivision && rankOf(code) < 2 ? "f8" : code)))].flatMap(
    (code) =>
      [a, b].find(({ dtype }) => codeOf(dtype) === code)?.dtype ??
      codedType(code === "i8" && (a.number ?? b.number) ? "int" : code) ??
      [],
  );
}

/** What `sqrt` and its like give. */
export function floatingFor(type: Type | undefined): Type | undefined {
  const code = codeOf(type);
  return code && (rankOf(code) >= 2 ? type : codedType(promote(code, "f2")));
}

/** The type of the real part. */
export function realFor(type: Type | undefined): Type | undefined {
  const code = codeOf(type);
  return code && (rankOf(code) === 3 ? codedType(`f${sizeOf(code) / 2}`) : type);
}
