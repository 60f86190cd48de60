// What a declaration says of one name: `*p`, `table[4][4]`, `(*callback)(int)`.
import { measure } from "../../layout/measure";
import { declarationLimits } from "../../base/limits/declarations";
import { LimitError } from "../../base/limit-error";
import type { Place } from "../../base/source";
import { unknown } from "../../base/unknown";
import { scalar, withoutAliases, type AddressSpace, type ArrayType, type Type } from "../../model/types";
import { placeOf, type Token } from "./preprocess/token";
import { readAttributes, startsAttribute, type Attributes } from "./attributes";
import { closingBracket } from "./brackets";
import { complete, resolve } from "./complete";
import { evaluateCount, factorsOf } from "./constants";
import { Cursor } from "./cursor";
import { addressSpaceOf, constKeywords, functionSuffixes, isIgnoredQualifier } from "./keywords";
import { findBuiltin, nameText, readName, type Name } from "./names";
import type { Mutable, Reading } from "./reading";
import { readSpecifiers, type Specifiers } from "./specifiers";
import { isTemplateParameter } from "./template-parameters";
import { isInstanceReference } from "./templates";
import type { Scope, VariableDeclaration } from "./unit";

export interface Declarator {
  name: Name | undefined;
  /** Looked up, but not completed. */
  type: Type;
  spelling: string;
  /** Of the object itself, not of what it points to. */
  isConst: boolean;
  space: AddressSpace | undefined;
  /** Its own, and those of the specifiers. */
  readonly attributes: Attributes;
}

const functionType: Type = { kind: "opaque", name: "function" };

/** `isObject` reads parentheses after the name as an initialiser, and leaves them. */
export function readDeclarator(
  reading: Reading,
  cursor: Cursor,
  specifiers: Specifiers,
  scope: Scope,
  isObject: boolean = false,
): Declarator {
  const { spelling, isConst, space } = specifiers;
  const base = specifiers.type ?? scalar("int");
  const isPointee = cursor.is("*") || cursor.is("&");
  const staysUnresolved =
    isPointee &&
    reading.defersPointees &&
    base.kind === "incomplete" &&
    !isTemplateParameter(base.name, scope) &&
    !findBuiltin(reading, base.name);
  const type = staysUnresolved ? base : resolve(reading, base);
  const declarator: Declarator = {
    name: undefined,
    type,
    spelling,
    isConst,
    space,
    attributes: { ...specifiers.attributes },
  };
  readLayers(reading, cursor, scope, declarator, isObject);
  requireShallow(declarator.type, type, cursor);
  declarator.type = asVector(reading, declarator.type, declarator.attributes);
  return declarator;
}

function requireShallow(declared: Type, base: Type, cursor: Cursor): void {
  for (let type = declared, depth = 0; type !== base && (type.kind === "pointer" || type.kind === "array"); depth++) {
    if (depth >= declarationLimits.declarationNesting.most) {
      throw new LimitError(declarationLimits.declarationNesting, cursor.tokens[0]);
    }
    type = type.kind === "pointer" ? type.to : type.element;
  }
}

function readLayers(reading: Reading, cursor: Cursor, scope: Scope, declarator: Declarator, isObject: boolean): void {
  readPointers(reading, cursor, scope, declarator);
  const inner = cursor.is("(") && holdsDeclarator(cursor) ? new Cursor(cursor.takeBracketed()) : undefined;
  if (!inner) declarator.name = readName(cursor, reading.isCpp);
  if (cursor.is("::") && cursor.peek(1).text === "*") {
    cursor.index += 2;
    declarator.type = unknown("the size of a pointer to a member is not modelled", declarator.name?.place);
    declarator.name = readName(cursor, reading.isCpp);
  }

  const lengths: Pick<ArrayType, "length" | "factors">[] = [];
  for (;;) {
    if (startsAttribute(cursor)) readAttributes(reading, cursor, scope, declarator.attributes);
    else if (cursor.is("[")) {
      const tokens = cursor.takeBracketed();
      const length = tokens.length === 0 ? undefined : evaluateCount(reading, tokens, scope);
      const factors = typeof length === "number" && factorsOf(reading, tokens, scope, length);
      lengths.push(factors ? { length, factors } : { length });
    } else if (cursor.is("(") && (inner || !isObject)) {
      cursor.takeBracketed();
      while (functionSuffixes.has(cursor.token.text)) cursor.index++;
      declarator.type = functionType;
    } else break;
  }
  for (const { length } of lengths) declarator.spelling += `[${typeof length === "object" ? "?" : (length ?? "")}]`;
  for (const length of lengths.reverse()) declarator.type = { kind: "array", element: declarator.type, ...length };
  if (inner) reading.nested(inner.token, () => readLayers(reading, inner, scope, declarator, false));
}

function readPointers(reading: Reading, cursor: Cursor, scope: Scope, declarator: Declarator): void {
  for (;;) {
    const { text } = cursor.token;
    const space = addressSpaceOf(text, reading);
    if (startsAttribute(cursor)) {
      readAttributes(reading, cursor, scope, declarator.attributes);
      continue;
    }
    if (text === "*" || text === "&" || text === "&&") {
      declarator.type = { kind: "pointer", to: declarator.type, space: declarator.space, isReference: text !== "*" };
      declarator.spelling += /[*&]$/.test(declarator.spelling) ? text : ` ${text}`;
      declarator.space = undefined;
      declarator.isConst = false;
    } else if (space) declarator.space = space;
    else if (constKeywords.has(text)) declarator.isConst = true;
    else if (!isIgnoredQualifier(text, reading)) return;
    cursor.index++;
  }
}

/** `(*p)` and `(CALLBACK *p)`, as against a parameter list. */
export function holdsDeclarator({ tokens, index }: Pick<Cursor, "tokens" | "index">): boolean {
  const first = tokens[index + 1]?.text;
  const close = closingBracket(tokens, index);
  const after = tokens[close + 1]?.text;
  if (first === "*" || first === "&")
    return after === "(" || after === "[" || (close === index + 3 && tokens[index - 1]?.kind !== "word");
  // No function returns an array.
  if (after === "[") return close === index + 2 && tokens[close + 2]?.text !== "[";
  return after === "(" && tokens[close - 2]?.text === "*";
}

export function asVector(reading: Reading, type: Type, { vectorBytes, vectorLanes }: Attributes): Type {
  if (vectorBytes === undefined && vectorLanes === undefined) return type;
  const element = withoutAliases(type);
  if (element.kind !== "scalar") return unknown("a vector attribute on this type is not modelled");
  const measured = measure(element, reading.target);
  if (measured.kind === "unknown") return measured;
  const lanes = vectorLanes ?? (vectorBytes ?? 0) / measured.size;
  return Number.isInteger(lanes)
    ? { kind: "vector", element, lanes }
    : unknown("a vector's size is no multiple of its element's");
}

/** Undefined unless the tokens are exactly one type whose name is known, or that is plainly a type. */
export function readTypeId(reading: Reading, tokens: readonly Token[], scope: Scope): Type | undefined {
  const [first] = tokens;
  if (!first || (first.kind !== "word" && first.text !== "::")) return undefined;
  return reading.nested(first, () => {
    const cursor = new Cursor(tokens);
    const specifiers = readSpecifiers(reading, cursor, scope);
    if (!specifiers.type || specifiers.problem) return undefined;
    const isPointer = cursor.is("*") && tokens.at(-1)?.text === "*";
    const base = isPointer ? specifiers.type : resolve(reading, specifiers.type);
    if (!isPointer && base.kind === "incomplete" && !base.isTag && !isInstanceReference(base)) return undefined;
    const declarator = readDeclarator(reading, cursor, { ...specifiers, type: base }, scope);
    return cursor.atEnd && !declarator.name ? declarator.type : undefined;
  });
}

export function variableOf(
  reading: Reading,
  specifiers: Specifiers,
  declarator: Declarator,
  first: Token,
  scope: Scope,
): Mutable<VariableDeclaration> {
  const { name, spelling, isConst, space } = declarator;
  const typePlace: Place = specifiers.typePlace ?? placeOf(first);
  return {
    kind: "variable",
    name: name?.parts.at(-1)?.text ?? "",
    type: reading.defersPointees ? declarator.type : completeWherePossible(reading, declarator.type),
    spelling,
    space,
    isConst,
    isStatic: specifiers.isStatic,
    place: name?.place ?? typePlace,
    typePlace,
    scope,
    initializer: undefined,
    value: undefined,
    isExtern: specifiers.isExtern,
    qualifier: name && name.parts.length > 1 ? nameText({ ...name, parts: name.parts.slice(0, -1) }) : undefined,
  };
}

/** A variable of a type that is not defined keeps the type's name, which says more than Unknown would. */
export function completeWherePossible(reading: Reading, type: Type): Type {
  const bare = withoutAliases(type);
  if (bare.kind === "pointer") {
    if (withoutAliases(bare.to).kind !== "incomplete") return type;
    const to = completeWherePossible(reading, bare.to);
    return to === bare.to ? type : { ...bare, to };
  }
  const completed = complete(reading, type);
  return completed !== type && withoutAliases(completed).kind === "unknown" ? type : completed;
}
