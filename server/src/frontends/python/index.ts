// Python's host twins: structured numpy dtypes and ctypes structures.
import type { SourceFile } from "../../model/source";
import type { RecordType } from "../../model/types";
import { walk } from "../../model/walk";
import { ctypesRecord } from "./ctypes";
import { qualifiedName } from "./module";
import { readPython } from "./reader";
import { PythonTypes } from "./types";

const mayHoldRecord: RegExp = /\bdtype\s*(?:\(|=\s*(?:[[{]|["'][^"'\n]*,))|\b_fields_\b|\[\s*\(\s*["']\w+["']\s*,/;

const typesBySource: WeakMap<SourceFile, PythonTypes> = new WeakMap();

/** The file's types, with all of its records found. */
export function pythonTypes(source: SourceFile): PythonTypes {
  let types = typesBySource.get(source);
  if (!types) {
    typesBySource.set(source, (types = new PythonTypes(readPython(source))));
    findRecords(types);
  }
  return types;
}

/** In the order of the file. A file that cannot hold any is not parsed. */
export function pythonRecords(source: SourceFile): RecordType[] {
  if (!/\b(?:numpy|ctypes)\b/.test(source.text) || !mayHoldRecord.test(source.text)) return [];
  return [...pythonTypes(source).records].sort((a, b) => a.place.start - b.place.start);
}

function findRecords(types: PythonTypes): void {
  const { module } = types;
  for (const definition of module.classes.values()) ctypesRecord(types, definition);
  for (const { body } of [module.main, ...module.functions]) {
    walk(body, (node) => {
      if (node.kind !== "call") return;
      const name = qualifiedName(module, node.callee);
      if (name === "numpy.dtype") return void types.typeOf(node);
      types.matched(node);
      const isConversion = node.callee.kind === "member" && /^(?:astype|view)$/.test(node.callee.name);
      const position = isConversion ? 0 : /^numpy\.(?:zeros|ones|empty|(?:as)?array)$/.test(name ?? "") ? 1 : -1;
      const dtype = node.args.find((arg, index) => arg.name === "dtype" || (!arg.name && index === position));
      if (dtype && !name?.startsWith("pyopencl.tools")) types.typeOf(dtype.value);
    });
  }
}
