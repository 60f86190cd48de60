import { builtinType } from "../../layout/library-types";
import type { ScalarName, Type } from "../../model/types";
import { scalar } from "../../model/types";
import { undeclaredType } from "../parsing/tree-reader";

const primitives: ReadonlyMap<string, ScalarName> = new Map([
  ["boolean", "bool"],
  ["byte", "schar"],
  ["short", "short"],
  ["char", "ushort"],
  ["int", "int"],
  ["long", "int64"],
  ["float", "float"],
  ["double", "double"],
]);

/** A primitive is an alias, so that messages call it by its Java name. */
const namedPrimitives: ReadonlyMap<string, Type> = new Map(
  [...primitives].map(([name, target]) => [name, { kind: "alias", name, target: scalar(target) }]),
);

export function primitiveType(name: string): Type | undefined {
  return namedPrimitives.get(name);
}

function handleType(name: string): Type | undefined {
  return /^cl_(?:mem|kernel|program|sampler)$/.test(name) ? builtinType(name, "c", [], () => false) : undefined;
}

/** Any other class is opaque, and goes by its simple name. */
export function javaType(spelling: string): Type {
  const name = /(\w+)\s*(?:[<[]|\.\.\.|$)/.exec(spelling)?.[1] ?? "";
  let type = name === "var" ? undeclaredType : (primitiveType(name) ?? handleType(name) ?? { kind: "opaque", name });
  const dimensions = spelling.replace(/<.*>/, "").match(/\[|\.\.\./g)?.length ?? 0;
  for (let count = 0; count < Math.min(dimensions, 8); count++)
    type = { kind: "array", element: type, length: undefined };
  return type;
}
