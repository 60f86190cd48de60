// Functions are only found while a file is read. Their types are read when someone asks, as most never matter.
import { declarationLimits } from "../../base/limits/declarations";
import { requireWithin } from "../../base/limit-error";
import { withoutAliases, type Type } from "../../model/types";
import { placeOf, type Deferred, type Token } from "./preprocess/token";
import { closingAngle, closingBracket, nextAtTop, openingAngle, splitAtCommas } from "./brackets";
import { complete } from "./complete";
import { declareConstantFunction } from "./constant-functions";
import { Cursor, placeOfRange } from "./cursor";
import { completeWherePossible, holdsDeclarator, readDeclarator, variableOf } from "./declarators";
import {
  attributeKeywords,
  classKeys,
  functionSuffixes,
  typeKeywords,
  typeofKeywords,
  words,
  type Dialect,
} from "./keywords";
import { lookUp, nameText, parseName, readName } from "./names";
import { oldStyleParameters } from "./old-style";
import { expandPacks } from "./packs";
import type { Reading } from "./reading";
import { readSpecifiers, voidType } from "./specifiers";
import { withParent } from "./template-parameters";
import { decayed } from "./traits";
import { enclosingRecord, innerScope, memberScopes, namespaceScope } from "./symbols";
import type { FunctionDeclaration, ParameterDeclaration, Scope, Signature } from "./unit";

export interface FunctionShape {
  readonly name: string;
  readonly nameIndex: number;
  /** The parentheses of the parameter list. */
  readonly open: number;
  readonly close: number;
}

/** The name of every conversion function, whose result tells them apart. */
export const conversionName: string = "operator";

const notFunctions: ReadonlySet<string> = words("typedef using static_assert _Static_assert namespace");

/** Tells a function from other declarations by its form alone. */
export function findFunction(tokens: readonly Token[], { isCpp }: Dialect): FunctionShape | undefined {
  let nameIndex = -1;
  for (let index = 0; index < tokens.length; index++) {
    const { text, kind } = tokens[index] as Token;
    if (text === "=" || text === "{" || text === ":" || kind === "deferred") return undefined;
    if (kind === "word") {
      if (notFunctions.has(text)) return undefined;
      nameIndex = index;
      if (text !== "operator" || !isCpp) continue;
      const open = tokens.findIndex((token, at) => at > index + 1 && token.text === "(");
      return open < 0 ? undefined : { name: text, nameIndex, open, close: closingBracket(tokens, open) };
    }
    if (text === "[") index = closingBracket(tokens, index);
    else if (text === "<" && isCpp) index = Math.max(index, closingAngle(tokens, index));
    else if (text !== "(") nameIndex = -1;
    else {
      const name = tokens[nameIndex]?.text ?? "";
      const close = closingBracket(tokens, index);
      if (!attributeKeywords.has(name) && !typeofKeywords.has(name) && !isMacroBeforeType(tokens, nameIndex, close)) {
        if (nameIndex < 0 || typeKeywords.has(name) || holdsDeclarator({ tokens, index })) return undefined;
        return nameIndex > 0 && holdsValue(tokens, index, close, isCpp)
          ? undefined
          : { name, nameIndex, open: index, close };
      }
      index = close;
    }
  }
  return undefined;
}

/** Whether an item between the parentheses starts as no parameter does. */
function holdsValue(tokens: readonly Token[], open: number, close: number, isCpp: boolean): boolean {
  const startsValue = (first: Token | undefined): boolean =>
    first !== undefined && first.kind !== "word" && !["...", "::", "["].includes(first.text);
  if (close <= open + 2) return close === open + 2 && startsValue(tokens[open + 1]);
  return splitAtCommas(tokens.slice(open + 1, close), isCpp).some((item) => startsValue(item[0]));
}

/** `ALIGN(16) float x`, `struct ALIGN(16) S`, `EXPORT(int) f()`. */
function isMacroBeforeType(tokens: readonly Token[], nameIndex: number, close: number): boolean {
  if (classKeys.has(tokens[nameIndex - 1]?.text ?? "")) return true;
  const next = tokens[close + 1];
  if (next?.kind !== "word" || !/^[A-Z_][A-Z_\d]+$/.test(tokens[nameIndex]?.text ?? "")) return false;
  const namesFunction =
    nameIndex === 0 && !next.startsLine && !functionSuffixes.has(next.text) && !attributeKeywords.has(next.text);
  return tokens[close + 2]?.kind === "word" || (namesFunction && tokens[close + 2]?.text === "(");
}

export function qualifierStart(tokens: readonly Token[], nameIndex: number): number {
  let start = tokens[nameIndex - 1]?.text === "~" ? nameIndex - 1 : nameIndex;
  while (tokens[start - 1]?.text === "::") {
    const before = tokens[start - 2]?.text.startsWith(">") ? openingAngle(tokens, start - 2) - 1 : start - 2;
    if (tokens[before]?.kind !== "word") break;
    start = before;
  }
  return start;
}

export function declareFunction(
  reading: Reading,
  tokens: readonly Token[],
  shape: FunctionShape,
  scope: Scope,
  templateHeads?: FunctionDeclaration["templateHeads"],
): void {
  const { name, nameIndex } = shape;
  const nameToken = tokens[nameIndex];
  if (!nameToken) return;
  const bodyIndex = tokens.at(-2)?.kind === "deferred" ? tokens.length - 2 : tokens.length - 1;
  const body = tokens[bodyIndex]?.deferred;
  const start = qualifierStart(tokens, nameIndex);
  const before = tokens.slice(0, start);
  const qualifier = start < nameIndex ? readName(new Cursor(tokens.slice(start, nameIndex)), reading.isCpp) : undefined;
  const declaration: FunctionDeclaration = {
    kind: "function",
    name: tokens[nameIndex - 1]?.text === "~" ? `~${name}` : name === "operator" ? operatorName(tokens, shape) : name,
    qualifier: qualifier && nameText(qualifier),
    specialisation: !templateHeads && qualifier?.parts.some(({ args }) => args) ? qualifier : undefined,
    isKernel: reading.isDevice && before.some(({ text }) => text === "__kernel" || text === "kernel"),
    isStatic: before.some(({ text }) => text === "static"),
    templateHeads,
    place: placeOf(nameToken),
    scope,
    head: deferHead(reading, tokens, bodyIndex, body),
    body,
  };
  (body ? reading.found.functions : reading.found.prototypes).push(declaration);
  if (before.some(({ text }) => text === "constexpr"))
    declareConstantFunction(reading, declaration, tokens.slice(0, bodyIndex));
  // A word before `void` can only be a macro, such as the project's own spelling of `__kernel`.
  const first = before[0];
  if (reading.isDevice && first && before.at(-1)?.text === "void" && /^[A-Z_\d]+$/.test(first.text))
    reading.found.missing.push(first.text);
}

export function definesFriend(tokens: readonly Token[]): boolean {
  return tokens[0]?.text === "friend" && tokens.at(-2)?.kind === "deferred";
}

/** A friend that is defined in a class sees the class's names, but belongs to the namespace. */
export function friendScope({ parent, names, record, path }: Scope): Scope {
  return { parent, names, path: record?.within ?? path };
}

function operatorName(tokens: readonly Token[], { nameIndex, open }: FunctionShape): string {
  const next = tokens[nameIndex + 1];
  if ((next?.kind === "word" && !/^(?:new|delete)$/.test(next.text)) || next?.text === "::") return conversionName;
  // A specialisation has its arguments after the sign.
  const hasArguments = open > nameIndex + 3 && tokens[nameIndex + 2]?.text === "<";
  const end = hasArguments ? nameIndex + 2 : tokens[nameIndex + 3]?.text === "<" ? nameIndex + 3 : open;
  return tokens
    .slice(nameIndex, end)
    .map((token) => token.text)
    .join("");
}

/** Keeps a range of text in place of the tokens, unless a macro's output straddles its ends. */
function deferHead(reading: Reading, tokens: readonly Token[], end: number, body: Deferred | undefined): Deferred {
  const first = tokens[0];
  const after = tokens[end];
  if (
    !first ||
    after?.source !== first.source ||
    first.resumeAt < 0 ||
    after.resumeAt < first.resumeAt ||
    body?.tokens
  ) {
    const head = tokens.slice(0, end);
    return reading.rereader.defer(placeOfRange(head), head);
  }
  const place = { source: first.source, start: first.resumeAt, end: after.resumeAt };
  return body
    ? { place, stretch: body.stretch, macroChanges: body.macroChanges, doubt: body.doubt }
    : reading.rereader.defer(place);
}

/** The class or namespace in which the function's names are looked up, with its template's parameters. */
export function scopeOfBody(reading: Reading, { qualifier, specialisation, scope }: FunctionDeclaration): Scope {
  const owner = qualifier === undefined ? undefined : lookUp(reading, specialisation ?? parseName(qualifier), scope);
  const holder = owner?.kind === "type" ? withoutAliases(complete(reading, owner.type)) : owner;
  const members = owner?.kind === "namespace" ? namespaceScope(owner.path) : holder && memberScopes.get(holder);
  if (!members) return scope;
  return scope.names ? withParent(scope, members) : members;
}

export function readSignature(reading: Reading, declaration: FunctionDeclaration, head: readonly Token[]): Signature {
  const scope = innerScope(scopeOfBody(reading, declaration));
  const { nameIndex = 0, open = 0, close = head.length } = findFunction(head, reading) ?? {};
  const list = head.slice(open + 1, close);
  const isOldStyle = head.at(-1)?.text === ";";
  const parameters = isOldStyle
    ? declareParameters(reading, oldStyleParameters(reading, list, head.slice(close + 1), scope), scope)
    : readParameters(reading, list, scope);
  const last = head[close - 1];

  const tail = isOldStyle ? [] : head.slice(close + 1);
  const colon = tail.findIndex(({ text }) => text === ":");
  const arrow = tail.findIndex(({ text }, index) => text === "->" && (colon < 0 || index < colon));
  const before = head.slice(0, qualifierStart(head, nameIndex));
  const after = tail.slice(0, arrow < 0 ? (colon < 0 ? undefined : colon) : arrow);
  const isConversion = declaration.name === conversionName;
  const cursor = new Cursor(
    isConversion ? head.slice(nameIndex + 1, open) : arrow < 0 ? before : tail.slice(arrow + 1),
  );
  const specifiers = readSpecifiers(reading, cursor, scope);
  const returns: Type = specifiers.type ? readDeclarator(reading, cursor, specifiers, scope).type : voidType;
  const around = [...before.filter(({ text }) => text !== "const"), ...after, ...(colon < 0 ? tail.slice(-1) : [])];
  return {
    returns: completeWherePossible(reading, returns),
    parameters,
    ellipsis: last?.text === "..." && !parameters.at(-1)?.isPack ? placeOf(last) : undefined,
    specifiers: new Set(around.map(({ text }) => text)),
    // A kernel returns nothing, so a choice among its attributes says nothing of its parameters.
    doubt: head.slice(declaration.isKernel ? nameIndex : 0).find((token) => token.doubt)?.doubt,
    owner: enclosingRecord(scope),
    memberInitializers: colon < 0 ? [] : tail.slice(colon + 1),
    scope,
  };
}

/** Reads what stands between the parentheses of a function, a lambda or a handler, and declares it in the scope. */
export function readParameters(reading: Reading, tokens: readonly Token[], scope: Scope): ParameterDeclaration[] {
  return declareParameters(reading, splitAtCommas(expandPacks(tokens, scope), reading.isCpp), scope);
}

function declareParameters(reading: Reading, written: readonly Token[][], scope: Scope): ParameterDeclaration[] {
  requireWithin(declarationLimits.parameters, written.length, written[0]?.[0]);
  const parameters = written.map((part) => readParameter(reading, part, scope)).filter((one) => one !== undefined);
  for (const parameter of parameters) scope.names?.set(parameter.name, parameter);
  return parameters;
}

function readParameter(reading: Reading, tokens: readonly Token[], scope: Scope): ParameterDeclaration | undefined {
  const first = tokens[0];
  if (!first || first.text === "..." || (first.text === "void" && tokens.length === 1)) return undefined;
  const dots = nextAtTop(tokens, 0, "...", reading.isCpp);
  const isPack = dots < tokens.length;
  const cursor = new Cursor(isPack ? tokens.toSpliced(dots, 1) : tokens);
  const specifiers = readSpecifiers(reading, cursor, scope);
  const declarator = readDeclarator(reading, cursor, specifiers, scope);
  if (isPack) declarator.spelling += "...";
  const bare = withoutAliases(declarator.type);
  if (bare.kind === "array" && decayed(declarator.type) !== declarator.type) {
    declarator.type = { kind: "pointer", to: bare.element, space: declarator.space };
    declarator.space = undefined;
    declarator.isConst = false;
  }
  // An undefined macro may be an address space, or several parameters.
  if (specifiers.problem) declarator.type = specifiers.problem;
  const { type } = declarator;
  const equals = nextAtTop(cursor.tokens, cursor.index, "=", false);
  const variable = variableOf(reading, specifiers, declarator, first, scope);
  if (equals < cursor.tokens.length) variable.initializer = cursor.tokens.slice(equals + 1);
  const isReadOnly = specifiers.isConst && type.kind === "pointer" && type.to.kind !== "pointer";
  return Object.assign(variable, { isReadOnly, isPack });
}
