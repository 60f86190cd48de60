// A passed limit or a fault of ours costs only one result, and leaves a gap in the memo.
import type { Equality } from "./equality";

export interface Containment {
  /** `subject` goes before the path in the log, as in "the options in". */
  contained<T>(subject: string, path: string, work: () => T, otherwise: T): T;
  /** One contained cell for each file. */
  perFile<T>(subject: string, work: (path: string) => T, otherwise: T, same?: Equality<T>): (path: string) => T;
}
