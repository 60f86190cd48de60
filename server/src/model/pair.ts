import type { DeviceTarget, HostTarget } from "./targets";
import type { Unknown } from "../base/unknown";
import type { RecordType } from "./types";

/** How a device struct crosses the boundary. */
export interface Sharing {
  /** False if it crosses only inside another struct. */
  readonly isDirect: boolean;
  /** Whether its size matters: it is passed by value, indexed, or held in an array. Reads bodies, so ask last. */
  sizeMatters(): boolean;
  /** Whether only stand-ins take it: versions of a kernel that no host names, and that never use it. Reads bodies too. */
  readonly isUnread?: () => boolean;
}

/** The host twin as one target's compiler reads it. Targets that read the same tokens share one record. */
export interface HostReading {
  readonly target: HostTarget;
  readonly record: RecordType | Unknown;
}

export interface Pair {
  readonly device: RecordType;
  readonly deviceTarget: DeviceTarget;
  /** For names and places. Layouts come from `readings`. */
  readonly host: RecordType;
  /** One for each chosen host, in the chosen order. */
  readonly readings: readonly HostReading[];
  /** The members that are named like padding, but that a kernel reads. Only sought where it changes the verdict. */
  readonly readPadding?: readonly string[];
  /** The evidence, such as "same name". */
  readonly reason: string;
  /** Absent if the struct stays on the device, or the evidence earns no squiggle. */
  readonly sharing?: Sharing;
}

/** A shared device struct for which no host twin could be chosen. */
export interface Unpaired {
  readonly device: RecordType;
  readonly deviceTarget: DeviceTarget;
  readonly sharing: Sharing;
  /** Equally likely twins that disagree with each other. Empty if there was no candidate. */
  readonly rivals: readonly RecordType[];
  /** More host structs resemble it than were weighed. */
  readonly isCrowded?: boolean;
}
