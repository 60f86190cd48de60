// Compares any device type with any host type by their bytes, as a buffer's elements or an argument's value.
import { layoutOf, measure } from "../../layout/measure";
import { limits } from "../../model/limits";
import type { DeviceTarget, HostTarget } from "../../model/targets";
import { type Type, type Unknown, withoutAliases } from "../../model/types";
import { ByteComparison } from "./bytes";
import { compareLayouts, tooIntricate } from "./records";
import { type Lane, type Region, regionOf } from "./regions";

export interface TypeComparison {
  readonly kind: "known";
  readonly deviceSize: number;
  readonly hostSize: number;
  /** The one kind of scalar that the type consists of, if it does. A byte array has none. */
  readonly deviceLane?: Lane;
  readonly hostLane?: Lane;
  /** Scalars have other bounds or places on the two sides. A difference in size alone does not count. */
  readonly layoutDiffers: boolean;
  /** The host's integers are read as floats, or the reverse. */
  readonly kindDiffers: boolean;
}

/**
 * Compares one value with one value over the bytes that both have, or with `asArrays` an endless array of each.
 * In arrays, flat floats agree with `float4` and with `float3`; whether rows of three were meant is for the caller to say.
 */
export function compareTypes(
  device: Type,
  deviceTarget: DeviceTarget,
  host: Type,
  hostTarget: HostTarget,
  asArrays: boolean = false,
): TypeComparison | Unknown {
  const [deviceMeasure, hostMeasure] = [measure(device, deviceTarget), measure(host, hostTarget)];
  if (deviceMeasure.kind === "unknown") return deviceMeasure;
  if (hostMeasure.kind === "unknown") return hostMeasure;
  const [region, hostRegion] = [regionOf(device, deviceTarget), regionOf(host, hostTarget)];
  const extend = asArrays ? endless : (one: Region): Region => one;
  const bytes = new ByteComparison();
  bytes.compare({ start: 0, region: extend(region) }, { start: 0, region: extend(hostRegion) }, 0, limits.typeSize);
  if (bytes.passedLimit) return tooIntricate;
  return {
    kind: "known",
    deviceSize: deviceMeasure.size,
    hostSize: hostMeasure.size,
    deviceLane: region.lane,
    hostLane: hostRegion.lane,
    layoutDiffers:
      bytes.clash !== undefined ||
      bytes.displaced !== undefined ||
      membersDiffer(device, deviceTarget, host, hostTarget),
    kindDiffers: bytes.otherKind !== undefined,
  };
}

function endless(element: Region): Region {
  const size = limits.typeSize;
  if (element.size === 0) return element;
  if (element.size === 1 && element.kind === "run") return { kind: "run", size, dataEnd: size };
  return { kind: "repeat", element, size, dataEnd: size, lane: element.lane };
}

function membersDiffer(device: Type, deviceTarget: DeviceTarget, host: Type, hostTarget: HostTarget): boolean {
  const [record, hostRecord] = [withoutAliases(device), withoutAliases(host)];
  if (record.kind !== "record" || hostRecord.kind !== "record") return false;
  const [layout, hostLayout] = [layoutOf(record, deviceTarget), layoutOf(hostRecord, hostTarget)];
  if (layout.kind === "unknown" || hostLayout.kind === "unknown") return false;
  const { difference, counterparts } = compareLayouts(layout, hostLayout);
  return difference?.member !== undefined && counterparts.has(difference.member);
}
