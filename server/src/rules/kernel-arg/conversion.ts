// Whether a conversion of a bound value keeps the value.
import type { NumberType } from "../../languages/call-editing";

function sameSort(given: NumberType, wanted: NumberType): boolean {
  return (given.kind === "floating") === (wanted.kind === "floating");
}

/** Whether the kernel reads the given bytes as what they are. The sign does not count. */
export function fits(given: NumberType, wanted: NumberType): boolean {
  return sameSort(given, wanted) && given.size === wanted.size;
}

function sortLoss(isGivenFloating: boolean): string {
  return isGivenFloating ? "the conversion to an integer drops the fraction" : "an integer becomes floating point";
}

/** Why some value of the given type does not survive the conversion. */
export function lossOf(given: NumberType, wanted: NumberType): string | undefined {
  if (!sameSort(given, wanted)) return sortLoss(given.kind === "floating");
  if (wanted.size < given.size) return `the value is narrowed from ${given.size} bytes to ${wanted.size}`;
  if (given.size === wanted.size || given.kind !== "signed" || wanted.kind !== "unsigned") return undefined;
  return "a negative value becomes a large positive one";
}

/** The same for a number that has no size, whose value is known if it is written out. */
export function lossOfPlain(value: bigint | number | undefined, wanted: NumberType): string | undefined {
  if (value === undefined) return `the number may not fit a \`${wanted.laneName}\``;
  const isFloating = typeof value === "number";
  if (isFloating !== (wanted.kind === "floating")) return sortLoss(isFloating);
  if (isFloating) {
    const isExact = wanted.size === 8 || (wanted.size === 4 && Math.fround(value) === value);
    return isExact ? undefined : `${value} is rounded to a \`${wanted.laneName}\``;
  }
  const bits = 8 * wanted.size;
  const kept = wanted.kind === "signed" ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
  return kept === value ? undefined : `${value} does not fit a \`${wanted.laneName}\``;
}
