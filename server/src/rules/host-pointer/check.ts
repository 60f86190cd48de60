// A transfer from the address of a pointer or container, or sized by `sizeof` of one.
import type { Place } from "../../base/source";
import type { Platform, Transfer } from "../../model/bindings";
import type { Evidence } from "../../model/finding";
import { soleSizeIn, typesIn } from "../../model/quantity";
import { type Type, withoutAliases } from "../../model/types";
import { type CallContext, type Fault, quoted, regionOn, relatedToWrapper } from "../faults";
import type { CallSite } from "../../model/host-facts";

export interface HostPointerEvidence extends Evidence {
  readonly kind: "host-pointer";
  readonly site: CallSite;
  /** The pointer or container whose address is given, and the one whose `sizeof` is. */
  readonly addressed?: Type;
  readonly measured?: Type;
}

export function isHostPointerEvidence(evidence: Evidence | undefined): evidence is HostPointerEvidence {
  return evidence?.kind === "host-pointer";
}

function isPointer(type: Type): boolean {
  return withoutAliases(type).kind === "pointer";
}

function holdsElsewhere(type: Type | undefined): type is Type {
  const bare = type && withoutAliases(type);
  return bare?.kind === "pointer" || (bare?.kind === "library" && bare.role === "container");
}

/** The `sizeof` of a pointer or container that stands where the size of the data was meant. */
function wrongSize({ bytes, pointee, direction }: Transfer, { host }: Platform): Type | undefined {
  const measured = soleSizeIn(bytes);
  if (!bytes || !holdsElsewhere(measured)) return undefined;
  const isAlone = bytes.symbols.length + bytes.factors.length === 0;
  if (!isPointer(measured)) return direction !== "allocation" || isAlone ? measured : undefined;
  // A table of pointers may be meant, and a buffer of them needs no data.
  if (direction === "allocation" || !pointee || isPointer(pointee)) return undefined;
  const [element, pointer] = [regionOn(pointee, host), regionOn(measured, host)];
  if (!element || !pointer) return undefined;
  return element.size !== pointer.size || (isAlone && element.lane?.holds === "float") ? measured : undefined;
}

function isHandle(type: Type | undefined): type is Type {
  const bare = type && withoutAliases(type);
  return bare?.kind === "library" && bare.name === "cl_mem";
}

/** A buffer's handle given as the host's memory. With the size of a handle or a pointer, a table of them may be meant. */
function handleFault({ site, direction, pointee, bytes }: Transfer, { wording }: CallContext): Fault | undefined {
  const isSizedAsData = typesIn(bytes).some((type) => !isHandle(type) && !isPointer(type));
  if (!isHandle(pointee) || (wording.hasPointerData && !isSizedAsData)) return undefined;
  const effect = direction === "download" ? "overwrites" : "copies";
  const message = `this ${effect} a \`cl_mem\` handle and the memory after it, not any data. Point at the host's array instead.`;
  return { site, subject: "", message, related: relatedToWrapper(site) };
}

function heapFault(site: CallSite, place: Place): Fault {
  const message =
    "the driver is given a wild address, because the buffer lies on the managed heap and has no native one. Allocate a direct buffer instead.";
  return {
    site,
    subject: "",
    message,
    related: [...relatedToWrapper(site), { place, message: "The buffer is put on the heap here" }],
  };
}

export function hostPointerFault(transfer: Transfer, context: CallContext): Fault | undefined {
  if (transfer.onManagedHeap) return heapFault(transfer.site, transfer.onManagedHeap);
  const { wording } = context;
  const { site, direction, pointee, bytes } = transfer;
  // With the size of a pointer, the address of one may be meant: shared virtual memory is passed so.
  const copiesPointers =
    pointee !== undefined && isPointer(pointee) && typesIn(bytes).some(isPointer) && wording.hasPointerData;
  const addressed = holdsElsewhere(pointee) && !copiesPointers ? pointee : undefined;
  const measured = wrongSize(transfer, context);
  const culprit = addressed ?? measured;
  if (!culprit) return handleFault(transfer, context);
  const what = isPointer(culprit) ? "pointer" : "container";
  const named = wording.hasPointerData ? ` (${quoted(culprit)})` : "";
  const effect = direction === "download" ? "overwrites" : "copies";
  const message = addressed
    ? `this ${effect} the ${what} itself${named} and the memory after it, not the data that it leads to. ${wording.dataPointerAdvice}.`
    : `the size is that of the ${what} itself${named}, not of the data that it leads to. Multiply the number of elements by the size of one.`;
  const evidence: HostPointerEvidence = { kind: "host-pointer", site, addressed, measured };
  return { site, subject: "", message, related: relatedToWrapper(site), evidence };
}
