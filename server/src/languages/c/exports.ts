// What a unit defines for others, as a linker sees it. It is kept with the unit's summary, so that a definition can be
// found without opening any unit but the one that has it. Keys hold no namespaces, which `using` may leave unwritten.
import { remember } from "../../base/collections";
import { withoutAliases, type RecordType } from "../../model/types";
import { referenceBehind } from "./complete";
import { findFunction } from "./functions";
import { className } from "./template-declarations";
import { enclosingRecord } from "./symbols";
import type { Declarations, ExplicitInstantiation } from "./unit";

/** `subclass` is keyed by the base, and `instance` by the template that is explicitly instantiated. */
export type ExportKind = "function" | "variable" | "class" | "subclass" | "instance";

/** The keys of one stretch's definitions. */
export interface Exports {
  readonly path: string;
  readonly keys: readonly string[];
}

/** `Mesh` of `geometry::Mesh<float>`. */
export function plainName(name: string): string {
  const plain = name.includes("<") ? name.replace(/<.*>/s, "") : name;
  return plain.slice(plain.lastIndexOf(":") + 1);
}

/** `owner` is the class or namespace with which a definition may be qualified. */
export function exportKey(kind: ExportKind, name: string, owner?: string): string {
  return `${kind} ${owner === undefined ? "" : `${plainName(owner)}::`}${name}`;
}

export function plainNamesOf({ name, aliases }: RecordType): string[] {
  return [name, ...aliases].map(plainName).filter((one) => one !== "");
}

export function instantiatedName({ tokens }: ExplicitInstantiation): string {
  return findFunction(tokens, { isCpp: true, isDevice: false })?.name ?? className(tokens)?.parts.at(-1)?.text ?? "";
}

function exportsOfPart({ functions, variables, records, patterns, instantiations }: Declarations): Exports[] {
  const byPath = new Map<string, Set<string>>();
  const add = (path: string, key: string): unknown => remember(byPath, path, () => new Set<string>()).add(key);
  for (const { name, qualifier, isStatic, scope, place } of functions) {
    if (!isStatic && !enclosingRecord(scope)) add(place.source.path, exportKey("function", name, qualifier));
  }
  for (const { name, qualifier, isStatic, isExtern, initializer, scope, place } of variables) {
    if (!isStatic && !scope.names && (!isExtern || initializer))
      add(place.source.path, exportKey("variable", name, qualifier));
  }
  for (const record of [...records, ...patterns]) {
    // An instance is made wherever it is named, but lies where its template does.
    if (record.name.includes("<")) continue;
    const { path } = record.place.source;
    for (const name of plainNamesOf(record)) add(path, exportKey("class", name));
    for (const name of baseNamesOf(record)) add(path, exportKey("subclass", name));
  }
  for (const one of instantiations) add(one.tokens[0]?.source.path ?? "", exportKey("instance", instantiatedName(one)));
  return [...byPath].map(([path, keys]) => ({ path, keys: [...keys] }));
}

/** A base that depends on a template's parameter is unknown, but still has its name. */
export function baseNamesOf({ bases }: RecordType): string[] {
  return bases.flatMap(({ type }) => {
    const bare = withoutAliases(type);
    const base = bare.kind === "unknown" ? referenceBehind(bare) : bare;
    return base && "name" in base ? plainName(base.name) : [];
  });
}

const exportsByPart: WeakMap<Declarations, readonly Exports[]> = new WeakMap();

export function exportsOf(parts: readonly Declarations[]): Exports[] {
  return parts.flatMap((part) => remember(exportsByPart, part, () => exportsOfPart(part)));
}
