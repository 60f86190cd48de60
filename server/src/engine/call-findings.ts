// Runs the rules over one file's API calls. Each host is judged apart, and the faults are then merged.
import { type Place, placeKey } from "../base/source";
import { listInWords } from "../base/words";
import { bufferElementOf, type KernelResolver, kernelsOf, parameterAt } from "../facts/calls/bound-parameters";
import type { Binding, CallSite, HostFacts, KernelDefinition, Platform } from "../model/bindings";
import type { Variable } from "../model/declarations";
import type { Finding, RuleName, Severity } from "../model/finding";
import type { DeviceTarget, HostTarget } from "../model/targets";
import type { CallContext, Fault } from "../rules/faults";
import type { Checks } from "../rules/rule";
import { rules, runChecks } from "./rules";
import type { CallWording } from "../languages/call-editing";
import { languageOfFile } from "./languages";

interface RuleFault extends Fault {
  readonly rule: RuleName;
}

function wordingAt({ source }: Place): CallWording {
  return languageOfFile(source).callWording;
}

function contextAt({ place }: CallSite, platform: Platform): CallContext {
  return { ...platform, wording: wordingAt(place) };
}

function runFaultChecks(run: (checks: Checks) => Fault | undefined): RuleFault[] {
  return rules.flatMap(({ name, checks }) => {
    const fault = run(checks);
    return fault ? [{ ...fault, rule: name }] : [];
  });
}

/** Where it may be one of several kernels, only what is wrong for all of them is wrong. */
function forAll(
  kernels: readonly KernelDefinition[],
  judge: (checks: Checks, kernel: KernelDefinition) => Fault | undefined,
): RuleFault[] {
  const byKernel = kernels.map((kernel) => runFaultChecks((checks) => judge(checks, kernel)));
  if (byKernel.some(({ length }) => length === 0)) return [];
  return byKernel.find((faults) => faults.every(({ isHarmless }) => isHarmless)) ?? byKernel[0] ?? [];
}

/** A type such as `real`, which a build option may change. */
function isConfigurable(parameter: Variable | undefined): boolean {
  const type = parameter && (bufferElementOf(parameter) ?? parameter.type);
  return parameter?.typePlace.fromMacro === true || (type?.kind === "alias" && type.place !== undefined);
}

function bindingFaults(bindings: readonly Binding[], resolve: KernelResolver, platform: Platform): RuleFault[] {
  const judged = bindings
    .filter(({ isDoubtful }) => !isDoubtful)
    .map((binding) => {
      const kernels = kernelsOf(binding, resolve);
      const faults = forAll(kernels, (checks, kernel) =>
        checks.binding?.(binding, kernel, contextAt(binding.site, platform)),
      );
      const parameter = kernels[0] && parameterAt(kernels[0], binding.index);
      return { faults, parameter, slot: `${binding.kernels[0]?.key} ${binding.index}` };
    });
  // Code that binds a float or a double to one parameter chooses by the options that it builds the kernel with.
  const fitted = new Set(judged.filter(({ faults }) => faults.length === 0).map(({ slot }) => slot));
  return judged.flatMap(({ faults, parameter, slot }) => (fitted.has(slot) && isConfigurable(parameter) ? [] : faults));
}

function faultsOn(facts: HostFacts, resolve: KernelResolver, platform: Platform): RuleFault[] {
  return [
    ...bindingFaults(facts.bindings, resolve, platform),
    ...facts.launches.flatMap((launch) =>
      forAll(resolve(launch.kernel), (checks, kernel) =>
        checks.launch?.(launch, kernel, contextAt(launch.site, platform)),
      ),
    ),
    ...facts.transfers.flatMap((transfer) =>
      runFaultChecks((checks) => checks.transfer?.(transfer, contextAt(transfer.site, platform))),
    ),
  ];
}

function severityOf({ isHarmless }: Fault, isOnAllHosts: boolean): Severity {
  if (isHarmless) return "info";
  return isOnAllHosts ? "error" : "warning";
}

/** One finding for each fault of each call, naming the hosts unless it is the same on all. */
function merged(faults: Iterable<readonly [HostTarget, RuleFault]>, hosts: readonly HostTarget[]): Finding[] {
  const groups = new Map<string, Map<HostTarget, RuleFault>>();
  for (const [host, fault] of faults) {
    const key = `${fault.rule} ${placeKey(fault.site.place)} ${fault.subject} ${fault.isHarmless}`;
    const group = groups.get(key) ?? new Map<HostTarget, RuleFault>();
    if (!group.has(host)) groups.set(key, group.set(host, fault));
  }
  return [...groups.values()].flatMap((group): Finding[] => {
    const targets = hosts.filter((host) => group.has(host));
    const fault = targets[0] && group.get(targets[0]);
    if (!fault) return [];
    const alike = targets.filter((host) => group.get(host)?.message === fault.message);
    const opening = alike.length < hosts.length ? `On ${listInWords(alike)}, ` : "";
    const message = (opening + fault.message).replace(/^[a-z]/, (letter) => letter.toUpperCase());
    const severity = severityOf(fault, targets.length === hosts.length);
    const { rule, site, related, evidence } = fault;
    return [{ rule, severity, message, place: site.place, targets, related, evidence }];
  });
}

/** `factsOn` gives the file's calls as a host's compiler reads them, or the first host's if none is named. */
export function callFindings(
  factsOn: (host?: HostTarget) => HostFacts | undefined,
  resolve: KernelResolver,
  { hosts, device }: { readonly hosts: readonly HostTarget[]; readonly device: DeviceTarget },
): Finding[] {
  const facts = factsOn();
  if (!facts) return [];
  const faults = hosts.flatMap((host) => {
    const onHost = factsOn(host);
    return onHost ? faultsOn(onHost, resolve, { host, device }).map((fault) => [host, fault] as const) : [];
  });
  return [...merged(faults, hosts), ...runChecks((checks) => checks.hostCode?.(facts, { resolve, device, wordingAt }))];
}
