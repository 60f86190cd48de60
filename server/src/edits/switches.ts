// What another build may read otherwise. A fix writes one text for all builds, so these are its hazards.
import { lineStartAt } from "../base/edits";
import { type Place, textAt } from "../base/source";
import { branchesAround } from "../index/file-index";
import { indexOf } from "../index/indexer";
import { cLexicon } from "../languages/c/lexicon";
import { hasAt, snippetAt } from "../languages/parsing/snippet";
import type { Variable } from "../model/declarations";
import type { Hazard } from "../model/finding";
import type { AliasType, Type } from "../model/types";
import { type SyntaxNode, walk } from "../model/walk";

const builtinTypeWord =
  /^(?:(?:cl_)?u?(?:char|short|int|long|half|float|double)\d*|(?:un)?signed|bool|(?:u?int\d+|size|ptrdiff)_t)$/;

/** Inside an `#if` other than an include guard. */
export function isUnderSwitch({ source, start }: Place): boolean {
  return branchesAround(indexOf(source, cLexicon), start).length > 0;
}

/** A directive inside the place gives another build other text there. */
export function directiveHazards(place: Place, within: string): Hazard[] {
  const hash = textAt(place).includes("#") ? snippetAt(place, cLexicon).find(({ text }) => text === "#") : undefined;
  return hash
    ? [{ reason: `a directive stands in ${within}, so another build has other text`, place: hash.place }]
    : [];
}

/** Whether the macro is defined once, in that file and for every build, as a built-in type. */
function isFixedTypeMacro(use: Place): boolean {
  const [only, another] = indexOf(use.source, cLexicon).macros.filter(({ name }) => name === textAt(use));
  if (!only || another || isUnderSwitch({ ...use, start: only.start })) return false;
  return only.identifiers.length > 0 && only.identifiers.every((word) => builtinTypeWord.test(word));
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
