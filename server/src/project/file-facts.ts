// What a quick look at a file's text tells, before any preprocessing.
import type { SourceFile } from "../model/source";
import { sameItems } from "./memo";

export interface HostFacts {
  /** The strings that are one identifier, such as a kernel's or a macro's name. */
  readonly words: readonly string[];
  /** The strings that name a source file, from the last `..` on, in lower case. */
  readonly fileNames: readonly string[];
  readonly usesOpenCl: boolean;
  readonly buildsPrograms: boolean;
  readonly mayHaveOptions: boolean;
}

export const noFacts: HostFacts = {
  words: [],
  fileNames: [],
  usesOpenCl: false,
  buildsPrograms: false,
  mayHaveOptions: false,
};

const includeLine: RegExp =
  /#[ \t]*(?:include|import)\b[^\n]*?([\w.+\-\u0080-\uffff][\w .+\-\u0080-\uffff]*\.\w+)[ \t]*[">)]/g;
const definedAsFile: RegExp = /#[ \t]*define[^\n]*?([\w.+-]+\.(?:cl|clh))[ \t]*\)/g;
const stringsInC: RegExp = /\/\/.*|\/\*[^]*?\*\/|#[ \t]*include.*|'(?:[^'\\\n]|\\.)'|"([^"\\\n]*(?:\\.[^"\\\n]*)*)"/g;
const stringsInPython: RegExp = /#.*|"([^"\\\n]*(?:\\.[^"\\\n]*)*)"|'([^'\\\n]*(?:\\.[^'\\\n]*)*)'/g;
const sourceName: RegExp =
  /(?:[\w+\-\u0080-\uffff][\w .+\-\u0080-\uffff]*[\\/]+)*[\w+\-\u0080-\uffff][\w .+\-\u0080-\uffff]*\.(?:cl|clh|ocl|opencl|clcpp|h|hpp)\b/gi;
const optionText: RegExp = /(?:^|\s)-(?:D|I|cl-std)|#\s*define\b/;
const openClCall: RegExp =
  /\bcl(?:Create|Enqueue|SetKernel|Build)[A-Z]|\bcl::|\bcl_(?:mem|kernel)\b|\bcompute::|\bpyopencl\b|\borg\.jocl\b|[sS]etArg|[eE]nqueue\w*Buffer/;
export const buildCall: RegExp = /\bcl(?:Build|Compile)Program\b|(?:\.|->)\s*build\s*\(|\bbuild_with_source/;
/** Longer strings are prose or data. */
const longestString: number = 1000;

/** The last part of each include's name, in lower case. A computed include counts for the name that it spells. */
export function includedNames({ text }: SourceFile): string[] {
  const matches = [...text.matchAll(includeLine), ...(text.includes(".cl") ? text.matchAll(definedAsFile) : [])];
  return [...new Set(matches.map((match) => match[1]?.toLowerCase() ?? ""))];
}

export function stringsIn({ path, text }: SourceFile): string[] {
  const strings: string[] = [];
  for (const [, double, single] of text.matchAll(/\.py$/i.test(path) ? stringsInPython : stringsInC)) {
    const value = double ?? single;
    if (value && value.length <= longestString) strings.push(value);
  }
  return strings;
}

export function fileNamesIn(value: string): string[] {
  if (!/\.(?:o?cl|h|opencl)/i.test(value) || value.length > 300) return [];
  return (value.match(sourceName) ?? []).map((name) => name.toLowerCase().replace(/[\\/]+/g, "/"));
}

export function hostFactsOf(source: SourceFile): HostFacts {
  const strings = stringsIn(source);
  const usesOpenCl = openClCall.test(source.text);
  return {
    words: [...new Set(strings.filter((value) => /^[A-Za-z_]\w*$/.test(value)))],
    fileNames: [...new Set(strings.flatMap(fileNamesIn))],
    usesOpenCl,
    buildsPrograms: usesOpenCl && buildCall.test(source.text),
    mayHaveOptions: strings.some((value) => optionText.test(value)),
  };
}

export function sameFacts(a: HostFacts, b: HostFacts): boolean {
  const sameFlags =
    a.usesOpenCl === b.usesOpenCl && a.buildsPrograms === b.buildsPrograms && a.mayHaveOptions === b.mayHaveOptions;
  return sameFlags && sameItems(a.words, b.words) && sameItems(a.fileNames, b.fileNames);
}
