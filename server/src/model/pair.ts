// A device struct with a host twin, or without one. What takes parsing to know is asked of facts/twins/struct-uses.ts.
import type { DeviceTarget, HostTarget } from "./targets";
import type { Unknown } from "../base/unknown";
import type { RecordType } from "./types";

/** How a device struct crosses the boundary. */
export interface Sharing {
  /** False if it crosses only inside another struct. */
  readonly isDirect: boolean;
  /** The struct around it holds it in an array. */
  readonly isInArray?: boolean;
  /** The key of the device struct that kernels take: this one, or the outermost around it. Absent if none is known. */
  readonly structKey?: string;
}

/** The host twin as one target's compiler reads it. Targets that read the same tokens share one record. */
export interface HostReading {
  readonly target: HostTarget;
  readonly record: RecordType | Unknown;
}

/** `declaration` is one that both sides read. `generated` is a device struct that a library writes from the host's. */
export type TwinEvidence = "config" | "declaration" | "binding" | "generated" | "names" | "nested";

/** A host struct that a call was traced to bind to a kernel's parameter, by value or in a buffer. */
export interface BoundTwins {
  readonly device: RecordType;
  readonly host: RecordType;
  readonly kernel: string;
  readonly parameter: string;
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
  readonly evidence: TwinEvidence;
  /** The evidence in words, such as "same name". */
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

/** A shared struct that was not compared on every chosen host. */
export interface NotCompared {
  readonly record: RecordType;
  /** A clause. */
  readonly reason: string;
  /** The struct that a kernel takes, which bears the finding: this one, or one around it. */
  readonly outermost: RecordType;
}
