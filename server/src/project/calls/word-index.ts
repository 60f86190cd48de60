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

function forEachWordHash(text: string, visit: (hash: number) => void): void {
  let hash = 0;
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 0;
    if (code < 128 && isWordCharacter[code]) hash = Math.imul(hash ^ code, 0x01000193) | 1;
    else if (hash !== 0) {
      visit(hash >>> 7);
      hash = 0;
    }
  }
}

function filterOf(source: SourceFile): Filter {
  return remember(filters, source, () => {
    const bits = new Uint32Array(Math.min(64 + (source.text.length >> 6), 1 << 15));
    forEachWordHash(source.text, (hash) => {
      const slot = (hash >>> 5) % bits.length;
      bits[slot] = (bits[slot] ?? 0) | (1 << (hash & 31));
    });
    return { source, bits, confirmed: new Map<string, boolean>() };
  });
}

/** `sources` is read as one dependency, and a word's readers see a change only if its own files change. */
export function wordIndex(memo: Memo, sources: () => readonly SourceFile[]): (word: string) => readonly SourceFile[] {
  const table = memo.cell(() => sources().map(filterOf));
  return memo.keyed((word) => {
    if (!/^\w+$/.test(word)) return [];
    let hash = 0;
    forEachWordHash(word, (found) => (hash = found));
    const pattern = new RegExp(`\\b${word}\\b`);
    const mentions = ({ source, bits, confirmed }: Filter): boolean => {
      if (((bits[(hash >>> 5) % bits.length] ?? 0) & (1 << (hash & 31))) === 0) return false;
      if (!confirmed.has(word)) confirmed.set(word, pattern.test(source.text));
      return confirmed.get(word) === true;
    };
    return table()
      .filter(mentions)
      .map(({ source }) => source);
  }, sameItems);
}
