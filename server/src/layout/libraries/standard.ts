// The C and C++ standard libraries, and the scalar typedefs of system headers.
import { describeTemplate } from "../../model/describe";
import { isUnknown, unknown } from "../../base/unknown";
import type { ScalarName, Type } from "../../model/types";
import { type Naming, numbers, objectType, scalarAlias, scalarArgument, scalarTable, words } from "./library";

const standardScalars: ReadonlyMap<string, ScalarName> = scalarTable({
  schar: "int8_t int_least8_t int_fast8_t",
  uchar: "uint8_t uint_least8_t uint_fast8_t char8_t",
  short: "int16_t int_least16_t",
  ushort: "uint16_t uint_least16_t char16_t",
  int: "int32_t int_least32_t atomic_int",
  uint: "uint32_t uint_least32_t char32_t atomic_uint",
  int64: "int64_t int_least64_t int_fast64_t intmax_t",
  uint64: "uint64_t uint_least64_t uint_fast64_t uintmax_t",
  size_t: "size_t uintptr_t",
  ptrdiff_t: "ptrdiff_t intptr_t",
});

/** From POSIX, Windows, OpenGL, Qt and GLib. Each means the same wherever it exists. */
const systemScalars: ReadonlyMap<string, ScalarName> = scalarTable({
  bool: "bool",
  wchar_t: "wchar_t",
  char: "GLchar CHAR",
  schar: "GLbyte INT8 qint8 gint8",
  uchar: "uchar u_char u_int8_t GLubyte GLboolean BYTE UCHAR UINT8 quint8 guchar guint8 std::byte",
  short: "GLshort SHORT INT16 qint16 gshort gint16",
  ushort: "ushort u_short u_int16_t GLushort GLhalf WORD USHORT UINT16 quint16 gushort guint16",
  int: "GLint GLsizei INT INT32 qint32 gint gint32 gboolean",
  uint: "uint u_int u_int32_t GLuint GLenum GLbitfield UINT UINT32 DWORD quint32 guint guint32",
  int64: "GLint64 INT64 LONGLONG qint64 gint64",
  uint64: "u_int64_t GLuint64 UINT64 ULONGLONG DWORD64 quint64 guint64",
  int128: "__int128_t",
  uint128: "__uint128_t",
  ptrdiff_t: "ssize_t GLintptr GLsizeiptr",
  half: "_Float16 __fp16 std::float16_t",
  float: "_Float32 std::float32_t GLfloat gfloat GLclampf",
  double: "_Float64 std::float64_t GLdouble gdouble",
});

/** Projects give these names other widths on systems that lack them. */
const scalarsBySystem: readonly (readonly [string, ReadonlyMap<string, ScalarName>])[] = [
  ["__linux__", scalarTable({ ulong: "ulong u_long" })],
  ["__LP64__", scalarTable({ int64: "time_t std::time_t" })],
  ["_WIN64", scalarTable({ int64: "time_t std::time_t" })],
  ["_WIN32", scalarTable({ int: "BOOL LONG", uint: "ULONG", size_t: "SIZE_T", float: "FLOAT" })],
];

const containers: ReadonlySet<string> = new Set(
  words(`vector string wstring basic_string string_view span deque list forward_list valarray map multimap set multiset
    unordered_map unordered_multimap unordered_set unordered_multiset queue priority_queue stack
    unique_ptr shared_ptr weak_ptr auto_ptr function`),
);

export function standardType(naming: Naming): Type | undefined {
  const { name, args, isDefined } = naming;
  const member = /^std::(?:tr1::)?(\w+)$/.exec(name)?.[1];
  const system = scalarsBySystem.find(([macro, table]) => table.has(name) && isDefined(macro))?.[1] ?? systemScalars;
  const alias = scalarAlias(name, standardScalars.get(member ?? name) ?? system.get(name));
  if (alias || member === undefined) return alias;
  if (containers.has(member)) return objectType(naming, "container");

  const element = scalarArgument(args[0]);
  switch (member) {
    case "array":
      return standardArray(naming);
    case "conditional_t":
      return chosenType(naming);
    case "complex":
      return numbers(naming, element, 2);
    case "pair":
      if (element && element === scalarArgument(args[1])) return numbers(naming, element, 2);
      return args.length === 2 ? { kind: "library", name, args, role: "numbers" } : undefined;
    case "atomic":
      return element === "int" || element === "uint" || element === "float" ? numbers(naming, element, 1) : undefined;
    default:
      return undefined;
  }
}

function chosenType({ args: [condition, whenTrue, whenFalse] }: Naming): Type | undefined {
  if (typeof condition !== "bigint") return isUnknown(condition) ? condition : undefined;
  const chosen = condition === 0n ? whenFalse : whenTrue;
  return typeof chosen === "object" ? chosen : undefined;
}

/** An alias of the plain array, named `std::array<T, N>`. */
export function standardArray({ args }: Naming): Type | undefined {
  const [element, count] = args;
  if (typeof element !== "object" || (typeof count !== "bigint" && !isUnknown(count))) return undefined;
  const name = describeTemplate("std::array", args);
  if (count === 0n) return unknown(`the size of \`${name}\` depends on the standard library`);
  return { kind: "alias", name, target: { kind: "array", element, length: isUnknown(count) ? count : Number(count) } };
}
