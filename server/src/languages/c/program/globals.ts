// Variables that outlive calls. A global is known by the file that defines it, so that the programs of one workspace
// may each have their own of one name.
import { anchorKey } from "../../../base/anchors";
import { programThresholds } from "../../../base/limits/program";
import type { Global } from "../../../model/ir";
import { innermostElement, withoutAliases, type Type } from "../../../model/types";
import { splitAtCommas } from "../brackets";
import { exportKey, plainName } from "../exports";
import { declared, settle } from "../lower/types";
import type { VariableDeclaration } from "../unit";
import type { CCallable } from "./callables";
import { tagOf } from "./classes";
import { classIdOf } from "./type-keys";
import type { UnitCode } from "./units";

export interface CGlobal extends Global {
  /** A unit that has the declaration. */
  readonly root: string;
  readonly declaration: VariableDeclaration;
  /** The function of a static local. */
  readonly within?: CCallable;
}

export interface VariableDefinition {
  readonly code: UnitCode;
  readonly variable: VariableDeclaration;
}

export function variablesNamed(code: UnitCode, name: string): readonly VariableDeclaration[] {
  return code.kept(`variables ${name}`, () =>
    code.unit.parts.flatMap(({ variables }) => variables.filter((one) => one.name === name)),
  );
}

/** The class or namespace with which a definition may be qualified. */
function ownerOf({ scope, qualifier }: VariableDeclaration): string | undefined {
  if (qualifier !== undefined) return plainName(qualifier);
  return scope.record ? tagOf(scope.record) : scope.path === "" ? undefined : plainName(scope.path.slice(0, -2));
}

function definitionIn(code: UnitCode, declaration: VariableDeclaration): VariableDeclaration | undefined {
  const isDefinition = ({ isExtern, initializer, scope }: VariableDeclaration): boolean =>
    initializer !== undefined || !(isExtern || scope.record);
  const all = variablesNamed(code, declaration.name).filter(
    (other) => ownerOf(other) === ownerOf(declaration) && isDefinition(other),
  );
  return all.find(({ initializer }) => initializer) ?? all[0];
}

function definersOf(code: UnitCode, declaration: VariableDeclaration): readonly UnitCode[] {
  const { name, scope, place } = declaration;
  const keys = new Set([
    exportKey("variable", name, ownerOf(declaration)),
    ...(scope.record ? [] : [exportKey("variable", name)]),
  ]);
  const all = code.units.definersNear([...keys], code.root).map(({ root }) => code.units.codeOf(root));
  const sharing = all.filter((other) => other.reads(place.source.path));
  return sharing.length > 0 || scope.record ? sharing : all;
}

export function findVariable(code: UnitCode, declaration: VariableDeclaration): VariableDefinition | undefined {
  if (declaration.initializer) return { code, variable: declaration };
  const here = definitionIn(code, declaration);
  if (here) return { code, variable: here };
  for (const other of definersOf(code, declaration)) {
    const variable = definitionIn(other, declaration);
    if (variable) return { code: other, variable };
  }
  return undefined;
}

export function isTableOfData({ type, initializer = [] }: VariableDeclaration): boolean {
  const length = initializer.reduce(
    (sum, { deferred }) => sum + (deferred ? deferred.place.end - deferred.place.start : 0),
    0,
  );
  const { tableLength, numbersLength } = programThresholds;
  return length > (innermostElement(type).kind === "scalar" ? numbersLength : tableLength).most;
}

/** `T table[] = {...}` takes its length from its value. */
function withLength(code: UnitCode, type: Type | undefined, variable: VariableDeclaration): Type | undefined {
  if (type?.kind !== "array" || type.length !== undefined || !variable.initializer || isTableOfData(variable))
    return type;
  const tokens = code.unit.expand(variable.initializer);
  const items = tokens[0]?.text === "{" ? splitAtCommas(tokens.slice(1, -1), false) : [];
  const needsBraces = /^(?:record|array)$/.test(withoutAliases(type.element).kind);
  const isCounted = ([first]: readonly { text: string; kind: string }[]): boolean =>
    needsBraces
      ? first?.text === "{" || (first?.kind === "string" && withoutAliases(type.element).kind === "array")
      : first?.text !== "[";
  return items.length > 0 && items.every(isCounted) ? { ...type, length: items.length } : type;
}

export function globalOf(code: UnitCode, declaration: VariableDeclaration): CGlobal {
  const { name, place, scope } = declaration;
  const owner = scope.record && classIdOf(scope.record);
  return code.cell(`global ${anchorKey(place)} ${name} ${owner}`, () => {
    const here = owner === undefined ? definitionIn(code, declaration) : undefined;
    const home = owner ?? here?.place.source.path ?? definersOf(code, declaration)[0]?.root ?? "";
    const { type } = declared(settle(code.unit, (here ?? declaration).type));
    const id = `${home} ${owner === undefined ? (ownerOf(declaration) ?? "") : ""}::${name}`;
    return { id, name, place, type: withLength(code, type, here ?? declaration), root: code.root, declaration };
  });
}

export function staticLocalOf(within: CCallable, declaration: VariableDeclaration, type: Type | undefined): CGlobal {
  const { name, place } = declaration;
  return { id: `${within.id} ${anchorKey(place)} ${name}`, name, place, type, root: within.root, declaration, within };
}
