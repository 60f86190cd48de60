// An array that lies in memory by columns, and a kernel that steps through it by rows.
// The proof is the step: the kernel multiplies an index by the length of a row, and none by that of a column.
import type { Place } from "../../base/source";
import { parameterAt } from "../../facts/calls/bound-parameters";
import type { Evidence } from "../../model/finding";
import type { Invocation, MemoryFacts, MemoryObject } from "../../model/memory";
import { difference, type Polynomial, scaled, substituted } from "../../model/polynomial";
import type { Quantity } from "../../model/quantity";
import { isRanged, type MemoryAccess } from "../../model/reach";
import { type CallContext, type Fault, nameOf, regionOn } from "../faults";
import { hostValueOf, type MemoryContext, polynomialOn } from "../memory";

export interface ArrayOrderEvidence extends Evidence {
  readonly kind: "array-order";
  /** The array as it is handed over, and the call that takes it. */
  readonly array: Place;
  readonly call: Place;
}

export function isArrayOrderEvidence(evidence: Evidence | undefined): evidence is ArrayOrderEvidence {
  return evidence?.kind === "array-order";
}

/** In bytes, for each id or counter in the address. */
function stepsOf({ offset }: MemoryAccess, invocation: Invocation, context: CallContext): (Polynomial | undefined)[] {
  return offset.flatMap(({ coefficient, symbols }) => {
    const rest = [{ coefficient, symbols: symbols.filter((symbol) => !isRanged(symbol)) }];
    const step = substituted(rest, (symbol) => polynomialOn(hostValueOf(symbol, invocation), context));
    return symbols.some(isRanged) ? [step] : [];
  });
}

function accessByRows(
  object: MemoryObject,
  accesses: readonly MemoryAccess[],
  invocation: Invocation,
  context: CallContext,
): MemoryAccess | undefined {
  const {
    columnOrder,
    elements: [element],
  } = object;
  const size = element && regionOn(element, context.host)?.size;
  const stepsBy =
    (length: Quantity | undefined) =>
    (access: MemoryAccess): boolean => {
      const items = polynomialOn(length, context);
      const steps = stepsOf(access, invocation, context);
      return steps.some((step) => step && items && size && difference(step, scaled(items, size)).length === 0);
    };
  return accesses.some(stepsBy(columnOrder?.shape[0])) ? undefined : accesses.find(stepsBy(columnOrder?.shape.at(-1)));
}

function faultOf(
  object: MemoryObject,
  index: number,
  invocation: Invocation,
  program: MemoryContext,
): Fault | undefined {
  const { columnOrder } = object;
  const context = columnOrder && program.contextAt(columnOrder.site);
  const kernels = program.kernelsOf(invocation.handle);
  if (!columnOrder || !context) return undefined;
  const accesses = kernels.map((one) =>
    accessByRows(
      object,
      program.accessesOf(one).filter(({ parameter }) => parameter === index),
      invocation,
      context,
    ),
  );
  const [[kernel], [access]] = [kernels, accesses];
  const parameter = kernel && parameterAt(kernel, index);
  if (!kernel || !parameter || !access || accesses.includes(undefined)) return undefined;
  const { site, place, isUpload } = columnOrder;
  const evidence: ArrayOrderEvidence | undefined = isUpload
    ? { kind: "array-order", array: site.value ?? site.place, call: site.place }
    : undefined;
  return {
    site,
    subject: "",
    message: `this array lies in memory by columns, but ${nameOf(parameter, kernel)} is indexed by rows, so its items are mixed up. ${isUpload ? "Upload a copy" : "Download into an array"} in row order.`,
    related: [
      { place, message: "The array gets its order here" },
      { place: access.place, message: "The kernel steps by rows here" },
    ],
    evidence,
  };
}

export function arrayOrderFaults({ invocations }: MemoryFacts, program: MemoryContext): Fault[] {
  return invocations.flatMap((invocation) =>
    [...invocation.slots].flatMap(([index, slots]) => {
      const isJudged = slots.every(
        ({ isComplete, objects }) => isComplete && objects.every(({ columnOrder }) => columnOrder),
      );
      const objects =
        isJudged && !slots.some(({ site }) => program.isFaulted(site)) ? slots.flatMap((slot) => slot.objects) : [];
      const faults = objects.flatMap((object) => faultOf(object, index, invocation, program) ?? []);
      return faults.length === objects.length ? faults : [];
    }),
  );
}
