// The order of an array's items in memory. An array in row order has a `shape`, one in column order has a `columnOrder`,
// and one in any other or in an unknown order has neither.
import type { Place } from "../../base/source";
import { constantOf } from "../../model/quantity";
import type { Value } from "../../trace/values";
import { type Shape, shaped } from "./arrays";

export function inColumnOrder({ shape, size, mayBeMany, columnOrder }: Shape, place: Place): Shape {
  if (!shape || mayBeMany) return { size, columnOrder };
  // With one axis longer than 1, both orders are the same.
  const isFlat = shape.filter((length) => constantOf(length) !== 1).length < 2;
  return isFlat ? shaped(shape) : { size, columnOrder: { shape, place } };
}

export function inRowOrder({ shape, size, mayBeMany, columnOrder }: Shape): Shape {
  return { shape: shape ?? columnOrder?.shape, size, mayBeMany };
}

/** `order` is numpy's argument of that name. Without it the order stays. */
export function inOrder(array: Shape, order: Value | undefined, place: Place): Shape {
  const { shape, size, mayBeMany, columnOrder } = array;
  const name = !order || order.kind === "null" ? "K" : order.kind === "text" ? order.text : undefined;
  if (name === "K" || name === "A" || shape?.length === 0) return { shape, size, mayBeMany, columnOrder };
  if (name === "C") return inRowOrder(array);
  return name === "F" ? inColumnOrder(array, place) : { size };
}

/** Reversing the axes moves no item, so it turns one order into the other. */
export function transposed({ shape, size, mayBeMany, columnOrder }: Shape, place: Place): Shape {
  if (columnOrder) return shaped(columnOrder.shape.toReversed());
  if (shape && shape.length < 2) return { shape, size, mayBeMany };
  return inColumnOrder({ shape: shape?.toReversed(), size, mayBeMany }, place);
}
