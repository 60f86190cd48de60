// The verdict on one kernel. It starts from the parameters: each is checked when a binding of it was judged in full, or
// its absence was reported, and no gap could hide another binding.
import { distinctBy, groupBy, remember } from "../../base/collections";
import { type Gap, gapKey } from "../../base/gap";
import { type Place, placeKey } from "../../base/source";
import type { Binding, KernelFacts, ParameterGap } from "../../model/bindings";
import type { Kernel, Variable } from "../../model/declarations";
import { parameterSpelling } from "../../model/describe";
import type { KernelVerdict, ParameterVerdict, Status } from "../../model/verdict";
import { structOf } from "./bound-parameters";

/** What the checks made of a kernel's calls. */
export interface Judgement {
  /** Where they gave up, or could not prove a fault. */
  readonly gaps: readonly ParameterGap[];
  /** The parameters that they reported as never bound. */
  readonly reportedUnbound: readonly number[];
}

/** Why the struct that a parameter holds or points at was not compared with the host's, if it was not. */
export type StructGaps = (parameter: Variable) => Gap | undefined;

function placesOf(uses: readonly { readonly site: { readonly place: Place } }[]): Place[] {
  return distinctBy(
    uses.map(({ site }) => site.place),
    placeKey,
  );
}

function verdictOn(parameter: Variable, status: Status, bindings: readonly Place[]): ParameterVerdict {
  const { name, place } = parameter;
  return { name, type: parameterSpelling(parameter), place, struct: structOf(parameter), status, bindings };
}

function isOfTracedBuffer({ argument }: Binding): boolean {
  return argument.kind === "buffer" && argument.buffers.length > 0;
}

function neverBound({ name, place }: Kernel, parameter: Variable, index: number, areOthersBound: boolean): Gap {
  if (!areOthersBound)
    return { cause: "no-binding", reason: `the host makes \`${name}\`, but no traced call binds its arguments`, place };
  const reason = `no traced call binds \`${parameter.name}\` (index ${index}) of \`${name}\``;
  return { cause: "untraced-call", reason, place: parameter.place };
}

/** Those that cost more parameters come first. */
function byCost(gaps: readonly Gap[]): Gap[] {
  const groups = [...groupBy(gaps, (gap) => [gapKey(gap)]).values()];
  return groups.sort((a, b) => b.length - a.length).flatMap((group) => group.slice(0, 1));
}

/** `facts` has an entry for each host that reads the code in its own way, and each unit that reads the kernel. */
export function verdictOf(
  kernel: Kernel,
  facts: readonly KernelFacts[],
  judgement: Judgement,
  structGaps: StructGaps,
): KernelVerdict {
  const bindings = groupBy(
    facts.flatMap((one) => one.bindings),
    ({ index }) => [index],
  );
  const found = [...facts.flatMap(({ hidden }) => hidden), ...judgement.gaps];
  const gapsAt = groupBy(found, ({ index }) => [index]);
  const costs: Gap[] = [];
  const parameters = kernel.parameters.map((parameter, index) => {
    const places = placesOf(bindings.get(index) ?? []);
    // A buffer that was not traced hides no binding, so one that was is enough.
    const hasTracedBuffer = bindings.get(index)?.some(isOfTracedBuffer) === true;
    const gaps = [...(gapsAt.get(index) ?? []), ...(gapsAt.get(undefined) ?? [])]
      .map(({ gap }) => gap)
      .filter(({ cause }) => cause !== "untraced-buffer" || !hasTracedBuffer);
    const isSeen = places.length > 0 || judgement.reportedUnbound.includes(index);
    if (kernel.conditional && index >= kernel.conditional.from) gaps.push(kernel.conditional.gap);
    if (!isSeen && gaps.length === 0) gaps.push(neverBound(kernel, parameter, index, bindings.size > 0));
    const structGap = structGaps(parameter);
    const own = distinctBy(structGap ? [...gaps, structGap] : gaps, gapKey);
    costs.push(...own);
    const status = !isSeen ? "not-checked" : own.length === 0 ? "checked" : "partly";
    return { ...verdictOn(parameter, status, places), gaps: own };
  });
  const pastTheEnd = found.filter(({ index }) => index !== undefined && index >= parameters.length);
  const gaps = byCost([...costs, ...pastTheEnd.map(({ gap }) => gap)]);
  const isUnseen = parameters.every(({ status }) => status === "not-checked");
  const status = gaps.length === 0 ? "checked" : isUnseen ? "not-checked" : "partly";
  const launches = placesOf(facts.flatMap((one) => one.launches));
  return { name: kernel.name, place: kernel.place, status, parameters, launches, gaps };
}

const noPlaces: readonly Place[] = [];
/** Thousands of kernels may share one list of parameters. */
const unseenParameters: WeakMap<readonly Variable[], readonly ParameterVerdict[]> = new WeakMap();

/** The verdict on a kernel that no traced handle means. */
export function verdictWithoutHost({ name, place, parameters }: Kernel, gap: Gap): KernelVerdict {
  const unseen = remember(unseenParameters, parameters, () =>
    parameters.map((one) => verdictOn(one, "not-checked", noPlaces)),
  );
  return { name, place, status: "not-checked", parameters: unseen, launches: [], gaps: [gap] };
}
