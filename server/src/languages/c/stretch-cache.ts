// Most host files are read once and never again, so only recently used stretches are kept, in two generations.
import type { SourceFile } from "../../base/source";
import type { Stretch } from "./stretch";

/** A file's stretches, by where they start and in what state. The variants of each are in order of last use. */
type Stretches = Map<string, readonly Stretch[]>;

/** About 15 MB, and more than the largest real units read. */
const weightPerGeneration = 25_000;
/** Bounds the memory of a header that every unit reads differently. */
const mostVariants = 12;

let young: WeakMap<SourceFile, Stretches> = new WeakMap();
let old: WeakMap<SourceFile, Stretches> = new WeakMap();
let youngWeight: number = 0;

function weightOf({ declarations: { functions, prototypes, variables }, macroTrace }: Stretch): number {
  return (
    2 +
    functions.length +
    prototypes.length +
    variables.length +
    (macroTrace.readKeys.length + macroTrace.writtenKeys.length) / 8
  );
}

function stretchesOf(source: SourceFile): Stretches {
  let stretches = young.get(source);
  if (!stretches) {
    young.set(source, (stretches = old.get(source) ?? new Map<string, readonly Stretch[]>()));
    for (const variants of stretches.values()) for (const stretch of variants) youngWeight += weightOf(stretch);
  }
  return stretches;
}

/** A kept stretch that fits, or else a new one. */
export function findOrRead(
  source: SourceFile,
  key: string,
  fits: (stretch: Stretch) => boolean,
  read: () => Stretch,
): Stretch {
  const stretches = stretchesOf(source);
  const variants = stretches.get(key) ?? [];
  const known = variants.find(fits);
  if (known && known === variants[0]) return known;
  const stretch = known ?? read();
  stretches.set(key, [stretch, ...variants.filter((variant) => variant !== stretch)].slice(0, mostVariants));
  if (!known) youngWeight += weightOf(stretch);
  return stretch;
}

/** Called between units, so that one large unit does not push out its own headers. */
export function ageStretches(): void {
  if (youngWeight < weightPerGeneration) return;
  [old, young, youngWeight] = [young, new WeakMap(), 0];
}
