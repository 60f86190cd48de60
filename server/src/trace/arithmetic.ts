// Operators on values. Constants are folded, products stay symbolic so that sizes can be compared, and a comparison
// that cannot be decided remembers what it tests.
import { limitGap } from "../base/budget";
import { foldIntegers } from "../base/integers";
import { precisionLimits, tracingLimits } from "../base/limits/tracing";
import {
  coefficientOf,
  constant,
  constantOf,
  over,
  plus,
  roundedQuotient,
  times,
  type Quantity,
} from "../model/quantity";
import { combinationsOf, type ValueMaker } from "./choices";
import { equals, isTrue, negate, type Literal } from "./guards";
import { integerOf, isNull, keyOf, numberValue, quantityOf, type Single, type Value } from "./values";

/** A `sizeof`, or a product of such with positive constants. */
function isPositive(value: Single): boolean {
  return value.kind === "number" && value.quantity.symbols.length === 0 && coefficientOf(value.quantity) > 0;
}

/** Whether it is true, or else the literal under which it is. */
export function truthOf(value: Single): boolean | Literal {
  switch (value.kind) {
    case "unknown":
      return value.test ?? isTrue(value.key);
    case "number":
      return integerOf(value) === undefined ? isPositive(value) || isTrue(keyOf(value)) : !isNull(value);
    case "null":
      return false;
    case "text":
      return value.text !== "" || isTrue(keyOf(value));
    case "pointer":
      // An object from before the run may be empty or absent, and a container may count as false when it is.
      return (value.cell.whole.birth > 0 && !value.cell.children?.has("#length")) || isTrue(keyOf(value));
    case "handle":
      return !value.isData || isTrue(value.key);
    case "closure":
    case "method":
      return true;
    default:
      return isTrue(keyOf(value));
  }
}

function assumesSuccess(value: Single): boolean {
  return value.kind === "number" && value.assumesSuccess === true;
}

function fromTruth(values: ValueMaker, truth: boolean | Literal, operands: readonly Single[]): Single {
  if (typeof truth === "boolean") return numberValue(Number(truth), operands.some(assumesSuccess));
  const key = `(${truth.subject}${truth.holds ? "==" : "!="}${truth.values.join()})`;
  return { ...values.unknown("a condition is not known", undefined, operands, key), test: truth };
}

function not(truth: boolean | Literal): boolean | Literal {
  return typeof truth === "boolean" ? !truth : negate(truth);
}

function isConstant(value: Single): boolean {
  return value.kind === "text" || value.kind === "symbol" || value.kind === "handle" || integerOf(value) !== undefined;
}

/** Two with one key may still differ. */
function isVague({ kind }: Single): boolean {
  return kind === "real" || kind === "unset";
}

function equality(left: Single, right: Single): boolean | Literal {
  if (isNull(right) || isNull(left)) {
    const other = isNull(right) ? left : right;
    return other.kind === "text" || other.kind === "handle" || (other.kind === "pointer" && other.cell.whole.birth > 0)
      ? false
      : not(truthOf(other));
  }
  const [a, b] = [keyOf(left), keyOf(right)];
  if (a === b && !isVague(left)) return true;
  if (left.kind === right.kind && (left.kind === "text" || left.kind === "handle")) return false;
  if (isConstant(right)) return equals(a, b);
  return isConstant(left) ? equals(b, a) : isTrue(`(${[a, b].sort().join("==")})`);
}

function product(operator: string, left: Quantity, right: Quantity): Quantity | undefined {
  const terms = [left, right].reduce((sum, one) => sum + one.factors.length + one.symbols.length + one.sizes.length, 0);
  if (operator === "*") return terms <= precisionLimits.factors.most ? times(left, right) : undefined;
  if ((operator === "+" || operator === "-") && constantOf(right) === 0) return left;
  if (operator === "+" && constantOf(left) === 0) return right;
  if (operator === "+") return terms <= precisionLimits.factors.most ? plus(left, right) : undefined;
  if (operator === "<<") {
    const shift = constantOf(right);
    return shift === undefined ? undefined : product("*", left, constant(2 ** shift));
  }
  if (operator !== "/") return undefined;
  const divisor = left.sizes.length === 0 ? constantOf(right) : undefined;
  const isShort = left.symbols.join().length < precisionLimits.keyLength.most;
  return over(left, right) ?? (divisor !== undefined && isShort ? roundedQuotient(left, divisor) : undefined);
}

function concatenate(values: ValueMaker, left: Single, right: Single): Single | undefined {
  if (left.kind !== "text" || right.kind !== "text") return undefined;
  if (left.text.length + right.text.length > tracingLimits.textLength.most) {
    return values.fromGap(limitGap(tracingLimits.textLength, right.place));
  }
  return { kind: "text", text: left.text + right.text, place: left.text === "" ? right.place : left.place };
}

function calculateOnce(values: ValueMaker, operator: string, left: Single, right: Single): Single {
  const a = integerOf(left);
  const b = integerOf(right);
  // A product keeps its factors.
  const folded = operator === "*" ? undefined : foldIntegers(operator, a, b);
  if (folded !== undefined) return numberValue(folded, assumesSuccess(left) || assumesSuccess(right));
  if (operator === "==") return fromTruth(values, equality(left, right), [left, right]);
  if (operator === "!=") return fromTruth(values, not(equality(left, right)), [left, right]);
  if (operator === ">" && b === 0 && isPositive(left)) return numberValue(1);
  const text = operator === "+" ? concatenate(values, left, right) : undefined;
  if (text) return text;
  const x = quantityOf(left);
  const y = quantityOf(right);
  const quantity = x && y && left.kind !== "text" ? product(operator, x, y) : undefined;
  if (quantity && Number.isSafeInteger(coefficientOf(quantity))) {
    values.noteSymbol(left);
    values.noteSymbol(right);
    return numberValue(quantity);
  }
  const key = isVague(left) || isVague(right) ? undefined : `(${keyOf(left)}${operator}${keyOf(right)})`;
  return { ...values.unknown("a value is calculated at run time", undefined, [left, right], key), isCalculated: true };
}

export function calculate(values: ValueMaker, operator: string, left: Value, right: Value): Value {
  const result = calculateEach(values, operator, left, right);
  if (result.kind !== "choice" || operator !== "*") return result;
  const [x, y] = [quantityOf(left), quantityOf(right)];
  return x && y ? { ...result, product: product(operator, x, y) } : result;
}

function calculateEach(values: ValueMaker, operator: string, left: Value, right: Value): Value {
  const key = (): string => `(${keyOf(left)}${operator}${keyOf(right)})`;
  if (right.kind !== "choice") {
    const name = left.kind === "choice" ? key() : undefined;
    return values.map(left, (option) => calculateOnce(values, operator, option, right), name);
  }
  if (left.kind !== "choice")
    return values.map(right, (option) => calculateOnce(values, operator, left, option), key());
  const parts = combinationsOf([left, right])?.map(({ guard, values: [a, b] }) => ({
    guard,
    value: calculateOnce(values, operator, a as Single, b as Single),
  }));
  if (!parts) return values.unknown("a value is calculated at run time", undefined, [left, right], key());
  const needs = [...left.needs, ...right.needs];
  return values.choose(parts, left.isShared || right.isShared ? { key: key(), needs } : undefined);
}

export function calculateUnary(values: ValueMaker, operator: string, operand: Value): Value {
  if (operator === "+") return operand;
  if (operator === "-") return calculate(values, "-", numberValue(0), operand);
  if (operator !== "!") return calculate(values, "^", operand, numberValue(-1));
  const result = values.map(operand, (one) => fromTruth(values, not(truthOf(one)), [one]), `!${keyOf(operand)}`);
  if (result.kind !== "choice" || operand.kind !== "choice") return result;
  return { ...result, test: negate(operand.test ?? isTrue(operand.key)) };
}
