// Whether a program's text could give a kernel a name that reading it did not show: in a branch that is off, through
// a macro, or from a template that the host fills in. Any doubt counts, as an absence must be proved.
import { remember } from "../../base/collections";
import { nameOf } from "../../base/paths";
import { holeWord, type SourceFile } from "../../base/source";
import { branchesAround } from "../../index/file-index";
import { indexOf } from "../../index/indexer";
import { cLexicon } from "../../languages/c/lexicon";
import { closerAfter, hasAt, type Snippet, snippetOfFile } from "../../languages/parsing/snippet";

interface Traits {
  /** The words outside all braces, and those of what may be a function's head or a macro. */
  readonly outerWords: ReadonlySet<string>;
  readonly headNames: readonly string[];
  readonly macroNames: readonly string[];
  readonly pastesTokens: boolean;
  /** A macro may write a kernel's head. */
  readonly hasHeadMacro: boolean;
  /** A kernel's head, or a whole declaration, is left for the host to write. */
  readonly hasOpenText: boolean;
}

const traitsBySource: WeakMap<SourceFile, Traits> = new WeakMap();
const kernelWords: ReadonlySet<string> = new Set(["kernel", "__kernel"]);

/** The name after the `void` of the kernel whose keyword is there. It is empty unless one list of parameters follows it. */
function headName(tokens: Snippet, at: number): string | undefined {
  let end = at + 1;
  while (!["void", ";", "{", "}", "#"].includes(tokens[end]?.text ?? ";")) end++;
  if (!hasAt(tokens, end, "void")) return undefined;
  let name = end + 1;
  while (hasAt(tokens, name, "__attribute__")) name = closerAfter(tokens, name + 1) + 1;
  const { kind, text = "" } = tokens[name] ?? {};
  const isWord = kind === "word" && !text.includes("$") && !text.includes(holeWord);
  return isWord && hasAt(tokens, name + 1, "(") && !hasAt(tokens, closerAfter(tokens, name + 1) + 1, "(") ? text : "";
}

function traitsOf(source: SourceFile): Traits {
  return remember(traitsBySource, source, () => {
    const tokens = snippetOfFile({ source }, cLexicon);
    const { macros } = indexOf(source, cLexicon);
    const outerWords = new Set(macros.flatMap(({ name, identifiers }) => [name, ...identifiers]));
    const headNames: string[] = [];
    let [depth, pastesTokens, hasOpenText] = [0, false, false];
    for (const [at, { kind, text }] of tokens.entries()) {
      if (kind === "punctuator") depth += Number(text === "{") - Number(text === "}");
      pastesTokens ||= hasAt(tokens, at, "#", "#");
      if (kind !== "word") continue;
      if (depth <= 0 || hasAt(tokens, at - 1, "void")) outerWords.add(text);
      const head = kernelWords.has(text) ? headName(tokens, at) : undefined;
      if (head) headNames.push(head);
      const followsDeclaration = at === 0 || hasAt(tokens, at - 1, "}") || hasAt(tokens, at - 1, ";");
      hasOpenText ||= head === "" || (text === holeWord && depth <= 0 && followsDeclaration);
    }
    const hasHeadMacro = macros.some(({ identifiers }) =>
      identifiers.some((word) => word === "void" || kernelWords.has(word)),
    );
    return {
      outerWords,
      headNames,
      macroNames: macros.map(({ name }) => name),
      pastesTokens,
      hasHeadMacro,
      hasOpenText,
    };
  });
}

/** A system header under an `#if` is for the host's compiler, which reads the file too. */
function lacksInclude(source: SourceFile, all: readonly SourceFile[]): boolean {
  const read = new Set(all.map(({ path }) => nameOf(path).toLowerCase()));
  const index = indexOf(source, cLexicon);
  return index.includes.some(({ name, start, end }) => {
    const isForHost = source.text.slice(start, end).includes("<") && branchesAround(index, start).length > 0;
    return !isForHost && !read.has(nameOf(name.replaceAll("\\", "/")).toLowerCase());
  });
}

/** `files` are all the files of the program. */
export function mayHideKernel(files: readonly SourceFile[], name: string): boolean {
  const traits = files.map(traitsOf);
  const macroNames = new Set(traits.flatMap((one) => one.macroNames));
  const isPiece = (word: string): boolean => word.length > 1 && (name.startsWith(word) || name.endsWith(word));
  const mayPaste = traits.some(({ pastesTokens }) => pastesTokens) && traits.some(({ hasHeadMacro }) => hasHeadMacro);
  const mayHide = ({ outerWords, headNames, hasOpenText }: Traits): boolean =>
    outerWords.has(name) ||
    hasOpenText ||
    headNames.some((head) => macroNames.has(head)) ||
    (mayPaste && [...outerWords].some(isPiece));
  return traits.some(mayHide) || files.some((source) => lacksInclude(source, files));
}
