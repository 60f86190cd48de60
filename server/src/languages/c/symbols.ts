// The symbol table and its scopes.
import type { BaseClass, RecordType } from "../../model/types";
import { Keys, Slots, TracedTable } from "./preprocess/journal";
import type { Entity, Namespace, Scope } from "./unit";

let keys: Keys = new Keys();

/** The names at namespace level, by their qualified spelling. A tag is kept as `struct Name`, whatever its keyword. */
export class SymbolTable extends TracedTable<Entity> {
  private readonly entities: Slots<Entity> = new Slots();

  constructor() {
    super((keys = keys.orNewIfFull()));
  }

  protected peek(slot: number): Entity | undefined {
    return this.entities.get(slot);
  }

  protected put(slot: number, entity: Entity | undefined): void {
    this.entities.set(slot, entity);
  }

  protected same(a: Entity | undefined, b: Entity): boolean {
    return a?.kind === "namespace" && b.kind === "namespace" && a.path === b.path;
  }

  declaredIn(scope: Scope, name: string): Entity | undefined {
    return scope.names ? scope.names.get(name) : this.get(scope.path + name);
  }

  declare(scope: Scope, name: string, entity: Entity): void {
    if (scope.names) scope.names.set(name, entity);
    else this.set(scope.path + name, entity);
  }

  /** For a declaration ahead of a definition, which says nothing new where that has come already. */
  declareIfNew(scope: Scope, name: string, entity: Entity): void {
    if (!scope.names) this.offer(scope.path + name, entity);
    else if (!scope.names.has(name)) scope.names.set(name, entity);
  }
}

export const globalScope: Scope = { path: "" };

export function tagKey(name: string): string {
  return `struct ${name}`;
}

/** What a class declares when it takes over its base's methods of that name, or without one, its constructors. */
export function usingKey(method: string | undefined): string {
  return `using ${method ?? "<constructors>"}`;
}

export function namespaceScope(path: string): Scope {
  let scope = globalScope;
  for (const name of path.split("::").slice(0, -1)) scope = { parent: scope, path: `${scope.path}${name}::` };
  return scope;
}

export function namespaceAt(path: string): Namespace {
  return { kind: "namespace", path };
}

export function innerScope(parent: Scope): Scope & { readonly names: Map<string, Entity> } {
  return { parent, path: parent.path, names: new Map() };
}

/** The member names of each class and enum. */
export const memberScopes: WeakMap<object, Scope> = new WeakMap();

/** The classes that a class declares without a body, each with the name under which a unit has its definition. */
export const declaredAhead: WeakMap<Entity, string> = new WeakMap();

/** The bases that are written with a template's parameter. */
export const dependentBases: WeakSet<BaseClass> = new WeakSet();

export function enclosingRecord(scope: Scope | undefined): RecordType | undefined {
  while (scope && !scope.record) scope = scope.parent;
  return scope?.record;
}
