// Looks in host code for what may explain a kernel that no traced handle means.
import { sameSet } from "../../base/equality";
import type { Memo } from "../../base/memo";
import type { Place } from "../../base/source";
import type { HostUnits } from "../../builds/host-units";
import { branchesAround } from "../../index/file-index";
import type { Files } from "../../index/files";
import type { Inventory } from "../../index/inventory";
import type { UnreadHosts } from "../../index/unread-hosts";
import type { WorkspaceIndex } from "../../index/workspace-index";
import { enclosingCall } from "../../languages/parsing/enclosing-call";
import type { LibrarySet } from "../../libraries/registration";
import type { HostSearch } from "./missing-hosts";

export interface HostSearchInputs {
  readonly memo: Memo;
  readonly files: Pick<Files, "source">;
  readonly inventory: Pick<Inventory, "filesNamingKernel">;
  readonly index: Pick<WorkspaceIndex, "filesDefining" | "of" | "languageOf" | "unclosedIn">;
  readonly unreadHosts: Pick<UnreadHosts, "usingOpenCl">;
  readonly hosts: Pick<HostUnits, "rootsReading" | "unit" | "open">;
}

export function hostSearch(inputs: HostSearchInputs, libraries: readonly LibrarySet[]): HostSearch {
  const { memo, files, index, inventory, hosts, unreadHosts } = inputs;
  const definedFor = memo.keyed<ReadonlySet<string>>(
    (path) => new Set(hosts.open(hosts.rootsReading(path)[0] ?? path)?.defines.map(({ name }) => name)),
    sameSet,
  );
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
    wrapperCallAround: (place) => {
      const language = index.languageOf(place.source.path);
      const call = language && enclosingCall(place, language.lexicon);
      return call && !libraries.some(({ usedIf }) => usedIf?.includes(call.name)) ? call : undefined;
    },
    switchAround: ({ source: { path }, start }) => {
      const isOff = (macro: string): boolean => index.filesDefining(macro).length === 0 && !definedFor(path).has(macro);
      const branches = branchesAround(index.of(path), start).filter(({ directive }) => directive === "ifdef");
      return branches.flatMap(({ tested }) => tested).find(isOff);
    },
    unclosedIn: (path) => index.unclosedIn(path),
    unreadHosts: unreadHosts.usingOpenCl,
  };
}
