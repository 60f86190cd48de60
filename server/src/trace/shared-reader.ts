// One run's view of the shared state. It turns entries into values of that run, and remembers what it read, so that the
// scheduler can tell when the run is out of date.
import { anchorKey } from "../base/anchors";
import { distinctBy, groupBy, remember } from "../base/collections";
import type { Gap } from "../base/gap";
import { precisionLimits } from "../base/limits/tracing";
import { Frame } from "./frame";
import { isSamePlace, type Place } from "../base/source";
import { describeType } from "../model/describe";
import type { ValueMaker } from "./choices";
import { always } from "./guards";
import type { Heap } from "./heap";
import { holderName, looseStepKey, segmentKey, segmentsOf, type AccessPath, type Segment } from "./paths";
import type { SharedEntry, SharedState } from "./shared-state";
import { pointerType } from "./types";
import { keyOf, pointerTo, type Need, type UnknownValue, type Value } from "./values";

export interface SharedRead {
  readonly segments: readonly Segment[];
  readonly fingerprint: string;
}

function entryKey({ value }: SharedEntry): string {
  if (value.kind === "function")
    return [anchorKey(value.closure.place), ...value.captured.map((one) => keyOf(one.value))].join();
  if (value.kind === "reference") return `&${value.type ? describeType(value.type) : ""}:${value.alias?.key ?? ""}`;
  if (value.kind === "handle") return value.key + (value.variant ?? "");
  return value.kind === "unknown" ? "?" : keyOf(value);
}

function stepsKey(path: AccessPath | undefined): string {
  return path?.step ? stepsKey(path.parent) + looseStepKey(path.step) : "";
}

/** An unknown object or index has a new name in each run, so a function that stores what it read would never settle. */
function lastingKey(entry: SharedEntry): string {
  const { value } = entry;
  return value.kind === "reference" && value.alias ? `&${stepsKey(value.alias)}` : entryKey(entry);
}

/** One for each handle: its only variant, or else one that stands for any. */
function withOneVariant(entries: SharedEntry[]): SharedEntry[] {
  const keyed = ({ value }: SharedEntry): string[] => (value.kind === "handle" && value.variant ? [value.key] : []);
  const variants = groupBy(entries, keyed);
  if (variants.size === 0) return entries;
  const merged = entries.map((entry): SharedEntry => {
    const [first, other] = (entry.value.kind === "handle" && variants.get(entry.value.key)) || [];
    return first?.value.kind === "handle" && other
      ? { ...first, value: { ...first.value, variant: "" } }
      : (first ?? entry);
  });
  return distinctBy(merged, entryKey);
}

interface Stored {
  readonly entries: readonly SharedEntry[];
  /** How many numbers were left out, because numbers that keep changing, as a counter's do, give way to one unknown. */
  readonly changingNumbers: number;
}

const storedByAnswer: WeakMap<readonly SharedEntry[], Stored> = new WeakMap();

/** The distinct entries at a location. */
function storedAmong(all: readonly SharedEntry[]): Stored {
  return remember(storedByAnswer, all, () => storedIn(all));
}

function storedIn(all: readonly SharedEntry[]): Stored {
  const entries = withOneVariant(distinctBy(all, entryKey));
  const others = entries.filter(({ value }) => value.kind !== "number");
  const numbers = entries.length - others.length;
  const varies = numbers > precisionLimits.sharedNumbers.most || others.some(({ value }) => value.kind === "unknown");
  return varies ? { entries: others, changingNumbers: numbers } : { entries, changingNumbers: 0 };
}

/** A function that appends to a stored string is taken to do so once, and not to what it has made itself. */
function withoutOwnEndings(entries: readonly SharedEntry[], root: string, name: string): readonly SharedEntry[] {
  const texts = storedAmong(entries).entries.flatMap(({ value }) => (value.kind === "text" ? value : []));
  const leadsBack = (need: Need): boolean =>
    (need.kind === "writers" || need.kind === "stored") &&
    need.segments?.[0] !== undefined &&
    holderName(need.segments[0].holder) === name;
  const isMadeFromIt = ({ value }: SharedEntry): boolean =>
    value.kind === "text"
      ? texts.some(({ text, place }) => text.length < value.text.length && isSamePlace(place, value.place))
      : value.kind === "unknown" && !value.isForgotten && value.needs.some(leadsBack);
  const kept = texts.length === 0 ? entries : entries.filter((entry) => entry.root !== root || !isMadeFromIt(entry));
  return kept.length === entries.length ? entries : kept;
}

const choiceSizes: WeakMap<readonly SharedEntry[], ReadonlySet<number>> = new WeakMap();

/** Whether one function chooses among all the values for one location. Then no caller can tell which of them it holds. */
function isOneChoice(entries: readonly SharedEntry[], count: number): boolean {
  const sizes = remember(choiceSizes, entries, () => {
    const groups = groupBy(entries, ({ root, segments, isOverwritten }) =>
      isOverwritten ? [] : [`${root} ${segments.map(segmentKey).join()}`],
    );
    return new Set([...groups.values()].map((group) => new Set(group.map(entryKey)).size));
  });
  return sizes.has(count);
}

/** By the answer of the shared state, which many readers have in common. */
const fingerprints: WeakMap<readonly SharedEntry[], string> = new WeakMap();

export function fingerprintAt(state: SharedState, segments: readonly Segment[], file: string): string {
  const all = state.entriesAt(segments, file);
  return remember(fingerprints, all, () => {
    const { entries, changingNumbers } = storedAmong(all);
    return `${Math.min(changingNumbers, 2)} ${[...new Set(entries.map(lastingKey))].sort().join()}`;
  });
}

export class SharedReader {
  readonly reads: SharedRead[] = [];
  private readonly known: Map<string, Value> = new Map();

  constructor(
    private readonly state: SharedState,
    /** Of the function that the run started from. */
    private readonly place: Place,
    private readonly root: string,
  ) {}

  read(base: UnknownValue, path: AccessPath, heap: Heap, values: ValueMaker): Value {
    return remember(this.known, base.key, () => this.lookUp(base, path, heap, values));
  }

  private lookUp(base: UnknownValue, path: AccessPath, heap: Heap, values: ValueMaker): Value {
    const { state } = this;
    const segments = segmentsOf(path);
    const [innermost] = segments;
    if (!innermost) return base;
    const name = holderName(innermost.holder);
    const place = innermost.holder.kind === "global" ? innermost.holder.global.place : this.place;
    const gap = (reason: string): Gap => state.gapOf(innermost.holder) ?? { cause: "untraced-call", reason, place };
    const unsearched = segments.find(({ holder }) => !state.isSearched(holder));
    const needs: Need[] = [
      ...(unsearched
        ? [{ kind: "writers", holder: unsearched.holder, isOuter: unsearched !== innermost, segments } as const]
        : []),
      // Whoever stored the pointer to its object may tell which object that is.
      ...base.needs.filter(({ kind }) => kind === "stored"),
      { kind: "context" },
    ];
    const unknown: UnknownValue = { ...base, gap: gap(`the value of \`${name}\` is not known`), needs };
    if (unsearched === innermost) return { ...unknown, isPending: true };

    const file = this.place.source.path;
    this.reads.push({ segments, fingerprint: fingerprintAt(state, segments, file) });
    const all = state.entriesAt(segments, file);
    const { entries, changingNumbers } = storedAmong(withoutOwnEndings(all, this.root, name));
    const varies = changingNumbers > 0;
    const isCutShort = state.gapOf(innermost.holder) !== undefined;
    const usable = entries.filter(
      ({ value }) => value.kind !== "unknown" && (!isCutShort || value.kind === "handle" || value.kind === "reference"),
    );
    // A few of many buffers tell what the location holds, and an unknown value stands for the rest.
    const isMany =
      usable.length > precisionLimits.sharedHandles.most &&
      usable.every(({ value }) => value.kind !== "handle" || !value.isTracked) &&
      usable.some(({ value }) => value.kind === "handle");
    const hasRivals = usable.filter(({ value }) => value.kind === "reference").length > 1;
    const parts = (isMany ? usable.slice(0, precisionLimits.sharedHandles.most) : usable).map((entry) =>
      this.imported(entry, unknown, path, heap, hasRivals),
    );
    // What code outside the workspace may have stored, no caller can tell.
    const isDeadEnd = ({ value }: SharedEntry): boolean => value.kind === "unknown" && value.needs.length === 0;
    const leads = all.some(isDeadEnd) ? needs.filter(({ kind }) => kind !== "context") : needs;
    const stored = entries.find(({ value }) => value.kind === "unknown")?.value;
    const hasUnreadWriters = state.gapOf(innermost.holder)?.cause === "unread-input";
    if (stored || varies || isMany || hasUnreadWriters || parts.length === 0) {
      // A call that was skipped on the way may be what sets it for this very object.
      const skippedCalls = base.needs.filter(
        (need) => need.kind === "call" && state.maySet(need.callable, innermost.holder),
      );
      const reason = varies
        ? `\`${name}\` changes as the program runs`
        : `nothing in the workspace is seen to set \`${name}\``;
      const cause = stored?.kind === "unknown" && !varies ? stored.gap : gap(reason);
      // Two numbers stay two, whatever the unknown values beside them turn out to be.
      const elsewhere: Need[] = changingNumbers > 1 ? [] : [{ kind: "stored", segments, file }];
      parts.push({ ...unknown, gap: cause, needs: [...leads, ...skippedCalls, ...elsewhere] });
    }
    const [only] = parts;
    if (only?.kind === "unknown" && parts.length === 1) return only;
    const options = parts.map((value) => ({ guard: always, value }));
    if (parts.length > 1 && isOneChoice(all, parts.length)) return values.choose(options, { key: base.key, needs: [] });
    // Where only one handle is ever stored, it does not matter which object holds it.
    const [held, rival] = parts.filter(({ kind }) => kind !== "null");
    const isOnlyHandle = held?.kind === "handle" && !held.takesKey && !rival;
    const open = isOnlyHandle ? leads.filter(({ kind }) => kind === "context") : leads;
    return values.choose(options, { key: base.key, needs: open });
  }

  private imported(
    { value }: SharedEntry,
    unknown: UnknownValue,
    path: AccessPath,
    heap: Heap,
    hasRivals: boolean,
  ): Value {
    if (value.kind === "function") {
      const { closure, callable } = value;
      const self = callable.owner && {
        value: { ...unknown, key: `${unknown.key}:self`, path: { origin: "caller", key: unknown.key } } as const,
        type: pointerType(callable.owner),
      };
      const frame = new Frame(
        callable,
        undefined,
        unknown.key + value.captured.map((one) => keyOf(one.value)).join(),
        self,
      );
      frame.isDetached = true;
      for (const { local, type, value: held } of value.captured) {
        const cell = heap.allocateBefore(type);
        cell.initial = held;
        frame.variables.set(local, { cell, type });
      }
      return { kind: "closure", closure, frame };
    }
    if (value.kind !== "reference") return value;
    if (value.alias) return pointerTo(heap.at(value.alias, value.type, unknown.gap));
    const key = `${unknown.key}:${value.type ? describeType(value.type) : ""}`;
    // Pointers are told apart by their paths, so objects of several classes in one location need one each.
    const cell = heap.pointee({ ...unknown, key, path: hasRivals ? { ...path, key } : path }, value.type);
    return pointerTo(cell);
  }
}
