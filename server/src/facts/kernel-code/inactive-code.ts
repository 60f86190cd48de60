// Finds mentions in the text that the syntax tree lacks: in branches of `#if` that are off, and in unused macros.
// Another build may switch those on, so they stand in the way of any proof that something is unused.
import type { Place, SourceFile } from "../../base/source";
import { cLexicon } from "../../languages/c/lexicon";
import { Scanner } from "../../languages/parsing/scanner";
import type { Body } from "./body";

/** Where a word is written in a stretch of text, either as a member's name or as anything else. */
export function mentionsIn({ source, start, end }: Place, name: string, asMember: boolean): Place[] {
  const places: Place[] = [];
  if (!source.text.includes(name, start)) return places;
  const scanner = new Scanner(source.text, cLexicon, start, end);
  let followsAccess = false;
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    const isName = kind === "word" && scanner.end - scanner.start === name.length && scanner.spelling === name;
    if (isName && followsAccess === asMember) places.push({ source, start: scanner.start, end: scanner.end });
    followsAccess =
      kind === "punctuator" && (source.text[scanner.start] === "." || source.text.startsWith("->", scanner.start - 1));
  }
  return places;
}

export function wholeOf(source: SourceFile): Place {
  return { source, start: 0, end: source.text.length };
}

/** The mentions of a variable in a function's text that are not in its tree. */
export function inactiveMentions(body: Body, name: string): Place[] {
  const place = body.owner?.body.place;
  if (!place || place.fromMacro) return [];
  const read = body.offsetsOf(name);
  return mentionsIn(place, name, false).filter(({ start }) => !read.has(start));
}

/** The `size` of `item->size` and `item.size`, given the place of `item`. */
export function memberAfter({ source, end }: Place): string | undefined {
  const scanner = new Scanner(source.text, cLexicon, end);
  let access = "";
  let kind = scanner.nextCode();
  for (; kind === "punctuator" && access.length < 2; kind = scanner.nextCode()) access += scanner.spelling;
  return kind === "word" && (access === "." || access === "->") ? scanner.spelling : undefined;
}
