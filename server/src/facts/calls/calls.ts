// The queries on host calls: what each traced program does, met with the kernels that it names.
import { type Memo, sameItems } from "../../base/memo";
import { placeKey } from "../../base/source";
import type { HostCalls, PointedBinding } from "../../model/bindings";
import type { CallSite } from "../../model/host-facts";
import type { BoundTwins } from "../../model/pair";
import type { HostTarget } from "../../model/targets";
import { type KernelResolver, twinsIn } from "./bound-parameters";
import type { KernelNames } from "./kernel-names";
import { bindingAt } from "./pointed";

/** The workspace's host code, in parts that are traced apart. */
export interface Traces {
  readonly ids: () => readonly string[];
  /** As that host's compiler reads it, or else the first host's. Hosts that read it alike get one object. */
  callsOf(id: string, host?: HostTarget): HostCalls | undefined;
  /** One of its files, at which a failure is shown. */
  pathOf(id: string): string;
}

export interface BindingCounts {
  readonly total: number;
  readonly resolved: number;
}

export class Calls {
  readonly all: () => readonly HostCalls[];
  readonly twins: () => readonly BoundTwins[];
  /** Each call that binds an argument, and those that were traced to a kernel. */
  readonly counts: () => BindingCounts;

  constructor(
    memo: Memo,
    private readonly names: Pick<KernelNames, "resolver">,
    readonly traces: Traces,
  ) {
    this.all = memo.cell(() => traces.ids().flatMap((id) => traces.callsOf(id) ?? []), sameItems);
    const twinsOf = memo.keyed((id) => twinsIn(traces.callsOf(id)?.bindings ?? [], this.resolver()));
    this.twins = memo.cell(() => traces.ids().flatMap(twinsOf));
    const sitesOf = memo.keyed((id) => {
      const [calls, resolve] = [traces.callsOf(id), this.resolver()];
      const keysOf = (sites: readonly CallSite[]): string[] => sites.map(({ place }) => placeKey(place));
      const bindings = calls?.bindings ?? [];
      return {
        all: keysOf([...bindings.map(({ site }) => site), ...(calls?.untracedBindings ?? [])]),
        resolved: keysOf(bindings.filter(({ handle }) => resolve(handle).kernels.length > 0).map(({ site }) => site)),
      };
    });
    this.counts = memo.cell(() => {
      const sites = traces.ids().map(sitesOf);
      return {
        total: new Set(sites.flatMap(({ all }) => all)).size,
        resolved: new Set(sites.flatMap(({ resolved }) => resolved)).size,
      };
    });
  }

  resolver(): KernelResolver {
    return this.names.resolver();
  }

  at(path: string, offset: number): PointedBinding | undefined {
    return bindingAt(this.all(), this.resolver(), path, offset);
  }
}
