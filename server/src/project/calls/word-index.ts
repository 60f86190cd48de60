// Which files mention a word. Each file's words are hashed into a bit set once, so a search reads few texts.
import { remember } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import { type Memo, sameItems } from "../memo";

interface Filter {
  readonly source: SourceFile;
  readonly bits: Uint32Array;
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

/** `sources` is read as one dependency, and a word's readers see a change only if its own files change. */
export function wordIndex(memo: Memo, sources: () => readonly SourceFile[]): (word: string) => readonly SourceFile[] {
  const table = memo.cell(() => sources().map(filterOf));
  return memo.keyed((word) => {
    if (!/^\w+$/.test(word)) return [];
    const hash = [...word].reduce((before, character) => extended(before, character.charCodeAt(0)), 0);
    const pattern = new RegExp(`\\b${word}\\b`);
    const mentions = ({ source, bits, confirmed }: Filter): boolean => {
      if (((bits[slotOf(hash, bits)] ?? 0) & bitOf(hash)) === 0) return false;
      if (!confirmed.has(word)) confirmed.set(word, pattern.test(source.text));
      return confirmed.get(word) === true;
    };
    return table()
      .filter(mentions)
      .map(({ source }) => source);
  }, sameItems);
}
