// What a compiler's command line says about macros, includes and layout, in GCC's or MSVC's spelling.
import { isWindowsPath, resolvePath } from "../base/paths";
import type { Build, LanguageStandard, LayoutFlags } from "../model/settings";

/** The files that a command refers to. */
export interface CommandFiles {
  /** The folder that it runs in. */
  readonly directory: string;
  /** Where a path that it names is now. */
  locate(path: string): string;
  exists(path: string): boolean;
}

const gccOption = /^(?:-(D|U|I|isystem|iquote|idirafter|include(?!-)|imacros)|--(include)(?:=|$))(.*)$/s;
const msvcOption = /^[-/](?:(D|U|I|imsvc|external:I)|(FI))(.*)$/s;
const msvcCompiler = /(^|[\\/])(clang-cl|cl|icx-cl|icl)(-\d+)?(\.exe)?$/i;
const launcher = /(^|[\\/])(ccache|sccache|buildcache|distcc|icecc|wine)(\.exe)?$/i;

const quoting = /\\(.)|"((?:\\.|[^"\\])*)"|'([^']*)'/gs;
const commandWord: RegExp = new RegExp(String.raw`(?:${quoting.source}|\S)+`, "gs");

/** The values of `-march` for which clang defines `__AVX__`, and `__AVX512F__`. `native` is taken to have AVX. */
const avxProcessor =
  /^(native|x86-64-v3|(sandy|ivy)bridge|corei7-avx|core-avx(-i|2)|(has|broad)well|(sky|alder|raptor|meteor|arrow|lunar|panther)lake(-s)?|gracemont|grandridge|(sierra|clearwater)forest|bdver\d|btver2|znver[123])$/;
const avx512Processor =
  /^(x86-64-v4|kn[lm]|skx|skylake-avx512|(cannon|cascade|cooper|ice|rocket|tiger)lake(-client|-server)?|\w+rapids(-d)?|znver[4-9])$/;

/** The years that the drafts' names stand for. */
const draftYears: Readonly<Record<string, number>> = {
  "9x": 99,
  "0x": 11,
  "1x": 11,
  "1y": 14,
  "1z": 17,
  "2a": 20,
  "2b": 23,
  "2x": 23,
  "2c": 26,
  "2y": 26,
  latest: 23,
};

/** The format has quotes and escapes but no other shell syntax: `$`, `#` and `*` are plain text. */
export function wordsOf(command: string, directory: string): string[] {
  // Windows' backslash escapes only a quote.
  const posixCommand = isWindowsPath(directory) ? command.replace(/\\(?!")/g, "/") : command;
  const unquoted = (_: string, escaped?: string, inDouble?: string, inSingle?: string): string =>
    escaped ?? inSingle ?? inDouble?.replace(/\\(["\\$`])/g, "$1") ?? "";
  return (posixCommand.match(commandWord) ?? []).map((word) => word.replace(quoting, unquoted));
}

/** `-march` sets the start, wherever it stands, and the other flags change that in their order. */
function vectorBytesOf(words: readonly string[]): LayoutFlags["vectorBytes"] {
  const processor = words.findLast((word) => word.startsWith("-march="))?.slice("-march=".length) ?? "";
  let bytes: LayoutFlags["vectorBytes"] = avxProcessor.test(processor) ? 32 : undefined;
  if (avx512Processor.test(processor)) bytes = 64;
  for (const word of words) {
    if (/^(?:[-/]arch:AVX512|-mavx512\w+)$/.test(word)) bytes = 64;
    else if (/^(?:[-/]arch:AVX2?|-m(avx2?|fma4?|f16c|xop))$/.test(word)) bytes ??= 32;
    else if (word === "-mno-avx") bytes = undefined;
    else if (/^-mno-avx(2|512f)$/.test(word)) bytes &&= 32;
  }
  return bytes;
}

function layoutFlagOf(word: string): LayoutFlags | undefined {
  const packing = /^(?:-fpack-struct(?:=(\d+))?|[-/]Zp(\d+)?)$/.exec(word);
  if (packing) return { pack: Number(packing[1] ?? packing[2] ?? 1) };
  if (word === "-fno-pack-struct") return { pack: undefined };
  return /^-f(?:no-)?short-enums$/.test(word) ? { shortEnums: word === "-fshort-enums" } : undefined;
}

/** The last flag of each kind counts. */
function layoutFlagsOf(words: readonly string[]): LayoutFlags | undefined {
  const vectorBytes = vectorBytesOf(words);
  const flags = [...words.flatMap((word) => layoutFlagOf(word) ?? []), ...(vectorBytes ? [{ vectorBytes }] : [])];
  return flags.length === 0 ? undefined : flags.reduce((all, flag) => ({ ...all, ...flag }));
}

export function standardOf(word: string): LanguageStandard | undefined {
  const [, plusPlus, name] = /^(?:--?std=|[-/]std:)(?:c|gnu|iso9899:\d\d)(\+\+)?(\d\w|latest)/.exec(word) ?? [];
  const year = name === undefined ? NaN : (draftYears[name] ?? Number(name));
  return Number.isNaN(year) ? undefined : { language: plusPlus ? "c++" : "c", year: year + (year > 80 ? 1900 : 2000) };
}

function isMsvcCommand(words: readonly string[]): boolean {
  return words.includes("--driver-mode=cl") || msvcCompiler.test(words.find((word) => !launcher.test(word)) ?? "");
}

/** Takes the words with their response files expanded. */
export function buildOf(words: readonly string[], files: CommandFiles): Build {
  const isMsvc = isMsvcCommand(words);
  const defines = new Map<string, string>();
  const includePaths: string[] = [];
  const forced: string[] = [];
  const remaining = words
    .filter((word) => word !== "-Xclang" && word !== "-Xpreprocessor")
    .flatMap((word) => (word.startsWith("-Wp,") ? word.split(",") : word))
    .values();
  for (const word of remaining) {
    const [, shortName, longName, attached] = (isMsvc ? msvcOption : gccOption).exec(word) ?? [];
    const option = shortName ?? longName;
    if (option === undefined) continue;
    const value = attached || (remaining.next().value ?? "");
    const macro = /^\w*/.exec(value)?.[0] ?? "";
    if (option === "D") defines.set(macro, isMsvc ? value.replace(/^(\w+)#/, "$1=") : value);
    else if (option === "U") defines.delete(macro);
    else if (["include", "imacros", "FI"].includes(option)) forced.push(value);
    else includePaths.push(resolvePath(files.directory, value));
  }
  const prelude = forced.map((name) => {
    const inDirectory = files.locate(resolvePath(files.directory, name));
    const searched = includePaths.map((folder) => files.locate(resolvePath(folder, name)));
    return [inDirectory, ...searched].find((path) => files.exists(path)) ?? inDirectory;
  });
  return {
    defines: [...defines.values()],
    includePaths: includePaths.map((folder) => files.locate(folder)),
    prelude,
    flags: layoutFlagsOf(words),
    standard: words.flatMap((word) => standardOf(word) ?? []).at(-1),
  };
}
