// Joins the runs of one program: each binding with its buffers and launches, each launch with what was bound by then.
// Nothing here reads a kernel. Every binding event ends up either traced or among the untraced ones.
import { addTo, countLeading, distinctBy, groupBy, remember } from "../../base/collections";
import { type Gap, gapKey } from "../../base/gap";
import { callLimits } from "../../base/limits/calls";
import type { Argument, Binding, BlindSpot, DeviceBuffer, HandleReach, HostCalls } from "../../model/bindings";
import type { Launch, Transfer } from "../../model/bindings";
import type * as Event from "../../model/host-facts";
import type { HostEvent, KernelHandle, TracedRun } from "../../model/host-facts";
import type { Quantity } from "../../model/quantity";
import type { Trace } from "../../trace";
import { memoryFactsOf } from "../memory/invocations";
import { bigEndianBuffersIn, buffersIn } from "./buffers";
import { outlineOf, withCommonHandles } from "./handles";

type Use = Event.Binding | Event.Launch;

/** By handle, then by index: for each run that binds it, the earliest time. */
type FirstBindings = Map<string, Map<number, Map<TracedRun, number>>>;

function isUse(event: HostEvent): event is Use {
  return event.kind === "binding" || event.kind === "launch";
}

function isTraced(use: Use): boolean {
  return use.kernel !== undefined && (use.kind === "launch" || use.index !== undefined);
}

function homeOf({ namePlace }: KernelHandle): string {
  return namePlace.source.path;
}

function handlesMadeIn(events: readonly HostEvent[]): Set<string> {
  return new Set(events.flatMap((event) => (event.kind === "creation" ? (event.kernel?.key ?? []) : [])));
}

function argumentOf(
  { value, site }: Event.Binding,
  run: TracedRun,
  buffers: ReadonlyMap<string, DeviceBuffer>,
): Argument {
  if (value.kind !== "memory") return value;
  const found = value.keys.map((key) => buffers.get(key));
  const traced = found.filter((buffer) => buffer !== undefined);
  if (traced.length > 0 && (traced.length === found.length || value.isKnownMember))
    return { kind: "buffer", buffers: traced, isTypeChecked: value.isTypeChecked };
  // Nothing in the workspace gives a type to a buffer that comes from outside it.
  if (value.isNull !== undefined || (value.isFromCaller && run.hasNoCallers && !found.some(Boolean)))
    return { kind: "buffer", buffers: [], isNull: value.isNull === "surely" };
  const gap = value.gap ?? {
    cause: "untraced-call",
    reason: "it is not known which memory object it is",
    place: site.place,
  };
  return { kind: "buffer", buffers: [], gap };
}

function launchesByHandle(events: readonly HostEvent[]): Map<string, Event.Launch[]> {
  const launches = events.filter((event) => event.kind === "launch");
  return groupBy(launches, ({ kernel }) => (kernel ? [kernel.key] : []));
}

function bindingsIn(runs: readonly TracedRun[], buffers: ReadonlyMap<string, DeviceBuffer>): Binding[] {
  const allLaunches = launchesByHandle(runs.flatMap(({ events }) => events));
  const sizesOf = (launches: readonly Event.Launch[]): Quantity[] =>
    launches.slice(0, callLimits.launchesOfOneBinding.most).flatMap(({ workItems }) => workItems ?? []);
  return runs.flatMap((run) => {
    const { events, isUncalled } = run;
    const made = handlesMadeIn(events);
    const ownLaunches = launchesByHandle(events);
    const positions = new Map(events.map((event, position) => [event, position]));
    return events.flatMap((event, position): Binding[] => {
      if (event.kind !== "binding" || !event.kernel || event.index === undefined) return [];
      if (event.value.kind === "unknown" && isUncalled && !made.has(event.kernel.key)) return [];
      const { site, kernel: handle, index, size } = event;
      const own = ownLaunches.get(handle.key) ?? [];
      const next = own[countLeading(own, (launch) => (positions.get(launch) ?? 0) < position)];
      const workItems = sizesOf(next ? [next] : (allLaunches.get(handle.key) ?? []));
      const argument = argumentOf(event, run, buffers);
      return [
        {
          run: run.id,
          site,
          handle,
          index,
          size,
          argument,
          workItems,
          alternatives: event.alternatives,
          among: event.among,
          list: event.list,
          branch: event.branch,
          isOfTemplate: event.isOfTemplate,
          mayBeForOthers: event.mayBeForOthers,
        },
      ];
    });
  });
}

function firstBindingsIn(runs: readonly TracedRun[]): FirstBindings {
  const firsts: FirstBindings = new Map();
  for (const run of runs) {
    for (const event of run.events) {
      if (event.kind !== "binding" || !event.kernel || event.index === undefined) continue;
      const byIndex = remember(firsts, event.kernel.key, () => new Map<number, Map<TracedRun, number>>());
      const byRun = remember(byIndex, event.index, () => new Map<TracedRun, number>());
      byRun.set(run, Math.min(event.time, byRun.get(run) ?? Infinity));
    }
  }
  return firsts;
}

/** A handle that outlives its run may have been bound by an earlier call of the same function, so order is no proof. */
function launchesIn(runs: readonly TracedRun[]): Launch[] {
  const firsts = firstBindingsIn(runs);
  const boundHandles = runs.flatMap(({ events }) =>
    events.flatMap((one) => (one.kind === "binding" && one.kernel) || []),
  );
  const namesakes = groupBy(new Set(boundHandles), ({ name }) => [name]);
  const inNamesakes = new Map<string, number[]>();
  const boundInNamesakes = (handle: KernelHandle): number[] =>
    remember(inNamesakes, `${handle.key} ${handle.isGuessed}`, () => {
      const others = (namesakes.get(handle.name) ?? []).filter(
        (other) => other.key !== handle.key && (other.isGuessed ?? handle.isGuessed),
      );
      return [...new Set(others.flatMap(({ key }) => [...(firsts.get(key)?.keys() ?? [])]))];
    });
  return runs.flatMap((run) => {
    const ordered = new Set(run.isUnordered ? [] : run.privateHandles);
    const made = handlesMadeIn(run.events);
    return run.events.flatMap((event): Launch[] => {
      if (event.kind !== "launch" || !event.kernel) return [];
      const { site, kernel: handle, alternatives, list, time, argumentCount } = event;
      if (argumentCount)
        return [{ site, handle, alternatives, list, bound: [...Array(argumentCount).keys()], isSelfContained: true }];
      const isBoundInTime = (byRun: ReadonlyMap<TracedRun, number>): boolean =>
        !ordered.has(handle.key) || (byRun.get(run) ?? -Infinity) <= time;
      const bound = [...(firsts.get(handle.key) ?? [])].flatMap(([index, byRun]) =>
        isBoundInTime(byRun) ? index : [],
      );
      const ownRun = made.has(handle.key) && firsts.get(handle.key)?.get(0)?.has(run) ? run.id : undefined;
      return [{ site, handle, alternatives, list, bound, ownRun, boundInNamesakes: boundInNamesakes(handle) }];
    });
  });
}

function handlesIn(runs: readonly TracedRun[]): HandleReach[] {
  const makers = groupBy(runs, ({ events }) => handlesMadeIn(events));
  const mentions = runs.flatMap(({ events }) =>
    events.flatMap((event) => (isUse(event) || event.kind === "creation" ? (event.kernel ? [event] : []) : [])),
  );
  return [...groupBy(mentions, ({ kernel }) => [kernel?.key ?? ""])].flatMap(([key, events]) => {
    const handles = [...new Set(events.flatMap(({ kernel }) => kernel ?? []))];
    const paths = [...new Set([...handles.map(homeOf), ...events.map(({ site }) => site.place.source.path)])];
    const owners = makers.get(key) ?? [];
    const isPrivate = owners.length > 0 && owners.every(({ privateHandles }) => privateHandles.includes(key));
    return handles.map((handle) => ({ handle, privateTo: isPrivate ? owners.map(({ id }) => id) : undefined, paths }));
  });
}

function gapOf({ gap, site }: Event.Binding | Event.KernelCreation): Gap {
  return gap ?? { cause: "untraced-call", reason: "the call's kernel or index is not known", place: site.place };
}

/** `unnamed` are the gaps of the handles that have no known name. Those are no other handles, so they hide nothing. */
function blindSpotsIn(run: TracedRun, unnamed: ReadonlySet<string>): BlindSpot[] {
  const spots: BlindSpot[] = [];
  const ofOneKernel = new Map<string, Event.Binding[]>();
  for (const event of run.events) {
    if (event.kind === "escape") {
      const { path } = (event.gap.place ?? run.place).source;
      spots.push({ gap: event.gap, run: run.id, path, handle: event.kernel, bindings: [{}] });
    } else if (event.kind === "binding" && !isTraced(event)) {
      const key = gapKey(gapOf(event));
      if (event.kernel || !unnamed.has(key)) addTo(ofOneKernel, `${event.kernel?.key} ${key}`, event);
    }
  }
  const launched = new Set<string | undefined>(run.events.flatMap((one) => (one.kind === "launch" && one.list) || []));
  for (const events of ofOneKernel.values()) {
    // One list may be the rest of another, so it takes all of them to tell which kernels they could be for.
    const bindings = distinctBy(events.map(outlineOf), ({ index, takes }) => `${index} ${takes}`);
    for (const [list, own] of groupBy(events, (event) => [event.list])) {
      const first = own[0] as Event.Binding;
      const { site, kernel: handle } = first;
      const isWhole = launched.has(list) && own.some(({ index }) => index === 0);
      const cause = gapOf(first);
      const gap = cause.place ? cause : { ...cause, place: site.place };
      spots.push({ gap, run: run.id, path: site.place.source.path, handle, list, isWhole, bindings });
    }
  }
  if (!run.isUncalled) return spots;
  const made = handlesMadeIn(run.events);
  return spots.flatMap((spot) => (spot.handle ? { ...spot, isUncalled: !made.has(spot.handle.key) } : []));
}

/** The uses of kernels without a name, each list with a handle of its own. */
function unnamedIn(runs: readonly TracedRun[], buffers: ReadonlyMap<string, DeviceBuffer>): HostCalls["unnamed"] {
  const named = runs.map((run) => ({
    ...run,
    events: run.events.flatMap((event) =>
      isUse(event) && !event.kernel && event.list !== undefined
        ? { ...event, kernel: { key: event.list, name: "", namePlace: event.site.place, sources: [] } }
        : [],
    ),
  }));
  return { bindings: bindingsIn(named, buffers), launches: launchesIn(named) };
}

function transfersIn(events: readonly HostEvent[]): Transfer[] {
  return events.flatMap((event): Transfer[] => {
    if (event.kind === "transfer") return [event];
    return event.kind === "allocation" ? [{ site: event.site, direction: "allocation", bytes: event.bytes }] : [];
  });
}

export function hostCallsOf(trace: Trace): HostCalls {
  const { gaps } = trace;
  const runs = withCommonHandles(trace.runs);
  const events = runs.flatMap((run) => run.events);
  const called = runs.filter(({ isUncalled }) => !isUncalled);
  const buffers = buffersIn(events);
  const handles = handlesIn(runs);
  // Where no kernel at all was traced, the callers of a wrapper that makes them are more likely unread than absent.
  const untracedCreations = (handles.length > 0 ? called : runs)
    .flatMap((run) => run.events.filter((event) => event.kind === "creation"))
    .flatMap((creation) => (creation.kernel ? [] : [{ site: creation.site, gap: gapOf(creation) }]));
  const unnamed = new Set(
    events.flatMap((event) => (event.kind === "creation" && !event.kernel ? gapKey(gapOf(event)) : [])),
  );
  return {
    gaps,
    handles,
    untracedCreations,
    bindings: bindingsIn(runs, buffers),
    untracedBindings: events.flatMap((event) => (event.kind === "binding" && !isTraced(event) ? [event.site] : [])),
    partlyTraced: events.flatMap((event) => (isUse(event) && !isTraced(event) ? (event.alternatives ?? []) : [])),
    blindSpots: runs.flatMap((run) => blindSpotsIn(run, unnamed)),
    launches: launchesIn(runs),
    unnamed: unnamedIn(called, buffers),
    // A creation that also copies is judged as the copy.
    transfers: transfersIn(events).sort(
      (a, b) => Number(a.direction === "allocation") - Number(b.direction === "allocation"),
    ),
    bigEndianBuffers: bigEndianBuffersIn(events, buffers),
    memory: memoryFactsOf(runs),
  };
}
