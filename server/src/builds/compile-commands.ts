import type { Build, LayoutFlags } from "../model/settings";
import type { SourceFile } from "../base/source";
import { folderOf, isWindowsPath, resolvePath } from "../base/paths";

export { compileCommandsName } from "../platform/listing";

const gccOption = /^(?:-(D|U|I|isystem|iquote|idirafter|include(?!-)|imacros)|--(include)(?:=|$))(.*)$/s;
const msvcOption = /^[-/](?:(D|U|I|imsvc|external:I)|(FI))(.*)$/s;
const msvcCompiler = /(^|[\\/])(clang-cl|cl|icx-cl|icl)(\.exe)?$|^--driver-mode=cl$/i;

const quoting = /\\(.)|"((?:\\.|[^"\\])*)"|'([^']*)'/gs;
const commandWord: RegExp = new RegExp(String.raw`(?:${quoting.source}|\S)+`, "gs");

/** The format has quotes and escapes but no other shell syntax: `$`, `#` and `*` are plain text. */
function wordsOf(command: string, directory: string): string[] {
  // Windows' backslash escapes only a quote.
  const posixCommand = isWindowsPath(directory) ? command.replace(/\\(?!")/g, "/") : command;
  const unquoted = (_: string, escaped?: string, inDouble?: string, inSingle?: string): string =>
    escaped ?? inSingle ?? inDouble?.replace(/\\(["\\$`])/g, "$1") ?? "";
  return (posixCommand.match(commandWord) ?? []).map((word) => word.replace(quoting, unquoted));
}

function layoutFlagOf(word: string): LayoutFlags | undefined {
  const packing = /^(?:-fpack-struct(?:=(\d+))?|[-/]Zp(\d+)?)$/.exec(word);
  if (packing) return { pack: Number(packing[1] ?? packing[2] ?? 1) };
  if (word === "-fno-pack-struct") return { pack: undefined };
  if (/^-f(?:no-)?short-enums$/.test(word)) return { shortEnums: word === "-fshort-enums" };
  if (/^(?:[-/]arch:AVX512|-mavx512\w+|-march=x86-64-v4)$/.test(word)) return { vectorBytes: 64 };
  if (/^(?:[-/]arch:AVX2?|-mavx2?|-mfma|-march=x86-64-v3)$/.test(word)) return { vectorBytes: 32 };
  return undefined;
}

/** The last flag of each kind counts, except that instruction sets add up. */
function layoutFlagsOf(words: readonly string[]): LayoutFlags | undefined {
  const flags = words.flatMap((word) => layoutFlagOf(word) ?? []);
  const widestLast = flags.sort((a, b) => (a.vectorBytes ?? 0) - (b.vectorBytes ?? 0));
  return flags.length === 0 ? undefined : widestLast.reduce((all, flag) => ({ ...all, ...flag }));
}

function buildOf(words: readonly string[], directory: string): Build {
  const isMsvc = words.some((word) => msvcCompiler.test(word));
  const defines = new Map<string, string>();
  const includePaths: string[] = [];
  const prelude: string[] = [];
  const remaining = words.filter((word) => word !== "-Xclang").values();
  for (const word of remaining) {
    const [, shortName, longName, attached] = (isMsvc ? msvcOption : gccOption).exec(word) ?? [];
    const option = shortName ?? longName;
    if (option === undefined) continue;
    const value = attached || (remaining.next().value ?? "");
    const macro = /^\w*/.exec(value)?.[0] ?? "";
    if (option === "D") defines.set(macro, isMsvc ? value.replace(/^(\w+)#/, "$1=") : value);
    else if (option === "U") defines.delete(macro);
    else if (["include", "imacros", "FI"].includes(option)) prelude.push(resolvePath(directory, value));
    else includePaths.push(resolvePath(directory, value));
  }
  return { defines: [...defines.values()], includePaths, prelude, flags: layoutFlagsOf(words) };
}

function entriesOf(text: string): Partial<Record<string, unknown>>[] {
  try {
    const entries: unknown = JSON.parse(text);
    return Array.isArray(entries) ? entries.map((entry) => Object(entry) as Record<string, unknown>) : [];
  } catch {
    // A build tool is part-way through writing it.
    return [];
  }
}

/** Each file's options, from a JSON compilation database. A file that is compiled twice takes its first entry. */
export function parseCompileCommands(source: SourceFile): Map<string, Build> {
  const builds = new Map<string, Build>();
  for (const { directory, file, command, arguments: given } of entriesOf(source.text)) {
    if (typeof file !== "string") continue;
    const folder = resolvePath(folderOf(source.path), typeof directory === "string" ? directory : ".");
    const path = resolvePath(folder, file);
    if (builds.has(path)) continue;
    if (Array.isArray(given))
      builds.set(
        path,
        buildOf(
          given.filter((word) => typeof word === "string"),
          folder,
        ),
      );
    else if (typeof command === "string") builds.set(path, buildOf(wordsOf(command, folder), folder));
  }
  return builds;
}
