// OpenCL C that is written inside another file. Strings are found (strings.ts), sorted from other text (pieces.ts),
// and put together (programs.ts). Each program is a source of its own, which maps back to the file's characters.
import { embeddedSource } from "../../base/embedding";
import type { SourceFile } from "../../base/source";
import { kernelHeadsIn } from "../c/as-written";
import type { HostLanguage } from "../language";
import { Scanner } from "../parsing/scanner";
import { pieceOf, settled, type Piece } from "./pieces";
import { programsOf } from "./programs";
import { builtStrings } from "./strings";

export { Originals } from "./copies";
export { editInHost } from "./editing";

// These two only rule a file out.
const mayHoldKernel =
  /__kernel(?:\s|\\[nrt]|")|kernel(?:\s|\\[nrt])+(?:void|__attr)|void\s+kernel\s|__(?:global|constant)[ \t]+\w|get_global_id/;
const mayHoldStruct = /["'(]\s*(?:typedef\s+)?struct\b[\w\s]*(?:\{|\\n)/;

/** One source for each program in a host file. If it builds programs, a struct in a string is taken to be for them. */
export function embeddedKernels(
  source: SourceFile,
  language: HostLanguage,
  buildsPrograms: () => boolean,
): SourceFile[] {
  const { text } = source;
  const hasPrelude = buildsPrograms() && mayHoldStruct.test(text);
  if (!hasPrelude && !mayHoldKernel.test(text)) return [];
  const pieces = builtStrings(text, language).flatMap((runs) => pieceOf(runs) ?? []);
  const isRoot = ({ hasKernel, isOpenCl, code }: Piece): boolean =>
    hasKernel ||
    (isOpenCl && /\)\s*\{|=\s*\{/.test(code)) ||
    ((isOpenCl || hasPrelude) && /\bstruct\b[^;]*\{/.test(code));
  return programsOf(pieces, isRoot).map((runs) => embeddedSource(source, runs));
}

/** Whether the file's first statement gives a variable a kernel's text, in literals or in a macro that makes one. */
function declaresKernelText(text: string, { lexicon }: HostLanguage): boolean {
  const scanner = new Scanner(text, lexicon);
  let [depth, start, isInDirective] = [0, -1, false];
  while (scanner.nextCode() !== "end") {
    const { spelling } = scanner;
    if (scanner.startsLine) isInDirective = spelling === "#";
    if (isInDirective) continue;
    if (depth === 0 && (spelling === ";" || spelling === "{")) break;
    if (start < 0 && spelling === "=") start = scanner.end;
    if (start < 0 && spelling === "(") break;
    depth += spelling === "(" ? 1 : spelling === ")" ? -1 : 0;
  }
  return start >= 0 && mayHoldKernel.test(text.slice(start, scanner.end));
}

/** Whether a device file is written to be included in a host as a string: in literals, or in a macro that makes one. */
function isWrappedInString(text: string, language: HostLanguage): boolean {
  if (declaresKernelText(text, language)) return true;
  const { lexicon } = language;
  const scanner = new Scanner(text, lexicon);
  const first = scanner.nextCode();
  if (first === "string") return true;
  if (first === "word" && scanner.nextCode() === "punctuator" && scanner.spelling === "(") {
    // A macro that opens the file and holds a kernel can do nothing else with it.
    let depth = 1;
    while (depth > 0 && scanner.nextCode() !== "end")
      depth += scanner.spelling === "(" ? 1 : scanner.spelling === ")" ? -1 : 0;
    if (kernelHeadsIn(text.slice(0, scanner.end)).length > 0) return true;
  }
  if (!text.includes('R"') && !text.includes("STRINGI")) return false;
  const all = new Scanner(text, lexicon);
  for (let kind = all.nextCode(); kind !== "end"; kind = all.nextCode()) {
    if (kind === "string" ? all.literal?.form.isRaw : all.startsLine && /STRINGI(?:FY|[SZ]E)/.test(all.spelling))
      return true;
  }
  return false;
}

/** The text of such a file, all of which is device code. Undefined for a plain device file. */
export function unwrapped(source: SourceFile, language: HostLanguage): SourceFile | undefined {
  const strings = isWrappedInString(source.text, language) ? builtStrings(source.text, language) : [];
  const lines = strings.map(settled).flatMap((runs) => {
    const end = runs.at(-1)?.end ?? 0;
    return [...runs, { text: "\n", start: end, end }];
  });
  return lines.length > 0 ? embeddedSource(source, lines) : undefined;
}
