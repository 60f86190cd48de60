// Whether a program's text could give a kernel a name that reading it did not show: in a branch that is off, through
// a macro, or from a template that the host fills in. Any doubt counts, as an absence must be proved.
import { remember } from "../../base/collections";
import { nameOf } from "../../base/paths";
import { holeWord, type SourceFile } from "../../base/source";
import { indexOf } from "../../index/indexer";
import { cLexicon } from "../../languages/c/lexicon";
import { closerAfter, hasAt, type Snippet, snippetOfFile } from "../../languages/parsing/snippet";

interface Traits {
  /** The words outside all braces, and those of what may be a function's head or a macro. */
  readonly outerWords: ReadonlySet<string>;
  readonly pastesTokens: boolean;
  /** A kernel's head, or a whole declaration, is left for the host to write. */
  readonly hasOpenText: boolean;
}

const traitsBySource: WeakMap<SourceFile, Traits> = new WeakMap();
const kernelWords: ReadonlySet<string> = new Set(["kernel", "__kernel"]);

/** Whether one plain name and one list of parameters follow the `void` of the kernel whose keyword is there. */
function hasPlainHead(tokens: Snippet, at: number): boolean {
  const end = tokens.findIndex(({ text }, index) => index > at && ["void", ";", "{", "}", "#"].includes(text));
  if (!hasAt(tokens, end, "void")) return true;
  let name = end + 1;
  while (hasAt(tokens, name, "__attribute__")) name = closerAfter(tokens, name + 1) + 1;
  const { kind, text = "" } = tokens[name] ?? {};
  const isWord = kind === "word" && !text.includes("$") && !text.includes(holeWord);
  return isWord && hasAt(tokens, name + 1, "(") && !hasAt(tokens, closerAfter(tokens, name + 1) + 1, "(");
}

function traitsOf(source: SourceFile): Traits {
  return remember(traitsBySource, source, () => {
    const tokens = snippetOfFile({ source }, cLexicon);
    const outerWords = new Set(
      indexOf(source, cLexicon).macros.flatMap(({ name, identifiers }) => [name, ...identifiers]),
    );
    let [depth, pastesTokens, hasOpenText] = [0, false, false];
    for (const [at, { kind, text }] of tokens.entries()) {
      if (kind === "punctuator") depth += Number(text === "{") - Number(text === "}");
      pastesTokens ||= hasAt(tokens, at, "#", "#");
      if (kind !== "word") continue;
      if (depth <= 0 || hasAt(tokens, at - 1, "void")) outerWords.add(text);
      const followsDeclaration = at === 0 || hasAt(tokens, at - 1, "}") || hasAt(tokens, at - 1, ";");
      hasOpenText ||= kernelWords.has(text)
        ? !hasPlainHead(tokens, at)
        : text === holeWord && depth <= 0 && followsDeclaration;
    }
    return { outerWords, pastesTokens, hasOpenText };
  });
}

function lacksInclude(source: SourceFile, all: readonly SourceFile[]): boolean {
  const read = new Set(all.map(({ path }) => nameOf(path).toLowerCase()));
  return indexOf(source, cLexicon).includes.some(
    ({ name }) => !read.has(nameOf(name.replaceAll("\\", "/")).toLowerCase()),
  );
}

/** `files` are all the files of the program. */
export function mayHideKernel(files: readonly SourceFile[], name: string): boolean {
  const traits = files.map(traitsOf);
  const words = traits.flatMap(({ outerWords }) => [...outerWords]);
  const isPiece = (word: string): boolean => word.length > 1 && (name.startsWith(word) || name.endsWith(word));
  return (
    words.includes(name) ||
    traits.some(({ hasOpenText }) => hasOpenText) ||
    (traits.some(({ pastesTokens }) => pastesTokens) && words.some(isPiece)) ||
    files.some((source) => lacksInclude(source, files))
  );
}
