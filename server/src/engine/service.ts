// Puts the engine's parts together behind `Service`.
import { savedAsIs } from "../base/equality";
import { inRealFile, type SourceFile } from "../base/source";
import { parseConfig } from "../builds/config";
import type { Config } from "../model/settings";
import { ruleNames } from "./rules";
import { startTreeSitter } from "../languages/parsing/tree-sitter";
import type { Finding, Fix } from "../model/finding";
import type { PointedStruct, StructView } from "../model/view";
import { Boundary } from "./boundary";
import { Cache } from "./cache/cache";
import { Checker } from "./checker";
import { Drafts } from "./drafts";
import { provisionalStructAt, recordAt, withView } from "./pointing";
import { Project } from "./project";
import { scanSteps, type Step } from "./scan";
import { Fixer } from "./verified-fixes";
import { viewOfPair, Views } from "./views";
import { refactorings } from "../edits/refactorings";
import { Runs } from "./service-runs";
import type { Progress, Service, ServiceOptions } from "./service-api";

export async function createService(options: ServiceOptions): Promise<Service> {
  const project = new Project(options.files, options.settings ?? {}, options.log ?? ((): void => undefined));
  const { files, configuration, memo, containment } = project;
  const checker = new Checker(project);
  const views = new Views(project);
  const fixer = new Fixer(project, checker);
  const runs = new Runs(project, checker);
  const drafts = new Drafts(project, checker, runs);
  const boundary = new Boundary(project, checker, fixer, layoutAt);
  const cache = options.cache && new Cache(project, options.cache);
  // Finding the struct opens a unit, which an edit elsewhere is spared.
  const savedRecordAt = memo.keyedByPair(
    (path, offset) => inHover(path, () => recordAt(project, path, Number(offset))),
    savedAsIs,
  );
  const viewAt = memo.keyedByPair((path, offset) => {
    const pointed = savedRecordAt(path, offset);
    return pointed && inHover(path, () => views.viewOf(pointed.record, pointed.root));
  }, savedAsIs);
  const viewed: Finding[] = [];
  let scannedAt: number | undefined;
  let isRestored = false;
  let mayAskCache = true;
  let cachedFindings: readonly Finding[] | undefined;
  memo.endWiring();
  await Promise.all([files.setFolders(options.folders), startTreeSitter()]);

  function asScanned<Result>(result: Result): Result {
    scannedAt = memo.revision;
    memo.sweep();
    return result;
  }

  function* scan(shouldPause: () => boolean = (): boolean => false): Generator<Progress> {
    const total = files.listed.get().length;
    if (cache && mayAskCache) {
      cachedFindings = yield* cache.answer(() => runs.unexcusedReport().findings, { done: 0, total }, shouldPause);
      mayAskCache = false;
    }
    const cached = cache?.answerHolds ? cachedFindings : undefined;
    if (cached) yield { done: 0, total, earlyFindings: () => cached };
    let draft: readonly Finding[] | undefined;
    while (!memo.unlessInterrupted(() => (draft = drafts.findings()), shouldPause)) yield { done: 0, total };
    if (draft) yield { done: 0, total, draft };
    const steps: Iterable<Step> = isRestored
      ? [{ work: checker.report, share: 1 }]
      : scanSteps(project, checker, scannedAt, scannedAt === undefined && !cached);
    let done = 0;
    for (const { work, share, early } of steps) {
      while (!memo.unlessInterrupted(work, shouldPause)) yield { done: Math.floor(done * total), total };
      done = Math.min(1, done + share);
      const earlyFindings = early && ((): readonly Finding[] => runs.unexcused(early()));
      yield { done: Math.floor(done * total), total, earlyFindings };
    }
    scannedAt = memo.revision;
  }

  function inHover<Answer>(path: string, work: () => Answer): Answer | undefined {
    return containment.contained("the hover in", path, work, undefined);
  }

  function layoutAt(path: string, offset: number): PointedStruct | undefined {
    return inHover(path, () => {
      const pointed = recordAt(project, path, offset);
      return pointed && withView(pointed, views);
    });
  }

  function viewOf({ struct, place }: Finding): StructView | undefined {
    const { source, start } = inRealFile(place);
    const view = struct === undefined ? undefined : viewAt(source.path, String(start));
    // A comparison refers to the layouts of this process.
    return view?.pair ? viewOfPair(view.pair, view.record) : view;
  }

  function refactoringsAt(path: string, offset: number): Fix[] {
    const view = layoutAt(path, offset)?.view;
    if (!view) return [];
    const proposals = containment.contained(
      "the refactorings in",
      path,
      () => refactorings(view, fixer.contextFor(path)),
      [],
    );
    return proposals.flatMap((fix) => fixer.writable(fix) ?? []);
  }

  return {
    refresh: () => files.refresh(),
    setFolders: (folders) => files.setFolders(folders),
    setSettings: (settings) => configuration.settings.set(settings),
    setOpenText: (path, text) => files.setOpenText(path, text),
    changedOnDisk: (path) => files.changedOnDisk(path),
    source: (path) => files.source(path),
    isExcluded: (path) => configuration.configFor(path).excludes(path),
    targets: (path) => configuration.targets(path),
    configuredHosts: (path) => configuration.configFor(path).hosts,
    fileCount: () => files.listed.get().length,
    scan,
    unlessInterrupted: (queries, shouldStop) => memo.unlessInterrupted(queries, shouldStop),
    restore() {
      mayAskCache = false;
      isRestored = cache?.restore() ?? false;
    },
    save: () => cache?.save(() => [checker.report(), checker.rawFindings(), viewed.map(viewOf)]),
    report() {
      const report = runs.unexcusedReport();
      if (!isRestored) drafts.settle(report);
      return asScanned(report);
    },
    check: (run) => asScanned(runs.outcome(run)),
    scopeOf: (named, current) => runs.scopeOf(named, current),
    record: (run, dropsOtherHosts) => runs.recording(run, dropsOtherHosts),
    recover: () => containment.recover(),
    structsIn: (path, target) => views.structsIn(path, target),
    structsNamed: (name) => views.structsNamed(name),
    viewOf: (finding) => (viewed.push(finding), viewOf(finding)),
    layoutAt,
    provisionalLayoutAt: (path, offset) => inHover(path, () => provisionalStructAt(project, path, offset)),
    bindingAt: (path, offset) =>
      containment.contained("the calls in", path, () => project.calls.at(path, offset), undefined),
    kernelAt: (path, offset) => boundary.kernelAt(path, offset),
    feedsOf: (parameter) => boundary.feedsOf(parameter),
    argumentNamesIn: (path) => boundary.argumentNamesIn(path),
    referencesAt: (path, offset) => boundary.referencesAt(path, offset),
    renamableAt: (path, offset) => boundary.renamableAt(path, offset),
    rename: (path, offset, newName) => boundary.rename(path, offset, newName),
    fixesFor: (finding) =>
      containment.contained("the fixes in", finding.place.source.path, () => fixer.fixesFor(finding), []),
    proposalsFor: (finding) =>
      containment.contained("the fixes in", finding.place.source.path, () => fixer.proposalsFor(finding), []),
    verifies: (entries) =>
      containment.contained(
        "the fixes in",
        entries[0]?.finding.place.source.path ?? "",
        () => fixer.verifies(entries),
        false,
      ),
    suppressionFor: (finding) => fixer.suppressionFor(finding),
    refactoringsAt,
  };
}

/** For a caller that must know of a config's mistakes before any source is read. */
export function readConfig(source: SourceFile, base: string): Config {
  return parseConfig(source, base, ruleNames);
}
