// The roots of one trace, and which of them are yet to run. A root runs again when something that it read has changed.
import { Budget, limitGap, type Limit } from "../base/budget";
import type { Gap } from "../base/gap";
import { precisionLimits, tracingLimits } from "../base/limits/tracing";
import type { Callable, Holder, Search } from "../model/program";
import type { Type } from "../model/types";
import { holderName, type Segment } from "./paths";
import { dependsOnCaller, goesInCircles, isUncalled, stepsOf, supersededOf, type Origin, type Root } from "./roots";
import { runFrom, type RunContext } from "./run";
import { fingerprintAt, type SharedRead } from "./shared-reader";
import { lastName } from "./types";

function smallestOf(roots: readonly Root[]): Root[] {
  const fewest = roots.reduce((least, root) => Math.min(least, stepsOf(root)), Infinity);
  const most = Math.max(fewest, precisionLimits.smallSteps.most) * precisionLimits.sizeRatio.most;
  return roots.filter((root) => stepsOf(root) <= most);
}

/** What forbids another run. One that ran out of steps would do so again, and sooner for all that it has learnt. */
function limitPassedBy({ runs, steps, run }: Root, areStepsScarce: boolean): Limit | undefined {
  if (runs >= tracingLimits.runsPerFunction.most) return tracingLimits.runsPerFunction;
  const assured = run?.gap?.cause === "limit" ? precisionLimits.runsPastLimit : precisionLimits.assuredRuns;
  return areStepsScarce && steps.isExhausted && runs > assured.most ? steps.limit : undefined;
}

export class Agenda {
  readonly roots: Map<string, Root> = new Map();
  /** Those that bind, and wait to run again until all that their buffers lead to has been run. */
  readonly held: Set<Root> = new Set();
  /** The holders whose writers are queued. They count as searched once those have run. */
  readonly searching: Map<string, { readonly holder: Holder; readonly writers: Search }> = new Map();
  readonly steps: Budget = new Budget(tracingLimits.stepsPerProgram);
  readonly hopefulSteps: Budget = new Budget(precisionLimits.hopefulSteps);
  readonly optionalSteps: Budget = new Budget(tracingLimits.optionalSteps);
  readonly sharingSteps: Budget = new Budget(precisionLimits.sharingSteps);
  readonly writerSteps: Budget = new Budget(tracingLimits.writerSteps);
  readonly gaps: Map<string, Gap> = new Map();
  superseded: ReadonlySet<Root> = new Set();
  /** All that is required has been done once. */
  isSpeculating: boolean = false;
  /** Those that read what has changed since. They wait until no new function is found, as more may change until then. */
  private readonly stale: Set<Root> = new Set();
  private readonly lavishSteps: Budget = new Budget(precisionLimits.lavishSteps);
  private readonly largeFamilies: Set<string> = new Set();
  private readonly queue: Set<Root> = new Set();
  private waiting: { readonly root: Root; readonly segments?: readonly Segment[] }[] = [];

  constructor(readonly context: RunContext) {}

  get isIdle(): boolean {
    return this.queue.size + this.waiting.length === 0;
  }

  standing(): Root[] {
    return [...this.roots.values()].filter((root) => !this.superseded.has(root));
  }

  noteGap(gap: Gap | undefined): void {
    if (gap) this.gaps.set(gap.reason, gap);
  }

  addEntries(names: readonly string[]): void {
    const { program, libraries } = this.context;
    const { callables, gap } = program.mentioning(names);
    this.noteGap(gap);
    const isStub = ({ name, owner }: Callable): boolean =>
      !owner && libraries.some(({ stubNames }) => stubNames?.includes(name));
    for (const callable of callables)
      if (!isStub(callable)) this.add(callable, { level: 0, speculativeLevel: 0, mayBind: true });
  }

  add(callable: Callable, { level, speculativeLevel, mayBind }: Origin, exactClass?: Type): void {
    const { program } = this.context;
    const instances = callable.isGeneric ? program.instancesOf(callable) : [];
    for (const instance of instances.length > 0 ? instances : [callable]) {
      const id = exactClass ? `${instance.id} in ${program.classIdOf(exactClass)}` : instance.id;
      const known = this.roots.get(id);
      if (known) {
        if (mayBind) this.promote(known, speculativeLevel);
        continue;
      }
      if (this.roots.size >= tracingLimits.functions.most) return this.noteGap(limitGap(tracingLimits.functions));
      const root: Root = {
        ...{ id, callable: instance, exactClass, level, speculativeLevel, mayBind },
        runs: 0,
        hopedSteps: 0,
        steps: new Budget(tracingLimits.stepsOfAllRuns),
        served: new Set(),
        readings: [],
        follows: new Map(),
        kept: new Set(),
      };
      this.roots.set(id, root);
      this.queue.add(root);
    }
  }

  /** It binds nothing, and such functions have had their share. What it left unknown stays so, with its own reason. */
  isSpent({ mayBind }: Root): boolean {
    return !mayBind && this.writerSteps.isExhausted;
  }

  runAgain(root: Root | undefined): void {
    if (!root || root.isAbandoned || this.superseded.has(root) || root.runs > tracingLimits.runsPerFunction.most)
      return;
    if (this.isSpent(root)) return;
    const isLarge = stepsOf(root) > precisionLimits.speculativeSteps.most;
    const mayWait = (isLarge || (this.isSpeculating && root.mayBind)) && !this.queue.has(root);
    (mayWait ? this.held : this.queue).add(root);
  }

  /** Its code has changed, so its earlier runs do not count. */
  redo(root: Root): void {
    root.runs = root.hopedSteps = root.readings.length = 0;
    root.isAbandoned = false;
    this.queue.add(root);
  }

  /** Those that skipped a call of that name, or code that sets it. */
  runAgainFor(name: string): void {
    for (const root of this.standing()) if (root.run?.skipped.has(name)) this.runAgain(root);
  }

  /** After the next round; with `segments`, only if something is stored there by then. */
  runLater(root: Root, segments?: readonly Segment[]): void {
    this.waiting.push({ root, segments });
  }

  refresh(): void {
    for (const root of this.stale) this.runAgain(root);
    this.stale.clear();
  }

  release(): void {
    for (const root of smallestOf([...this.held])) {
      this.queue.add(root);
      this.held.delete(root);
    }
  }

  /** A large function waits until the small ones have settled, which saves it most of its runs. */
  runRound(): void {
    for (const root of smallestOf([...this.queue])) {
      if (this.steps.isExhausted) break;
      this.queue.delete(root);
      this.held.delete(root);
      this.stale.delete(root);
      if (root.isAbandoned && root.speculativeLevel > 0) continue;
      const passed = limitPassedBy(root, this.hopefulSteps.isExhausted);
      root.runs++;
      if (passed) root.gap = root.outdated = limitGap(passed, root.callable.place);
      else this.run(root);
    }
    this.publish();
    const { state } = this.context;
    for (const budget of [this.steps, this.hopefulSteps, this.sharingSteps])
      budget.spend(Math.floor(state.work / precisionLimits.entriesPerStep.most));
    state.work = 0;
  }

  /** Ends the trace at a limit. The roots that were yet to run again stay as they are. */
  giveUp(limit: Limit): void {
    this.noteGap(limitGap(limit));
    for (const root of [...this.queue, ...this.held, ...this.stale]) root.outdated ??= limitGap(limit);
  }

  /** What a root read of the shared state that has changed since. */
  staleReadsOf(root: Root): SharedRead[] {
    return root.run?.reads.filter((read) => this.hasChanged(read, root)) ?? [];
  }

  private hasChanged({ segments, fingerprint }: SharedRead, { callable }: Root): boolean {
    return fingerprintAt(this.context.state, segments, callable.place.source.path) !== fingerprint;
  }

  updateSuperseded(): void {
    const before = this.superseded;
    this.superseded = supersededOf([...this.roots.values()]);
    // Nothing has kept its run up to date.
    for (const root of before) if (!this.superseded.has(root)) this.stale.add(root);
  }

  /** A function that binds has the larger budget, so one that was cut short under the smaller runs again. */
  private promote(root: Root, speculativeLevel: number): void {
    if (root.mayBind && speculativeLevel >= root.speculativeLevel) return;
    if (root.run?.gap) this.queue.add(root);
    root.mayBind = true;
    root.speculativeLevel = Math.min(speculativeLevel, root.speculativeLevel);
  }

  private run(root: Root): void {
    const { context } = this;
    context.checkpoint();
    root.awaitsAnswers = false;
    root.outdated = undefined;
    const { steps, stepsByFamily, reads, gap } = (root.run = runFrom(root, context));
    for (const [family, own] of stepsByFamily) {
      const urgency = root.follows.get(family);
      if (urgency && own <= precisionLimits.smallSteps.most) context.guidance.followEverywhere(family, urgency);
      this.noteCost(family, own);
    }
    this.noteCost(root.callable.family, steps);
    if (this.isSpeculating) root.readings.push(reads.map(({ fingerprint }) => fingerprint).join("\n"));
    for (const budget of [this.steps, this.hopefulSteps, this.lavishSteps, root.steps]) budget.spend(steps);
    if (!root.mayBind) (this.isSpeculating ? this.optionalSteps : this.writerSteps).spend(steps);
    const isSpeculative = root.speculativeLevel > 0;
    // A writer that turns out to bind, as a constructor may, needs its own kernels to be known.
    if (!isSpeculative && root.run.events.some(({ event }) => event.kind === "binding")) this.promote(root, 0);
    if (isSpeculative) root.hopedSteps += steps;
    root.isAbandoned = isSpeculative && (gap?.cause === "limit" || root.hopedSteps > precisionLimits.hopedSteps.most);
  }

  private noteCost(family: string, steps: number): void {
    if (steps > precisionLimits.speculativeSteps.most) this.largeFamilies.add(family);
    if (!this.lavishSteps.isExhausted) return;
    for (const large of this.largeFamilies) this.context.guidance.costlyFamilies.add(large);
    this.largeFamilies.clear();
  }

  /** Makes the latest runs' exports the shared state, and queues the functions that read something else. */
  private publish(): void {
    const { state, guidance } = this.context;
    this.updateSuperseded();
    for (const root of this.roots.values()) this.publishExports(root);
    for (const { holder, writers } of this.searching.values()) state.markSearched(holder, writers);
    this.searching.clear();
    for (const id of state.outdatedRoots()) this.runAgain(this.roots.get(id));
    for (const { root, segments } of this.waiting) {
      if (!segments || state.entriesAt(segments, root.callable.place.source.path).length > 0) this.runAgain(root);
    }
    this.waiting = [];
    const changed = state.takeChanges();
    for (const root of this.standing()) {
      const isStale = (read: SharedRead): boolean =>
        changed.has(read.segments[0] ? holderName(read.segments[0].holder) : "") && this.hasChanged(read, root);
      if (!goesInCircles(root) && !this.stale.has(root) && root.run?.reads.some(isStale)) this.stale.add(root);
    }
    // A function of the API, a wrapper or a kernel that is kept in a variable is called under that variable's name.
    for (const { value, segments } of this.standing().flatMap(({ run }) => run?.callableExports ?? [])) {
      const name = value.kind === "symbol" ? lastName(value.path) : undefined;
      const leadsToApi = name === undefined || guidance.entryNames.has(name) || guidance.isWrapperName(name);
      if (leadsToApi && segments[0]) this.addAlias(holderName(segments[0].holder));
    }
  }

  private publishExports(root: Root): void {
    const { id, run, callable, published } = root;
    // What a run that was given up left unknown, the functions that it passed by may well know.
    const kind = this.superseded.has(root) ? "none" : isUncalled(root) || root.isAbandoned ? "own" : "all";
    if (published?.run === run && published?.kind === kind) return;
    root.published = { run, kind };
    const exports =
      kind === "none" ? [] : (run?.exports.filter((one) => kind === "all" || !dependsOnCaller(one)) ?? []);
    const file = callable.place.source.path;
    this.context.state.setEntries(
      id,
      exports.map(({ segments, origin, value, isOverwritten }) => ({
        segments,
        origin,
        value,
        isOverwritten,
        root: id,
        file,
      })),
    );
  }

  private addAlias(name: string): void {
    const { aliases } = this.context.guidance;
    if (aliases.has(name)) return;
    aliases.add(name);
    this.addEntries([name]);
    for (const root of this.standing())
      if (root.run?.skipped.has(name) || root.run?.skipped.has("")) this.queue.add(root);
  }
}
