// The memo cells for the findings on calls and the kernels' verdicts.
import { remember } from "../base/collections";
import { sameItems, savedAsIs } from "../base/memo";
import type { Configuration } from "../builds/configuration";
import type { RootId } from "../builds/root-id";
import type { Calls } from "../facts/calls/calls";
import { type CarrierInputs, Carriers } from "../facts/constants/carriers";
import type { KernelUses } from "../facts/kernel-code/kernel-uses";
import { type AbsenceInputs, absentKernelsIn } from "../facts/signatures/absent-kernels";
import type { Finding } from "../model/finding";
import type { KernelVerdict } from "../model/verdict";
import { checkCalls, type CheckedCalls } from "./call-findings";
import { kernelVerdicts, type VerdictInputs } from "./kernel-verdicts";
import { runChecks } from "./rules";

export type CallCheckInputs = AbsenceInputs &
  CarrierInputs &
  VerdictInputs & {
    readonly configuration: Pick<Configuration, "targets">;
    readonly kernelUses: Pick<KernelUses, "ofParameter" | "accessesOf" | "sizesOf">;
    readonly calls: Pick<Calls, "traces" | "misplacementsIn">;
  };

const nothing: CheckedCalls = { findings: [], kernels: [] };

export class CallChecks {
  /** Of one traced program, by its id. */
  readonly checked: (id: string) => CheckedCalls;
  readonly verdicts: () => readonly KernelVerdict[];
  /** Those on calls, and one for each cause that keeps kernels from being checked. */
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
      (id) => containment.contained("the rules on calls from", calls.traces.pathOf(id), () => this.check(id), nothing),
      savedAsIs,
    );
    this.verdicts = kernelVerdicts(inputs, () => calls.traces.ids().flatMap((id) => this.checked(id).kernels));
    const onAbsentKernels = memo.cell(() => {
      const [id] = calls.traces.ids();
      const check = (): Finding[] =>
        absentKernelsIn(calls.all(), calls.resolver(), inputs).flatMap((absent) =>
          runChecks((checks) => checks.absentKernel?.(absent)),
        );
      return id === undefined ? [] : containment.contained("the kernels' names in", calls.traces.pathOf(id), check, []);
    }, savedAsIs);
    const carriers = new Carriers(inputs);
    const onConstants = memo.cell(() => {
      const path = carriers.all()[0]?.place.source.path;
      const check = (): Finding[] => runChecks((checks) => checks.carriers?.(carriers.all()));
      return path === undefined ? [] : containment.contained("the constants in", path, check, []);
    });
    this.findings = memo.cell(() => [
      ...onConstants(),
      ...calls.traces.ids().flatMap((id) => this.checked(id).findings),
      ...onAbsentKernels(),
      ...runChecks((checks) => checks.verdicts?.(this.verdicts())),
    ]);
  }

  private check(id: string): CheckedCalls {
    const { configuration, kernelUses, calls } = this.inputs;
    const known = new Map<string, ReadonlySet<string>>();
    const readWith = (path: string): ReadonlySet<string> => remember(known, path, () => new Set(this.readWith(path)));
    return checkCalls({
      callsOn: (host) => calls.traces.callsOf(id, host),
      misplacementsIn: (onHost) => calls.misplacementsIn(id, onHost),
      resolve: calls.resolver(),
      targetsOf: (path) => configuration.targets(path),
      useOf: ({ root, name }, index) => kernelUses.ofParameter(root as RootId, name, index),
      sizesOf: (type) => kernelUses.sizesOf(type),
      accessesOf: ({ root, name }) => kernelUses.accessesOf(root as RootId, name),
      shareHeader: (path, other) => this.readWith(path).some((file) => readWith(other).has(file)),
    });
  }
}
