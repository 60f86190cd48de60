// Work that cannot go on past a limit ends by throwing. Whoever catches the error records its problem.
import { limitReason, type Limit } from "./budget";
import type { Place } from "./source";
import { unknown, type Unknown } from "./unknown";

export class LimitError extends Error {
  readonly problem: Unknown;

  constructor(
    readonly limit: Limit,
    place?: Place,
  ) {
    super(limitReason(limit));
    // The place may be a token, which would keep its whole expansion alive.
    this.problem = unknown(this.message, place && { source: place.source, start: place.start, end: place.end });
  }
}

export function requireWithin(limit: Limit, amount: number, place?: Place): void {
  if (amount > limit.most) throw new LimitError(limit, place);
}
