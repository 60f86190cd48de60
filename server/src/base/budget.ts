// Every cap on work or size is a `Limit`, and reaching one names it. None is silent.
import type { Gap } from "./gap";
import type { Place } from "./source";

export interface Limit {
  readonly most: number;
  /** What is counted, as it reads after the number: "nested includes". */
  readonly of: string;
}

export function limitReason({ most, of }: Limit): string {
  return `the limit of ${most.toLocaleString("en-US")} ${of} was reached`;
}

export function limitGap(limit: Limit, place?: Place): Gap {
  return { cause: "limit", reason: limitReason(limit), place };
}

/** What is left of a limit for one piece of work. */
export class Budget {
  private spent: number = 0;

  constructor(readonly limit: Limit) {}

  get isExhausted(): boolean {
    return this.spent > this.limit.most;
  }

  /** Whether the amount was still there to spend. */
  spend(amount: number = 1): boolean {
    this.spent += amount;
    return !this.isExhausted;
  }
}
