// Keeps a project's memo between processes: one entry in the store for each set of folders and settings.
import { remember } from "../../base/collections";
import type { Memo } from "../../base/memo";
import type { Node } from "../../base/memo-cells";
import type { CacheStore } from "../../base/platform";
import type { Configuration } from "../../builds/configuration";
import type { Files } from "../../index/files";
import type { Faults } from "../faults";
import type { HostTraces } from "../host-traces";
import { inputsOf, restoreSnapshot, takeSnapshot, type Digest, type Snapshot } from "./snapshot";

export interface CacheInputs {
  readonly memo: Memo;
  readonly containment: Pick<Faults, "isRepeatable">;
  readonly files: Pick<Files, "wantedFolders">;
  readonly configuration: Pick<Configuration, "settings">;
  readonly traces: Pick<HostTraces, "started">;
}

/** Reading up to so many changed files again at each run is less work than a new entry. */
const changesWorthSaving = 16;
/** Writing an entry takes up to so many times as long as taking one up, so work that took less is not worth it. */
const writingInRestores = 4;

/** Until when work is cheap beside that of taking up an entry, which began at `start` and has just ended. */
function cheapUntil(start: number): number {
  return start + (Date.now() - start) * (1 + writingInRestores);
}

/** The memo when it last agreed with the store. */
interface Agreement {
  readonly name: string;
  readonly costlyRuns: number;
  /** The time, as `Date.now` gives it, until which redoing what has been done since is cheaper than writing it. */
  readonly cheapUntil: number;
}

export class Cache {
  private stored: Agreement | undefined = undefined;
  private answeredAt: number | undefined = undefined;
  private readonly digests: WeakMap<object, string> = new WeakMap();

  constructor(
    private readonly inputs: CacheInputs,
    private readonly store: CacheStore,
  ) {}

  /** Whether there was an entry. */
  restore(): boolean {
    const snapshot = this.store.read(this.entryName()) as Snapshot | undefined;
    if (snapshot) this.takeUp(snapshot);
    return snapshot !== undefined;
  }

  /**
   * In steps, answers from the entry, unless that takes a trace or much other work. It leaves the memo empty, so all that
   * it does is done again.
   */
  *answer<T, Step>(query: () => T, step: Step, shouldPause: () => boolean): Generator<Step, T | undefined> {
    const { memo, traces } = this.inputs;
    const start = Date.now();
    const snapshot = this.store.read(this.entryName()) as Snapshot | undefined;
    if (!snapshot) return undefined;
    for (const input of inputsOf(memo, snapshot)) {
      this.digest(input.get());
      yield step;
    }
    const [{ costlyRuns }, { started }] = [memo, traces];
    let [answer, isPaused]: [T | undefined, boolean] = [undefined, false];
    memo.forget();
    try {
      this.takeUp(snapshot);
      const deadline = cheapUntil(start);
      const isTooMuch = (): boolean =>
        traces.started > started || (memo.costlyRuns > costlyRuns && Date.now() > deadline);
      memo.unlessInterrupted(
        () => (answer = query()),
        () => (isPaused = shouldPause()) || isTooMuch(),
      );
    } finally {
      memo.forget();
    }
    // A scan that is dropped here leaves the question to the next.
    if (isPaused) yield step;
    this.answeredAt = answer === undefined ? undefined : memo.revision;
    return answer;
  }

  /** Whether `answer` gave one, and nothing has changed since. */
  get answerHolds(): boolean {
    return this.answeredAt === this.inputs.memo.revision;
  }

  /** Saves what the queries rest on, unless the store has nearly all of it. */
  save(queries: () => unknown): void {
    const [{ memo }, name] = [this.inputs, this.entryName()];
    const roots: Node[] = [];
    memo.track(queries, roots);
    const { costlyRuns } = memo;
    const { stored } = this;
    const isStored =
      stored?.name === name && (stored.costlyRuns === costlyRuns || this.answerHolds || Date.now() < stored.cheapUntil);
    if (isStored || !this.inputs.containment.isRepeatable) return;
    this.store.write(name, takeSnapshot(memo, roots, this.digest));
    this.stored = { name, costlyRuns, cheapUntil: 0 };
  }

  private takeUp(snapshot: Snapshot): void {
    const { memo } = this.inputs;
    const start = Date.now();
    const changes = restoreSnapshot(memo, snapshot, this.digest);
    if (changes <= changesWorthSaving)
      this.stored = { name: this.entryName(), costlyRuns: memo.costlyRuns, cheapUntil: cheapUntil(start) };
  }

  /** Open files outside the workspace bring in their folders' configs, which no input records. */
  private entryName(): string {
    const { files, configuration } = this.inputs;
    return JSON.stringify([files.wantedFolders(), configuration.settings.get()]);
  }

  private readonly digest: Digest = (value) => {
    if (typeof value !== "object" || value === null) return String(value);
    // A prefix to the text itself would copy it.
    return remember(this.digests, value, () =>
      "text" in value ? `text ${this.store.digest(String(value.text))}` : this.store.digest(JSON.stringify(value)),
    );
  };
}
