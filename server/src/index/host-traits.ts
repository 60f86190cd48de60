// What a host file's index shows of its part in an OpenCL program.
import type { SourceFile } from "../base/source";
import type { HostLanguage } from "../languages/language";
import { Scanner } from "../languages/parsing/scanner";
import type { FileIndex } from "./file-index";

export interface HostTraits {
  /** The strings that name a source file, from the last `..` on, in lower case. */
  readonly fileNames: readonly string[];
  /** It puts a device file's name together at run time, so it may load any. */
  readonly composesFileNames: boolean;
  readonly usesOpenCl: boolean;
  readonly buildsPrograms: boolean;
  readonly mayHaveOptions: boolean;
}

export const noTraits: HostTraits = {
  fileNames: [],
  composesFileNames: false,
  usesOpenCl: false,
  buildsPrograms: false,
  mayHaveOptions: false,
};

const sourceName =
  /(?:[\w+\-\u0080-\uffff][\w .+\-\u0080-\uffff]*[\\/]+)*[\w+\-\u0080-\uffff][\w .+\-\u0080-\uffff]*\.(?:cl|clh|ocl|opencl|clcpp|h|hpp)\b/gi;
const composedName = /(?:^[-_]\w*|^|(?:%\w+|\})[^\\/]*)\.cl$/;
const optionText = /(?:^|\s)-(?:D|I|cl-std)|#\s*define\b/;
/** No path is longer. */
const longestPath = 300;

/** The C API's names, which most bindings keep, and those that wrappers give to what they wrap, less two of Google Mock. */
const apiName =
  /^cl(?:Create|Enqueue|SetKernel|Build)[A-Z]|^cl_(?:mem|kernel)$|[sS]etArg(?!\w*Pointee|Referee)|[eE]nqueue\w*Buffer/;
/** A word of an identifier, as in `USE_OPENCL`, `ocl::` and `PathOCLThread`. */
export const openClWord: RegExp = /OPENCL|Open[Cc][Ll]|(?:^|_|[a-z])OCL|(?:^|_)(?:opencl|ocl)(?![a-z])/;
const buildFunction = /^cl(?:Build|Compile)Program$|^build_with_source/;

export function fileNamesIn(value: string): string[] {
  if (value.length > longestPath || !/\.(?:o?cl|h|opencl)/i.test(value)) return [];
  return (value.match(sourceName) ?? []).map((name) => name.toLowerCase().replace(/[\\/]+/g, "/"));
}

export function usesOpenCl({ identifiers, qualifiers }: FileIndex, { openClPackages }: HostLanguage): boolean {
  if (openClPackages.namespaces?.some((name) => qualifiers.includes(name))) return true;
  if (openClPackages.modules?.some((name) => identifiers.includes(name))) return true;
  return identifiers.some((name) => apiName.test(name));
}

/** Where a file calls a function or method that builds a program. */
export function buildCallsIn({ text }: SourceFile, { lexicon }: HostLanguage): number[] {
  const scanner = new Scanner(text, lexicon);
  const calls: number[] = [];
  let isMember = false;
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    const { spelling, start } = scanner;
    if (kind === "word" && (buildFunction.test(spelling) || (isMember && spelling === "build"))) calls.push(start);
    isMember = spelling === "." || spelling === ">";
  }
  return calls;
}

export function hostTraitsOf(source: SourceFile, index: FileIndex, language: HostLanguage): HostTraits {
  const strings = index.strings.filter(({ isMessage }) => !isMessage).map(({ value }) => value);
  const isOpenCl = usesOpenCl(index, language);
  const mayBuild = isOpenCl && index.identifiers.some((name) => name === "build" || buildFunction.test(name));
  return {
    fileNames: [...new Set(strings.flatMap(fileNamesIn))],
    composesFileNames: strings.some(
      (value) => value.length < longestPath && value.endsWith(".cl") && composedName.test(value),
    ),
    usesOpenCl: isOpenCl,
    buildsPrograms: mayBuild && buildCallsIn(source, language).length > 0,
    mayHaveOptions: strings.some((value) => optionText.test(value)),
  };
}
