// Types say what was written, not how large it is: one object serves every target that reads the same tokens.
import type { Place, Side } from "../base/source";
import type { Unknown } from "../base/unknown";

/** `long` follows the target's C ABI; `int64` is 64 bits everywhere, as `int64_t` and `cl_long` are. */
export type ScalarName =
  | "bool"
  | "char"
  | "schar"
  | "uchar"
  | "short"
  | "ushort"
  | "int"
  | "uint"
  | "long"
  | "ulong"
  | "longlong"
  | "ulonglong"
  | "int64"
  | "uint64"
  | "int128"
  | "uint128"
  | "size_t"
  | "ptrdiff_t"
  | "wchar_t"
  | "half"
  | "float"
  | "double"
  | "longdouble";

export interface ScalarType {
  readonly kind: "scalar";
  readonly name: ScalarName;
}

/** OpenCL C's own vectors, and those that a host declares with `vector_size` or `ext_vector_type`. */
export interface VectorType {
  readonly kind: "vector";
  readonly element: ScalarType;
  readonly lanes: number;
}

/** A type from a header that is never read, such as `cl_float4`, `glm::vec3`, `std::vector<T>` or `cl::Buffer`. */
export interface LibraryType {
  readonly kind: "library";
  /** Fully qualified, without template arguments. */
  readonly name: string;
  readonly args: readonly TemplateArgument[];
  /** `numbers` are plain lanes; a `container` holds pointers; a `handle` names an OpenCL object. */
  readonly role: "numbers" | "container" | "handle";
  readonly element?: ScalarType;
  /** The lanes that carry values: 3 for `cl_float3`. */
  readonly lanes?: number;
  /** The library's configuration macros that were defined where the type was named. */
  readonly switches?: readonly string[];
  /** In bytes, for a type that no C header defines and that is the same on every target. */
  readonly fixed?: { readonly size: number; readonly align: number };
}

export type TemplateArgument = Type | bigint;

export type AddressSpace = "global" | "constant" | "local" | "private" | "generic";

export interface PointerType {
  readonly kind: "pointer";
  readonly to: Type;
  /** Where the pointee lives, on the device. */
  readonly space?: AddressSpace;
  readonly isReference?: boolean;
}

export interface ArrayType {
  readonly kind: "array";
  readonly element: Type;
  /** Undefined for `[]`. */
  readonly length: number | Unknown | undefined;
  /** Where the length was written as a product, as in `[3 * COUNT]`. */
  readonly factors?: readonly number[];
}

export interface EnumType {
  readonly kind: "enum";
  readonly name: string;
  /** Declared, or `int` for a scoped enum. */
  readonly underlying?: Type;
  readonly range: { readonly min: bigint; readonly max: bigint } | Unknown;
  readonly packed: boolean;
  readonly place: Place;
}

/** A typedef or `using`. */
export interface AliasType {
  readonly kind: "alias";
  readonly name: string;
  readonly target: Type;
  /** From `aligned(n)` or `__declspec(align(n))` on the typedef. */
  readonly aligned?: number;
  /** It is written with `const`. Nothing but the choice of a specialisation depends on that. */
  readonly isConst?: true;
  /** Absent for built-in names such as `uint32_t` and `cl_int`. */
  readonly place?: Place;
}

/** Named, but not looked up or not yet defined. The unit that read it can complete it. */
export interface IncompleteType {
  readonly kind: "incomplete";
  readonly name: string;
  /** The namespaces and classes around the use, such as `geometry::Mesh::`. */
  readonly within: string;
  /** Written with `struct`, `union`, `class` or `enum`. */
  readonly isTag: boolean;
  readonly args?: readonly TemplateArgument[];
}

/** Types without bytes of their own. `name` is `void`, `auto`, `function`, or a device object such as `image2d_t`. */
export interface OpaqueType {
  readonly kind: "opaque";
  readonly name: string;
}

/** The languages that a target's C compiler lays out. `clcpp` is C++ for OpenCL. */
export type CLanguage = "opencl" | "clcpp" | "c" | "c++";

/** One of those, or the name of another notation for host records, which then come with a `LayoutScheme`. */
export type Language = CLanguage | (string & {});

/** How a record that is not written in C or C++ is laid out, and how messages speak of that. */
export interface LayoutScheme {
  /** `c-abi` is the target's C compiler. `sequential` has none of its corner cases, and obeys `offset` and `size`. */
  readonly algorithm: "c-abi" | "sequential";
  /** What the notation calls a record, such as "dtype". */
  readonly noun: string;
  /** What sets `pack`, with `N` for its value, and what sets `size`. */
  readonly packSetting?: string;
  readonly sizeSetting?: string;
  /** A `size` that is given is the least: the fields may make the record larger. */
  readonly sizeIsLeast?: boolean;
  /** Where records are packed unless they say otherwise: a clause that says so. */
  readonly packsByDefault?: string;
}

export interface Field {
  /** Empty for an anonymous struct or union and for an unnamed bit-field. */
  readonly name: string;
  readonly type: Type;
  /** The type as written, after macros, with its pointers and array lengths: `cl_float3[4]`. */
  readonly spelling: string;
  readonly isConst?: boolean;
  readonly bitWidth?: number;
  /** From `alignas`, `aligned(n)` or `__declspec(align(n))` on the member. */
  readonly aligned?: number;
  readonly packed?: boolean;
  readonly noUniqueAddress?: boolean;
  /** Given outright, which only the `sequential` algorithm allows. */
  readonly offset?: number;
  readonly access: "public" | "protected" | "private";
  /** A default member initialiser's value. */
  readonly initializer?: Place;
  /** The name. */
  readonly place: Place;
  /** The type's name, without qualifiers and attributes. */
  readonly typePlace: Place;
  /** This member's part of the declaration: `*p`, `a[4]`, `n = 1`. */
  readonly declaratorPlace: Place;
  /** The whole declaration through its `;`. Members declared together share one object. */
  readonly declarationPlace: Place;
}

export interface BaseClass {
  readonly type: Type;
  readonly isVirtual: boolean;
  readonly place: Place;
}

/** A struct, union or class with its body. Static members are not fields. */
export interface RecordType {
  readonly kind: "record";
  readonly keyword: "struct" | "union" | "class";
  readonly language: Language;
  /** Absent for C and C++. */
  readonly scheme?: LayoutScheme;
  /** The typedef name if there is one, else the tag, with any template arguments. Empty if it has neither. */
  readonly name: string;
  readonly aliases: readonly string[];
  /** The namespaces and classes around it, such as `geometry::Mesh::`. */
  readonly within: string;
  readonly bases: readonly BaseClass[];
  readonly fields: readonly Field[];
  readonly packed?: boolean;
  /** The `#pragma pack` value in force. */
  readonly pack?: number;
  readonly aligned?: number;
  /** Given outright, which only the `sequential` algorithm allows. */
  readonly size?: number;
  /** `__declspec(empty_bases)`. */
  readonly emptyBases?: boolean;
  /** The first virtual function that this class itself declares. */
  readonly virtualFunction?: Place;
  /** Constructors, the destructor and copy or move assignment: `provided` if any is more than `= default` or `= delete`. */
  readonly specialMembers?: "provided" | "defaulted";
  readonly hasConstructor?: boolean;
  /** It has `T() = default`, and provides no copy or move operation and no destructor. */
  readonly staysTrivial?: boolean;
  /**
   * The language promises no order for its members: a clause that says why, and a sentence on what to do. Unless today's
   * compiler is known to keep them in order, it has a `problem` too.
   */
  readonly openOrder?: { readonly cause: string; readonly remedy: string };
  /** Why the member list or the attributes cannot be trusted. The layout is then unknown. */
  readonly problem?: Unknown;
  /** With a problem: how many of the first fields are there, and placed alike, in every build. */
  readonly certainFields?: number;
  /** The name where it is first written, or else the keyword. */
  readonly place: Place;
  readonly keywordPlace: Place;
  /** From `{` to `}`. */
  readonly bodyPlace: Place;
  /** The whole declaration through its `;`. */
  readonly declarationPlace: Place;
}

export type Type =
  | ScalarType
  | VectorType
  | LibraryType
  | PointerType
  | ArrayType
  | EnumType
  | AliasType
  | RecordType
  | IncompleteType
  | OpaqueType
  | Unknown;

export type BareType = Exclude<Type, AliasType>;

const scalars: Map<ScalarName, ScalarType> = new Map();

/** One object for each name, so scalars compare by identity. */
export function scalar(name: ScalarName): ScalarType {
  let type = scalars.get(name);
  if (!type) scalars.set(name, (type = { kind: "scalar", name }));
  return type;
}

export function withoutAliases(type: Type): BareType {
  while (type.kind === "alias") type = type.target;
  return type;
}

export function bareKindOf(type: Type | undefined): BareType["kind"] | undefined {
  return type && withoutAliases(type).kind;
}

/** What is left under all aliases and array dimensions. */
export function innermostElement(type: Type): BareType {
  let bare = withoutAliases(type);
  while (bare.kind === "array") bare = withoutAliases(bare.element);
  return bare;
}

export function sideOf(language: Language): Side {
  return language === "opencl" || language === "clcpp" ? "device" : "host";
}

export function namesOf(record: RecordType): string[] {
  return record.name === "" ? [] : [record.name, ...record.aliases];
}

export function isCpp({ language }: { readonly language: Language }): boolean {
  return language === "c++" || language === "clcpp";
}
