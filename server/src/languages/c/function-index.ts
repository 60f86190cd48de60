// Functions stay out of the symbol table, so that replaying a header does not pay for them.
import { groupBy, remember } from "../../base/collections";
import { withoutAliases } from "../../model/types";
import { lookUp, usedNamespaces, type Name } from "./names";
import type { Reading } from "./reading";
import { memberScopes } from "./symbols";
import type { Declarations, FunctionDeclaration, Scope } from "./unit";

type Index = ReadonlyMap<string, readonly FunctionDeclaration[]>;

const indexByPart: WeakMap<Declarations, Index> = new WeakMap();
const none: readonly FunctionDeclaration[] = [];

/** The namespaces and classes before its name, those of an out-of-line definition as they are written. */
export function pathOf({ scope, qualifier }: FunctionDeclaration): string {
  return qualifier === undefined ? scope.path : `${scope.path}${qualifier}::`;
}

function indexOf(part: Declarations): Index {
  return remember(indexByPart, part, () => groupBy([...part.prototypes, ...part.functions], ({ name }) => [name]));
}

/** A scope's own path and those of its bases. An instance's methods are listed under its template's name. */
function pathsOf(start: Scope): string[] {
  const scopes = new Set([start]);
  for (const scope of scopes) {
    for (const base of scope.record?.bases ?? []) {
      const inherited = memberScopes.get(withoutAliases(base.type));
      if (inherited) scopes.add(inherited);
    }
  }
  return [...scopes].flatMap(({ path }) => (path.includes("<") ? [path, path.replace(/<.*>/, "")] : path));
}

/** Nearest first. What a directive opens counts as part of the nearest namespace around both it and the directive. */
function candidatePaths(reading: Reading, name: Name, start: Scope): string[][] {
  if (name.parts.length > 1) {
    const owner = lookUp(reading, { ...name, parts: name.parts.slice(0, -1) }, start);
    if (owner?.kind === "namespace") return [[owner.path]];
    const members = owner && memberScopes.get(owner.kind === "type" ? withoutAliases(owner.type) : owner);
    return members ? pathsOf(members).map((path) => [path]) : [];
  }
  const levels: string[][] = [];
  const used: string[] = [];
  for (let scope: Scope | undefined = start; scope && !name.isGlobal; scope = scope.parent) {
    const { path, record, names } = scope;
    if (reading.isCpp) used.push(...usedNamespaces(reading, scope));
    if (record) levels.push(...pathsOf(scope).map((own) => [own]));
    else if (!names) levels.push([path, ...used.filter((other) => other.startsWith(path))]);
  }
  return [...levels, ["", ...used]];
}

/** The prototypes and definitions of one unit. */
export class FunctionIndex {
  private readonly byName: Map<string, readonly FunctionDeclaration[]> = new Map();

  private indexes: readonly Index[] | undefined = undefined;

  constructor(private readonly parts: readonly Declarations[]) {}

  /** Those of that name in the nearest scope that has any. */
  find(reading: Reading, name: Name, scope: Scope): readonly FunctionDeclaration[] {
    const namesakes = this.named(name.parts.at(-1)?.text ?? "");
    if (namesakes.length === 0) return namesakes;
    for (const paths of candidatePaths(reading, name, scope)) {
      const found = namesakes.filter((declaration) => paths.includes(pathOf(declaration)));
      if (found.length > 0) return found;
    }
    return [];
  }

  named(name: string): readonly FunctionDeclaration[] {
    const indexes = (this.indexes ??= this.parts
      .filter(({ functions, prototypes }) => functions.length + prototypes.length > 0)
      .map(indexOf));
    return remember(this.byName, name, () => {
      const found: FunctionDeclaration[] = [];
      for (const index of indexes) for (const declaration of index.get(name) ?? none) found.push(declaration);
      return found.length > 0 ? found : none;
    });
  }
}
