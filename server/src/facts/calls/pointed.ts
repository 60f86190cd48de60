// The kernel or parameter that a place in host code refers to, for hovers and go-to-definition.
import { contains, type Place } from "../../base/source";
import type { HostCalls, PointedBinding } from "../../model/bindings";
import { type KernelResolver, parameterAt } from "./bound-parameters";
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
