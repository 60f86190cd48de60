// A pointer that differs from the buffer's elements in a way that may be meant, as `float4 *` does from flat floats.
// It is in doubt if the kernel's own body takes the elements for the host's type and never for the pointer's.
import { type Region, sameLane } from "../../layout/comparison/regions";
import type { DeviceBuffer } from "../../model/bindings";
import type { Type } from "../../model/types";
import { type Exchange, isReinterpreted, type Use } from "../../model/uses";
import { regionOn } from "../faults";
import type { Reader } from "./misreads";

function areAlike(one: Region | undefined, other: Region): boolean {
  return one?.size === other.size && sameLane(one.lane, other.lane);
}

/** Where the body sides with the host. `useOf` parses it, so it is asked last. */
export function exchangeAgainst(
  buffers: readonly DeviceBuffer[],
  { region, platform }: Reader,
  useOf: () => Use,
): Exchange | undefined {
  const [held, ...others] = buffers.flatMap(({ contents }) =>
    contents.map(({ type }) => regionOn(type, platform.host)),
  );
  const isOneType = held?.lane && others.every((other) => areAlike(other, held));
  if (!isOneType || !region.lane || areAlike(held, region) || buffers.some(({ contents }) => contents.length === 0))
    return undefined;
  const use = useOf();
  const isLike = (type: Type, wanted: Region): boolean => areAlike(regionOn(type, platform.device), wanted);
  const { exchanges = [] } = use;
  if (isReinterpreted(use) || exchanges.some(({ type }) => isLike(type, region))) return undefined;
  const asHeld = exchanges.filter(({ type }) => isLike(type, held));
  return asHeld.find(({ kind }) => kind === "invalid") ?? asHeld.find(({ kind }) => kind !== "possible");
}
