// Qualified names: reading them, and finding what they mean.
import { builtinType, isLibraryNamespace } from "../../layout/library-types";
import { declarationLimits } from "../../base/limits/declarations";
import { requireWithin } from "../../base/limit-error";
import type { Place } from "../../base/source";
import { withoutAliases, type TemplateArgument } from "../../model/types";
import { stateOf } from "./preprocess/macro-table";
import type { Token } from "./preprocess/token";
import { closingAngle, insideAngles } from "./brackets";
import { complete } from "./complete";
import type { Cursor } from "./cursor";
import type { Reading } from "./reading";
import { declaredAhead, dependentBases, globalScope, memberScopes, namespaceAt, tagKey, usingKey } from "./symbols";
import { applyTemplate, isTemplate, readTemplateArguments } from "./templates";
import { findTrait } from "./traits";
import type { Entity, Scope } from "./unit";

export interface NamePart {
  readonly text: string;
  readonly args?: readonly Token[];
}

export interface Name {
  readonly parts: readonly NamePart[];
  readonly isGlobal: boolean;
  readonly place?: Place;
}

export function readName(cursor: Cursor, isCpp: boolean): Name | undefined {
  const start = cursor.index;
  const isGlobal = cursor.accept("::");
  let parts: NamePart[] = [];
  while (cursor.token.kind === "word") {
    const { text } = cursor.take();
    const close = isCpp && cursor.is("<") ? closingAngle(cursor.tokens, cursor.index) : -1;
    const part = close < 0 ? { text } : { text, args: insideAngles(cursor.tokens, cursor.index, close) };
    // Names are kept and nearly all have one part, for which `push` would take room for 17.
    if (parts.length === 0) parts = [part];
    else parts.push(part);
    if (close >= 0) cursor.index = close + 1;
    if (!cursor.is("::") || cursor.peek(1).kind !== "word") break;
    cursor.index++;
    cursor.accept("template");
  }
  if (parts.length > 0) return { parts, isGlobal, place: cursor.placeFrom(start) };
  cursor.index = start;
  return undefined;
}

export function parseName(text: string): Name {
  if (!text.includes(":") && text !== "") return { parts: [{ text }], isGlobal: false };
  const parts = text.split("::").filter((part) => part !== "");
  return { parts: parts.map((part) => ({ text: part })), isGlobal: text.startsWith("::") };
}

export function nameText({ parts }: Name): string {
  return parts.length === 1 ? (parts[0]?.text ?? "") : parts.map((part) => part.text).join("::");
}

interface Query {
  readonly key: string;
  readonly args: readonly TemplateArgument[] | undefined;
  /** Before `::` only namespaces and types count. */
  readonly isQualifier: boolean;
}

export function lookUp(reading: Reading, name: Name, scope: Scope, isTag: boolean = false): Entity | undefined {
  let entity: Entity | undefined = name.isGlobal ? namespaceAt("") : undefined;
  for (let index = 0; index < name.parts.length; index++) {
    const part = name.parts[index] as NamePart;
    const isQualifier = index < name.parts.length - 1;
    const args = part.args && readTemplateArguments(reading, part.args, scope);
    const query = { key: isTag && !isQualifier && !args ? tagKey(part.text) : part.text, args, isQualifier };
    entity = entity ? findMember(reading, entity, query) : findOutward(reading, scope, query);
    if (entity && isTemplate(entity)) entity = applyTemplate(reading, entity, args, part.args) ?? entity;
    if (!entity) return undefined;
    const ahead: string | undefined =
      entity.kind === "type" && entity.type.kind === "incomplete" ? declaredAhead.get(entity) : undefined;
    if (ahead !== undefined) entity = reading.symbols.get(ahead) ?? entity;
  }
  return entity;
}

function fitting(entity: Entity | undefined, { args, isQualifier }: Query): Entity | undefined {
  if (args) return entity?.kind === "template" ? entity : undefined;
  // The qualifier of a definition is kept without its arguments, as `Outer::Inner` for `Outer<T>::Inner`.
  const isClassTemplate = entity !== undefined && isTemplate(entity) && entity.form === "class";
  return !isQualifier || isClassTemplate || entity?.kind === "type" || entity?.kind === "namespace"
    ? entity
    : undefined;
}

function findOutward(reading: Reading, start: Scope, query: Query): Entity | undefined {
  for (let scope: Scope | undefined = start; scope; scope = scope.parent) {
    // In C a member hides nothing.
    if (scope.record && !reading.isCpp) continue;
    const entity = scope.names
      ? findInClass(scope, query, !scope.record || scope.names.has(usingKey(query.key)))
      : (findInNamespace(reading, scope.path, query) ?? findInUsedWithin(reading, start, scope, query));
    if (entity) return entity;
  }
  // Microsoft's compiler also looks into the bases that depend on a template's parameters.
  for (let scope: Scope | undefined = start; scope?.names && reading.isCpp; scope = scope.parent) {
    const entity = scope.record?.bases.some((base) => dependentBases.has(base)) && findInClass(scope, query);
    if (entity) return entity;
  }
  // Other directives come last, so that most names are found without depending on them.
  for (let scope: Scope | undefined = start; scope && reading.isCpp; scope = scope.parent) {
    const entity = findThroughDirectives(reading, usedNamespaces(reading, scope), query);
    if (entity) return entity;
  }
  return undefined;
}

/** What a directive opens counts as part of the nearest namespace around both it and the directive. */
function findInUsedWithin(reading: Reading, start: Scope, namespace: Scope, query: Query): Entity | undefined {
  if (namespace.path === "") return undefined;
  for (let scope: Scope | undefined = start; scope && scope !== namespace.parent; scope = scope.parent) {
    const within = usedNamespaces(reading, scope).filter((path) => path.startsWith(namespace.path));
    const entity = findThroughDirectives(reading, within, query);
    if (entity) return entity;
  }
  return undefined;
}

function findInClass(start: Scope, query: Query, seesDependentBases: boolean = true): Entity | undefined {
  if (!start.record?.bases.length) return fitting(start.names?.get(query.key), query);
  const scopes = new Set([start]);
  for (const scope of scopes) {
    const entity = fitting(scope.names?.get(query.key), query);
    if (entity) return entity;
    for (const base of scope.record?.bases ?? []) {
      const inherited = memberScopes.get(withoutAliases(base.type));
      if (inherited && (seesDependentBases || scope !== start || !dependentBases.has(base))) scopes.add(inherited);
    }
    requireWithin(declarationLimits.baseClasses, scopes.size, start.record?.place);
  }
  return undefined;
}

export function findBuiltin(
  reading: Reading,
  name: string,
  args: readonly TemplateArgument[] = [],
): Entity | undefined {
  const type = builtinType(name, reading.language, args, (macro) => reading.macros.get(macro) !== undefined);
  return type ? { kind: "type", type } : reading.isCpp ? findTrait(reading, name, args) : undefined;
}

function findInNamespace(reading: Reading, path: string, query: Query): Entity | undefined {
  const name = path + query.key;
  const entity = fitting(reading.symbols.get(name), query);
  if (entity || (path !== "" && !isLibraryNamespace(path))) return entity;
  if (reading.isCpp && isLibraryNamespace(`${name}::`) && (query.isQualifier || path !== ""))
    return namespaceAt(`${name}::`);
  return findBuiltin(reading, name, query.args);
}

function findThroughDirectives(reading: Reading, used: readonly string[], query: Query): Entity | undefined {
  if (used.length === 0) return undefined;
  const paths = new Set(used);
  for (const path of paths) {
    const entity = findInNamespace(reading, path, query);
    if (entity) return entity;
    for (const further of usedNamespaces(reading, { path })) paths.add(further);
  }
  return undefined;
}

function findMember(reading: Reading, owner: Entity, query: Query): Entity | undefined {
  if (owner.kind === "namespace") return findThroughDirectives(reading, [owner.path], query);
  const pattern = owner.kind === "template" ? memberScopes.get(owner) : undefined;
  if (owner.kind !== "type") return pattern && findInClass(pattern, query);
  const bare = withoutAliases(owner.type);
  const scope = memberScopes.get(bare) ?? memberScopes.get(withoutAliases(complete(reading, bare)));
  return scope && findInClass(scope, query);
}

/** The namespaces that `using namespace` has opened in a scope. A block keeps them among its names. */
export function usedNamespaces(reading: Reading, scope: Scope): string[] {
  const inBlock = scope.names?.get("using namespace");
  if (inBlock?.kind === "namespace") return inBlock.path.split(" ");
  const list = scope.names ? undefined : stateOf(reading.macros, `<using ${scope.path}>`);
  return list ? list.split(" ") : [];
}

/** The path of the namespace that a name means. One that was never read, such as a library's, is taken as spelled. */
export function namespacePath(reading: Reading, name: Name, scope: Scope): string {
  const entity = lookUp(reading, name, name.isGlobal ? globalScope : scope);
  return entity?.kind === "namespace" ? entity.path : `${nameText(name)}::`;
}
