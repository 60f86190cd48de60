import { type Quantity, coefficientOf, constantOf, over, roundedQuotient, symbol, times } from "../../model/quantity";
import { type Value, integerOf, isNull, keyOf, numberValue, quantityKey, quantityOf, unknownValue } from "./values";

/** Keeps keys and products from doubling with each line of a long calculation. */
const maxKeyLength = 400;
const maxTerms = 12;

const folds: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "/": (a, b) => Math.trunc(a / b),
  "//": (a, b) => Math.floor(a / b),
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
  ">>": (a, b) => Math.floor(a / 2 ** b),
  "<<": (a, b) => a * 2 ** b,
  "&": (a, b) => Number(BigInt(a) & BigInt(b)),
  "|": (a, b) => Number(BigInt(a) | BigInt(b)),
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

function isPositive(quantity: Quantity): boolean {
  return quantity.symbols.length === 0 && coefficientOf(quantity) > 0;
}

/** A handle or object is not taken to be true: where it may be null, the null has been dropped. */
export function truthOf(value: Value): boolean | undefined {
  if (isNull(value)) return false;
  if (value.kind === "pointer") return true;
  if (value.kind !== "number") return undefined;
  return constantOf(value.quantity) !== undefined || isPositive(value.quantity) ? true : undefined;
}

export function fromTruth(truth: boolean | undefined): Value {
  return truth === undefined ? unknownValue() : numberValue(Number(truth));
}

function isEqual(left: Value, right: Value): boolean | undefined {
  if (left.kind === "text" && right.kind === "text") return left.text === right.text;
  if (!isNull(left) && !isNull(right)) return undefined;
  const truth = truthOf(isNull(right) ? left : right);
  return truth === undefined ? undefined : !truth;
}

function termsIn({ factors, symbols, sizes }: Quantity): number {
  return factors.length + symbols.length + sizes.length;
}

function calculateSymbolically(operator: string, left: Quantity, right: Quantity): Quantity | undefined {
  if (operator === "*" && termsIn(left) + termsIn(right) <= maxTerms) return times(left, right);
  if ((operator === "+" || operator === "-") && constantOf(right) === 0) return left;
  const isDivision = operator === "/" || operator === "//";
  const quotient = isDivision ? over(left, right) : undefined;
  if (quotient) return quotient;
  const key = `(${quantityKey(left)}${operator}${quantityKey(right)})`;
  if (key.length > maxKeyLength) return undefined;
  const divisor = isDivision && left.sizes.length === 0 ? constantOf(right) : undefined;
  return divisor === undefined ? symbol(key) : roundedQuotient(left, divisor);
}

export function calculate(operator: string, left: Value, right: Value): Value {
  const [a, b] = [integerOf(left), integerOf(right)];
  const folded = a === undefined || b === undefined ? undefined : folds[operator]?.(a, b);
  if (folded !== undefined) return Number.isSafeInteger(Number(folded)) ? numberValue(Number(folded)) : unknownValue();
  if (["==", "!=", "is", "is not"].includes(operator)) {
    const equal = isEqual(left, right);
    return fromTruth(equal === undefined ? undefined : equal === (operator === "==" || operator === "is"));
  }
  if (operator === ">" && b === 0 && left.kind === "number" && isPositive(left.quantity)) return numberValue(1);
  if (operator === "+" && left.kind === "text" && right.kind === "text" && keyOf(left).length < maxKeyLength) {
    return { ...left, text: left.text + right.text };
  }
  const [x, y] = [quantityOf(left), quantityOf(right)];
  const quantity = x && y && calculateSymbolically(operator, x, y);
  return quantity && Number.isSafeInteger(coefficientOf(quantity)) ? numberValue(quantity) : unknownValue();
}
