// Whether another host's compiler may read a function otherwise. Most tests of the platform only choose headers or
// timers, so code is read again for each host only where such a test reaches it.
import { remember } from "../../../base/collections";
import { textAt, type Place } from "../../../base/source";
import { predefinedMacros } from "../../../layout/targets";
import { hostTargets } from "../../../model/targets";
import type { ProgramWorkspace } from "../../language";
import type { Token } from "../preprocess/token";
import type { Directives } from "../unit";

type Branch = Directives["branches"][number];

let differing: ReadonlySet<string> | undefined;

/** The macros that the hosts' compilers do not all define alike. */
function predefinedDifferently(): ReadonlySet<string> {
  if (differing) return differing;
  const counts = new Map<string, number>();
  for (const macro of hostTargets.flatMap((target) => predefinedMacros(target, "c++")))
    counts.set(macro, (counts.get(macro) ?? 0) + 1);
  const some = [...counts].filter(([, count]) => count < hostTargets.length);
  return (differing = new Set(some.map(([macro]) => macro.replace(/[=(].*/s, ""))));
}

/** The branches whose own test, or that of one before them, has such a macro. */
function branchesTesting({ branches }: Directives, isOfPlatform: (macro: string) => boolean): Branch[] {
  const found = new Set<Branch | undefined>();
  for (const branch of branches) {
    if (!branch.isGuard && (branch.tested.some(isOfPlatform) || found.has(branches[branch.previous])))
      found.add(branch);
  }
  return branches.filter((branch) => found.has(branch));
}

export class Platforms {
  /** Whether a macro is predefined for some hosts, or is defined under a test of one that is. */
  private readonly isOfPlatform: (macro: string) => boolean;
  private readonly branchesIn: (path: string) => readonly Branch[];

  constructor({ memo, units }: ProgramWorkspace) {
    const isPredefined = (macro: string): boolean => predefinedDifferently().has(macro);
    const isSwitchedIn = (path: string, name: string): boolean => {
      const directives = units.directivesOf(path);
      const branches = branchesTesting(directives, isPredefined);
      return directives.macros.some(
        (macro) => macro.name === name && branches.some(({ start, end }) => start <= macro.start && macro.start < end),
      );
    };
    this.isOfPlatform = memo.keyed(
      (name) => isPredefined(name) || units.filesDefining(name).some((path) => isSwitchedIn(path, name)),
    );
    this.branchesIn = memo.keyed((path) => branchesTesting(units.directivesOf(path), this.isOfPlatform));
  }

  /** Whether such a branch lies in the place, or around it. */
  touches({ source, start, end }: Place): boolean {
    return this.branchesIn(source.path).some((branch) => branch.start < end && start < branch.end);
  }

  /** Whether a macro without parameters, such as one for a type or a count, put something of a platform's among them. */
  reaches(tokens: readonly Token[]): boolean {
    const names = new Map<number, string>();
    for (const token of tokens)
      if (token.fromMacro && token.end - token.start < 100) remember(names, token.start, () => textAt(token));
    return [...new Set(names.values())].some((name) => /^\w+$/.test(name) && this.isOfPlatform(name));
  }
}
