// The kernel or parameter that a place in host code refers to, and the calls that feed a parameter.
import { distinctBy, groupBy } from "../../base/collections";
import { contains, type Place, placeKey } from "../../base/source";
import type { ArgumentName, Binding, Feed, HostCalls, PointedBinding } from "../../model/bindings";
import { type KernelResolver, listedArgument, parameterAt } from "./bound-parameters";
import { kernelKey } from "./kernel-facts";

function candidatesIn(
  { handles, bindings, launches }: HostCalls,
  isPointed: (place: Place | undefined) => boolean,
  resolve: KernelResolver,
): PointedBinding[] {
  const inCall = bindings.filter(({ site }) => isPointed(site.place));
  // One call may bind many arguments.
  const onValue = inCall.filter(({ site }) => isPointed(site.value));
  return [
    ...handles
      .filter(({ handle }) => isPointed(handle.namePlace))
      .flatMap(({ handle }) => resolve(handle).kernels.map((kernel) => ({ place: handle.namePlace, kernel }))),
    ...launches
      .filter(({ site }) => inCall.length === 0 && isPointed(site.namePlace))
      .flatMap(({ site, handle }) => resolve(handle).kernels.map((kernel) => ({ place: site.place, kernel }))),
    ...(onValue.length > 0 ? onValue : inCall).flatMap(({ site, handle, index }) =>
      resolve(handle).kernels.map((kernel) => ({ place: site.place, kernel, parameter: parameterAt(kernel, index) })),
    ),
  ];
}

/** The innermost call or kernel name at that offset, if it means one kernel. */
export function bindingAt(
  calls: readonly HostCalls[],
  resolve: KernelResolver,
  path: string,
  offset: number,
): PointedBinding | undefined {
  const isPointed = (place: Place | undefined): boolean => place?.source.path === path && contains(place, offset);
  const length = ({ place }: PointedBinding): number => place.end - place.start;
  const [first, ...others] = calls
    .flatMap((one) => candidatesIn(one, isPointed, resolve))
    .sort((a, b) => length(a) - length(b));
  if (!first) return undefined;
  const rivals = others.filter((other) => length(other) === length(first));
  if (rivals.some(({ kernel }) => kernelKey(kernel) !== kernelKey(first.kernel))) return undefined;
  const isOneParameter = rivals.every(({ parameter }) => parameter?.name === first.parameter?.name);
  return isOneParameter ? first : { place: first.place, kernel: first.kernel };
}

/** One for each call, kernel and parameter, of the bindings that are accepted. */
export function feedsIn(
  calls: readonly HostCalls[],
  resolve: KernelResolver,
  accepts: (binding: Binding) => boolean,
): Feed[] {
  const feeds = calls
    .flatMap(({ bindings }) => bindings.filter(accepts))
    .flatMap(({ site, argument, handle, index }) =>
      resolve(handle).kernels.flatMap((kernel) => {
        const parameter = parameterAt(kernel, index);
        return parameter ? { site, argument, kernel, parameter } : [];
      }),
    );
  return distinctBy(
    feeds,
    ({ site, kernel, parameter }) => `${placeKey(site.place)} ${kernelKey(kernel)} ${parameter.name}`,
  );
}

/** A place that feeds parameters of several names, as in a loop, gets none. */
export function argumentNames(feeds: readonly Feed[]): ArgumentName[] {
  const names = feeds.flatMap(({ site, kernel, parameter: { name } }): ArgumentName[] => {
    const place = site.index ?? listedArgument(site);
    const isHere = place && !place.fromMacro && place.source === site.place.source && contains(site.place, place.start);
    return isHere ? [{ kernel: kernel.name, name, place, isIndex: place === site.index }] : [];
  });
  return [...groupBy(names, ({ place }) => [placeKey(place)]).values()].flatMap((group) =>
    group.every(({ name }) => name === group[0]?.name) ? group.slice(0, 1) : [],
  );
}
