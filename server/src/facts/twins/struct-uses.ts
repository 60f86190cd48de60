// What hangs on a shared struct's layout, over all the kernels that take it. Bodies are read only when a rule asks.
import type { Sharing } from "../../model/pair";
import type { Project } from "../../engine/project";
import { examinedStructs, type DeviceStruct, type Sharer } from "./device-structs";
import { isIndexed, isUnused } from "./parameter-uses";
import type { Crossing } from "./sharing";

function crossingsOf({ unit, record }: Sharer): readonly Crossing[] {
  return unit.crossings.get(record) ?? [];
}

export function sharingOf({ devices, twins }: Project, struct: DeviceStruct): Sharing {
  const { sharers } = struct;
  const fromBodies = (decide: () => boolean): (() => boolean) => {
    let answer: boolean | undefined;
    return () => {
      examinedStructs.add(struct);
      return (answer ??= decide());
    };
  };
  const sizeMattersIn = (sharer: Sharer): boolean => {
    if (crossingsOf(sharer).some(({ isByValue }) => isByValue)) return true;
    const unit = devices.open(sharer.unit.id)?.unit;
    return !unit || crossingsOf(sharer).some((crossing) => isIndexed(unit, crossing));
  };
  const sizeMatters = fromBodies(() => {
    const takers = sharers.filter((sharer) => crossingsOf(sharer).length > 0);
    return takers.length === 0 || takers.some(sizeMattersIn);
  });

  // A stand-in, such as a test, keeps the signature of the kernel that it replaces. By value, even that must fit.
  const [only] = sharers.length === 1 ? sharers : [];
  const mayBeStandIn = ({ kernel, isByValue }: Crossing): boolean =>
    !isByValue && devices.rootsWithKernel(kernel).length > 1;
  const crossings = only ? crossingsOf(only) : [];
  const isStandIn =
    only && crossings.length > 0 && crossings.every(mayBeStandIn) && !twins.mayBeNamed(only.unit.root.path);
  if (!isStandIn) return { isDirect: true, sizeMatters };
  const isUnread = fromBodies(() => {
    const unit = devices.open(only.unit.id)?.unit;
    return unit !== undefined && crossings.every((crossing) => isUnused(unit, crossing));
  });
  return { isDirect: true, sizeMatters, isUnread };
}
