// Puts the events of all runs together: each buffer with all that it was filled with, each launch with its bindings.
import type { Argument, Binding, DeviceBuffer, Elements, HostFacts, Launch } from "../../model/bindings";
import { addTo, countLeading, groupBy } from "../../base/collections";
import { over, sizeOf, soleSizeIn } from "../../model/quantity";
import { bigEndianBuffers } from "./byte-order";
import type { Machine } from "./machine";
import type { BindEvent, Bound, LaunchEvent } from "./recorder";
import { optionsOf } from "./values";

export interface Run {
  readonly machine: Machine;
  /** The limit that ended it early, if one did. */
  readonly stoppedBy?: string;
  /** The calls that were passed over because their functions were not known to matter. */
  readonly irrelevant: readonly string[];
}

/** A binding whose launch is not known is judged by so many of its kernel's launches. */
const maxLaunches = 8;
/** No kernel has more parameters, so the extra bindings are reported in any case. */
const maxIndices = 256;

/** It ran to its end, and had the steps to follow all that it wanted to. */
export function isWhole({ stoppedBy, machine }: Run): boolean {
  return stoppedBy === undefined && !machine.isHurried;
}

function collectBuffers(runs: readonly Run[]): Map<string, DeviceBuffer> {
  const contents = new Map<string, Elements[]>();
  for (const { machine } of runs) for (const [key, elements] of machine.facts.contents) addTo(contents, key, elements);
  const buffers = new Map<string, DeviceBuffer>();
  for (const { machine } of runs) {
    for (const [key, { place, bytes }] of machine.facts.buffers) {
      const type = soleSizeIn(bytes);
      const named: Elements[] =
        type && bytes ? [{ type, count: over(bytes, sizeOf(type)), evidence: "size", place }] : [];
      buffers.set(key, { place, bytes, contents: contents.get(key) ?? named });
    }
  }
  return buffers;
}

function argumentOf(bound: Bound, buffers: ReadonlyMap<string, DeviceBuffer>): Argument {
  if (bound.kind !== "buffer") return bound;
  const found = optionsOf(bound.handle).map((option) =>
    option.kind === "buffer" ? buffers.get(option.key) : undefined,
  );
  return { kind: "buffer", buffers: found.every((buffer) => buffer !== undefined) ? found : [] };
}

function byKernel<Event extends BindEvent | LaunchEvent>(events: readonly Event[]): Map<string, Event[]> {
  return groupBy(events, ({ kernels }) => kernels.map(({ key }) => key));
}

/** A wrapper that binds one index in several ways has chosen between them by something that was not followed. */
function contestedIn(bindings: readonly BindEvent[]): Set<BindEvent> {
  const byCall = groupBy(bindings, ({ invocation, site }) => (site.apiCall ? [invocation] : []));
  const groups = [...byCall.values()].flatMap((events) => [...groupBy(events, ({ index }) => [index]).values()]);
  return new Set(groups.filter((ways) => new Set(ways.map(({ site }) => site.apiCall)).size > 1).flat());
}

function collectBindings(runs: readonly Run[], buffers: ReadonlyMap<string, DeviceBuffer>): Binding[] {
  const allLaunches = byKernel(runs.flatMap(({ machine }) => machine.facts.launches));
  return runs.flatMap(({ machine: { facts } }) => {
    const ownLaunches = byKernel(facts.launches);
    const contested = contestedIn(facts.bindings);
    return facts.bindings.map((event, position): Binding => {
      const { site, kernels, index, size } = event;
      const key = kernels[0]?.key ?? "";
      const own = ownLaunches.get(key) ?? [];
      const next = own[countLeading(own, ({ bindsBefore }) => bindsBefore <= position)];
      const uses = next ? [next] : (allLaunches.get(key)?.slice(0, maxLaunches) ?? []);
      const workItems = uses.flatMap((launch) => launch.workItems ?? []);
      const isDoubtful = event.isDoubtful || contested.has(event);
      return { site, kernels, index, size, argument: argumentOf(event.argument, buffers), workItems, isDoubtful };
    });
  });
}

/** When an index of a kernel is first bound. The run is absent if several bind it. */
interface FirstBinding {
  readonly time: number;
  readonly run?: Run;
}

/** By kernel, then by index. An index that was not traced is undefined. */
function firstBindings(runs: readonly Run[]): Map<string, Map<number | undefined, FirstBinding>> {
  const firsts = new Map<string, Map<number | undefined, FirstBinding>>();
  for (const run of runs) {
    for (const { kernels, index, time } of run.machine.facts.bindings) {
      for (const { key } of kernels) {
        const byIndex = firsts.get(key) ?? new Map<number | undefined, FirstBinding>();
        const known = byIndex.get(index);
        if (known?.run !== run) firsts.set(key, byIndex.set(index, known ? { time } : { time, run }));
      }
    }
  }
  return firsts;
}

function bindsUntracedKernel({ machine }: Run): boolean {
  return machine.facts.bindings.some(({ kernels }) => kernels.length === 0);
}

function collectLaunches(runs: readonly Run[]): Launch[] {
  const published = new Set(runs.flatMap(({ machine }) => [...machine.memory.published]));
  const escaped = new Set(runs.flatMap(({ machine }) => [...machine.facts.escaped]));
  const holders = new Set(runs.flatMap(({ machine }) => [...machine.memory.wanted].map(({ name }) => name)));
  const isHolderUnread = runs.some(({ machine }) => [...machine.facts.unreadNames].some((name) => holders.has(name)));
  const isBlindAnywhere = isHolderUnread || runs.some(bindsUntracedKernel);
  const firsts = firstBindings(runs);
  return runs.flatMap((run) => {
    const isBlindHere = bindsUntracedKernel(run);
    return run.machine.facts.launches.flatMap(({ site, kernels, time }): Launch[] => {
      const [kernel, rival] = kernels;
      if (!kernel || rival || escaped.has(kernel.key)) return [];
      const isPublic = published.has(kernel.key);
      const byIndex = firsts.get(kernel.key);
      const isTraced = !byIndex || (!byIndex.has(undefined) && byIndex.size <= maxIndices);
      if ((isPublic ? isBlindAnywhere : isBlindHere) || !isTraced) return [];
      const anyOrder = isPublic || run.machine.facts.isOutOfOrder;
      const bound = new Set<number>();
      for (const [index = 0, first] of byIndex ?? []) {
        if (anyOrder || first.run !== run || first.time <= time) bound.add(index);
      }
      return [{ site, kernel, bound }];
    });
  });
}

/** Without `isComplete`, some function that may bind a kernel was not read. */
export function collectFacts(runs: readonly Run[], isComplete: boolean): HostFacts {
  const buffers = collectBuffers(runs);
  return {
    kernels: runs.flatMap(({ machine }) => machine.facts.kernels),
    bindings: collectBindings(runs, buffers),
    launches: isComplete && runs.every(isWhole) ? collectLaunches(runs) : [],
    transfers: runs.flatMap(({ machine }) => machine.facts.transfers),
    bigEndianBuffers: bigEndianBuffers(
      runs.flatMap(({ machine }) => machine.facts.byteEvents),
      (key) => buffers.get(key)?.place,
    ),
  };
}
