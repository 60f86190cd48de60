// Judges the open files' calls long before a first scan ends. The usual trace runs over a part of the workspace: those
// files, their headers, and the sources behind the headers that call the API. A search for a name that the rest has too
// counts as cut short, so what the rest may change stays unknown, and no absence is proved.
import { groupBy, remember } from "../base/collections";
import { buildThresholds } from "../base/limits/builds";
import { Memo } from "../base/memo";
import { stemOf } from "../base/paths";
import { inRealFile } from "../base/source";
import { type FarHostInputs, FarHosts } from "../builds/far-hosts";
import type { HostReader } from "../builds/host-reader";
import { type HostUnitInputs, HostUnits } from "../builds/host-units";
import { Calls, type Traces } from "../facts/calls/calls";
import type { KernelNames } from "../facts/calls/kernel-names";
import { type HostFiles, misplacementsIn } from "../facts/signatures/misplacements";
import { isOfKind } from "../index/file-kinds";
import type { Files } from "../index/files";
import { c } from "../languages/c";
import type { Binding, HostCalls } from "../model/bindings";
import type { Kernel } from "../model/declarations";
import { type Finding, isLoud } from "../model/finding";
import type { Misplacement } from "../model/signatures";
import { type CallCheckInputs, CallChecks } from "./call-checks";
import { Faults } from "./faults";
import { HostTraces, type TraceInputs } from "./host-traces";
import { librarySets } from "./libraries";

export type EarlyCallInputs = CallCheckInputs &
  Pick<TraceInputs, "configuration" | "index" | "devices"> &
  Pick<FarHostInputs, "configuration" | "index" | "inventory" | "devices"> &
  Pick<HostUnitInputs, "index" | "inventory"> & {
    readonly files: Pick<Files, "source" | "open">;
    readonly hostReader: Pick<HostReader, "unit" | "open">;
    readonly hostFiles: HostFiles;
    readonly kernelNames: Pick<KernelNames, "resolver" | "isLoaded" | "buildsOf">;
    readonly traces: Pick<HostTraces, "entryFiles">;
  };

function isSource(path: string): boolean {
  return isOfKind(path, "c", "c++");
}

/** Only types prove a shift without the launch, and those of the buffers' elements help to place it. */
function isPlain({ isEvident, rivals, bindings }: Misplacement): boolean {
  return isEvident && rivals.length === 0 && !bindings.some(({ argument }) => "gap" in argument && argument.gap);
}

/** In a list that is short or long, a launch may yet show that a wrong argument is only misplaced. */
function isWholeList(bindings: readonly Binding[], kernel: Kernel | undefined): boolean {
  const indices = new Set(bindings.map(({ index }) => index));
  return indices.size === kernel?.parameters.length && kernel.parameters.every((_, index) => indices.has(index));
}

/** The same object, with some of its members replaced. */
function overriding<Whole extends object>(whole: Whole, members: Partial<Whole>): Whole {
  return Object.assign(Object.create(whole) as Whole, members);
}

export class EarlyCalls {
  /** Empty where the whole trace would not take much longer. */
  readonly part: () => ReadonlySet<string>;
  /** The arguments that do not suit their parameters, whatever the rest of the workspace holds. */
  readonly settled: () => readonly Finding[];

  constructor(private readonly inputs: EarlyCallInputs) {
    const { files, kernelNames } = inputs;
    const memo = new Memo(inputs.memo);
    this.part = memo.cell(() => this.findPart());
    const inPart = (paths: readonly string[]): string[] => paths.filter((path) => this.part().has(path));
    const index = overriding(inputs.index, {
      filesWithIdentifier: (name) => inPart(inputs.index.filesWithIdentifier(name)),
      filesWithString: (name) => inPart(inputs.index.filesWithString(name)),
    });
    const inventory = overriding(inputs.inventory, {
      hostFiles: memo.cell(() => inPart(inputs.inventory.hostFiles())),
    });
    // The scan meets the same faults, and reports them.
    const common = { ...inputs, memo, containment: new Faults(memo, files, () => undefined), index, inventory };
    const hosts = new HostUnits({ ...common, far: new FarHosts(common), reader: inputs.hostReader });
    const unreadFilesWith = (name: string): string[] =>
      inputs.index
        .filesWithIdentifier(name)
        .filter((path) => !this.part().has(path) && !isOfKind(path, "device", "other"));
    const whole = new HostTraces({ ...common, units: hosts, unreadFilesWith, languages: [c], librarySets });
    const certain = new Map<HostCalls, HostCalls>();
    const traces = overriding<Traces>(whole, {
      callsOf: (id, host) => {
        const calls = whole.callsOf(id, host);
        return calls && remember(certain, calls, () => this.certainIn(calls));
      },
    });
    const checks = new CallChecks({ ...common, hosts, calls: new Calls(memo, kernelNames, traces, inputs.hostFiles) });
    this.settled = memo.cell(() =>
      checks
        .checked(c.id)
        .findings.filter((one) => one.rule === "kernel-arg" && isLoud(one))
        .filter(({ place }) => files.open.has(inRealFile(place).source.path)),
    );
  }

  private findPart(): ReadonlySet<string> {
    const { files, hostReader, inventory, traces } = this.inputs;
    const open = [...files.open.keys()].filter(isSource);
    if (open.length === 0 || inventory.hostFiles().length < buildThresholds.manyHostFiles.most) return new Set();
    const readBy = (path: string): string[] => hostReader.unit(path)?.files.map((source) => source.path) ?? [];
    const stems = new Set(open.flatMap(readBy).map(stemOf));
    const entries = [...traces.entryFiles(c.id)].filter((path) => isSource(path) && stems.has(stemOf(path)));
    const sources = [...new Set([...open, ...entries])];
    const length = sources.reduce((sum, path) => sum + (files.source(path)?.text.length ?? 0), 0);
    return new Set(length > buildThresholds.earlySources.most ? [] : sources.flatMap(readBy));
  }

  /** Without the kernels whose calls could be explained otherwise once all calls and copies are known. */
  private certainIn(calls: HostCalls): HostCalls {
    const { devices, kernelNames, hostFiles } = this.inputs;
    const resolve = kernelNames.resolver();
    const edits = groupBy(misplacementsIn(calls, resolve, hostFiles), ({ bindings }) => [bindings[0]?.handle.key]);
    const isCertain = (bindings: readonly Binding[]): boolean => {
      const { handle } = bindings[0] as Binding;
      const isOneOfSeveral = handle.isGuessed === true || bindings.some(({ list }) => list !== undefined);
      if (isOneOfSeveral || devices.rootsWithKernel(handle.name).length !== 1) return false;
      return edits.get(handle.key)?.every(isPlain) ?? isWholeList(bindings, resolve(handle).kernels[0]);
    };
    const bindings = [...groupBy(calls.bindings, ({ handle }) => [handle.key]).values()].filter(isCertain).flat();
    return { ...calls, bindings, launches: [], unnamed: { bindings: [], launches: [] } };
  }
}
