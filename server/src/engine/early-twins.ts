// Pairs the open files' structs long before a first scan ends. The index tells which units can bear on them, and the
// usual search runs over those alone, for the twins that nothing else can take back. The units are the scan's own cells;
// what is worked out from so few is kept in a memo of its own, and dropped with it.
import { groupBy } from "../base/collections";
import { Memo } from "../base/memo";
import { nameStem } from "../base/name-words";
import type { Configuration } from "../builds/configuration";
import type { DeviceUnits } from "../builds/device-units";
import { type FarHostInputs, FarHosts } from "../builds/far-hosts";
import type { HostReader } from "../builds/host-reader";
import { type HostUnitInputs, HostUnits } from "../builds/host-units";
import { pathOfRoot, type RootId } from "../builds/root-id";
import { KernelUses } from "../facts/kernel-code/kernel-uses";
import { type HostStructInputs, HostStructs } from "../facts/twins/host-structs";
import type { StructUses } from "../facts/twins/struct-uses";
import { type TwinInputs, Twins } from "../facts/twins/twins";
import { kindOf } from "../index/file-kinds";
import { classKeys } from "../languages/c/keywords";
import type { Pair } from "../model/pair";
import { namesOf, type RecordType } from "../model/types";
import { Faults } from "./faults";

export type EarlyTwinInputs = Pick<TwinInputs, "files" | "configuration" | "inventory" | "options"> & {
  readonly configuration: Pick<Configuration, "allConfigs">;
  readonly index: TwinInputs["index"] & FarHostInputs["index"] & HostUnitInputs["index"] & HostStructInputs["index"];
  readonly devices: Pick<DeviceUnits, "firstRoots" | "unit" | "open" | "filesNamingKernels">;
  readonly hostReader: Pick<HostReader, "unit" | "open">;
};

export interface EarlyPairs {
  readonly pairs: readonly Pair[];
  readonly uses: StructUses;
}

export class EarlyTwins {
  /** The device code that may declare a struct of the open files, or its twin. */
  readonly subjectRoots: () => readonly RootId[];
  /** The programs that may take one of those structs, or have a namesake of it. */
  readonly deviceRoots: () => readonly RootId[];
  readonly hostRoots: () => readonly string[];
  readonly settled: () => EarlyPairs;

  constructor(private readonly inputs: EarlyTwinInputs) {
    const { files, configuration, index, inventory, options, hostReader } = inputs;
    const { unit, filesNamingKernels } = inputs.devices;
    const memo = new Memo();
    // The scan meets the same faults, and reports them.
    const common = { memo, containment: new Faults(memo, files, () => undefined), files, configuration, index };

    const subjects = memo.cell(() => new Set([...files.open.keys()].flatMap((path) => this.subjectsOf(path))));
    const isSubject = ({ name, place }: RecordType): boolean => name !== "" && subjects().has(place.source.path);
    this.subjectRoots = memo.cell(() => this.rootsAmong(this.withIncluders(subjects())));
    const names = memo.cell(() => {
      const parts = new Set(this.subjectRoots().flatMap((id) => unit(id)?.parts ?? []));
      return [...new Set([...parts].flatMap(({ records }) => records.filter(isSubject).flatMap(namesOf)))];
    });
    const declarers = memo.cell(() => this.filesDeclaring(names()));
    const users = memo.cell(() => new Set([...subjects(), ...names().flatMap(index.filesWithIdentifier)]));
    this.deviceRoots = memo.cell(() => {
      const kernels = this.subjectRoots().flatMap((id) => unit(id)?.kernelNames ?? []);
      const rivals = kernels.flatMap(index.filesWithIdentifier);
      return this.rootsAmong(this.withIncluders([...users(), ...declarers(), ...rivals]));
    });

    const devices = {
      ...{ unit, filesNamingKernels, roots: this.deviceRoots, firstRoots: this.deviceRoots },
      open: inputs.devices.open.bind(inputs.devices),
      rootsWithKernel: memo.index(() => groupBy(this.deviceRoots(), (id) => unit(id)?.kernelNames ?? [])),
      rootsReading: memo.index(() =>
        groupBy(this.deviceRoots(), (id) => new Set(unit(id)?.files.map(({ path }) => path))),
      ),
    };
    const hostFiles = memo.cell(() => {
      const roots = [...subjects()].flatMap(devices.rootsReading);
      const loaders = [...subjects(), ...roots.map(pathOfRoot)].flatMap(options.loadersOf);
      // A header's struct is settled only if a loader reads it.
      const sources = declarers().filter((path) => kindOf(path) !== "header");
      const bearing = this.withIncluders([...subjects(), ...sources, ...loaders, ...roots.flatMap(filesNamingKernels)]);
      return inventory.hostFiles().filter((path) => bearing.has(path));
    });
    const { facts, mayBeIncludedOnDevice } = inventory;
    const few = { hostFiles, facts, mayBeIncludedOnDevice, mayBeIncluded: inventory.mayBeIncluded.bind(inventory) };
    const far = new FarHosts({ ...common, inventory, devices });
    const hosts = new HostUnits({ ...common, inventory: few, far, reader: hostReader, devices });
    const hostStructs = new HostStructs({ ...common, hosts });
    const kernelUses = new KernelUses({ ...common, devices });
    const twins = new Twins({
      ...common,
      inventory,
      options,
      devices,
      hosts,
      hostStructs,
      kernelUses,
      boundTwins: () => [],
    });
    this.hostRoots = hosts.sourceRoots;

    // The scan reads hidden kernels, and files that no first root has read, as programs of their own.
    const hasAllPrograms = (): boolean =>
      [...subjects()]
        .flatMap(devices.rootsReading)
        .every((id) => !unit(id)?.hidden.some(({ source }) => users().has(source.path))) &&
      [...this.withIncluders(subjects())].every(
        (path) => kindOf(path) !== "device" || devices.rootsReading(path).length > 0,
      );
    this.settled = memo.cell(() => ({
      pairs: hasAllPrograms() ? twins.settledPairs(isSubject) : [],
      uses: twins.uses,
    }));
  }

  /** A host file's structs may be twins of those in the kernels that it loads, and of their namesakes. */
  private subjectsOf(path: string): string[] {
    const { index, inventory } = this.inputs;
    if (kindOf(path) === "device") return [path];
    const names = [...index.of(path).typeNames].filter((name) => !classKeys.has(name));
    const others = [...inventory.filesNamedBy(path), ...this.filesDeclaring(names)];
    return [path, ...others.filter((other) => kindOf(other) === "device" || inventory.mayBeIncludedOnDevice(other))];
  }

  private filesDeclaring(names: readonly string[]): string[] {
    const { index, inventory } = this.inputs;
    const stems = new Set(names.map(nameStem));
    return inventory.paths().filter((path) => [...index.of(path).typeNames].some((name) => stems.has(nameStem(name))));
  }

  private withIncluders(paths: Iterable<string>): Set<string> {
    const found = new Set(paths);
    for (const path of found) for (const includer of this.inputs.index.includersOf(path)) found.add(includer);
    return found;
  }

  private rootsAmong(paths: ReadonlySet<string>): RootId[] {
    return this.inputs.devices.firstRoots().filter((id) => paths.has(pathOfRoot(id)));
  }
}
