// The memo cells for the findings on calls and the kernels' verdicts.
import { remember } from "../base/collections";
import { type Memo, sameItems, savedAsIs } from "../base/memo";
import type { Place } from "../base/source";
import type { Configuration } from "../builds/configuration";
import type { DeviceUnits } from "../builds/device-units";
import type { HostUnits } from "../builds/host-units";
import type { RootId } from "../builds/root-id";
import type { Calls } from "../facts/calls/calls";
import { type HostSearch, MissingHosts } from "../facts/calls/missing-hosts";
import { type CarrierInputs, carriersIn } from "../facts/constants/carriers";
import { enclosingCall } from "../languages/parsing/enclosing-call";
import type { KernelUses } from "../facts/kernel-code/kernel-uses";
import { type AbsenceInputs, absentKernelsIn } from "../facts/signatures/absent-kernels";
import type { Twins } from "../facts/twins/twins";
import { branchesAround } from "../index/file-index";
import type { Files } from "../index/files";
import type { Inventory } from "../index/inventory";
import type { UnreadHosts } from "../index/unread-hosts";
import type { WorkspaceIndex } from "../index/workspace-index";
import type { Kernel } from "../model/declarations";
import type { Finding } from "../model/finding";
import type { AbsentKernel } from "../model/signatures";
import type { KernelVerdict } from "../model/verdict";
import { checkCalls, type CheckedCalls } from "./call-findings";
import { kernelVerdicts, structGapsOf } from "./kernel-verdicts";
import { runChecks } from "./rules";

export type CallCheckInputs = AbsenceInputs &
  CarrierInputs & {
    readonly memo: Memo;
    readonly files: Pick<Files, "source">;
    readonly configuration: Pick<Configuration, "targets" | "configFor">;
    readonly inventory: Pick<Inventory, "filesNamingKernel">;
    readonly index: Pick<WorkspaceIndex, "filesDefining" | "of" | "languageOf">;
    readonly unreadHosts: Pick<UnreadHosts, "usingOpenCl">;
    readonly devices: Pick<DeviceUnits, "roots" | "unit">;
    readonly hosts: Pick<HostUnits, "rootsReading" | "unit" | "open">;
    readonly kernelUses: Pick<KernelUses, "ofParameter" | "accessesOf" | "sizesOf">;
    readonly calls: Calls;
    readonly twins: Pick<Twins, "all">;
    contained<T>(subject: string, path: string, work: () => T, otherwise: T): T;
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
    const { memo, configuration, devices, hosts, calls, twins } = inputs;
    this.readWith = memo.keyed((path) => {
      const files = hosts.rootsReading(path).flatMap((root) => hosts.unit(root)?.files ?? []);
      return [...new Set(files.map((file) => file.path))];
    }, sameItems);
    this.checked = memo.keyed(
      (id) => inputs.contained("the rules on calls from", calls.traces.pathOf(id), () => this.check(id), nothing),
      savedAsIs,
    );
    this.verdicts = memo.cell(() => {
      const isIncluded = ({ place: { source } }: Kernel): boolean =>
        !configuration.configFor(source.path).excludes(source.path);
      const kernels = devices.roots().flatMap((id) => devices.unit(id)?.kernels.filter(isIncluded) ?? []);
      if (kernels.length === 0) return [];
      const judged = calls.traces.ids().flatMap((id) => this.checked(id).kernels);
      const missingHosts = new MissingHosts(calls.all(), calls.resolver(), this.hostSearch());
      return kernelVerdicts(kernels, judged, missingHosts, structGapsOf(twins.all()));
    });
    const absentKernels = memo.cell(() => {
      const [id] = calls.traces.ids();
      const search = (): AbsentKernel[] => absentKernelsIn(calls.all(), calls.resolver(), inputs);
      return id === undefined ? [] : inputs.contained("the kernels' names in", calls.traces.pathOf(id), search, []);
    });
    const onConstants = memo.cell(() => {
      const { pairs } = twins.all();
      const resolve = calls.resolver();
      const bindings = calls.all().flatMap(({ bindings }) =>
        bindings.flatMap((binding) => {
          const [kernel, rival] = resolve(binding.handle).kernels;
          return kernel && !rival && binding.alternatives === undefined ? [[binding, kernel] as const] : [];
        }),
      );
      const path = (pairs[0]?.device ?? bindings[0]?.[1])?.place.source.path;
      const check = (): Finding[] => runChecks((checks) => checks.carriers?.(carriersIn(pairs, bindings, inputs)));
      return path === undefined ? [] : inputs.contained("the constants in", path, check, []);
    });
    this.findings = memo.cell(() => [
      ...onConstants(),
      ...calls.traces.ids().flatMap((id) => this.checked(id).findings),
      ...absentKernels().flatMap((absent) => runChecks((checks) => checks.absentKernel?.(absent))),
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

  private hostSearch(): HostSearch {
    const { files, index, inventory, hosts, unreadHosts } = this.inputs;
    const opened = new Map<string, ReadonlySet<string>>();
    const isDefinedFor = (path: string, macro: string): boolean =>
      remember(
        opened,
        path,
        () => new Set(hosts.open(hosts.rootsReading(path)[0] ?? path)?.defines.map(({ name }) => name)),
      ).has(macro);
    return {
      mentionOf: ({ name, place }): Place | undefined => {
        const [path] = inventory.filesNamingKernel(name, place.source.path);
        const source = path === undefined ? undefined : files.source(path);
        const string =
          source && index.of(source.path).strings.find(({ value, isMessage }) => value === name && !isMessage);
        return source && string && { source, start: string.start, end: string.end };
      },
      missingIncludeOf: (path) => {
        const [root] = hosts.rootsReading(path);
        const missing = (root === undefined ? undefined : hosts.unit(root)?.missingIncludes) ?? [];
        return missing.find(({ isAngled }) => !isAngled);
      },
      callAround: (place) => {
        const language = index.languageOf(place.source.path);
        return language && enclosingCall(place, language.lexicon);
      },
      switchAround: ({ source: { path }, start }) => {
        const isOff = (macro: string): boolean => index.filesDefining(macro).length === 0 && !isDefinedFor(path, macro);
        const branches = branchesAround(index.of(path), start).filter(({ directive }) => directive === "ifdef");
        return branches.flatMap(({ tested }) => tested).find(isOff);
      },
      unreadHosts: unreadHosts.usingOpenCl,
    };
  }
}
