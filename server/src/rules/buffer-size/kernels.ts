// A buffer or a request for local memory that is smaller than what a kernel reads or writes of it.
import { distinctBy, groupBy, remember } from "../../base/collections";
import { type Place, placeKey } from "../../base/source";
import { bytes } from "../../base/words";
import { parameterAt } from "../../facts/calls/bound-parameters";
import type { KernelDefinition } from "../../model/bindings";
import type { Variable } from "../../model/declarations";
import type { Related } from "../../model/finding";
import type { CallSite } from "../../model/host-facts";
import type { Invocation, MemoryFacts, MemoryObject, Slot } from "../../model/memory";
import { fromQuantity, symbolsIn } from "../../model/polynomial";
import { constantOf, over, type Quantity, soleSizeIn, typesIn } from "../../model/quantity";
import type { MemoryAccess } from "../../model/reach";
import { innermostElement, withoutAliases } from "../../model/types";
import { asVector } from "../../model/vectors";
import { type CallContext, evaluatedOn, type Fault, nameOf, quoted, regionOn, relatedToWrapper } from "../faults";
import type { MemoryContext } from "../memory";
import { unmetNeed } from "./needs";
import { type BufferSizeEvidence, describeShortfall, judgedAmong, type Shortfall, shortfallOf } from "./shared";

/** A buffer, or local memory. */
interface Memory {
  readonly site: CallSite;
  readonly bytes?: Quantity;
  readonly size?: Place;
  readonly object?: MemoryObject;
}

export interface Overrun {
  readonly memory: Memory;
  readonly kernel: KernelDefinition;
  readonly parameter: Variable;
  readonly access: MemoryAccess;
  readonly invocation: Invocation;
  readonly shortfall: Shortfall;
  readonly context: CallContext;
}

function memoriesOf(slot: Slot): Memory[] {
  if (slot.local) return [{ site: slot.site, ...slot.local }];
  const judged = judgedAmong(slot).map((object) => ({
    site: object.site,
    bytes: object.bytes,
    size: object.site.size,
    object,
  }));
  return judged.length > 0 ? judged : [{ site: slot.site }];
}

const symbolsByLaunch: WeakMap<Invocation, ReadonlySet<string>> = new WeakMap();

function symbolsOf({ global = [], local = [], slots }: Invocation): Set<string> {
  const numbers = [...slots.values()].flatMap((all) => all.map(({ number }) => number));
  return new Set([...global, ...local, ...numbers].flatMap((one) => one?.symbols ?? []));
}

/** A size whose symbols the launch and the arguments do not mention cannot be compared, and no kernel is read for it. */
function isComparable({ bytes }: Memory, invocation: Invocation): boolean {
  if (bytes === undefined || constantOf(bytes) === 0) return false;
  const known = remember(symbolsByLaunch, invocation, () => symbolsOf(invocation));
  return bytes.symbols.every((name) => known.has(name));
}

/** Two structs of different sizes are a pair, whose own finding explains the overrun. */
function isLeftToPair({ bytes, object }: Memory, { element, stride }: MemoryAccess, { host }: CallContext): boolean {
  const structs = [...typesIn(bytes), ...(object?.elements ?? [])].filter(
    (one) => innermostElement(one).kind === "record",
  );
  return innermostElement(element).kind === "record" && structs.some((one) => regionOn(one, host)?.size !== stride);
}

function overrunOf(
  memory: Memory,
  kernel: KernelDefinition,
  index: number,
  invocation: Invocation,
  program: MemoryContext,
): Overrun | undefined {
  const [parameter, context] = [parameterAt(kernel, index), program.contextAt(memory.site)];
  const held = context && evaluatedOn(memory.bytes, context);
  const type = parameter && withoutAliases(parameter.type);
  if (
    !parameter ||
    !context ||
    !held ||
    type?.kind !== "pointer" ||
    (type.space === "local") === Boolean(memory.object)
  )
    return undefined;
  const overruns = program.accessesOf(kernel).flatMap((access) => {
    const need =
      access.parameter === index && !isLeftToPair(memory, access, context)
        ? unmetNeed(access, { held, invocation, context })
        : undefined;
    return need
      ? { memory, kernel, parameter, access, invocation, context, shortfall: shortfallOf(need, fromQuantity(held)) }
      : [];
  });
  return overruns.toSorted(
    (a, b) => b.shortfall.needed - a.shortfall.needed || b.shortfall.extra - a.shortfall.extra,
  )[0];
}

/** None, unless it overruns whichever buffer is bound, in whichever kernel is meant. */
function overrunsAt(invocation: Invocation, index: number, slots: readonly Slot[], program: MemoryContext): Overrun[] {
  const memories = slots.flatMap(memoriesOf);
  const kernels = program.kernelsOf(invocation.handle);
  const isOwn = slots.every(({ run }) => run === invocation.run);
  const sites = [
    ...slots.map(({ site }) => site),
    ...memories.flatMap(({ site, object }) => [site, ...(object?.copies ?? [])]),
  ];
  if (!memories.every((memory) => isComparable(memory, invocation)) || sites.some(program.isFaulted)) return [];
  const overruns: Overrun[] = [];
  for (const kernel of kernels) {
    if (!isOwn && program.mayBeHidden(kernel, index)) return [];
    for (const memory of memories) {
      const overrun = overrunOf(memory, kernel, index, invocation, program);
      if (!overrun) return [];
      overruns.push(overrun);
    }
  }
  return overruns;
}

/** A type such as `real`, which another launch of the kernel may have built otherwise. */
function isConfigurable({ parameter, access: { element } }: Overrun): boolean {
  return (
    innermostElement(element).kind !== "record" &&
    (parameter.typePlace.fromMacro === true || (element.kind === "alias" && element.place !== undefined))
  );
}

export function overrunsIn({ invocations }: MemoryFacts, program: MemoryContext): Overrun[] {
  const trials = invocations.flatMap((invocation) =>
    [...invocation.slots].map(([index, slots]) => ({
      key: `${invocation.handle.key} ${index}`,
      overruns: overrunsAt(invocation, index, slots, program),
    })),
  );
  const fitting = new Set(trials.filter(({ overruns }) => overruns.length === 0).map(({ key }) => key));
  return trials.flatMap(({ key, overruns }) => (fitting.has(key) && overruns.some(isConfigurable) ? [] : overruns));
}

/** How many bytes the size allows for each element that the kernel steps over, if that is the whole fault. */
function shareOf({
  shortfall: { held, needed, isConstant },
  access: { stride },
  memory,
  context,
}: Overrun): number | undefined {
  const count = isConstant ? Math.ceil(needed / stride) : needed / stride;
  const share = held / count;
  const isWritten = !isConstant || share === 1 || evaluatedOn(memory.bytes, context)?.factors.includes(share) === true;
  return Number.isInteger(share) && share < stride && (isWritten || count === 1) ? share : undefined;
}

function causeOf(overrun: Overrun): string {
  const { memory, access, shortfall, context } = overrun;
  const [share, named, element] = [shareOf(overrun), soleSizeIn(memory.bytes), quoted(access.element)];
  const unit = named && regionOn(named, context.host)?.size;
  if (access.cast && asVector(access.element)?.lanes === 3)
    return `The kernel casts it to ${element}, which steps by ${bytes(access.stride)}. Read it with \`vload3\` and write it with \`vstore3\`.`;
  if (share === 1 && memory.size && memory.bytes?.sizes.length === 0)
    return `The size is a count of elements: multiply it by the ${bytes(access.stride)} of ${element}.`;
  if (share !== undefined && share === unit && named)
    return `It is sized by ${quoted(named)}, ${bytes(unit)}, and the kernel steps by ${element}, ${bytes(access.stride)}. Size it by the kernel's type.`;
  if (share !== undefined)
    return `The size allows ${bytes(share)} for each ${element}, which has ${access.stride} in the kernel. Allow ${access.stride}.`;
  const isUnguarded = access.bounds.length === 0 && symbolsIn(access.offset).length > 0;
  return isUnguarded && shortfall.needed < 2 * shortfall.held
    ? "Make it larger, or let the last work-items skip the access."
    : "Make it larger.";
}

/** The sizes of the copies that are equal to the buffer's, and so have its fault. */
function sizesLike({ object, bytes: size, site }: Memory, { spans }: MemoryFacts): Place[] {
  const copies = spans.filter(
    (span) => object && size && span.objects.includes(object) && constantOf(over(span.bytes, size)) === 1,
  );
  return copies.flatMap((span) => (span.site.size && span.site.place !== site.place ? span.site.size : []));
}

function faultOf(first: Overrun, all: readonly Overrun[], facts: MemoryFacts): Fault {
  const { memory, kernel, parameter, access, invocation, shortfall } = first;
  const memories = distinctBy(
    all.map((one) => one.memory),
    ({ site }) => placeKey(site.place),
  );
  const related: Related[] = [
    { place: access.place, message: `\`${kernel.name}\` reaches past the end here` },
    ...(invocation.site ? [{ place: invocation.site.place, message: "It is launched here" }] : []),
    ...memories
      .slice(1)
      .map(({ site }) => ({ place: site.place, message: "This buffer is too small in the same way" })),
    ...relatedToWrapper(memory.site),
  ];
  const [given, { site }] = [shareOf(first), memory];
  const sizes = distinctBy(
    memories.flatMap((one) => [one.size ?? [], sizesLike(one, facts)].flat()),
    placeKey,
  );
  const evidence: BufferSizeEvidence | undefined =
    given === undefined || access.cast
      ? undefined
      : { kind: "buffer-size", sizes, given, wanted: access.stride, element: access.element, site };
  const what = memory.object ? "this buffer" : "this local memory";
  const message = `${what} has ${describeShortfall(shortfall, nameOf(parameter, kernel), "reaches")}, so the kernel runs past its end. ${causeOf(first)}`;
  return { site, subject: memory.object ? "" : `${kernel.name} ${access.parameter}`, message, related, evidence };
}

/** The buffers of one file that allow one struct the same size have one fault: the struct has grown. */
export function overrunFaults(overruns: readonly Overrun[], facts: MemoryFacts): Fault[] {
  const keyOf = (overrun: Overrun): string => {
    const [element, share, { site, object }] = [
      innermostElement(overrun.access.element),
      shareOf(overrun),
      overrun.memory,
    ];
    if (!object) return `${placeKey(site.place)} ${overrun.access.parameter}`;
    return element.kind === "record" && share
      ? `${site.place.source.path} ${element.name} ${share}`
      : placeKey(site.place);
  };
  const ordered = overruns.toSorted((a, b) => a.memory.site.place.start - b.memory.site.place.start);
  return [...groupBy(ordered, (one) => [keyOf(one)]).values()].flatMap((all) =>
    all[0] ? faultOf(all[0], all, facts) : [],
  );
}
