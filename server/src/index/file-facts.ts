// What a quick look at a file's text tells, before any preprocessing.
import { fileLimits } from "../base/limits/files";
import { LimitError } from "../base/limit-error";
import type { SourceFile } from "../base/source";
import type { Lexicon } from "../languages/parsing/lexicon";
import { Scanner } from "../languages/parsing/scanner";

export interface FileFacts {
  /** The strings that are one identifier, such as a kernel's or a macro's name. */
  readonly words: readonly string[];
  /** The strings that name a source file, from the last `..` on, in lower case. */
  readonly fileNames: readonly string[];
  /** It puts a device file's name together at run time, so it may load any. */
  readonly composesFileNames: boolean;
  /** The macros such as `USE_OPENCL` behind which its OpenCL calls stand. */
  readonly openClSwitches: readonly string[];
  readonly usesOpenCl: boolean;
  readonly buildsPrograms: boolean;
  readonly mayHaveOptions: boolean;
}

export const noFacts: FileFacts = {
  words: [],
  fileNames: [],
  composesFileNames: false,
  openClSwitches: [],
  usesOpenCl: false,
  buildsPrograms: false,
  mayHaveOptions: false,
};

// Repeats are bounded, so that a huge line takes neither quadratic time nor the matcher's whole stack.
const includeLine =
  /#[ \t]*(?:include|import)\b(?:[^\n#]|#(?![ \t]*i)){0,500}?([\w.+\-\u0080-\uffff][\w .+\-\u0080-\uffff]{0,255}\.\w+)[ \t]*[">)]/g;
const definedAsFile = /#[ \t]*define[^\n]{0,500}?(?<![\w.+-])([\w.+-]+\.(?:cl|clh))[ \t]*\)/g;
const sourceName =
  /(?:[\w+\-\u0080-\uffff][\w .+\-\u0080-\uffff]*[\\/]+)*[\w+\-\u0080-\uffff][\w .+\-\u0080-\uffff]*\.(?:cl|clh|ocl|opencl|clcpp|h|hpp)\b/gi;
const composedName = /(?:^[-_]\w*|^|(?:%\w+|\})[^\\/]*)\.cl$/;
const openClSwitch =
  /#[ \t]*if.{0,500}?\b((?:\w+_)?(?:(?:USE|WITH|HAVE|HAS|ENABLE)_?(?:OPENCL|OCL)|OPENCL_(?:ENABLED|FOUND|SUPPORT)))\b/g;
const optionText = /(?:^|\s)-(?:D|I|cl-std)|#\s*define\b/;
const openClCall =
  /\bcl(?:Create|Enqueue|SetKernel|Build)[A-Z]|\bcl::|\bcl_(?:mem|kernel)\b|\bcompute::|\bpyopencl\b|\borg\.jocl\b|[sS]etArg|[eE]nqueue\w*Buffer/;
export const buildCall: RegExp = /\bcl(?:Build|Compile)Program\b|(?:\.|->)\s*build\s*\(|\bbuild_with_source/;
/** Longer strings are prose or data. */
const longestString = 1000;

/** The last part of each include's name, in lower case. A computed include counts for the name that it spells. */
export function includedNames({ text }: SourceFile): string[] {
  const matches = [...text.matchAll(includeLine), ...(text.includes(".cl") ? text.matchAll(definedAsFile) : [])];
  return [...new Set(matches.map((match) => match[1]?.toLowerCase() ?? ""))];
}

export function stringsIn(text: string, lexicon: Lexicon): string[] {
  const strings: string[] = [];
  const scanner = new Scanner(text, lexicon);
  let previous = "";
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    const literal = kind === "string" && previous !== "include" ? scanner.literal : undefined;
    const value = literal && !literal.form.isCharacter ? text.slice(literal.contentStart, literal.contentEnd) : "";
    if (value && value.length <= longestString && strings.push(value) > fileLimits.hostStrings.most) {
      throw new LimitError(fileLimits.hostStrings);
    }
    previous = kind === "word" ? scanner.spelling : "";
  }
  return strings;
}

export function fileNamesIn(value: string): string[] {
  if (!/\.(?:o?cl|h|opencl)/i.test(value) || value.length > 300) return [];
  return (value.match(sourceName) ?? []).map((name) => name.toLowerCase().replace(/[\\/]+/g, "/"));
}

export function fileFactsOf(source: SourceFile, lexicon: Lexicon): FileFacts {
  const strings = stringsIn(source.text, lexicon);
  const usesOpenCl = openClCall.test(source.text);
  return {
    words: [...new Set(strings.filter((value) => /^[A-Za-z_]\w*$/.test(value)))],
    fileNames: [...new Set(strings.flatMap(fileNamesIn))],
    composesFileNames: strings.some((value) => value.endsWith(".cl") && composedName.test(value)),
    openClSwitches: usesOpenCl
      ? [...new Set(Array.from(source.text.matchAll(openClSwitch), (match) => match[1] ?? ""))]
      : [],
    usesOpenCl,
    buildsPrograms: usesOpenCl && buildCall.test(source.text),
    mayHaveOptions: strings.some((value) => optionText.test(value)),
  };
}
