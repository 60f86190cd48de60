// A fix is offered only after it has been applied in memory and has been seen to work.
import type { Unit } from "../frontends/c/unit";
import { bindingFixes } from "../fixes/binding-fixes";
import type { FixContext, FixProposer } from "../fixes/fix";
import { javaFixes } from "../fixes/java-fixes";
import { kernelFixes } from "../fixes/kernel-fixes";
import { pythonFixes } from "../fixes/python-fixes";
import { removeSuppression } from "../fixes/remove-suppression";
import { structFixes } from "../fixes/struct-fixes";
import { distinctBy, groupBy } from "../model/collections";
import { applyEdits, distinctEdits, editsBySource, editsOverlap } from "../model/edits";
import { severities, type Finding, type Fix } from "../model/finding";
import type { Side, SourceFile, TextEdit } from "../model/source";
import type { Checker } from "./checker";
import type { Project } from "./project";

const proposers: readonly FixProposer[] = [
  ...structFixes,
  ...kernelFixes,
  ...bindingFixes,
  ...pythonFixes,
  ...javaFixes,
  removeSuppression,
];

/** Findings move when text is edited, so they are told apart by what they are about, and counted. */
function subjectOf({ rule, place, struct }: Finding): string {
  return `${rule} ${place.source.path} ${struct ?? ""}`;
}

function weightOf(findings: readonly Finding[] = []): number {
  const weight = ({ severity, targets, rule }: Finding): number => {
    // These say nothing of data being misread, and a fault that is cured may have hidden them.
    if (severity === "hint" || (severity === "info" && rule === "nonportable-field")) return 0;
    return (severities.length - severities.indexOf(severity)) * 100 + targets.length;
  };
  return findings.reduce((sum, finding) => sum + weight(finding), 0);
}

export class Fixer {
  constructor(
    private readonly project: Project,
    private readonly checker: Checker,
  ) {}

  contextFor(path: string): FixContext {
    const { configuration, twins } = this.project;
    return {
      ...configuration.targets(path),
      pairs: twins.all().pairs,
      unitsReading: (source, side) => this.unitsReading(source, side),
    };
  }

  fixesFor(finding: Finding): Fix[] {
    const context = this.contextFor(finding.place.source.path);
    const current = (): Map<string, Finding[]> =>
      groupBy(
        finding.rule === "unused-suppression" ? this.checker.report().findings : this.checker.rawFindings(),
        (one) => [subjectOf(one)],
      );
    const before = current();
    const cures = (fix: Fix): boolean => {
      const after = this.after(fix.edits, current);
      const isGone = (after.get(subjectOf(finding))?.length ?? 0) < (before.get(subjectOf(finding))?.length ?? 0);
      return isGone && [...after].every(([subject, findings]) => weightOf(findings) <= weightOf(before.get(subject)));
    };
    const proposals = proposers.flatMap((propose) =>
      this.project.contained(
        `a fix for ${finding.rule} in`,
        finding.place.source.path,
        () => propose(finding, context),
        [],
      ),
    );
    return distinctBy(proposals.flatMap((fix) => this.writable(fix) ?? []).filter(cures), ({ title }) => title);
  }

  /** The fix with its edits in real files, or undefined if it may not be made. */
  writable(fix: Fix): Fix | undefined {
    const edits = this.inRealFiles(fix.edits);
    const isAllowed = ({ place }: TextEdit): boolean =>
      place.fromMacro !== true && this.project.files.isEditable(place.source.path);
    return edits && edits.length > 0 && edits.every(isAllowed) && !editsOverlap(edits) ? { ...fix, edits } : undefined;
  }

  private inRealFiles(edits: readonly TextEdit[]): TextEdit[] | undefined {
    const real: TextEdit[] = [];
    for (const edit of edits) {
      const { source, start, end, fromMacro } = edit.place;
      const written = source.embedding && !fromMacro ? source.embedding.editInHost(start, end, edit.text) : edit;
      const current = written && this.project.files.source(written.place.source.path);
      if (!written || current?.text !== written.place.source.text) return undefined;
      real.push({ ...written, place: { ...written.place, source: current } });
    }
    return distinctEdits(real);
  }

  private after<T>(edits: readonly TextEdit[], question: () => T): T {
    const texts = [...editsBySource(edits)].map(
      ([source, own]) => [source.path, applyEdits(source.text, own)] as const,
    );
    return this.project.files.supposing(new Map(texts), question);
  }

  private *unitsReading({ path }: SourceFile, side: Side): Generator<Unit> {
    const { devices, hosts } = this.project;
    for (const root of side === "device" ? devices.rootsReading(path) : hosts.rootsReading(path)) {
      const unit = side === "device" ? devices.open(root)?.unit : hosts.open(root);
      if (unit) yield unit;
    }
  }
}
