// Which files mention a word. Each file's words are hashed into a bit set once, so a search reads few texts.
import type { Neighbours } from "../../trace/previous/module";
import { remember } from "../../base/collections";
import type { SourceFile } from "../../base/source";
import { type Memo, sameItems } from "../../base/memo";

interface Filter {
  readonly source: SourceFile;
  readonly bits: Uint32Array;
  /** By pattern. */
  readonly confirmed: Map<string, boolean>;
}

const filters: WeakMap<SourceFile, Filter> = new WeakMap();
const isWordCharacter: Uint8Array = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/\w/.test(String.fromCharCode(code))),
);

/** Never 0, which stands for no word yet. */
function extended(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193) | 1;
}

function slotOf(hash: number, bits: Uint32Array): number {
  return (hash >>> 12) & (bits.length - 1);
}

function bitOf(hash: number): number {
  return 1 << ((hash >>> 7) & 31);
}

/** About one bit for every two characters. The length is a power of two. */
function bitsOf(text: string): Uint32Array {
  const bits = new Uint32Array(2 ** Math.min(15, 32 - Math.clz32(63 | (text.length >> 7))));
  let hash = 0;
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 0;
    if (code < 128 && isWordCharacter[code]) hash = extended(hash, code);
    else if (hash !== 0) {
      const slot = slotOf(hash, bits);
      bits[slot] = (bits[slot] ?? 0) | bitOf(hash);
      hash = 0;
    }
  }
  return bits;
}

function filterOf(source: SourceFile): Filter {
  return remember(filters, source, () => ({
    source,
    bits: bitsOf(source.text),
    confirmed: new Map<string, boolean>(),
  }));
}

function matches({ source, confirmed }: Filter, pattern: RegExp): boolean {
  return remember(confirmed, pattern.source, () => pattern.test(source.text));
}

function hasWord(word: string): (filter: Filter) => boolean {
  const hash = [...word].reduce((before, character) => extended(before, character.charCodeAt(0)), 0);
  const pattern = new RegExp(`\\b${word}\\b`);
  return (filter) => ((filter.bits[slotOf(hash, filter.bits)] ?? 0) & bitOf(hash)) !== 0 && matches(filter, pattern);
}

export type WordIndex = Neighbours["filesWith"];

/** `sources` is read as one dependency, and a question's readers see a change only if its answer changes. */
export function wordIndex(memo: Memo, sources: () => readonly SourceFile[]): WordIndex {
  const table = memo.cell(() => sources().map(filterOf));
  const withWord = memo.keyed((word) => (/^\w+$/.test(word) ? table().filter(hasWord(word)) : []), sameItems);
  const answer = memo.keyed((question) => {
    const [[word = "", ...others], patterns] = JSON.parse(question) as [string[], [string, string][]];
    const tests = [
      ...others.map(hasWord),
      ...patterns
        .map(([text, flags]) => new RegExp(text, flags))
        .map((pattern) => (filter: Filter) => matches(filter, pattern)),
    ];
    return withWord(word)
      .filter((filter) => tests.every((test) => test(filter)))
      .map(({ source }) => source.path);
  }, sameItems);
  return (words, patterns = []) =>
    answer(JSON.stringify([words, patterns.map(({ source, flags }) => [source, flags])]));
}
