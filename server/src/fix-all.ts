// Applies fixes one at a time, checking again after each, so that every fix is verified against the text it meets.
import { applyEdits, editsBySource } from "./model/edits";
import { isLoud, type Finding, type Fix } from "./model/finding";
import type { SourceFile } from "./model/source";
import type { Service } from "./service-api";

export interface FixAllOptions {
  readonly unsafe: boolean;
  /** The current findings, of which the errors and warnings are fixed. It is asked again after each fix. */
  readonly findings: () => readonly Finding[];
  /** Asked with the text that a file had at the start. A fix that touches a refused file is left out whole. */
  readonly mayEdit?: (source: SourceFile) => boolean;
}

export interface FindingWithFix {
  readonly finding: Finding;
  readonly fix: Fix;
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
export async function fixAll(service: Service, options: FixAllOptions): Promise<FixAllResult> {
  const applied: FindingWithFix[] = [];
  const changes = new Map<string, FileChange>();
  const wanted = (): Finding[] => options.findings().filter(isLoud);
  const isEditable = (fix: Fix): boolean =>
    fix.edits.every(({ place: { source } }) => changes.has(source.path) || (options.mayEdit?.(source) ?? true));

  async function apply(fix: Fix): Promise<void> {
    for (const [source, edits] of editsBySource(fix.edits)) {
      const after = applyEdits(source.text, edits);
      changes.set(source.path, { before: changes.get(source.path)?.before ?? source, after });
      await service.setOpenText(source.path, after);
    }
  }

  let findings = wanted();
  // A verified fix ends its finding and starts none. The bound holds even if one were to slip through.
  const mostFixes = 4 * findings.length;
  let withheld: FindingWithFix[];
  let appliedEarlier: number;
  // One fix may make another possible, so rounds go on until one changes nothing.
  do {
    appliedEarlier = applied.length;
    withheld = [];
    let passedOver = 0;
    for (let finding = findings[0]; finding && applied.length < mostFixes; finding = findings[passedOver]) {
      const fixes = service.fixesFor(finding).filter(isEditable);
      const fix = fixes.find(({ unsafeBecause }) => unsafeBecause === undefined) ?? fixes[0];
      if (fix && (options.unsafe || fix.unsafeBecause === undefined)) {
        await apply(fix);
        applied.push({ finding, fix });
        findings = wanted();
      } else {
        if (fix) withheld.push({ finding, fix });
        passedOver++;
      }
    }
  } while (applied.length > appliedEarlier);

  return { applied, withheld, changes: [...changes.values()].filter(({ before, after }) => before.text !== after) };
}
