// The device side: every root, and what each declares when it is read as its host builds it.
import { limitGap } from "../base/budget";
import { groupBy } from "../base/collections";
import type { Containment } from "../base/containment";
import { buildLimits } from "../base/limits/builds";
import { sameItems, savedAsIs } from "../base/equality";
import type { Memo } from "../base/memo";
import type { SourceFile } from "../base/source";
import type { Unknown } from "../base/unknown";
import type { Files } from "../index/files";
import type { Inventory } from "../index/inventory";
import type { Kernel } from "../model/declarations";
import type { Finding } from "../model/finding";
import type { DeviceTarget } from "../model/targets";
import type { RecordType } from "../model/types";
import { crossingsIn, undefinedParameterTypes, type Crossing } from "./crossings";
import type { DeviceReader, OpenDeviceUnit } from "./device-reader";
import type { DeviceRoots } from "./device-roots";
import type { Fragments } from "./fragments";
import {
  assumptionsFor,
  hiddenBranchesIn,
  isSameBranch,
  liesIn,
  variantsFor,
  type HiddenBranch,
} from "./hidden-kernels";
import { keptDeviceTypes, type KeptTypes } from "./kept-types";
import { pathOfRoot, rootId, rootOf, type RootId } from "./root-id";

export { pathOfRoot, type OpenDeviceUnit, type RootId };

/** What the layers above work out while a unit is open. */
export interface Examined {
  readonly findings: readonly Finding[];
}

/** What is kept of a unit. */
export interface DeviceUnit extends Examined {
  readonly id: RootId;
  readonly root: SourceFile;
  readonly parts: readonly KeptTypes[];
  readonly files: readonly SourceFile[];
  readonly ownFiles: readonly SourceFile[];
  /** Of a variant, only those that it is read for. */
  readonly kernels: readonly Kernel[];
  readonly kernelNames: readonly string[];
  /** Left to its variants. */
  readonly hidden: readonly HiddenBranch[];
  readonly crossings: ReadonlyMap<RecordType, readonly Crossing[]>;
  readonly undefinedTypes: readonly RecordType[];
  readonly problem?: Unknown;
}

export interface DeviceUnitInputs {
  readonly memo: Memo;
  readonly containment: Containment;
  readonly files: Pick<Files, "open">;
  readonly inventory: Pick<Inventory, "mayBeIncluded" | "filesNamingKernel">;
  readonly roots: DeviceRoots;
  readonly reader: Pick<DeviceReader, "openAlone" | "openAfter">;
  readonly fragments: Pick<Fragments, "preludeFor">;
  readonly examine: (opened: OpenDeviceUnit) => Examined;
}

function sameBranches(a: readonly HiddenBranch[], b: readonly HiddenBranch[]): boolean {
  return sameItems(a, b, (x, y) => isSameBranch(x, y) && sameItems(x.switches, y.switches));
}

export class DeviceUnits {
  /** The device files that no device file includes by name, and all embedded programs. */
  readonly firstRoots: () => readonly RootId[];
  /** Those, the device files that none of them turned out to read, and the variants that reach hidden kernels. */
  readonly roots: () => readonly RootId[];
  readonly unit: (id: RootId) => DeviceUnit | undefined;
  /** The roots that define a kernel of that name. */
  readonly rootsWithKernel: (name: string) => readonly RootId[];
  /** The roots that read a file, by including it, borrowing it or being it. Variants come last. */
  readonly rootsReading: (path: string) => readonly RootId[];
  /** The host files that ask for one of a root's kernels by name. */
  readonly filesNamingKernels: (id: RootId) => readonly string[];
  private readonly ownPaths: (id: RootId) => readonly string[];
  /** For a root as it is built by default, the branches that each of its variants takes. */
  private readonly variantsOf: (id: RootId) => readonly (readonly HiddenBranch[])[];

  constructor(private readonly inputs: DeviceUnitInputs) {
    const { memo, containment, inventory } = inputs;
    const pathsRead = memo.keyed((id: RootId) => this.unit(id)?.files.map(({ path }) => path) ?? [], sameItems);
    const kernelNames = memo.keyed((id: RootId) => this.unit(id)?.kernelNames ?? [], sameItems);
    const hiddenIn = memo.keyed((id: RootId) => this.unit(id)?.hidden ?? [], sameBranches);
    const defaultRoots = memo.cell(() => this.findDefaultRoots(), sameItems);
    const owners = memo.index(() => groupBy(defaultRoots(), this.ownPaths));

    this.firstRoots = inputs.roots.first;
    this.unit = memo.keyed(
      (id: RootId) => containment.contained("reading", pathOfRoot(id), () => this.summarise(id), undefined),
      savedAsIs,
    );
    this.ownPaths = memo.keyed(
      (id: RootId) => [...new Set(this.unit(id)?.ownFiles.map(({ path }) => path))],
      sameItems,
    );
    this.variantsOf = memo.keyed(
      (id: RootId) => {
        const isOwn = (hidden: HiddenBranch): boolean =>
          this.readerOf(hidden, owners(hidden.source.path), hiddenIn) === id;
        return this.withinLimit(variantsFor(hiddenIn(id).filter(isOwn)));
      },
      (a, b) => sameItems(a, b, sameBranches),
    );
    this.roots = memo.cell(() => {
      const variants = defaultRoots().flatMap((id) =>
        this.variantsOf(id).map((_, variant) => rootId({ ...rootOf(id), variant })),
      );
      return [...defaultRoots(), ...variants];
    }, sameItems);
    this.filesNamingKernels = memo.keyed(
      (id: RootId) => [
        ...new Set(kernelNames(id).flatMap((name) => inventory.filesNamingKernel(name, pathOfRoot(id)))),
      ],
      sameItems,
    );
    this.rootsWithKernel = memo.index(() => groupBy(this.roots(), kernelNames));
    this.rootsReading = memo.index(() => groupBy(this.roots(), (id) => new Set(pathsRead(id))));
  }

  /** The first roots that the editor has open. */
  openRoots(): RootId[] {
    return this.firstRoots().filter((id) => this.inputs.files.open.has(pathOfRoot(id)));
  }

  rootSource(id: RootId): SourceFile | undefined {
    return this.inputs.roots.sourceOf(id);
  }

  /** Reads a root with the fragments that it needs. A variant's `kernels` are only those that it is read for. */
  open(
    id: RootId,
    target?: DeviceTarget,
    defines?: readonly string[],
    withheld?: readonly string[],
  ): OpenDeviceUnit | undefined {
    const { reader, fragments } = this.inputs;
    const source = this.rootSource(id);
    if (!source) return undefined;
    const { variant, ...root } = rootOf(id);
    const taken = variant === undefined ? undefined : (this.variantsOf(rootId(root))[variant] ?? []);
    const reading = { target, defines, withheld, assumptions: taken && assumptionsFor(taken) };
    const alone = reader.openAlone(source, reading);
    const prelude = fragments.preludeFor(alone.unit);
    const opened = prelude.length === 0 ? alone : reader.openAfter(prelude, alone, reading);
    if (!taken) return opened;
    const known = this.unit(rootId(root))?.kernelNames ?? [];
    const isHidden = ({ name, place }: Kernel): boolean =>
      taken.some((hidden) => liesIn(place, hidden)) && !known.includes(name);
    return { ...opened, kernels: opened.kernels.filter(isHidden) };
  }

  private summarise(id: RootId): DeviceUnit | undefined {
    const opened = this.open(id);
    if (!opened) return undefined;
    const { unit, kernels, ownFiles } = opened;
    const { containment, roots } = this.inputs;
    const findHidden = (): HiddenBranch[] => hiddenBranchesIn(opened, roots.kernelMacros());
    const isVariant = rootOf(id).variant !== undefined;
    return {
      id,
      root: unit.root,
      parts: keptDeviceTypes(unit.parts),
      files: unit.files,
      ownFiles,
      kernels,
      kernelNames: [...new Set(kernels.map(({ name }) => name))],
      hidden: isVariant ? [] : containment.contained("the switches of", unit.root.path, findHidden, []),
      crossings: crossingsIn(unit, kernels, isVariant ? [] : ownFiles),
      undefinedTypes: undefinedParameterTypes(unit, kernels),
      ...this.inputs.examine(opened),
      problem: unit.problem,
    };
  }

  /** The root whose variant reads a hidden branch: the first that has its file, unless another reads the branch anyway. */
  private readerOf(
    hidden: HiddenBranch,
    owners: readonly RootId[],
    hiddenIn: (id: RootId) => readonly HiddenBranch[],
  ): RootId | undefined {
    const reads = (id: RootId): boolean => this.unit(id)?.kernels.some(({ place }) => liesIn(place, hidden)) === true;
    return owners.some(reads)
      ? undefined
      : owners.find((id) => hiddenIn(id).some((other) => isSameBranch(other, hidden)));
  }

  private withinLimit(variants: readonly HiddenBranch[][]): HiddenBranch[][] {
    const { most } = buildLimits.variants;
    const left = variants[most]?.[0];
    if (left)
      this.inputs.memo.noteGap(limitGap(buildLimits.variants, { source: left.source, ...left.branch.condition }));
    return variants.slice(0, most);
  }

  private findDefaultRoots(): RootId[] {
    const { inventory } = this.inputs;
    const roots = [...this.firstRoots()];
    const read = new Set(roots.flatMap((id) => [pathOfRoot(id), ...this.ownPaths(id)]));
    const unread = this.inputs.roots.candidates().filter((path) => !read.has(path));
    const unreadSet = new Set(unread);
    const isIncluded = (path: string): boolean => inventory.mayBeIncluded(path, (includer) => unreadSet.has(includer));
    for (const path of [...unread.filter((one) => !isIncluded(one)), ...unread.filter(isIncluded)]) {
      if (read.has(path)) continue;
      roots.push(rootId({ path }));
      for (const file of this.ownPaths(rootId({ path }))) read.add(file);
    }
    return roots;
  }
}
