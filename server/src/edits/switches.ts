// What another build may read otherwise. A fix writes one text for all builds, so these are its hazards.
import { remember } from "../base/collections";
import { lineStartAt } from "../base/edits";
import { type Place, type SourceFile, textAt } from "../base/source";
import { cLexicon } from "../languages/c/lexicon";
import { hasAt, type Snippet, snippetAt, snippetOfFile } from "../languages/parsing/snippet";
import type { Variable } from "../model/declarations";
import type { Hazard } from "../model/finding";
import type { AliasType, Type } from "../model/types";
import { type SyntaxNode, walk } from "../model/walk";

/** A directive's tokens after its `#`. */
export type Directive = Snippet;

const builtinTypeWord =
  /^(?:(?:cl_)?u?(?:char|short|int|long|half|float|double)\d*|(?:un)?signed|bool|(?:u?int\d+|size|ptrdiff)_t)$/;

const directivesBySource: WeakMap<SourceFile, readonly Directive[]> = new WeakMap();

export function directivesOf(source: SourceFile): readonly Directive[] {
  return remember(directivesBySource, source, () => {
    const tokens = snippetOfFile({ source }, cLexicon);
    return tokens.flatMap(({ text, startsLine }, at) => {
      if (text !== "#" || !startsLine) return [];
      let end = at + 1;
      while (tokens[end]?.startsLine === false) end++;
      return end > at + 1 ? [tokens.slice(at + 1, end)] : [];
    });
  });
}

function isIncludeGuard([opening, definition]: readonly Directive[]): boolean {
  const name = opening?.find(({ kind, text }, at) => at > 0 && kind === "word" && text !== "defined")?.text ?? "";
  return definition !== undefined && hasAt(definition, 0, "define", name) && definition.length <= 3;
}

/** Inside an `#if` other than the file's include guard. */
export function isUnderSwitch({ source, start }: Place): boolean {
  const directives = directivesOf(source);
  const open: number[] = [];
  for (const [index, [word]] of directives.entries()) {
    if (!word || word.place.start > start) break;
    if (word.text.startsWith("if")) open.push(index);
    else if (word.text === "endif") open.pop();
  }
  const first = directives.findIndex(([word]) => word?.text !== "pragma");
  return open.some((index) => index !== first || !isIncludeGuard(directives.slice(first, first + 2)));
}

/** The directives inside the place, which give another build other text there. */
export function directiveHazards(place: Place, within: string): Hazard[] {
  const [inside] = directivesOf(place.source).flatMap(([word]) =>
    word && place.start < word.place.start && word.place.start < place.end ? [word.place] : [],
  );
  return inside ? [{ reason: `a directive stands in ${within}, so another build has other text`, place: inside }] : [];
}

/** Whether the macro is defined once, in that file and for every build, as a built-in type. */
function isFixedTypeMacro(use: Place): boolean {
  const name = textAt(use);
  const [only, another] = directivesOf(use.source).filter((directive) => directive[1]?.text === name);
  if (!only?.[0] || another || only[0].text !== "define" || isUnderSwitch(only[0].place)) return false;
  return only.length > 2 && only.slice(2).every(({ text }) => builtinTypeWord.test(text));
}

/** Whether the typedef is read in every build, and spells its type without a macro. */
function isFixedAlias({ name, target, place }: AliasType): boolean {
  if (!place) return true;
  if (place.fromMacro || isUnderSwitch(place)) return false;
  const bare = target.kind === "alias" ? undefined : target.kind;
  if (bare !== undefined && bare !== "scalar" && bare !== "vector") return true;
  const line = snippetAt({ ...place, start: lineStartAt(place.source, place.start), end: place.end + 64 }, cLexicon);
  const at = line.findIndex((token) => token.place.start === place.start && token.text === name);
  const written = (hasAt(line, at - 1, "using") ? line[at + 2] : line[at - 1])?.text ?? "";
  return builtinTypeWord.test(written) || (target.kind === "alias" && target.name === written);
}

/** A typedef on the way to the type, its elements or its pointee, that another build may define otherwise. */
export function typeHazards(type: Type | undefined): Hazard[] {
  if (type?.kind === "array") return typeHazards(type.element);
  if (type?.kind === "pointer") return typeHazards(type.to);
  if (type?.kind !== "alias") return [];
  if (isFixedAlias(type)) return typeHazards(type.target);
  return [{ reason: `\`${type.name}\` may be another type in another build`, place: type.place }];
}

/** The same for a type as it is written in a declaration or a cast, where a macro may name it. */
export function writtenTypeHazards({ type, typePlace }: Partial<Pick<Variable, "type" | "typePlace">>): Hazard[] {
  if (!typePlace?.fromMacro || isFixedTypeMacro(typePlace)) return typeHazards(type);
  return [{ reason: `\`${textAt(typePlace)}\` may be another type in another build`, place: typePlace }];
}

/** The same for all that the code declares, names or casts to, outside `except`. */
export function codeTypeHazards(root: SyntaxNode, except?: SyntaxNode): Hazard[] {
  const hazards: Hazard[] = [];
  walk(root, (node) => {
    if (node === except) return false;
    const declared = ("variable" in node && node.variable) || ("field" in node && node.field);
    if (declared) hazards.push(...writtenTypeHazards(declared));
    else if (node.kind === "cast") hazards.push(...writtenTypeHazards(node));
    else if (node.kind === "call")
      hazards.push(...typeHazards(node.type), ...(node.parameters ?? []).flatMap(writtenTypeHazards));
    return true;
  });
  return hazards;
}
