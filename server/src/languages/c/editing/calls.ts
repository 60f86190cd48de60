// Advice on calls, and edits to them, in C and C++.
import type { CallEditor, CallWording } from "../../call-editing";
import { addressArgument, convertArgument, resizeArgument } from "./arguments";
import { blankArgument, declaredTypesOf, statementOf } from "./new-arguments";
import { measureData, pointAtData } from "./transfers";

export const cWording: CallWording = {
  hasPointerData: true,
  handleSize: "sizeof(cl_mem)",
  localMemoryAdvice: "Pass the number of bytes and `NULL`",
  dataPointerAdvice: "Pass the address of the first element",
  sizeOf: (deviceName) => `sizeof(cl_${deviceName})`,
  typeName: (deviceName) => `cl_${deviceName}`,
};

export const cCallEditor: CallEditor = {
  blankArgument,
  declaredTypesOf,
  statementOf,
  resizeArgument,
  convertArgument,
  addressArgument,
  pointAtData,
  measureData,
};
