// From a kernel's name in host code to the kernel, where many files may define one of that name.
import { best, distinctBy, remember, setOf } from "../../base/collections";
import { limitGap } from "../../base/budget";
import { callLimits } from "../../base/limits/calls";
import type { Memo } from "../../base/memo";
import { rangeInHost } from "../../base/embedding";
import { commonDepth } from "../../base/nearness";
import type { DeviceUnits } from "../../builds/device-units";
import { kernelBuilds } from "../../builds/kernel-builds";
import { type RootId, pathOfRoot } from "../../builds/root-id";
import { fileNamesIn } from "../../index/host-traits";
import type { Inventory } from "../../index/inventory";
import type { WorkspaceIndex } from "../../index/workspace-index";
import { withOwnParameters } from "../../languages/c/kernel-heads";
import type { KernelDefinition, Meaning } from "../../model/bindings";
import type { KernelHandle, PartialBinding, ProgramSource } from "../../model/host-facts";
import { couldFit, type KernelResolver } from "./bound-parameters";
import { kernelKey } from "./kernel-facts";

export interface KernelNameInputs {
  readonly memo: Memo;
  readonly devices: Pick<DeviceUnits, "unit" | "open" | "rootsWithKernel" | "rootsReading" | "rootSource">;
  readonly index: Pick<WorkspaceIndex, "includersOf">;
  readonly inventory: Pick<Inventory, "filesNaming" | "filesNamingKernel" | "filesNamedBy" | "meantBy">;
}

/** One mistake in a call or a signature makes a kernel differ from its bindings in up to so many places. */
const differencesOfOneMistake = 3;

/** The bindings that do not fit, and the parameters before `end` that have none. */
function distanceOf(shape: readonly PartialBinding[], kernel: KernelDefinition, end?: number): number {
  const bound = new Set(shape.map(({ index }) => index));
  const unbound = kernel.parameters.slice(0, end).filter((_, index) => !bound.has(index));
  return shape.filter((binding) => !couldFit(binding, kernel)).length + (bound.has(undefined) ? 0 : unbound.length);
}

/** Without the rivals whose parameters are far from what is bound, as those of an old copy are. */
function closestTo(
  { shape = [], lists = [] }: KernelHandle,
  rivals: readonly KernelDefinition[],
): readonly KernelDefinition[] {
  if (rivals.length < 2 || shape.length === 0) return rivals;
  // The parameters that a build may leave out bring a kernel no nearer, and put it no further away.
  const least = Math.min(...rivals.map((kernel) => distanceOf(shape, kernel)));
  if (least > differencesOfOneMistake) return rivals;
  // One call may make the kernel of each of several programs, and each has a list of its own.
  return rivals.filter(
    (kernel) =>
      distanceOf(shape, kernel, kernel.conditional?.from) <= least + differencesOfOneMistake ||
      lists.some((list) => distanceOf(list, kernel, kernel.conditional?.from) === 0),
  );
}

export class KernelNames {
  /** Whether a host file names the kernel's file. */
  readonly isLoaded: (kernel: KernelDefinition) => boolean;
  /** A conditional kernel as each build has it. None if they are not all known. */
  readonly buildsOf: (kernel: KernelDefinition) => readonly KernelDefinition[];
  private readonly definitions: (root: RootId, name: string) => readonly KernelDefinition[];
  /** The host file nearest to a device file that names its kernel. */
  private readonly nearestNamer: (name: string, devicePath: string) => string | undefined;

  constructor(private readonly inputs: KernelNameInputs) {
    const { memo, devices, inventory } = inputs;
    this.definitions = memo.keyedByPair((root: RootId, name: string) => {
      const kernels = devices.unit(root)?.kernels.filter((kernel) => kernel.name === name) ?? [];
      return kernels.map((kernel) => ({ ...withOwnParameters(kernel), root }));
    });
    const builds = kernelBuilds(memo, devices);
    this.buildsOf = ({ root, name, parameters }): KernelDefinition[] =>
      builds(root as RootId, name).map((build) => {
        const usualIndices = build.parameters.map((own) => parameters.findIndex((one) => one.name === own.name));
        return { ...build, root, usualIndices };
      });
    this.isLoaded = ({ place }): boolean => inventory.filesNaming(place.source.path).length > 0;
    this.nearestNamer = memo.keyedByPair((name, devicePath) => inventory.filesNamingKernel(name, devicePath)[0]);
  }

  /** It remembers its answers, so each memo cell needs its own. */
  resolver(): KernelResolver {
    const known = new WeakMap<KernelHandle, Meaning>();
    return (handle) => remember(known, handle, () => this.meaningOf(handle));
  }

  private meaningOf(handle: KernelHandle): Meaning {
    const { name, namePlace, sources, settled } = handle;
    if (settled) return { kernels: [settled], areVariants: false };
    const roots = this.inputs.devices.rootsWithKernel(name);
    // Pieces of text are joined into one program, in which the preprocessor chooses. Among files, the host's branches do.
    const joined = new Set(
      sources.flatMap((one) => (one.fileName === undefined || one.isOptional ? this.rootsOf(one, setOf(roots)) : [])),
    );
    const areVariants = new Set([...joined].map(pathOfRoot)).size > 1;
    const all = (areVariants ? [...joined] : this.likeliest(handle, roots)).flatMap((id) => this.definitions(id, name));
    const { rivalKernels } = callLimits;
    const kernels = all.length > rivalKernels.most ? distinctBy(all, kernelKey) : all;
    if (kernels.length <= rivalKernels.most)
      return { kernels: areVariants ? kernels : closestTo(handle, kernels), areVariants };
    return { kernels: [], areVariants: false, gap: limitGap(rivalKernels, namePlace) };
  }

  private likeliest(handle: KernelHandle, roots: readonly RootId[]): readonly RootId[] {
    const { name, namePlace, sources, binders = [] } = handle;
    const { inventory, devices } = this.inputs;
    const { path } = namePlace.source;
    const nearest = (ids: readonly RootId[]): RootId[] => best(ids, (id) => commonDepth(pathOfRoot(id), path));
    const all = setOf(roots);
    const rivals = new Set(sources.flatMap((one) => (one.isOfRival ? this.rootsOf(one, all) : [])));
    if (rivals.size > 0)
      return rivals.size === 1 ? [...rivals] : this.likeliest({ ...handle, sources: [] }, [...rivals]);
    // A program is made of the sources named last before it, so the last of them that has the kernel is meant.
    for (const source of sources.toReversed()) {
      const built = this.rootsOf(source, all);
      if (built.length > 0) return built;
    }
    const own = devices.rootsReading(path).filter((id) => pathOfRoot(id) === path);
    const known = [...new Set([...inventory.filesNamedBy(path).flatMap(devices.rootsReading), ...own])].filter((id) =>
      all.has(id),
    );
    // A subclass may put a program of its own behind the name that its base asks for.
    const namedBy = (binder: string): RootId[] =>
      binder === path
        ? []
        : inventory
            .filesNamedBy(binder)
            .flatMap(devices.rootsReading)
            .filter((id) => all.has(id));
    if (known.length > 0) return [...new Set([...nearest(known), ...binders.flatMap(namedBy)])];
    // A kernel that a nearer host file asks for by name belongs to another program.
    const near = nearest(roots);
    const unclaimed = near.filter((id) => {
      const devicePath = pathOfRoot(id);
      const namer = this.nearestNamer(name, devicePath);
      return namer === undefined || commonDepth(namer, devicePath) <= commonDepth(path, devicePath);
    });
    // Where each program has a copy of its own, one that no host loads is likelier a left-over than this program's.
    const isLoaded = (id: RootId): boolean => inventory.filesNaming(pathOfRoot(id)).length > 0;
    return unclaimed.length < near.length ? unclaimed.filter(isLoaded) : unclaimed;
  }

  /** Those of the roots that a source leads to. */
  rootsOf({ fileName, place, isOpaque }: ProgramSource, roots: ReadonlySet<RootId>): RootId[] {
    if (isOpaque) return [];
    const { index, inventory, devices } = this.inputs;
    if (fileName !== undefined) {
      const paths = fileNamesIn(fileName).flatMap((name) => inventory.meantBy(name, place.source.path));
      const readers = paths.flatMap(devices.rootsReading).filter((id) => roots.has(id));
      const itself = readers.filter((id) => paths.includes(pathOfRoot(id)));
      return itself.length > 0 ? [...new Set(itself)] : readers;
    }
    // A file that is one raw string is a piece of the text that includes it.
    const included = [...roots].filter(
      (id) => index.includersOf(pathOfRoot(id)).includes(place.source.path) && devices.rootSource(id)?.embedding,
    );
    const written = devices.rootsReading(place.source.path).filter((id) => {
      const root = roots.has(id) && pathOfRoot(id) === place.source.path ? devices.rootSource(id) : undefined;
      const [start = 0, end = 0] = root?.embedding ? rangeInHost(root.embedding, 0, root.text.length) : [];
      return start < place.end && place.start < end;
    });
    return [...included, ...written];
  }
}
