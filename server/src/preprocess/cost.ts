import { limits } from "../model/limits";
import type { Place } from "../model/source";
import { LimitError } from "./limit-error";

/** What counts toward the limits of a whole unit. */
export type Cost = Record<"includes" | "characters" | "macroTokens" | "declarations" | "structs", number>;

const budgets: readonly (readonly [keyof Cost, number, string])[] = [
  ["includes", limits.includesPerUnit, `more than ${limits.includesPerUnit} includes are followed`],
  ["characters", limits.charactersPerUnit, `with its includes it has more than ${limits.charactersPerUnit} characters`],
  ["macroTokens", limits.macroTokens, `macros expand to more than ${limits.macroTokens} tokens`],
  ["declarations", limits.declarationsPerUnit, `there are more than ${limits.declarationsPerUnit} declarations`],
  ["structs", limits.structsPerUnit, `there are more than ${limits.structsPerUnit} structs`],
];

export function noCost(): Cost {
  return { includes: 0, characters: 0, macroTokens: 0, declarations: 0, structs: 0 };
}

export function addCost(total: Cost, more: Cost): void {
  for (const [kind] of budgets) total[kind] += more[kind];
}

export function requireAffordable(cost: Partial<Cost>, place?: Place): void {
  for (const [kind, limit, excess] of budgets) if ((cost[kind] ?? 0) > limit) throw new LimitError(excess, place);
}
