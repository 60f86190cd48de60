// Puts the events of all runs together: each buffer with all that it was filled with, each launch with its bindings.
import type { Argument, Binding, DeviceBuffer, Elements, HostFacts, Launch } from "../../model/bindings";
import { type Quantity, over, sizeOf } from "../../model/quantity";
import { bigEndianBuffers } from "./byte-order";
import type { Machine } from "./machine";
import type { BindEvent, Bound, LaunchEvent } from "./recorder";
import { optionsOf } from "./values";

export interface Run {
  readonly machine: Machine;
  readonly isFinished: boolean;
  /** The calls that were passed over because their functions were not known to matter. */
  readonly irrelevant: readonly string[];
}

function push<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

function collectBuffers(runs: readonly Run[]): Map<string, DeviceBuffer> {
  const contents = new Map<string, Elements[]>();
  for (const { machine } of runs) for (const [key, elements] of machine.facts.contents) push(contents, key, elements);
  const buffers = new Map<string, DeviceBuffer>();
  for (const { machine } of runs) {
    for (const [key, { place, bytes }] of machine.facts.buffers) {
      const [type] = bytes?.sizes.length === 1 ? bytes.sizes : [];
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

type Timed<Event> = readonly [Event, Run];

function byKernel<Event extends BindEvent | LaunchEvent>(
  runs: readonly Run[],
  eventsOf: (run: Run) => readonly Event[],
): Map<string, Timed<Event>[]> {
  const events = new Map<string, Timed<Event>[]>();
  for (const run of runs) {
    for (const event of eventsOf(run)) for (const { key } of event.kernels) push(events, key, [event, run] as const);
  }
  return events;
}

function collectBindings(runs: readonly Run[]): Binding[] {
  const buffers = collectBuffers(runs);
  const launches = byKernel(runs, (run) => run.machine.facts.launches);
  return runs.flatMap((run) => {
    const { bindings } = run.machine.facts;
    // A wrapper that binds one index in several ways has chosen between them by something that was not followed.
    const ways = new Map<object, BindEvent[]>();
    for (const event of bindings) push(ways, event.invocation, event);
    return bindings.map((event, position): Binding => {
      const { site, kernels, index, size } = event;
      const uses = launches.get(kernels[0]?.key ?? "") ?? [];
      const next = uses.find(([launch, where]) => where === run && launch.bindsBefore > position);
      const workItems: Quantity[] = (next ? [next] : uses.slice(0, 8)).flatMap(([launch]) => launch.workItems ?? []);
      const rivals = ways.get(event.invocation) ?? [];
      const isDoubtful =
        event.isDoubtful || rivals.some((rival) => rival.index === index && rival.site.apiCall !== site.apiCall);
      return { site, kernels, index, size, argument: argumentOf(event.argument, buffers), workItems, isDoubtful };
    });
  });
}

function collectLaunches(runs: readonly Run[]): Launch[] {
  const recorders = runs.map(({ machine }) => machine.facts);
  const published = new Set(runs.flatMap(({ machine }) => [...machine.memory.published]));
  const escaped = new Set(recorders.flatMap((facts) => [...facts.escaped]));
  const holders = new Set(runs.flatMap(({ machine }) => [...machine.memory.wanted].map(({ name }) => name)));
  const isBlind = recorders.some(
    (facts) =>
      facts.bindings.some(({ kernels }) => kernels.length === 0) ||
      [...facts.unreadNames].some((name) => holders.has(name)),
  );
  const bindings = byKernel(runs, (run) => run.machine.facts.bindings);
  return runs.flatMap((run) =>
    run.machine.facts.launches.flatMap(({ site, kernels, time }): Launch[] => {
      const [kernel] = kernels;
      if (!kernel || kernels.length > 1 || escaped.has(kernel.key)) return [];
      const isPublic = published.has(kernel.key);
      const isBlindHere = isPublic ? isBlind : run.machine.facts.bindings.some((event) => event.kernels.length === 0);
      const all = bindings.get(kernel.key) ?? [];
      if (isBlindHere || all.some(([{ index }]) => index === undefined)) return [];
      const anyOrder = isPublic || run.machine.facts.isOutOfOrder;
      const earlier = all.filter(([event, where]) => anyOrder || where !== run || event.time <= time);
      return [{ site, kernel, bound: new Set(earlier.flatMap(([{ index }]) => index ?? [])) }];
    }),
  );
}

/** Without `isComplete`, some function that may bind a kernel was not read. */
export function collectFacts(runs: readonly Run[], isComplete: boolean): HostFacts {
  return {
    kernels: runs.flatMap(({ machine }) => machine.facts.kernels),
    bindings: collectBindings(runs),
    launches: isComplete && runs.every(({ isFinished }) => isFinished) ? collectLaunches(runs) : [],
    transfers: runs.flatMap(({ machine }) => machine.facts.transfers),
    bigEndianBuffers: bigEndianBuffers(
      runs.flatMap(({ machine }) => machine.facts.byteEvents),
      (key) => runs.find(({ machine }) => machine.facts.buffers.has(key))?.machine.facts.buffers.get(key)?.place,
    ),
  };
}
