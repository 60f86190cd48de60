import type { NameExpression } from "../../model/syntax";
import type { Unknown } from "../../base/unknown";
import type { Type } from "../../model/types";
import type { Global, Routine } from "./program";

/** One file with all that it includes. */
export interface Module {
  readonly routines: readonly Routine[];
  globalFor(name: NameExpression): Global | undefined;
  /** A global that it defines itself, for other modules' `extern` declarations. */
  globalNamed(name: string): Global | undefined;
  /** The classes that a class derives from, unqualified. */
  basesOf(owner: string): readonly string[];
  complete?(type: Type): Type;
  /** The limit that has left some of its code unread, if one has. */
  problem?(): Unknown | undefined;
}

/** The other files of one language in the workspace. */
export interface Neighbours {
  /** Those that have all the words and match all the patterns. An edit that changes no answer redoes no analysis. */
  filesWith(words: readonly string[], patterns?: readonly RegExp[]): readonly string[];
  /** In characters. */
  roughLengthOf(path: string): number;
  /** Whether code in the first file may see what the second declares. */
  sees(path: string, declaredIn: string): boolean;
  moduleOf(path: string): Module | undefined;
  /** Throws if the analysis is no longer wanted. */
  allowInterruption(): void;
}
