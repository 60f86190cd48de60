import { limits } from "../../../base/limits";
import type { Place } from "../../../base/source";
import { LimitError } from "../../../base/limit-error";

/** What counts toward the limits of a whole unit. */
export type Cost = Record<"includes" | "characters" | "macroTokens" | "declarations" | "structs", number>;

const budgets: Readonly<Record<keyof Cost, readonly [limit: number, excess: string]>> = {
  includes: [limits.includesPerUnit, `more than ${limits.includesPerUnit} includes are followed`],
  characters: [limits.charactersPerUnit, `with its includes it has more than ${limits.charactersPerUnit} characters`],
  macroTokens: [limits.macroTokens, `macros expand to more than ${limits.macroTokens} tokens`],
  declarations: [limits.declarationsPerUnit, `there are more than ${limits.declarationsPerUnit} declarations`],
  structs: [limits.structsPerUnit, `there are more than ${limits.structsPerUnit} structs`],
};
const kinds = Object.keys(budgets) as (keyof Cost)[];

export function noCost(): Cost {
  return { includes: 0, characters: 0, macroTokens: 0, declarations: 0, structs: 0 };
}

export function addCost(total: Cost, more: Cost): void {
  for (const kind of kinds) total[kind] += more[kind];
}

export function requireWithin(kind: keyof Cost, amount: number, place?: Place): void {
  const [limit, excess] = budgets[kind];
  if (amount > limit) throw new LimitError(excess, place);
}

export function requireAffordable(cost: Cost, place?: Place): void {
  for (const kind of kinds) requireWithin(kind, cost[kind], place);
}
