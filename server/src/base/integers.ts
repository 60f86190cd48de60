// C's integer arithmetic, for all that works out constants: from tokens or from a syntax tree.

export interface Integer {
  readonly kind: "integer";
  readonly value: bigint;
  readonly bits: number;
  readonly isUnsigned: boolean;
}

export function integer(value: bigint, bits: number, isUnsigned: boolean): Integer {
  return {
    kind: "integer",
    value: isUnsigned ? BigInt.asUintN(bits, value) : BigInt.asIntN(bits, value),
    bits,
    isUnsigned,
  };
}

const comparisons: Readonly<Record<string, (a: bigint, b: bigint) => boolean>> = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
};

const operations: Readonly<Record<string, (a: bigint, b: bigint) => bigint>> = {
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "&": (a, b) => a & b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
};

/** The usual arithmetic conversions: `a`'s value in the type that it shares with `b`. */
export function converted(a: Integer, b: Integer): Integer {
  const bits = Math.max(a.bits, b.bits);
  return integer(a.value, bits, (a.isUnsigned && a.bits === bits) || (b.isUnsigned && b.bits === bits));
}

/**
 * Any binary operator but `&&`, `||` and the comma. `intBits` is the width of a comparison's result.
 * Where C leaves the result undefined, it gives a clause that says why.
 */
export function binaryOperation(operator: string, left: Integer, right: Integer, intBits: number): Integer | string {
  if (operator === "<<" || operator === ">>") {
    if (right.value < 0n || right.value >= left.bits) return "a shift is out of range";
    return integer(
      operator === "<<" ? left.value << right.value : left.value >> right.value,
      left.bits,
      left.isUnsigned,
    );
  }
  const [a, b] = [converted(left, right), converted(right, left)];
  if ((operator === "/" || operator === "%") && b.value === 0n) return "a constant divides by zero";
  const [operation, comparison] = [operations[operator], comparisons[operator]];
  if (operation) return integer(operation(a.value, b.value), a.bits, a.isUnsigned);
  return comparison
    ? integer(BigInt(comparison(a.value, b.value)), intBits, false)
    : `\`${operator}\` is not arithmetic`;
}

/** `+`, `-`, `~` or `!`. */
export function unaryOperation(operator: string, operand: Integer, intBits: number): Integer {
  const { value, bits, isUnsigned } = operand;
  if (operator === "!") return integer(BigInt(value === 0n), intBits, false);
  return operator === "+" ? operand : integer(operator === "-" ? -value : ~value, bits, isUnsigned);
}

const folds: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  "+": (a, b) => a + b,
  "*": (a, b) => a * b,
  "**": (a, b) => a ** b,
  "-": (a, b) => a - b,
  "/": (a, b) => Math.trunc(a / b),
  "%": (a, b) => a % b,
  ">>": (a, b) => Math.floor(a / 2 ** b),
  "<<": (a, b) => a * 2 ** b,
  "&": (a, b) => Number(BigInt(a) & BigInt(b)),
  "|": (a, b) => Number(BigInt(a) | BigInt(b)),
  "^": (a, b) => Number(BigInt(a) ^ BigInt(b)),
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

/** For the IR, whose integers have no width. Undefined unless the result is exact. */
export function foldIntegers(operator: string, a: number | undefined, b: number | undefined): number | undefined {
  const folded = a === undefined || b === undefined ? NaN : Number(folds[operator]?.(a, b));
  return Number.isSafeInteger(folded) ? folded : undefined;
}
