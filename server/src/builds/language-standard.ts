// The standard of C or C++ that a project's build files ask for. They are not run: each is searched for the few
// spellings that set it, and where it has several the oldest counts.
import { best } from "../base/collections";
import { folderOf, isWithin, nameOf } from "../base/paths";
import type { SourceFile } from "../base/source";
import type { LanguageStandard } from "../model/settings";
import { standardOf } from "./compile-options";

const buildFileName =
  /^(?:CMakeLists\.txt|(?:GNU)?[Mm]akefile.*|meson\.build|configure\.ac|SCons(?:truct|cript)|BUILD(?:\.bazel)?|premake\d\.lua|compile_flags\.txt)$|\.(?:cmake|mk|pr[oi]|vcxproj|props|pbxproj|sh|bat)$/;

/** A build file that sets the standard has one of these. */
export const standardHints: readonly string[] = ["std", "_STANDARD", "-ansi", "c++", "PlatformToolset"];

/** Each spelling, as the compiler's option. */
const spellings: readonly (readonly [RegExp, string])[] = [
  [
    /(?:-std=|[-/]std:|\b(?:c|cpp)_std=|_LANGUAGE_STANDARD = "?|\bCONFIG\s*\+=.*?\b(?=c\+\+))((?:c|gnu)(?:\+\+)?\w+)/g,
    "-std=$1",
  ],
  [/(?:CXX_STANDARD\s+"?|\bcxx_std_|<LanguageStandard>stdcpp)(\d\d|latest)/g, "-std=c++$1"],
  [/(?:C_STANDARD\s+"?|\bc_std_|<LanguageStandard_C>stdc)(\d\d)/g, "-std=c$1"],
  [/(?<![\w-])-ansi\b/g, "-std=c89 -std=c++98"],
  // Visual Studio has had `alignas` since 2015.
  [/<PlatformToolset>v(?:90|1[012]0)\b/g, "-std=c++98"],
];

function standardsIn({ path, text }: SourceFile): LanguageStandard[] {
  const code = text.replace(/^[^\S\r\n]*#.*|\s#\s.*|<!--[^]*?-->/gm, "");
  const options = spellings.flatMap(([pattern, option]) =>
    [...code.matchAll(pattern)].flatMap(([, level = ""]) => option.replace("$1", level).split(" ")),
  );
  // MSVC has no `_Alignas` unless it is asked for C11.
  if (path.endsWith(".vcxproj") && !code.includes("<LanguageStandard_C>")) options.push("-std=c89");
  return options.flatMap((option) => standardOf(option) ?? []);
}

export function isBuildFile(path: string): boolean {
  return buildFileName.test(nameOf(path));
}

/** The build files of the nearest folder around the source speak for it. If there are none, all the others do. */
export function yearOfStandard(
  path: string,
  language: LanguageStandard["language"],
  buildFiles: readonly SourceFile[],
): number | undefined {
  const telling = buildFiles.flatMap((file) =>
    standardsIn(file).flatMap((each) => (each.language === language ? { folder: folderOf(file.path), ...each } : [])),
  );
  const nearest = best(telling, ({ folder }) => (isWithin(folder, path) ? folder.length : 0));
  return nearest.length === 0 ? undefined : Math.min(...nearest.map(({ year }) => year));
}
