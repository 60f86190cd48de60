// Host languages that are known but not read. Their files are only searched for kernels' names and for a binding, so
// that a kernel can be said to have its host in one of them. A language leaves this table when it gets a folder.
import { endOfLine, escapedLiteral, slashCommentEnd, type Lexicon, type Literal } from "./parsing/lexicon";

export interface UnreadLanguage {
  readonly name: string;
  /** In lower case, without the dot. */
  readonly extensions: readonly string[];
  readonly lexicon: Lexicon;
}

/** Good enough to tell words from comments and strings. Where `'` is no quote, it may be a prime or a lifetime. */
function lexiconOf(lineComment: string, quotes: string): Lexicon {
  const literalAt = (text: string, at: number): Literal | undefined => {
    const closer = text.startsWith('"""', at) ? '"""' : text.charAt(at);
    if (text.startsWith(`'"'`, at)) return escapedLiteral(text, at + 1, { closer, isCharacter: true });
    if (!quotes.includes(text.charAt(at))) return undefined;
    return escapedLiteral(text, at + closer.length, { closer, isBlock: closer === '"""' || closer === "`" });
  };
  const lineCommentEnd = (text: string, at: number): number =>
    text.startsWith(lineComment, at) ? endOfLine(text, at) : at;
  const commentEnd = lineComment === "//" ? slashCommentEnd : lineCommentEnd;
  return { commentStart: lineComment, commentEnd, literalAt, escape: /\\[^]/g };
}

function language(name: string, extensions: string, lineComment: string = "//", quotes: string = '"'): UnreadLanguage {
  return { name, extensions: extensions.split(" "), lexicon: lexiconOf(lineComment, quotes) };
}

export const unreadLanguages: readonly UnreadLanguage[] = [
  language("F#", "fs fsx"),
  language("Visual Basic", "vb", "'"),
  language("Go", "go", "//", '"`'),
  language("Zig", "zig"),
  language("Swift", "swift"),
  language("Kotlin", "kt"),
  language("Scala", "scala"),
  language("Groovy", "groovy", "//", `"'`),
  language("Clojure", "clj", ";"),
  language("JavaScript", "js mjs cjs", "//", "\"'`"),
  language("TypeScript", "ts mts", "//", "\"'`"),
  language("Dart", "dart", "//", `"'`),
  language("Pascal", "pas dpr", "//", "'"),
  language("Julia", "jl", "#"),
  language("Nim", "nim", "#"),
  language("Cython", "pyx", "#", `"'`),
  language("Ruby", "rb", "#", `"'`),
  language("R", "r", "#", `"'`),
  language("Fortran", "f f90 f95 f03 f08", "!", `"'`),
  language("Haskell", "hs", "--"),
  language("Lua", "lua", "--", `"'`),
];
