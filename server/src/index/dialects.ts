// Tells OpenCL C from what else a `.cl`, `.h` or `.c` file may hold. The index rules most files out, and the rest are
// judged by their tokens.
import type { SourceFile } from "../base/source";
import { kernelHeadsIn } from "../languages/c/as-written";
import { cLexicon } from "../languages/c/lexicon";
import { Scanner } from "../languages/parsing/scanner";
import { indexOf } from "./indexer";

const deviceKeywords: readonly string[] = ["__kernel", "__global", "__constant", "__local"];
const deviceFunctions: readonly string[] = ["get_global_id", "get_local_id"];
const hostKeywords: readonly string[] = ["class", "namespace", "template", "cbuffer"];
const cudaKeywords: readonly string[] = ["__device__", "__host__"];
const vectorType = /^(?:u?(?:char|short|int|long)|float|double|half)(?:2|3|4|8|16)$/;
const lispForms: readonly string[] = ["defun", "defmacro", "defpackage"];

/** Whether some token passes the test. It is given with the two before it. */
function hasSequence({ text }: SourceFile, test: (first: string, second: string, third: string) => boolean): boolean {
  const scanner = new Scanner(text, cLexicon);
  for (let first = "", second = ""; scanner.nextCode() !== "end";) {
    const third = scanner.spelling;
    if (test(first, second, third)) return true;
    [first, second] = [second, third];
  }
  return false;
}

/** Other than to define it away, as a header does that lets the host compile device code. */
function usesKeyword(source: SourceFile, keyword: string): boolean {
  const { identifiers, macros } = indexOf(source, cLexicon);
  if (!identifiers.includes(keyword)) return false;
  const isUse = (_: string, before: string, word: string): boolean =>
    word === keyword && !/^(?:define|ifn?def|undef)$/.test(before);
  return !macros.some(({ name }) => name === keyword) || hasSequence(source, isUse);
}

/** `macros` are the project's own spellings of `kernel`. */
export function declaresKernel(source: SourceFile, macros: ReadonlySet<string> = new Set()): boolean {
  if (usesKeyword(source, "__kernel")) return true;
  const { identifiers } = indexOf(source, cLexicon);
  const used = new Set([...macros].filter((name) => identifiers.includes(name)));
  return (identifiers.includes("kernel") || used.size > 0) && kernelHeadsIn(source.text, used).length > 0;
}

function isCuda(source: SourceFile): boolean {
  const { identifiers, macros } = indexOf(source, cLexicon);
  if (
    !identifiers.includes("__global__") ||
    identifiers.includes("__OPENCL_VERSION__") ||
    identifiers.includes("__OPENCL_C_VERSION__")
  )
    return false;
  if (declaresKernel(source) || macros.some((macro) => macro.identifiers.includes("kernel"))) return false;
  return hasSequence(source, (_, before, word) => before === "__global__" && word === "void");
}

/** Lisp and Cool also end their files in `.cl`, and so does CUDA in projects that use both. */
export function isOtherLanguage(source: SourceFile): boolean {
  const scanner = new Scanner(source.text, cLexicon);
  const opening = Array.from({ length: 3 }, () => (scanner.nextCode(), scanner.spelling)).join(" ");
  if (/^(?:;|\(|# \||- -|class \w+ inherits$|class Main )/i.test(opening) || isCuda(source)) return true;
  const { identifiers } = indexOf(source, cLexicon);
  const isLispForm = (before: string, open: string, word: string): boolean =>
    before === ")" && open === "(" && lispForms.includes(word);
  return lispForms.some((word) => identifiers.includes(word)) && hasSequence(source, isLispForm);
}

/** Whether a file has what OpenCL C lacks: C++, system headers, the host's types or vectors of its own. */
export function isHostOnly(source: SourceFile): boolean {
  const { identifiers, qualifiers, includes } = indexOf(source, cLexicon);
  if (qualifiers.length > 0 || hostKeywords.some((word) => identifiers.includes(word))) return true;
  if (includes.some(({ start, end }) => source.text.slice(start, end).trimStart().startsWith("<"))) return true;
  return hasSequence(
    source,
    (first, second, third) =>
      (first.startsWith("cl_") && /^\w/.test(second) && ";[,".includes(third)) ||
      (/^(?:\}|struct|union)$/.test(second) && vectorType.test(third)),
  );
}

/** Whether a header uses words that only OpenCL C has. */
export function speaksOpenClC(source: SourceFile): boolean {
  const { identifiers } = indexOf(source, cLexicon);
  if (deviceFunctions.some((name) => identifiers.includes(name)) || declaresKernel(source)) return true;
  if (deviceKeywords.some((keyword) => usesKeyword(source, keyword))) return true;
  if (
    identifiers.includes("OPENCL") &&
    hasSequence(source, (_, before, word) => before === "pragma" && word === "OPENCL")
  )
    return true;
  if (!identifiers.some((name) => vectorType.test(name))) return false;
  if (!hasSequence(source, (_, type, name) => vectorType.test(type) && /^\w/.test(name))) return false;
  const isOthers = isHostOnly(source) || cudaKeywords.some((word) => identifiers.includes(word));
  // A header for both sides gives the host's names to the device's types.
  return !isOthers || hasSequence(source, (first, _, name) => first === "typedef" && name.startsWith("cl_"));
}
