// The result of checking a workspace.
import type { Finding } from "./finding";
import type { Pair } from "./pair";
import type { RecordType } from "./types";
import type { KernelVerdict } from "./verdict";

export interface Report {
  /** After suppressions and configured severities, in file order. Places may be in embedded code: see `inRealFile`. */
  readonly findings: readonly Finding[];
  readonly pairs: readonly Pair[];
  /** Shared structs that were not compared on every chosen host. */
  readonly notChecked: readonly { readonly record: RecordType; readonly reason: string }[];
  /** Every kernel, embedded ones too, in file order. */
  readonly kernels: readonly KernelVerdict[];
  /** Calls that bind a kernel argument, and how many of them were traced to a parameter. */
  readonly bindings: { readonly total: number; readonly resolved: number };
}
