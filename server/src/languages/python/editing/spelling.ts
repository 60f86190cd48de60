// How a device's number type is written in a Python file.
import { pythonTypes } from "../structs/records";
import { insertAt, lineEndOf } from "../../../base/edits";
import type { SourceFile, TextEdit } from "../../../base/source";
import type { NumberType } from "../../call-editing";

type Lane = Pick<NumberType, "kind" | "size">;

export interface Numpy {
  /** The name that the file imports it as. */
  readonly name: string;
  /** Imports it, if the file does not. */
  readonly edits: readonly TextEdit[];
}

export function numpyIn(source: SourceFile): Numpy {
  const [name] = [...pythonTypes(source).module.imports].find(([, library]) => library === "numpy") ?? [];
  if (name) return { name, edits: [] };
  const firstImport = Math.max(0, source.text.search(/^(?:import|from(?!\s+__future__))\s/m));
  return { name: "np", edits: [insertAt(source, firstImport, `import numpy as np${lineEndOf(source)}`)] };
}

const numpyPrefixes = { signed: "int", unsigned: "uint", floating: "float" } as const;

/** Of one lane, such as `uint16`. */
export function numpyName({ kind, size }: Lane): string {
  return `${numpyPrefixes[kind]}${size * 8}`;
}

export function ctypesName(shape: Lane): string | undefined {
  return shape.kind === "floating" ? { 4: "c_float", 8: "c_double" }[shape.size] : `c_${numpyName(shape)}`;
}
