// Makes the holes of a text into tokens that the preprocessor can take for macros of unknown value.
import { holeWord } from "../../base/source";
import type { Run } from "../../base/embedding";
import { replaceInCode, textOf } from "./runs";

const lexeme: RegExp = new RegExp(
  `" *"|(?:${holeWord})+(?=__kernel|typedef\\b|struct\\b|kernel\\s)|\\w+(?:(?<=${holeWord})\\.\\d\\w*|(?<=${holeWord})\\.f?(?!\\w))?|\\\\\\r?\\n|\\n|\\S`,
  "g",
);
const onlyHoles: RegExp = new RegExp(`^(?:${holeWord})+$`);
const nextDeclaration: RegExp = new RegExp(
  `[ \\t]*(?:[\\r\\n#]|$|${holeWord}|(?:__kernel|kernel|typedef|struct|__constant)\\b)`,
  "y",
);

/**
 * Makes each hole a whole token, as in `float{lanes}`, and takes it out of any string that it is in. A hole that
 * stands between declarations is dropped: it is other code, and says nothing of the declaration after it.
 */
export function settleHoles(runs: readonly Run[]): Run[] {
  let depth = 0;
  let isBetweenDeclarations = true;
  let isInDirective = false;
  let previous = "";
  let closesFunction = false;
  const written = textOf(runs);
  return replaceInCode(runs, lexeme, (match) => {
    const text = written.slice(match.index, match.index + match[0].length);
    if (text === "#" || text === "\n") {
      isInDirective = text === "#";
      return undefined;
    }
    if (depth === 0 && isBetweenDeclarations && !isInDirective && onlyHoles.test(text)) {
      nextDeclaration.lastIndex = match.index + text.length;
      if (nextDeclaration.test(match.input)) return { text: "\n" };
    }
    if (!isInDirective) {
      if (text === "{" && depth === 0) closesFunction = previous === ")";
      if (text === "{" || text === "(") depth++;
      if (text === "}" || text === ")") depth--;
      isBetweenDeclarations = text === ";" || (text === "}" && closesFunction);
      previous = text;
    }
    if (text === holeWord || !text.includes(holeWord)) return undefined;
    return { text: onlyHoles.test(text) ? `${holeWord} ` : holeWord };
  });
}
