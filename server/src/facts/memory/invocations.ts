// Meets each launch with the bindings that may be in force. Events have lost their branches, so these are all that its
// run has made since the launch before, or failing those the ones before that, or else any in the program.
import { addTo, groupBy, remember } from "../../base/collections";
import type { Binding, KernelHandle, TracedRun } from "../../model/host-facts";
import type { Invocation, MemoryFacts, Slot } from "../../model/memory";
import { candidatesOf, type MemoryObjects, objectsIn, spansIn } from "./objects";

type Slots = Map<number, Slot[]>;

function slotOf([first, ...others]: readonly [Binding, ...Binding[]], run: string, objects: MemoryObjects): Slot {
  const { site, holder, value, size } = first;
  const ways = [first, ...others].map((way) => way.value);
  const candidates = candidatesOf(
    ways.flatMap((way) => (way.kind === "memory" ? way.keys : [])),
    run,
    objects,
  );
  const isComplete = candidates.isComplete && ways.every((way) => way.kind === "memory" && way.keys.length > 0);
  const slot = { ...candidates, isComplete, site, holder };
  if (others.length > 0) return slot;
  if (value.kind === "data") return { ...slot, number: value.numbers?.length === 1 ? value.numbers[0] : undefined };
  const local = value.kind === "local" ? value : value.kind === "null" ? { bytes: size, size: site.size } : undefined;
  return local?.bytes ? { ...slot, local: { bytes: local.bytes, size: local.size } } : slot;
}

/** By the first event of each call. */
function slotsIn({ id, events }: TracedRun, objects: MemoryObjects): Map<Binding, Slot> {
  const bindings = events.filter((event) => event.kind === "binding");
  const calls = groupBy(bindings, (one) => [
    one.alternatives === undefined ? one : `${one.alternatives} ${one.kernel?.key} ${one.index}`,
  ]);
  const ways = groupBy(bindings, ({ alternatives }) => (alternatives === undefined ? [] : [alternatives]));
  // A call that may be for another kernel or index does not say what this parameter is given.
  const isOwn = ({ list, index, alternatives = "" }: Binding): boolean =>
    list === undefined && (ways.get(alternatives) ?? []).every((way) => way.index === index);
  return new Map(
    [...calls.values()].flatMap(([first, ...others]) => {
      if (!first) return [];
      const slot = slotOf([first, ...others], id, objects);
      return [[first, isOwn(first) ? slot : { ...slot, isComplete: false }] as const];
    }),
  );
}

export function memoryFactsOf(runs: readonly TracedRun[]): MemoryFacts {
  const objects = objectsIn(runs);
  const everywhere = new Map<string, { readonly handle: KernelHandle; readonly slots: Slots }>();
  const launches: Invocation[] = [];
  for (const run of runs) {
    const slots = slotsIn(run, objects);
    const [inForce, fresh] = [new Map<string, Slots>(), new Map<string, Slots>()];
    for (const event of run.events) {
      if ((event.kind !== "binding" && event.kind !== "launch") || !event.kernel) continue;
      const { kernel: handle, site } = event;
      const slot = event.kind === "binding" ? slots.get(event) : undefined;
      if (event.kind === "binding" && slot && event.index !== undefined) {
        addTo(
          remember(everywhere, handle.key, () => ({ handle, slots: new Map<number, Slot[]>() })).slots,
          event.index,
          slot,
        );
        addTo(
          remember(fresh, handle.key, (): Slots => new Map()),
          event.index,
          slot,
        );
      } else if (event.kind === "launch") {
        const own: Slots = new Map([...(inForce.get(handle.key) ?? []), ...(fresh.get(handle.key) ?? [])]);
        inForce.set(handle.key, own);
        fresh.delete(handle.key);
        const { global, local, alternatives } = event;
        if (alternatives === undefined)
          launches.push({ handle, site, run: run.id, global, local, slots: run.isUnordered ? new Map() : own });
      }
    }
  }
  const launched = new Set(launches.map(({ handle }) => handle.key));
  const bindings = [...everywhere.values()];
  const completed = (launch: Invocation): Invocation => ({
    ...launch,
    slots: new Map([...(everywhere.get(launch.handle.key)?.slots ?? []), ...launch.slots]),
  });
  return {
    spans: spansIn(runs, objects),
    invocations: [...launches.map(completed), ...bindings.filter(({ handle }) => !launched.has(handle.key))],
    bindings,
  };
}
