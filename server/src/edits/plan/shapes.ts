// The names of a kind of number on either side.
import { builtinType } from "../../layout/library-types";
import { arrayOf, elementName, type Shape } from "../../layout/number-shape";
import { type RecordType, scalar, type Type } from "../../model/types";
import { laneCounts } from "../../model/vectors";
import { tokensIn } from "../editing/written";
import type { Retype } from "./plan";

/** `cl_int` and its kin, or those of `stdint.h`. */
export type HostStyle = "cl" | "standard";

export function deviceSpelling(shape: Shape): Retype | undefined {
  const name = elementName(shape);
  if (!name) return undefined;
  if (shape.lanes > 1 && !laneCounts.includes(shape.lanes)) return deviceSpelling(asPlainArray(shape));
  const { lanes, lengths } = shape;
  const element: Type = lanes === 1 ? scalar(name) : { kind: "vector", element: scalar(name), lanes };
  return { type: arrayOf(element, lengths), name: lanes === 1 ? name : `${name}${lanes}`, lengths };
}

export function asPlainArray(shape: Shape): Shape {
  if (shape.lanes === 1) return shape;
  return { ...shape, lanes: 1, lengths: [...shape.lengths, shape.lanes === 3 ? 4 : shape.lanes] };
}

export function hostSpelling(shape: Shape, style: HostStyle): Retype | undefined {
  const element = elementName(shape);
  if (!element) return undefined;
  if (style === "cl") return librarySpelling(`cl_${element}${shape.lanes === 1 ? "" : shape.lanes}`, shape.lengths);
  const { lengths } = asPlainArray(shape);
  if (element === "float" || element === "double") {
    return { type: arrayOf(scalar(element), lengths), name: element, lengths };
  }
  const integer = librarySpelling(`${shape.kind === "signed" ? "" : "u"}int${shape.size * 8}_t`, lengths);
  return integer && { ...integer, header: "stdint.h" };
}

export function librarySpelling(name: string, lengths: readonly number[]): Retype | undefined {
  const type = builtinType(name, "c++");
  return type && { type: arrayOf(type, lengths), name, lengths };
}

export function byteArray(size: number): Retype {
  return { type: arrayOf(scalar("char"), [size]), name: "char", lengths: [size] };
}

/** The OpenCL names only where they are at hand: including their header early would fix the OpenCL version too soon. */
export function styleOf({ bodyPlace }: RecordType): HostStyle {
  const isOpenClType = ({ text }: { text: string }): boolean =>
    /^cl_(?:u?(?:char|short|int|long)|float|double|bool)\d*$/.test(text);
  return tokensIn({ ...bodyPlace, start: 0 }).some(isOpenClType) ? "cl" : "standard";
}
