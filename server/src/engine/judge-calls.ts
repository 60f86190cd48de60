// Runs the checks on calls for one host, and decides which of their faults are proved.
// A fault that is not reported always becomes a gap, so that its kernel is not called checked.
import { addTo, groupBy } from "../base/collections";
import { type Gap, isGap } from "../base/gap";
import { type Place, placeKey } from "../base/source";
import { bufferElementOf, isConfigurable, listedArgument, parameterAt } from "../facts/calls/bound-parameters";
import type { KernelResolver } from "../facts/calls/bound-parameters";
import { oddReadersIn } from "../facts/calls/odd-readers";
import type { Realigned } from "../facts/signatures/realign";
import type { Binding, HostCalls, KernelDefinition, KernelFacts, KernelUse, ParameterGap } from "../model/bindings";
import type { RuleName } from "../model/finding";
import type { CallSite } from "../model/host-facts";
import type { CallContext, Fault } from "../rules/faults";
import type { Checks } from "../rules/rule";
import { rules } from "./rules";

export interface RuleFault extends Fault {
  readonly rule: RuleName;
  /** The value at fault, where the call binds a list of them. */
  readonly argument?: Place;
}

export interface JudgedCalls {
  readonly faults: readonly RuleFault[];
  readonly gaps: ReadonlyMap<KernelDefinition, readonly ParameterGap[]>;
  readonly reportedUnbound: ReadonlyMap<KernelDefinition, readonly number[]>;
}

interface Outcome {
  readonly faults: readonly RuleFault[];
  readonly gaps: readonly Gap[];
}

/** One use, met with one of the kernels that it may be of. */
interface Trial extends Outcome {
  readonly use: KernelUse;
  readonly facts: KernelFacts;
  /** The parameter that a binding feeds, or those that a launch lacks. */
  readonly indices: readonly number[];
  readonly isLaunch: boolean;
}

function outcomeOf(run: (checks: Checks) => Fault | Gap | undefined): Outcome {
  const faults: RuleFault[] = [];
  const gaps: Gap[] = [];
  for (const { name, checks } of rules) {
    const result = run(checks);
    if (isGap(result)) gaps.push(result);
    else if (result) faults.push({ ...result, rule: name });
  }
  return { faults, gaps };
}

function isLoud({ faults }: Outcome): boolean {
  return faults.some(({ isHarmless }) => !isHarmless);
}

/** Code that binds one parameter in several ways may choose by the options that it builds the kernel with. */
function withoutOtherBuilds(trials: readonly Trial[], resolve: KernelResolver): Trial[] {
  const slotOf = ({ indices }: Trial): number | undefined => indices[0];
  const fitted = new Set(trials.filter((trial) => !isLoud(trial)).map(slotOf));
  const branchesOf = (bindings: readonly Binding[]): number => new Set(bindings.map(({ branch }) => branch)).size;
  const isInOneBranch = ({ facts: { bindings }, indices }: Trial): boolean =>
    branchesOf(bindings) > 1 && branchesOf(bindings.filter(({ index }) => index === indices[0])) === 1;
  return trials.map((trial): Trial => {
    const { use, facts, indices } = trial;
    const parameter = parameterAt(facts.kernel, indices[0]);
    const { kernels, areVariants } = resolve(use.handle);
    const mayFitOtherBuild = isConfigurable(parameter) && !trial.faults.some(({ isInEveryBuild }) => isInEveryBuild);
    const hasBuilds =
      areVariants ||
      (kernels.length === 1 && mayFitOtherBuild) ||
      trial.faults.some(({ isOtherShape }) => isOtherShape);
    // A branch of the host's may be for the variant that has more parameters.
    const isOthers = !parameter && kernels.some((other) => parameterAt(other, indices[0])) && isInOneBranch(trial);
    if (!isLoud(trial) || !hasBuilds || !(isOthers || fitted.has(slotOf(trial)))) return trial;
    const reason = parameter
      ? `\`${parameter.name}\` of \`${facts.kernel.name}\` is bound in several ways, and its type may depend on the build`
      : `\`${facts.kernel.name}\` is bound in several ways, and its parameters may depend on the build`;
    return { ...trial, faults: [], gaps: [...trial.gaps, { cause: "unknown-type", reason, place: use.site.place }] };
  });
}

function trialsOf(
  facts: KernelFacts,
  resolve: KernelResolver,
  contextAt: (site: CallSite) => CallContext | undefined,
): Trial[] {
  const { kernel } = facts;
  const bindings = facts.bindings.flatMap((use): Trial[] => {
    const context = contextAt(use.site);
    const outcome = context && outcomeOf((checks) => checks.binding?.(use, kernel, context));
    return outcome ? [{ ...outcome, use, facts, indices: [use.index], isLaunch: false }] : [];
  });
  const launches = facts.launches.flatMap((use): Trial[] => {
    const context = contextAt(use.site);
    const outcome = context && outcomeOf((checks) => checks.launch?.(use, kernel, context));
    return outcome ? [{ ...outcome, use, facts, indices: use.unbound, isLaunch: true }] : [];
  });
  return [...withoutOtherBuilds(bindings, resolve), ...launches];
}

function hasParameter({ facts, indices }: Trial): boolean {
  return parameterAt(facts.kernel, indices[0]) !== undefined;
}

/** Null in place of an optional buffer says nothing for the buffer that the same call binds when there is one. */
function isLeftOut({ use, facts, indices }: Trial, ways: readonly Trial[]): boolean {
  const bindsBuffer = (way: Trial): boolean =>
    way.facts === facts &&
    way.faults.length > 0 &&
    "argument" in way.use &&
    (way.use as Binding).argument.kind === "buffer";
  const isNull = "argument" in use && (use as Binding).argument.kind === "null";
  // Null with a size is the right way to ask for local memory.
  const parameter = isNull ? parameterAt(facts.kernel, indices[0]) : undefined;
  return parameter !== undefined && bufferElementOf(parameter) !== undefined && ways.some(bindsBuffer);
}

function unproved({ use, facts, faults }: Trial, hasRivals: boolean): Gap {
  const [effect] = faults[0]?.message.split(". ") ?? [];
  const reason = hasRivals
    ? `several files define \`${facts.kernel.name}\`, and the call fits only some of them`
    : `the call may go several ways, and in one of them ${effect}`;
  return { cause: "untraced-call", reason, place: use.site.place };
}

/** One finding for a call that is wrong however it goes, which points at each kernel that it may be of. */
function together(trials: readonly Trial[]): RuleFault[] {
  // A kernel that lacks the parameter is the least likely to be meant.
  const shown = trials.find((trial) => !isLoud(trial)) ?? trials.find(hasParameter) ?? trials[0];
  const others = trials
    .filter(({ facts }) => facts !== shown?.facts)
    .flatMap(({ faults }) => faults[0]?.related[0] ?? []);
  const argument = shown && !shown.isLaunch ? listedArgument(shown.use.site) : undefined;
  return shown?.faults.map((fault) => ({ ...fault, argument, related: [...fault.related, ...others] })) ?? [];
}

/** `contextAt` gives nothing for a call whose file is not checked for this host. */
export function judgeCalls(
  calls: HostCalls,
  { kernels, misplacements }: Realigned,
  resolve: KernelResolver,
  contextAt: (site: CallSite) => CallContext | undefined,
): JudgedCalls {
  const faults: RuleFault[] = [];
  const gaps = new Map<KernelDefinition, ParameterGap[]>();
  const reportedUnbound = new Map<KernelDefinition, number[]>();
  const unresolved = [...calls.bindings, ...calls.launches].filter(
    ({ handle }) => resolve(handle).kernels.length === 0,
  );
  const open = new Set([...calls.partlyTraced, ...unresolved.flatMap(({ alternatives }) => alternatives ?? [])]);
  const trials = kernels.flatMap((facts) => trialsOf(facts, resolve, contextAt));
  const callOf = ({ use, isLaunch }: Trial): unknown[] => [
    use.alternatives ?? (isLaunch ? `${placeKey(use.site.place)} ${use.handle.key}` : use),
  ];
  // Guards may allow a path that cannot happen. That is likelier than a call which is refused on one path and right on another.
  const fitting = new Set(
    trials.filter(({ faults }) => faults.length === 0).map(({ use }) => placeKey(use.site.place)),
  );
  const mayBeImpossible = (trial: Trial): boolean =>
    trial.use.alternatives !== undefined && !hasParameter(trial) && fitting.has(placeKey(trial.use.site.place));
  for (const [call, ways] of groupBy(trials, callOf)) {
    const isWrong = (trial: Trial): boolean =>
      trial.faults.length > 0 ||
      (resolve(trial.use.handle).areVariants && ways.some((other) => other.use === trial.use && isLoud(other)));
    const isProved =
      ways.some(isWrong) &&
      ways.every((trial) => isWrong(trial) || isLeftOut(trial, ways)) &&
      !ways.every(mayBeImpossible) &&
      !(typeof call === "string" && open.has(call));
    const wrong = ways.filter((trial) => trial.faults.length > 0);
    const reported = isProved ? together(wrong) : [];
    faults.push(...reported);
    for (const trial of ways) {
      const { kernel } = trial.facts;
      const isUnproved = isLoud(trial) && !isLoud({ faults: reported, gaps: [] });
      const hasRivals = resolve(trial.use.handle).kernels.length > 1;
      for (const index of trial.indices) {
        for (const gap of trial.gaps) addTo(gaps, kernel, { index, gap });
        if (isUnproved) addTo(gaps, kernel, { index, gap: unproved(trial, hasRivals) });
        else if (trial.isLaunch && isLoud(trial)) addTo(reportedUnbound, kernel, index);
      }
    }
  }
  const faulty = new Set(trials.filter(isLoud).map(({ use }) => use));
  for (const odd of oddReadersIn(kernels)) {
    const { kernel, binding } = odd;
    const context = faulty.has(binding) ? undefined : contextAt(binding.site);
    const outcome = outcomeOf((checks) => context && checks.oddReader?.(odd, context));
    faults.push(...outcome.faults);
    for (const gap of outcome.gaps) addTo(gaps, kernel, { index: binding.index, gap });
  }
  for (const misplacement of misplacements) {
    const context = misplacement.bindings.map(({ site }) => contextAt(site))[0];
    if (!context) continue;
    faults.push(...outcomeOf((checks) => checks.misplacement?.(misplacement, context)).faults);
    for (const kernel of misplacement.kernels)
      for (const index of misplacement.launches[0]?.unbound ?? []) addTo(reportedUnbound, kernel, index);
  }
  for (const transfer of calls.transfers) {
    const context = contextAt(transfer.site);
    if (context) faults.push(...outcomeOf((checks) => checks.transfer?.(transfer, context)).faults);
  }
  return { faults, gaps, reportedUnbound };
}
