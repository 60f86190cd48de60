// Which other hosts' compilers may read a function otherwise. Most tests of the platform only choose headers or
// timers, so code is read again for a host only where a test that tells it apart reaches it.
import { remember } from "../../../base/collections";
import { textAt, type Place } from "../../../base/source";
import { predefinedMacros } from "../../../layout/targets";
import { hostSetOf, hostTargets, type HostSet, type HostTarget } from "../../../model/targets";
import type { ProgramWorkspace } from "../../language";
import type { Token } from "../preprocess/token";
import type { Directives } from "../unit";

type Branch = Directives["branches"][number];

/** For each predefined macro, the hosts that do not define it as this one does. */
function predefinedOtherwise(target: HostTarget): Map<string, HostSet> {
  const own = predefinedMacros(target, "c++");
  const hostsByName = new Map<string, HostSet>();
  for (const host of hostTargets) {
    const other = predefinedMacros(host, "c++");
    for (const macro of [...own, ...other].filter((one) => own.includes(one) !== other.includes(one))) {
      const name = macro.replace(/[=(].*/s, "");
      hostsByName.set(name, (hostsByName.get(name) ?? 0) | hostSetOf(host));
    }
  }
  return hostsByName;
}

/** The branches that other hosts may take otherwise, by their own test or that of one before them. */
function differingBranches({ branches }: Directives, hostsOf: (macro: string) => HostSet): Map<Branch, HostSet> {
  const found = new Map<Branch, HostSet>();
  for (const branch of branches) {
    const previous = branches[branch.previous];
    const hosts = branch.tested.reduce((all, macro) => all | hostsOf(macro), (previous && found.get(previous)) ?? 0);
    if (hosts !== 0 && !branch.isGuard) found.set(branch, hosts);
  }
  return found;
}

/** By the branches that lie in the range, or around it. */
function hostsAt(branches: ReadonlyMap<Branch, HostSet>, start: number, end: number): HostSet {
  let all = 0;
  for (const [branch, hosts] of branches) if (branch.start < end && start < branch.end) all |= hosts;
  return all;
}

export class Platforms {
  /** Those on which a macro is predefined otherwise, or is defined under a test of one that is. */
  private readonly hostsOf: (macro: string) => HostSet;
  private readonly branchesIn: (path: string) => ReadonlyMap<Branch, HostSet>;

  constructor({ memo, units, target }: ProgramWorkspace) {
    const predefined = predefinedOtherwise(target);
    const byCompiler = (macro: string): HostSet => predefined.get(macro) ?? 0;
    const byDefinitionsIn = (path: string, name: string): HostSet => {
      const directives = units.directivesOf(path);
      const branches = differingBranches(directives, byCompiler);
      const definitions = directives.macros.filter((macro) => macro.name === name);
      return definitions.reduce((all, { start }) => all | hostsAt(branches, start, start + 1), 0);
    };
    this.hostsOf = memo.keyed((name) =>
      units.filesDefining(name).reduce((all, path) => all | byDefinitionsIn(path, name), byCompiler(name)),
    );
    this.branchesIn = memo.keyed((path) => differingBranches(units.directivesOf(path), this.hostsOf));
  }

  differingAt(places: readonly Place[]): HostSet {
    return places.reduce((all, { source, start, end }) => all | hostsAt(this.branchesIn(source.path), start, end), 0);
  }

  /** By what macros without parameters, such as one for a type or a count, put among the tokens. */
  differingIn(tokens: readonly Token[]): HostSet {
    const names = new Map<number, string>();
    for (const token of tokens)
      if (token.fromMacro && token.end - token.start < 100) remember(names, token.start, () => textAt(token));
    return [...new Set(names.values())].reduce((all, name) => (/^\w+$/.test(name) ? all | this.hostsOf(name) : all), 0);
  }
}
