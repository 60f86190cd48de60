// Binding an argument and launching. Kernel, index and value may each be one of several; there is one event for each way
// in which they can go together, and those that need not all happen share a key of `alternatives`.
import { limitGap } from "../../base/budget";
import type { Gap } from "../../base/gap";
import { tracingLimits } from "../../base/limits/tracing";
import { namesOtherApi } from "../../base/name-words";
import type { BoundValue, KernelHandle } from "../../model/host-facts";
import { constant, sizeOf, times, type Quantity } from "../../model/quantity";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { holderName } from "../../trace/paths";
import { bareOf } from "../../trace/types";
import {
  handlesIn,
  isNull,
  integerOf,
  keyOf,
  numberValue,
  optionsOf,
  quantityOf,
  singleOf,
  unset,
  type Single,
  type Value,
} from "../../trace/values";
import { boundByAddress, boundByValue } from "./bound-values";
import { kernelGap, kernelOf } from "./kernels";
import { allocate, pointeeOf } from "./memory";
import { comesFromOutside, siteOf } from "./sites";

export interface BindRequest {
  readonly kernel: Value;
  readonly index: Operand | number;
  /** As written. */
  readonly value?: Operand;
  /** How `value` is passed, or else what is sent, also for each thing that it may be. */
  readonly sends: "address" | "value" | BoundValue | ((option: Single) => BoundValue);
  /** Given outright. Without it, data has the size of its type. */
  readonly size?: Operand;
  readonly isConverted?: boolean;
}

/** Without the nulls, with which the call would only fail. */
function withoutNulls(interpreter: Interpreter, kernel: Value): Value {
  const rest = interpreter.map(kernel, (option) =>
    option.kind === "null" || integerOf(option) === 0 ? unset : option,
  );
  return rest.kind === "unset" ? kernel : rest;
}

/** A table of arguments that several backends share holds, for an OpenCL call, none of the others' buffers. */
function withoutOtherApis(interpreter: Interpreter, addresses: Value): Value {
  const isOthers = (option: Single): boolean =>
    option.kind === "pointer" && option.cell.path.step?.kind === "field" && namesOtherApi(option.cell.path.step.name);
  const rest =
    addresses.kind === "choice"
      ? interpreter.map(addresses, (option) => (isOthers(option) ? unset : option))
      : addresses;
  return rest.kind === "unset" ? addresses : rest;
}

interface KernelOption {
  readonly kernel?: KernelHandle;
  readonly gap?: Gap;
  /** The call happens whenever this kernel was chosen. */
  readonly isCertain: boolean;
  readonly list?: string;
}

function kernelOption(interpreter: Interpreter, all: Value, one: Single, call: Call): KernelOption {
  const kernel = one.kind === "handle" ? kernelOf(one) : undefined;
  const option = optionsOf(all).find(({ value }) => value === one);
  const isCertain = !option || interpreter.isReachedWith(all, option);
  if (!kernel || !isCertain) interpreter.demand(all, "required");
  const list = kernel && isCertain ? undefined : `${interpreter.root.id} ${keyOf(all)}${kernel ? "" : " ?"}`;
  return { kernel, gap: kernel ? undefined : kernelGap(interpreter, one, call.place), isCertain, list };
}

function impliedSize(bound: BoundValue): Quantity | undefined {
  return bound.kind === "data" && (bound.type.kind !== "array" || bound.type.length !== undefined)
    ? sizeOf(bound.type)
    : undefined;
}

/** A local variable may be a copy of any member, so it has no name if other functions stored what it holds. */
function holderOf(operand: Operand | undefined, isAddress: boolean): string | undefined {
  const address = isAddress ? singleOf(operand?.value) : undefined;
  const cell = address?.kind === "pointer" ? address.cell : (operand?.cell ?? operand?.wasReadFrom);
  const step = cell?.path.step;
  if (step?.kind === "field") return holderName(step);
  const held = isAddress ? cell?.value : operand?.value;
  return step || (held?.kind === "choice" && !held.isShared) ? cell?.path.key : undefined;
}

/** A member of the method's own object that all its writers together leave open. Only the callers can count it. */
function isOwnCounter(index: Single): boolean {
  return (
    index.kind === "unknown" &&
    !index.isPending &&
    index.path?.origin === "caller" &&
    !index.path.parent?.parent &&
    index.needs.some(({ kind }) => kind === "context")
  );
}

/** The call of a function that makes the kernel which its caller names, and binds its arguments in a loop. */
function tableCall({ frame }: Call, index: Operand | undefined): Call | undefined {
  return frame.madeKernelAt > 0 && index?.cell ? frame.call : undefined;
}

/** The call of a function that is given its index, and has branches of its own for values that it is not seen to be given. */
function countingCall(
  interpreter: Interpreter,
  call: Call,
  shownAt: Call,
  index: Operand | undefined,
): Call | undefined {
  const { call: entry } = call.frame;
  if (!entry || !index || !comesFromOutside(index, call, true)) return undefined;
  for (let outer: Call | undefined = entry; outer; outer = outer.frame.call) if (outer === shownAt) return undefined;
  return interpreter.conditionsSince(entry.time).length > 0 ? entry : undefined;
}

function isInBranchOfMaker(interpreter: Interpreter, call: Call): boolean {
  let entry: Call | undefined;
  for (let { frame } = call; frame.call; frame = frame.call.frame) if (frame.madeKernelAt > 0) entry = frame.call;
  return entry !== undefined && interpreter.conditionsSince(entry.time).length > 0;
}

export function bind(interpreter: Interpreter, call: Call, request: BindRequest): void {
  const { value, size, sends } = request;
  const indexOperand = typeof request.index === "number" ? undefined : request.index;
  const indices = indexOperand?.value ?? numberValue(request.index as number);
  const kernels = withoutNulls(interpreter, request.kernel);
  const { site: written, call: shownAt } = siteOf(call, { value, size, index: indexOperand }, "binding");
  const site = request.isConverted ? { ...written, isConverted: true } : written;
  // Without an index nothing can be judged, so the values need not be told apart.
  const hasIndex = optionsOf(indices).some((option) => integerOf(option.value) !== undefined);
  const addresses =
    hasIndex && value && (sends === "address" || typeof sends === "function")
      ? withoutOtherApis(interpreter, value.value)
      : unset;
  const sizes = hasIndex && size && size.value.kind === "choice" ? size.value : unset;
  const ways = interpreter.combinations([kernels, indices, addresses, sizes]);
  const time = interpreter.eventTime;
  if (!ways) {
    const gap = limitGap(tracingLimits.combinations, call.place);
    for (const one of [kernels, indices, addresses]) interpreter.demand(one, "required");
    return interpreter.record({ kind: "binding", site, gap, value: { kind: "unknown", gap }, time }, false);
  }
  // A wrapper that chooses how to bind by something unknown may go either way.
  const chooser =
    countingCall(interpreter, call, shownAt, indexOperand) ??
    (shownAt === call ? tableCall(call, indexOperand) : shownAt);
  const conditions = chooser ? interpreter.conditionsSince(chooser.time) : [];
  for (const condition of conditions) interpreter.demand(condition, "optional");
  const isShared = (one: Value): boolean => one.kind === "choice" && one.isShared && !singleOf(one);
  for (const one of [indices, addresses, sizes]) if (isShared(one)) interpreter.demand(one, "required");
  const mayBeForOthers = isInBranchOfMaker(interpreter, call);
  for (const { values } of ways) {
    const [oneKernel = unset, oneIndex = unset, address = unset, oneSize = unset] = values;
    const { kernel, gap: unnamed, isCertain, list } = kernelOption(interpreter, kernels, oneKernel, call);
    const index = integerOf(oneIndex);
    if (index === undefined) interpreter.demand(indices, "required");
    if (isOwnCounter(oneIndex)) interpreter.demandCallers("required");
    const unindexed = {
      cause: "untraced-call",
      reason: "the argument's index is not a constant",
      place: site.place,
    } as const;
    const gap = unnamed ?? (index === undefined ? (interpreter.gapOf(oneIndex) ?? unindexed) : undefined);
    const place = site.value ?? site.place;
    const given = value ?? { value: unset };
    const bound: BoundValue =
      gap && !hasIndex && optionsOf(given.value).length > 1
        ? { kind: "unknown", gap }
        : sends === "address"
          ? boundByAddress(
              interpreter,
              hasIndex && given.value.kind === "choice" ? { ...given, value: address, cell: undefined } : given,
              place,
              size && quantityOf(oneSize.kind === "unset" ? size.value : oneSize),
            )
          : sends === "value"
            ? boundByValue(interpreter, given, place)
            : typeof sends === "function"
              ? sends(address)
              : sends;
    const bytes = size ? quantityOf(oneSize.kind === "unset" ? size.value : oneSize) : impliedSize(bound);
    const isSizeOpen =
      size !== undefined && bound.kind !== "null" && bound.kind !== "local" && bytes?.symbols.length !== 0;
    if (isSizeOpen) interpreter.demand(size.value, "required");
    const rivals = ways.filter((way) => way.values[0] === oneKernel);
    const hasOneIndex = rivals.every((way) => way.values[1] === oneIndex);
    const subject = `${isCertain ? kernel?.key : ""} ${hasOneIndex ? index : ""}`;
    const isAlternative = !isCertain || rivals.length > 1 || conditions.length > 0;
    const alternatives = isAlternative
      ? `${interpreter.root.id} ${((hasOneIndex && chooser) || call).time} ${subject}`
      : undefined;
    const isFinal =
      !gap &&
      isCertain &&
      !("gap" in bound && bound.gap) &&
      !isSizeOpen &&
      ![indices, addresses, sizes].some(isShared) &&
      !(isAlternative && site.apiCall);
    const among =
      !isCertain &&
      kernels.kind === "choice" &&
      kernels.isShared &&
      kernels.options.every(({ guard }) => guard.length === 0)
        ? `${interpreter.root.id} ${kernels.key}`
        : undefined;
    const isOneOfSeveral = bound.kind === "memory" && (bound.keys.length > 1 || rivals.length > 1);
    const holder = isOneOfSeveral ? holderOf(value, sends === "address") : undefined;
    const { branch } = interpreter;
    const isOfTemplate = interpreter.root.isGeneric;
    interpreter.record(
      {
        kind: "binding",
        site,
        kernel,
        index,
        size: bytes,
        value: bound,
        holder,
        gap,
        alternatives,
        among,
        list,
        branch,
        isOfTemplate,
        mayBeForOthers,
        time,
      },
      isFinal,
    );
  }
}

/** Binds shared virtual memory by its address. The pointer's type says what it holds. */
export function bindShared(
  interpreter: Interpreter,
  call: Call,
  request: Omit<BindRequest, "sends"> & { readonly value: Operand },
): void {
  const { value: pointer } = request;
  const element = isNull(pointer.value) ? undefined : pointeeOf(interpreter, pointer).type;
  const target = pointer.value.kind === "pointer" ? pointer.value.cell : undefined;
  // That is no shared memory, unless all the system's is. A wrapper may have such code for a build that nobody makes.
  if (target && !target.isElement && bareOf(element)?.kind === "scalar") {
    const reason = "the address of a single number is bound as shared memory";
    return bind(interpreter, call, { ...request, sends: { kind: "unknown", gap: { cause: "untraced-call", reason } } });
  }
  if (!bareOf(element)) interpreter.demand(pointer.value, "optional");
  const made = bareOf(element) && allocate(interpreter, { ...call, place: pointer.place ?? call.place }, { element });
  const keys = made ? handlesIn(made).map(({ key }) => key) : [];
  bind(interpreter, call, { ...request, sends: isNull(pointer.value) ? { kind: "null" } : { kind: "memory", keys } });
}

export interface LaunchRequest {
  readonly kernel: Operand;
  /** The call gives this many arguments, and takes none from earlier calls. */
  readonly argumentCount?: number;
  /** The global size in each dimension. */
  readonly extents?: readonly Value[];
  readonly local?: readonly Value[];
  /** The product of the global sizes, where the number of dimensions is not known. */
  readonly workItems?: Quantity;
}

export function launch(interpreter: Interpreter, call: Call, request: LaunchRequest): void {
  const kernels = withoutNulls(interpreter, request.kernel.value);
  const { site } = siteOf(call, { value: request.kernel }, "other");
  const [global, local] = [request.extents?.map(quantityOf), request.local?.map(quantityOf)];
  const workItems = request.workItems ?? global?.reduce((a, b) => a && b && times(a, b), constant(1));
  for (const { values } of interpreter.combinations([kernels]) ?? []) {
    const { kernel, gap, isCertain, list } = kernelOption(interpreter, kernels, values[0] ?? unset, call);
    const alternatives = isCertain ? undefined : `${interpreter.root.id} ${call.time}`;
    interpreter.record(
      {
        kind: "launch",
        site,
        kernel,
        gap,
        workItems,
        global,
        local,
        argumentCount: request.argumentCount,
        alternatives,
        list,
        time: interpreter.eventTime,
      },
      !gap && isCertain,
    );
  }
}
