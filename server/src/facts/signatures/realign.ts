// Decides which misplacements are proved, and gives the rules each kernel's calls as they were meant. So one edit is
// one finding, and a fault of another kind in a misplaced argument is still found, against the right parameter.
import { groupBy } from "../../base/collections";
import type { Binding, CheckedLaunch, KernelFacts } from "../../model/bindings";
import type { Misplacement, ProvedMisplacement } from "../../model/signatures";
import { misplacedIn } from "./misplacements";

export interface Realigned {
  /** One for each of the given facts, with the same kernel. */
  readonly kernels: readonly KernelFacts[];
  readonly misplacements: readonly ProvedMisplacement[];
}

/** The parameters that no binding of the list feeds today. */
function unfedBy({ kernels: [kernel], bindings, kind }: Misplacement): number[] {
  if (kind === "swapped" || kind === "moved" || kind === "crossed") return [];
  return [...kernel.parameters.keys()].filter((at) => !bindings.some(({ index }) => index === at));
}

/** Each must fail for just that reason. */
function failingLaunches(misplacement: Misplacement, { launches }: KernelFacts): CheckedLaunch[] {
  const unfed = unfedBy(misplacement).join();
  return launches.filter(
    ({ handle, unbound, alternatives }) =>
      handle.key === misplacement.bindings[0]?.handle.key &&
      alternatives === undefined &&
      unbound.length > 0 &&
      unbound.join() === unfed,
  );
}

function isProved({ kind, isEvident, bindings, kernels, launches }: ProvedMisplacement, facts: KernelFacts): boolean {
  if (isEvident || kind === "crossed" || launches.length > 0) return true;
  // A wrapper has a template for each number of arguments. Those that nobody calls bind values of no type.
  const isExcess = ({ index, argument, isOfTemplate }: Binding): boolean =>
    index >= kernels[0].parameters.length && (argument.kind !== "unknown" || !isOfTemplate);
  return kind === "removed" && facts.hidden.length === 0 && bindings.some(isExcess);
}

/** Where each misplaced binding is judged. One that has no place, or may have several, is not judged. */
function intendedOf(misplacement: Misplacement): [Binding, Binding[]][] {
  const { moves, rivals, kind } = misplacement;
  if (kind === "crossed") return [];
  const targets = [moves, ...rivals.map((rival) => rival.moves)].map(
    (all) => new Map(all.map(({ binding, to }) => [binding, to])),
  );
  return [...misplacedIn([misplacement])].map((binding) => {
    if (!targets[0]?.has(binding)) return [binding, [binding]];
    const to = targets[0].get(binding);
    const isSettled = to !== undefined && targets.every((target) => target.get(binding) === to);
    return [binding, isSettled ? [{ ...binding, index: to }] : []];
  });
}

export function realigned(kernels: readonly KernelFacts[], found: readonly Misplacement[]): Realigned {
  const byKernel = groupBy(kernels, ({ kernel }) => [kernel]);
  const misplacements = found.flatMap((misplacement) => {
    const all = misplacement.kernels.flatMap((kernel) => byKernel.get(kernel) ?? []);
    const launches = all.flatMap((facts) => failingLaunches(misplacement, facts));
    const withLaunches = { ...misplacement, launches };
    return all.length > 0 && all.every((facts) => isProved(withLaunches, facts)) ? withLaunches : [];
  });
  if (misplacements.length === 0) return { kernels, misplacements };
  const intended = new Map(misplacements.flatMap(intendedOf));
  const explained = new Set(misplacements.flatMap(({ launches }) => launches));
  const realign = (facts: KernelFacts): KernelFacts => ({
    ...facts,
    bindings: facts.bindings.flatMap((binding) => intended.get(binding) ?? binding),
    launches: facts.launches.map((launch) => (explained.has(launch) ? { ...launch, unbound: [] } : launch)),
  });
  return { kernels: kernels.map(realign), misplacements };
}
