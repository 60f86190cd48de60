// What the checks of sizes share: when a size counts as too small, and what is handed to the fixes.
import type { Place } from "../../base/source";
import type { Evidence } from "../../model/finding";
import type { CallSite } from "../../model/host-facts";
import type { Candidates, MemoryObject } from "../../model/memory";
import { coefficientAt, numberIn, type Polynomial } from "../../model/polynomial";
import type { Type } from "../../model/types";
import { bytes } from "../../base/words";

/** The size allows `given` bytes for each element, and should allow `wanted`. */
export interface BufferSizeEvidence extends Evidence {
  readonly kind: "buffer-size";
  /** The size arguments that have the fault. */
  readonly sizes: readonly Place[];
  readonly given: number;
  readonly wanted: number;
  /** The element, as the kernel or the host declares it. */
  readonly element?: Type;
  readonly site: CallSite;
}

export function isBufferSizeEvidence(evidence: Evidence | undefined): evidence is BufferSizeEvidence {
  return evidence?.kind === "buffer-size";
}

/**
 * The buffers that must all be too small for a finding. Beside one that is not known, as from a pool, a buffer counts
 * only if the same run has just made it for a count that is known at run time, and so for this very use.
 */
export function judgedAmong({ objects, isComplete, run }: Candidates): readonly MemoryObject[] {
  const isMadeForIt = (object: MemoryObject): boolean => object.run === run && Boolean(object.bytes?.symbols.length);
  return isComplete || objects.every(isMadeForIt) ? objects : [];
}

export interface Shortfall {
  /** For each of the things that the size counts, or in all if it is a constant. */
  readonly held: number;
  readonly needed: number;
  readonly isConstant: boolean;
  /** What is needed besides. */
  readonly extra: number;
}

export function shortfallOf(needed: Polynomial, held: Polynomial): Shortfall {
  const symbols = held[0]?.symbols ?? [];
  const isConstant = numberIn(held) !== undefined;
  const extra = isConstant ? 0 : coefficientAt(needed, []);
  return { held: coefficientAt(held, symbols), needed: coefficientAt(needed, symbols), isConstant, extra };
}

/** Goes on from "has". `who` and `verb` are as in "the kernel" and "needs". */
export function describeShortfall({ held, needed, isConstant, extra }: Shortfall, who: string, verb: string): string {
  if (isConstant) return `${bytes(held)}, but ${who} ${verb} ${needed}`;
  return needed > held
    ? `only ${bytes(held)} for every ${needed} that ${who} ${verb}`
    : `${bytes(extra)} less than ${who} ${verb}`;
}
