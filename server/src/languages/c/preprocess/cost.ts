// What a unit has spent of its limits. A stretch that is replayed costs as much as when it was read.
import { preprocessorLimits } from "../../../base/limits/preprocessor";
import { declarationLimits } from "../../../base/limits/declarations";
import { requireWithin } from "../../../base/limit-error";
import type { Limit } from "../../../base/budget";
import type { Place } from "../../../base/source";

/** What counts toward the limits of a whole unit. */
export type Cost = Record<"includes" | "characters" | "macroTokens" | "declarations" | "structs", number>;

const costLimits: Readonly<Record<keyof Cost, Limit>> = {
  includes: preprocessorLimits.includesPerUnit,
  characters: preprocessorLimits.charactersPerUnit,
  macroTokens: preprocessorLimits.macroTokens,
  declarations: declarationLimits.declarationsPerUnit,
  structs: declarationLimits.structsPerUnit,
};
const kinds = Object.keys(costLimits) as (keyof Cost)[];

export function noCost(): Cost {
  return { includes: 0, characters: 0, macroTokens: 0, declarations: 0, structs: 0 };
}

export function addCost(total: Cost, more: Cost): void {
  for (const kind of kinds) total[kind] += more[kind];
}

export function requireAffordable(cost: Cost, place?: Place): void {
  for (const kind of kinds) requireWithin(costLimits[kind], cost[kind], place);
}
