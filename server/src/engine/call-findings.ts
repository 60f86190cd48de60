// Runs the rules over one traced program's calls. Each host is judged apart, and the faults are then merged.
import { remember } from "../base/collections";
import { type Place, placeKey } from "../base/source";
import { listInWords } from "../base/words";
import type { KernelResolver } from "../facts/calls/bound-parameters";
import type { CallsOn } from "../facts/calls/calls";
import { kernelFactsOf, type Linkage } from "../facts/calls/kernel-facts";
import type { Judgement } from "../facts/calls/verdicts";
import { type Realigned, realigned } from "../facts/signatures/realign";
import type { CallWording } from "../languages/call-editing";
import type { HostCalls, KernelDefinition, KernelFacts } from "../model/bindings";
import type { Finding, Severity } from "../model/finding";
import type { CallSite } from "../model/host-facts";
import type { Misplacement } from "../model/signatures";
import type { DeviceTarget, HostTarget } from "../model/targets";
import type { Use } from "../model/uses";
import type { CallContext, Fault } from "../rules/faults";
import { judgeCalls, type RuleFault } from "./judge-calls";
import { judgeMemory, type MemoryInputs } from "./judge-memory";
import { languageOfFile } from "./languages";
import { runChecks } from "./rules";

export interface CallInputs extends Linkage {
  readonly callsOn: CallsOn;
  readonly misplacementsIn: (calls: HostCalls) => readonly Misplacement[];
  readonly resolve: KernelResolver;
  readonly targetsOf: (path: string) => { readonly hosts: readonly HostTarget[]; readonly device: DeviceTarget };
  readonly useOf: (kernel: KernelDefinition, index: number) => Use;
  readonly sizesOf: CallContext["sizesOf"];
  readonly accessesOf: MemoryInputs["accessesOf"];
}

/** What the calls do with one kernel, and what the checks made of that. */
export interface JudgedKernel extends Judgement {
  readonly facts: KernelFacts;
}

export interface CheckedCalls {
  readonly findings: readonly Finding[];
  /** A kernel is here once for each host. */
  readonly kernels: readonly JudgedKernel[];
}

function wordingAt({ source }: Place): CallWording {
  return languageOfFile(source).callWording;
}

function severityOf({ isHarmless, dependsOnDriver }: Fault, isOnAllHosts: boolean): Severity {
  if (isHarmless) return "info";
  return isOnAllHosts && !dependsOnDriver ? "error" : "warning";
}

/** One finding for each fault of each call, naming the hosts unless it is the same on all. */
function merged(faults: Iterable<readonly [HostTarget, RuleFault]>, targetsOf: CallInputs["targetsOf"]): Finding[] {
  const groups = new Map<string, Map<HostTarget, RuleFault>>();
  for (const [host, fault] of faults) {
    const key = `${fault.rule} ${placeKey(fault.site.place)} ${fault.subject} ${fault.isHarmless}`;
    const group = groups.get(key) ?? new Map<HostTarget, RuleFault>();
    if (!group.has(host)) groups.set(key, group.set(host, fault));
  }
  return [...groups.values()].flatMap((group): Finding[] => {
    const [any] = group.values();
    const hosts = any ? targetsOf(any.site.place.source.path).hosts : [];
    const targets = hosts.filter((host) => group.has(host));
    const fault = targets[0] && group.get(targets[0]);
    if (!fault) return [];
    const alike = targets.filter((host) => group.get(host)?.message === fault.message);
    const opening = alike.length < hosts.length ? `On ${listInWords(alike)}, ` : "";
    const message = (opening + fault.message).replace(/^[a-z]/, (letter) => letter.toUpperCase());
    const severity = severityOf(fault, targets.length === hosts.length);
    const { rule, site, argument, related, suppressibleAt = [], evidence } = fault;
    const where = argument
      ? { place: argument, call: site.place, suppressibleAt: [site.place, ...suppressibleAt] }
      : { place: site.place, suppressibleAt };
    return [{ rule, severity, message, ...where, targets, related, evidence }];
  });
}

export function checkCalls(inputs: CallInputs): CheckedCalls {
  const { callsOn, resolve, useOf, sizesOf, accessesOf } = inputs;
  const first = callsOn();
  if (!first) return { findings: [], kernels: [] };
  const knownTargets = new Map<string, ReturnType<CallInputs["targetsOf"]>>();
  const targetsOf: CallInputs["targetsOf"] = (path) => remember(knownTargets, path, () => inputs.targetsOf(path));
  const paths = [
    ...first.handles.flatMap((handle) => handle.paths),
    ...[...first.transfers, ...first.memory.spans].map(({ site }) => site.place.source.path),
  ];
  const factsOf = new Map<HostCalls, KernelFacts[]>();
  const meantOf = new Map<HostCalls, Realigned>();
  const faults: (readonly [HostTarget, RuleFault])[] = [];
  const kernels: JudgedKernel[] = [];
  for (const host of new Set(paths.flatMap((path) => targetsOf(path).hosts))) {
    const calls = callsOn(host);
    if (!calls) continue;
    const contextAt = ({ place }: CallSite): CallContext | undefined => {
      const { hosts, device } = targetsOf(place.source.path);
      return hosts.includes(host) ? { host, device, wording: wordingAt(place), useOf, sizesOf } : undefined;
    };
    const allFacts = remember(factsOf, calls, () => kernelFactsOf(calls, resolve, inputs));
    const meant = remember(meantOf, calls, () => realigned(allFacts, inputs.misplacementsIn(calls)));
    const judged = judgeCalls(calls, meant, resolve, contextAt);
    const onMemory = judgeMemory(calls.memory, { meant, resolve, contextAt, accessesOf, found: judged.faults });
    for (const fault of [...judged.faults, ...onMemory]) faults.push([host, fault]);
    for (const facts of allFacts) {
      const [gaps = [], reportedUnbound = []] = [
        judged.gaps.get(facts.kernel),
        judged.reportedUnbound.get(facts.kernel),
      ];
      kernels.push({ facts, gaps, reportedUnbound });
    }
  }
  const deviceAt = ({ source }: Place): DeviceTarget => targetsOf(source.path).device;
  const context = { resolve, deviceAt, wordingAt };
  const onAllHosts = [
    ...runChecks((checks) => checks.hostCode?.(first, context)),
    ...(meantOf.get(first)?.kernels ?? []).flatMap((facts) => runChecks((checks) => checks.kernel?.(facts, context))),
  ];
  return { findings: [...merged(faults, targetsOf), ...onAllHosts], kernels };
}
