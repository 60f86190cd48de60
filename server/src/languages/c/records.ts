// `struct`, `union` and `class`: the head, the bases and the body.
import { span, type Place } from "../../base/source";
import { isUnknown, unknown, type Unknown } from "../../base/unknown";
import type { BaseClass, IncompleteType, RecordType, Type } from "../../model/types";
import { setState, stateOf } from "./preprocess/macro-table";
import { placeOf, spell, type Token } from "./preprocess/token";
import { alignmentOf, readAttributes, startsAttribute, type Attributes } from "./attributes";
import { closingBracket, splitAtCommas } from "./brackets";
import { complete, referenceTo } from "./complete";
import { Cursor, placeOfRange } from "./cursor";
import { soundsHarmless, soundsLikeLayout } from "./keywords";
import { readMembers } from "./members";
import { lookUp, nameText, readName, type Name } from "./names";
import { expandPacks } from "./packs";
import type { Mutable, Reading } from "./reading";
import type { Specifiers } from "./specifiers";
import { declaredAhead, dependentBases, memberScopes, namespaceScope, tagKey } from "./symbols";
import { isTemplateParameter } from "./template-parameters";
import type { Entity, Scope } from "./unit";

/** Lets a template name its instance, and file it before the body refers to it. */
export interface Instance {
  readonly name: string;
  declare(record: RecordType): void;
}

/** C has no class scope: a tag or enumerator declared inside a struct belongs to what surrounds it. */
export function scopeForTags(reading: Reading, scope: Scope): Scope {
  while (!reading.isCpp && scope.record && scope.parent) scope = scope.parent;
  return scope;
}

export function declareTag(reading: Reading, scope: Scope, name: string, type: Type, isDefinition: boolean): Entity {
  const entity: Entity = { kind: "type", type };
  for (const key of reading.isCpp ? [tagKey(name), name] : [tagKey(name)]) {
    if (isDefinition) reading.symbols.declare(scope, key, entity);
    else reading.symbols.declareIfNew(scope, key, entity);
  }
  return entity;
}

/** `struct Impl;` in a class. Its body may follow there, or in any unit that reads the class. */
export function declareAhead(reading: Reading, scope: Scope, type: IncompleteType): void {
  declaredAhead.set(declareTag(reading, scope, type.name, type, false), scope.path + type.name);
}

/** Whether the `struct` at the cursor has a body, as against naming one. */
function hasBody({ tokens, index }: Cursor): boolean {
  for (let at = index + 1; at < tokens.length; at++) {
    const { text, kind } = tokens[at] as Token;
    if (text === "{") return tokens[at + 1] !== undefined;
    if (text === "(" || text === "[") at = closingBracket(tokens, at);
    else if (text === ";" || text === "=" || kind === "deferred") break;
  }
  return false;
}

export function readRecord(
  reading: Reading,
  cursor: Cursor,
  scope: Scope,
  specifiers: Pick<Specifiers, "defined" | "attributes">,
  instance?: Instance,
): Type {
  const isDefinition = hasBody(cursor);
  const keyword = cursor.take();
  const attributes: Attributes = {};
  readAttributes(reading, cursor, scope, attributes);
  if (!isDefinition) {
    const name = readName(cursor, reading.isCpp);
    if (!name) return reading.unexpected(cursor.token);
    if (!scope.names) noteAttributesAhead(reading, scope.path + nameText(name), attributes);
    if (cursor.is(";") && keyword === cursor.tokens[0] && !scope.record) hideNamesake(reading, name, scope);
    return referenceTo(name, scope, true);
  }
  attributes.declspecAligned ??= specifiers.attributes.declspecAligned;
  specifiers.attributes.declspecAligned = undefined;

  const name = readHeadName(reading, cursor, scope, attributes);
  // A template's scope is its home already, and holds its parameters.
  const home = instance && scope.names ? scope : homeOf(reading, name, scope);
  const last = name?.parts.at(-1);
  const tag = last?.text ?? "";
  const bases = cursor.accept(":") ? readBases(reading, cursor, home) : [];
  const open = cursor.token;
  const bodyStart = cursor.index;
  const body = cursor.takeBracketed();
  const bodyPlace = cursor.placeFrom(bodyStart);
  const record: Mutable<RecordType> = {
    kind: "record",
    keyword: keyword.text === "union" ? "union" : keyword.text === "class" ? "class" : "struct",
    language: reading.language,
    name: instance?.name ?? (last?.args ? `${tag}<${spell(last.args)}>` : tag),
    aliases: [],
    within: reading.isCpp ? home.path : "",
    bases,
    fields: [],
    pack: isUnknown(open.pack) ? undefined : open.pack,
    problem: open.text !== "{" ? reading.unexpected(open) : isUnknown(open.pack) ? open.pack : undefined,
    place: tagPlace(name, keyword),
    keywordPlace: placeOf(keyword),
    bodyPlace,
    declarationPlace: span(keyword, bodyPlace),
  };
  if (cursor.index > cursor.tokens.length) record.problem ??= unknown("its closing brace is missing", record.place);

  if (instance) instance.declare(record);
  else if (tag !== "") declareDefinition(reading, scopeForTags(reading, home), tag, record);
  const members: Scope = {
    parent: home,
    path: tag === "" ? home.path : `${home.path}${record.name}::`,
    names: new Map(),
    record,
  };
  if (tag !== "" && reading.isCpp) members.names?.set(tag, { kind: "type", type: record });
  memberScopes.set(record, members);
  reading.found.records.push(record);
  reading.ownRecords.add(record);
  reading.openRecords.add(record);
  reading.nested(keyword, () => readMembers(reading, body, members, record, tag));

  // After the brace only GNU's spelling still belongs to the struct.
  while (cursor.token.text.startsWith("__attribute")) readAttributes(reading, cursor, scope, attributes);
  if (!home.names) addAttributesAhead(reading, home.path + tag, attributes, record.place);
  record.aligned = alignmentOf(attributes);
  record.packed = attributes.packed;
  record.emptyBases = attributes.emptyBases;
  record.problem ??= attributes.problem;
  const doubtful = body.find((token) => token.doubt && token.kind !== "deferred");
  if (doubtful && !record.problem) {
    const isBefore = ({ source, end }: Place): boolean => source === doubtful.source && end <= doubtful.start;
    const firstInDoubt = record.fields.findIndex(({ declarationPlace }) => !isBefore(declarationPlace));
    record.certainFields = firstInDoubt < 0 ? record.fields.length : firstInDoubt;
    record.problem = doubtful.doubt;
  }
  reading.openRecords.delete(record);
  specifiers.defined = record;
  return record;
}

/**
 * Outside a class, a declaration ahead is kept only where it hides an outer name, as each one kept makes headers depend on
 * their order.
 */
function hideNamesake(reading: Reading, name: Name, scope: Scope): void {
  const [part, further] = name.parts;
  if (part && !part.args && !further && scope.parent && lookUp(reading, name, scope.parent, true))
    declareTag(reading, scope, part.text, referenceTo(name, scope, true), false);
}

function noteAttributesAhead({ macros }: Reading, name: string, attributes: Attributes): void {
  const ahead: Attributes = { packed: attributes.packed, aligned: alignmentOf(attributes) };
  if (ahead.packed || ahead.aligned) setState(macros, `<ahead ${name}>`, JSON.stringify(ahead));
}

/** A definition has the attributes of a declaration ahead of it, except in GCC's C. */
function addAttributesAhead(reading: Reading, name: string, into: Attributes, place: Place): void {
  const state = stateOf(reading.macros, `<ahead ${name}>`);
  if (state === undefined) return;
  const { packed, aligned = 0 } = JSON.parse(state) as Attributes;
  const isStricter = aligned > (alignmentOf(into) ?? 0);
  if (!reading.isCpp && !reading.isDevice && (isStricter || (packed && !into.packed)))
    into.problem ??= unknown("compilers disagree on an attribute that only an earlier declaration has", place);
  if (isStricter) into.aligned = aligned;
  into.packed ||= packed;
}

/** The whole declaration of a class template, after its parameters. */
export function readInstance(reading: Reading, tokens: readonly Token[], scope: Scope, instance: Instance): Type {
  const cursor = new Cursor(tokens);
  const specifiers: Pick<Specifiers, "defined" | "attributes"> = { defined: undefined, attributes: {} };
  const type = readRecord(reading, cursor, scope, specifiers, instance);
  if (specifiers.defined) {
    specifiers.defined.problem ??= cursor.token.kind === "word" ? reading.unexpected(cursor.token) : doubtIn(tokens);
  }
  return type;
}

/** A method's body has no bearing on a layout. */
export function doubtIn(tokens: readonly Token[]): Unknown | undefined {
  return tokens.find((token) => token.doubt && token.kind !== "deferred")?.doubt;
}

function tagPlace(name: Name | undefined, keyword: Token): Place {
  const last = name?.parts.at(-1);
  if (!name?.place || !last) return placeOf(keyword);
  if (name.place.fromMacro || name.parts.length > 1) return name.place;
  return { ...name.place, end: name.place.start + last.text.length };
}

/** Of several words before the brace the last is the tag, and the others are macros that nothing defined. */
function readHeadName(reading: Reading, cursor: Cursor, scope: Scope, attributes: Attributes): Name | undefined {
  let name: Name | undefined;
  for (let first = cursor.token; first.kind === "word"; first = cursor.token) {
    name = readName(cursor, reading.isCpp);
    const hasArguments = cursor.is("(");
    if (hasArguments) cursor.takeBracketed();
    if (startsAttribute(cursor)) readAttributes(reading, cursor, scope, attributes);
    if (cursor.is("final") && cursor.peek(1).kind !== "word") cursor.index++;
    const isMacro = hasArguments || cursor.token.kind === "word";
    if (isMacro ? !soundsHarmless(first.text) : soundsLikeLayout(first.text))
      attributes.problem ??= reading.unexpected(first);
    if (isMacro) name = undefined;
  }
  return name;
}

/** `struct Outer::Inner {...}` is declared in `Outer`. */
export function homeOf(reading: Reading, name: Name | undefined, scope: Scope): Scope {
  if (!name || name.parts.length === 1) return scope;
  const owner = lookUp(reading, { ...name, parts: name.parts.slice(0, -1) }, scope);
  if (owner?.kind === "namespace") return namespaceScope(owner.path);
  const members = owner?.kind === "type" ? memberScopes.get(owner.type) : undefined;
  // The class's own scope may be shared with other units, so the name goes into one that only extends it.
  return members ? { parent: members, path: members.path, names: new Map() } : scope;
}

function declareDefinition(reading: Reading, scope: Scope, tag: string, record: Mutable<RecordType>): void {
  declareTag(reading, scope, tag, record, true);
  const earlier = scope.record ? undefined : scope.parent?.names?.get(tag);
  const ahead = earlier && declaredAhead.get(earlier);
  if (ahead !== undefined) reading.symbols.set(ahead, { kind: "type", type: record });
  const forward = scope.names ? undefined : stateOf(reading.macros, `<typedef of ${scope.path}${tag}>`);
  if (forward !== undefined) nameByTypedef(record, forward);
}

/** A typedef's name goes before the tag, and later typedefs are further names. */
export function nameByTypedef(record: Mutable<RecordType>, name: string, mayRename: boolean = true): void {
  if (name === record.name || record.aliases.includes(name)) return;
  const renames = record.name === "" || (mayRename && record.aliases.length === 0);
  const other = renames ? record.name : name;
  if (renames) record.name = name;
  if (other !== "") record.aliases = [...record.aliases, other];
}

function readBases(reading: Reading, cursor: Cursor, scope: Scope): BaseClass[] {
  const end = cursor.tokens.findIndex((token, index) => index >= cursor.index && token.text === "{");
  return splitAtCommas(expandPacks(cursor.takeUntil(end < 0 ? cursor.tokens.length : end), scope), true).map(
    (tokens) => {
      const base = new Cursor(tokens.filter(({ text }) => !/^(?:public|protected|private|virtual)$/.test(text)));
      const name = readName(base, true);
      const place = placeOfRange(tokens);
      const type =
        name && base.atEnd
          ? complete(reading, referenceTo(name, scope, false))
          : unknown("a base class cannot be read", place);
      const found = { type, isVirtual: tokens.some(({ text }) => text === "virtual"), place };
      if (tokens.some(({ text }) => isTemplateParameter(text, scope))) dependentBases.add(found);
      return found;
    },
  );
}
