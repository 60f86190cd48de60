// OpenCL C that is written inside a host file. Strings are found (strings.ts), sorted from other text (pieces.ts),
// put together (programs.ts), and given a map back to the host's characters (embedding.ts).
import { remember } from "../../base/collections";
import type { SourceFile } from "../../base/source";
import type { HostLanguage } from "../language";
import { embeddedSource } from "./embedding";
import type { Piece } from "./pieces";
import { pieceOf } from "./pieces";
import { programsOf } from "./programs";
import { builtStrings } from "./strings";

export { Originals } from "./copies";

const mayHoldKernel =
  /__kernel(?:\s|\\[nrt]|")|kernel(?:\s|\\[nrt])+(?:void|__attr)|__(?:global|constant)[ \t]+\w|get_global_id/;
const buildsPrograms = /clCreateProgramWithSource|\bcl(?:::|\.)Program\b|_with_source\b/;
const mayHoldStruct = /["'(]\s*(?:typedef\s+)?struct\b[\w\s]*(?:\{|\\n)/;
/** A device file that is written to be included as a string. */
const wrappedDeviceFile = /^[ \t]*(?:R"\w*\(|\w*STRINGI(?:FY|[SZ]E)\w*\()/m;

const kernelsBySource: WeakMap<SourceFile, SourceFile[]> = new WeakMap();

export function isWrappedInString(text: string): boolean {
  // Searching for a plain text first is many times faster.
  return (text.includes('R"') || text.includes("STRINGI")) && wrappedDeviceFile.test(text);
}

/** One source for each program in the file. The same file gives the same objects. */
export function embeddedKernels(source: SourceFile, language: HostLanguage): SourceFile[] {
  return remember(kernelsBySource, source, () => findKernels(source, language));
}

function findKernels(source: SourceFile, language: HostLanguage): SourceFile[] {
  const { text } = source;
  const hasPrelude = buildsPrograms.test(text) && mayHoldStruct.test(text) && !text.includes("cdef(");
  if (!hasPrelude && !mayHoldKernel.test(text)) return [];
  const pieces = builtStrings(text, language).flatMap((runs) => pieceOf(runs) ?? []);
  const isRoot = ({ hasKernel, isOpenCl, code }: Piece): boolean =>
    hasKernel ||
    (isOpenCl && /\)\s*\{|=\s*\{/.test(code)) ||
    ((isOpenCl || hasPrelude) && /\bstruct\b[^;]*\{/.test(code));
  return programsOf(pieces, isRoot).map((runs) => embeddedSource(source, runs));
}
