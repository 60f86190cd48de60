// Compares one device layout with one host layout. Members of one name must agree; bytes decide the rest.
import { layoutOf } from "../measure";
import { remember } from "../../base/collections";
import type { MemberLayout, RecordLayout } from "../../model/layout";
import { layoutLimits } from "../../base/limits/layout";
import { type Unknown, unknown } from "../../base/unknown";
import { type RecordType, type Type, innermostElement, withoutAliases } from "../../model/types";
import { ByteComparison } from "./bytes";
import { holdsData, matchByName } from "./member-names";
import { type Region, recordRegion, regionOf, sameLane } from "./regions";

interface Layouts {
  readonly device: RecordLayout;
  readonly host: RecordLayout;
}

export interface Members {
  readonly member: MemberLayout;
  readonly hostMember: MemberLayout;
}

/** Where offsets or sizes first part. `member` is the device's. */
export type Difference = Layouts &
  (
    | (Members & { readonly kind: "offset" })
    /** The same bytes hold the same members in another order. */
    | (Members & { readonly kind: "swap"; readonly instead: MemberLayout })
    | (Members & { readonly kind: "width" })
    /** Both are structs, or arrays of them, that differ within. */
    | (Members & { readonly kind: "inside"; readonly inner: Difference })
    /** The two sides divide its bytes into different scalars. */
    | { readonly kind: "bytes"; readonly member: MemberLayout; readonly hostMember?: MemberLayout }
    /** It lies past the end of the host's struct. */
    | { readonly kind: "missing"; readonly member: MemberLayout; readonly hostMember?: undefined }
    /** Every member of the device's agrees. `hostMember` is the first that lies past its end. */
    | { readonly kind: "size"; readonly member?: undefined; readonly hostMember?: MemberLayout }
  );

/** A member that is in the right place but does not hold what the kernel expects. */
export interface Misreading extends Layouts {
  /** `unset`: the host has only padding there. */
  readonly kind: "float-as-integer" | "integer-as-float" | "unset";
  readonly member: MemberLayout;
  readonly hostMember?: MemberLayout;
}

export interface RecordComparison extends Layouts {
  readonly difference?: Difference;
  readonly misreadings: readonly Misreading[];
  /** From device members to the host's of the same name. */
  readonly counterparts: ReadonlyMap<MemberLayout, MemberLayout>;
  /** The members that hold each other's twins, whatever their names. */
  readonly twins: readonly Members[];
  readonly problem?: Unknown;
}

const tooIntricate: Unknown = unknown(
  `comparing it takes more than the limit of ${layoutLimits.comparisonSteps.most} steps`,
);

const comparisons: WeakMap<RecordLayout, WeakMap<RecordLayout, RecordComparison>> = new WeakMap();
const membersByOffset: WeakMap<RecordLayout, ReadonlyMap<number, MemberLayout>> = new WeakMap();

export function compareLayouts(device: RecordLayout, host: RecordLayout): RecordComparison {
  const byHost = remember(comparisons, device, () => new WeakMap<RecordLayout, RecordComparison>());
  return remember(byHost, host, () => new Comparer(device, host).compare());
}

export function recordIn(type: Type): RecordType | undefined {
  const element = innermostElement(type);
  return element.kind === "record" ? element : undefined;
}

/** The first member that starts at a byte. */
function memberAt(layout: RecordLayout, offset: number): MemberLayout | undefined {
  const index = (): Map<number, MemberLayout> => new Map(layout.members.toReversed().map((one) => [one.offset, one]));
  return remember(membersByOffset, layout, index).get(offset);
}

/** The member that holds a byte, or else the last one before it. */
function memberNear(layout: RecordLayout, at: number): MemberLayout | undefined {
  const before = layout.members.filter((member) => member.offset <= at && holdsData(member));
  return before.find((member) => at < member.offset + member.size) ?? before.at(-1);
}

/** The layouts of the structs that two members are, or are arrays of. */
export function innerLayouts({ member, hostMember }: Members, { device, host }: Layouts): Layouts | undefined {
  const [deviceRecord, hostRecord] = [recordIn(member.field.type), recordIn(hostMember.field.type)];
  if (!deviceRecord || !hostRecord) return undefined;
  const inner = { device: layoutOf(deviceRecord, device.target), host: layoutOf(hostRecord, host.target) };
  return inner.device.kind === "known" && inner.host.kind === "known"
    ? { device: inner.device, host: inner.host }
    : undefined;
}

class Comparer {
  private readonly layouts: Layouts;
  private readonly counterparts: Map<MemberLayout, MemberLayout>;
  private namedOnHost: ReadonlySet<MemberLayout> | undefined;
  private readonly twins: Members[] = [];
  private readonly misreadings: Misreading[] = [];
  private problem: Unknown | undefined;

  constructor(
    private readonly device: RecordLayout,
    private readonly host: RecordLayout,
  ) {
    this.layouts = { device, host };
    this.counterparts = matchByName(device.members, host.members, device.readPadding);
  }

  compare(): RecordComparison {
    let named: Difference | undefined;
    for (const [member, hostMember] of this.counterparts) {
      const found = this.compareMembers({ member, hostMember });
      named ??= found;
    }
    const namedMisreadings = [...this.misreadings];
    // Where either side's end is unknown, a member without a namesake may yet have one.
    const isWhole = !this.device.isPartial && !this.host.isPartial;
    const unnamed = isWhole ? (this.compareUnnamed() ?? this.compareSizes()) : undefined;
    const first = named ?? unnamed;
    const difference = first?.kind === "offset" && isWhole ? (this.asSwap(first) ?? first) : first;
    const { counterparts, twins, problem } = this;
    // Once members have moved, what the unnamed ones happen to lie over says nothing.
    const misreadings = difference && difference.kind !== "size" ? namedMisreadings : this.misreadings;
    return { device: this.device, host: this.host, difference, misreadings, counterparts, twins, problem };
  }

  /** Whether a member of either side has a counterpart of its name. */
  private isNamed(member: MemberLayout): boolean {
    return this.counterparts.has(member) || (this.namedOnHost ??= new Set(this.counterparts.values())).has(member);
  }

  private compareMembers(members: Members): Difference | undefined {
    const { member, hostMember } = members;
    const { device, host } = this;
    const region = regionOf(member.field.type, this.device.target);
    const hostRegion = regionOf(hostMember.field.type, this.host.target);
    const isSameScalar = region === hostRegion && region.kind === "run" && !member.bits && !hostMember.bits;
    if ((isSameScalar || areTrailingData(members, this.layouts)) && member.offset === hostMember.offset)
      return undefined;
    const found = (kind: "offset" | "width" | "bytes"): Difference => ({ kind, device, host, member, hostMember });
    if (isSameScalar) return found("offset");

    const inner = innerLayouts(members, this.layouts);
    const isLaneShort = this.differByUnusedLane(members, region, hostRegion);
    const areTwins = inner !== undefined && !isLaneShort && holdEqualCounts(members, inner);
    if (areTwins) this.twins.push(members);

    const isAsWide = isLaneShort || haveEqualWidths(members, region, hostRegion);
    const bytes = new ByteComparison();
    if (isAsWide && !areTwins) {
      bytes.compare({ start: 0, region }, { start: 0, region: hostRegion }, 0, member.size);
      this.noteMisreading(bytes, () => members);
    }

    const isWithinByte = (hostMember.bits?.offset ?? 0) % 8 !== 0;
    if (member.offset !== hostMember.offset || isWithinByte) return found("offset");
    if (!isAsWide) return found("width");
    if (!areTwins) return bytes.clash !== undefined || bytes.displaced ? found("bytes") : undefined;
    const { difference, problem } = compareLayouts(inner.device, inner.host);
    this.problem ??= problem;
    if (!difference || difference.kind === "size") return undefined;
    return { kind: "inside", device, host, member, hostMember, inner: difference };
  }

  /** Three lanes may stand for four, unless the fourth's place is taken by another member that both sides know. */
  private differByUnusedLane({ member, hostMember }: Members, region: Region, hostRegion: Region): boolean {
    const laneSize = sameLane(region.lane, hostRegion.lane) ? (region.lane?.size ?? 0) : 0;
    const [narrow, wide] = [Math.min(member.size, hostMember.size), Math.max(region.dataEnd, hostRegion.dataEnd)];
    if (laneSize === 0 || narrow !== 3 * laneSize || wide !== 4 * laneSize) return false;
    const [layout, short] = member.size === narrow ? [this.device, member] : [this.host, hostMember];
    const next = memberAt(layout, short.offset + narrow);
    return (layout.isPartial === true || short.offset + wide <= layout.size) && !(next && this.isNamed(next));
  }

  private compareUnnamed(): Difference | undefined {
    const { size: matched } = this.counterparts;
    if (matched === this.device.members.length && matched === this.host.members.length) return undefined;
    const isUnnamed = (member: MemberLayout): boolean => !this.isNamed(member) && holdsData(member);
    const [members, hostMembers] = [this.device.members.filter(isUnnamed), this.host.members.filter(isUnnamed)];
    if (members.length + hostMembers.length === 0) return undefined;
    const settled = new Set<MemberLayout>();
    let inside: Difference | undefined;
    for (const member of members) {
      const hostMember = memberAt(this.host, member.offset);
      if (!hostMember || !isUnnamed(hostMember) || !this.holdUnnamedTwins({ member, hostMember })) continue;
      const difference = this.compareMembers({ member, hostMember });
      inside ??= difference;
      settled.add(member).add(hostMember);
    }

    const bytes = new ByteComparison();
    const device = { start: 0, region: recordRegion(this.device) };
    const host = { start: 0, region: recordRegion(this.host) };
    for (const member of [...members, ...hostMembers]) {
      if (!settled.has(member)) bytes.compare(device, host, member.offset, member.offset + member.size);
    }
    this.noteMisreading(bytes, (at) => ({
      member: memberNear(this.device, at),
      hostMember: memberNear(this.host, at),
    }));
    this.noteUnset(bytes, members);

    const beyond = members.find(
      (member) => member.offset + regionOf(member.field.type, this.device.target).dataEnd > this.host.size,
    );
    const at = bytes.clash ?? bytes.displaced?.device.at;
    const member = at === undefined ? beyond : (memberNear(this.device, at) ?? members[0]);
    if (inside || !member) return inside;
    const inOrder = this.firstDifferenceInOrder(members, hostMembers);
    if (inOrder) return inOrder;
    if (member.offset >= this.host.size) return { ...this.layouts, kind: "missing", member };
    return { ...this.layouts, kind: "bytes", member, hostMember: memberNear(this.host, member.offset) };
  }

  private holdUnnamedTwins(members: Members): boolean {
    const inner = innerLayouts(members, this.layouts);
    if (!inner || !holdEqualCounts(members, inner) || members.member.size !== members.hostMember.size) return false;
    // The alternatives of a union are not each other's twins.
    const isInUnion = members.member.owner.keyword === "union" || members.hostMember.owner.keyword === "union";
    return !isInUnion && matchByName(inner.device.members, inner.host.members).size > 0;
  }

  /** Once bytes have shown a fault, equally many members are best explained as each other's counterparts. */
  private firstDifferenceInOrder(members: MemberLayout[], hostMembers: MemberLayout[]): Difference | undefined {
    if (members.length !== hostMembers.length) return undefined;
    for (const [index, member] of members.entries()) {
      const hostMember = hostMembers[index];
      if (!hostMember) break;
      const found = { ...this.layouts, member, hostMember };
      if (member.offset !== hostMember.offset) return { ...found, kind: "offset" };
      const regions = [
        regionOf(member.field.type, this.device.target),
        regionOf(hostMember.field.type, this.host.target),
      ] as const;
      if (!haveEqualWidths(found, ...regions)) return { ...found, kind: "width" };
    }
    return undefined;
  }

  private compareSizes(): Difference | undefined {
    if (this.device.size === this.host.size) return undefined;
    const hostMember = this.host.members.find((member) => member.offset + member.size > this.device.size);
    return { ...this.layouts, kind: "size", hostMember };
  }

  private asSwap(difference: Difference & Members): Difference | undefined {
    if (this.device.size !== this.host.size || difference.hostMember.bits) return undefined;
    const isPermutation = [...this.counterparts].every(([member, hostMember]) => {
      const occupant = memberAt(this.host, member.offset);
      const isReplaced = occupant !== undefined && this.isNamed(occupant) && occupant.size === member.size;
      return member.size === hostMember.size && (member.offset === hostMember.offset || isReplaced);
    });
    const instead = memberAt(this.host, difference.member.offset);
    return isPermutation && instead && this.isNamed(difference.member)
      ? { ...difference, kind: "swap", instead }
      : undefined;
  }

  private noteMisreading(bytes: ByteComparison, membersAt: (at: number) => Partial<Members>): void {
    if (bytes.passedLimit) this.problem ??= tooIntricate;
    if (!bytes.otherKind) return;
    const { member, hostMember } = membersAt(bytes.otherKind.at);
    const kind = bytes.otherKind.lane.holds === "float" ? "integer-as-float" : "float-as-integer";
    if (member && !isAlternative(member, this.device) && !(hostMember && isAlternative(hostMember, this.host))) {
      this.misreadings.push({ ...this.layouts, kind, member, hostMember });
    }
  }

  private noteUnset({ unset }: ByteComparison, members: readonly MemberLayout[]): void {
    const member = members.find(({ offset, size }) => offset === unset?.at && size === unset.lane.size);
    const isSpareLane = member?.field.name === "w" || member?.field.name === "a";
    if (member && !isSpareLane) this.misreadings.push({ ...this.layouts, kind: "unset", member });
  }
}

/** Whether other members share its bytes, which may then be read as several types on purpose. */
function isAlternative(member: MemberLayout, layout: RecordLayout): boolean {
  return member.owner.keyword === "union" || layout.record.keyword === "union";
}

function holdEqualCounts({ member, hostMember }: Members, inner: Layouts): boolean {
  const isArray = (candidate: MemberLayout): boolean => withoutAliases(candidate.field.type).kind === "array";
  const areArraysOfOneType =
    isArray(member) && isArray(hostMember) && inner.device.record.name === inner.host.record.name;
  return (
    member.size / inner.device.size === hostMember.size / inner.host.size ||
    (areArraysOfOneType && member.size !== hostMember.size)
  );
}

/** A last member of one element stands for data of any length, and one side may take that as bytes. */
function areTrailingData({ member, hostMember }: Members, { device, host }: Layouts): boolean {
  const isStub = (last: MemberLayout, { members }: RecordLayout): boolean => {
    const type = withoutAliases(last.field.type);
    return last === members.at(-1) && type.kind === "array" && type.length === 1;
  };
  return isStub(member, device) && isStub(hostMember, host) && Math.min(member.size, hostMember.size) === 1;
}

/** What the wider has beyond the narrower must be padding, such as a 3-vector's spare lane. */
function haveEqualWidths({ member, hostMember }: Members, region: Region, hostRegion: Region): boolean {
  if (hostMember.bits) return hostMember.bits.width === (member.bits?.width ?? member.size * 8);
  const isFlexible = member.size === 0 || hostMember.size === 0;
  return isFlexible || (region.dataEnd <= hostMember.size && hostRegion.dataEnd <= member.size);
}
