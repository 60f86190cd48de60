// What a name in an expression stands for: a variable, a member of `this`, a constant, a type, or a symbol.
import { best } from "../../../base/collections";
import type { Place } from "../../../base/source";
import { isUnknown, type Unknown } from "../../../base/unknown";
import type { Expression } from "../../../model/ir";
import { scalar, withoutAliases, type RecordType, type TemplateArgument, type Type } from "../../../model/types";
import { basesOf } from "../bases";
import { Cursor } from "../cursor";
import { pathOf } from "../function-index";
import { lookUp, nameText, readName, type Name } from "../names";
import type { Token } from "../preprocess/token";
import { enclosingRecord, usingKey } from "../symbols";
import { readTemplateArguments } from "../templates";
import type { Entity, Scope } from "../unit";
import { inheritedMethods } from "./library-names";
import type { Lowering } from "./lowering";
import { settledArguments, unreadPath } from "./types";

const nullWords = /^(?:NULL|nullptr|__null|Q_NULLPTR|nil)$/;

export function constant(value: bigint | Unknown, type: Type | undefined, place: Place): Expression {
  if (isUnknown(value)) return { kind: "unknown", place, reason: value.reason, type };
  const number = Number(value);
  if (Number.isSafeInteger(number)) return { kind: "constant", place, value: number, type };
  return { kind: "unknown", place, reason: `the number ${value} is too large to follow`, type };
}

/** Undefined unless the tokens are one name. `operator` and what follows it are its last part. */
export function nameIn(lowering: Lowering, tokens: readonly Token[]): Name | undefined {
  const cursor = new Cursor(tokens[0]?.text === "template" ? tokens.slice(1) : tokens);
  const name = readName(cursor, lowering.reading.scanner.isCpp);
  if (!name || cursor.atEnd) return name;
  if (name.parts.at(-1)?.text !== "operator") return undefined;
  const text = cursor.tokens
    .slice(cursor.index - 1)
    .map((token) => token.text)
    .join("");
  return { ...name, parts: [...name.parts.slice(0, -1), { text }] };
}

export function typeArgumentsOf(lowering: Lowering, { parts }: Name): readonly TemplateArgument[] | undefined {
  const tokens = parts.at(-1)?.args;
  return (
    tokens && lowering.ask((reading, scope) => settledArguments(reading, readTemplateArguments(reading, tokens, scope)))
  );
}

export function entityOf(lowering: Lowering, name: Name): Entity | undefined {
  const entity = lowering.ask((reading, scope) => lookUp(reading, name, scope));
  const record = enclosingRecord(lowering.scope);
  if (!entity || !record || name.parts.length > 1 || name.isGlobal) return entity;
  // Methods are in no scope's table, but hide what lies outside their class.
  const text = nameText(name);
  const isOwnClass = entity.kind === "type" && withoutAliases(entity.type).kind === "record";
  const isOutside = !isOwnClass && !isDeclaredInside(text, lowering.scope) && entity.kind !== "field";
  return isOutside && lowering.linkage.hasMethod(record, text) ? undefined : entity;
}

function isDeclaredInside(name: string, scope: Scope | undefined): boolean {
  return scope?.names !== undefined && (scope.names.has(name) || isDeclaredInside(name, scope.parent));
}

/** The class that qualifies a name, as `Base` does in `Base::run`. */
export function qualifyingClass(lowering: Lowering, name: Name): RecordType | undefined {
  if (name.parts.length < 2) return undefined;
  const owner = lowering.ask((reading, scope) => lookUp(reading, { ...name, parts: name.parts.slice(0, -1) }, scope));
  const type = owner?.kind === "type" ? withoutAliases(lowering.settle(owner.type)) : undefined;
  return type?.kind === "record" ? type : undefined;
}

function memberOfSelf(name: string, place: Place): Expression {
  return { kind: "member", place, object: { kind: "self", place }, name, namePlace: place };
}

/** The class around the scope, or around that class, that has such a method. */
function classWithMethod(lowering: Lowering, name: string): RecordType | undefined {
  for (let scope: Scope | undefined = lowering.scope; scope; scope = scope.parent) {
    // A template brings in the method of a base that depends on its parameters with `using`.
    if (scope.record && (lowering.linkage.hasMethod(scope.record, name) || scope.names?.has(usingKey(name))))
      return scope.record;
  }
  return undefined;
}

function isClassOfSelf({ self, linkage }: Lowering, record: RecordType): boolean {
  const path = linkage.pathOf(record);
  return (
    self !== undefined && [self, ...basesOf(self)].some((one) => one.kind === "record" && linkage.pathOf(one) === path)
  );
}

/** A function, a method, or a name that nothing defines. */
function lowerSymbol(lowering: Lowering, name: Name, place: Place, isCalled: boolean): Expression {
  const { linkage, unit, scope } = lowering;
  const last = name.parts.at(-1)?.text ?? "";
  const isBare = name.parts.length === 1 && !name.isGlobal;
  const owner = isBare ? classWithMethod(lowering, last) : qualifyingClass(lowering, name);
  if (owner && isCalled && isClassOfSelf(lowering, owner)) {
    return memberOfSelf(isBare ? last : linkage.pathOf(owner) + last, place);
  }
  const hasLibraryBase = lowering.self && basesOf(lowering.self).some(({ kind }) => kind === "library");
  if (isBare && isCalled && hasLibraryBase && inheritedMethods.has(last)) return memberOfSelf(last, place);
  const typeArguments = typeArgumentsOf(lowering, name);
  if (owner) return { kind: "symbol", place, path: linkage.pathOf(owner) + last, typeArguments };
  if (unit.language === "c") return { kind: "symbol", place, path: last };
  const overloads =
    unit.functionsNamed(last).length > 0 ? unit.overloads((name.isGlobal ? "::" : "") + nameText(name), scope) : [];
  // Those of a namespace that a directive opens are found again from the one around it.
  const [found] = best(overloads, (one) => -pathOf(one).length);
  const path = found ? pathOf(found) + last : lowering.ask((reading) => unreadPath(reading, name, scope));
  return { kind: "symbol", place, path: path ?? last, typeArguments };
}

function lowerKeyword({ linkage }: Lowering, text: string, place: Place): Expression | undefined {
  if (text === "__func__" || text === "__FUNCTION__") {
    const value = linkage.functionName;
    return {
      kind: "constant",
      place,
      value,
      type: { kind: "array", element: scalar("char"), length: value.length + 1 },
    };
  }
  if (text === "this") return { kind: "self", place };
  if (nullWords.test(text)) return { kind: "constant", place, value: null };
  return text === "true" || text === "false" ? constant(BigInt(text === "true"), scalar("bool"), place) : undefined;
}

/** Under `&` a constant has to stay the variable that it is. */
export type NameUse = "value" | "callee" | "location";

export function lowerName(lowering: Lowering, name: Name, place: Place, use: NameUse): Expression {
  const entity = entityOf(lowering, name);
  if (entity?.kind === "variable") {
    const variable = lowering.variable(entity, place);
    const isConstant = variable.kind === "global" && typeof entity.value === "bigint" && use !== "location";
    return isConstant ? constant(entity.value, variable.global.type ?? scalar("int"), place) : variable;
  }
  if (entity?.kind === "field") {
    lowering.named.add(entity.field.place);
    lowering.settle(entity.field.type);
    return memberOfSelf(entity.field.name, place);
  }
  if (entity?.kind === "enumerator") {
    const isInt = lowering.unit.language === "c" && entity.type?.kind === "enum";
    if (entity.type?.kind === "enum") lowering.named.add(entity.type.place);
    return constant(entity.value, isInt ? scalar("int") : entity.type, place);
  }
  return (
    (entity ? undefined : lowerKeyword(lowering, nameText(name), place)) ??
    lowerSymbol(lowering, name, place, use === "callee")
  );
}
