// The types that operators give.
import { commonScalar, promoted, ranks, type Rank } from "../../../model/promotions";
import { scalar, sideOf, withoutAliases, type ScalarName, type ScalarType, type Type } from "../../../model/types";
import { lanesOf, withLanes, type Lanes } from "../../../model/vectors";
import type { CLanguage } from "../unit";

const narrow: readonly Rank[] = [
  ["char", "uchar"],
  ["short", "ushort"],
];
const sameWidthIntegers: Partial<Record<ScalarName, Rank>> = {
  half: ["short", "ushort"],
  float: ["int", "uint"],
  double: ["long", "ulong"],
};

export function isSameType(one: Type, other: Type): boolean {
  const [a, b] = [withoutAliases(one), withoutAliases(other)];
  if (a.kind === "pointer" && b.kind === "pointer") return isSameType(a.to, b.to);
  if (a.kind === "vector" && b.kind === "vector") return a.element === b.element && a.lanes === b.lanes;
  return a === b;
}

/** The signed or unsigned integer that is as wide as the element. */
export function integerLike(element: ScalarType, sign: "signed" | "unsigned"): ScalarType {
  const rank = sameWidthIntegers[element.name] ?? [...narrow, ...ranks.device].find((it) => it.includes(element.name));
  return rank ? scalar(rank[sign === "signed" ? 0 : 1]) : element;
}

/** The usual arithmetic conversions. A scalar beside a vector becomes that vector. */
function common(left: Lanes | undefined, right: Lanes | undefined, language: CLanguage): Type | undefined {
  if (!left || !right) return undefined;
  if (left.lanes === 1 && right.lanes === 1) return commonScalar(left.element, right.element, sideOf(language));
  if (left.lanes > 1 && right.lanes > 1 && (left.lanes !== right.lanes || left.element !== right.element)) {
    return undefined;
  }
  const vector = left.lanes > 1 ? left : right;
  return withLanes(vector.element, vector.lanes);
}

function promotedType(operand: Lanes | undefined): Type | undefined {
  return operand && (operand.lanes > 1 ? withLanes(operand.element, operand.lanes) : promoted(operand.element));
}

/** An array as the pointer that it decays to. Undefined for all that is not a pointer. */
export function asPointer(type: Type | undefined): Type | undefined {
  const bare = type && withoutAliases(type);
  if (bare?.kind === "array") return { kind: "pointer", to: bare.element };
  return bare?.kind === "pointer" ? type : undefined;
}

/** What a comparison or logical operator gives. */
export function truthType(operands: readonly (Type | undefined)[], language: CLanguage): Type | undefined {
  const vector = operands.map(lanesOf).find((operand) => operand && operand.lanes > 1);
  if (vector) return withLanes(integerLike(vector.element, "signed"), vector.lanes);
  if (!operands.every((operand) => lanesOf(operand) ?? asPointer(operand))) return undefined;
  return scalar(language === "c++" || language === "clcpp" ? "bool" : "int");
}

export function unaryType(operator: string, operand: Type | undefined, language: CLanguage): Type | undefined {
  if (operator === "!") return truthType([operand], language);
  if (operator === "&") return operand && { kind: "pointer", to: operand };
  if (operator === "++" || operator === "--") return operand;
  return /^[-+~]$/.test(operator) ? promotedType(lanesOf(operand)) : undefined;
}

export function binaryType(
  operator: string,
  left: Type | undefined,
  right: Type | undefined,
  language: CLanguage,
): Type | undefined {
  if (/^([<>=!]=|[<>]|&&|\|\|)$/.test(operator)) return truthType([left, right], language);
  if (operator === "<<" || operator === ">>") return promotedType(lanesOf(left));
  const leftPointer = asPointer(left);
  if (operator === "+" && (leftPointer ?? asPointer(right))) return leftPointer ?? (lanesOf(left) && asPointer(right));
  if (operator === "-" && leftPointer) return asPointer(right) ? scalar("ptrdiff_t") : lanesOf(right) && leftPointer;
  return common(lanesOf(left), lanesOf(right), language);
}

export function conditionalType(
  condition: Type | undefined,
  whenTrue: Type | undefined,
  whenFalse: Type | undefined,
  language: CLanguage,
): Type | undefined {
  if (!whenTrue || !whenFalse) return undefined;
  const pointer = asPointer(whenTrue) ?? asPointer(whenFalse);
  if (pointer) return pointer;
  if (isSameType(whenTrue, whenFalse) && (language === "c++" || !lanesOf(whenTrue))) return whenTrue;
  const result = common(lanesOf(whenTrue), lanesOf(whenFalse), language);
  if (result?.kind !== "scalar" || language === "c" || language === "c++") return result;
  // A vector condition picks lane by lane, and widens scalar choices.
  return condition && (lanesOf(condition)?.lanes ?? 1) === 1 ? result : undefined;
}
