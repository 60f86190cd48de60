// The part of a declaration that its declarators share: `static const unsigned long`, `typedef struct {...}`.
import { span, type Place } from "../../base/source";
import { unknown, type Unknown } from "../../base/unknown";
import { scalar, type AddressSpace, type RecordType, type ScalarName, type Type } from "../../model/types";
import { placeOf, spell, type Token } from "./preprocess/token";
import { readAttributes, startsAttribute, type Attributes } from "./attributes";
import { closingBracket } from "./brackets";
import { referenceTo, resolve } from "./complete";
import { typeOfObject } from "./constants";
import type { Cursor } from "./cursor";
import { readTypeId } from "./declarators";
import { readEnum } from "./enums";
import {
  addressSpaceOf,
  classKeys,
  constKeywords,
  isIgnoredQualifier,
  soundsHarmless,
  typeKeywords,
  typeofKeywords,
} from "./keywords";
import { readName } from "./names";
import type { Mutable, Reading } from "./reading";
import { readRecord } from "./records";
import type { Scope } from "./unit";

export interface Specifiers {
  /** A name is not yet looked up. Undefined if no type is written. */
  type: Type | undefined;
  spelling: string;
  typePlace: Place | undefined;
  /** The record whose body is written here. */
  defined: Mutable<RecordType> | undefined;
  isTypedef: boolean;
  isStatic: boolean;
  isExtern: boolean;
  isConst: boolean;
  space: AddressSpace | undefined;
  readonly attributes: Attributes;
  /** A word that must be a macro, but is not defined. */
  problem: Unknown | undefined;
}

export const voidType: Type = { kind: "opaque", name: "void" };
const autoType: Type = { kind: "opaque", name: "auto" };
const pipeType: Type = { kind: "opaque", name: "pipe" };
const namedKeywords: ReadonlyMap<string, ScalarName> = new Map([
  ["bool", "bool"],
  ["wchar_t", "wchar_t"],
  ["char8_t", "uchar"],
  ["char16_t", "ushort"],
  ["char32_t", "uint"],
]);

export function readSpecifiers(reading: Reading, cursor: Cursor, scope: Scope): Specifiers {
  const found: Specifiers = {
    type: undefined,
    spelling: "",
    typePlace: undefined,
    defined: undefined,
    isTypedef: false,
    isStatic: false,
    isExtern: false,
    isConst: false,
    space: undefined,
    attributes: {},
    problem: undefined,
  };
  const keywords: Token[] = [];
  let isPipe = false;
  for (;;) {
    const { token } = cursor;
    const { text } = token;
    if (startsAttribute(cursor)) readAttributes(reading, cursor, scope, found.attributes);
    else if (token.kind !== "word" && text !== "::") break;
    else if (readQualifier(reading, cursor, found)) continue;
    else if (typeKeywords.has(text)) keywords.push(cursor.take());
    else if (found.type || keywords.length > 0) break;
    else if (reading.isDevice && text === "pipe" && cursor.peek(1).kind === "word") isPipe = cursor.accept(text);
    else if (!skipUndefinedMacro(reading, cursor, scope, found) && !readNamedType(reading, cursor, scope, found)) break;
  }
  const first = keywords[0];
  if (first && found.type) found.problem ??= reading.unexpected(first);
  else if (first) {
    found.type = typeOfKeywords(keywords.map((keyword) => keyword.text));
    found.spelling = keywords.length === 1 ? first.text : keywords.map((keyword) => keyword.text).join(" ");
    found.typePlace = span(first, keywords.at(-1) ?? first);
  }
  if (isPipe) found.type = pipeType;
  return found;
}

function readQualifier(reading: Reading, cursor: Cursor, found: Specifiers): boolean {
  const { text } = cursor.token;
  const space = addressSpaceOf(text, reading);
  if (space) found.space = space;
  else if (constKeywords.has(text)) found.isConst = true;
  else if (text === "typedef") found.isTypedef = true;
  else if (text === "static") found.isStatic = true;
  else if (text === "extern") {
    found.isExtern = true;
    if (cursor.peek(1).kind === "string") cursor.index++;
  } else if (!isIgnoredQualifier(text, reading)) return false;
  cursor.index++;
  return true;
}

/** In `PACKED struct S` or `ALIGN(16) float x`, the first word cannot be the type, because a type follows. */
function skipUndefinedMacro(reading: Reading, cursor: Cursor, scope: Scope, found: Specifiers): boolean {
  const { token, tokens } = cursor;
  if (token.kind !== "word" || isTypeIntroducer(reading, token.text)) return false;
  const end = cursor.peek(1).text === "(" ? closingBracket(tokens, cursor.index + 1) + 1 : cursor.index + 1;
  const next = tokens[end];
  const after = tokens[end + 1];
  if (next?.kind !== "word" || !after) return false;
  const continuesType =
    after.kind === "word" ? !startsAttributeWord(after.text) : ["*", "&", "::", "<"].includes(after.text);
  const isQualifier =
    constKeywords.has(next.text) || isIgnoredQualifier(next.text, reading) || addressSpaceOf(next.text, reading);
  const typeFollows =
    typeKeywords.has(next.text) || classKeys.has(next.text) || next.text === "typedef" || next.text === "static";
  if (!typeFollows && (!continuesType || (isQualifier && !/^[A-Z_\d]+$/.test(token.text)))) return false;
  const reference = referenceTo({ parts: [{ text: token.text }], isGlobal: false }, scope, false);
  if (resolve(reading, reference) !== reference) return false;
  if (!soundsHarmless(token.text)) found.problem ??= reading.unexpected(token);
  cursor.index = end;
  return true;
}

function startsAttributeWord(word: string): boolean {
  return word.startsWith("__attribute") || word === "alignas";
}

function isTypeIntroducer(reading: Reading, word: string): boolean {
  return isClassKey(reading, word) || typeofKeywords.has(word) || namedKeywords.has(word);
}

function isClassKey(reading: Reading, word: string): boolean {
  return classKeys.has(word) && (word !== "class" || reading.isCpp);
}

function readNamedType(reading: Reading, cursor: Cursor, scope: Scope, found: Specifiers): boolean {
  const start = cursor.index;
  const { token } = cursor;
  if (isClassKey(reading, token.text)) {
    if (token.text === "enum") found.type = readEnum(reading, cursor, scope);
    else found.type = readRecord(reading, cursor, scope, found);
  } else if (typeofKeywords.has(token.text) && cursor.peek(1).text === "(") {
    cursor.index++;
    const operand = cursor.takeBracketed();
    const type = readTypeId(reading, operand, scope) ?? typeOfObject(reading, operand, scope);
    found.type = type ?? typeOfExpression(operand, token);
  } else if (token.text === "auto" && reading.isCpp) {
    cursor.index++;
    found.type = autoType;
  } else {
    const name = readName(cursor, reading.isCpp);
    if (!name) return false;
    const keyword = namedKeywords.get(token.text);
    const reference = referenceTo(name, scope, false);
    // In C these are typedefs, which a project may make itself.
    const own = keyword && !reading.isCpp && !reading.isDevice ? resolve(reading, reference) : reference;
    found.type = keyword && own === reference ? scalar(keyword) : own;
  }
  const written = cursor.tokens.slice(start, cursor.index);
  const body = written.findIndex(({ text }) => text === "{");
  found.spelling = written.length === 1 ? token.text : spell(body < 0 ? written : written.slice(0, body));
  found.typePlace = cursor.placeFrom(start);
  return true;
}

const typesOfExpressions: WeakSet<Type> = new WeakSet();

function typeOfExpression(operand: readonly Token[], keyword: Token): Type {
  const type = unknown(`the type of \`${spell(operand)}\` is not known`, placeOf(keyword));
  typesOfExpressions.add(type);
  return type;
}

/** Whether it is unknown because it is the `decltype` of more than a variable. */
export function isTypeOfExpression(type: Type): boolean {
  return typesOfExpressions.has(type);
}

function typeOfKeywords(words: readonly string[]): Type {
  const has = (word: string): boolean => words.includes(word);
  const pick = (signed: ScalarName, unsigned: ScalarName): Type => scalar(has("unsigned") ? unsigned : signed);
  const longs = words.filter((word) => word === "long").length;
  if (has("void")) return voidType;
  if (has("_Bool")) return scalar("bool");
  if (has("float")) return scalar("float");
  if (has("double")) return scalar(longs > 0 ? "longdouble" : "double");
  if (has("char") || has("__int8")) return pick(has("signed") ? "schar" : "char", "uchar");
  if (has("short") || has("__int16")) return pick("short", "ushort");
  if (has("__int128")) return pick("int128", "uint128");
  if (longs > 1 || has("__int64")) return pick("longlong", "ulonglong");
  return longs === 1 ? pick("long", "ulong") : pick("int", "uint");
}
