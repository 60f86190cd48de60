// From a kernel's name in host code to the kernel, where many files may define one of that name.
import type { KernelDefinition, KernelHandle, ProgramSource } from "../../model/bindings";
import { best, setOf } from "../../base/collections";
import { commonDepth } from "../../base/nearness";
import { type RootId, pathOfRoot } from "../../builds/root-id";
import { fileNamesIn } from "../../index/host-traits";
import { kernelDefinitions } from "./kernel-definitions";
import type { Project } from "../../engine/project";

/** More equally likely kernels than this are not compared. */
const maxRivals = 8;

export class KernelNames {
  private readonly definitions: (id: RootId) => ReadonlyMap<string, readonly KernelDefinition[]>;
  /** The host file nearest to a device file that names its kernel, by that name, a NUL and the device file's path. */
  private readonly nearestNamer: (key: string) => string | undefined;

  constructor(private readonly project: Project) {
    const { memo, devices, inventory } = project;
    this.definitions = memo.keyed((id) => kernelDefinitions(() => devices.open(id)?.unit));
    this.nearestNamer = memo.keyed((key) => {
      const [name = "", devicePath = ""] = key.split("\0");
      return inventory.filesNamingKernel(name, devicePath)[0];
    });
  }

  /** The kernels that it may be. */
  resolve(handle: KernelHandle): readonly KernelDefinition[] {
    const roots = this.likeliest(handle, this.project.devices.rootsWithKernel(handle.name));
    return roots.length > maxRivals ? [] : roots.flatMap((id) => this.definitions(id).get(handle.name) ?? []);
  }

  private likeliest({ name, namePlace, sources }: KernelHandle, roots: readonly RootId[]): readonly RootId[] {
    const { inventory, devices } = this.project;
    const { path } = namePlace.source;
    const nearest = (ids: readonly RootId[]): RootId[] => best(ids, (id) => commonDepth(pathOfRoot(id), path));
    const all = setOf(roots);
    // A program is made of the sources named last before it, so the last of them that has the kernel is meant.
    for (const source of sources.toReversed()) {
      const built = this.rootsOf(source, all);
      if (built.length > 0) return built;
    }
    const own = devices.rootsReading(path).filter((id) => pathOfRoot(id) === path);
    const known = [...new Set([...inventory.filesNamedBy(path).flatMap(devices.rootsReading), ...own])].filter((id) =>
      all.has(id),
    );
    if (known.length > 0) return nearest(known);
    // A kernel that a nearer host file asks for by name belongs to another program.
    return nearest(roots).filter((id) => {
      const devicePath = pathOfRoot(id);
      const namer = this.nearestNamer(`${name}\0${devicePath}`);
      return namer === undefined || commonDepth(namer, devicePath) <= commonDepth(path, devicePath);
    });
  }

  private rootsOf({ fileName, place }: ProgramSource, roots: ReadonlySet<RootId>): RootId[] {
    const { inventory, devices } = this.project;
    if (fileName !== undefined) {
      const paths = fileNamesIn(fileName).flatMap((name) => inventory.meantBy(name, place.source.path));
      const readers = paths.flatMap(devices.rootsReading).filter((id) => roots.has(id));
      const itself = readers.filter((id) => paths.includes(pathOfRoot(id)));
      return itself.length > 0 ? [...new Set(itself)] : readers;
    }
    return devices.rootsReading(place.source.path).filter((id) => {
      const root = roots.has(id) && pathOfRoot(id) === place.source.path ? devices.rootSource(id) : undefined;
      const [start = 0, end = 0] = root?.embedding?.rangeInHost(0, root.text.length) ?? [];
      return start < place.end && place.start < end;
    });
  }
}
