// How a host language other than C and C++ changes and writes the twins of a kernel's struct.
import type { Place, SourceFile } from "../base/source";
import type { Unknown } from "../base/unknown";
import type { Outline } from "../layout/outline";
import type { Fix } from "../model/finding";
import type { MemberLayout } from "../model/layout";
import type { Pair } from "../model/pair";
import type { DeviceTarget, HostTarget } from "../model/targets";
import type { RecordType } from "../model/types";

/** A file whose text has some word. */
export interface Mention {
  readonly path: string;
  readonly source?: SourceFile;
  /** Why it has no source. */
  readonly problem?: Unknown;
  /** It is neither excluded nor ignored. */
  readonly isEditable: boolean;
}

export interface EditingWorkspace {
  readonly device: DeviceTarget;
  readonly hosts: readonly HostTarget[];
  /** Every file of the workspace whose text has the word, in any language, excluded and ignored ones too. */
  filesMentioning(word: string): readonly Mention[];
}

export interface GeneratedTwin {
  /** Completes "Generate the host twin", as "as a numpy dtype" does. */
  readonly form: string;
  readonly fileName: string;
  readonly lines: readonly string[];
}

/** What one struct is held to. */
export interface Expectation {
  readonly record: RecordType;
  readonly size: number;
  readonly members: readonly Pick<MemberLayout, "field" | "offset" | "bits">[];
}

export interface StructEditor {
  /** The fixes that give the host's twin the kernel's layout, best first. Each has audited the twin's uses. */
  conform(pair: Pair, workspace: EditingWorkspace): Fix[];
  /** Tells whether a member's name, at some place, is the struct's. Undefined where that cannot be seen. */
  memberUses?(record: RecordType, workspace: EditingWorkspace): (place: Place) => "own" | "other" | undefined;
  twinsOf(outline: Outline): GeneratedTwin[];
  /** The lines to put after the struct. Undefined if it has them, or cannot have any. */
  assertionsOf?(expectation: Expectation): string[] | undefined;
}
