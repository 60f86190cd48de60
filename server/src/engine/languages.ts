// The registry of host languages. No other file outside a language's folder, or its libraries', names it.
import { c } from "../languages/c";
import { csharp } from "../languages/csharp";
import { java } from "../languages/java";
import { type HostLanguage, languageOf } from "../languages/language";
import { python } from "../languages/python";
import { rust } from "../languages/rust";
import type { SourceFile } from "../base/source";

export const hostLanguages: readonly HostLanguage[] = [c, csharp, java, python, rust];

/** A kernel's file is spelled as C is, and so is a file of any other name that a unit includes. */
export function languageOfFile({ path }: SourceFile): HostLanguage {
  return languageOf(hostLanguages, path) ?? c;
}
