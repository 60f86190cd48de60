// What a unit has spent of its limits. A stretch that is replayed costs as much as when it was read.
import { preprocessorLimits } from "../../../base/limits/preprocessor";
import { declarationLimits } from "../../../base/limits/declarations";
import { requireWithin } from "../../../base/limit-error";
import type { Place } from "../../../base/source";

/** What counts toward the limits of a whole unit. */
export type Cost = Record<"includes" | "characters" | "macroTokens" | "declarations" | "structs", number>;

export function noCost(): Cost {
  return { includes: 0, characters: 0, macroTokens: 0, declarations: 0, structs: 0 };
}

export function addCost(total: Cost, more: Cost): void {
  total.includes += more.includes;
  total.characters += more.characters;
  total.macroTokens += more.macroTokens;
  total.declarations += more.declarations;
  total.structs += more.structs;
}

export function requireAffordable(cost: Cost, place?: Place): void {
  requireWithin(preprocessorLimits.includesPerUnit, cost.includes, place);
  requireWithin(preprocessorLimits.charactersPerUnit, cost.characters, place);
  requireWithin(preprocessorLimits.macroTokens, cost.macroTokens, place);
  requireWithin(declarationLimits.declarationsPerUnit, cost.declarations, place);
  requireWithin(declarationLimits.structsPerUnit, cost.structs, place);
}
