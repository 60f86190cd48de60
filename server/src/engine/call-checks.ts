// The memo cells for the findings on calls and the kernels' verdicts.
import { remember } from "../base/collections";
import { sameItems, savedAsIs } from "../base/equality";
import type { Configuration } from "../builds/configuration";
import type { RootId } from "../builds/root-id";
import type { Calls, CallsOn } from "../facts/calls/calls";
import { type CarrierInputs, Carriers } from "../facts/constants/carriers";
import type { KernelUses } from "../facts/kernel-code/kernel-uses";
import { type AbsenceInputs, absentKernelsIn } from "../facts/signatures/absent-kernels";
import type { HostCalls } from "../model/bindings";
import type { Finding } from "../model/finding";
import type { KernelVerdict } from "../model/verdict";
import { type CallInputs, checkCalls, type CheckedCalls } from "./call-findings";
import { kernelVerdicts, type VerdictInputs } from "./kernel-verdicts";
import { runChecks } from "./rules";

export type CallCheckInputs = AbsenceInputs &
  CarrierInputs &
  VerdictInputs & {
    readonly configuration: Pick<Configuration, "targets">;
    readonly kernelUses: Pick<KernelUses, "ofParameter" | "accessesOf" | "sizesOf">;
    readonly calls: Pick<Calls, "traces" | "claimedOn" | "withClaims" | "misplacementsIn" | "findMisplacements">;
  };

const nothing: CheckedCalls = { findings: [], kernels: [] };

export class CallChecks {
  /** Of one traced program, by its id. */
  readonly checked: (id: string) => CheckedCalls;
  readonly verdicts: () => readonly KernelVerdict[];
  readonly onCalls: () => readonly Finding[];
  /** Those on calls and constants, and one for each cause that keeps kernels from being checked. */
  readonly findings: () => readonly Finding[];
  /** The files that any unit reads together with a host file. */
  private readonly readWith: (path: string) => readonly string[];

  constructor(private readonly inputs: CallCheckInputs) {
    const { memo, containment, hosts, calls } = inputs;
    this.readWith = memo.keyed((path) => {
      const files = hosts.rootsReading(path).flatMap((root) => hosts.unit(root)?.files ?? []);
      return [...new Set(files.map((file) => file.path))];
    }, sameItems);
    this.checked = memo.keyed(
      (id) =>
        this.check(id, {
          callsOn: (host) => calls.claimedOn(id, host),
          misplacementsIn: (onHost) => calls.misplacementsIn(id, onHost),
        }),
      savedAsIs,
    );
    this.verdicts = kernelVerdicts(inputs, () => calls.traces.ids().flatMap((id) => this.checked(id).kernels));
    const onAbsentKernels = memo.cell(() => this.onAbsentKernels(calls.all()), savedAsIs);
    this.onCalls = memo.cell(() => [
      ...calls.traces.ids().flatMap((id) => this.checked(id).findings),
      ...onAbsentKernels(),
    ]);
    const carriers = new Carriers(inputs);
    const onConstants = memo.cell(() => {
      const path = carriers.all()[0]?.place.source.path;
      const check = (): Finding[] => runChecks((checks) => checks.carriers?.(carriers.all()));
      return path === undefined ? [] : containment.contained("the constants in", path, check, []);
    });
    this.findings = memo.cell(() => [
      ...onConstants(),
      ...this.onCalls(),
      ...runChecks((checks) => checks.verdicts?.(this.verdicts())),
    ]);
  }

  /** What `onCalls` would be if one trace had these calls. */
  onDraft(id: string, callsOn: CallsOn): Finding[] {
    const { calls } = this.inputs;
    const others = calls.traces.ids().filter((other) => other !== id);
    const claimed = new Map<HostCalls | undefined, HostCalls | undefined>();
    const claimedOn: CallsOn = (host) => remember(claimed, callsOn(host), () => calls.withClaims(callsOn(host)));
    return [
      ...this.check(id, { callsOn: claimedOn, misplacementsIn: (onHost) => calls.findMisplacements(onHost) }).findings,
      ...others.flatMap((other) => this.checked(other).findings),
      ...this.onAbsentKernels(
        [callsOn(), ...others.map((other) => calls.traces.callsOf(other))].flatMap((one) => one ?? []),
      ),
    ];
  }

  private onAbsentKernels(all: readonly HostCalls[]): Finding[] {
    const { containment, calls } = this.inputs;
    const [id] = calls.traces.ids();
    const check = (): Finding[] =>
      absentKernelsIn(all, calls.resolver(), this.inputs).flatMap((absent) =>
        runChecks((checks) => checks.absentKernel?.(absent)),
      );
    return id === undefined ? [] : containment.contained("the kernels' names in", calls.traces.pathOf(id), check, []);
  }

  private check(id: string, traced: Pick<CallInputs, "callsOn" | "misplacementsIn">): CheckedCalls {
    const { containment, configuration, kernelUses, calls } = this.inputs;
    const known = new Map<string, ReadonlySet<string>>();
    const readWith = (path: string): ReadonlySet<string> => remember(known, path, () => new Set(this.readWith(path)));
    const check = (): CheckedCalls =>
      checkCalls({
        ...traced,
        resolve: calls.resolver(),
        targetsOf: (path) => configuration.targets(path),
        useOf: ({ root, name, usualIndices }, index) =>
          kernelUses.ofParameter(root as RootId, name, usualIndices?.[index] ?? index),
        sizesOf: (type) => kernelUses.sizesOf(type),
        accessesOf: ({ root, name }) => kernelUses.accessesOf(root as RootId, name),
        shareHeader: (path, other) => this.readWith(path).some((file) => readWith(other).has(file)),
      });
    return containment.contained("the rules on calls from", calls.traces.pathOf(id), check, nothing);
  }
}
