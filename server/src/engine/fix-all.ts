// Applies fixes in batches. A verification checks the whole workspace, so fixes in different files share one, and a
// batch that fails is halved until the fixes at fault stand alone. Each file takes one fix at a time.
import { applyEdits, editsBySource } from "../base/edits";
import { isSafe, isLoud, type Finding, type FindingWithFix, type Fix } from "../model/finding";
import { placeKey, type SourceFile } from "../base/source";
import type { Service } from "./service-api";

export interface FixAllOptions {
  readonly unsafe: boolean;
  /** The current findings, of which the errors and warnings are fixed. It is asked again after each batch. */
  readonly findings: () => readonly Finding[];
  /** Asked with the text that a file had at the start. A fix that touches a refused file is left out whole. */
  readonly mayEdit?: (source: SourceFile) => boolean;
  /** Asked before each batch. Once it says no, the result holds what has been done so far. */
  readonly mayGoOn?: () => Promise<boolean>;
}

export interface FileChange {
  readonly before: SourceFile;
  readonly after: string;
}

export interface FixAllResult {
  readonly applied: readonly FindingWithFix[];
  /** What `unsafe` would have applied too. */
  readonly withheld: readonly FindingWithFix[];
  readonly changes: readonly FileChange[];
}

/** Leaves the changed texts open in the service, so that its next `check` reports what remains. */
export function fixAll(service: Service, options: FixAllOptions): Promise<FixAllResult> {
  return new BatchFixer(service, options).run();
}

function keyOf({ rule, place, message }: Finding): string {
  return `${rule} ${placeKey(place)} ${message}`;
}

/** What no two fixes of a batch may share: a file, or the adding of a typedef, which a later fix must see and reuse. */
function claimsOf({ edits }: Fix): string[] {
  return edits.flatMap(({ place, text }) => [place.source.path, ...(/\btypedef\b/.test(text) ? ["typedef"] : [])]);
}

class BatchFixer {
  private readonly applied: FindingWithFix[] = [];
  private readonly changes: Map<string, FileChange> = new Map();
  /** In this pass: the unsafe fixes that verified, the findings that are left as they are, and proposals that failed. */
  private withheld: FindingWithFix[] = [];
  private readonly passedOver: Set<string> = new Set();
  private readonly failures: Map<string, number> = new Map();

  constructor(
    private readonly service: Service,
    private readonly options: FixAllOptions,
  ) {}

  async run(): Promise<FixAllResult> {
    const { applied } = this;
    // A verified fix ends its finding and starts none. The bound holds even if one were to slip through.
    const mostFixes = 4 * this.wanted().length;
    let appliedEarlier: number;
    // One fix may make another possible, so passes go on until one changes nothing.
    do {
      appliedEarlier = applied.length;
      this.withheld = [];
      this.passedOver.clear();
      this.failures.clear();
      while (applied.length < mostFixes && (await (this.options.mayGoOn?.() ?? true))) {
        const batch = this.nextBatch();
        if (batch.length === 0) break;
        const proposedAt = applied.length;
        await this.settle(
          batch.filter(({ fix }) => !this.mayApply(fix)),
          proposedAt,
        );
        await this.settle(
          batch.filter(({ fix }) => this.mayApply(fix)),
          proposedAt,
        );
      }
    } while (applied.length > appliedEarlier);
    const changes = [...this.changes.values()].filter(({ before, after }) => before.text !== after);
    return { applied, withheld: this.withheld, changes };
  }

  private wanted(): Finding[] {
    return this.options.findings().filter(isLoud);
  }

  private mayApply(fix: Fix): boolean {
    return this.options.unsafe || isSafe(fix);
  }

  private nextBatch(): FindingWithFix[] {
    const batch: FindingWithFix[] = [];
    const claimed = new Set<string>();
    for (const finding of this.wanted()) {
      // Its fix would most likely need one of these files, and proposing it costs time.
      const mustWait = [finding, ...finding.related].some(({ place }) => claimed.has(place.source.path));
      if (mustWait || this.passedOver.has(keyOf(finding))) continue;
      const fix = this.bestUntried(finding);
      if (!fix) {
        this.passedOver.add(keyOf(finding));
      } else if (!claimsOf(fix).some((claim) => claimed.has(claim))) {
        for (const claim of claimsOf(fix)) claimed.add(claim);
        batch.push({ finding, fix });
      }
    }
    return batch;
  }

  private bestUntried(finding: Finding): Fix | undefined {
    const { mayEdit } = this.options;
    const isEditable = ({ edits }: Fix): boolean =>
      edits.every(({ place: { source } }) => this.changes.has(source.path) || (mayEdit?.(source) ?? true));
    const safeFirst = this.service.proposalsFor(finding).sort((a, b) => Number(isSafe(b)) - Number(isSafe(a)));
    return safeFirst.filter(isEditable)[this.failures.get(keyOf(finding)) ?? 0];
  }

  /** `proposedAt` is how many fixes had been applied when the batch was proposed. */
  private async settle(batch: readonly FindingWithFix[], proposedAt: number): Promise<void> {
    const [first, second] = batch;
    if (!first) return;
    if (this.service.verifies(batch)) {
      for (const entry of batch) await this.accept(entry);
    } else if (second) {
      const half = Math.ceil(batch.length / 2);
      await this.settle(batch.slice(0, half), proposedAt);
      await this.settle(batch.slice(half), proposedAt);
    } else if (this.applied.length === proposedAt) {
      // Otherwise it was proposed for text that has changed since, and deserves another try.
      const key = keyOf(first.finding);
      this.failures.set(key, (this.failures.get(key) ?? 0) + 1);
    }
  }

  private async accept(entry: FindingWithFix): Promise<void> {
    if (!this.mayApply(entry.fix)) {
      this.withheld.push(entry);
      this.passedOver.add(keyOf(entry.finding));
      return;
    }
    for (const [source, edits] of editsBySource(entry.fix.edits)) {
      const after = applyEdits(source.text, edits);
      this.changes.set(source.path, { before: this.changes.get(source.path)?.before ?? source, after });
      await this.service.setOpenText(source.path, after);
    }
    this.applied.push(entry);
  }
}
