import type { Place } from "../model/source";
import { unknown, type Unknown } from "../model/types";

/** Ends the reading of a unit that has passed one of the stated limits. */
export class LimitError extends Error {
  readonly problem: Unknown;

  constructor(reason: string, { source, start, end }: Place) {
    super(reason);
    this.problem = unknown(reason, { source, start, end });
  }
}
