// What lowering and the models of Python's builtins agree on. Nothing in a linked function has a type: a list, a tuple or
// a dict is made by a call, and only the object on the heap knows which it is.
import type { LibraryType } from "../../model/types";

function container(name: string): LibraryType {
  return { kind: "library", name, args: [], role: "container" };
}

export const listType: LibraryType = container("list");
export const tupleType: LibraryType = container("tuple");
export const dictType: LibraryType = container("dict");

/** The member in which an object keeps what the constructor of a base class from PyOpenCL made. */
export const baseMember: string = "<base>";

/** The methods of a kernel that declare its arguments' types. */
export const typeDeclarers: readonly string[] = ["set_scalar_arg_dtypes", "set_arg_types"];

/** Python's `/`. The IR's own `/` is its `//`. */
export const trueDivision: string = "true /";

/** The functions that syntax is linked to, under names that no Python code can spell. */
export const intrinsics = {
  /** Its type argument is one of the types above, and its arguments are the items. */
  display: "<display>",
  /** Its type argument is a dtype or a ctypes type that the file declares. */
  declaredType: "<declared type>",
  /** Its type argument is the class that a parameter is annotated with, which counts if nothing else is known. */
  annotated: "<annotated>",
  /** `container[key] = value`. */
  setItem: "<set item>",
  /** The new value of `array` after `array.dtype = type`, or without a type, after its shape is changed in place. */
  retyped: "<retyped>",
  /** The value of `array` where a test has shown that its dtype is the second argument. */
  narrowed: "<narrowed>",
} as const;
