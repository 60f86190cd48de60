// C's usual arithmetic conversions. Where the answer would differ between targets, its size is still right on each.
import { scalar, type ScalarName, type ScalarType } from "./types";
import type { Side } from "../base/source";
import { isFloating } from "./vectors";

export type Rank = readonly [signed: ScalarName, unsigned: ScalarName];

const int: Rank = ["int", "uint"];
const long: Rank = ["long", "ulong"];
const pointerSized: Rank = ["ptrdiff_t", "size_t"];
const wider: readonly Rank[] = [
  ["int64", "uint64"],
  ["longlong", "ulonglong"],
  ["int128", "uint128"],
];

/** From `int` up. Each is at least as wide as the one before it, on every target of that side. */
export const ranks: Readonly<Record<Side, readonly Rank[]>> = {
  device: [int, pointerSized, long, ...wider],
  host: [int, long, pointerSized, ...wider],
};
const orders: Readonly<Record<Side, readonly ScalarName[]>> = { device: ranks.device.flat(), host: ranks.host.flat() };
const floatingRanks: readonly ScalarName[] = ["half", "float", "double", "longdouble"];

export function promoted(type: ScalarType): ScalarType {
  return isFloating(type) || orders.host.includes(type.name) ? type : scalar("int");
}

export function commonScalar(left: ScalarType, right: ScalarType, side: Side): ScalarType {
  if (isFloating(left) || isFloating(right)) {
    return floatingRanks.indexOf(left.name) > floatingRanks.indexOf(right.name) ? left : right;
  }
  const order = orders[side];
  return order.indexOf(promoted(left).name) > order.indexOf(promoted(right).name) ? promoted(left) : promoted(right);
}
