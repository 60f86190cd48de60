// Decides which functions are run, and which calls they follow.
//
// It starts from each function that calls an API. A run demands what it lacks: its callers, the writers of a member, or
// that a call be followed. The scheduler meets those demands in rounds, cheapest and most necessary first, and runs a
// function again when what it read has changed, until nothing does. Each function has a budget of its own, so five hundred
// users of a wrapper cost five hundred times one.
import { Budget, limitGap } from "../base/budget";
import type { Gap } from "../base/gap";
import { tracingLimits } from "../base/limits/tracing";
import type { TracedRun } from "../model/host-facts";
import type { Program } from "../model/program";
import type { HostSet } from "../model/targets";
import { Agenda } from "./agenda";
import { Demands, type Stage } from "./demands";
import { Guidance } from "./guidance";
import type { Library } from "./library";
import { tracedRunOf, type Root } from "./roots";
import { runFrom } from "./run";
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

/** A function that is run only for what it stores makes no call on any host. */
function differencesOf({ run, mayBind }: Root): HostSet {
  return run && (mayBind || run.events.length > 0) ? run.differsOn : 0;
}

export class Scheduler {
  private readonly agenda: Agenda;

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
  }

  trace(): Trace {
    const { agenda } = this;
    const [demands, rounds] = [new Demands(agenda), new Budget(tracingLimits.rounds)];
    agenda.addEntries([...agenda.context.guidance.entryNames]);
    while (!agenda.isIdle) {
      rounds.spend();
      const exhausted = [rounds, agenda.steps].find(({ isExhausted }) => isExhausted);
      if (exhausted) {
        agenda.noteGap(limitGap(exhausted.limit));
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
    return this.outcome(agenda.context.program, 0);
  }

  /** The trace as another platform's compiler reads the code. Only the functions that may differ are run again. */
  outcome(program: Program, host: HostSet): Trace {
    const { context, roots, superseded, gaps } = this.agenda;
    const followed = new Set(this.agenda.standing().flatMap(({ run }) => [...(run?.followed ?? [])]));
    const runs = [...roots.values()].flatMap((root) => {
      const isSuperseded = superseded.has(root);
      const mayDiffer = (differencesOf(root) & host) !== 0 && !isSuperseded && !root.isAbandoned;
      const run = mayDiffer ? runFrom(root, { ...context, program }) : root.run;
      return run && (run.events.length > 0 || run.unfinished) ? tracedRunOf(root, run, isSuperseded, followed) : [];
    });
    return { runs, gaps: [...gaps.values()] };
  }

  get differsOn(): HostSet {
    return this.agenda.standing().reduce((hosts, root) => hosts | differencesOf(root), 0);
  }
}
