// Tells a file's comments from its code. A string may hold a kernel, so its content is read as OpenCL C in turn, and its
// quotes, and what joins it to the next string, are neither.
import { escapeIn, type Lexicon, unescape } from "./lexicon";
import { Scanner } from "./scanner";

export interface Stretch {
  readonly kind: "code" | "comment";
  readonly start: number;
  readonly end: number;
}

const joiners: ReadonlySet<string> = new Set(["+", ","]);

function blanked(text: string): string {
  return text.replace(/[^\r\n]/g, " ");
}

/** The current literal without its quotes and with its escapes undone, at the same length. */
function contentOf({ text, start, end, literal }: Scanner, lexicon: Lexicon): string {
  const [from, to] = [literal?.contentStart ?? start, literal?.contentEnd ?? end];
  const written = text.slice(from, to);
  const escape = literal && escapeIn(literal.form, lexicon);
  const content = escape ? written.replace(escape, (one) => unescape(one).padEnd(one.length)) : written;
  return blanked(text.slice(start, from)) + content + blanked(text.slice(to, end));
}

function* stretchesOf(scanner: Scanner, shift: number): Generator<Stretch> {
  for (let kind = scanner.next(); kind !== "end"; kind = scanner.next()) {
    yield { kind: kind === "comment" ? kind : "code", start: scanner.start + shift, end: scanner.end + shift };
  }
}

/** Strings that follow each other are one text, so that a comment may run on through them. */
export function* commentsAndCode(text: string, lexicon: Lexicon, kernelLexicon: Lexicon): Generator<Stretch> {
  const scanner = new Scanner(text, lexicon);
  let [strings, stringsStart] = ["", 0];
  for (let kind = scanner.next(); ; kind = scanner.next()) {
    const { start, end } = scanner;
    if (kind === "comment") yield { kind, start, end };
    else if (kind === "string" && !scanner.literal?.form.isCharacter) {
      if (strings === "") stringsStart = start;
      strings += blanked(text.slice(stringsStart + strings.length, start)) + contentOf(scanner, lexicon);
    } else if (!joiners.has(scanner.spelling) || (strings === "" && !scanner.startsLine)) {
      if (strings !== "") yield* stretchesOf(new Scanner(strings, kernelLexicon), stringsStart);
      strings = "";
      if (kind === "end") return;
      yield { kind: "code", start, end };
    }
  }
}
