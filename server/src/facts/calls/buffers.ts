// Each memory object, with all that any run puts into it or reads from it.
import { addTo, distinctBy, groupBy } from "../../base/collections";
import { placeKey } from "../../base/source";
import type { BigEndianBuffer, DeviceBuffer, Elements } from "../../model/bindings";
import type { Allocation, HostEvent, Transfer } from "../../model/host-facts";
import { over, type Quantity, sizeOf, soleSizeIn } from "../../model/quantity";
import { type Type, withoutAliases } from "../../model/types";
import { lanesOf } from "../../model/vectors";

/** What goes into one of several buffers says nothing of any one of them, unless they are a pair that takes turns. */
const buffersOfOneTransfer = 2;

function isKnown(type: Type | undefined): type is Type {
  const bare = type && withoutAliases(type);
  return bare !== undefined && bare.kind !== "opaque";
}

/** `&points[0].x` with `n * sizeof(Point)` moves points. */
function wholeElement(pointee: Type, bytes: Quantity | undefined): Type {
  const named = soleSizeIn(bytes);
  const bare = named && withoutAliases(named);
  const isAggregate = bare?.kind === "record" || (bare?.kind === "library" && bare.role === "numbers");
  return named && isAggregate && withoutAliases(pointee).kind === "scalar" ? named : pointee;
}

function elementsMovedBy(transfer: Transfer): Elements | undefined {
  const { site, direction, pointee, count, bytes, isBlank, isScattered } = transfer;
  if (!isKnown(pointee) || isBlank) return undefined;
  const type = wholeElement(pointee, bytes);
  const place = site.value ?? site.place;
  return { type, count: type === pointee ? count : undefined, evidence: direction, isScattered, place };
}

function elementsInSize({ site, bytes }: Allocation | Transfer): Elements[] {
  const type = soleSizeIn(bytes);
  return type && bytes ? [{ type, count: over(bytes, sizeOf(type)), evidence: "size", place: site.place }] : [];
}

export function isByte(type: Type): boolean {
  return lanesOf(type)?.element.name.endsWith("char") === true;
}

/** Copies of bytes say less than a size that counts wider numbers, and than the copies that agree with that size. */
function mostTelling(sized: readonly Elements[], copied: readonly Elements[]): readonly Elements[] {
  const countsNumbers = sized.length > 0 && sized.every(({ type }) => lanesOf(type) && !isByte(type));
  const typed = copied.filter(({ type, evidence }) => evidence === "declaration" || !isByte(type));
  if (typed.length === 0) return countsNumbers || copied.length === 0 ? sized : copied;
  const isCounted = ({ type }: Elements): boolean =>
    sized.some((one) => withoutAliases(one.type) === withoutAliases(type));
  return countsNumbers && typed.every(isCounted) ? typed : copied;
}

function withoutRepeats(contents: readonly Elements[]): Elements[] {
  return [...groupBy(contents, ({ type }) => [type]).values()].flatMap((ofType) =>
    distinctBy(ofType, ({ count, evidence, isScattered }) =>
      count?.sizes.length ? count : `${evidence} ${isScattered} ${count?.factors.join()} ${count?.symbols.join()}`,
    ),
  );
}

function spelling(bytes: Quantity | undefined): string | undefined {
  return bytes && `${bytes.factors.join()} ${bytes.symbols.join()} ${bytes.sizes.length}`;
}

/** By key. A sub-buffer holds what its parent does, and the other way round. */
export function buffersIn(events: readonly HostEvent[]): Map<string, DeviceBuffer> {
  const allocations = groupBy(
    events.filter((event) => event.kind === "allocation"),
    ({ key }) => [key],
  );
  const contents = new Map<string, Elements[]>();
  // A copy that takes any type, as into a staging buffer, says nothing by the types that some callers give it.
  const copyKey = ({ site }: Transfer, key: string): string => `${placeKey(site.place)} ${key}`;
  const untypedCopies = groupBy(
    events.filter((event) => event.kind === "transfer").filter(({ pointee }) => !pointee),
    ({ keys }) => keys,
  );
  const untyped = new Set([...untypedCopies].flatMap(([key, copies]) => copies.map((copy) => copyKey(copy, key))));
  for (const event of events) {
    if (event.kind === "allocation" && isKnown(event.element)) {
      const { key, element, count, site } = event;
      addTo(contents, key, { type: element, count, evidence: "declaration", place: site.place });
    }
    if (event.kind !== "transfer" || event.keys.length > buffersOfOneTransfer) continue;
    const elements = elementsMovedBy(event);
    for (const key of event.keys) if (elements && !untyped.has(copyKey(event, key))) addTo(contents, key, elements);
  }
  const buffers = new Map<string, DeviceBuffer>();
  for (const [key, [first, ...others]] of allocations) {
    if (!first) continue;
    const bytes = others.every((other) => spelling(other.bytes) === spelling(first.bytes)) ? first.bytes : undefined;
    // The parent's count is not that of its part.
    const inherited = (first.partOf ?? [])
      .flatMap((parent) => contents.get(parent) ?? [])
      .map((elements) => ({ ...elements, count: undefined }));
    const made = [first, ...others].flatMap(elementsInSize);
    const copies = untypedCopies.get(key) ?? [];
    const sized = made.length > 0 ? made : copies.filter(({ keys }) => keys.length === 1).flatMap(elementsInSize);
    const copied = contents.get(key) ?? inherited;
    buffers.set(key, {
      place: first.site.place,
      bytes,
      takesAnyArray: copies.some(({ direction, isOfWholeArray }) => direction === "upload" && isOfWholeArray),
      contents: withoutRepeats(mostTelling(sized, copied)),
    });
  }
  for (const [key, known] of contents) {
    if (known[0] && !buffers.has(key))
      buffers.set(key, { place: known[0].place, isMadeElsewhere: true, contents: withoutRepeats(known) });
  }
  return buffers;
}

/** Writes matter only if the bytes go to the device, and reads only if they come from it. */
export function bigEndianBuffersIn(
  events: readonly HostEvent[],
  buffers: ReadonlyMap<string, DeviceBuffer>,
): BigEndianBuffer[] {
  const transfers = groupBy(
    events.filter((event) => event.kind === "transfer"),
    ({ hostKey }) => (hostKey === undefined ? [] : [hostKey]),
  );
  const accesses = events.filter((event) => event.kind === "big-endian-access");
  const crossing = accesses.flatMap(({ hostKey, access, origin, place, isFloating }): BigEndianBuffer[] => {
    const wanted = access === "write" ? "upload" : "download";
    const transfer = transfers.get(hostKey)?.find(({ direction }) => access === "view" || direction === wanted);
    if (!transfer) return [];
    const [isUpload, deviceBuffer] = [transfer.direction === "upload", buffers.get(transfer.keys[0] ?? "")];
    return [{ place: origin, access: place, isFloating, transfer: transfer.site.place, isUpload, deviceBuffer }];
  });
  const floatsFirst = crossing.toSorted((a, b) => Number(b.isFloating) - Number(a.isFloating));
  return distinctBy(floatsFirst, ({ place }) => `${place.source.path} ${place.start} ${place.end}`);
}
