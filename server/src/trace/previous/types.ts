// Small questions about static types, which may be absent.
import { textAt } from "../../base/source";
import { type BareType, type Field, type RecordType, type Type, withoutAliases } from "../../model/types";

/** Under aliases and references. Undefined where nothing is known. */
export function bareOf(type: Type | undefined): BareType | undefined {
  if (!type) return undefined;
  const bare = withoutAliases(type);
  if (bare.kind === "pointer" && bare.isReference) return bareOf(bare.to);
  return bare.kind === "unknown" || (bare.kind === "opaque" && bare.name === "auto") ? undefined : bare;
}

export function isReference(type: Type): boolean {
  const bare = withoutAliases(type);
  return bare.kind === "pointer" && bare.isReference === true;
}

export function withoutReference(type: Type): Type {
  const bare = withoutAliases(type);
  return bare.kind === "pointer" && bare.isReference ? bare.to : type;
}

export function libraryNameOf(type: Type | undefined): string | undefined {
  const bare = bareOf(type);
  // A copy of the C++ bindings under another file name is read like any header.
  if (bare?.kind === "record" && bare.within === "cl::") return `cl::${lastName(bare.name)}`;
  return bare?.kind === "library" ? bare.name : undefined;
}

export function isSmartPointer(type: Type | undefined): boolean {
  return /^std::(unique|shared)_ptr$/.test(libraryNameOf(type) ?? "");
}

export function pointerTo(type: Type): Type {
  return { kind: "pointer", to: type };
}

/** What indexing or dereferencing gives. */
export function elementOf(type: Type | undefined): Type | undefined {
  const bare = bareOf(type);
  if (bare?.kind === "pointer") return bare.to;
  if (bare?.kind === "array") return bare.element;
  if (bare?.kind !== "library" || bare.name.startsWith("glm::") || bare.name.startsWith("Eigen::")) return undefined;
  const argument = bare.args[/map$/.test(bare.name) ? 1 : 0];
  if (typeof argument !== "object") return undefined;
  const inner = withoutAliases(argument);
  return isSmartPointer(bare) && inner.kind === "array" ? inner.element : argument;
}

/** `void *` and `char *` say nothing of what they point at. */
export function isRawPointer(type: Type | undefined): boolean {
  const bare = bareOf(type);
  const to = bare?.kind === "pointer" ? bareOf(bare.to) : undefined;
  return (to?.kind === "opaque" && to.name === "void") || (to?.kind === "scalar" && /^[su]?char$/.test(to.name));
}

/** Whether it is `auto`, a template's parameter or not found, or a pointer to one of these. */
export function isOpen(type: Type | undefined): boolean {
  const bare = bareOf(type);
  if (bare?.kind === "pointer") return isOpen(bare.to);
  if (bare?.kind === "library") return bare.args.some((argument) => typeof argument === "object" && isOpen(argument));
  return bare === undefined || bare.kind === "incomplete";
}

/** The name of a type that could not be looked up, as a template's parameter cannot. */
export function openNameOf(type: Type | undefined): string | undefined {
  const bare = type && withoutAliases(withoutReference(type));
  if (bare?.kind === "unknown") return bare.missing?.name ?? (bare.place && textAt(bare.place));
  return bare?.kind === "incomplete" ? bare.name : undefined;
}

/** The record that a member access on it reaches, through a pointer if need be. */
export function recordOf(type: Type | undefined): RecordType | undefined {
  const bare = bareOf(type);
  const target = bare?.kind === "pointer" || isSmartPointer(bare) ? bareOf(elementOf(bare)) : bare;
  return target?.kind === "record" ? target : undefined;
}

export function fieldOf(record: RecordType | undefined, name: string): Field | undefined {
  const own = record?.fields.find((field) => field.name === name);
  return own ?? record?.bases.map((base) => fieldOf(recordOf(base.type), name)).find((field) => field !== undefined);
}

export function isFloating(type: Type | undefined): boolean {
  const bare = bareOf(type);
  return bare?.kind === "scalar" && ["float", "double", "longdouble"].includes(bare.name);
}

/** `Mesh` of `geometry::Mesh<float>`, and `zeros` of `numpy.zeros`. */
export function lastName(path: string): string {
  const plain = path.includes("<") ? path.replace(/<.*>/s, "").trim() : path;
  return plain.slice(Math.max(plain.lastIndexOf(":"), plain.lastIndexOf("."), plain.lastIndexOf(" ")) + 1);
}

/** Whether it is a kernel, a program or a memory object, or leads to some. */
export function mayBeHandle(type: Type | undefined): boolean {
  const bare = bareOf(type);
  if (bare?.kind === "library" && bare.role === "handle") return /kernel|program|mem|buffer|vector/i.test(bare.name);
  return bare !== undefined && mayBeHandle(elementOf(bare));
}
