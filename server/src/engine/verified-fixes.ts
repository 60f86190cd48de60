// A fix is offered only after it has been applied in memory and has been seen to work.
import { editInHost } from "../languages/embedded";
import type { Containment } from "../base/containment";
import type { Memo } from "../base/memo";
import type { Configuration } from "../builds/configuration";
import type { DeviceUnits, RootId } from "../builds/device-units";
import type { HostUnits } from "../builds/host-units";
import type { Twins } from "../facts/twins/twins";
import type { Files } from "../index/files";
import type { Unit } from "../languages/c/unit";
import type { BoundParameter, FixContext } from "../edits/fix";
import { parameterAt } from "../facts/calls/bound-parameters";
import type { Calls } from "../facts/calls/calls";
import { distinctBy, remember } from "../base/collections";
import { applyEdits, distinctEdits, editsBySource, editsOverlap } from "../base/edits";
import type { Finding, FindingWithFix, Fix } from "../model/finding";
import type { Side, SourceFile, TextEdit } from "../base/source";
import type { Checker } from "./checker";
import { fixSearch } from "./fix-search";
import { suppressionFix } from "../edits/suppress";
import { ruleNamed } from "./rules";
import { hostLanguages, languageOfFile } from "./languages";
import { isImprovement, type Standing, standingOf } from "./verification";

export interface FixerInputs {
  readonly memo: Pick<Memo, "revision">;
  readonly containment: Containment;
  readonly files: Pick<Files, "source" | "content" | "listed" | "unlistedMentioning" | "isEditable" | "supposing">;
  readonly configuration: Pick<Configuration, "targets" | "configFor" | "buildFor">;
  readonly devices: Pick<DeviceUnits, "rootsReading" | "open">;
  readonly hosts: Pick<HostUnits, "rootsReading" | "open">;
  readonly calls: Pick<Calls, "all" | "resolver">;
  readonly twins: Pick<Twins, "all">;
}

/** The fixes for one file's findings read the same few units, and opening one costs as much as its text is long. */
const unitsKeptOpen = 4;

export class Fixer {
  private readonly boundByReport: WeakMap<object, readonly BoundParameter[]> = new WeakMap();

  private readonly opened: Map<string, Unit | undefined> = new Map();
  private openedAt: number = -1;

  constructor(
    private readonly inputs: FixerInputs,
    private readonly checker: Pick<Checker, "report" | "rawFindings">,
  ) {}

  contextFor(path: string): FixContext {
    const { configuration, twins } = this.inputs;
    return {
      ...configuration.targets(path),
      ...fixSearch(this.inputs.files, configuration),
      pairs: twins.all().pairs,
      findings: this.checker.report().findings,
      kernels: this.checker.report().kernels,
      boundParameters: () => this.boundParameters(),
      languages: hostLanguages,
      languageOf: languageOfFile,
      unitsReading: (source, side) => this.unitsReading(source, side),
    };
  }

  private boundParameters(): readonly BoundParameter[] {
    const { calls } = this.inputs;
    return remember(this.boundByReport, this.checker.report(), () => {
      const resolve = calls.resolver();
      const bindings = calls.all().flatMap((one) => one.bindings);
      return bindings.flatMap((binding) =>
        resolve(binding.handle).kernels.flatMap((kernel) => {
          const parameter = parameterAt(kernel, binding.index);
          return parameter ? { binding, kernel, parameter } : [];
        }),
      );
    });
  }

  fixesFor(finding: Finding): Fix[] {
    const proposals = this.proposalsFor(finding);
    const before = proposals.length > 0 ? this.standing([finding]) : undefined;
    const verified = proposals.filter((fix) => this.verifies([{ finding, fix }], before));
    return distinctBy(verified, ({ title }) => title);
  }

  proposalsFor(finding: Finding): Fix[] {
    const { path } = finding.place.source;
    const context = this.contextFor(path);
    return (ruleNamed(finding.rule)?.fixes ?? [])
      .flatMap((propose) =>
        this.inputs.containment.contained(`a fix for ${finding.rule} in`, path, () => propose(finding, context), []),
      )
      .flatMap((fix) => this.writable(fix) ?? []);
  }

  suppressionFor(finding: Finding): Fix | undefined {
    return ruleNamed(finding.rule)?.isUnsuppressible
      ? undefined
      : suppressionFix(finding, languageOfFile(finding.place.source));
  }

  verifies(entries: readonly FindingWithFix[], known?: Standing): boolean {
    const findings = entries.map(({ finding }) => finding);
    const before = known ?? this.standing(findings);
    const edits = entries.flatMap(({ fix }) => fix.edits);
    return isImprovement(
      before,
      this.after(edits, () => this.standing(findings)),
      entries,
    );
  }

  /** Before suppressions, unless only findings on those are fixed. Together with others they then fail, and are tried apart. */
  private standing(toFix: readonly Finding[]): Standing {
    const report = this.checker.report();
    const areOnSuppressions = toFix.every(({ rule }) => ruleNamed(rule)?.checks.unusedSuppression);
    return standingOf(report, areOnSuppressions ? report.findings : this.checker.rawFindings());
  }

  /** The fix with its edits in real files, or undefined if it may not be made. */
  writable(fix: Fix): Fix | undefined {
    const edits = this.inRealFiles(fix.edits);
    const { files, configuration } = this.inputs;
    const isAllowed = ({ place: { source, fromMacro } }: TextEdit): boolean =>
      !fromMacro && files.isEditable(source.path) && !configuration.configFor(source.path).excludes(source.path);
    return edits && edits.length > 0 && edits.every(isAllowed) && !editsOverlap(edits) ? { ...fix, edits } : undefined;
  }

  private inRealFiles(edits: readonly TextEdit[]): TextEdit[] | undefined {
    const real: TextEdit[] = [];
    for (const edit of edits) {
      const written = edit.place.fromMacro ? edit : editInHost(edit);
      const current = written && this.inputs.files.source(written.place.source.path);
      if (!written || current?.text !== written.place.source.text) return undefined;
      real.push({ ...written, place: { ...written.place, source: current } });
    }
    return distinctEdits(real);
  }

  /** Answers a question as if the edits had been made. */
  after<T>(edits: readonly TextEdit[], question: () => T): T {
    const texts = [...editsBySource(edits)].map(
      ([source, own]) => [source.path, applyEdits(source.text, own)] as const,
    );
    return this.inputs.files.supposing(new Map(texts), question);
  }

  private *unitsReading({ path }: SourceFile, side: Side): Generator<Unit> {
    const { memo, devices, hosts } = this.inputs;
    for (const root of side === "device" ? devices.rootsReading(path) : hosts.rootsReading(path)) {
      if (this.openedAt !== memo.revision) this.opened.clear();
      this.openedAt = memo.revision;
      const key = `${side} ${root}`;
      // One that has run into a limit may do better afresh.
      if (this.opened.get(key)?.problem) this.opened.delete(key);
      const unit = remember(this.opened, key, () =>
        side === "device" ? devices.open(root as RootId)?.unit : hosts.open(root),
      );
      for (const older of this.opened.keys()) if (this.opened.size > unitsKeptOpen) this.opened.delete(older);
      if (unit) yield unit;
    }
  }
}
