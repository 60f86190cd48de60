// Reads one scalar. Every target is little-endian, and fills bit-fields from the lowest bit.
import type { DumpValue } from "../../model/dump";
import type { Scalar } from "./scalars";

function unsignedAt(bytes: DataView, start: number, size: number): bigint {
  let value = 0n;
  for (let at = start + size - 1; at >= start; at--) value = (value << 8n) | BigInt(bytes.getUint8(at));
  return value;
}

function halfOf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25));
}

/** Few digits that still name this float alone: 0.1, where the double that holds it reads 0.10000000149. */
function shortened(float: number): number {
  if (Number.isInteger(float) && Math.abs(float) <= 2 ** 32) return float;
  for (let digits = 6; digits < 9; digits++) {
    const short = Number(float.toPrecision(digits));
    if (Math.fround(short) === float) return short;
  }
  return Number(float.toPrecision(9));
}

function floatingAt(bytes: DataView, start: number, size: number): number {
  if (size === 2) return halfOf(bytes.getUint16(start, true));
  return size === 4 ? shortened(bytes.getFloat32(start, true)) : bytes.getFloat64(start, true);
}

/** `element` is where the struct starts in `bytes`. Null if they end before the scalar does. */
export function valueAt(bytes: DataView, element: number, { offset, size, encoding, bits }: Scalar): DumpValue | null {
  const start = element + offset;
  if (start + size > bytes.byteLength) return null;
  if (encoding === "floating") {
    const value = floatingAt(bytes, start, size);
    return Number.isFinite(value) ? value : String(value);
  }
  const stored = unsignedAt(bytes, start, size) >> BigInt(bits?.shift ?? 0);
  if (encoding === "raw") return `0x${stored.toString(16).padStart(2 * size, "0")}`;
  const width = bits?.width ?? 8 * size;
  const value = encoding === "signed" ? BigInt.asIntN(width, stored) : BigInt.asUintN(width, stored);
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

/**
 * Where one side only carries the other's bits, as a `uint16_t` does for a `half` or a `ulong` for a pointer, both are
 * compared as plain integers.
 */
export function comparedAs(a: Scalar, b: Scalar): readonly [Scalar, Scalar] {
  const isCarried = ({ encoding, size }: Scalar): boolean =>
    encoding === "raw" || (encoding === "floating" && size === 2);
  if (a.encoding === b.encoding || a.size !== b.size || !(isCarried(a) || isCarried(b))) return [a, b];
  return [
    { ...a, encoding: "unsigned" },
    { ...b, encoding: "unsigned" },
  ];
}
