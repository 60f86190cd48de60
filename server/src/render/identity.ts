import type { Finding } from "../model/finding";
import { lineText } from "../base/position";
import { inRealFile } from "../base/source";
import { locationOf } from "./location";

/** What makes a finding the same one in a later run. It survives moved lines, new indentation and other hosts. */
export interface Identity {
  readonly rule: string;
  readonly file: string;
  readonly struct?: string;
  readonly field?: string;
  /** The line without its spaces, for a finding that is about no struct. */
  readonly code?: string;
}

const longestCode = 200;

export function identityOf({ rule, place, struct, field }: Finding, base: string): Identity {
  const { file, line } = locationOf(place, base);
  if (struct !== undefined) return { rule, file, struct, field };
  const code = lineText(inRealFile(place).source, line - 1).replace(/\s+/g, "");
  return { rule, file, code: code.slice(0, longestCode) };
}
