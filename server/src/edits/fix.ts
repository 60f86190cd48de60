// What a fix is given, and the form of a function that proposes fixes.
import type { Unit } from "../languages/c/unit";
import type { Binding, KernelDefinition } from "../model/bindings";
import type { Variable } from "../model/declarations";
import type { Finding, Fix } from "../model/finding";
import type { Pair } from "../model/pair";
import type { KernelVerdict } from "../model/verdict";
import type { Side, SourceFile } from "../base/source";
import type { EditingWorkspace } from "../languages/struct-editing";
import type { HostLanguage } from "../languages/language";

export interface BoundParameter {
  readonly binding: Binding;
  readonly kernel: KernelDefinition;
  readonly parameter: Variable;
}

/** What a fix may ask of the workspace. */
export interface FixContext extends EditingWorkspace {
  readonly languages: readonly HostLanguage[];
  readonly pairs: readonly Pair[];
  /** Those that are reported, so not the suppressed ones. */
  readonly findings: readonly Finding[];
  readonly kernels: readonly KernelVerdict[];
  /** Each traced binding, with each parameter that it may feed. */
  boundParameters(): readonly BoundParameter[];
  languageOf(source: SourceFile): HostLanguage;
  /** The units of that side that read the file, opened one at a time. Host units are read for the first host. */
  unitsReading(source: SourceFile, side: Side): Iterable<Unit>;
  /** The year of the standard that the build's files compile it for, if they say. */
  standardOf(root: SourceFile, language: "c" | "c++"): number | undefined;
}

/**
 * Proposes fixes for a finding, or none if it is not of its kind. The service offers a proposal only if it edits no
 * macro output and no outside file, and if, applied in memory, it ends the finding and makes nothing worse or unknown.
 * Edits to embedded code are written against the embedded text; the service escapes them.
 */
export type FixProposer = (finding: Finding, context: FixContext) => Fix[];
