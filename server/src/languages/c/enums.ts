// Reads an enum and works out the values of its enumerators.
import { isUnknown, unknown, type Unknown } from "../../base/unknown";
import { scalar, type EnumType, type Type } from "../../model/types";
import { placeOf, type Token } from "./preprocess/token";
import { alignmentOf, readAttributes, skipAttributes, type Attributes } from "./attributes";
import { splitAtCommas } from "./brackets";
import { complete, referenceTo } from "./complete";
import { evaluate } from "./constants";
import { Cursor } from "./cursor";
import { hasShortEnums } from "./layout-flags";
import { readName } from "./names";
import type { Mutable, Reading } from "./reading";
import { declareTag, doubtIn, scopeForTags } from "./records";
import { readSpecifiers } from "./specifiers";
import { innerScope, memberScopes } from "./symbols";
import type { Enumerator, Scope } from "./unit";

export function readEnum(reading: Reading, cursor: Cursor, scope: Scope): Type {
  const start = cursor.index;
  const keyword = cursor.take();
  const isScoped = cursor.accept("class") || cursor.accept("struct");
  const attributes: Attributes = {};
  readAttributes(reading, cursor, scope, attributes);
  const name = readName(cursor, reading.isCpp);
  let underlying: Type | undefined = isScoped ? scalar("int") : undefined;
  if (cursor.is(":") && (cursor.peek(1).kind === "word" || cursor.peek(1).text === "::")) {
    cursor.index++;
    const { type } = readSpecifiers(reading, cursor, scope);
    underlying = type && complete(reading, type);
  }
  if (!cursor.is("{") && !underlying) return name ? referenceTo(name, scope, true) : reading.unexpected(cursor.token);

  const type: Mutable<EnumType> = {
    kind: "enum",
    name: name?.parts.at(-1)?.text ?? "",
    underlying,
    range: { min: 0n, max: 0n },
    packed: false,
    place: name?.place ?? placeOf(keyword),
  };
  const home = scopeForTags(reading, scope);
  const isDefinition = cursor.is("{");
  const head = cursor.tokens.slice(start, cursor.index + 1);
  let tail: Token[] = [];
  if (isDefinition) {
    const members = innerScope(scope);
    memberScopes.set(type, members);
    type.range = readEnumerators(reading, cursor.takeBracketed(), type, members, isScoped ? undefined : home);
    const end = cursor.index;
    readAttributes(reading, cursor, scope, attributes);
    tail = cursor.tokens.slice(end, cursor.index + 1);
  }
  type.packed = attributes.packed === true || hasShortEnums(reading.macros);
  const problem = attributes.problem ?? problemAround(reading, [...head, ...tail], type, attributes);
  if (problem) type.range = problem;
  if (problem && underlying) type.underlying = problem;
  if (type.name !== "") declareTag(reading, home, type.name, type, isDefinition);
  return type;
}

/** `tokens` are those outside the braces. */
function problemAround(
  reading: Reading,
  tokens: readonly Token[],
  { underlying, packed, place }: EnumType,
  attributes: Attributes,
): Unknown | undefined {
  if (alignmentOf(attributes)) return unknown("compilers disagree on an enum that is given an alignment", place);
  const macro = tokens.find(({ text }) => /^(?:__packed|(?:[A-Z_]*_)?PACKED_*)$/.test(text));
  if (macro) return reading.unexpected(macro);
  // A plain enum is as large in the other branch of a conditional.
  return tokens[0]?.doubt && !underlying && !packed ? undefined : doubtIn(tokens);
}

function readEnumerators(
  reading: Reading,
  body: Token[],
  type: EnumType,
  members: Scope,
  outer: Scope | undefined,
): EnumType["range"] {
  let previous: bigint | Unknown = -1n;
  let problem: Unknown | undefined;
  // A conditional in the list renumbers what follows it, but leaves the values as small as they were.
  let renumbered: Unknown | undefined;
  let [min, max] = [0n, 0n];
  for (const tokens of splitAtCommas(body, false)) {
    const cursor = new Cursor(tokens);
    const name = cursor.take();
    if (name.kind !== "word") continue;
    skipAttributes(cursor);
    renumbered ??= name.doubt;
    let value: bigint | Unknown = isUnknown(previous) ? previous : previous + 1n;
    if (cursor.accept("=")) {
      value = evaluate(reading, cursor.takeUntil(tokens.length), members);
      renumbered = undefined;
    } else if (!cursor.atEnd) value = reading.unexpected(name);

    if (isUnknown(value)) problem ??= value;
    else [min, max] = [value < min ? value : min, value > max ? value : max];
    const enumerator: Enumerator = { kind: "enumerator", name: name.text, value: renumbered ?? value, type };
    reading.symbols.declare(members, name.text, enumerator);
    if (outer) reading.symbols.declare(outer, name.text, enumerator);
    previous = value;
  }
  return problem ?? { min, max };
}
