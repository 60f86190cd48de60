// Keeps a fault or a limit that one file or rule meets from ending the whole analysis. It becomes a gap.
import type { Containment } from "../base/containment";
import { LimitError } from "../base/limit-error";
import { syntaxLimits } from "../base/limits/syntax";
import type { Equality } from "../base/equality";
import type { Memo } from "../base/memo";
import { Interruption, type Input } from "../base/memo-cells";
import type { Files } from "../index/files";
import { ParserRestarting, startTreeSitter } from "../languages/parsing/tree-sitter";

export class Faults implements Containment {
  /** Whether another process would have found the same. A fault or a timeout may not happen again. */
  isRepeatable: boolean = true;
  /** Read by each cell whose work was lost while the parser was down. */
  private readonly restarts: Input<number>;
  private hasLostWork: boolean = false;

  constructor(
    private readonly memo: Memo,
    private readonly files: Pick<Files, "source">,
    private readonly log: (message: string) => void,
  ) {
    this.restarts = memo.input(0);
  }

  /** A fault of ours is logged too. */
  contained<T>(subject: string, path: string, work: () => T, otherwise: T): T {
    try {
      return work();
    } catch (error) {
      if (error instanceof Interruption) throw error;
      const message = error instanceof Error ? error.message : String(error);
      const isLimit = error instanceof LimitError;
      const isPutOff = error instanceof ParserRestarting;
      this.isRepeatable &&= isLimit && error.limit !== syntaxLimits.parseTime;
      if (isPutOff) {
        this.restarts.get();
        this.hasLostWork = true;
      }
      if (isPutOff ? error.cause : !isLimit) this.log(`Internal error in ${subject} ${path}: ${message}`);
      const place = { source: this.files.source(path) ?? { path, text: "" }, start: 0, end: 0 };
      this.memo.noteGap(
        isLimit
          ? { cause: "limit", reason: message, place }
          : { cause: "internal-error", reason: `an internal error occurred: ${message}`, place },
      );
      return otherwise;
    }
  }

  perFile<T>(subject: string, work: (path: string) => T, otherwise: T, same?: Equality<T>): (path: string) => T {
    return this.memo.keyed((path) => this.contained(subject, path, () => work(path), otherwise), same);
  }

  async recover(): Promise<boolean> {
    if (!this.hasLostWork) return false;
    await startTreeSitter();
    this.hasLostWork = false;
    this.restarts.set(this.restarts.get() + 1);
    return true;
  }
}
