// A file's tokens as they are written, in every branch of its conditionals and in its macros.
import { addTo, countLeading, remember } from "../../base/collections";
import type { Place, SourceFile } from "../../base/source";
import { tokenize } from "../../languages/c/preprocess/lexer";
import type { Token } from "../../languages/c/preprocess/token";

export interface Directive {
  readonly name: string;
  /** The word after that, such as the name of the macro that it defines. */
  readonly subject: string;
  /** Token indices. The end is not included. */
  readonly start: number;
  readonly end: number;
}

export class Written {
  readonly tokens: readonly Token[];
  readonly directives: Directive[] = [];
  private readonly words: Map<string, number[]> = new Map();

  constructor(readonly source: SourceFile) {
    const tokens = (this.tokens = tokenize(source));
    for (const [start, { kind, text, startsLine }] of tokens.entries()) {
      if (kind === "word") addTo(this.words, text, start);
      if (text !== "#" || !startsLine) continue;
      let end = start + 1;
      while (tokens[end]?.startsLine === false) end++;
      this.directives.push({ name: this.text(start + 1), subject: this.text(start + 2), start, end });
    }
  }

  text(index: number): string {
    return this.tokens[index]?.text ?? "";
  }

  /** The token indices of a word, in order. */
  indicesOf(word: string): readonly number[] {
    return this.words.get(word) ?? [];
  }

  /** Of the first token that starts at or after the offset. */
  indexAt(offset: number): number {
    return countLeading(this.tokens, ({ start }) => start < offset);
  }

  indicesIn(word: string, { start, end }: Place): number[] {
    const [all, from, to] = [this.indicesOf(word), this.indexAt(start), this.indexAt(end)];
    const before = (limit: number): number => countLeading(all, (index) => index < limit);
    return all.slice(before(from), before(to));
  }

  directiveAround(index: number): Directive | undefined {
    const last = this.directives[countLeading(this.directives, ({ start }) => start <= index) - 1];
    return last && index < last.end ? last : undefined;
  }

  /** The last part of the name of each file that it includes. */
  includedNames(): string[] {
    return this.directives
      .filter(({ name }) => name === "include" || name === "import")
      .map(({ start, end }) => this.tokens.slice(start + 2, end).map(({ text }) => text))
      .map((parts) => parts.join("").slice(1, -1).split(/[/\\]/).at(-1) ?? "");
  }
}

const bySource: WeakMap<SourceFile, Written> = new WeakMap();

export function writtenIn(source: SourceFile): Written {
  return remember(bySource, source, () => new Written(source));
}

export function tokensIn(place: Place): Token[] {
  const written = writtenIn(place.source);
  return written.tokens.slice(written.indexAt(place.start), written.indexAt(place.end));
}

/** The statement around a place, as far as it holds no braces. */
export function statementAround(place: Place): Place {
  const written = writtenIn(place.source);
  const isEnd = (index: number): boolean => /^[;{}]?$/.test(written.text(index)) || !!written.directiveAround(index);
  let [first, last] = [written.indexAt(place.start), written.indexAt(place.start)];
  while (!isEnd(first - 1)) first--;
  while (!isEnd(last + 1)) last++;
  return {
    source: place.source,
    start: written.tokens[first]?.start ?? place.start,
    end: written.tokens[last]?.end ?? place.end,
  };
}
