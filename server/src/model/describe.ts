// Types as messages spell them.
import type { Variable } from "./declarations";
import { type ScalarName, type TemplateArgument, type Type, withoutAliases } from "./types";
import { deviceName } from "./vectors";

const scalarSpellings: Partial<Record<ScalarName, string>> = {
  schar: "signed char",
  uchar: "unsigned char",
  ushort: "unsigned short",
  uint: "unsigned int",
  ulong: "unsigned long",
  longlong: "long long",
  ulonglong: "unsigned long long",
  int64: "int64_t",
  uint64: "uint64_t",
  int128: "__int128",
  uint128: "unsigned __int128",
  longdouble: "long double",
};

/** Template arguments deeper than this are left out, as they can grow exponentially. */
const shownArgumentDepth = 3;

/** A type as a user would write it, such as `float4`, `cl_int[3]` or `std::vector<Ray> *`. Typedef names are kept. */
export function describeType(type: Type): string {
  return describe(type, 0);
}

export function describeTemplate(name: string, args: readonly TemplateArgument[] = []): string {
  return withArguments(name, args, 0);
}

function withArguments(name: string, args: readonly TemplateArgument[], depth: number): string {
  if (args.length === 0) return name;
  if (depth >= shownArgumentDepth) return `${name}<...>`;
  return `${name}<${args.map((arg) => (typeof arg === "bigint" ? String(arg) : describe(arg, depth + 1))).join(", ")}>`;
}

function describe(type: Type, depth: number): string {
  let declarator = "";
  while (type.kind === "pointer" || type.kind === "array") {
    if (type.kind === "pointer") {
      declarator = (type.isReference ? "&" : "*") + declarator;
      type = type.to;
    } else {
      const length = typeof type.length === "object" ? "?" : (type.length ?? "");
      declarator = `${/^[*&]/.test(declarator) ? `(${declarator})` : declarator}[${length}]`;
      type = type.element;
    }
  }
  return nameOf(type, depth) + (/^[*&(]/.test(declarator) ? " " : "") + declarator;
}

function nameOf(type: Exclude<Type, { kind: "pointer" | "array" }>, depth: number): string {
  switch (type.kind) {
    case "scalar":
      return scalarSpellings[type.name] ?? type.name;
    case "vector":
      return deviceName(type);
    case "library":
    case "incomplete":
      return withArguments(type.name, type.args ?? [], depth);
    case "record":
      return type.name || `unnamed ${type.keyword}`;
    case "enum":
      return type.name || "unnamed enum";
    case "alias":
    case "opaque":
      return type.name;
    case "unknown":
      return type.missing?.what === "type" ? type.missing.name : "unknown type";
  }
}

/** A kernel parameter's type as it is written, with the address space that it points into. */
export function parameterSpelling({ type, spelling }: Variable): string {
  const bare = withoutAliases(type);
  return bare.kind === "pointer" && bare.space && !spelling.includes(bare.space)
    ? `__${bare.space} ${spelling}`
    : spelling;
}
