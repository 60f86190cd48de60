import type { Place } from "./source";
import { unknown, type Unknown } from "./unknown";

/** Ends the reading of a unit that has passed one of the stated limits. */
export class LimitError extends Error {
  readonly problem: Unknown;

  constructor(reason: string, place?: Place) {
    super(reason);
    this.problem = unknown(reason, place && { source: place.source, start: place.start, end: place.end });
  }
}
