// Gathers the findings of all rules into one report.
import { inBlocks } from "../base/blocks";
import { distinctBy } from "../base/collections";
import { isLoud, severities, type Finding } from "../model/finding";
import type { Pair, Unpaired } from "../model/pair";
import type { Report } from "../model/report";
import { inRealFile, placeKey, type Place, type SourceFile } from "../base/source";
import { isUnknown, type Unknown } from "../base/unknown";
import type { Configuration } from "../builds/configuration";
import type { DeviceUnits } from "../builds/device-units";
import type { HostUnits } from "../builds/host-units";
import type { Calls } from "../facts/calls/calls";
import type { StructUses } from "../facts/twins/struct-uses";
import type { Twins } from "../facts/twins/twins";
import type { Files } from "../index/files";
import type { Inventory } from "../index/inventory";
import { pairFindings, unpairedFindings } from "./struct-findings";
import { applySuppressions, suppressionsIn, type Suppression } from "../facts/suppressions";
import { sameItems, saved, savedAsIs } from "../base/equality";
import type { StructContext } from "../rules/rule";
import { type CallCheckInputs, CallChecks } from "./call-checks";
import { type StructNameInputs, unknownStructNames } from "./config-names";
import type { EarlyPairs } from "./early-twins";
import { runChecks } from "./rules";
import { unsuppressed } from "./suppressing";
import { languageOfFile } from "./languages";
import { allocatesSvm } from "../facts/shared-virtual-memory";

export type CheckerInputs = CallCheckInputs &
  StructNameInputs & {
    readonly files: Pick<Files, "content">;
    readonly configuration: Pick<Configuration, "allConfigs" | "gaps">;
    readonly inventory: Pick<Inventory, "paths">;
    readonly devices: Pick<DeviceUnits, "openRoots">;
    readonly hosts: Pick<HostUnits, "roots">;
    readonly calls: Pick<Calls, "counts">;
    readonly twins: Pick<Twins, "mayHavePairs" | "uses">;
  };

type NotChecked = Report["notChecked"][number];

/** The findings on a struct, and what they depend on besides the struct. */
interface StructFindings {
  readonly findings: readonly Finding[];
  /** For each question that the rules asked of the workspace, whether its answer is still the same. */
  readonly answersHold: readonly (() => boolean)[];
}

function fileNotChecked(start: Place, problem: Unknown): Finding[] {
  return runChecks((checks) => checks.unreadFile?.(start, problem));
}

function cutShort(unit: { readonly root: SourceFile; readonly problem?: Unknown } | undefined): Finding[] {
  return unit?.problem ? fileNotChecked({ source: unit.root, start: 0, end: 0 }, unit.problem) : [];
}

export function inFileOrder(a: Finding, b: Finding): number {
  const [first, second] = [inRealFile(a.place), inRealFile(b.place)];
  if (first.source.path !== second.source.path) return first.source.path < second.source.path ? -1 : 1;
  return first.start - second.start || severities.indexOf(a.severity) - severities.indexOf(b.severity);
}

export class Checker {
  /** Before suppressions and configured severities. */
  readonly rawFindings: () => readonly Finding[];
  /** Those of them on structs and kernel code. */
  readonly withoutCalls: () => readonly Finding[];
  readonly report: () => Report;
  readonly calls: CallChecks;
  private readonly suppressions: () => readonly Suppression[];
  private readonly unreadFiles: () => readonly Finding[];
  private readonly usesSvm: () => boolean;
  private readonly structFindings: WeakMap<Pair | Unpaired, StructFindings> = new WeakMap();

  constructor(private readonly inputs: CheckerInputs) {
    const { memo, files, inventory, configuration, twins } = inputs;
    const readSuppressions = (path: string): Suppression[] => {
      const source = files.source(path);
      return source ? suppressionsIn(source, languageOfFile(source)) : [];
    };
    const suppressionsOf = inputs.containment.perFile("the suppressions in", readSuppressions, [], sameItems);
    this.suppressions = memo.cell(() => inventory.paths().flatMap(suppressionsOf), sameItems);
    this.usesSvm = memo.cell(() => allocatesSvm(inputs.index, files));
    const unreadable = memo.keyed((path) => {
      const content = files.content(path);
      return isUnknown(content) ? fileNotChecked(this.startOf(path), content) : undefined;
    });
    this.unreadFiles = memo.cell(() => {
      if (!twins.mayHavePairs()) return [];
      const hostUnits = inputs.hosts.roots().map((path) => inputs.hosts.unit(path));
      return [...inventory.paths().flatMap((path) => unreadable(path) ?? []), ...hostUnits.flatMap(cutShort)];
    }, saved(sameItems));
    const faultyUnits = inBlocks(memo, inputs.devices.roots, (roots) =>
      roots
        .flatMap((id) => inputs.devices.unit(id) ?? [])
        .filter(({ findings, problem }) => findings.length > 0 || problem),
    );
    this.withoutCalls = memo.cell(() => {
      const { pairs, unpaired } = twins.all();
      const units = faultyUnits().flat();
      return [
        ...[...pairs, ...unpaired].flatMap((subject) => this.findingsOf(subject)),
        ...new Set(units.flatMap(({ findings }) => findings)),
        ...units.flatMap(cutShort),
      ];
    });
    this.calls = new CallChecks(inputs);
    this.rawFindings = memo.cell(() => this.gather(), savedAsIs);
    this.report = memo.cell(() => {
      const remaining = unsuppressed(this.rawFindings(), this.suppressions());
      const problems = configuration.allConfigs().flatMap((config) => {
        const problems = [...config.problems, ...unknownStructNames(config, inputs)];
        return runChecks((checks) => checks.config?.({ ...config, problems }));
      });
      const findings = [...remaining.flatMap((finding) => this.asConfigured(finding) ?? []), ...problems].sort(
        inFileOrder,
      );
      const pairs = twins.all().pairs.filter(({ device }) => !this.isExcluded(device.place));
      return {
        findings,
        pairs,
        notChecked: this.notChecked(remaining),
        kernels: this.calls.verdicts(),
        bindings: inputs.calls.counts(),
      };
    }, savedAsIs);
  }

  /** What the kernel rules find in the open kernels, and those others that are settled. No other file can take any of it back. */
  earlyFindings(settled?: EarlyPairs, onCalls: readonly Finding[] = []): Finding[] {
    const { devices } = this.inputs;
    const inKernels = devices.openRoots().flatMap((id) => devices.unit(id)?.findings ?? []);
    const onTwins = settled?.pairs.flatMap((pair) => this.findingsOf(pair, settled.uses)).filter(isLoud) ?? [];
    return this.shown([...onTwins, ...inKernels, ...onCalls].filter(({ isAdvice }) => !isAdvice));
  }

  /** Some findings as the report would have them. */
  shown(findings: readonly Finding[]): Finding[] {
    return applySuppressions(this.reportable(findings), this.suppressions())
      .remaining.flatMap((finding) => this.asConfigured(finding) ?? [])
      .sort(inFileOrder);
  }

  findingsOf(subject: Pair | Unpaired, uses: StructUses = this.inputs.twins.uses): readonly Finding[] {
    const find = (): readonly Finding[] => {
      const known = this.structFindings.get(subject);
      if (known?.answersHold.every((holds) => holds())) return known.findings;
      const answersHold: (() => boolean)[] = [];
      const noted = <Answer>(ask: () => Answer): Answer => {
        const answer = ask();
        answersHold.push(() => ask() === answer);
        return answer;
      };
      const context: StructContext = {
        usesSvm: () => noted(this.usesSvm),
        sizeMatters: (sharing) => noted(() => uses.sizeMatters(sharing)),
        isUnread: (sharing) => noted(() => uses.isUnread(sharing)),
        isCounted: (sharing, field) => noted(() => uses.isCounted(sharing, field)),
        memberUse: (sharing, owner, field) => noted(() => uses.memberUse(sharing, owner, field)),
      };
      const findings = "host" in subject ? pairFindings(subject, context) : unpairedFindings(subject);
      this.structFindings.set(subject, { findings, answersHold });
      return findings;
    };
    const { name, place } = subject.device;
    return this.inputs.containment.contained(`the rules on ${name} in`, place.source.path, find, []);
  }

  private gather(): Finding[] {
    return this.reportable([
      ...this.withoutCalls(),
      ...this.calls.findings(),
      ...this.unreadFiles(),
      ...this.inputs.configuration.gaps().flatMap((gap) => runChecks((checks) => checks.unreadInput?.(gap))),
      ...this.inputs.memo
        .gaps()
        .flatMap(({ place, reason }) => (place ? fileNotChecked(place, { kind: "unknown", reason }) : [])),
    ]);
  }

  private reportable(findings: readonly Finding[]): Finding[] {
    const included = findings.filter(({ place }) => !this.isExcluded(place));
    const keyOf = ({ rule, place, related }: Finding): string =>
      [rule, placeKey(place), related[0] && placeKey(related[0].place)].join();
    // A header's struct may be harmless in one program and misread in another.
    const loud = new Set(included.filter(isLoud).map(keyOf));
    const telling = included.filter((finding) => !finding.isAdvice || !loud.has(keyOf(finding)));
    return distinctBy(telling, (finding) => `${keyOf(finding)} ${finding.message}`);
  }

  private startOf(path: string): Place {
    return { source: this.inputs.files.source(path) ?? { path, text: "" }, start: 0, end: 0 };
  }

  private isExcluded({ source: { path } }: Place): boolean {
    return this.inputs.configuration.configFor(path).excludes(path);
  }

  private asConfigured(finding: Finding): Finding | undefined {
    const severity = this.inputs.configuration.configFor(finding.place.source.path).rules[finding.rule];
    if (severity === undefined) return finding;
    return severity === "off" ? undefined : { ...finding, severity };
  }

  /** A struct whose `not-checked` the user has suppressed is left out. */
  private notChecked(findings: readonly Finding[]): NotChecked[] {
    const reported = new Set(findings.filter(({ rule }) => rule === "not-checked").map(({ place }) => placeKey(place)));
    return this.inputs.twins.notCompared().filter(({ outermost }) => reported.has(placeKey(outermost.place)));
  }
}
