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

const limits = { rounds: 24, routines: 600, stepsPerRun: 300_000, steps: 3_000_000 } as const;

interface Entry {
  readonly routine: Routine;
  run?: Run;
  /** What the run read from other runs, to tell when it is out of date. */
  read: Map<string, string>;
  hasCallers?: "all" | "some";
}

class Analysis implements Surroundings {
  everStored: Stores = new Stores();
  /** Every function that could matter was read to its end. */
  private isComplete: boolean = true;
  private readonly entries: Map<Routine, Entry> = new Map();
  private readonly names: Set<string> = new Set();
  private readonly searched: Map<string, boolean> = new Map();
  private stepsLeft: number = limits.steps;

  constructor(readonly program: Program) {}

  isRelevant(name: string): boolean {
    return this.names.has(name);
  }

  add(routines: readonly Routine[] | undefined): boolean {
    const fresh = routines?.filter((routine) => !this.entries.has(routine));
    if (!fresh || this.entries.size + fresh.length > limits.routines) return false;
    for (const routine of fresh) {
      this.entries.set(routine, { routine, read: new Map() });
      this.names.add(routine.name);
    }
    return true;
  }

  facts(): HostFacts {
    for (let round = 0; ; round++) {
      const stale = [...this.entries.values()].filter((entry) => this.isStale(entry));
      if (round === limits.rounds || this.stepsLeft <= 0) this.isComplete = false;
      if (round === limits.rounds || this.stepsLeft <= 0 || (stale.length === 0 && !this.addCallers())) break;
      for (const entry of stale) entry.run = this.run(entry);
      this.addMentioners();
      this.gatherStores();
    }
    return collectFacts(
      this.standing().flatMap(({ run }) => run ?? []),
      this.isComplete,
    );
  }

  private isStale({ run, read }: Entry): boolean {
    if (!run) return true;
    if ([...read].some(([key, seen]) => this.everStored.fingerprint(key) !== seen)) return true;
    return run.irrelevant.some((name) => this.names.has(name));
  }

  private run(entry: Entry): Run {
    const steps = Math.min(limits.stepsPerRun, this.stepsLeft);
    const machine = new Machine(this, entryFrame(entry.routine, `r${serialOf(entry.routine)}`), steps);
    let isFinished = true;
    try {
      start(machine);
    } catch (error) {
      if (!(error instanceof Exhausted)) throw error;
      isFinished = false;
    }
    this.stepsLeft -= steps - machine.stepsLeft;
    entry.read = new Map([...machine.memory.consulted].map((key) => [key, this.everStored.fingerprint(key)]));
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
    const before = this.entries.size;
    for (const entry of [...this.entries.values()]) {
      const { routine, run } = entry;
      if (entry.hasCallers || !run?.machine.facts.needsCallers) continue;
      entry.hasCallers = this.add(this.program.routinesCalling(routine)) ? "all" : "some";
    }
    return this.entries.size > before;
  }

  private search(holder: Holder, near: Routine): boolean {
    const key = `${holder.name}@${(holder.place ?? near.place).source.path}`;
    let isFound = this.searched.get(key);
    if (isFound === undefined)
      this.searched.set(key, (isFound = this.add(this.program.routinesMentioning(holder, near))));
    return isFound;
  }
}

export function analyse(program: Program, routines: readonly Routine[]): HostFacts {
  const analysis = new Analysis(program);
  analysis.add(routines.slice(0, limits.routines));
  return analysis.facts();
}
