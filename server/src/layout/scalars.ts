// The sizes and alignments of scalars, and the arithmetic of alignment.
import type { ScalarName } from "../model/types";
import type { Abi } from "./targets";

export function scalarSize(name: ScalarName, abi: Abi): number {
  switch (name) {
    case "bool":
    case "char":
    case "schar":
    case "uchar":
      return 1;
    case "short":
    case "ushort":
    case "half":
      return 2;
    case "int":
    case "uint":
    case "float":
      return 4;
    case "int64":
    case "uint64":
    case "double":
      return 8;
    case "int128":
    case "uint128":
      return 16;
    case "long":
    case "ulong":
      return abi.longSize;
    case "longlong":
    case "ulonglong":
      return abi.longLongSize;
    case "size_t":
    case "ptrdiff_t":
      return abi.pointerSize;
    case "wchar_t":
      return abi.wcharSize;
    case "longdouble":
      return abi.longDouble.size;
  }
}

export function scalarAlign(name: ScalarName, abi: Abi): number {
  if (name === "longdouble") return abi.longDouble.align;
  const size = scalarSize(name, abi);
  return size === 8 ? abi.wideAlign : size;
}

/** A 3-vector is stored as a 4-vector. */
export function storedLanes(lanes: number): number {
  return 2 ** Math.ceil(Math.log2(lanes));
}

export function alignUp(offset: number, align: number): number {
  return Math.ceil(offset / align) * align;
}
