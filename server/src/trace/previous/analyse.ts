// Finds the facts about one file's functions. Each is run by itself; where a run needs what a global or member holds, the
// functions that mention it are run too, and where it needs its arguments, its callers are. A function that another
// has followed is dropped in favour of that better informed run. This goes on until nothing new is learnt.
import type { CallSite, TracedRun } from "../../model/host-facts";
import { flowLimits } from "../../base/limits/flow";
import { type Unknown, unknown } from "../../base/unknown";
import { type Run, tracedRuns, isWhole } from "./facts";
import { entryFrame, start } from "./invoke";
import { Exhausted, Machine, type Surroundings, outOfSteps } from "./machine";
import type { Program, Routine } from "./program";
import { Stores } from "./stores";
import { type Holder, serialOf } from "./values";

// Past one of these, what a search would have told is unknown, as all that cannot be proved is.
const maxRounds = 24;
const maxSearches = 600;
const maxFilesForTransfers = 8;

export interface Outcome {
  readonly runs: readonly TracedRun[];
  /** The limit that left some of the calls unchecked, if one did. */
  readonly problem?: Unknown;
}

interface Entry {
  readonly routine: Routine;
  run?: Run;
  /** What the run read from other runs, to tell when it is out of date. */
  read: Map<string, string>;
  /** One of those that the analysis is about. */
  readonly isFirst: boolean;
  hasCallers?: "all" | "some";
}

class Analysis implements Surroundings {
  everStored: Stores = new Stores();
  /** Every function that could matter was read to its end. */
  private isComplete: boolean = true;
  private readonly entries: Map<Routine, Entry> = new Map();
  private readonly names: Set<string> = new Set();
  private readonly searched: Map<string, boolean> = new Map();
  private readonly holders: Set<string> = new Set();
  private routinesLeft: number = flowLimits.functions;
  /** Each search for a name reads every function of some files. */
  private searchesLeft: number = maxSearches;
  private stepsLeft: number = flowLimits.stepsPerFile;
  private reserveLeft: number = flowLimits.reserve;
  private limitPassed: string | undefined = undefined;

  constructor(
    readonly program: Program,
    private readonly path: string,
    private readonly apiWords: RegExp,
  ) {}

  /** What other files call is told by their own analyses, which see all that those calls depend on. */
  private readonly isOwn: (fact: { readonly site: CallSite }) => boolean = ({ site }) =>
    (site.apiCall ?? site.place).source.path === this.path;

  isRelevant(name: string): boolean {
    return this.names.has(name) || this.apiWords.test(name);
  }

  add(routines: readonly Routine[] | undefined, isFirst: boolean = false): boolean {
    const fresh = routines?.filter((routine) => !this.entries.has(routine));
    if (!fresh || (!isFirst && fresh.length > this.routinesLeft)) return false;
    if (!isFirst) this.routinesLeft -= fresh.length;
    for (const routine of fresh) {
      this.entries.set(routine, { routine, isFirst, read: new Map() });
      this.names.add(routine.name);
    }
    return true;
  }

  outcome(): Outcome {
    for (let round = 0; ; round++) {
      if (round === maxRounds || this.stepsLeft <= 0) {
        this.isComplete = false;
        break;
      }
      const stale = this.standing().filter((entry) => this.isStale(entry));
      if (stale.length === 0 && !this.addCallers()) break;
      for (const entry of stale)
        if (this.stepsLeft > 0 || (entry.isFirst && !entry.run && this.reserveLeft > 0)) entry.run = this.run(entry);
      if (this.bindsKernels()) this.addMentioners();
      this.gatherStores();
    }
    const standing = this.standing();
    const runs = tracedRuns(
      standing.flatMap(({ run, routine }) => (run ? [{ run, place: routine.place }] : [])),
      this.isComplete,
      this.isOwn,
    );
    const reason = this.limitPassed ?? this.limitOnCalls(standing);
    return { runs, problem: reason === undefined ? undefined : unknown(reason) };
  }

  /**
   * Steps that run out among the callers cost only what those would have told. It is a gap when a call that could have
   * been checked was not reached: one of the API's, or one of a wrapper through which kernels were traced.
   */
  private limitOnCalls(standing: readonly Entry[]): string | undefined {
    const wrapped = standing
      .flatMap(({ run }) => run?.machine.facts.bindings ?? [])
      .filter(({ site, kernels }) => kernels.length > 0 && site.apiCall && this.isOwn({ site }));
    const wrappers = [...new Set(wrapped.map(({ invocation }) => invocation.name))].filter((name) =>
      /^\w+$/.test(name),
    );
    const wrapperCall = new RegExp(String.raw`\b(?:${wrappers.join("|")})\b`);
    const losesCalls = ({ routine, run, isFirst }: Entry): boolean => {
      if (run && isWhole(run)) return false;
      if (isFirst && (!run || run.stoppedBy !== undefined || this.hasUntracedCall(run))) return true;
      return wrappers.length > 0 && routine.mayMatch(wrapperCall);
    };
    const loser = standing.find(losesCalls);
    return loser && (loser.run?.stoppedBy ?? outOfSteps);
  }

  private hasUntracedCall({ machine }: Run): boolean {
    return machine.facts.bindings.some((event) => event.kernels.length === 0 && this.isOwn(event));
  }

  /** Code that only makes kernels or copies data needs no more than its direct callers. The rest is its users' concern. */
  private bindsKernels(): boolean {
    return [...this.entries.values()].some(({ run, isFirst }) => {
      const facts = isFirst ? run?.machine.facts : undefined;
      return facts !== undefined && (facts.bindings.some(this.isOwn) || facts.launches.some(this.isOwn));
    });
  }

  private isStale({ run, read }: Entry): boolean {
    if (!run) return true;
    // Knowing more would only make it longer.
    if (!isWhole(run) && run.machine.facts.bindings.length === 0) return false;
    if ([...read].some(([key, seen]) => this.fingerprint(key, run.machine) !== seen)) return true;
    return run.irrelevant.some((name) => this.names.has(name));
  }

  private fingerprint(key: string, { memory }: Machine): string {
    return this.everStored.fingerprint(key, memory.reliedOn.has(key));
  }

  private run(entry: Entry): Run {
    const steps = Math.max(0, Math.min(flowLimits.stepsPerFunction, this.stepsLeft));
    // The functions that the analysis is about are read to their ends, whatever following calls has cost.
    const reserve = entry.isFirst ? this.reserveLeft : 0;
    const frame = entryFrame(entry.routine, `r${serialOf(entry.routine)}`);
    const machine = new Machine(this, frame, steps + reserve, reserve);
    let stoppedBy: string | undefined;
    try {
      start(machine);
    } catch (error) {
      if (!(error instanceof Exhausted)) throw error;
      stoppedBy = error.message;
    }
    const spent = steps + reserve - Math.max(0, machine.stepsLeft);
    this.stepsLeft -= Math.min(spent, steps);
    this.reserveLeft -= Math.max(0, spent - steps);
    entry.read = new Map([...machine.memory.consulted].map((key) => [key, this.fingerprint(key, machine)]));
    return { machine, stoppedBy, irrelevant: [...machine.passedOver].filter((name) => !this.names.has(name)) };
  }

  /** The entries that no other run has followed, and those that have callers which were not read. */
  private standing(): Entry[] {
    const followed = new Set<Routine>();
    for (const { routine, run } of this.entries.values()) {
      for (const callee of run?.machine.followed ?? []) {
        if (callee !== routine && !this.entries.get(callee)?.run?.machine.followed.has(routine)) followed.add(callee);
      }
    }
    return [...this.entries.values()].filter(
      ({ routine, hasCallers }) => !followed.has(routine) || hasCallers === "some",
    );
  }

  private gatherStores(): void {
    this.everStored = new Stores();
    for (const { run } of this.standing()) {
      for (const [key, value] of run?.machine.memory.stores.values ?? []) this.everStored.add(key, value);
    }
  }

  private addMentioners(): void {
    for (const { routine, run } of this.standing()) {
      for (const holder of run?.machine.memory.wanted ?? [])
        this.isComplete = this.search(holder, routine) && this.isComplete;
    }
  }

  /** Whether that brought in any function. */
  private addCallers(): boolean {
    const [before, bindsKernels] = [this.entries.size, this.bindsKernels()];
    for (const entry of [...this.entries.values()]) {
      const { routine, run } = entry;
      if (entry.hasCallers || !run) continue;
      const isSetter = [...run.machine.memory.setByCaller].some((name) => this.holders.has(name));
      if (!run.machine.facts.needsCallers && !isSetter) continue;
      if (!bindsKernels && !(entry.isFirst && run.machine.facts.transfers.length > 0)) continue;
      const atMost = bindsKernels ? Infinity : maxFilesForTransfers;
      const callers = this.searchesLeft-- > 0 ? this.program.routinesCalling(routine, atMost) : undefined;
      entry.hasCallers = this.add(callers) ? "all" : "some";
      if (callers && entry.hasCallers === "some" && entry.isFirst && this.hasUntracedCall(run)) {
        this.limitPassed = `its calls depend on more than ${flowLimits.functions} other functions`;
      }
    }
    return this.entries.size > before;
  }

  private search(holder: Holder, near: Routine): boolean {
    const key = `${holder.name}@${(holder.place ?? near.place).source.path}`;
    this.holders.add(holder.name);
    const isFound =
      this.searched.get(key) ?? (this.searchesLeft-- > 0 && this.add(this.program.routinesMentioning(holder, near)));
    this.searched.set(key, isFound);
    return isFound;
  }
}

/** The facts about the API calls that are written in one file. */
export function analyse(program: Program, path: string, apiWords: RegExp): Outcome {
  const routines = program.routinesIn(path, apiWords);
  const analysis = new Analysis(program, path, apiWords);
  analysis.add(routines, true);
  return analysis.outcome();
}
