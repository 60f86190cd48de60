// Finds the facts about some functions. Each is run by itself; where a run needs what a global or member holds, the
// functions that mention it are run too, and where it needs its arguments, its callers are. A function that another
// has followed is dropped in favour of that better informed run. This goes on until nothing new is learnt.
import type { HostFacts } from "../../model/bindings";
import { type Run, collectFacts } from "./facts";
import { entryFrame, start } from "./invoke";
import { Exhausted, Machine, type Surroundings } from "./machine";
import type { Program, Routine } from "./program";
import { Stores } from "./stores";
import { type Holder, serialOf } from "./values";

const limits = {
  rounds: 24,
  filesForTransfers: 8,
  routines: 600,
  searches: 600,
  stepsPerRun: 100_000,
  steps: 300_000,
} as const;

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
  private routinesLeft: number = limits.routines;
  /** Each search for a name reads every function of some files. */
  private searchesLeft: number = limits.searches;
  private stepsLeft: number = limits.steps;

  constructor(
    readonly program: Program,
    private readonly apiWords: RegExp | undefined,
  ) {}

  isRelevant(name: string): boolean {
    return this.names.has(name) || this.apiWords?.test(name) === true;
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

  facts(): HostFacts {
    for (let round = 0; ; round++) {
      const stale = this.standing().filter((entry) => this.isStale(entry));
      if (round === limits.rounds || this.stepsLeft <= 0) this.isComplete = false;
      if (round === limits.rounds || this.stepsLeft <= 0 || (stale.length === 0 && !this.addCallers())) break;
      for (const entry of stale) if (this.stepsLeft > 0 || (entry.isFirst && !entry.run)) entry.run = this.run(entry);
      if (this.bindsKernels()) this.addMentioners();
      this.gatherStores();
    }
    return collectFacts(
      this.standing().flatMap(({ run }) => run ?? []),
      this.isComplete,
    );
  }

  /** Code that only makes kernels or copies data needs no more than its direct callers. The rest is its users' concern. */
  private bindsKernels(): boolean {
    return [...this.entries.values()].some(({ run, isFirst }) => {
      const facts = isFirst ? run?.machine.facts : undefined;
      return facts !== undefined && facts.bindings.length + facts.launches.length > 0;
    });
  }

  private isStale({ run, read }: Entry): boolean {
    if (!run) return true;
    // Knowing more would only make it longer.
    if (!run.isFinished && run.machine.facts.bindings.length === 0) return false;
    if ([...read].some(([key, seen]) => this.fingerprint(key, run.machine) !== seen)) return true;
    return run.irrelevant.some((name) => this.names.has(name));
  }

  private fingerprint(key: string, { memory }: Machine): string {
    return this.everStored.fingerprint(key, memory.reliedOn.has(key));
  }

  private run(entry: Entry): Run {
    // The functions that the analysis is about are read whatever the others have cost.
    const steps = entry.isFirst && !entry.run ? limits.stepsPerRun : Math.min(limits.stepsPerRun, this.stepsLeft);
    const machine = new Machine(this, entryFrame(entry.routine, `r${serialOf(entry.routine)}`), steps);
    let isFinished = true;
    try {
      start(machine);
    } catch (error) {
      if (!(error instanceof Exhausted)) throw error;
      isFinished = false;
    }
    this.stepsLeft -= steps - machine.stepsLeft;
    entry.read = new Map([...machine.memory.consulted].map((key) => [key, this.fingerprint(key, machine)]));
    return { machine, isFinished, irrelevant: [...machine.passedOver].filter((name) => !this.names.has(name)) };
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
      const atMost = bindsKernels ? Infinity : limits.filesForTransfers;
      entry.hasCallers = this.addFound(() => this.program.routinesCalling(routine, atMost)) ? "all" : "some";
    }
    return this.entries.size > before;
  }

  private addFound(find: () => readonly Routine[] | undefined): boolean {
    return this.searchesLeft-- > 0 && this.add(find());
  }

  private search(holder: Holder, near: Routine): boolean {
    const key = `${holder.name}@${(holder.place ?? near.place).source.path}`;
    this.holders.add(holder.name);
    let isFound = this.searched.get(key);
    if (isFound === undefined)
      this.searched.set(key, (isFound = this.addFound(() => this.program.routinesMentioning(holder, near))));
    return isFound;
  }
}

export function analyse(program: Program, routines: readonly Routine[], apiWords?: RegExp): HostFacts {
  const analysis = new Analysis(program, apiWords);
  analysis.add(routines, true);
  return analysis.facts();
}
