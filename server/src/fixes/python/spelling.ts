// How a device's number type is written in a Python file.
import { pythonTypes } from "../../frontends/python";
import { insertAt, lineEndOf } from "../../model/edits";
import type { SourceFile, TextEdit } from "../../model/source";
import type { NumberKind } from "../number-kind";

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

/** Such as `uint16`. */
export function numpyName({ isFloating, size, isUnsigned }: NumberKind): string {
  return `${isFloating ? "float" : isUnsigned ? "uint" : "int"}${size * 8}`;
}

export function ctypesName(kind: NumberKind): string | undefined {
  return kind.isFloating ? { 4: "c_float", 8: "c_double" }[kind.size] : `c_${numpyName(kind)}`;
}
