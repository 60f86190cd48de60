// The constants that one side has for a member or a parameter: the enumerators of its type, or those that meet it.
import { nearest } from "../../base/nearest";
import type { Place, SourceFile } from "../../base/source";
import {
  type Definition,
  enumeratorsAfter,
  integerDefinedBy,
  occurrencesIn,
  positionsIn,
  tokensOfFile,
} from "../../languages/parsing/definitions";
import type { Lexicon } from "../../languages/parsing/lexicon";
import { hasAt, placeOf, type Snippet } from "../../languages/parsing/snippet";
import type { Constant } from "../../model/shared-constants";
import { innermostElement, type Type } from "../../model/types";

export interface Side {
  readonly lexicon: Lexicon;
  /** The files that may define or use a name. */
  readonly filesWith: (name: string) => readonly SourceFile[];
  readonly isMacro: (name: string) => boolean;
  /** In a language with imports, the file from which the nearest definition is meant. */
  readonly nearestTo?: string;
}

/** By name. Empty unless the type is an enum that is written out. */
export function enumeratorsOf(type: Type | undefined, lexicon: Lexicon): Map<string, Definition> {
  const bare = type && innermostElement(type);
  if (bare?.kind !== "enum" || bare.place.fromMacro) return new Map();
  const tokens = tokensOfFile(bare.place.source, lexicon);
  const open = tokens.findIndex(({ text, place }) => place.start >= bare.place.start && (text === "{" || text === ";"));
  const siblings = hasAt(tokens, open, "{") ? enumeratorsAfter(tokens, open) : [];
  return new Map(
    siblings.flatMap(([name, , ...value]) => (name ? [[name.text, { name: name.place, value, siblings }]] : [])),
  );
}

/** Under `#ifndef NAME` it is a default, which the build may replace. */
function isDefault(tokens: Snippet, name: string): boolean {
  return (positionsIn(tokens).get(name) ?? []).some(
    (at) => /^(?:ifndef|defined)$/.test(tokens[at - 1]?.text ?? "") || hasAt(tokens, at - 2, "defined", "("),
  );
}

/** It only rules a file out, which spares the tokens of the many that merely use the name. */
function mayDefine(name: string): (source: SourceFile) => boolean {
  const word = name.replaceAll("$", "\\$&");
  const form = new RegExp(String.raw`${word}(?:\s*[=:/+-]|(?<=(?:def(?:ined?)?|[/+-])[\s(\\]*${word}))`);
  return ({ text }) => text.includes("enum") || form.test(text);
}

/** Undefined unless the side has just one. */
export function definitionIn({ lexicon, filesWith, nearestTo }: Side, name: string): Definition | undefined {
  const files = filesWith(name)
    .filter(mayDefine(name))
    .map((source) => tokensOfFile(source, lexicon));
  const found = files.map((tokens) => occurrencesIn(tokens, name));
  if (found.some(({ isChanged }) => isChanged) || files.some((tokens) => isDefault(tokens, name))) return undefined;
  const all = found.flatMap(({ definitions }) => definitions);
  const paths = [...new Set(all.map((one) => one.name.source.path))];
  const meant = nearestTo === undefined ? paths : paths.includes(nearestTo) ? [nearestTo] : nearest(paths, nearestTo);
  const [only, another] = all.filter((one) => meant.includes(one.name.source.path));
  return another ? undefined : only;
}

export function firstUseIn({ lexicon, filesWith }: Side, name: string): Place | undefined {
  for (const source of filesWith(name)) {
    const [use] = occurrencesIn(tokensOfFile(source, lexicon), name).uses;
    if (use) return use;
  }
  return undefined;
}

export function constantOf(definition: Definition | undefined, { isMacro }: Side): Constant | undefined {
  const value = definition && integerDefinedBy(definition, isMacro);
  return definition && value !== undefined
    ? { value, place: definition.name, written: placeOf(definition.value) }
    : undefined;
}
