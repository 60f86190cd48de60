// Answers the service's questions about a run: its scope, the configured baselines, and its outcome.
import { groupBy } from "../base/collections";
import type { Memo } from "../base/memo";
import { nearest } from "../base/nearest";
import { nameOf } from "../base/paths";
import { placeKey } from "../base/source";
import { isUnknown } from "../base/unknown";
import type { Configuration } from "../builds/configuration";
import { kindOf } from "../index/file-kinds";
import type { Files } from "../index/files";
import type { WorkspaceIndex } from "../index/workspace-index";
import type { Finding } from "../model/finding";
import type { Report } from "../model/report";
import type { Config } from "../model/settings";
import type { Entry } from "./baseline/entry";
import { joinBaselines, parseBaseline, type Baseline } from "./baseline/file";
import type { Checker } from "./checker";
import { outcomeOf, recordingOf, type Outcome, type Recording, type Run } from "./outcome";
import { runChecks } from "./rules";
import { scopeOf, wholeWorkspace, type NamedPath, type Scope } from "./scope";

export interface RunInputs {
  readonly memo: Memo;
  readonly files: Pick<Files, "source" | "content" | "nameOf" | "folders" | "listed" | "supposing">;
  readonly configuration: Pick<Configuration, "allConfigs" | "configFor" | "targets" | "gaps">;
  readonly index: Pick<WorkspaceIndex, "includersOf">;
}

export interface RunOptions {
  /** By default the whole workspace. */
  readonly scope?: Scope;
  /** By default those that the configs name. */
  readonly baseline?: Baseline;
}

interface ConfiguredBaseline {
  readonly baseline: Baseline;
  readonly problems: readonly Finding[];
}

function isEmpty({ findings, notChecked }: Baseline): boolean {
  return findings.length + notChecked.length === 0;
}

export class Runs {
  /** The whole workspace's, less what the configured baselines excuse. */
  readonly unexcusedReport: () => Report;
  private readonly configured: () => ConfiguredBaseline;

  constructor(
    private readonly workspace: RunInputs,
    private readonly checker: Pick<Checker, "report" | "rawFindings">,
  ) {
    this.configured = workspace.memo.cell(() => {
      const all = workspace.configuration.allConfigs().flatMap((config) => this.baselineOf(config) ?? []);
      return {
        baseline: joinBaselines(all.map(({ baseline }) => baseline)),
        problems: all.flatMap(({ problems }) => problems),
      };
    });
    this.unexcusedReport = workspace.memo.cell(() => {
      const { baseline, problems } = this.configured();
      return isEmpty(baseline) && problems.length === 0 ? checker.report() : this.outcome();
    });
  }

  outcome(options: RunOptions = {}): Outcome {
    const run = this.run(options);
    const outcome = outcomeOf(run);
    const gaps = run.scope.gaps.flatMap((gap) => runChecks((checks) => checks.unreadInput?.(gap)));
    const problems = options.baseline ? [] : this.configured().problems;
    return { ...outcome, findings: [...outcome.findings, ...problems, ...gaps] };
  }

  /** With `dropsOtherHosts`, entries for hosts that are not chosen count as fixed. */
  recording(options: RunOptions, dropsOtherHosts: boolean): Recording {
    const run = this.run(options);
    return recordingOf(dropsOtherHosts ? { ...run, isOnChosenHosts: () => true } : run);
  }

  /** Of some findings that are known early, those that the configured baselines do not excuse. */
  unexcused({ findings, pairs }: Pick<Report, "findings" | "pairs">): readonly Finding[] {
    if (isEmpty(this.configured().baseline)) return findings;
    const report = { findings, pairs, notChecked: [], kernels: [], bindings: { total: 0, resolved: 0 } };
    return outcomeOf(this.run({}, report)).findings;
  }

  scopeOf(named: readonly NamedPath[], current: string): Scope {
    const { files, configuration } = this.workspace;
    const underOwnNames = named.map(({ path, kind }) => ({ path: files.nameOf(path), kind }));
    return scopeOf(underOwnNames, current, {
      folders: files.folders.get(),
      listed: files.listed.get(),
      unread: configuration.gaps().flatMap(({ place }) => place?.source.path ?? []),
      isExcluded: (path) => configuration.configFor(path).excludes(path),
      isHeader: (path) => kindOf(path) === "header",
      hasKernels: () => this.checker.report().kernels.length > 0,
      includersOf: (paths) => this.includersOf(paths),
      findings: () => this.checker.report().findings,
      findingsIfEmpty: (paths) =>
        files.supposing(new Map(paths.map((path) => [path, ""])), () => this.checker.report().findings),
    });
  }

  /** Of several files with an include's name, it is taken to mean the nearest. */
  private includersOf(paths: readonly string[]): string[] {
    const { index, files } = this.workspace;
    const namesakes = groupBy(files.listed.get(), (path) => [nameOf(path).toLowerCase()]);
    const found = new Set(paths);
    for (const path of found) {
      const name = nameOf(path).toLowerCase();
      for (const includer of index.includersOf(path)) {
        if (nearest(namesakes.get(name) ?? [], includer).includes(path)) found.add(includer);
      }
    }
    return [...found];
  }

  private run({ scope = wholeWorkspace, baseline }: RunOptions, report = this.checker.report()): Run {
    const { files, configuration } = this.workspace;
    const costed = (findings: readonly Finding[]): Set<string> =>
      new Set(findings.flatMap(({ costs = [] }) => costs.map(placeKey)));
    const [ever, still] = [
      costed(report.kernels.length > 0 ? this.checker.rawFindings() : []),
      costed(report.findings),
    ];
    const openStructs = new Set(report.notChecked.map(({ record }) => placeKey(record.place)));
    const isOnChosenHosts = ({ hosts, file }: Entry): boolean =>
      hosts === undefined || configuration.targets(file).hosts.some((host) => hosts.includes(host));
    return {
      report,
      scope,
      baseline: baseline ?? this.configured().baseline,
      isWaived: ({ place, gaps }) =>
        gaps.every((gap) =>
          gap.cause === "uncompared-struct"
            ? !openStructs.has(placeKey(gap.place ?? place))
            : ever.has(placeKey(place)) && !still.has(placeKey(place)),
        ) && configuration.configFor(place.source.path).rules["not-checked"] !== "off",
      isGone: (file) => files.source(file)?.path !== file,
      isOnChosenHosts,
    };
  }

  /** One that cannot be read excuses nothing, and is a mistake in the config. */
  private baselineOf(config: Config): ConfiguredBaseline | undefined {
    if (!config.baseline) return undefined;
    const { path, base, place } = config.baseline;
    const content = this.workspace.files.content(path);
    const parsed =
      content && !isUnknown(content) ? parseBaseline(content, { workspace: base, current: base }) : content;
    if (parsed && !isUnknown(parsed)) return { baseline: parsed, problems: [] };
    const reason = parsed?.reason ?? "there is no such file. Make it with `opencl-layout check --write-baseline`";
    const message = parsed?.place ? reason : `The baseline \`${nameOf(path)}\` cannot be used: ${reason}.`;
    const problem = { severity: "error", message, place: parsed?.place ?? place, targets: [], related: [] } as const;
    const problems = runChecks((checks) => checks.config?.({ ...config, problems: [problem] }));
    return { baseline: joinBaselines([]), problems };
  }
}
