// Decides which functions are run, and which calls they follow.
//
// It starts from each function that calls an API. A run demands what it lacks: its callers, the writers of a member, or
// that a call be followed. The scheduler meets those demands in rounds, cheapest and most necessary first, and runs a
// function again when what it read has changed, until nothing does. Each function has a budget of its own, so five hundred
// users of a wrapper cost five hundred times one.
import { Budget, limitGap } from "../base/budget";
import { remember } from "../base/collections";
import type { Gap } from "../base/gap";
import { tracingLimits } from "../base/limits/tracing";
import type { Place } from "../base/source";
import type { TracedRun } from "../model/host-facts";
import type { Program } from "../model/program";
import type { HostSet } from "../model/targets";
import { Agenda } from "./agenda";
import { Demands, type Stage } from "./demands";
import { Guidance } from "./guidance";
import type { Library } from "./library";
import { stepsOf, tracedRunOf, type Hindsight, type Root } from "./roots";
import { runFrom, type Run } from "./run";
import { SharedState } from "./shared-state";

export interface Trace {
  readonly runs: readonly TracedRun[];
  /** What kept whole functions from being run. Any of them may have bound any kernel. */
  readonly gaps: readonly Gap[];
}

/** The order in which demands are met. A stage begins only when those before it have nothing left to do. */
const stages: readonly Stage[] = [
  { urgency: "required", reach: "near" },
  { urgency: "required", reach: "outer" },
  { urgency: "required", reach: "context" },
  { urgency: "optional", reach: "near" },
  { urgency: "optional", reach: "outer" },
];

/** A trace whose last runs have so many steps in all takes about a tenth of a second. */
const stepsPerKeystroke = 5_000;

/** A function that is run only for what it stores makes no call on any host. */
function differencesOf({ run, mayBind }: Root): HostSet {
  return run && (mayBind || run.events.length > 0) ? run.differsOn : 0;
}

export class Scheduler {
  private readonly agenda: Agenda;
  private readonly demands: Demands;
  /** For a run on the first host, what its function does on others. */
  private readonly onOtherHosts: WeakMap<Run, Map<HostSet, TracedRun | undefined>> = new WeakMap();

  /** `checkpoint` is called between runs, and may throw to give the trace up. */
  constructor(
    program: Program,
    libraries: readonly Library[],
    checkpoint: () => void,
    needsProgram: (name: string) => boolean,
  ) {
    const guidance = new Guidance(new Set(libraries.flatMap(({ entryNames = [] }) => entryNames)));
    this.agenda = new Agenda({
      program,
      libraries,
      guidance,
      state: new SharedState(program),
      checkpoint,
      needsProgram,
    });
    this.demands = new Demands(this.agenda);
  }

  trace(): Trace {
    this.agenda.addEntries([...this.agenda.context.guidance.entryNames]);
    this.settle();
    return this.outcome(this.agenda.context.program, 0);
  }

  /**
   * Goes on from where the trace ended, after edits inside its functions. What it has learnt stays, and no new entries are
   * sought. Gives nothing once its steps are used up.
   */
  resume(isEdited: (body: Place) => boolean): Trace | undefined {
    const { agenda } = this;
    const edited = new Set([...this.bodies()].filter(isEdited));
    for (const root of agenda.roots.values()) if (root.run?.bodies.some((body) => edited.has(body))) agenda.redo(root);
    this.settle();
    return agenda.steps.isExhausted ? undefined : this.outcome(agenda.context.program, 0);
  }

  /** Of the functions that the latest runs went through. */
  bodies(): Set<Place> {
    return new Set([...this.agenda.roots.values()].flatMap(({ run }) => run?.bodies ?? []));
  }

  /** Whether it takes too long to be done at each keystroke. */
  get isCostly(): boolean {
    const steps = [...this.agenda.roots.values()].reduce((sum, root) => sum + stepsOf(root), 0);
    return steps > stepsPerKeystroke;
  }

  private settle(): void {
    const { agenda, demands } = this;
    const rounds = new Budget(tracingLimits.rounds);
    while (!agenda.isIdle) {
      rounds.spend();
      const exhausted = [rounds, agenda.steps].find(({ isExhausted }) => isExhausted);
      if (exhausted) {
        agenda.giveUp(exhausted.limit);
        break;
      }
      agenda.runRound();
      for (const stage of stages) {
        if (stage !== stages[0] && !agenda.isIdle) break;
        agenda.isSpeculating ||= stage.urgency === "optional";
        demands.meetStage(stage);
        if (agenda.isIdle) agenda.refresh();
      }
      if (agenda.isIdle) agenda.release();
    }
    agenda.updateSuperseded();
  }

  /** The trace as another platform's compiler reads the code. Only the functions that may differ are run again. */
  outcome(program: Program, host: HostSet): Trace {
    const { context, roots, superseded, gaps } = this.agenda;
    const followed = new Set(this.agenda.standing().flatMap(({ run }) => [...(run?.followed ?? [])]));
    const steps = new Budget(tracingLimits.stepsOnOtherHost);
    const runs = [...roots.values()].flatMap((root) => {
      const mayDiffer = (differencesOf(root) & host) !== 0 && !superseded.has(root) && !root.isAbandoned;
      // One that is out of date would follow all that has been learnt since, and so be another run.
      const isPastLimit = mayDiffer && (root.outdated !== undefined || !steps.spend(stepsOf(root)));
      const outdated = root.outdated ?? (isPastLimit ? limitGap(steps.limit, root.callable.place) : undefined);
      const traced = (run: Run): TracedRun | undefined =>
        run.events.length > 0 || run.unfinished
          ? tracedRunOf(root, run, { ...this.hindsightOn(root), followed, outdated })
          : undefined;
      if (!root.run || !mayDiffer || isPastLimit) return (root.run && traced(root.run)) ?? [];
      const byHost = remember(this.onOtherHosts, root.run, () => new Map<HostSet, TracedRun | undefined>());
      return remember(byHost, host, () => traced(runFrom(root, { ...context, program }))) ?? [];
    });
    return { runs, gaps: [...gaps.values()] };
  }

  private hindsightOn(root: Root): Omit<Hindsight, "followed"> {
    const { agenda } = this;
    const { state, guidance } = agenda.context;
    const stale = root.outdated ? agenda.staleReadsOf(root) : [];
    const entries = stale.flatMap(({ segments }) => state.entriesAt(segments, root.callable.place.source.path));
    const skipped = root.outdated ? [...(root.run?.skipped ?? [])] : [];
    return {
      isSuperseded: agenda.superseded.has(root),
      missedWrapper: skipped.some((name) => name === "" || guidance.leadsToApi(name)),
      rivalled: new Set(entries.flatMap(({ value }) => (value.kind === "handle" && value.isTracked ? value.key : []))),
    };
  }

  get differsOn(): HostSet {
    return this.agenda.standing().reduce((hosts, root) => hosts | differencesOf(root), 0);
  }
}
