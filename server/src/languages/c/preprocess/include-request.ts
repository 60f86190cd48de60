// What an `#include` asks for, once its macros are expanded.
import type { Place, SourceFile } from "../../../base/source";
import { placeOf, spell, type Token } from "./token";

export interface IncludeRequest {
  /** What stands between the quotes or angle brackets. */
  readonly name: string;
  readonly isAngled: boolean;
  /** A macro of unknown value went into the name, so only its last part can be trusted. */
  readonly hasUnknownFolder?: boolean;
  readonly includer: SourceFile;
  readonly place: Place;
}

/** From the tokens after `#include`, once their macros have been expanded. */
export function includeRequest(tokens: readonly Token[], includer: SourceFile): IncludeRequest | undefined {
  const [first] = tokens;
  if (!first) return undefined;
  const place = placeOf(first);
  const hasUnknownFolder = first.doubt !== undefined;
  if (first.kind === "string")
    return { name: first.text.slice(1, -1), isAngled: false, hasUnknownFolder, includer, place };
  const close = tokens.findIndex((token) => token.text === ">");
  if (first.text !== "<" || close < 0) return undefined;
  return { name: spell(tokens.slice(1, close)), isAngled: true, includer, place };
}
