// A function's declarations, their types for one instance, and which of them are of the same function.
import { anchorKey } from "../../../base/anchors";
import { best, remember } from "../../../base/collections";
import { shortHash } from "../../../base/short-hash";
import type { RecordType, Type } from "../../../model/types";
import { pathOf } from "../function-index";
import { scopeOfBody } from "../functions";
import { settle } from "../lower/types";
import { enclosingRecord } from "../symbols";
import { bind, placeholderFor, type Binding, type TemplateParameter } from "../template-parameters";
import type { FunctionDeclaration, ParameterDeclaration, Scope } from "../unit";
import { ownMethods, qualifiedName, scopeOf } from "./classes";
import { typeIdentity, typeKey, withoutArguments } from "./type-keys";
import type { UnitCode } from "./units";

/** A function of a class or namespace, with its own template's arguments if it has any. */
export interface Instance {
  readonly declaration: FunctionDeclaration;
  readonly record?: RecordType;
  readonly bindings?: readonly Binding[];
}

/** A signature with its types looked up. It holds no tokens but the default arguments. */
export interface Shape {
  readonly parameters: readonly ParameterDeclaration[];
  readonly returns: Type;
  readonly isVariadic: boolean;
  readonly specifiers: ReadonlySet<string>;
}

const keys: WeakMap<FunctionDeclaration, string> = new WeakMap();

export function keyOf(declaration: FunctionDeclaration): string {
  return remember(keys, declaration, () => {
    const { place, name, head } = declaration;
    // One macro call may write several overloads.
    const overload = head.tokens ? ` ${shortHash(head.tokens.map(({ text }) => text).join(""))}` : "";
    return `${anchorKey(place)} ${name}${overload}`;
  });
}

/** The parameters of the template that the first declaration is. */
export function ownHead({ templateHeads }: FunctionDeclaration): readonly TemplateParameter[] | undefined {
  const head = templateHeads?.at(-1);
  return head?.length ? head : undefined;
}

export function isSpecialisation({ templateHeads }: FunctionDeclaration): boolean {
  return templateHeads?.at(-1)?.length === 0;
}

/** Around the function, outside its own template's parameters. */
export function outerScopeOf({ declaration, record }: Instance): Scope {
  const { scope, templateHeads } = declaration;
  return record ? scopeOf(record) : (templateHeads && scope.parent) || scope;
}

/** The first declaration, as it reads for this instance. */
export function boundDeclaration(code: UnitCode, instance: Instance): FunctionDeclaration {
  const { declaration, record, bindings = [] } = instance;
  const outer = outerScopeOf(instance);
  const head = ownHead(declaration);
  const given = head?.map((parameter, index) => bindings[index] ?? placeholderFor(parameter)) ?? [];
  const scope = head
    ? code.unit.ask(
        (reading) => bind(reading, head, given, outer).scope,
        () => outer,
      )
    : outer;
  return { ...declaration, scope, qualifier: record ? undefined : declaration.qualifier };
}

export function shapeOfBound(code: UnitCode, declaration: FunctionDeclaration): Shape {
  const { unit } = code;
  const { parameters, returns, ellipsis, specifiers } = unit.signatureOf(declaration);
  return {
    parameters: parameters.map((parameter) => ({ ...parameter, type: settle(unit, parameter.type) })),
    returns: settle(unit, returns),
    isVariadic: ellipsis !== undefined,
    specifiers,
  };
}

export function instanceKey({ declaration, record, bindings = [] }: Instance): string {
  return `${keyOf(declaration)} ${typeIdentity(record)} ${bindings.map(typeIdentity).join()}`;
}

export function shapeOf(code: UnitCode, instance: Instance): Shape {
  return code.kept(`shape ${instanceKey(instance)}`, () => shapeOfBound(code, boundDeclaration(code, instance)));
}

/** How well two declarations agree, or below zero if they cannot be of one function. A typedef may hide a likeness. */
export function likeness(one: Shape, other: Shape): number {
  if (one.parameters.length !== other.parameters.length) return -1;
  const same = one.parameters.filter(
    ({ type }, index) => typeKey(type) === typeKey(other.parameters[index]?.type ?? type),
  );
  const sameAccess = one.parameters.every(
    ({ isReadOnly }, index) => isReadOnly === other.parameters[index]?.isReadOnly,
  );
  const details = [
    sameAccess,
    one.specifiers.has("const") === other.specifiers.has("const"),
    typeKey(one.returns) === typeKey(other.returns),
  ];
  return same.length + details.filter(Boolean).length / 4;
}

export function isSameSignature(one: Shape, other: Shape): boolean {
  return likeness(one, other) >= one.parameters.length;
}

export function familyOf({ declaration, record }: Instance): string {
  return (record ? `${qualifiedName(record)}::` : withoutArguments(pathOf(declaration))) + declaration.name;
}

/** The class of a method, also of one that is defined out of line, or else the namespace. */
export function homeOf(code: UnitCode, declaration: FunctionDeclaration): { record?: RecordType; path: string } {
  const { qualifier, scope } = declaration;
  const home =
    qualifier === undefined
      ? scope
      : code.unit.ask(
          (reading) => scopeOfBody(reading, declaration),
          () => scope,
        );
  return { record: enclosingRecord(home), path: home === scope ? pathOf(declaration) : home.path };
}

/** The declarations in the unit, outside classes, that have this one's name and namespace. */
export function namesakesOf(code: UnitCode, declaration: FunctionDeclaration): readonly FunctionDeclaration[] {
  const { path } = homeOf(code, declaration);
  return code.kept(`namesakes ${path}${declaration.name}`, () =>
    code.unit.functionsNamed(declaration.name).filter((other) => {
      const home = enclosingRecord(other.scope) ? undefined : homeOf(code, other);
      return home !== undefined && !home.record && home.path === path;
    }),
  );
}

/** The first declaration of the function that this one declares or defines. */
export function firstDeclarationOf(code: UnitCode, declaration: FunctionDeclaration): Instance {
  return code.kept(`first ${keyOf(declaration)}`, (): Instance => {
    const { record } = homeOf(code, declaration);
    if (enclosingRecord(declaration.scope)) return { declaration, record };
    const all = record ? ownMethods(code, record, declaration.name) : namesakesOf(code, declaration);
    const [first = declaration] = all;
    if (all.length < 2 || code.unit.language === "c") return { declaration: first, record };
    const shape = shapeOfBound(code, declaration);
    const score = (other: FunctionDeclaration): number =>
      likeness(shapeOf(code, { declaration: other, record }), shape);
    if (record) return { declaration: best(all, score)[0] ?? declaration, record };
    const headLength = (one: FunctionDeclaration): number | undefined => one.templateHeads?.at(-1)?.length;
    // Two definitions are two functions, though only `const` or an `enable_if` tells them apart.
    const mayDeclare = (other: FunctionDeclaration): boolean =>
      other === declaration || !(other.body && declaration.body);
    const alike = all.filter((other) => mayDeclare(other) && headLength(other) === headLength(declaration));
    const earliest = best(alike, (other) => Math.min(score(other), shape.parameters.length + 0.5));
    return { declaration: earliest[0] ?? declaration };
  });
}
