// Most host files are read once and never again, so only recently used stretches are kept, in two generations.
import type { SourceFile } from "../../base/source";
import type { Stretch } from "./stretch";

/** A file's stretches, by where they start. The variants of each are in order of last use. */
type Stretches = Map<number, Stretch[]>;

/** About 15 MB, and more than the largest real units read. */
const weightPerGeneration = 25_000;
/** Bounds the memory of a header that every unit reads differently. */
const mostVariants = 16;

let young: WeakMap<SourceFile, Stretches> = new WeakMap();
let old: WeakMap<SourceFile, Stretches> = new WeakMap();
let youngWeight: number = 0;

function weightOf({ declarations, macroTrace }: Stretch): number {
  const keys = (macroTrace.reads + macroTrace.writtenSlots.length) / 8;
  if (!declarations) return 1 + keys;
  return 2 + keys + declarations.functions.length + declarations.prototypes.length + declarations.variables.length;
}

function stretchesOf(source: SourceFile): Stretches {
  let stretches = young.get(source);
  if (!stretches) {
    young.set(source, (stretches = old.get(source) ?? new Map<number, Stretch[]>()));
    for (const variants of stretches.values()) for (const stretch of variants) youngWeight += weightOf(stretch);
  }
  return stretches;
}

export function findStretch(
  source: SourceFile,
  offset: number,
  fits: (stretch: Stretch) => boolean,
): Stretch | undefined {
  const variants = stretchesOf(source).get(offset) ?? [];
  let index = variants.findIndex(fits);
  if (index < 0) return undefined;
  const found = variants[index] as Stretch;
  for (; index > 0; index--) variants[index] = variants[index - 1] as Stretch;
  return (variants[0] = found);
}

export function keepStretch(source: SourceFile, offset: number, stretch: Stretch): void {
  const stretches = stretchesOf(source);
  stretches.set(offset, [stretch, ...(stretches.get(offset) ?? [])].slice(0, mostVariants));
  youngWeight += weightOf(stretch);
}

/** Called between units, so that one large unit does not push out its own headers. */
export function ageStretches(): void {
  if (youngWeight < weightPerGeneration) return;
  [old, young, youngWeight] = [young, new WeakMap(), 0];
}
