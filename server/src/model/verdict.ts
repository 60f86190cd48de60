// How much of each kernel's boundary was checked. A verdict starts from the kernel's parameters, not from the calls that
// were reached, and findings do not change it.
import type { Gap } from "../base/gap";
import type { Place } from "../base/source";
import type { RecordType } from "./types";

export type Status = "checked" | "partly" | "not-checked";

export interface ParameterVerdict {
  readonly name: string;
  /** As written. */
  readonly type: string;
  readonly place: Place;
  /** The struct that it takes by value, or whose array it points at. */
  readonly struct?: RecordType;
  /** `checked` once a binding of it was judged in full, and no gap could hide another. */
  readonly status: Status;
  /** The host's calls that bind it. */
  readonly bindings: readonly Place[];
  /** Those of the kernel's gaps that concern it. Absent if no host was found for the kernel. */
  readonly gaps?: readonly Gap[];
}

export interface KernelVerdict {
  readonly name: string;
  readonly place: Place;
  readonly status: Status;
  readonly parameters: readonly ParameterVerdict[];
  readonly launches: readonly Place[];
  /** Empty if and only if it is `checked`. The first is the one that costs most. */
  readonly gaps: readonly Gap[];
}

/** A kernel's name or one of its parameters, where the kernel declares it. */
export interface PointedKernel {
  readonly kernel: KernelVerdict;
  readonly parameter?: ParameterVerdict;
}
