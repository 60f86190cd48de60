// Findings and their fixes, as the rules make them and every adapter shows them.
import { distinctBy } from "../base/collections";
import { placeKey, type Place, type TextEdit } from "../base/source";
import type { GapCause } from "../base/gap";
import type { Kernel } from "./declarations";
import type { HostTarget } from "./targets";

export const severities = ["error", "warning", "info", "hint"] as const;
export type Severity = (typeof severities)[number];

/** The name of one of the rules in engine/rules.ts. */
export type RuleName = string;

export interface RuleInfo {
  readonly name: RuleName;
  /** The most common one. A finding's own severity follows its consequence. */
  readonly severity: Severity;
  /** One sentence of plain text. */
  readonly summary: string;
  /** The struct's layout table explains its findings, so a report shows the table with them. */
  readonly showsLayout?: boolean;
  /** No comment silences it. */
  readonly isUnsuppressible?: boolean;
}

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

/** What a check reports. The engine adds the rule's name. */
export interface Violation {
  readonly severity: Severity;
  /** Effect, cause and remedy. Plain text, with the user's names in backticks. */
  readonly message: string;
  readonly place: Place;
  /** The call, if `place` is one of its arguments. Baselines and suppression comments go by it. */
  readonly call?: Place;
  /** Device-side names. */
  readonly struct?: string;
  readonly field?: string;
  /** The chosen hosts on which it occurs. Empty if it does not depend on the host. */
  readonly targets: readonly HostTarget[];
  readonly related: readonly Related[];
  /** Further places whose suppression comments cover it, such as the first line of either twin. */
  readonly suppressibleAt?: readonly Place[];
  /** On a finding about a gap: the place of each kernel that is not checked because of it. */
  readonly costs?: readonly Place[];
  readonly gapCause?: GapCause;
  readonly evidence?: Evidence;
  /** It says nothing of data being misread today, so a fix may bring it to light. */
  readonly isAdvice?: boolean;
  /** What the rule's own fix takes the code to mean. Any other fix must leave that as it is. */
  readonly intent?: string;
}

export interface Finding extends Violation {
  readonly rule: RuleName;
}

/** Why a fix may change what the program does. */
export interface Hazard {
  /** A clause in the user's names, such as "`fread` fills it with raw bytes". */
  readonly reason: string;
  /** The line that makes it so. */
  readonly place?: Place;
}

/** Safe means that every use of what the fix changes is of a kind that it knows and keeps. */
export type Safety = { readonly kind: "safe" } | { readonly kind: "unsafe"; readonly hazards: readonly Hazard[] };

export interface Fix {
  /** Names its subject. */
  readonly title: string;
  readonly edits: readonly TextEdit[];
  /** An unsafe fix needs a confirmation or `--unsafe`. */
  readonly safety: Safety;
  /** A sentence on what it does to the size, and on which hosts. */
  readonly effect?: string;
  /** Findings of other rules that it ends on purpose. */
  readonly alsoFixes?: readonly Finding[];
  /** What these rules find afterwards was hidden by the fault that it ends, or is among its hazards. */
  readonly mayUncover?: readonly RuleName[];
  /** The kernels that it gives more, fewer or other arguments. Their verdicts may change. */
  readonly rebinds?: readonly Pick<Kernel, "name" | "place">[];
  /** Generated code is best put in a file of its own. An editor that can create files applies this instead of `edits`. */
  readonly withNewFile?: { readonly path: string; readonly text: string; readonly edits: readonly TextEdit[] };
}

export interface FindingWithFix {
  readonly finding: Finding;
  readonly fix: Fix;
}

export const safe: Safety = { kind: "safe" };

/** Safe if there are no hazards, so the caller must have looked at every use. */
export function safeUnless(hazards: readonly Hazard[]): Safety {
  const distinct = distinctBy(hazards, ({ reason, place }) => `${reason} ${place ? placeKey(place) : ""}`);
  return distinct.length === 0 ? safe : { kind: "unsafe", hazards: distinct };
}

export function unsafe(reason: string, place?: Place): Safety {
  return { kind: "unsafe", hazards: [{ reason, place }] };
}

export function isSafe({ safety }: Fix): boolean {
  return safety.kind === "safe";
}

export function hazardsOf({ safety }: Fix): readonly Hazard[] {
  return safety.kind === "safe" ? [] : safety.hazards;
}

/**
 * Equal for the places of one fault. A struct that is copied into many files has the same fault in each copy, so a
 * finding on a struct is told by what it says and not by its place.
 */
export function faultKeyOf({ rule, severity, struct, field, message, place }: Finding): string {
  return JSON.stringify([rule, severity, struct ? [struct, field] : placeKey(place), message]);
}

export function isLoud(finding: Finding): boolean {
  return finding.severity === "error" || finding.severity === "warning";
}

/** Equal for the same finding in two reports. */
export function findingKeyOf({ rule, place, message }: Finding): string {
  return `${rule} ${placeKey(place)} ${message}`;
}
