// What a unit defines for others, as a linker sees it. It is kept with the unit's summary, so that a definition can be
// found without opening any unit but the one that has it. Keys hold no namespaces, which `using` may leave unwritten.
import { addTo, remember } from "../../base/collections";
import { sameItems } from "../../base/equality";
import type { SourceFile } from "../../base/source";
import { withoutAliases, type RecordType } from "../../model/types";
import { referenceBehind } from "./complete";
import { placeOfRange } from "./cursor";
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

export function subjectOfKey(key: string): { readonly kind: string; readonly name: string; readonly owner?: string } {
  const [, kind = "", owner, name = ""] = /^(\w+) (?:(\w*)::)?(.*)/s.exec(key) ?? [];
  return { kind, name: name.replace(/^~/, "").replace(/^operator\W.*/s, "operator"), owner };
}

export function plainNamesOf({ name, aliases }: RecordType): string[] {
  return [name, ...aliases].map(plainName).filter((one) => one !== "");
}

export function instantiatedName({ tokens }: ExplicitInstantiation): string {
  return findFunction(tokens, { isCpp: true, isDevice: false })?.name ?? className(tokens)?.parts.at(-1)?.text ?? "";
}

const exportsBySource: WeakMap<SourceFile, Map<string | undefined, Exports[]>> = new WeakMap();

/** A header is read many times over, nearly always with the same result. */
function shared(source: SourceFile, keys: readonly string[]): Exports {
  const byFirstKey = remember(exportsBySource, source, () => new Map<string | undefined, Exports[]>());
  const known = byFirstKey.get(keys[0])?.find((one) => sameItems(one.keys, keys));
  if (known) return known;
  const exports = { path: source.path, keys };
  addTo(byFirstKey, keys[0], exports);
  return exports;
}

function exportsOfPart({ functions, variables, records, patterns, instantiations }: Declarations): Exports[] {
  const bySource = new Map<SourceFile, Set<string>>();
  const add = (source: SourceFile, key: string): unknown =>
    remember(bySource, source, () => new Set<string>()).add(key);
  for (const { name, qualifier, isStatic, scope, place } of functions) {
    if (!isStatic && !enclosingRecord(scope)) add(place.source, exportKey("function", name, qualifier));
  }
  for (const { name, qualifier, isStatic, isExtern, initializer, scope, place } of variables) {
    if (!isStatic && !scope.names && (!isExtern || initializer))
      add(place.source, exportKey("variable", name, qualifier));
  }
  for (const record of [...records, ...patterns]) {
    // An instance is made wherever it is named, but lies where its template does.
    if (record.name.includes("<")) continue;
    const { source } = record.place;
    for (const name of plainNamesOf(record)) add(source, exportKey("class", name));
    for (const name of baseNamesOf(record)) add(source, exportKey("subclass", name));
  }
  for (const one of instantiations) add(placeOfRange(one.tokens).source, exportKey("instance", instantiatedName(one)));
  return [...bySource].map(([source, keys]) => shared(source, [...keys]));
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
