// Finds the functions that may tell what a root lacks, its callers or the writers of a member, and makes them roots.
import { limitGap, type Limit } from "../base/budget";
import { precisionLimits, tracingLimits } from "../base/limits/tracing";
import type { Holder, Search } from "../model/program";
import type { Agenda } from "./agenda";
import type { Urgency } from "./library";
import { holderName } from "./paths";
import { isOnlyWrapper, stepsOf, type Origin, type Root } from "./roots";

/** A search that finds too many new functions is given up whole. */
function bounded({ roots }: Agenda, search: Search, limit: Limit): Search {
  const fresh = search.callables.filter(({ id }) => !roots.has(id));
  return fresh.length > limit.most ? { callables: [], gap: limitGap(limit) } : search;
}

export function addWriters(agenda: Agenda, holder: Holder, origin: Origin, urgency: Urgency): void {
  const { state, program, guidance } = agenda.context;
  const id = state.holderId(holder);
  if (state.isSearched(holder) || agenda.searching.has(id)) return;
  const limit = urgency === "optional" ? tracingLimits.optionalCallables : tracingLimits.writers;
  const writers = bounded(agenda, program.writersOf(holder), limit);
  for (const callable of writers.callables) agenda.add(callable, origin);
  const name = holderName(holder);
  if (!guidance.soughtNames.has(name)) agenda.runAgainFor(name);
  guidance.soughtNames.add(name);
  agenda.searching.set(id, { holder, writers });
}

/** Each caller repeats the function's work, which is not worth it for a large one that is no mere wrapper. */
function isTooLarge(root: Root, isDoubtful: boolean): boolean {
  const { speculativeSteps, wrapperSteps } = precisionLimits;
  return (
    (root.run?.inlinedSteps ?? 0) > (isDoubtful ? speculativeSteps : wrapperSteps).most ||
    (stepsOf(root) > wrapperSteps.most && !isOnlyWrapper(root))
  );
}

export function addCallers(agenda: Agenda, root: Root, urgency: Urgency, speculativeLevel: number): void {
  const { program, guidance } = agenda.context;
  const { callable, level } = root;
  if (root.climb && (root.climb.isWrapper || urgency === "optional")) return;
  if (speculativeLevel > root.speculativeLevel && speculativeLevel > tracingLimits.speculativeLevels.most) return;
  const isDoubtful = speculativeLevel > 0 || level >= precisionLimits.thinLevels.most;
  if (isTooLarge(root, isDoubtful)) return;
  const stopAt = (limit: Limit): void => {
    root.climb = { urgency, isWrapper: false, callers: 0, gap: limitGap(limit, callable.place) };
  };
  if (level >= tracingLimits.callerLevels.most) return stopAt(tracingLimits.callerLevels);

  const isLikelyWrapper = speculativeLevel === 0 && root.mayBind && (!isDoubtful || isOnlyWrapper(root));
  const found = program.callersOf(callable, isLikelyWrapper ? undefined : tracingLimits.callerFiles);
  const limit = urgency === "optional" ? tracingLimits.optionalCallables : tracingLimits.functions;
  const { callables, gap } = bounded(agenda, found, limit);
  const callers = callables.filter(({ id }) => id !== callable.id);
  const isThin = stepsOf(root) <= precisionLimits.thinSteps.most;
  if (!isThin && stepsOf(root) * callers.length > tracingLimits.stepsOfCallers.most)
    return stopAt(tracingLimits.stepsOfCallers);

  const isWrapper = urgency === "required" && (speculativeLevel === root.speculativeLevel || isOnlyWrapper(root));
  root.climb = {
    urgency,
    isWrapper,
    isSpeculative: speculativeLevel > 0,
    callers: callers.length,
    gap,
    isMentioned: found.isMentioned,
  };
  if (callers.length === 0) return;
  guidance.followEverywhere(callable.family, speculativeLevel > 0 ? "optional" : urgency);
  guidance.followedNames.add(callable.name);
  // Callers that have inlined it already need not run again, but replace what it stores only in the next round.
  agenda.runLater(root, []);
  if (isWrapper && root.run?.events.some(({ event, isFinal }) => !isFinal && event.kind !== "escape"))
    guidance.addWrapper(callable);
  for (const caller of callers)
    agenda.add(caller, { level: level + 1, speculativeLevel, mayBind: urgency === "required" && root.mayBind });
  agenda.runAgainFor(callable.name);
}

export function addSubclasses(agenda: Agenda, root: Root, includesOwnClass: boolean): void {
  const { owner } = root.callable;
  if (!owner || root.exactClass) return;
  const classes = [...(includesOwnClass ? [owner] : []), ...agenda.context.program.subclassesOf(owner)];
  for (const type of classes) agenda.add(root.callable, root, type);
  root.isSpecialised = classes.length > 0;
}
