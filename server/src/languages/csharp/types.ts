// C#'s own types in the model. An object or an array lives on the heap, so a variable of its type holds a pointer, and so
// does a span. Where the declared type says nothing, as `object` does, the value keeps its own.
import { scalar, type ScalarName, type Type } from "../../model/types";

const primitives: readonly (readonly [keyword: string, name: string, type: ScalarName])[] = [
  ["bool", "Boolean", "bool"],
  ["sbyte", "SByte", "schar"],
  ["byte", "Byte", "uchar"],
  ["short", "Int16", "short"],
  ["ushort", "UInt16", "ushort"],
  ["char", "Char", "ushort"],
  ["int", "Int32", "int"],
  ["uint", "UInt32", "uint"],
  ["long", "Int64", "int64"],
  ["ulong", "UInt64", "uint64"],
  ["nint", "IntPtr", "ptrdiff_t"],
  ["nuint", "UIntPtr", "size_t"],
  ["Half", "Half", "half"],
  ["float", "Single", "float"],
  ["double", "Double", "double"],
];

export const stringType: Type = { kind: "opaque", name: "string" };
export const anyObject: Type = { kind: "opaque", name: "void" };

/** A primitive is an alias, so that messages call it by its C# name. */
const builtIn: ReadonlyMap<string, Type> = new Map<string, Type>([
  ...primitives.flatMap(([keyword, name, target]) => {
    const type: Type = { kind: "alias", name: keyword, target: scalar(target) };
    return [keyword, name].map((spelling) => [spelling, type] as const);
  }),
  ...["string", "String"].map((name) => [name, stringType] as const),
  ...["object", "Object", "dynamic", "void", "var", "ValueType", "Array"].map((name) => [name, anyObject] as const),
]);

/** By its keyword, or by its name in `System`. */
export function builtInType(name: string): Type | undefined {
  return builtIn.get(name);
}

export function arrayOf(element: Type): Type {
  return { kind: "pointer", to: element.kind === "unknown" ? anyObject : element };
}

/** As a variable has it. */
export function declarable(type: Type | undefined): Type | undefined {
  return type === anyObject || type?.kind === "unknown" ? undefined : type;
}
