// A fix is offered only after it has been applied in memory and has been seen to work.
import type { Unit } from "../languages/c/unit";
import type { FixContext } from "../edits/fix";
import { distinctBy, groupBy } from "../base/collections";
import { applyEdits, distinctEdits, editsBySource, editsOverlap } from "../base/edits";
import { severities, type Finding, type FindingWithFix, type Fix } from "../model/finding";
import type { Side, SourceFile, TextEdit } from "../base/source";
import type { Checker } from "./checker";
import type { Project } from "./project";
import { suppressionFix } from "../edits/suppress";
import { ruleNamed } from "./rules";
import { languageOfFile } from "./languages";

/** Findings move when text is edited, so they are told apart by what they are about, and counted. */
function subjectOf({ rule, place, struct }: Finding): string {
  return `${rule} ${place.source.path} ${struct ?? ""}`;
}

function bySubject(findings: readonly Finding[]): Map<string, Finding[]> {
  return groupBy(findings, (finding) => [subjectOf(finding)]);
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
      findings: this.checker.report().findings,
      languageOf: languageOfFile,
      unitsReading: (source, side) => this.unitsReading(source, side),
    };
  }

  fixesFor(finding: Finding): Fix[] {
    const before = this.findingsBySubject([finding]);
    const verified = this.proposalsFor(finding).filter((fix) => this.cures([{ finding, fix }], before));
    return distinctBy(verified, ({ title }) => title);
  }

  proposalsFor(finding: Finding): Fix[] {
    const { path } = finding.place.source;
    const context = this.contextFor(path);
    return (ruleNamed(finding.rule)?.fixes ?? [])
      .flatMap((propose) =>
        this.project.contained(`a fix for ${finding.rule} in`, path, () => propose(finding, context), []),
      )
      .flatMap((fix) => this.writable(fix) ?? []);
  }

  suppressionFor(finding: Finding): Fix | undefined {
    return ruleNamed(finding.rule)?.isUnsuppressible
      ? undefined
      : suppressionFix(finding, languageOfFile(finding.place.source));
  }

  cures(entries: readonly FindingWithFix[], known?: ReadonlyMap<string, readonly Finding[]>): boolean {
    const findings = entries.map(({ finding }) => finding);
    const before = known ?? this.findingsBySubject(findings);
    const edits = entries.flatMap(({ fix }) => fix.edits);
    const after = this.after(edits, () => this.findingsBySubject(findings));
    const areGone = [...bySubject(findings)].every(
      ([subject, { length }]) => (after.get(subject)?.length ?? 0) + length <= (before.get(subject)?.length ?? 0),
    );
    return areGone && [...after].every(([subject, now]) => weightOf(now) <= weightOf(before.get(subject)));
  }

  /** Before suppressions, unless only those are to be cured. Together with others they then fail, and are tried apart. */
  private findingsBySubject(toCure: readonly Finding[]): Map<string, Finding[]> {
    const areSuppressions = toCure.every(({ rule }) => rule === "unused-suppression");
    return bySubject(areSuppressions ? this.checker.report().findings : this.checker.rawFindings());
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
