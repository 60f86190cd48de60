// The kernels that host code asks for and that its program provably lacks.
// A program is known by the sources that were traced to it. Without any, it is known only if no kernel of the
// workspace has the name, and one that no host asks for plainly stands in its place.
import { best, distinctBy, groupBy } from "../../base/collections";
import { editDistance } from "../../base/edit-distance";
import { type SourceFile, textAt } from "../../base/source";
import type { DeviceUnit, DeviceUnits } from "../../builds/device-units";
import type { RootId } from "../../builds/root-id";
import { kindOf } from "../../index/file-kinds";
import type { Files } from "../../index/files";
import { isLibraryCopy } from "../../index/library-copies";
import { fileNamesIn } from "../../index/host-traits";
import type { Inventory } from "../../index/inventory";
import type { WorkspaceIndex } from "../../index/workspace-index";
import type { HandleReach, HostCalls } from "../../model/bindings";
import type { Kernel } from "../../model/declarations";
import type { KernelHandle } from "../../model/host-facts";
import type { AbsentKernel } from "../../model/signatures";
import type { KernelResolver } from "../calls/bound-parameters";
import { kernelKey } from "../calls/kernel-facts";
import type { KernelNames } from "../calls/kernel-names";
import { mayHideKernel } from "./hidden-names";

export interface AbsenceInputs {
  readonly devices: Pick<DeviceUnits, "roots" | "unit" | "rootsWithKernel" | "rootsReading">;
  readonly files: Pick<Files, "source">;
  readonly index: Pick<WorkspaceIndex, "of" | "filesWithIdentifier" | "filesWithString">;
  readonly inventory: Pick<Inventory, "facts" | "meantBy" | "filesNamedBy">;
  readonly kernelNames: Pick<KernelNames, "rootsOf">;
}

/** The API's ways to make a program that has no source. */
const sourcelessMakers: readonly string[] = [
  ...["Binary", "IL", "ILKHR", "BuiltInKernels"].map((from) => `clCreateProgramWith${from}`),
  "Binaries",
  "create_with_binary",
  "create_with_binary_file",
];
/** The start of a kernel's head, whose name the host goes on to write. */
const openHead = /kernel\s+void\s*\w*(?:$|[%{$])/;

/** From 0 to 1. */
function likeness(one: string, other: string): number {
  const [a, b] = [one, other].map((name) => name.toLowerCase().replaceAll("_", "")) as [string, string];
  const byEdits = 1 - editDistance(a, b) / Math.max(a.length, b.length, 1);
  return Math.min(a.length, b.length) > 3 && (a.includes(b) || b.includes(a)) ? Math.max(byEdits, 0.7) : byEdits;
}

function isNear(name: string, { name: other }: Kernel): boolean {
  return likeness(name, other) >= 0.7;
}

class AbsenceSearch {
  private readonly handles: readonly HandleReach[];
  private readonly asked: ReadonlySet<string>;
  private readonly byNamer: ReadonlyMap<SourceFile, readonly HandleReach[]>;

  constructor(
    private readonly calls: readonly HostCalls[],
    private readonly resolve: KernelResolver,
    private readonly inputs: AbsenceInputs,
  ) {
    this.handles = calls.flatMap(({ handles }) => handles);
    this.asked = new Set(this.handles.flatMap(({ handle }) => resolve(handle).kernels.map(kernelKey)));
    this.byNamer = groupBy(this.handles, ({ handle }) => [handle.namePlace.source]);
  }

  all(): AbsentKernel[] {
    const unmet = this.handles.filter(({ handle }) => {
      const { kernels, gap } = this.resolve(handle);
      return kernels.length === 0 && !gap;
    });
    // One name may be asked of several programs in turn, of which one has it.
    const isMetElsewhere = ({ name, namePlace }: KernelHandle): boolean =>
      (this.byNamer.get(namePlace.source) ?? []).some(
        ({ handle }) =>
          handle.name === name && handle.namePlace.start === namePlace.start && this.resolve(handle).kernels.length > 0,
      );
    return unmet.flatMap((reach) => (isMetElsewhere(reach.handle) ? [] : (this.absence(reach) ?? [])));
  }

  private unitsOf(roots: readonly RootId[]): DeviceUnit[] {
    return [...new Set(roots)].flatMap((id) => this.inputs.devices.unit(id) ?? []);
  }

  private isUnasked(kernel: Kernel): boolean {
    return !this.asked.has(kernelKey(kernel));
  }

  private tracedProgram({ sources }: KernelHandle): DeviceUnit[] {
    const all = new Set(this.inputs.devices.roots());
    const roots = sources.map((source) => this.inputs.kernelNames.rootsOf(source, all));
    return roots.some(({ length }) => length === 0) ? [] : this.unitsOf(roots.flat());
  }

  private loadsBinaries(): boolean {
    const { index, files } = this.inputs;
    const users = sourcelessMakers.flatMap(index.filesWithIdentifier).flatMap((path) => files.source(path) ?? []);
    return users.some((source) => !isLibraryCopy(source));
  }

  /** A name that a string keeps alive belongs to a kernel that some host still uses. */
  private presumedProgram(handle: KernelHandle): DeviceUnit[] {
    const { devices, index, inventory } = this.inputs;
    const { name, namePlace, key } = handle;
    if (devices.rootsWithKernel(name).length > 0) return [];
    const isOrphan = (kernel: Kernel): boolean =>
      this.isUnasked(kernel) && index.filesWithString(kernel.name).length === 0;
    const siblings = (this.byNamer.get(namePlace.source) ?? []).flatMap((other) => this.resolve(other.handle).kernels);
    const named = inventory.filesNamedBy(namePlace.source.path).flatMap(devices.rootsReading);
    const indices = this.calls.flatMap(({ bindings }) =>
      bindings.flatMap((one) => (one.handle.key === key ? one.index : [])),
    );
    const takesThem = ({ parameters }: Kernel): boolean =>
      indices.length > 0 && Math.max(...indices) === parameters.length - 1;
    const own = this.unitsOf([...siblings.map(({ root }) => root as RootId), ...named]);
    const searched = own.length > 0 ? own : this.unitsOf(devices.roots());
    const standsIn = (kernel: Kernel): boolean =>
      (isNear(name, kernel) || (own.length > 0 && takesThem(kernel))) && isOrphan(kernel);
    const found = searched.filter(({ kernels }) => kernels.some(standsIn));
    if (found.length === 0 || this.loadsBinaries()) return [];
    const elsewhere = this.unitsOf(index.filesWithIdentifier(name).flatMap(devices.rootsReading));
    const isHeld = elsewhere.some(({ files }) => mayHideKernel(files, name));
    return isHeld ? [] : own.length > 0 ? own : found;
  }

  /** Whether the host's files could add to the program: by a file that was not read, or by text or options of their own. */
  private mayHostAdd(paths: readonly string[], name: string, kernels: readonly Kernel[]): boolean {
    const { index, inventory } = this.inputs;
    const given = new RegExp(`(?:=|\\bvoid\\s+|\\bdefine\\s+\\w+\\s+)${name}\\b`);
    const isUnread = (fileName: string, path: string): boolean =>
      kindOf(fileName) === "device" && inventory.meantBy(fileName, path).length === 0;
    const strings = paths.flatMap((path) =>
      index.of(path).strings.flatMap(({ value, isMessage }) => (isMessage ? [] : { value, path })),
    );
    // A kernel that is named in a string and never made may be a pattern, whose name the host replaces.
    const patterns = kernels.filter((kernel) => this.isUnasked(kernel) && /^[A-Z_]+$/.test(kernel.name));
    return (
      paths.some((path) => inventory.facts(path).composesFileNames) ||
      strings.some(
        ({ value, path }) =>
          openHead.test(value) ||
          given.test(value) ||
          fileNamesIn(value).some((fileName) => isUnread(fileName, path)) ||
          patterns.some((kernel) => value === kernel.name || value.includes(`${kernel.name}=`)),
      )
    );
  }

  private absence({ handle, paths }: HandleReach): AbsentKernel | undefined {
    const { name, namePlace, sources } = handle;
    // A name that is put together at run time may be one of several, of which not all occur.
    const isWrittenOut = namePlace.fromMacro === true || textAt(namePlace).includes(name);
    if (!/^[A-Za-z_]\w*$/.test(name) || !isWrittenOut || sources.some(({ isOpaque }) => isOpaque)) return undefined;
    const units = sources.length > 0 ? this.tracedProgram(handle) : this.presumedProgram(handle);
    const others = distinctBy(
      units.flatMap(({ kernels }) => kernels),
      kernelKey,
    );
    const isInDoubt = ({ problem, files, kernels }: DeviceUnit): boolean =>
      problem !== undefined || kernels.some((kernel) => kernel.name === name) || mayHideKernel(files, name);
    if (others.length === 0 || units.some(isInDoubt)) return undefined;
    const hostPaths = [...new Set([...paths, ...sources.map(({ place }) => place.source.path)])];
    if (this.mayHostAdd(hostPaths, name, others)) return undefined;
    const unasked = others.filter((kernel) => this.isUnasked(kernel));
    const near = (unasked.some((kernel) => isNear(name, kernel)) ? unasked : others).filter((kernel) =>
      isNear(name, kernel),
    );
    const [nearest] =
      near.length > 0 ? best(near, (kernel) => likeness(name, kernel.name)) : unasked.length === 1 ? unasked : [];
    // The reading of a file is not followed, so text may have been added to it. A rename or a typo leaves a trace.
    const isFromFile = units.some(({ root }) => !root.embedding);
    if (isFromFile && !nearest && unasked.length === 0) return undefined;
    const roots = distinctBy(units, ({ root }) => root).map(({ root }) => ({ source: root, start: 0, end: 0 }));
    return { handle, sources: roots, nearest, others };
  }
}

export function absentKernelsIn(
  calls: readonly HostCalls[],
  resolve: KernelResolver,
  inputs: AbsenceInputs,
): AbsentKernel[] {
  return new AbsenceSearch(calls, resolve, inputs).all();
}
