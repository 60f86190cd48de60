// Lays two region trees over each other and notes the first of each kind of disagreement. Because only firsts count,
// a pair of regions that was seen before is skipped, and two arrays are followed only until their pattern repeats.
import { countLeading, remember } from "../../base/collections";
import { layoutLimits } from "../../base/limits/layout";
import type { Lane, Padding, Placed, Region, Run } from "./regions";

/** One scalar, at a byte offset from the start of the compared types. */
export interface Spot {
  readonly at: number;
  readonly lane: Lane;
}

type Leaf = Run | Padding;

const largestVector = 128;

const identities: WeakMap<Region, number> = new WeakMap();
let nextIdentity: number = 0;

function identityOf(region: Region): number {
  return remember(identities, region, () => nextIdentity++);
}

export class ByteComparison {
  /** The first device byte whose scalar has other bounds on the host. */
  clash: number | undefined;
  /** The first device scalar, vector or array that the host fills with the other kind of number. */
  otherKind: Spot | undefined;
  /** Device data over the host's padding; `unset` if that padding has no name. */
  deviceOnly: Spot | undefined;
  unset: Spot | undefined;
  /** Host data in the device's padding. */
  hostOnly: Spot | undefined;

  private steps: number = 0;
  private readonly seen: Set<string> = new Set();
  /** By the start of each device run, how many of its bytes are of the other kind. */
  private readonly otherKindBytes: Map<number, number> = new Map();

  get passedLimit(): boolean {
    return this.steps > layoutLimits.comparisonSteps.most;
  }

  /** The one side has data where the other has padding, and the other way round: a value has moved. */
  get displaced(): { readonly device: Spot; readonly host: Spot } | undefined {
    const { deviceOnly: device, hostOnly: host } = this;
    return device && host && device.lane.size === host.lane.size ? { device, host } : undefined;
  }

  /** Compares the bytes from `from` up to `to`, as far as both regions reach. */
  compare(device: Placed, host: Placed, from: number, to: number): void {
    const start = Math.max(from, device.start, host.start);
    let end = Math.min(to, device.start + device.region.size, host.start + host.region.size);
    if (start >= end || ++this.steps > layoutLimits.comparisonSteps.most) return;
    if (isLeaf(device.region) && isLeaf(host.region)) {
      this.judge(device.region, device.start, host.region, host.start, start, end);
      return;
    }
    if (!isScalar(device.region) && !isScalar(host.region) && this.isRepeated(device, host, start, end)) return;

    const [deviceStride, hostStride] = [strideOf(device.region), strideOf(host.region)];
    if (deviceStride && hostStride) end = Math.min(end, start + 2 * leastCommonMultiple(deviceStride, hostStride));
    const opensDevice = openingRank(device.region) >= openingRank(host.region);
    for (const part of partsOf(opensDevice ? device : host, start, end)) {
      if (this.passedLimit) return;
      this.compare(opensDevice ? part : device, opensDevice ? host : part, start, end);
    }
  }

  private isRepeated(device: Placed, host: Placed, start: number, end: number): boolean {
    const regions = `${identityOf(device.region)} ${identityOf(host.region)}`;
    const key = `${regions} ${start - device.start} ${start - host.start} ${end - start}`;
    if (this.seen.has(key)) return true;
    this.seen.add(key);
    return false;
  }

  private judge(device: Leaf, deviceStart: number, host: Leaf, hostStart: number, from: number, to: number): void {
    const cuts = (lane: Lane, start: number): boolean =>
      (from - start) % lane.size !== 0 || (to - start) % lane.size !== 0;
    if (device.lane && host.lane) {
      this.judgeData(device.lane, device, deviceStart, host.lane, hostStart, from, to);
    } else if (device.lane && host.kind === "padding") {
      if (!host.isNamed && cuts(device.lane, deviceStart)) this.clash ??= from;
      // A vector's last lane is often left unused.
      if (from - deviceStart === 3 * device.lane.size && device.size === 4 * device.lane.size) return;
      this.deviceOnly ??= { at: from, lane: device.lane };
      if (!host.isNamed) this.unset ??= { at: from, lane: device.lane };
    } else if (host.lane && device.kind === "padding") {
      if (!device.isNamed && cuts(host.lane, hostStart)) this.clash ??= Math.max(from - 1, 0);
      this.hostOnly ??= { at: from, lane: host.lane };
    }
  }

  private judgeData(
    lane: Lane,
    device: Leaf,
    deviceStart: number,
    hostLane: Lane,
    hostStart: number,
    from: number,
    to: number,
  ): void {
    const straddles = (deviceStart - hostStart) % Math.min(lane.size, hostLane.size) !== 0;
    const areFloats = lane.holds === "float" && hostLane.holds === "float";
    if (straddles || (areFloats && lane.size !== hostLane.size)) {
      this.clash ??= from;
      return;
    }
    // Hosts store a half as a 16-bit integer.
    const isHalf = [lane, hostLane].some(({ size, holds }) => size === 2 && holds === "float");
    if (lane.holds === hostLane.holds || isHalf) return;
    // An integer in one lane of a float vector is deliberate, on whichever side the vector is.
    if (hostStart < deviceStart && to - deviceStart === lane.size && device.size === lane.size) return;
    const bytes = (this.otherKindBytes.get(deviceStart) ?? 0) + to - from;
    this.otherKindBytes.set(deviceStart, bytes);
    if (bytes >= device.dataEnd) this.otherKind ??= { at: deviceStart, lane };
  }
}

function isLeaf(region: Region): region is Leaf {
  return region.kind === "run" || region.kind === "padding";
}

/** It is always followed: what it means depends on the scalars beside it, which may fill one vector together. */
function isScalar(region: Region): boolean {
  return region.kind === "run" && region.size === region.lane?.size;
}

function strideOf(region: Region): number | undefined {
  if (region.kind === "group") return undefined;
  if (region.kind === "repeat") return region.element.size;
  // A vector is followed to its end, to see whether all its lanes are of the other kind.
  return region.size <= largestVector ? region.size : (region.lane?.size ?? 1);
}

/** The coarser side is opened first, so that an array meets only pieces that are arrays too or smaller than it. */
function openingRank(region: Region): number {
  if (isLeaf(region)) return 0;
  return region.kind === "repeat" ? region.element.size : region.size;
}

function leastCommonMultiple(a: number, b: number): number {
  let [divisor, rest] = [a, b];
  while (rest > 0) [divisor, rest] = [rest, divisor % rest];
  return (a / divisor) * b;
}

function* partsOf({ start, region }: Placed, from: number, to: number): Iterable<Placed> {
  if (region.kind === "repeat") {
    const stride = region.element.size;
    for (let at = from - ((from - start) % stride); at < to; at += stride) yield { start: at, region: region.element };
  } else if (region.kind === "group") {
    const first = countLeading(region.parts, (part) => start + part.start <= from) - 1;
    for (let index = first; ; index++) {
      const part = region.parts[index];
      if (!part || start + part.start >= to) return;
      yield { start: start + part.start, region: part.region };
    }
  }
}
