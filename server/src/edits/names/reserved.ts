// The names that nothing on the boundary can be given.
import { builtinConstantType, builtinFunction } from "../../languages/c/body/builtin-functions";
import {
  addressSpaceOf,
  classKeys,
  constKeywords,
  isIgnoredQualifier,
  typeKeywords,
  words,
} from "../../languages/c/keywords";

const otherKeywords = words(
  "alignas alignof and asm auto bool break case catch concept continue decltype default delete do else export extern " +
    "false for goto if namespace new noexcept not nullptr operator or pipe protected public requires return sizeof " +
    "static static_assert switch template this throw true try typedef typeid typeof using while xor NULL",
);
const builtinType =
  /^(?:(?:cl_)?u?(?:char|short|int|long|half|float|double)\d*|(?:u?int\d+|u?intptr|size|ptrdiff|wchar|sampler|event|queue|image\w+)_t)$/;
const everyDialect = { isCpp: true, isDevice: true } as const;

/** In C, C++ or OpenCL C. A member may bear the name of a built-in function. */
export function isReserved(name: string, isMember: boolean): boolean {
  return (
    [otherKeywords, classKeys, constKeywords, typeKeywords].some((keywords) => keywords.has(name)) ||
    isIgnoredQualifier(name, everyDialect) ||
    addressSpaceOf(name, everyDialect) !== undefined ||
    builtinConstantType(name) !== undefined ||
    builtinType.test(name) ||
    /^_[_A-Z]/.test(name) ||
    (!isMember && (name === "main" || builtinFunction(name) !== undefined))
  );
}
