// Gives all runs one object for each handle, which holds what any of them knows about it.
import { best, distinctBy, groupBy } from "../../base/collections";
import { placeKey } from "../../base/source";
import type { Binding, HostEvent, KernelHandle, PartialBinding, TracedRun } from "../../model/host-facts";

export function outlineOf({ index, value }: Binding): PartialBinding {
  return { index, takes: value.kind === "memory" || value.kind === "data" ? value.kind : undefined };
}

function handleOf(event: HostEvent): KernelHandle | undefined {
  return "kernel" in event ? event.kernel : undefined;
}

function sourcesKey({ sources }: KernelHandle): string {
  return sources.map(({ fileName = "", place }) => placeKey(place) + fileName).join();
}

function distinct(outlines: readonly PartialBinding[]): PartialBinding[] {
  return distinctBy(outlines, ({ index, takes }) => `${index} ${takes}`);
}

/** Each starts at index 0. */
function listsAmong(outlines: readonly PartialBinding[]): PartialBinding[][] {
  const starts = [...outlines.keys()].filter((at) => outlines[at]?.index === 0 && outlines[at - 1]?.index !== 0);
  return starts.length > 1 ? starts.map((start, at) => distinct(outlines.slice(start, starts[at + 1]))) : [];
}

/** One for each program that it is made from. */
function versionsIn(events: readonly HostEvent[]): KernelHandle[] {
  // A call that may go several ways still tells that the kernel has that index.
  const outlines = events.flatMap((event): PartialBinding[] => {
    if (event.kind !== "binding" || event.among !== undefined) return [];
    return [event.alternatives === undefined ? outlineOf(event) : { index: event.index }];
  });
  const [shape, lists] = [distinct(outlines), listsAmong(outlines)];
  const handles = distinctBy(
    events.flatMap((event) => handleOf(event) ?? []),
    ({ sources }) => sources,
  );
  const binders = new Set(
    events.flatMap((one) => (one.kind === "binding" && !one.list ? one.site.place.source.path : [])),
  );
  return distinctBy(handles, sourcesKey).map((handle) => ({ ...handle, shape, lists, binders: [...binders] }));
}

/** One call may make a kernel of each of several programs. Those are different objects, and any other use may be of each. */
function withOwnKeys(runs: readonly TracedRun[]): readonly TracedRun[] {
  const told = runs.flatMap(({ events }) =>
    events.flatMap((event) => (handleOf(event)?.variant && handleOf(event)) || []),
  );
  const byKey = groupBy(
    distinctBy(told, ({ key, variant }) => `${key} ${variant}`),
    ({ key }) => [key],
  );
  const variants = new Map([...byKey].filter(([, all]) => all.length > 1));
  if (variants.size === 0) return runs;
  const own = (handle: KernelHandle): KernelHandle => ({ ...handle, key: `${handle.key} ${handle.variant}` });
  const rekeyed = (event: HostEvent): HostEvent[] => {
    const all = "kernel" in event && event.kernel && variants.get(event.kernel.key);
    if (!all || !event.kernel) return [event];
    if (event.kernel.variant) return [{ ...event, kernel: own(event.kernel) }];
    if (event.kind === "creation") return [];
    const isBlind = event.kind === "escape" || (event.kind === "binding" && event.index === undefined);
    return (isBlind ? all.map(own) : [{ ...event.kernel, isGuessed: true }]).map((kernel) => ({ ...event, kernel }));
  };
  return runs.map((run) => ({
    ...run,
    events: run.events.flatMap(rekeyed),
    privateHandles: run.privateHandles.flatMap((key) => variants.get(key)?.map((one) => own(one).key) ?? key),
  }));
}

/** A run that did not see where a kernel's program came from takes that from the runs that did, if they agree. */
export function withCommonHandles(traced: readonly TracedRun[]): TracedRun[] {
  const runs = withOwnKeys(traced);
  const byKey = groupBy(
    runs.flatMap(({ events }) => events),
    (event) => [handleOf(event)?.key ?? []].flat(),
  );
  const versions = new Map([...byKey].map(([key, events]) => [key, versionsIn(events)]));
  const common = (handle: KernelHandle): KernelHandle | undefined => {
    const all = versions.get(handle.key) ?? [];
    const told = all.filter(({ sources }) => sources.length > 0);
    const informed = best(told, ({ sources }) => Number(!sources[0]?.isOfRival));
    return informed.length === 1
      ? informed[0]
      : all.find((one) => all.length === 1 || sourcesKey(one) === sourcesKey(handle));
  };
  return runs.map((run) => ({
    ...run,
    events: run.events.map((event) =>
      "kernel" in event && event.kernel ? { ...event, kernel: common(event.kernel) } : event,
    ),
  }));
}
