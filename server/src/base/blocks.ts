import { sameItems } from "./equality";
import type { Memo } from "./memo";

const blockSize = 64;

/** Summarises a long list in blocks, each in a cell of its own, so that an edit redoes one block and the joining. */
export function inBlocks<Key extends string, Summary>(
  memo: Memo,
  keys: () => readonly Key[],
  summarise: (block: readonly Key[]) => Summary,
): () => Summary[] {
  const keysFrom = memo.keyed((start) => keys().slice(Number(start), Number(start) + blockSize), sameItems);
  const summaryFrom = memo.keyed((start) => summarise(keysFrom(start)));
  return () =>
    Array.from({ length: Math.ceil(keys().length / blockSize) }, (_, block) => summaryFrom(`${block * blockSize}`));
}
