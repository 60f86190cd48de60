// Applies fixes in batches. A verification checks the whole workspace, so independent fixes share one, and a batch that
// fails is halved until the fixes at fault stand alone.
import { best, groupBy } from "../base/collections";
import { applyEdits, editsBySource } from "../base/edits";
import { findingKeyOf, isLoud, isSafe, type Finding, type FindingWithFix, type Fix } from "../model/finding";
import type { SourceFile } from "../base/source";
import { Claims } from "./fix-claims";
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

/** Fixes of one kind are verified by the same standard. */
function kindOf({ finding, fix }: FindingWithFix): string {
  return JSON.stringify([finding.rule, fix.mayUncover, fix.rebinds !== undefined]);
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
        const allowed = batch.filter(({ fix }) => this.mayApply(fix));
        // The others wait, since what is applied may move or end them.
        if (allowed.length > 0) await this.settle(allowed);
        else this.withhold(batch);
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
    const claims = new Claims(() => this.service.report().pairs);
    for (const finding of this.wanted()) {
      if (this.passedOver.has(findingKeyOf(finding)) || claims.touches(finding)) continue;
      const fix = this.bestUntried(finding);
      if (!fix) this.passedOver.add(findingKeyOf(finding));
      else if (claims.add(finding, fix)) batch.push({ finding, fix });
    }
    return batch;
  }

  private bestUntried(finding: Finding): Fix | undefined {
    const { mayEdit } = this.options;
    const isEditable = ({ edits }: Fix): boolean =>
      edits.every(({ place: { source } }) => this.changes.has(source.path) || (mayEdit?.(source) ?? true));
    const safeFirst = this.service.proposalsFor(finding).sort((a, b) => Number(isSafe(b)) - Number(isSafe(a)));
    return safeFirst.filter(isEditable)[this.failures.get(findingKeyOf(finding)) ?? 0];
  }

  /** The parts of the batch that verify, each on its own. */
  private verifiedParts(batch: readonly FindingWithFix[]): (readonly FindingWithFix[])[] {
    if (this.service.verifies(batch)) return [batch];
    const [half, kinds] = [Math.ceil(batch.length / 2), groupBy(batch, (entry) => [kindOf(entry)])];
    const parts = kinds.size > 1 ? [...kinds.values()] : [batch.slice(0, half), batch.slice(half)];
    return batch.length > 1 ? parts.flatMap((part) => this.verifiedParts(part)) : [];
  }

  private noteFailure({ finding }: FindingWithFix): void {
    this.failures.set(findingKeyOf(finding), (this.failures.get(findingKeyOf(finding)) ?? 0) + 1);
  }

  private withhold(batch: readonly FindingWithFix[]): void {
    const verified = new Set(this.verifiedParts(batch).flat());
    for (const entry of batch) {
      if (!verified.has(entry)) this.noteFailure(entry);
      else {
        this.withheld.push(entry);
        this.passedOver.add(findingKeyOf(entry.finding));
      }
    }
  }

  private async settle(batch: readonly FindingWithFix[]): Promise<void> {
    const parts = this.verifiedParts(batch);
    // If others are applied, a fix that failed deserves another try on the new text.
    if (parts.length === 0) return batch.forEach((entry) => this.noteFailure(entry));
    const verified = new Set(parts.flat());
    const together = batch.filter((entry) => verified.has(entry));
    const areSound = parts.length === 1 || (together.length < batch.length && this.service.verifies(together));
    const accepted = areSound ? together : (best(parts, (part) => part.length)[0] ?? []);
    for (const [source, edits] of editsBySource(accepted.flatMap(({ fix }) => fix.edits))) {
      const after = applyEdits(source.text, edits);
      this.changes.set(source.path, { before: this.changes.get(source.path)?.before ?? source, after });
      await this.service.setOpenText(source.path, after);
    }
    for (const entry of accepted) this.applied.push(entry);
  }
}
