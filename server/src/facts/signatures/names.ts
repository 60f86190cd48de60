// How alike an argument's name and a parameter's are. Names only break ties and confirm what types show: alone they
// never make an error.
import type { Place } from "../../base/source";
import type { Lexicon } from "../../languages/parsing/lexicon";
import { macroArgumentAt } from "../../languages/parsing/macro-argument";
import { closerAfter, snippetAt } from "../../languages/parsing/snippet";
import { wordsOf } from "../../base/name-words";

export interface Name {
  readonly text: string;
  readonly words: readonly string[];
}

/** They say where or how a value is kept, and not what it is. */
const fillers: ReadonlySet<string> = new Set(
  "buffer buf buff mem obj object cl ocl gpu device dev host data ptr pointer arg param get the".split(" "),
);
/** Prefixes such as those of `m_count` and `d_out`. */
const prefixes: ReadonlySet<string> = new Set(["m", "d", "h", "g", "p", "s"]);
/** Many parameters have one of these, so they count for little beside another word. */
const directions: ReadonlySet<string> = new Set(["in", "out"]);
const synonyms: ReadonlyMap<string, string> = new Map(
  Object.entries({ input: "in", output: "out", source: "src", dest: "dst", destination: "dst", image: "img" }),
);
/** The words of casts, conversions and the current object. */
const syntaxWord =
  /^(?:(?:cl_)?u?(?:char|byte|short|int|long|half|float|double)\d*(?:_t)?|size_t|void|const|(?:un)?signed|\w+_cast|sizeof|new|this|self|to|np|numpy|NULL|nullptr|null|None|Some|mut|as_ref|as_mut|unwrap|expect|clone|[iuf](?:8|16|32|64))$/;

export function nameFrom(text: string): Name {
  const all = wordsOf(text).flatMap((word) => word.match(/\D+|\d+/g) ?? []);
  const words = all
    .filter((word, at) => at > 0 || all.length === 1 || !prefixes.has(word))
    .map((word) => (word.length > 3 ? word.replace(/(?<!s)s$/, "") : word))
    .filter((word) => !fillers.has(word));
  return { text, words: words.length > 0 ? words.map((word) => synonyms.get(word) ?? word) : all };
}

/** The names in an argument, without those in its subscripts. A string there is a key, and so names the value. */
export function namesAt(value: Place, lexicon: Lexicon): Name[] {
  const tokens = macroArgumentAt(value, lexicon) ?? snippetAt(value, lexicon);
  const texts: string[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [token, next] = [tokens[at], tokens[at + 1]];
    if (token?.text === "[" && at > 0) {
      if (next?.kind === "string") texts.push(next.text.slice(1, -1));
      at = closerAfter(tokens, at);
    } else if (token?.text === "as" && at > 0) at++;
    else if (token?.kind === "word" && !syntaxWord.test(token.text)) {
      const isAccessor = at > 0 && fillers.has(token.text) && texts.length > 0;
      if (!isAccessor && !(token.text === "Pointer" && next?.text === ".")) texts.push(token.text);
    }
  }
  return texts.map(nameFrom);
}

function isSameWord(one: string, other: string): boolean {
  const [short, long] = one.length <= other.length ? [one, other] : [other, one];
  return short === long || (short.length >= 3 && long.startsWith(short));
}

function weightOf(words: readonly string[]): number {
  return words.reduce((sum, word) => sum + (directions.has(word) ? 0.25 : 1), 0);
}

function likenessOf({ words }: Name, { words: others }: Name): number {
  const common = words.filter((word) => others.some((other) => isSameWord(word, other)));
  if (common.length === 0) return words.length > 0 && words.join("") === others.join("") ? 1 : 0;
  return Math.min(1, (2 * weightOf(common)) / (weightOf(words) + weightOf(others)));
}

/** From 0, for no word in common, to 1, for the same words. */
export function nameLikeness(argument: readonly Name[], parameter: Name): number {
  return argument.reduce((most, name) => Math.max(most, likenessOf(name, parameter)), 0);
}
