// The values and types of literals in a body.
import type { LiteralExpression } from "../../../model/syntax";
import { scalar, type ScalarName, type Type } from "../../../model/types";
import { characterValue, integerLiteral, stringValue, type IntegerLiteral } from "../preprocess/literals";
import type { Token } from "../preprocess/token";
import type { BodyReading } from "./body-reading";

type Literal = Pick<LiteralExpression, "value" | "type">;

function integerType({ value, isDecimal, isUnsigned, longs }: IntegerLiteral, isDevice: boolean): Type | undefined {
  const pick = (bits: bigint, signed: ScalarName, unsigned: ScalarName): Type | undefined => {
    if (!isUnsigned && value < 1n << (bits - 1n)) return scalar(signed);
    return (isUnsigned || !isDecimal) && value < 1n << bits ? scalar(unsigned) : undefined;
  };
  // `long long` is reserved on the device, and compilers disagree on its width.
  if (longs === 2) return isDevice ? undefined : pick(64n, "longlong", "ulonglong");
  const int = longs === 0 ? pick(32n, "int", "uint") : undefined;
  if (isDevice) return int ?? pick(64n, "long", "ulong");
  return int ?? (longs === 1 ? pick(32n, "long", "ulong") : undefined) ?? pick(64n, "int64", "uint64");
}

function floatingLiteral(text: string): Literal | undefined {
  const [, digits = "", suffix] = /^(\d*\.?\d*(?:e[-+]?\d+)?|0x[\da-f.]+p[-+]?\d+)([fhl]?)$/.exec(text) ?? [];
  if (!/[.ep]/.test(digits) && !suffix?.match(/[fh]/)) return undefined;
  const type = scalar(suffix === "f" ? "float" : suffix === "h" ? "half" : suffix === "l" ? "longdouble" : "double");
  const [, whole = "", fraction = "", exponent] = /^0x([\da-f]*)\.?([\da-f]*)p(.*)/.exec(digits) ?? [];
  if (exponent === undefined) return { value: Number(digits), type };
  return { value: parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length), type };
}

/** One number or character, or adjacent strings. Undefined if it is malformed. */
export function literalOf(reading: BodyReading, tokens: readonly Token[]): Literal | undefined {
  const [first] = tokens;
  if (!first) return undefined;
  if (first.kind === "string") {
    const value = tokens.map(({ text }) => stringValue(text)).join("");
    const isNarrow = /^(u8)?R?"/.test(first.text);
    const length = Buffer.byteLength(value) + 1;
    return { value, type: isNarrow ? { kind: "array", element: scalar("char"), length } : undefined };
  }
  if (first.kind === "character") {
    return { value: characterValue(first.text), type: scalar(reading.scanner.isCpp ? "char" : "int") };
  }
  const integer = integerLiteral(first.text);
  if (integer) return { value: integer.value, type: integerType(integer, reading.isDevice) };
  return floatingLiteral(first.text.toLowerCase().replaceAll("'", ""));
}
