// How a Java file can name a class.
import { insertAfter, lineEndOf } from "../../../base/edits";
import type { Place, TextEdit } from "../../../base/source";
import { hasAt, type Snippet, snippetOfFile, spelled } from "../../parsing/snippet";
import { javaLexicon } from "../lexicon";

export interface ClassName {
  readonly name: string;
  /** Imports it, where the file imports another class of its package. */
  readonly edits: readonly TextEdit[];
}

/** Each from its name through its `;`. */
function importsIn(tokens: Snippet): Snippet[] {
  return tokens.flatMap(({ text }, at) => {
    if (text !== "import" || hasAt(tokens, at + 1, "static")) return [];
    let end = at;
    while (end < tokens.length && !hasAt(tokens, end, ";")) end++;
    return [tokens.slice(at + 1, end + 1)];
  });
}

export function className(place: Place, packageName: string, name: string): ClassName {
  const imports = importsIn(snippetOfFile(place, javaLexicon));
  const qualified = `${packageName}.${name}`;
  if (imports.some((each) => [`${qualified};`, `${packageName}.*;`].includes(spelled(each))))
    return { name, edits: [] };
  const isTaken = imports.some((each) => each.at(-2)?.text === name);
  const neighbour = isTaken ? undefined : imports.find((each) => spelled(each.slice(0, -3)) === packageName)?.at(-1);
  if (!neighbour) return { name: qualified, edits: [] };
  return { name, edits: [insertAfter(neighbour.place, `${lineEndOf(place.source)}import ${qualified};`)] };
}
