// Gives the events of all runs the form that facts/ reads.
import { groupBy } from "../../base/collections";
import type { Gap } from "../../base/gap";
import { type Place, placeKey } from "../../base/source";
import type { BoundValue, CallSite, HostEvent, TracedRun } from "../../model/host-facts";
import { withoutAliases } from "../../model/types";
import type { Machine } from "./machine";
import type { BindEvent, Bound } from "./recorder";
import { optionsOf } from "./values";

export interface Run {
  readonly machine: Machine;
  /** The limit that ended it early, if one did. */
  readonly stoppedBy?: string;
  /** The calls that were passed over because their functions were not known to matter. */
  readonly irrelevant: readonly string[];
}

/** It ran to its end, and had the steps to follow all that it wanted to. */
export function isWhole({ stoppedBy, machine }: Run): boolean {
  return stoppedBy === undefined && !machine.isHurried;
}

/** A wrapper that binds one index in several ways has chosen between them by something that was not followed. */
function contestedIn(bindings: readonly BindEvent[]): Set<BindEvent> {
  const byCall = groupBy(bindings, ({ invocation, site }) => (site.apiCall ? [invocation] : []));
  const groups = [...byCall.values()].flatMap((events) => [...groupBy(events, ({ index }) => [index]).values()]);
  return new Set(groups.filter((ways) => new Set(ways.map(({ site }) => site.apiCall)).size > 1).flat());
}

function siteAt(place: Place): CallSite {
  return { place, namePlace: place };
}

function gapAt(place: Place, reason: string): Gap {
  return { cause: "untraced-call", reason, place };
}

function valueOf(bound: Bound, place: Place): BoundValue {
  if (bound.kind === "unknown") return { kind: "unknown", gap: gapAt(place, "the value's type is not known") };
  if (bound.kind !== "buffer") return bound;
  return {
    kind: "memory",
    keys: optionsOf(bound.handle).map((option) => (option.kind === "buffer" ? option.key : "")),
  };
}

function usesIn({ machine: { facts } }: Run, id: string, isOwn: (fact: { site: CallSite }) => boolean): HostEvent[] {
  const contested = contestedIn(facts.bindings);
  const launchesAt = groupBy(facts.launches.filter(isOwn), ({ bindsBefore }) => [bindsBefore]);
  const launches = (position: number): HostEvent[] =>
    (launchesAt.get(position) ?? []).flatMap(({ site, kernels, time, workItems }, at) =>
      kernels.map((kernel): HostEvent => {
        const alternatives = kernels.length > 1 ? `${id} launch ${position} ${at}` : undefined;
        return { kind: "launch", site, kernel, time, workItems, alternatives };
      }),
    );
  const events = facts.bindings.flatMap((event, position): HostEvent[] => {
    const { site, kernels, index, time } = event;
    const isDoubtful = event.isDoubtful || contested.has(event);
    const value = valueOf(isDoubtful ? { kind: "unknown" } : event.argument, site.place);
    const gap = gapAt(site.place, kernels.length > 0 ? "the index is not known" : "the kernel is not known");
    const alternatives = kernels.length > 1 ? `${id} ${position}` : undefined;
    const size = isDoubtful ? undefined : event.size;
    const bindings = (kernels.length > 0 ? kernels : [undefined]).map((kernel): HostEvent =>
      isOwn(event)
        ? { kind: "binding", site, kernel, index, size, value, time, gap, alternatives }
        : { kind: "escape", kernel, gap },
    );
    return [...launches(position), ...bindings];
  });
  return [...events, ...launches(facts.bindings.length)];
}

function memoryIn({ machine: { facts } }: Run, isOwn: (fact: { site: CallSite }) => boolean): HostEvent[] {
  return [
    ...facts.transfers
      .filter(isOwn)
      .map(({ site, direction, pointee, bytes }): HostEvent =>
        direction === "allocation"
          ? { kind: "allocation", site, key: placeKey(site.place), bytes }
          : { kind: "transfer", site, direction, keys: [], pointee, bytes },
      ),
    ...[...facts.buffers].map(([key, { place, bytes }]): HostEvent => ({
      kind: "allocation",
      site: siteAt(place),
      key,
      bytes,
    })),
    ...facts.contents.flatMap(([key, { type, count, evidence, place }]): HostEvent[] => {
      const bare = withoutAliases(type);
      if (bare.kind === "pointer" || (bare.kind === "library" && bare.role !== "numbers")) return [];
      const direction = evidence === "download" ? evidence : "upload";
      return [{ kind: "transfer", site: siteAt(place), direction, keys: [key], pointee: type, count }];
    }),
    ...facts.byteEvents.map((event): HostEvent => {
      if (event.kind === "access") return { ...event, kind: "big-endian-access", hostKey: event.root };
      const direction = event.isUpload ? "upload" : "download";
      return {
        kind: "transfer",
        site: siteAt(event.place),
        direction,
        keys: [event.bufferKey ?? ""],
        hostKey: event.root,
      };
    }),
  ];
}

/** Without `isComplete`, some function that may bind a kernel was not read. */
export function tracedRuns(
  entries: readonly { readonly run: Run; readonly place: Place }[],
  isComplete: boolean,
  isOwn: (fact: { site: CallSite }) => boolean,
): TracedRun[] {
  const machines = entries.map(({ run }) => run.machine);
  const published = new Set(machines.flatMap(({ memory }) => [...memory.published]));
  const holders = new Set(machines.flatMap(({ memory }) => [...memory.wanted].map(({ name }) => name)));
  const isHolderUnread = machines.some(({ facts }) => [...facts.unreadNames].some((name) => holders.has(name)));
  const escaped = new Set(machines.flatMap(({ facts }) => [...facts.escaped]));
  const isCut = !isComplete || !entries.every(({ run }) => isWhole(run));
  const launched = new Set(
    machines.flatMap(({ facts }) =>
      facts.launches.filter(isOwn).flatMap(({ kernels }) => kernels.map(({ key }) => key)),
    ),
  );
  return entries.map(({ run, place }, index): TracedRun => {
    const { kernels, isOutOfOrder } = run.machine.facts;
    const id = String(index);
    const lost = kernels.filter(
      ({ key }) => launched.has(key) && (isCut || escaped.has(key) || (isHolderUnread && published.has(key))),
    );
    const events: HostEvent[] = [
      ...kernels.map((kernel): HostEvent => ({ kind: "creation", site: siteAt(kernel.namePlace), kernel })),
      ...lost.map((kernel): HostEvent => ({
        kind: "escape",
        kernel,
        gap: gapAt(kernel.namePlace, "code that was not followed may bind its arguments"),
      })),
      ...usesIn(run, id, isOwn),
      ...memoryIn(run, isOwn),
    ];
    const privateHandles = kernels.map(({ key }) => key).filter((key) => !published.has(key));
    return { id, place, events, privateHandles, isUncalled: false, isUnordered: isOutOfOrder };
  });
}
