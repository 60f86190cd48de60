// Python's host twins: structured numpy dtypes and ctypes structures.
import { remember } from "../../../base/collections";
import { type SourceFile, textAt } from "../../../base/source";
import type { CallExpression, Expression } from "../../../model/ir";
import type { RecordType } from "../../../model/types";
import { ctypesRecord } from "./ctypes";
import { importsFile } from "../imports";
import { declarationOf, matchFunction, matchedToDevice } from "./matched";
import { callsIn, qualifiedName } from "../module";
import { lowerPython } from "../lowering/definitions";
import { PythonTypes } from "./types";

const mayHoldRecord = /\bdtype\s*(?:\(|=\s*(?:[[{]|["'][^"'\n]*,))|\b_fields_\b|\[\s*\(\s*["']\w+["']\s*,/;

const typesBySource: WeakMap<SourceFile, PythonTypes> = new WeakMap();
/** The files with a helper that matches whichever dtype it is given, or whichever a subclass names. */
const helpers: WeakSet<PythonTypes> = new WeakSet();

/** The file's types, with all of its records found. */
export function pythonTypes(source: SourceFile): PythonTypes {
  return remember(typesBySource, source, () => {
    const types = new PythonTypes(lowerPython(source));
    findRecords(types);
    return types;
  });
}

/** In the order of the file. A file that cannot hold any is not parsed. */
export function pythonRecords(source: SourceFile): RecordType[] {
  if (!/\b(?:numpy|ctypes)\b/.test(source.text) || !mayHoldRecord.test(source.text)) return [];
  return [...pythonTypes(source).records].sort((a, b) => a.place.start - b.place.start);
}

/** The structs whose C text `match_dtype_to_c_struct` writes, for the host to put in front of its kernels. */
export function generatedStructs(source: SourceFile): RecordType[] {
  if (!source.text.includes("match_dtype_to_c_struct")) return [];
  return pythonRecords(source).flatMap((record) => declarationOf(record) ?? []);
}

/** Where a call takes a dtype that is not given by keyword. */
function dtypePosition({ callee }: CallExpression, name: string): number | undefined {
  if (callee.kind === "member" && /^(?:astype|view)$/.test(callee.name)) return 0;
  return /^numpy\.(?:zeros|ones|empty|(?:as)?array)$/.test(name) ? 1 : undefined;
}

function findRecords(types: PythonTypes): void {
  const { module } = types;
  const handedOn: Expression[] = [];
  for (const definition of module.classes.values()) ctypesRecord(types, definition);
  for (const call of callsIn(module)) {
    const name = qualifiedName(module, call.callee);
    if (name === "numpy.dtype") {
      types.typeOf(call);
      continue;
    }
    if (!types.matched(call) && name === matchFunction) helpers.add(types);
    if (name === undefined) for (const { value } of call.args) handedOn.push(value);
    const position = dtypePosition(call, name ?? "");
    const dtype = call.args.find((arg, index) => arg.name === "dtype" || (!arg.name && index === position));
    if (dtype && !name?.startsWith("pyopencl.tools")) types.typeOf(dtype.value);
  }
  // A helper that matches whichever dtype it is given may match any that is passed to the file's own functions.
  for (const expression of helpers.has(types) ? handedOn : []) {
    const type = expression.kind === "aggregate" ? undefined : types.typeOf(expression);
    if (type?.kind === "record" && types.records.delete(type)) types.records.add(matchedToDevice(type));
  }
}

/** By name, as a package may hand the class on as its own. */
function extendsClassOf(source: SourceFile, other: SourceFile): boolean {
  const [own, { classes }] = [pythonTypes(source).module, pythonTypes(other).module];
  const names = new Set([...classes.values()].map(({ place }) => textAt(place)));
  return [...own.classes.values()].some(({ baseExpressions }) =>
    baseExpressions.some((base) => names.has(qualifiedName(own, base)?.split(".").at(-1) ?? "")),
  );
}

/** The records as the workspace uses them: another file that this imports, or is imported by, may match its dtypes. */
export function asMatchedIn(
  matchers: readonly SourceFile[],
  source: SourceFile,
  records: readonly RecordType[],
): RecordType[] {
  const others = matchers.filter(({ path }) => path !== source.path);
  const mayUse = (other: SourceFile): boolean => importsFile(source, other) || extendsClassOf(source, other);
  const usesHelper = records.length > 0 && others.some((other) => helpers.has(pythonTypes(other)) && mayUse(other));
  const users = others.filter((other) => importsFile(other, source));
  return records.map((record) => {
    const isMatched = usesHelper || users.some((user) => user.text.includes(record.name));
    return isMatched && record.language === "numpy" ? matchedToDevice(record) : record;
  });
}
