// A gap is something that could not be checked. Whoever gives up records one, and it reaches the user.
import { type Place, placeKey } from "./source";

export type GapCause =
  /** A file, folder or setting that could not be read or used. */
  | "unread-input"
  /** Host code in a language that is not read. */
  | "unread-language"
  /** Code that the workspace uses but does not hold, such as a wrapper library that is not checked out. */
  | "missing-code"
  /** No host code in the workspace makes the kernel. */
  | "no-host"
  /** Host code makes the kernel, but none that was traced binds its arguments. */
  | "no-binding"
  /** A call whose kernel, index or value could not be worked out. */
  | "untraced-call"
  /** A buffer that was not traced to the copies which give its elements a type. */
  | "untraced-buffer"
  /** A type or macro whose meaning is not known. */
  | "unknown-type"
  /** A struct that a kernel takes, which was not compared with the host's. */
  | "uncompared-struct"
  /** The host may build a generated copy of the kernel, which has other parameters. */
  | "outdated-copy"
  /** One of the stated limits was reached. */
  | "limit"
  | "internal-error";

export interface Gap {
  readonly cause: GapCause;
  /** A clause in the user's names, such as "`first` comes from a caller that was not followed". */
  readonly reason: string;
  /** The same said of several kernels, where `reason` speaks of one as "it". */
  readonly reasonForSeveral?: string;
  /** Where the user can act on it. */
  readonly place?: Place;
  /** A sentence that says how to close it, where there is a way. */
  readonly remedy?: string;
}

export function isGap(value: object | undefined): value is Gap {
  return value !== undefined && "cause" in value;
}

/** Equal for gaps that a user could not tell apart. */
export function gapKey({ reason, place }: Gap): string {
  return place ? `${placeKey(place)} ${reason}` : reason;
}
