import type { Place, TextEdit } from "../base/source";
import type { HostTarget } from "./targets";

export const severities = ["error", "warning", "info", "hint"] as const;
export type Severity = (typeof severities)[number];

export const ruleNames = [
  "layout-mismatch",
  "field-mismatch",
  "nonportable-field",
  "misaligned-vector",
  "vec3-table",
  "vector-initializer",
  "printf-format",
  "kernel-arg",
  "unset-kernel-arg",
  "buffer-element",
  "host-pointer",
  "byte-order",
  "not-checked",
  "wasted-padding",
  "unused-suppression",
  "invalid-config",
] as const;
export type RuleName = (typeof ruleNames)[number];

export interface Related {
  readonly place: Place;
  readonly message: string;
  /** The same fault as seen from the other twin. The editor squiggles it too. */
  readonly isTwin?: boolean;
}

/** What a rule hands to its fixes. Each rule exports its own kind, with a guard. */
export interface Evidence {
  readonly kind: string;
}

export interface Finding {
  readonly rule: RuleName;
  readonly severity: Severity;
  /** Effect, cause and cure. Plain text, with the user's names in backticks. */
  readonly message: string;
  readonly place: Place;
  /** Device-side names. */
  readonly struct?: string;
  readonly field?: string;
  /** The chosen hosts on which it occurs. Empty if it does not depend on the host. */
  readonly targets: readonly HostTarget[];
  readonly related: readonly Related[];
  /** Further places whose suppression comments cover it, such as the first line of either twin. */
  readonly suppressibleAt?: readonly Place[];
  readonly evidence?: Evidence;
}

export interface Fix {
  readonly title: string;
  readonly edits: readonly TextEdit[];
  /** Why it may change what the code means. Such a fix needs a confirmation or `--unsafe`. */
  readonly unsafeBecause?: string;
  /** Generated code is best put in a file of its own. An editor that can create files applies this instead of `edits`. */
  readonly withNewFile?: { readonly path: string; readonly text: string; readonly edits: readonly TextEdit[] };
}

export interface FindingWithFix {
  readonly finding: Finding;
  readonly fix: Fix;
}

export function isLoud(finding: Finding): boolean {
  return finding.severity === "error" || finding.severity === "warning";
}
