// Finds the well-placed few among host structs that look alike, in time that does not grow with their number.
import { best, groupBy, remember } from "../../base/collections";
import { layoutLimits } from "../../base/limits/layout";
import { fileNameParts } from "./likeness";
import { foldersAround } from "../../base/nearest";
import type { HostStruct } from "./host-structs";

/** Where a device struct's twin is most likely to lie. */
export interface Whereabouts {
  /** The files that the kernel's host reads. */
  readonly seenFiles: Iterable<string>;
  /** The distinctive parts of the kernel's file name. */
  readonly nameParts: Iterable<string>;
  /** The files of the kernel and of its host. */
  readonly neighbours: readonly string[];
}

type Group = readonly HostStruct[];

interface Places {
  readonly byFile: ReadonlyMap<string, Group>;
  readonly byNamePart: ReadonlyMap<string, Group>;
  /** Under every folder around it. */
  readonly byFolder: ReadonlyMap<string, Group>;
}

const placesByCrowd: WeakMap<Group, Places> = new WeakMap();

function placesOf(crowd: Group): Places {
  const by = (keysOf: (path: string) => Iterable<string>): Map<string, Group> =>
    groupBy(crowd, ({ record }) => keysOf(record.place.source.path));
  return { byFile: by((path) => [path]), byNamePart: by(fileNameParts), byFolder: by(foldersAround) };
}

/** Those that the host sees, those in a file named like the kernel's, and the nearest: each kind if it has few. */
export function wellPlaced(crowd: Group, { seenFiles, nameParts, neighbours }: Whereabouts): HostStruct[] {
  const { byFile, byNamePart, byFolder } = remember(placesByCrowd, crowd, () => placesOf(crowd));
  const nearestFolder = (path: string): string => {
    for (const folder of foldersAround(path)) if (byFolder.has(folder)) return folder;
    return "";
  };
  const nearest = best([...new Set(neighbours.map(nearestFolder))], (folder) => folder.split("/").length);
  return [...ifFew(byFile, seenFiles), ...ifFew(byNamePart, nameParts), ...ifFew(byFolder, nearest)];
}

function ifFew(index: ReadonlyMap<string, Group>, keys: Iterable<string>): HostStruct[] {
  const few: HostStruct[] = [];
  for (const key of keys) {
    const group = index.get(key) ?? [];
    if (few.length + group.length > layoutLimits.possibleTwins.most) return [];
    few.push(...group);
  }
  return few;
}
