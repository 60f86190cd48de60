// A kernel that writes a buffer which was made read-only, or reads one which was made write-only.
import { contains } from "../../base/source";
import { parameterAt, bufferElementOf } from "../../facts/calls/bound-parameters";
import type { KernelDefinition } from "../../model/bindings";
import type { Evidence } from "../../model/finding";
import type { CallSite } from "../../model/host-facts";
import type { Invocation, MemoryFacts, MemoryObject, Slot } from "../../model/memory";
import { type Fault, nameOf, relatedToWrapper } from "../faults";
import type { MemoryContext } from "../memory";

export interface BufferAccessEvidence extends Evidence {
  readonly kind: "buffer-access";
  readonly object: MemoryObject;
}

export function isBufferAccessEvidence(evidence: Evidence | undefined): evidence is BufferAccessEvidence {
  return evidence?.kind === "buffer-access";
}

/** As in double and triple buffering. */
const mostTakingTurns = 3;

/**
 * Whether its buffers change roles: another variable or member, which is bound to the same kernel, holds the same ones.
 * Otherwise several may only be what the trace could not tell apart.
 */
function takesTurns(slot: Slot, { slots }: Invocation): boolean {
  const { holder, objects } = slot;
  const isPartner = (other: Slot): boolean =>
    other.holder !== undefined &&
    other.holder !== holder &&
    other.objects.length === objects.length &&
    other.objects.every((one) => objects.includes(one));
  return holder !== undefined && objects.length <= mostTakingTurns && [...slots.values()].flat().some(isPartner);
}

/** A wrapper that chooses the flags itself has one fault for all its callers. */
function whereFlagsAre({ site, flags }: MemoryObject): CallSite {
  const place = flags?.place;
  const isInCall = place?.source === site.place.source && contains(site.place, place.start);
  return place && site.apiCall && !isInCall ? { place, namePlace: place } : site;
}

function faultOf(
  object: MemoryObject,
  slot: Slot,
  kernel: KernelDefinition,
  index: number,
  program: MemoryContext,
): Fault | undefined {
  const [site, { flags }] = [whereFlagsAre(object), object];
  const [parameter, context] = [parameterAt(kernel, index), program.contextAt(site)];
  const isReadOnly = flags?.access === "read";
  if (!parameter || !context || !bufferElementOf(parameter) || (isReadOnly && parameter.access === "read"))
    return undefined;
  const use = context.useOf(kernel, index);
  const place = isReadOnly ? use.sureWrite : use.sureRead;
  if (!place) return undefined;
  const [made, verb] = isReadOnly ? ["read-only", "writes"] : ["write-only", "reads"];
  const when = slot.objects.length > 1 ? " when it is bound there" : "";
  const risk = isReadOnly ? "what is written may be lost" : "what is read may be stale";
  const evidence: BufferAccessEvidence = { kind: "buffer-access", object: { ...object, site } };
  return {
    site,
    subject: "",
    message: `this buffer is made ${made}, but the kernel ${verb} it through ${nameOf(parameter, kernel)}${when}. OpenCL leaves that undefined: PoCL and NVIDIA let it pass, and on other drivers ${risk}. Make it read-write.`,
    related: [
      { place, message: `The kernel ${verb} it here` },
      { place: slot.site.place, message: "It is bound here" },
      ...relatedToWrapper(site),
    ],
    suppressibleAt: [slot.site.place],
    dependsOnDriver: true,
    evidence,
  };
}

function slotFaults(slot: Slot, index: number, bound: Invocation, program: MemoryContext): Fault[] {
  const restricted = slot.objects.filter(({ flags }) => flags && flags.access !== "read-write");
  if (restricted.length === 0 || !slot.isComplete || program.isFaulted(slot.site)) return [];
  const faults = restricted.flatMap((object) => {
    const inEach = program.kernelsOf(bound.handle).map((kernel) => faultOf(object, slot, kernel, index, program));
    return inEach.includes(undefined) ? [] : (inEach[0] ?? []);
  });
  if (takesTurns(slot, bound)) return faults;
  return faults.length === slot.objects.length ? faults : [];
}

export function bufferAccessFaults({ bindings }: MemoryFacts, program: MemoryContext): Fault[] {
  return bindings.flatMap((bound) =>
    [...bound.slots].flatMap(([index, slots]) => slots.flatMap((slot) => slotFaults(slot, index, bound, program))),
  );
}
