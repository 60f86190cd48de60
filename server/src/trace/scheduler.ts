// Decides which functions are run, and which calls they follow.
//
// It starts from each function that calls an API. A run demands what it lacks: its callers, the writers of a member, or
// that a call be followed. The scheduler meets those demands in rounds, cheapest and most necessary first, and runs a
// function again when what it read has changed, until nothing does. Each function has a budget of its own, so five hundred
// users of a wrapper cost five hundred times one.
import { Budget, limitGap, type Limit } from "../base/budget";
import { remember } from "../base/collections";
import type { Gap } from "../base/gap";
import { precisionLimits, tracingLimits } from "../base/limits/tracing";
import { placeKey } from "../base/source";
import type { TracedRun } from "../model/host-facts";
import type { Statement } from "../model/ir";
import type { Callable, Holder, Program, Search } from "../model/program";
import type { Type } from "../model/types";
import type { Library, Urgency } from "./library";
import type { Guidance } from "./machine";
import { holderName, type Segment } from "./paths";
import {
  dependsOnCaller,
  goesInCircles,
  isUncalled,
  supersededOf,
  tracedRunOf,
  type Origin,
  type Root,
  isOnlyWrapper,
} from "./roots";
import { runFrom, type RunContext } from "./run";
import { fingerprintAt, type SharedRead } from "./shared-reader";
import { SharedState } from "./shared-state";
import { lengthOf } from "./summaries";
import { lastName } from "./types";
import type { Need } from "./values";

export interface Trace {
  readonly runs: readonly TracedRun[];
  /** What kept whole functions from being run. Any of them may have bound any kernel. */
  readonly gaps: readonly Gap[];
}

/** How far afield a need leads: to the value's own holder or call, to the object around it, or to the callers at large. */
type Reach = "near" | "outer" | "context";

interface Stage {
  readonly urgency: Urgency;
  readonly reach: Reach;
}

/** The order in which demands are met. A stage begins only when those before it have nothing left to do. */
const stages: readonly Stage[] = [
  { urgency: "required", reach: "near" },
  { urgency: "required", reach: "outer" },
  { urgency: "required", reach: "context" },
  { urgency: "optional", reach: "near" },
  { urgency: "optional", reach: "outer" },
];

function reachOf(need: Need): Reach {
  return need.kind === "context" ? "context" : need.kind === "writers" && need.isOuter ? "outer" : "near";
}

export class Scheduler implements Guidance {
  private readonly state: SharedState;
  private readonly roots: Map<string, Root> = new Map();
  private readonly queue: Set<Root> = new Set();
  /** Those that bind, and wait to run again until all that their buffers lead to has been run. */
  private readonly held: Set<Root> = new Set();
  private readonly tries: WeakMap<Need, Budget> = new WeakMap();
  private superseded: ReadonlySet<Root> = new Set();
  private readonly followedFamilies: Set<string> = new Set();
  private readonly followedNames: Set<string> = new Set();
  private readonly wrapperNames: Set<string> = new Set();
  private readonly soughtNames: Set<string> = new Set();
  /** Then any statement may bind, whatever names it has. */
  private hasOperatorWrapper: boolean = false;
  private readonly wrapperMethods: Set<string> = new Set();
  private readonly entryNames: ReadonlySet<string>;
  /** The variables and members in which something that leads to the API is kept for calling. */
  private readonly aliases: Set<string> = new Set();
  /** The holders whose writers are queued. They count as searched once those have run. */
  private readonly searching: Map<string, { readonly holder: Holder; readonly writers: Search }> = new Map();
  /** The roots that demanded writers, and run again after them; with `segments`, only if something is stored there. */
  private waiting: { readonly root: Root; readonly segments?: readonly Segment[] }[] = [];
  private readonly steps: Budget = new Budget(tracingLimits.stepsPerProgram);
  private readonly hopefulSteps: Budget = new Budget(precisionLimits.hopefulSteps);
  private readonly optionalSteps: Budget = new Budget(tracingLimits.optionalSteps);
  /** All that is required has been done once. */
  private isSpeculating: boolean = false;
  private readonly gaps: Map<string, Gap> = new Map();

  /** `checkpoint` is called between runs, and may throw to give the trace up. */
  constructor(
    private readonly program: Program,
    private readonly libraries: readonly Library[],
    private readonly checkpoint: () => void,
    private readonly needsProgram: (name: string) => boolean,
  ) {
    this.state = new SharedState(program);
    this.entryNames = new Set(libraries.flatMap(({ entryNames = [] }) => entryNames));
  }

  isFollowed({ family }: Callable, root: string): boolean {
    return this.followedFamilies.has(family) || this.roots.get(root)?.follows.has(family) === true;
  }

  isFollowedName(name: string): boolean {
    return this.followedNames.has(name);
  }

  isWrapperName(name: string, isMethod?: boolean): boolean {
    return (isMethod ? this.wrapperMethods : this.wrapperNames).has(name);
  }

  leadsToApi(name: string): boolean {
    return this.entryNames.has(name) || this.wrapperNames.has(name) || this.aliases.has(name);
  }

  isAlias(name: string): boolean {
    return this.aliases.has(name);
  }

  isSought(name: string): boolean {
    return this.soughtNames.has(name);
  }

  isKept(statement: Statement, root: string): boolean {
    return this.hasOperatorWrapper || this.roots.get(root)?.kept.has(statement) === true;
  }

  trace(): Trace {
    this.addEntries([...this.entryNames]);
    const rounds = new Budget(tracingLimits.rounds);
    while (this.queue.size + this.waiting.length > 0) {
      if (!rounds.spend()) this.noteGap(limitGap(rounds.limit));
      if (this.steps.isExhausted) this.noteGap(limitGap(this.steps.limit));
      if (rounds.isExhausted || this.steps.isExhausted) break;
      this.runQueue();
      this.publish();
      for (const stage of stages) {
        if (stage !== stages[0] && this.queue.size + this.waiting.length > 0) break;
        this.isSpeculating ||= stage.urgency === "optional";
        this.meetDemands(stage);
      }
      if (this.queue.size + this.waiting.length > 0) continue;
      for (const root of this.held) this.queue.add(root);
      this.held.clear();
    }
    this.superseded = supersededOf([...this.roots.values()]);
    return this.outcome(this.program);
  }

  /** The trace as another platform's compiler reads the code. Only the functions that may differ are run again. */
  outcome(program: Program): Trace {
    const followed = new Set(this.standing().flatMap(({ run }) => [...(run?.followed ?? [])]));
    const runs = [...this.roots.values()].flatMap((root) => {
      const isSuperseded = this.superseded.has(root);
      const mayDiffer = program !== this.program && root.run?.dependsOnHost === true && !isSuperseded;
      const run = mayDiffer ? runFrom(root, this.contextOn(program)) : root.run;
      return run && (run.events.length > 0 || run.unfinished) ? tracedRunOf(root, run, isSuperseded, followed) : [];
    });
    return { runs, gaps: [...this.gaps.values()] };
  }

  get dependsOnHost(): boolean {
    return [...this.roots.values()].some(
      (root) => root.run?.dependsOnHost && root.run.events.length > 0 && !this.superseded.has(root),
    );
  }

  private contextOn(program: Program): RunContext {
    const { libraries, state, checkpoint, needsProgram } = this;
    return { program, libraries, guidance: this, state, checkpoint, needsProgram };
  }

  private noteGap(gap: Gap | undefined): void {
    if (gap) this.gaps.set(gap.reason, gap);
  }

  private addEntries(names: readonly string[]): void {
    const { callables, gap } = this.program.mentioning(names);
    this.noteGap(gap);
    for (const callable of callables) this.add(callable, { level: 0, speculativeLevel: 0, mayBind: true });
  }

  private add(callable: Callable, { level, speculativeLevel, mayBind }: Origin, exactClass?: Type): void {
    const instances = callable.isGeneric ? this.program.instancesOf(callable) : [];
    for (const instance of instances.length > 0 ? instances : [callable]) {
      const id = exactClass ? `${instance.id} in ${this.program.classIdOf(exactClass)}` : instance.id;
      const known = this.roots.get(id);
      if (known) {
        const isPromoted = mayBind && (!known.mayBind || speculativeLevel < known.speculativeLevel);
        if (isPromoted && known.run?.gap) this.queue.add(known);
        if (isPromoted)
          [known.mayBind, known.speculativeLevel] = [true, Math.min(speculativeLevel, known.speculativeLevel)];
        continue;
      }
      if (this.roots.size >= tracingLimits.functions.most) return this.noteGap(limitGap(tracingLimits.functions));
      const root: Root = {
        id,
        callable: instance,
        exactClass,
        level,
        speculativeLevel,
        mayBind,
        runs: 0,
        hopedSteps: 0,
        steps: new Budget(tracingLimits.stepsOfAllRuns),
        served: new Set(),
        readings: [],
        follows: new Set(),
        kept: new Set(),
      };
      this.roots.set(id, root);
      this.queue.add(root);
    }
  }

  private runQueue(): void {
    // A large function waits until the small ones have settled, which saves it most of its runs.
    const stepsOf = ({ run }: Root): number => run?.steps ?? 0;
    const fewest = [...this.queue].reduce((least, root) => Math.min(least, stepsOf(root)), Infinity);
    const most = Math.max(fewest, precisionLimits.smallSteps.most) * precisionLimits.sizeRatio.most;
    for (const root of [...this.queue].filter((one) => stepsOf(one) <= most)) {
      if (this.steps.isExhausted) return;
      this.queue.delete(root);
      this.held.delete(root);
      if (root.isAbandoned && root.speculativeLevel > 0) continue;
      if (root.runs++ >= tracingLimits.runsPerFunction.most) {
        root.gap = limitGap(tracingLimits.runsPerFunction, root.callable.place);
        continue;
      }
      this.checkpoint();
      root.run = runFrom(root, this.contextOn(this.program));
      for (const [family, steps] of root.run.stepsByFamily)
        if (root.follows.has(family) && steps <= precisionLimits.smallSteps.most) this.followedFamilies.add(family);
      if (this.isSpeculating) root.readings.push(root.run.reads.map(({ fingerprint }) => fingerprint).join("\n"));
      this.steps.spend(root.run.steps);
      this.hopefulSteps.spend(root.run.steps);
      root.steps.spend(root.run.steps);
      root.hopedSteps += root.speculativeLevel > 0 ? root.run.steps : 0;
      // It was run in a hope, and that is not worth its cost. The functions that it calls stand by themselves.
      root.isAbandoned =
        root.speculativeLevel > 0 &&
        (root.run.gap?.cause === "limit" || root.hopedSteps > precisionLimits.hopedSteps.most);
      if (this.isSpeculating && !root.mayBind) this.optionalSteps.spend(root.run.steps);
    }
  }

  private standing(): Root[] {
    return [...this.roots.values()].filter((root) => !this.superseded.has(root));
  }

  /** Makes the latest runs' exports the shared state, and queues the functions that read something else. */
  private publish(): void {
    const { state } = this;
    this.superseded = supersededOf([...this.roots.values()]);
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
      const file = root.callable.place.source.path;
      const isStale = ({ segments, fingerprint }: SharedRead): boolean =>
        changed.has(segments[0] ? holderName(segments[0].holder) : "") &&
        fingerprintAt(state, segments, file) !== fingerprint;
      if (!goesInCircles(root) && root.run?.reads.some(isStale)) this.runAgain(root);
    }
    // A function of the API, a wrapper or a kernel that is kept in a variable is called under that variable's name.
    for (const { value, segments } of this.standing().flatMap(({ run }) => run?.callableExports ?? [])) {
      const name = value.kind === "symbol" ? lastName(value.path) : undefined;
      const leadsToApi = name === undefined || this.entryNames.has(name) || this.wrapperNames.has(name);
      if (leadsToApi && segments[0]) this.addAlias(segments[0].holder);
    }
  }

  private publishExports(root: Root): void {
    const { id, run, callable, published } = root;
    const kind = this.superseded.has(root) ? "none" : isUncalled(root) ? "own" : "all";
    if (published?.run === run && published?.kind === kind) return;
    root.published = { run, kind };
    const exports =
      kind === "none" ? [] : (run?.exports.filter((one) => kind === "all" || !dependsOnCaller(one)) ?? []);
    const file = callable.place.source.path;
    this.state.setEntries(
      id,
      exports.map((one) => ({ ...one, root: id, file })),
    );
  }

  private runAgain(root: Root | undefined): void {
    if (!root || root.isAbandoned || this.superseded.has(root) || root.runs > tracingLimits.runsPerFunction.most)
      return;
    ((this.isSpeculating || root.steps.isExhausted) && root.mayBind && !this.queue.has(root)
      ? this.held
      : this.queue
    ).add(root);
  }

  private addAlias(holder: Holder): void {
    const name = holderName(holder);
    if (this.aliases.has(name)) return;
    this.aliases.add(name);
    this.addEntries([name]);
    for (const root of this.standing())
      if (root.run?.skipped.has(name) || root.run?.skipped.has("")) this.queue.add(root);
  }

  private meetDemands(stage: Stage): void {
    const visited = new Set<unknown>();
    // A function that was reached by hope upon hope is asked only for what it stores.
    for (const root of this.standing().filter(({ mayBind, speculativeLevel }) => mayBind || speculativeLevel < 2)) {
      const needs = (root.run?.demands ?? [])
        .filter(({ urgency }) => (root.mayBind ? urgency : "optional") === stage.urgency)
        .map(({ need }) => need);
      // A function whose callers are about to be run has no use for anything else.
      const caller = stage.reach === "near" ? needs.find(({ kind }) => kind === "caller") : undefined;
      if (!caller || !this.meet(root, caller, stage.urgency) || !root.climb?.callers)
        this.meetAll(root, needs, stage, visited);
    }
  }

  /** An unknown value that another function stored hands the demand on to that function. */
  private meetAll(first: Root, needs: readonly Need[], stage: Stage, visited: Set<unknown>): void {
    const pending = needs.map((need) => ({ root: first, need }));
    for (const { root, need } of pending) {
      // Many values share one need, and those that lead elsewhere are the same whoever has them.
      const isShared = need.kind === "stored" || need.kind === "writers";
      if (isShared && visited.has(need)) continue;
      if (isShared) visited.add(need);
      if (need.kind === "stored" && !remember(this.tries, need, () => new Budget(precisionLimits.storedTries)).spend())
        continue;
      if (need.kind !== "stored") {
        if (reachOf(need) === stage.reach) this.meet(root, need, stage.urgency);
        if (
          need.kind === "writers" &&
          need.segments &&
          !need.isOuter &&
          this.held.has(root) &&
          this.state.isSearched(need.holder)
        )
          pending.push(...this.sequelsOf(need.segments, root).map((sequel) => ({ root, need: sequel })));
      } else {
        const entries = this.state.entriesAt(need.segments, need.file);
        for (const { root: id, value } of visited.has(entries) ? [] : entries) {
          const writer = this.roots.get(id);
          if (writer && value.kind === "unknown")
            pending.push(...value.needs.map((own) => ({ root: writer, need: own })));
        }
        visited.add(entries);
      }
    }
  }

  /** What a function would demand next, now that the writers of a location have run and left it unknown. */
  private sequelsOf(segments: readonly Segment[], { callable }: Root): Need[] {
    const file = callable.place.source.path;
    if (this.state.entriesAt(segments, file).some(({ value }) => value.kind !== "unknown" && value.kind !== "null"))
      return [];
    const outer = segments.find(({ holder }) => !this.state.isSearched(holder));
    const stored: Need = { kind: "stored", segments, file };
    return outer ? [stored, { kind: "writers", holder: outer.holder, isOuter: true, segments }] : [stored];
  }

  /** Whether anything was done about it now. */
  private meet(root: Root, need: Need, urgency: Urgency): boolean {
    const subject =
      need.kind === "writers"
        ? this.state.holderId(need.holder)
        : need.kind === "call"
          ? need.callable.family
          : need.kind === "statement"
            ? placeKey(need.statement.place)
            : "";
    const key = `${urgency} ${need.kind} ${subject}`;
    if (root.isAbandoned || root.served.has(key) || root.served.has(`required ${need.kind} ${subject}`)) return false;
    root.served.add(key);
    const isCostly = (root.run?.steps ?? 0) > precisionLimits.wrapperSteps.most && need.kind !== "writers";
    if (urgency === "optional" && (isCostly || this.optionalSteps.isExhausted)) return false;
    if ((urgency === "optional" || need.kind === "context") && this.hopefulSteps.isExhausted) return false;
    if (root.steps.isExhausted) {
      if (urgency === "required") root.gap = limitGap(root.steps.limit, root.callable.place);
      return false;
    }
    const speculativeLevel = root.speculativeLevel + Number(urgency === "optional" || need.kind === "context");
    switch (need.kind) {
      case "caller":
      case "context":
        this.climb(root, urgency, speculativeLevel);
        break;
      case "writers":
        if (speculativeLevel > tracingLimits.speculativeLevels.most + 1) return false;
        this.search(need.holder, root.level, speculativeLevel, need.isOuter ? "optional" : urgency);
        this.waiting.push({ root, segments: urgency === "optional" ? need.segments : undefined });
        break;
      case "call":
        if (
          (urgency === "optional" || !root.mayBind) &&
          lengthOf(this.program, need.callable) > precisionLimits.hopefulLength.most
        )
          return false;
        root.follows.add(need.callable.family);
        this.followedNames.add(need.callable.name);
        this.runAgain(root);
        break;
      case "statement":
        root.kept.add(need.statement);
        this.runAgain(root);
        break;
      case "subclasses":
        this.specialise(root, need.includesOwnClass);
        break;
      case "stored":
    }
    return true;
  }

  private follow({ family, name }: Callable): void {
    this.followedFamilies.add(family);
    this.followedNames.add(name);
  }

  /** A search that finds too many new functions is given up whole. */
  private bounded(search: Search, limit: Limit): Search {
    const fresh = search.callables.filter(({ id }) => !this.roots.has(id));
    return fresh.length > limit.most ? { callables: [], gap: limitGap(limit) } : search;
  }

  private search(holder: Holder, level: number, speculativeLevel: number, urgency: Urgency): void {
    const id = this.state.holderId(holder);
    if (this.state.isSearched(holder) || this.searching.has(id)) return;
    const writers = this.bounded(
      this.program.writersOf(holder),
      urgency === "optional" ? tracingLimits.optionalCallables : tracingLimits.writers,
    );
    for (const callable of writers.callables) this.add(callable, { level, speculativeLevel, mayBind: false });
    const name = holderName(holder);
    if (!this.soughtNames.has(name))
      for (const root of this.standing()) if (root.run?.skipped.has(name)) this.runAgain(root);
    this.soughtNames.add(name);
    this.searching.set(id, { holder, writers });
  }

  private climb(root: Root, urgency: Urgency, speculativeLevel: number): void {
    const { callable, level } = root;
    if (root.climb && (root.climb.isWrapper || urgency === "optional")) return;
    if (speculativeLevel > root.speculativeLevel && speculativeLevel > tracingLimits.speculativeLevels.most) return;
    // Each caller repeats the function's work, which a mere hope does not justify for a large one.
    const isDoubtful = speculativeLevel > 0 || level >= precisionLimits.thinLevels.most;
    if (
      (root.run?.inlinedSteps ?? 0) >
      (isDoubtful ? precisionLimits.speculativeSteps : precisionLimits.wrapperSteps).most
    )
      return;
    if ((root.run?.steps ?? 0) > precisionLimits.wrapperSteps.most && !isOnlyWrapper(root)) return;
    if (level >= tracingLimits.callerLevels.most) {
      root.climb = { urgency, isWrapper: false, callers: 0, gap: limitGap(tracingLimits.callerLevels, callable.place) };
      return;
    }
    const { callables, gap } = this.bounded(
      this.program.callersOf(
        callable,
        speculativeLevel > 0 || !root.mayBind || (isDoubtful && !isOnlyWrapper(root))
          ? tracingLimits.callerFiles
          : undefined,
      ),
      urgency === "optional" ? tracingLimits.optionalCallables : tracingLimits.functions,
    );
    const callers = callables.filter(({ id }) => id !== callable.id);
    const steps = root.run?.steps ?? 0;
    if (steps > precisionLimits.thinSteps.most && steps * callers.length > tracingLimits.stepsOfCallers.most) {
      root.climb = {
        urgency,
        isWrapper: false,
        callers: 0,
        gap: limitGap(tracingLimits.stepsOfCallers, callable.place),
      };
      return;
    }
    const isWrapper = urgency === "required" && (speculativeLevel === root.speculativeLevel || isOnlyWrapper(root));
    root.climb = { urgency, isWrapper, callers: callers.length, gap };
    if (callers.length === 0) return;
    this.follow(callable);
    // Callers that have inlined it already need not run again, but replace what it stores only in the next round.
    this.waiting.push({ root, segments: [] });
    if (isWrapper && root.run?.events.some(({ event, isFinal }) => !isFinal && event.kind !== "escape"))
      this.addWrapperName(callable);
    for (const caller of callers)
      this.add(caller, { level: level + 1, speculativeLevel, mayBind: urgency === "required" });
    for (const other of this.standing()) if (other.run?.skipped.has(callable.name)) this.runAgain(other);
  }

  private addWrapperName({ name, owner }: Callable): void {
    this.wrapperNames.add(name);
    this.hasOperatorWrapper ||= /^operator[^\w ]/.test(name);
    if (owner) this.wrapperMethods.add(name);
  }

  private specialise(root: Root, includesOwnClass: boolean): void {
    const { owner } = root.callable;
    if (!owner || root.exactClass) return;
    const classes = [...(includesOwnClass ? [owner] : []), ...this.program.subclassesOf(owner)];
    for (const type of classes) this.add(root.callable, root, type);
    root.isSpecialised = classes.length > 0;
  }
}
