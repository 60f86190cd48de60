// Which model serves a class.
import type { Type } from "../../model/types";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, libraryNameOf } from "../../trace/types";

export type Family =
  "string" | "stream" | "sequence" | "map" | "pair" | "tuple" | "pointer" | "box" | "function" | "thread";

const members: Readonly<Record<Family, string>> = {
  string: "string basic_string string_view QString QByteArray QLatin1String filesystem::path",
  stream: "stringstream ostringstream",
  sequence:
    "vector deque list valarray span initializer_list QVector QList QStringList coarse_svm_vector fine_svm_vector",
  map: "map unordered_map QMap QHash",
  pair: "pair QPair",
  tuple: "tuple",
  pointer:
    "unique_ptr shared_ptr weak_ptr auto_ptr scoped_ptr scoped_array shared_array QSharedPointer QScopedPointer QScopedArrayPointer",
  box: "optional future shared_future promise",
  function: "function",
  thread: "thread jthread",
};

const families: ReadonlyMap<string, Family> = new Map(
  Object.entries(members).flatMap(([family, names]) =>
    names.split(" ").map((name) => [name, family as Family] as const),
  ),
);

/** Without `std::`, `boost::` or `cl::`. Undefined for a name of any other namespace but Qt's global one. */
export function standardName(path: string | undefined): string | undefined {
  if (path === undefined || path.startsWith("boost::compute::")) return undefined;
  return /^(?:std::(?:tr1::|experimental::)?|boost::|cl::(?=\w+_svm_vector)|(?=Q[A-Z]))(.*)/.exec(path)?.[1];
}

export function familyOf(type: Type | undefined): Family | undefined {
  const bare = bareOf(type);
  if (bare?.kind !== "library" && bare?.kind !== "incomplete") return undefined;
  return families.get(standardName(libraryNameOf(bare)) ?? "");
}

export function libraryType(name: string, args: readonly (Type | undefined)[]): Type {
  const known = args.map((type): Type => type ?? { kind: "unknown", reason: "the type of a value is not known" });
  return { kind: "library", name, args: known, role: "container" };
}

/** For a method that changes nothing, and whose result is not followed. */
export function unknownResult({ name, place }: Call, interpreter: Interpreter, type?: Type): Operand {
  return { value: interpreter.unknown(`the result of \`${name}\` is not known`, place), type };
}
