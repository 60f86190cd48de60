// How many bytes an access in a kernel needs in one launch, in the host's own symbols. It is taken at the last id and
// count that the launch and the kernel's guards allow, which is one that really runs.
import type { Invocation } from "../../model/memory";
import { coefficientAt, exceeds, fromNumber, fromQuantity, numberIn, type Polynomial } from "../../model/polynomial";
import { substituted, sum, symbolsIn } from "../../model/polynomial";
import { constantOf, over, type Quantity, roundedQuotient } from "../../model/quantity";
import { isRanged, kernelSymbol, meaningOf, type MemoryAccess } from "../../model/reach";
import { innermostElement } from "../../model/types";
import { type CallContext, evaluatedOn } from "../faults";
import { hostValueOf, polynomialOn } from "../memory";

/** A size on one host, and the launch that it must do for. */
export interface Trial {
  readonly held: Quantity;
  readonly invocation: Invocation;
  readonly context: CallContext;
}

/** Whether one was written as a multiple of the other. Two constants may divide by chance. */
function isWrittenMultiple(whole: Quantity, part: Quantity): boolean {
  const isWritten =
    part.symbols.length > 0 || (part.factors.length > 0 && part.factors.every((one) => whole.factors.includes(one)));
  return isWritten && over(whole, part) !== undefined;
}

function onHost(polynomial: Polynomial, { invocation, context }: Trial): Polynomial | undefined {
  return substituted(polynomial, (symbol) => polynomialOn(hostValueOf(symbol, invocation), context));
}

/**
 * A launch of unknown size is taken to be rounded up from the guard's limit, if the buffer was sized by that limit too,
 * and the launch is not a part of it.
 */
function isRoundedUp(
  launched: Quantity | undefined,
  guards: readonly Polynomial[],
  stride: number,
  trial: Trial,
): boolean {
  const [symbol, another] = guards.flatMap(symbolsIn);
  const limit = symbol === undefined || another !== undefined ? undefined : hostValueOf(symbol, trial.invocation);
  if (!limit || !isWrittenMultiple(trial.held, limit)) return false;
  if (!launched) return true;
  const isComparable = launched.symbols.every((name) => limit.symbols.includes(name));
  return !isComparable && constantOf(over(launched, roundedQuotient(limit, stride))) !== 1;
}

/** The limits of which the least is the number of values that an id or a counter takes. */
function limitsOf(symbol: string, { bounds, stride }: MemoryAccess, trial: Trial): Polynomial[] | undefined {
  const guards = bounds.flatMap((bound) => (bound.symbol === symbol && bound.below ? [bound.below] : []));
  const launched = hostValueOf(symbol, trial.invocation);
  const isLeftToGuards = meaningOf(symbol).value === "counter" || isRoundedUp(launched, guards, stride, trial);
  // A launch that is only taken to reach the count may stop there, though a guard such as `id <= n` allows more.
  const isAssumed = isLeftToGuards && meaningOf(symbol).value !== "counter";
  const reached = (guard: Polynomial): Polynomial =>
    isAssumed && symbolsIn(guard).length > 0 ? sum(guard, fromNumber(-Math.max(0, coefficientAt(guard, [])))) : guard;
  const limits = [
    ...guards.map((guard) => onHost(reached(guard), trial)),
    ...(isLeftToGuards ? [] : [polynomialOn(launched, trial.context)]),
  ];
  const least = Math.max(0, ...bounds.map((bound) => (bound.symbol === symbol ? (bound.atLeast ?? 0) : 0)));
  const isReached = (limit: Polynomial | undefined): limit is Polynomial =>
    limit !== undefined && (numberIn(limit) ?? Infinity) > least;
  return limits.length > 0 && limits.every(isReached) ? limits : undefined;
}

/** A guard on the global id limits the local id and the group in ways that are not followed, and the other way round. */
function areTied(a: string, b: string): boolean {
  const [first, second] = [meaningOf(a), meaningOf(b)];
  const areIds = first.value !== "counter" && second.value !== "counter";
  return areIds && first.index === second.index && (first.value === "global_id") !== (second.value === "global_id");
}

/** Whether the guards on other ids and counters let any work-item through. */
function passesOtherGuards(access: MemoryAccess, used: readonly string[], trial: Trial): boolean {
  const others = access.bounds.filter(({ symbol }) => !used.includes(symbol));
  return others.every(({ symbol, below }) => {
    if (used.some((one) => areTied(one, symbol))) return false;
    const limit = below && onHost(below, trial);
    const least = Math.max(0, ...others.map((bound) => (bound.symbol === symbol ? (bound.atLeast ?? 0) : 0)));
    const launched = constantOf(hostValueOf(symbol, trial.invocation));
    return (launched ?? Infinity) > least && (!below || (limit !== undefined && (numberIn(limit) ?? Infinity) > least));
  });
}

/** One need for each way in which the limits may lie. */
function needsAtEnd(access: MemoryAccess, trial: Trial): (Polynomial | undefined)[] {
  const used = symbolsIn(access.offset).filter(isRanged);
  if (!passesOtherGuards(access, used, trial)) return [undefined];
  const ways = used.reduce<ReadonlyMap<string, Polynomial>[]>(
    (before, symbol) =>
      before.flatMap(
        (way) =>
          limitsOf(symbol, access, trial)?.map((limit) => new Map([...way, [symbol, sum(limit, fromNumber(-1))]])) ??
          [],
      ),
    [new Map()],
  );
  const valueOn = (way: ReadonlyMap<string, Polynomial>, symbol: string): Polynomial | undefined =>
    isRanged(symbol) ? way.get(symbol) : polynomialOn(hostValueOf(symbol, trial.invocation), trial.context);
  return ways.map((way) => substituted(sum(access.offset, fromNumber(access.size)), (symbol) => valueOn(way, symbol)));
}

/** That of the first work-item, which every launch has. */
function needAtStart({ offset, size, bounds }: MemoryAccess): Polynomial | undefined {
  const isPlain = offset.every(
    ({ coefficient, symbols }) => coefficient > 0 && (symbols.length === 0 || symbols.some(isRanged)),
  );
  return bounds.length === 0 && isPlain ? fromNumber(coefficientAt(offset, []) + size) : undefined;
}

/**
 * Where the buffer has so many bytes for each work-item, and each takes its own struct, no guard can be meant to make up
 * for a share that does not even divide the struct's size.
 */
function needOfStructs(access: MemoryAccess, { held, invocation, context }: Trial): Polynomial | undefined {
  const id = kernelSymbol("global_id", 0);
  const items = evaluatedOn(hostValueOf(id, invocation), context);
  const isOneEach = coefficientAt(access.offset, [id]) === access.stride && symbolsIn(access.offset).length === 1;
  const share = items && isWrittenMultiple(held, items) ? constantOf(over(held, items)) : undefined;
  if (!items || !share || !isOneEach || innermostElement(access.element).kind !== "record") return undefined;
  return access.stride % share === 0
    ? undefined
    : fromQuantity({ ...items, factors: [...items.factors, access.stride] });
}

/** The least that the access needs, if that is provably more than is held. */
export function unmetNeed(access: MemoryAccess, trial: Trial): Polynomial | undefined {
  const held = fromQuantity(trial.held);
  const isUnmet = (need: Polynomial | undefined): need is Polynomial => need !== undefined && exceeds(need, held);
  if (!access.isCertain) return [needOfStructs(access, trial)].find(isUnmet);
  const needs = needsAtEnd(access, trial);
  const leading = (need: Polynomial): number => coefficientAt(need, held[0]?.symbols ?? []);
  if (needs.length > 0 && needs.every(isUnmet)) return needs.toSorted((a, b) => leading(a) - leading(b))[0];
  return [needAtStart(access)].find(isUnmet);
}
