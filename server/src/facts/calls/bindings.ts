// Host calls, met with the kernels that they name: pairs, the count of traced calls, and what is pointed at.
import type { HostFacts, KernelDefinition, KernelHandle, PointedBinding } from "../../model/bindings";
import { remember } from "../../base/collections";
import { type Place, contains, placeKey } from "../../base/source";
import { HostFlow } from "./host-flow";
import { KernelNames } from "./kernel-names";
import type { Project } from "../../engine/project";
import type { BoundTwins } from "../../model/pair";
import { type KernelResolver, kernelsOf, parameterAt, twinsIn } from "./bound-parameters";

interface Checked {
  readonly twins: readonly BoundTwins[];
  /** For each binding call, whether it was traced to a parameter. */
  readonly calls: readonly (readonly [string, boolean])[];
}

const nothing: Checked = { twins: [], calls: [] };

export class Bindings {
  readonly flow: HostFlow;
  /** The API calls that are written in one file. */
  readonly checked: (path: string) => Checked;
  readonly twins: () => readonly BoundTwins[];
  readonly counts: () => { readonly total: number; readonly resolved: number };
  private readonly names: KernelNames;

  constructor(private readonly project: Project) {
    const { memo } = project;
    this.flow = new HostFlow(project);
    this.names = new KernelNames(project);
    this.checked = project.perFile("the calls in", (path) => this.check(path), nothing);
    const all = (): Checked[] => this.flow.callers().map(this.checked);
    this.twins = memo.cell(() => all().flatMap(({ twins }) => twins));
    this.counts = memo.cell(() => {
      const calls = all().flatMap((checked) => checked.calls);
      const count = (some: typeof calls): number => new Set(some.map(([key]) => key)).size;
      return { total: count(calls), resolved: count(calls.filter(([, isTraced]) => isTraced)) };
    });
  }

  /** The innermost call or kernel name at that place, if it means one kernel. */
  at(path: string, offset: number): PointedBinding | undefined {
    const isPointed = (place: Place | undefined): boolean => place?.source.path === path && contains(place, offset);
    const resolve = this.resolver();
    const found = this.flow.callers().flatMap((caller) => pointedIn(this.flow.factsOf(caller), isPointed, resolve));
    const length = ({ place }: PointedBinding): number => place.end - place.start;
    const [first, ...others] = found.sort((a, b) => length(a) - length(b));
    const rivals = others.filter((other) => first && length(other) === length(first));
    if (!first || rivals.some(({ kernel }) => placeKey(kernel.place) !== placeKey(first.kernel.place)))
      return undefined;
    const isOneParameter = rivals.every(({ parameter }) => parameter?.name === first.parameter?.name);
    return isOneParameter ? first : { place: first.place, kernel: first.kernel };
  }

  resolver(): KernelResolver {
    const known = new WeakMap<KernelHandle, readonly KernelDefinition[]>();
    return (handle) => remember(known, handle, () => this.names.resolve(handle));
  }

  private check(path: string): Checked {
    const facts = this.flow.factsOf(path);
    if (!facts) return nothing;
    const resolve = this.resolver();
    return {
      twins: twinsIn(facts, resolve),
      calls: facts.bindings.map((binding) => [
        placeKey(binding.site.place),
        binding.index !== undefined && kernelsOf(binding, resolve).length > 0,
      ]),
    };
  }
}

function pointedIn(
  facts: HostFacts | undefined,
  isPointed: (place: Place | undefined) => boolean,
  resolve: KernelResolver,
): PointedBinding[] {
  const inCall = facts?.bindings.filter(({ site }) => isPointed(site.place)) ?? [];
  // One call may bind many arguments.
  const onValue = inCall.filter(({ site }) => isPointed(site.value));
  return [
    ...(facts?.kernels ?? [])
      .filter(({ namePlace }) => isPointed(namePlace))
      .flatMap((handle) => resolve(handle).map((kernel) => ({ place: handle.namePlace, kernel }))),
    ...(facts?.launches ?? [])
      .filter(({ site }) => isPointed(site.namePlace))
      .flatMap(({ site, kernel: handle }) =>
        inCall.length > 0 ? [] : resolve(handle).map((kernel) => ({ place: site.place, kernel })),
      ),
    ...(onValue.length > 0 ? onValue : inCall).flatMap((binding) =>
      kernelsOf(binding, resolve).map((kernel) => ({
        place: binding.site.place,
        kernel,
        parameter: parameterAt(kernel, binding.index),
      })),
    ),
  ];
}
