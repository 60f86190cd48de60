// What makes a finding the same one in a later run. It survives moved lines, new indentation and other hosts.
// Baselines and code-scanning services have it stored, so it cannot change.
import { lineText, positionAt } from "../base/position";
import { inRealFile } from "../base/source";
import type { Finding } from "./finding";

export interface Identity {
  readonly rule: string;
  readonly file: string;
  readonly struct?: string;
  readonly field?: string;
  /** The line without its spaces, for a finding that is about no struct. */
  readonly code?: string;
}

const longestCode = 200;

/** Its `file` is absolute. */
export function identityOf({ rule, place, call, struct, field }: Finding): Identity {
  const { source, start } = inRealFile(call ?? place);
  if (struct !== undefined) return { rule, file: source.path, struct, field };
  const code = lineText(source, positionAt(source, start).line).replace(/\s+/g, "");
  return { rule, file: source.path, code: code.slice(0, longestCode) };
}
