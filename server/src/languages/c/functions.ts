// Functions are only found while a file is read. Their types are read when someone asks, as most never matter.
import { declarationLimits } from "../../base/limits/declarations";
import { requireWithin } from "../../base/limit-error";
import { withoutAliases, type Type } from "../../model/types";
import { placeOf, type Deferred, type Token } from "./preprocess/token";
import { closingAngle, closingBracket, openingAngle, splitAtCommas } from "./brackets";
import { declareConstantFunction } from "./constant-functions";
import { Cursor, placeOfRange } from "./cursor";
import { completeWherePossible, holdsDeclarator, readDeclarator, variableOf } from "./declarators";
import { attributeKeywords, classKeys, typeKeywords, typeofKeywords, type Dialect } from "./keywords";
import { lookUp, parseName } from "./names";
import type { Reading } from "./reading";
import { readSpecifiers } from "./specifiers";
import { enclosingRecord, innerScope, memberScopes, namespaceScope } from "./symbols";
import type { FunctionDeclaration, Scope, Signature, VariableDeclaration } from "./unit";

export interface FunctionShape {
  readonly name: string;
  readonly nameIndex: number;
  /** The parentheses of the parameter list. */
  readonly open: number;
  readonly close: number;
}

const notFunctions = /^(?:typedef|using|static_assert|_Static_assert|namespace)$/;

/** Tells a function from other declarations by its form alone. */
export function findFunction(tokens: readonly Token[], { isCpp }: Dialect): FunctionShape | undefined {
  let nameIndex = -1;
  for (let index = 0; index < tokens.length; index++) {
    const { text = "", kind } = tokens[index] ?? {};
    if (text === "=" || text === "{" || text === ":" || kind === "deferred") return undefined;
    if (kind === "word") {
      if (notFunctions.test(text)) return undefined;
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
        const first = tokens[index + 1];
        const isValue = first !== undefined && first.kind !== "word" && ![")", "...", "::", "["].includes(first.text);
        if (nameIndex < 0 || typeKeywords.has(name) || holdsDeclarator({ tokens, index })) return undefined;
        return isValue && nameIndex > 0 ? undefined : { name, nameIndex, open: index, close };
      }
      index = close;
    }
  }
  return undefined;
}

/** `ALIGN(16) float x`, `struct ALIGN(16) S`. */
function isMacroBeforeType(tokens: readonly Token[], nameIndex: number, close: number): boolean {
  if (classKeys.has(tokens[nameIndex - 1]?.text ?? "")) return true;
  const next = tokens[close + 1];
  return (
    next?.kind === "word" &&
    /^[A-Z_][A-Z_\d]+$/.test(tokens[nameIndex]?.text ?? "") &&
    tokens[close + 2]?.kind === "word"
  );
}

function qualifierStart(tokens: readonly Token[], nameIndex: number): number {
  let start = tokens[nameIndex - 1]?.text === "~" ? nameIndex - 1 : nameIndex;
  while (tokens[start - 1]?.text === "::") {
    const before = tokens[start - 2]?.text.startsWith(">") ? openingAngle(tokens, start - 2) - 1 : start - 2;
    if (tokens[before]?.kind !== "word") break;
    start = before;
  }
  return start;
}

export function declareFunction(reading: Reading, tokens: readonly Token[], shape: FunctionShape, scope: Scope): void {
  const { name, nameIndex } = shape;
  const nameToken = tokens[nameIndex];
  if (!nameToken) return;
  const bodyIndex = tokens.at(-2)?.kind === "deferred" ? tokens.length - 2 : tokens.length - 1;
  const body = tokens[bodyIndex]?.deferred;
  const start = qualifierStart(tokens, nameIndex);
  const before = tokens.slice(0, start);
  const qualifier = tokens
    .slice(start, nameIndex)
    .filter((token, at, all) => token.kind === "word" && (at === 0 || all[at - 1]?.text === "::"));
  const declaration: FunctionDeclaration = {
    kind: "function",
    name: tokens[nameIndex - 1]?.text === "~" ? `~${name}` : name === "operator" ? operatorName(tokens, shape) : name,
    qualifier: qualifier.length > 0 ? qualifier.map((token) => token.text).join("::") : undefined,
    isKernel: reading.isDevice && before.some(({ text }) => text === "__kernel" || text === "kernel"),
    place: placeOf(nameToken),
    scope,
    head: deferHead(reading, tokens, bodyIndex, body),
    body,
  };
  (body ? reading.found.functions : reading.found.prototypes).push(declaration);
  if (before.some(({ text }) => text === "constexpr"))
    declareConstantFunction(reading, declaration, tokens.slice(0, bodyIndex));
  // A word before `void` can only be a macro, such as the project's own spelling of `__kernel`.
  const [first] = before;
  if (reading.isDevice && first && before.at(-1)?.text === "void" && /^[A-Z_\d]+$/.test(first.text))
    reading.found.missing.push(first.text);
}

function operatorName(tokens: readonly Token[], { nameIndex, open }: FunctionShape): string {
  return tokens
    .slice(nameIndex, open)
    .map((token) => token.text)
    .join("");
}

/** Keeps a range of text in place of the tokens, unless a macro's output straddles its ends. */
function deferHead(reading: Reading, tokens: readonly Token[], end: number, body: Deferred | undefined): Deferred {
  const [first] = tokens;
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

function scopeOfBody(reading: Reading, { qualifier, scope }: FunctionDeclaration): Scope {
  const owner = qualifier === undefined ? undefined : lookUp(reading, parseName(qualifier), scope);
  if (owner?.kind === "namespace") return namespaceScope(owner.path);
  const members =
    owner?.kind === "type" ? memberScopes.get(withoutAliases(owner.type)) : owner && memberScopes.get(owner);
  if (!members) return scope;
  return scope.names ? { parent: members, path: members.path, names: scope.names } : members;
}

export function readSignature(reading: Reading, declaration: FunctionDeclaration, head: readonly Token[]): Signature {
  const scope = innerScope(scopeOfBody(reading, declaration));
  const { nameIndex = 0, open = 0, close = head.length } = findFunction(head, reading) ?? {};
  const written = splitAtCommas(head.slice(open + 1, close), reading.isCpp);
  requireWithin(declarationLimits.parameters, written.length, declaration.place);
  const parameters = written.flatMap((tokens) => readParameter(reading, tokens, scope) ?? []);
  for (const parameter of parameters) scope.names.set(parameter.name, parameter);

  const tail = head.slice(close + 1);
  const colon = tail.findIndex(({ text }) => text === ":");
  const arrow = tail.findIndex(({ text }, index) => text === "->" && (colon < 0 || index < colon));
  const cursor = new Cursor(arrow < 0 ? head.slice(0, qualifierStart(head, nameIndex)) : tail.slice(arrow + 1));
  const specifiers = readSpecifiers(reading, cursor, scope);
  const returns: Type = specifiers.type
    ? readDeclarator(reading, cursor, specifiers, scope).type
    : { kind: "opaque", name: "void" };
  return {
    returns: completeWherePossible(reading, returns),
    parameters,
    doubt: head.find((token) => token.doubt)?.doubt,
    owner: enclosingRecord(scope),
    memberInitializers: colon < 0 ? [] : tail.slice(colon + 1),
    scope,
  };
}

function readParameter(reading: Reading, tokens: readonly Token[], scope: Scope): VariableDeclaration | undefined {
  const [first] = tokens;
  if (!first || first.text === "..." || (first.text === "void" && tokens.length === 1)) return undefined;
  const cursor = new Cursor(tokens.filter(({ text }) => text !== "..."));
  const specifiers = readSpecifiers(reading, cursor, scope);
  const declarator = readDeclarator(reading, cursor, specifiers, scope);
  if (cursor.tokens.length < tokens.length) declarator.spelling += "...";
  const bare = withoutAliases(declarator.type);
  if (bare.kind === "array" && !(declarator.type.kind === "alias" && declarator.type.name.startsWith("std::"))) {
    declarator.type = { kind: "pointer", to: bare.element, space: declarator.space };
    declarator.space = undefined;
    declarator.isConst = false;
  }
  // An undefined macro may be an address space, or several parameters.
  if (specifiers.problem) declarator.type = specifiers.problem;
  return variableOf(reading, specifiers, declarator, first, scope);
}
