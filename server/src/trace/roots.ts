// The functions that are run by themselves. A root that needed its callers is a wrapper: once they have inlined it, their
// better informed runs supersede its own.
import type { Budget } from "../base/budget";
import { distinctBy } from "../base/collections";
import { gapKey, type Gap } from "../base/gap";
import type { HostEvent, TracedRun } from "../model/host-facts";
import type { Export } from "./exports";
import type { Urgency } from "./library";
import type { RecordedEvent } from "./machine";
import type { Run, Start } from "./run";

export interface Origin extends Pick<Start, "mayBind" | "speculativeLevel"> {
  /** How many levels of callers lie between it and a call of the API. */
  readonly level: number;
}

export interface Climb {
  readonly urgency: Urgency;
  /** It cannot do without its callers. Otherwise they were only a hope. */
  readonly isWrapper: boolean;
  /** Its callers are run on the smaller budget, and may be given up. */
  readonly isSpeculative?: boolean;
  readonly callers: number;
  readonly isMentioned?: boolean;
  readonly gap?: Gap;
}

export interface Root extends Start, Origin {
  run?: Run;
  runs: number;
  /** Of all its runs while it was speculative. */
  hopedSteps: number;
  readonly steps: Budget;
  /** The run whose exports are in the shared state, and which of them are. */
  published?: { readonly run: Run | undefined; readonly kind: "all" | "own" | "none" };
  /** What each of its runs read of the shared state, since all that is required was first done. */
  readonly readings: string[];
  /** The needs that were met, or found not to be meetable. */
  readonly served: Set<string>;
  /** A required need has been met since its last run. */
  awaitsAnswers?: boolean;
  /** What became of the search for its callers, if there was one. */
  climb?: Climb;
  /** It was speculative and reached a limit. It is not run again, and only what it settled counts. */
  isAbandoned?: boolean;
  /** It has been replaced by a root for each subclass. */
  isSpecialised?: boolean;
  /** A limit that kept one of its needs from being met. */
  gap?: Gap;
  /** The limit that kept it from running again, so that it may bind more than its last run shows. */
  outdated?: Gap;
}

export function stepsOf({ run }: Root): number {
  return run?.steps ?? 0;
}

/** It settles nothing about a kernel by itself. */
export function isOnlyWrapper({ run }: Root): boolean {
  return !run?.events.some(({ event, isFinal }) => isFinal && "kernel" in event);
}

/** Its stores keep changing what it reads, and it is back at what an earlier run read. */
export function goesInCircles({ readings }: Root): boolean {
  const [latest, previous] = [readings.at(-1), readings.at(-2)];
  return latest !== previous && readings.slice(0, -2).some((earlier) => earlier === latest);
}

/** A wrapper that nothing calls. */
export function isUncalled(root: Root): boolean {
  const { climb } = root;
  return climb?.isWrapper === true && climb.callers === 0 && !climb.gap && isOnlyWrapper(root);
}

export function dependsOnCaller({ value, origin }: Export): boolean {
  return value.kind === "unknown" || (value.kind === "handle" && value.takesKey === true && origin !== "global");
}

export function supersededOf(roots: readonly Root[]): Set<Root> {
  // A caller that was given up, or that passed the function by, does not stand in for it.
  const missed = new Set(
    roots
      .filter(({ isAbandoned }) => isAbandoned)
      .flatMap(({ run }) => [...(run?.followed ?? []), ...(run?.skipped ?? [])]),
  );
  const mayYield = ({ climb, callable }: Root): boolean =>
    climb !== undefined &&
    climb.callers > 0 &&
    !climb.gap &&
    !(climb.isSpeculative && (missed.has(callable.family) || missed.has(callable.name)));
  const followedBy = (standing: readonly Root[]): Set<string> =>
    new Set(standing.flatMap(({ run }) => (run && !run.gap ? [...run.followed] : [])));
  const keyOf = ({ callable }: Root): string => (callable.isGeneric ? callable.family : callable.id);
  const followedByAny = followedBy(roots);
  // Functions that only call each other must not both give way.
  const followed = followedBy(roots.filter((root) => !mayYield(root) || !followedByAny.has(keyOf(root))));
  // An overload that no caller chose is as unused as if its name were another.
  const isReplaced = (root: Root): boolean =>
    followed.has(keyOf(root)) || (root.climb?.isWrapper === true && followed.has(root.callable.family));
  return new Set(roots.filter((root) => root.isSpecialised === true || (mayYield(root) && isReplaced(root))));
}

/** What the rest of the trace has found since a root's last run. */
export interface Hindsight {
  readonly isSuperseded: boolean;
  /** All that any run has inlined. */
  readonly followed: ReadonlySet<string>;
  /** The limit that kept it from running again, on this host or at all. */
  readonly outdated?: Gap;
  /** Whether it skipped a function that is now known to bind for its callers. */
  readonly missedWrapper: boolean;
  /** The keys of the kernels that it took from a location which has been given others since. */
  readonly rivalled: ReadonlySet<string>;
}

/** A root that could not run again may bind more to its own kernels, and to any other only through a wrapper. */
function escapesOf(run: Run, events: readonly HostEvent[], hindsight: Hindsight): HostEvent[] {
  const { outdated } = hindsight;
  if (run.unfinished) return [{ kind: "escape", gap: run.unfinished }];
  const kernels = events.flatMap((event) => (event.kind === "binding" ? [event.kernel] : []));
  if (!outdated || hindsight.isSuperseded || kernels.length === 0) return [];
  const concerned = hindsight.missedWrapper ? [undefined] : distinctBy(kernels, (kernel) => kernel?.key);
  return concerned.map((kernel) => ({ kind: "escape", kernel, gap: outdated }));
}

export function tracedRunOf(root: Root, run: Run, hindsight: Hindsight): TracedRun {
  const { isSuperseded, followed, rivalled } = hindsight;
  const isReplaced = ({ closure }: RecordedEvent): boolean =>
    !root.mayBind ||
    root.isAbandoned === true ||
    (isSuperseded && root.climb?.urgency !== "optional") ||
    (closure !== undefined && followed.has(closure));
  const kept = run.events.filter((one) => one.isFinal || !isReplaced(one));
  // A launch without the bindings before it would seem to lack them.
  const lacksBindings = run.events.some((one) => one.event.kind === "binding" && !one.isFinal && isReplaced(one));
  const events = kept.flatMap(({ event }): HostEvent | [] => {
    if (event.kind !== "binding" && event.kind !== "launch") return event;
    if (event.kind === "launch" && lacksBindings) return [];
    const isInDoubt = root.outdated && rivalled.has(event.kernel?.key ?? "");
    return isInDoubt ? { ...event, kernel: undefined, gap: root.outdated } : event;
  });
  if (root.mayBind && !root.isAbandoned) events.push(...escapesOf(run, events, hindsight));
  const gap = isSuperseded ? undefined : (root.climb?.urgency === "required" && root.climb.gap) || root.gap;
  // A kernel without a name is known by its gap, in every run.
  const unnamed = new Set(events.flatMap((event) => (event.kind === "creation" && event.gap ? gapKey(event.gap) : [])));
  const reachable = new Set([
    ...run.returned,
    ...run.exports.flatMap(({ value, origin }) => (value.kind === "handle" && origin !== "local" ? value.key : [])),
  ]);
  const made = events.flatMap((event) =>
    event.kind === "creation" ? (event.kernel?.key ?? []) : event.kind === "allocation" ? event.key : [],
  );
  return {
    id: root.id,
    place: root.callable.place,
    // The limit is the better reason for whatever stayed unknown.
    events: gap
      ? events.map((event) =>
          "gap" in event && event.gap && !unnamed.has(gapKey(event.gap)) ? { ...event, gap } : event,
        )
      : events,
    privateHandles: made.filter((key) => !reachable.has(key)),
    isUncalled: isUncalled(root),
    hasNoCallers: root.climb?.callers === 0 && !root.climb.gap && !root.climb.isMentioned,
    isUnordered: run.isUnordered,
  };
}
