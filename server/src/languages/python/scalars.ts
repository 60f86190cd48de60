// The number types of numpy, ctypes and PyOpenCL's `cltypes`, by name and by type code.
import { openClScalars } from "../../layout/libraries/library";
import { scalarSize, storedLanes } from "../../layout/scalars";
import { abiOf } from "../../layout/targets";
import { defaultDevice } from "../../model/targets";
import type { ScalarName, Type } from "../../model/types";
import { scalar } from "../../model/types";

function table(names: Partial<Record<ScalarName, string>>): Map<string, Type> {
  const entries = Object.entries(names) as [ScalarName, string][];
  return new Map(entries.flatMap(([type, spellings]) => spellings.split(" ").map((name) => [name, scalar(type)])));
}

function complex(name: string, element: ScalarName): Type {
  return { kind: "library", name, args: [], role: "numbers", element: scalar(element), lanes: 2 };
}

export const pointer: Type = { kind: "pointer", to: { kind: "opaque", name: "void" } };

/** Names and type codes. The default integer is NumPy 2's, which is as wide as a pointer. */
const numpyTypes: Map<string, Type> = table({
  bool: "bool bool_ bool8 ? b1",
  schar: "int8 byte b i1",
  uchar: "uint8 ubyte B u1",
  short: "int16 short h i2",
  ushort: "uint16 ushort H u2",
  int: "int32 intc i i4",
  uint: "uint32 uintc I u4",
  long: "long l",
  ulong: "ulong L",
  int64: "int64 longlong q i8",
  uint64: "uint64 ulonglong Q u8",
  ptrdiff_t: "int int_ intp p n",
  size_t: "uint uintp P N",
  half: "float16 half e f2",
  float: "float32 single f f4",
  double: "float64 double float float_ d f8",
});
for (const [type, names] of [
  [complex("complex64", "float"), "complex64 csingle F c8"],
  [complex("complex128", "double"), "complex128 cdouble complex complex_ cfloat D c16"],
  [pointer, "object object_ O"],
] as const) {
  for (const name of names.split(" ")) numpyTypes.set(name, type);
}

const ctypesTypes: Map<string, Type> = table({
  bool: "c_bool",
  char: "c_char",
  schar: "c_byte c_int8",
  uchar: "c_ubyte c_uint8",
  short: "c_short c_int16",
  ushort: "c_ushort c_uint16",
  int: "c_int c_int32",
  uint: "c_uint c_uint32",
  long: "c_long",
  ulong: "c_ulong",
  int64: "c_longlong c_int64",
  uint64: "c_ulonglong c_uint64",
  size_t: "c_size_t",
  ptrdiff_t: "c_ssize_t",
  wchar_t: "c_wchar",
  float: "c_float",
  double: "c_double",
  longdouble: "c_longdouble",
});
for (const name of ["c_void_p", "c_char_p", "c_wchar_p", "py_object"]) ctypesTypes.set(name, pointer);

/** Its vectors are packed dtypes, so they have the device's size and no alignment. */
const clTypes: Map<string, Type> = new Map();
for (const [base, scalarName] of openClScalars) {
  const element = scalar(scalarName);
  clTypes.set(base, { kind: "alias", name: `cltypes.${base}`, target: element });
  for (const lanes of [2, 3, 4, 8, 16]) {
    const fixed = { size: scalarSize(scalarName, abiOf(defaultDevice)) * storedLanes(lanes), align: 1 };
    const name = `cltypes.${base}${lanes}`;
    clTypes.set(base + lanes, { kind: "library", name, args: [], role: "numbers", element, lanes, fixed });
  }
}

/** The type that a library's dotted name stands for, such as `numpy.float32` or `pyopencl.cltypes.float4`. */
export function namedType(qualified: string): Type | undefined {
  const [, library = "builtins", name = ""] = /^(?:(.*)\.)?(\w+)$/.exec(qualified) ?? [];
  if (library === "ctypes") return ctypesTypes.get(name);
  if (library === "numpy") return name.length > 3 || name === "int" ? numpyTypes.get(name) : undefined;
  if (library === "builtins")
    return /^(?:bool|int|float|complex|object)$/.test(name) ? numpyTypes.get(name) : undefined;
  if (!/^pyopencl\.(?:cltypes|array\.vec)$/.test(library)) return undefined;
  return clTypes.get(name);
}

const characterTypes: Readonly<Record<string, ScalarName>> = { U: "uint", V: "uchar" };

/** The type of a code such as `f4`, `<u2`, `S16` or `float32`, unless it is big-endian. */
export function codedType(code: string): Type | undefined {
  const name = code.replace(/^[<=|]/, "");
  const [, letter, length] = /^([SaVU])(\d+)$/.exec(name) ?? [];
  if (!letter) return name === "c" ? scalar("char") : numpyTypes.get(name);
  const element = scalar(characterTypes[letter] ?? "char");
  return { kind: "array", element, length: Number(length) };
}
