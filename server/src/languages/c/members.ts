// The inside of a record: fields, and whatever else changes its layout.
import { textAt } from "../../base/source";
import { isUnknown, unknown } from "../../base/unknown";
import { withoutAliases, type Field, type RecordType } from "../../model/types";
import { hasMicrosoftBitFields } from "./preprocess/pragma-pack";
import { placeOf, semicolonAfter, type Token } from "./preprocess/token";
import { alignmentOf, readAttributes } from "./attributes";
import { nextAtTop } from "./brackets";
import { complete } from "./complete";
import { evaluateCount } from "./constants";
import { Cursor, placeOfRange } from "./cursor";
import { readDeclaration, type DeclaratorHandler } from "./declarations";
import { readDeclarator } from "./declarators";
import { declareFunction, definesFriend, findFunction, friendScope, type FunctionShape } from "./functions";
import {
  classKeys,
  functionSuffixes,
  isIgnoredQualifier,
  soundsHarmless,
  soundsLikeMembers,
  typeKeywords,
} from "./keywords";
import type { Mutable, Reading } from "./reading";
import { declareAhead } from "./records";
import type { Specifiers } from "./specifiers";
import { memberScopes } from "./symbols";
import type { Scope } from "./unit";

const accessLabels: ReadonlyMap<string | undefined, Field["access"]> = new Map(
  (["public", "protected", "private"] as const).map((label) => [label, label]),
);

export function readMembers(
  reading: Reading,
  body: Token[],
  scope: Scope,
  record: Mutable<RecordType>,
  tag: string,
): void {
  const fields: Field[] = [];
  record.fields = fields;
  let access: Field["access"] = record.keyword === "class" ? "private" : "public";
  for (let start = 0; start < body.length;) {
    const label = accessLabels.get(body[start]?.text);
    const colon = label && body[start + 1]?.text !== ":" ? start + 2 : start + 1;
    if (label && body[colon]?.text === ":") {
      access = label;
      start = colon + 1;
      continue;
    }
    const end = nextAtTop(body, start, ";", false) + 1;
    const from = start;
    const tokens = body.slice(from, end);
    start = end;
    const first = tokens[0];
    const friend = definesFriend(tokens) && findFunction(tokens, reading);
    if (friend) declareFunction(reading, tokens, friend, friendScope(scope));
    if (!first || first.text === ";" || first.text === "friend") continue;
    const last = tokens.at(-1) ?? first;
    // C compilers let the last member go without its `;`, with a warning.
    if (last.text !== ";" && !reading.isCpp) tokens.push(semicolonAfter(last));
    else if (last.text !== ";") record.problem ??= unknown("a member's `;` is missing", placeOf(first));

    let shape = findFunction(tokens, reading);
    if (shape && shape.name !== tag && hidesField(reading, tokens, shape)) {
      record.problem ??= reading.unexpected(tokens[shape.nameIndex] ?? first);
      shape = undefined;
    }
    // Of several declarators, some may be fields.
    if (shape && (tokens[shape.nameIndex - 1]?.text === "," || tokens[shape.close + 1]?.text === ","))
      shape = undefined;
    if (shape && !isMethod(reading, tokens, shape, tag)) {
      const isHarmless = shape.nameIndex === 0 && soundsHarmless(first.text) && !wrapsField(tokens, shape);
      // A member may follow the macro's call without a `;` between them.
      if (isHarmless) start = from + shape.close + 1;
      else record.problem ??= reading.unexpected(first);
      continue;
    }
    if (shape) noteMethod(record, tokens, shape, tag);
    const mayGiveConstant = shape && tokens.slice(0, 2).every(({ text }) => text === "static" || text === "constexpr");
    if (shape && !reading.found.listsFunctions && !mayGiveConstant) continue;
    readDeclaration(reading, tokens, scope, fieldReader(reading, { record, fields, scope, access }), shape);
  }
}

/** A field looks like a method beside an undefined macro: `int count GUARDED_BY(lock);`, `const VECTOR(float) v;`. */
function hidesField(
  reading: Reading,
  tokens: readonly Token[],
  { name, nameIndex, open, close }: FunctionShape,
): boolean {
  const previous = tokens[nameIndex - 1];
  if (!previous || tokens[0]?.text === "template" || tokens[0]?.text === "static") return false;
  if (!/^(?:[A-Z][A-Z_\d]+|__\w+)$/.test(name) || close === open + 1) return false;
  const braces = tokens.at(-2)?.deferred;
  if (braces && textAt(braces.place).includes(";")) return false;
  const isName = (token: Token | undefined): boolean =>
    token?.kind === "word" &&
    !/^(?:static|const|constexpr|struct|class|enum|union)$/.test(token.text) &&
    !isIgnoredQualifier(token.text, reading) &&
    !soundsHarmless(token.text);
  const isVariable = (token: Token | undefined): boolean =>
    isName(token) && /^(?!__).*[a-z]/.test(token?.text ?? "") && !typeKeywords.has(token?.text ?? "");
  const [before, after] = [tokens[nameIndex - 2], tokens[close + 1]];
  if (previous.text === "]") return before?.text !== "]";
  if (isVariable(previous)) return isName(before) || /^[*&>]+$/.test(before?.text ?? "");
  return isVariable(after) && !functionSuffixes.has(after?.text ?? "") && tokens[close + 2]?.text !== "(";
}

/** `LIB_DEPRECATED(int count);` */
function wrapsField(tokens: readonly Token[], { name, open, close }: FunctionShape): boolean {
  const inside = tokens.slice(open + 1, close).map(({ text }) => text);
  return /DEPRECATED|UNUSED/.test(name) && /^[^",(]+ [a-z_\]]\w*$/i.test(inside.join(" "));
}

/** Anything else that looks like a function is the call of a macro that may write members. */
function isMethod(
  reading: Reading,
  tokens: readonly Token[],
  { nameIndex, name }: FunctionShape,
  tag: string,
): boolean {
  const [first, second] = tokens;
  const followsLoneMacro =
    nameIndex > 1 && second?.startsLine === true && /^[A-Z\d]+_[A-Z_\d]+$/.test(first?.text ?? "");
  if (followsLoneMacro && !soundsHarmless(first?.text ?? "")) return false;
  const precedesType = nameIndex > 1 && (second?.kind === "word" || second?.text === "~") && second.text !== "const";
  if (precedesType && soundsLikeMembers(first?.text ?? "")) return false;
  return reading.isCpp && (nameIndex > 0 || name === tag || name === "operator");
}

function noteMethod(record: Mutable<RecordType>, tokens: readonly Token[], shape: FunctionShape, tag: string): void {
  const { name, nameIndex, open, close } = shape;
  const virtual = tokens.slice(0, nameIndex).find((token) => token.text === "virtual");
  if (virtual) record.virtualFunction ??= placeOf(virtual);
  const takesOwnType = (): boolean => tokens.slice(open, close).some((token) => token.text === tag);
  const isAssignment = name === "operator" && tokens[nameIndex + 1]?.text === "=" && takesOwnType();
  if (name !== tag && !isAssignment) return;
  const isDefaulted = tokens.at(-3)?.text === "=" && /^(?:default|delete)$/.test(tokens.at(-2)?.text ?? "");
  record.specialMembers = isDefaulted ? (record.specialMembers ?? "defaulted") : "provided";
  const isConstructor = name === tag && tokens[nameIndex - 1]?.text !== "~";
  if (isConstructor) record.hasConstructor = true;
  if (!isDefaulted && (!isConstructor || takesOwnType())) record.staysTrivial = false;
  else if (isDefaulted && isConstructor && close === open + 1) record.staysTrivial ??= true;
}

interface Body {
  readonly record: Mutable<RecordType>;
  readonly fields: Field[];
  readonly scope: Scope;
  readonly access: Field["access"];
}

function fieldReader(reading: Reading, body: Body): DeclaratorHandler {
  return (cursor, specifiers) => {
    const { record } = body;
    const declarationPlace = placeOfRange(cursor.tokens);
    record.problem ??= specifiers.problem;
    if (cursor.is(";") || cursor.atEnd) {
      addAnonymous(reading, body, specifiers, cursor, declarationPlace);
      return;
    }
    do {
      const field = readField(reading, cursor, specifiers, body, declarationPlace);
      body.fields.push(field);
      if (field.name !== "") body.scope.names?.set(field.name, { kind: "field", field });
    } while (cursor.accept(","));
    if (!cursor.is(";") || !specifiers.type) record.problem ??= reading.unexpected(cursor.token);
  };
}

function addAnonymous(
  reading: Reading,
  body: Body,
  specifiers: Specifiers,
  cursor: Cursor,
  place: Field["place"],
): void {
  const { defined, type, attributes, spelling } = specifiers;
  if (defined?.name === "") {
    const { keywordPlace } = defined;
    if (attributes.packed)
      body.record.problem ??= unknown("compilers disagree on `packed` before an anonymous member", keywordPlace);
    const places = {
      place: keywordPlace,
      typePlace: keywordPlace,
      declaratorPlace: keywordPlace,
      declarationPlace: place,
    };
    body.fields.push({
      name: "",
      type: defined,
      spelling,
      aligned: alignmentOf(attributes),
      access: body.access,
      ...places,
    });
    for (const [name, entity] of memberScopes.get(defined)?.names ?? []) body.scope.names?.set(name, entity);
  } else if (type?.kind === "incomplete" && !type.isTag) {
    const [first = cursor.token] = cursor.tokens;
    if (!soundsHarmless(first.text)) body.record.problem ??= reading.unexpected(first);
  } else if (type?.kind === "incomplete" && reading.isCpp && classKeys.has(cursor.tokens[0]?.text ?? "")) {
    declareAhead(reading, body.scope, type);
  } else if (
    !reading.isCpp &&
    !reading.isDevice &&
    type &&
    withoutAliases(type).kind !== "enum" &&
    reading.target.startsWith("windows")
  ) {
    body.record.problem ??= unknown(
      "a tagged struct without a member name is a member only under Microsoft's extensions",
      place,
    );
  }
}

function readField(
  reading: Reading,
  cursor: Cursor,
  specifiers: Specifiers,
  body: Body,
  declarationPlace: Field["place"],
): Field {
  const { record, scope, access } = body;
  const start = cursor.index;
  const { name, type, spelling, attributes, isConst } = readDeclarator(reading, cursor, specifiers, scope);
  let bitWidth: number | undefined;
  if (cursor.accept(":")) {
    const rest = cursor.tokens.slice(cursor.index, nextAtTop(cursor.tokens, cursor.index, ",", false));
    const stop = rest.findIndex(
      ({ text, kind }, index) => index > 0 && (text === "=" || kind === "deferred" || text.startsWith("__attribute")),
    );
    const width = evaluateCount(reading, cursor.takeUntil(cursor.index + (stop < 0 ? rest.length : stop)), scope);
    if (isUnknown(width)) record.problem ??= width;
    else bitWidth = width;
    if (hasMicrosoftBitFields(reading.macros) && !reading.target.startsWith("windows"))
      record.problem ??= unknown("compilers disagree on bit-fields under `#pragma ms_struct`", declarationPlace);
    readAttributes(reading, cursor, scope, attributes);
  } else if (!name) record.problem ??= reading.unexpected(cursor.token);

  const hasInitializer = reading.isCpp && (cursor.accept("=") || cursor.token.kind === "deferred");
  const initializer = hasInitializer
    ? placeOfRange(cursor.takeUntil(nextAtTop(cursor.tokens, cursor.index, ",", true)))
    : undefined;
  record.problem ??= attributes.problem;
  const declaratorPlace = (cursor.index === start + 1 && name?.place) || cursor.placeFrom(start);
  return {
    name: name?.parts.at(-1)?.text ?? "",
    type: complete(reading, type, specifiers.typePlace),
    spelling,
    isConst: isConst || undefined,
    bitWidth,
    aligned: alignmentOf(attributes),
    packed: attributes.packed,
    noUniqueAddress: attributes.noUniqueAddress,
    access,
    initializer,
    place: name?.place ?? declaratorPlace,
    typePlace: specifiers.typePlace ?? declaratorPlace,
    declaratorPlace,
    declarationPlace,
  };
}
