// The buffers of one program, and the bytes that calls need of them.
import { groupBy } from "../../base/collections";
import { placeKey } from "../../base/source";
import type { Allocation, CallSite, TracedRun, Transfer } from "../../model/host-facts";
import type { Candidates, MemoryObject, Span } from "../../model/memory";
import { constantOf, over, type Quantity, sizeOf, times } from "../../model/quantity";

export type MemoryObjects = ReadonlyMap<string, MemoryObject>;

function isSameCall(a: CallSite, b: CallSite): boolean {
  return placeKey(a.apiCall ?? a.place) === placeKey(b.apiCall ?? b.place);
}

function bytesOfArray({ isOfWholeArray, pointee, count }: Transfer): Quantity | undefined {
  return isOfWholeArray && pointee && count ? times(count, sizeOf(pointee)) : undefined;
}

function columnOrderOf({ columnOrder, site }: Allocation, transfers: readonly Transfer[]): MemoryObject["columnOrder"] {
  const uploads = transfers.filter(({ direction }) => direction === "upload");
  const deciding = uploads.length > 0 ? uploads : transfers;
  const [first] = deciding;
  if (!first) return columnOrder && { ...columnOrder, site, isUpload: true };
  const isAlways = deciding.every((transfer) => transfer.columnOrder);
  return isAlways && first.columnOrder
    ? { ...first.columnOrder, site: first.site, isUpload: uploads.length > 0 }
    : undefined;
}

export function objectsIn(runs: readonly TracedRun[]): MemoryObjects {
  const events = runs.flatMap((run) => run.events);
  const transfersOf = groupBy(
    events.filter((event) => event.kind === "transfer"),
    ({ keys }) => keys,
  );
  const parents = new Set(events.flatMap((event) => (event.kind === "allocation" ? (event.partOf ?? []) : [])));
  const made = runs.flatMap(({ id, events }) =>
    events.flatMap((event) => (event.kind === "allocation" ? { ...event, run: id } : [])),
  );
  const objects = new Map<string, MemoryObject>();
  for (const [key, [first, ...others]] of groupBy(made, (one) => [one.key])) {
    if (!first) continue;
    const { site, run, element, flags } = first;
    const transfers = transfersOf.get(key) ?? [];
    const source = transfers.find((transfer) => isSameCall(transfer.site, site));
    const bytes = first.bytes ?? (source && bytesOfArray(source));
    const isAlike = others.every((other) => bytes && other.bytes && constantOf(over(bytes, other.bytes)) === 1);
    objects.set(key, {
      site,
      run,
      bytes: isAlike ? bytes : undefined,

      flags: others.every((other) => other.flags?.access === flags?.access) ? flags : undefined,
      isDivided: first.partOf !== undefined || parents.has(key),
      elements: [element ?? [], transfers.flatMap(({ pointee }) => pointee ?? [])].flat(),
      copies: transfers.map((transfer) => transfer.site),
      columnOrder: columnOrderOf(
        first,
        transfers.filter(({ keys }) => keys.length === 1),
      ),
    });
  }
  return objects;
}

export function candidatesOf(keys: readonly string[], run: string, all: MemoryObjects): Candidates {
  const objects = [...new Set(keys.flatMap((key) => all.get(key) ?? []))];
  return { run, objects, isComplete: keys.length > 0 && keys.every((key) => all.has(key)) };
}

function spanOf(transfer: Transfer, candidates: Candidates): Span | undefined {
  const { site, direction, pointee, offset, startsAfter } = transfer;
  const [made] = candidates.objects;
  const isCreation = made !== undefined && isSameCall(made.site, site);
  const whole = bytesOfArray(transfer);
  const bytes = transfer.bytes ?? (isCreation ? made.bytes : whole);
  return (
    bytes && {
      ...candidates,
      site,
      bytes,
      offset,
      direction,
      isCreation,
      pointee,
      startsAfter,
      room: transfer.room ?? whole,
    }
  );
}

export function spansIn(runs: readonly TracedRun[], objects: MemoryObjects): Span[] {
  return runs.flatMap(({ id, events }) =>
    events.flatMap((event): Span | Span[] => {
      if (event.kind === "range") return { ...event, ...candidatesOf(event.keys, id, objects) };
      return (event.kind === "transfer" && spanOf(event, candidatesOf(event.keys, id, objects))) || [];
    }),
  );
}
