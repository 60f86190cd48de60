// The queries on host calls: what each traced program does, met with the kernels that it names.
import { sameItems } from "../../base/equality";
import type { Memo } from "../../base/memo";
import { placeKey } from "../../base/source";
import type { Binding, HostCalls, PointedBinding } from "../../model/bindings";
import type { CallSite } from "../../model/host-facts";
import type { BoundTwins } from "../../model/pair";
import type { Misplacement } from "../../model/signatures";
import type { HostTarget } from "../../model/targets";
import { withClaimedLists } from "../signatures/claimed-lists";
import { type HostFiles, misplacedIn, misplacementsIn } from "../signatures/misplacements";
import { unproved } from "../signatures/lists";
import { type KernelResolver, twinsIn } from "./bound-parameters";
import type { KernelNames } from "./kernel-names";
import { bindingAt } from "./pointed";

/** One trace's calls as a host's compiler reads them, or the first host's if none is named. */
export type CallsOn = (host?: HostTarget) => HostCalls | undefined;

/** The workspace's host code, in parts that are traced apart. */
export interface Traces {
  readonly ids: () => readonly string[];
  readonly allKernelNames: () => ReadonlySet<string>;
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
  /** As `traces.callsOf`, with the lists that kernels claim given to them. The rules see these. */
  readonly claimedOn: (id: string, host?: HostTarget) => HostCalls | undefined;
  private readonly firstMisplacements: (id: string) => readonly Misplacement[];

  constructor(
    memo: Memo,
    private readonly names: Pick<KernelNames, "resolver" | "isLoaded" | "buildsOf">,
    readonly traces: Traces,
    private readonly files: HostFiles,
  ) {
    this.all = memo.cell(() => traces.ids().flatMap((id) => traces.callsOf(id) ?? []), sameItems);
    const onFirst = memo.keyed((id) => this.withClaims(traces.callsOf(id)));
    const onOther = memo.keyedByPair((id, host: HostTarget) => this.withClaims(traces.callsOf(id, host)));
    this.claimedOn = (id, host): HostCalls | undefined =>
      host && traces.callsOf(id, host) !== traces.callsOf(id) ? onOther(id, host) : onFirst(id);
    this.firstMisplacements = memo.keyed((id) => this.findMisplacements(onFirst(id)));
    const twinsOf = memo.keyed((id) => {
      const misplaced = misplacedIn(this.firstMisplacements(id));
      const { bindings = [], partlyTraced = [] } = onFirst(id) ?? {};
      const open = new Set<string | undefined>(partlyTraced);
      const tells = (one: Binding): boolean =>
        !misplaced.has(one) && !(open.has(one.alternatives) && (one.list ?? one.alternatives === unproved));
      return twinsIn(bindings.filter(tells), this.resolver());
    });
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

  /** `calls` are those of that trace, as one host reads them. */
  misplacementsIn(id: string, calls: HostCalls): readonly Misplacement[] {
    return calls === this.claimedOn(id) ? this.firstMisplacements(id) : this.findMisplacements(calls);
  }

  withClaims(calls: HostCalls | undefined): HostCalls | undefined {
    const kernels = {
      resolve: this.resolver(),
      kernelNames: this.traces.allKernelNames,
      isLoaded: this.names.isLoaded,
      buildsOf: this.names.buildsOf,
    };
    return calls && withClaimedLists(calls, kernels, this.files);
  }

  findMisplacements(calls: HostCalls | undefined): Misplacement[] {
    return calls ? misplacementsIn(calls, this.resolver(), this.files) : [];
  }

  at(path: string, offset: number): PointedBinding | undefined {
    return bindingAt(this.all(), this.resolver(), path, offset);
  }
}
