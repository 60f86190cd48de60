// Decides whether an included file is read, and notes what an unread one changes.
import { remember } from "../../../base/collections";
import { preprocessorLimits } from "../../../base/limits/preprocessor";
import { LimitError } from "../../../base/limit-error";
import type { SourceFile } from "../../../base/source";
import { isUnknown, type Unknown } from "../../../base/unknown";
import { markOfHeader } from "../../../layout/library-types";
import type { Assumptions } from "./assumptions";
import type { IncludeRequest } from "./include-request";
import { setState, stateOf, type Macros } from "./macro-table";
import { applyPackHeader } from "./pragma-pack";

/** A file; an SDK header, which is never read; a file that cannot be read; or nothing. */
export type Found = SourceFile | "built-in" | Unknown | undefined;

/** What preprocessing asks of the workspace. */
export interface Surroundings {
  find(request: IncludeRequest): Found;
  /** Why a macro that nothing in the unit defines may be defined all the same. */
  doubtAbout(name: string): Unknown | undefined;
  readonly assumptions?: Assumptions;
}

const onceKeys: WeakMap<SourceFile, `<${string}>`> = new WeakMap();

/** Kept, as a path is slow to hash. */
function onceKey(source: SourceFile): `<${string}>` {
  return remember(onceKeys, source, () => `<once ${source.path}>` as const);
}

/** Applies an `#include` of something that is not read, and gives the file if one is to be read. */
export function fileToRead(
  found: Found,
  request: IncludeRequest,
  macros: Macros,
  depth: number,
): SourceFile | undefined {
  if (found !== undefined && found !== "built-in" && !isUnknown(found)) {
    if (stateOf(macros, onceKey(found)) !== undefined) return undefined;
    if (depth < preprocessorLimits.includeDepth.most) return found;
    throw new LimitError(preprocessorLimits.includeDepth, request.place);
  }
  applyPackHeader(macros, request.name);
  const mark = markOfHeader(request.name);
  if (mark) setState(macros, mark, "");
  if (found !== "built-in") noteMissingInclude(macros, request.includer, request.name);
  return undefined;
}

export function noteMissingInclude(macros: Macros, includer: SourceFile, name: string): void {
  setState(macros, `<missing ${includer.path}>`, name);
}

/** The last include of that file that could not be read. */
export function missingIncludeOf(macros: Macros, includer: SourceFile): string | undefined {
  return stateOf(macros, `<missing ${includer.path}>`);
}
