// Decides which functions are run, and which calls they follow.
//
// It starts from each function that calls an API. A run demands what it lacks: its callers, the writers of a member, or
// that a call be followed. The scheduler meets those demands in rounds, cheapest and most necessary first, and runs a
// function again when what it read has changed, until nothing does. Each function has a budget of its own, so five hundred
// users of a wrapper cost five hundred times one.
import { Budget, limitGap, type Limit } from "../base/budget";
import type { Gap } from "../base/gap";
import { tracingLimits } from "../base/limits/tracing";
import type { TracedRun } from "../model/host-facts";
import type { Callable, Holder, Program, Search } from "../model/program";
import type { Type } from "../model/types";
import type { Library, Urgency } from "./library";
import type { Guidance } from "./machine";
import { holderName } from "./paths";
import { dependsOnCaller, isUncalled, supersededOf, tracedRunOf, type Origin, type Root, isOnlyWrapper } from "./roots";
import { runFrom, type RunContext } from "./run";
import { fingerprintAt } from "./shared-reader";
import { SharedState } from "./shared-state";
import { lastName } from "./types";
import type { Need } from "./values";

export interface Trace {
  readonly runs: readonly TracedRun[];
  /** What kept whole functions from being run. Any of them may have bound any kernel. */
  readonly gaps: readonly Gap[];
}

/** The order in which demands are met. A stage begins only when those before it have nothing left to do. */
const stages: readonly { readonly urgency: Urgency; readonly isLastResort: boolean }[] = [
  { urgency: "required", isLastResort: false },
  { urgency: "required", isLastResort: true },
  { urgency: "optional", isLastResort: false },
  { urgency: "optional", isLastResort: true },
];

export class Scheduler implements Guidance {
  private readonly state: SharedState;
  private readonly roots: Map<string, Root> = new Map();
  private readonly queue: Set<Root> = new Set();
  private superseded: ReadonlySet<Root> = new Set();
  private readonly followedFamilies: Set<string> = new Set();
  private readonly followedNames: Set<string> = new Set();
  private readonly wrapperNames: Set<string> = new Set();
  private readonly entryNames: ReadonlySet<string>;
  /** The variables and members in which something that leads to the API is kept for calling. */
  private readonly aliases: Set<string> = new Set();
  /** The holders whose writers are queued. They count as searched once those have run. */
  private readonly searching: Map<string, { readonly holder: Holder; readonly gap?: Gap }> = new Map();
  /** The roots that demanded writers, and run again after them. */
  private readonly waiting: Set<Root> = new Set();
  private readonly steps: Budget = new Budget(tracingLimits.stepsPerProgram);
  private readonly optionalSteps: Budget = new Budget(tracingLimits.optionalSteps);
  /** All that is required has been done once. */
  private isSpeculating: boolean = false;
  private readonly gaps: Map<string, Gap> = new Map();

  /** `checkpoint` is called between runs, and may throw to give the trace up. */
  constructor(
    private readonly program: Program,
    private readonly libraries: readonly Library[],
    private readonly checkpoint: () => void,
    private readonly hasNamesakes: (name: string) => boolean,
  ) {
    this.state = new SharedState(program);
    this.entryNames = new Set(libraries.flatMap(({ entryNames = [] }) => entryNames));
  }

  isFollowed({ family }: Callable): boolean {
    return this.followedFamilies.has(family);
  }

  isFollowedName(name: string): boolean {
    return this.followedNames.has(name);
  }

  isWrapperName(name: string): boolean {
    return this.wrapperNames.has(name);
  }

  isAlias(name: string): boolean {
    return this.aliases.has(name);
  }

  trace(): Trace {
    this.addEntries([...this.entryNames]);
    const rounds = new Budget(tracingLimits.rounds);
    while (this.queue.size + this.waiting.size > 0) {
      if (!rounds.spend()) this.noteGap(limitGap(rounds.limit));
      if (this.steps.isExhausted) this.noteGap(limitGap(this.steps.limit));
      if (rounds.isExhausted || this.steps.isExhausted) break;
      this.runQueue();
      this.publish();
      for (const stage of stages) {
        if (stage !== stages[0] && this.queue.size + this.waiting.size > 0) break;
        this.isSpeculating ||= stage.urgency === "optional";
        this.meetDemands(stage.urgency, stage.isLastResort);
      }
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
    const { libraries, state, checkpoint, hasNamesakes } = this;
    return { program, libraries, guidance: this, state, checkpoint, hasNamesakes };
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
        known.mayBind ||= mayBind;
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
        served: new Set(),
      };
      this.roots.set(id, root);
      this.queue.add(root);
    }
  }

  private runQueue(): void {
    for (const root of this.queue) {
      if (this.steps.isExhausted) return;
      this.queue.delete(root);
      if (root.runs++ >= tracingLimits.runsPerFunction.most) {
        root.gap = limitGap(tracingLimits.runsPerFunction, root.callable.place);
        continue;
      }
      this.checkpoint();
      root.run = runFrom(root, this.contextOn(this.program));
      this.steps.spend(root.run.steps);
      if (this.isSpeculating) this.optionalSteps.spend(root.run.steps);
    }
  }

  private standing(): Root[] {
    return [...this.roots.values()].filter((root) => !this.superseded.has(root));
  }

  /** Makes the latest runs' exports the shared state, and queues the functions that read something else. */
  private publish(): void {
    const { state } = this;
    this.superseded = supersededOf([...this.roots.values()]);
    const standing = this.standing();
    // A function that nothing calls still sets things up, but what its caller would have given it is no rival value.
    const entries = standing.flatMap((root) =>
      (root.run?.exports ?? [])
        .filter((one) => !isUncalled(root) || !dependsOnCaller(one))
        .map((one) => ({ ...one, root: root.id, file: root.callable.place.source.path })),
    );
    state.replaceEntries(entries);
    for (const { holder, gap } of this.searching.values()) state.markSearched(holder, gap);
    this.searching.clear();
    for (const root of this.waiting) if (!this.superseded.has(root)) this.queue.add(root);
    this.waiting.clear();
    for (const entry of entries) {
      const root = state.isOutdated(entry) && state.isWanted(entry) && this.roots.get(entry.root);
      if (root && root.runs <= tracingLimits.runsPerFunction.most) this.queue.add(root);
    }
    for (const root of standing) {
      const file = root.callable.place.source.path;
      const isStale = root.run?.reads.some(
        ({ segments, fingerprint }) => fingerprintAt(state, segments, file) !== fingerprint,
      );
      if (isStale && root.runs <= tracingLimits.runsPerFunction.most) this.queue.add(root);
    }
    // A function of the API, a wrapper or a kernel that is kept in a variable is called under that variable's name.
    for (const { value, segments } of entries) {
      const name = value.kind === "symbol" ? lastName(value.path) : "";
      const isCallable =
        value.kind === "function" ||
        (value.kind === "handle" && value.isCallable === true) ||
        this.entryNames.has(name) ||
        this.wrapperNames.has(name);
      if (isCallable && segments[0]) this.addAlias(segments[0].holder);
    }
  }

  private addAlias(holder: Holder): void {
    const name = holderName(holder);
    if (this.aliases.has(name)) return;
    this.aliases.add(name);
    this.addEntries([name]);
    for (const root of this.standing())
      if (root.run?.skipped.has(name) || root.run?.skipped.has("")) this.queue.add(root);
  }

  private meetDemands(urgency: Urgency, isLastResort: boolean): void {
    for (const root of this.standing()) {
      const needs = root.run?.demands.filter((demand) => demand.urgency === urgency).map(({ need }) => need) ?? [];
      // A function whose callers are about to be run has no use for anything else.
      const caller = needs.find(({ kind }) => kind === "caller");
      if (caller && !isLastResort && this.meet(root, caller, urgency) && root.climb?.callers) continue;
      for (const need of needs) {
        const owner = need.kind === "elsewhere" ? this.roots.get(need.root) : root;
        const own = need.kind === "elsewhere" ? need.need : need;
        const isLate = own.kind === "context" || (own.kind === "writers" && own.isOuter === true);
        if (owner && !this.superseded.has(owner) && isLate === isLastResort) this.meet(owner, own, urgency);
      }
    }
  }

  /** Whether anything was done about it now. */
  private meet(root: Root, need: Need, urgency: Urgency): boolean {
    const subject =
      need.kind === "writers" ? this.state.holderId(need.holder) : need.kind === "call" ? need.callable.family : "";
    const key = `${urgency} ${need.kind} ${subject}`;
    if (root.served.has(key) || root.served.has(`required ${need.kind} ${subject}`)) return false;
    root.served.add(key);
    if (urgency === "optional" && this.optionalSteps.isExhausted) return false;
    const speculativeLevel = root.speculativeLevel + Number(urgency === "optional" || need.kind === "context");
    switch (need.kind) {
      case "caller":
      case "context":
        this.climb(root, urgency, speculativeLevel);
        break;
      case "writers":
        if (speculativeLevel > tracingLimits.speculativeLevels.most + 1) return false;
        this.search(need.holder, root.level, speculativeLevel, need.isOuter ? "optional" : urgency);
        this.waiting.add(root);
        break;
      case "call":
        this.follow(need.callable);
        this.queue.add(root);
        break;
      case "subclasses":
        this.specialise(root, need.includesOwnClass);
        break;
      case "elsewhere":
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
    const { callables, gap } = this.bounded(
      this.program.writersOf(holder),
      urgency === "optional" ? tracingLimits.optionalCallables : tracingLimits.writers,
    );
    for (const callable of callables) this.add(callable, { level, speculativeLevel, mayBind: false });
    this.searching.set(id, { holder, gap });
  }

  private climb(root: Root, urgency: Urgency, speculativeLevel: number): void {
    const { callable, level } = root;
    if (root.climb && (root.climb.urgency === "required" || urgency === "optional")) return;
    if (speculativeLevel > root.speculativeLevel && speculativeLevel > tracingLimits.speculativeLevels.most) return;
    if (level >= tracingLimits.callerLevels.most) {
      root.climb = { urgency, callers: 0, gap: limitGap(tracingLimits.callerLevels, callable.place) };
      return;
    }
    const { callables, gap } = this.bounded(
      this.program.callersOf(callable),
      urgency === "optional" ? tracingLimits.optionalCallables : tracingLimits.functions,
    );
    const callers = callables.filter(({ id }) => id !== callable.id);
    // Callers were only a hope, and the function's own run stands if there are none.
    const isWrapper = urgency === "required" && (speculativeLevel === root.speculativeLevel || isOnlyWrapper(root));
    root.climb = { urgency: isWrapper ? "required" : "optional", callers: callers.length, gap };
    if (callers.length === 0) return;
    this.follow(callable);
    if (isWrapper && root.run?.events.some(({ event, isFinal }) => !isFinal && event.kind !== "escape"))
      this.wrapperNames.add(callable.name);
    for (const caller of callers) this.add(caller, { level: level + 1, speculativeLevel, mayBind: isWrapper });
    for (const other of this.standing()) if (other.run?.skipped.has(callable.name)) this.queue.add(other);
  }

  private specialise(root: Root, includesOwnClass: boolean): void {
    const { owner } = root.callable;
    if (!owner || root.exactClass) return;
    const classes = [...(includesOwnClass ? [owner] : []), ...this.program.subclassesOf(owner)];
    for (const type of classes) this.add(root.callable, root, type);
    root.isSpecialised = classes.length > 0;
  }
}
