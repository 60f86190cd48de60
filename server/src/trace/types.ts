// Small questions about static types, which may be absent.
import { commonScalar } from "../model/promotions";
import { scalar, withoutAliases, type BareType, type ScalarType, type Type } from "../model/types";
import { isFloating } from "../model/vectors";

/** Under aliases. Undefined where nothing is known. */
export function bareOf(type: Type | undefined): BareType | undefined {
  const bare = type && withoutAliases(type);
  return bare?.kind === "unknown" ? undefined : bare;
}

export function pointerType(to: Type | undefined): Type {
  return { kind: "pointer", to: to ?? { kind: "opaque", name: "void" } };
}

export function isVoid(type: Type | undefined): boolean {
  const bare = bareOf(type);
  return bare?.kind === "opaque" && bare.name === "void";
}

/** What indexing or dereferencing a pointer or an array gives. Undefined behind a `void *`. */
export function elementTypeOf(type: Type | undefined): Type | undefined {
  const bare = bareOf(type);
  const element = bare?.kind === "pointer" ? bare.to : bare?.kind === "array" ? bare.element : undefined;
  return isVoid(element) ? undefined : element;
}

export function isCharacter(type: Type | undefined): boolean {
  const bare = bareOf(type);
  return bare?.kind === "scalar" && (bare.name === "char" || bare.name === "schar" || bare.name === "uchar");
}

export function isReal(type: Type | undefined): boolean {
  const bare = bareOf(type);
  return bare?.kind === "scalar" && isFloating(bare);
}

function numberUnder(type: Type | undefined): ScalarType | undefined {
  const bare = bareOf(type);
  return bare?.kind === "enum" ? scalar("int") : bare?.kind === "scalar" ? bare : undefined;
}

/** The type to which C converts two numbers. It keeps the name of the operand that has it already. */
export function commonNumber(left: Type | undefined, right: Type | undefined): Type | undefined {
  const a = numberUnder(left);
  const b = numberUnder(right);
  if (!a || !b) return undefined;
  const common = commonScalar(a, b, "host");
  return bareOf(left) === common ? left : bareOf(right) === common ? right : common;
}

/** A number, an enum or a pointer: a type whose values have no parts. */
export function isPrimitive(type: Type | undefined): boolean {
  const kind = bareOf(type)?.kind;
  return kind === "scalar" || kind === "enum" || kind === "pointer";
}

/** The qualified name of a type from a header or package that is not read. */
export function libraryNameOf(type: Type | undefined): string | undefined {
  const bare = bareOf(type);
  if (bare?.kind !== "library" && bare?.kind !== "incomplete") return undefined;
  const end = bare.name.indexOf("<");
  return end < 0 ? bare.name : bare.name.slice(0, end);
}

export function typeArgumentOf(type: Type | undefined, position: number): Type | undefined {
  const bare = bareOf(type);
  const argument = bare?.kind === "library" || bare?.kind === "incomplete" ? bare.args?.[position] : undefined;
  return typeof argument === "object" ? argument : undefined;
}

/** `Mesh` of `geometry::Mesh<float>`, and `zeros` of `numpy.zeros`. */
export function lastName(path: string): string {
  const plain = path.includes("<") ? path.replace(/<.*>/s, "").trim() : path;
  return plain.slice(Math.max(plain.lastIndexOf(":"), plain.lastIndexOf(".")) + 1);
}
