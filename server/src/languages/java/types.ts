// Java's types in the model. An object or an array lives on the heap, so a variable of its type holds a pointer. Where
// the declared type says nothing (`Object`, `var`, a type variable) there is none, and the value keeps its own.
import { builtinType } from "../../layout/library-types";
import { scalar, type ScalarName, type Type } from "../../model/types";
import { classType } from "../linking/lowered-file";

const primitives: readonly (readonly [name: string, box: string, type: ScalarName])[] = [
  ["boolean", "Boolean", "bool"],
  ["byte", "Byte", "schar"],
  ["short", "Short", "short"],
  ["char", "Character", "ushort"],
  ["int", "Integer", "int"],
  ["long", "Long", "int64"],
  ["float", "Float", "float"],
  ["double", "Double", "double"],
];

/** A primitive is an alias, so that messages call it by its Java name. */
const namedPrimitives: ReadonlyMap<string, Type> = new Map(
  primitives.flatMap(([name, box, target]) => {
    const type: Type = { kind: "alias", name, target: scalar(target) };
    return [name, box].map((spelling) => [spelling, type] as const);
  }),
);

export const stringType: Type = { kind: "opaque", name: "String" };
const anyObject: Type = { kind: "opaque", name: "void" };

/** By its name, or by that of the class that boxes it. */
export function primitiveType(name: string): Type | undefined {
  return namedPrimitives.get(name);
}

export function arrayOf(element: Type | undefined, dimensions: number = 1): Type | undefined {
  let type = element;
  for (let count = 0; count < Math.min(dimensions, 8); count++) type = { kind: "pointer", to: type ?? anyObject };
  return type;
}

/** The type of a variable that is declared with that name, without brackets. JOCL's handles and `Pointer` are C's. */
export function variableType(name: string, scope: string, args?: readonly (Type | undefined)[]): Type | undefined {
  const simple = name.slice(name.lastIndexOf(".") + 1);
  if (/^(?:var|void|Object|Number|[A-Z])$/.test(simple)) return undefined;
  if (simple === "String" || simple === "CharSequence") return stringType;
  if (simple === "Pointer") return { kind: "pointer", to: anyObject };
  const handle = /^cl_(?:mem|kernel|program|sampler)$/.test(simple) && builtinType(simple, "c");
  return (
    primitiveType(simple) ??
    (handle || { kind: "pointer", to: { ...classType(name, scope), args: args?.map((type) => type ?? anyObject) } })
  );
}
