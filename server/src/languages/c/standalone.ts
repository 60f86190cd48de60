// Reads a unit without a workspace.
import { folderOf, resolvePath } from "../../base/paths";
import { isBuiltinHeader } from "../../layout/library-types";
import type { Target } from "../../model/targets";
import type { Surroundings } from "./preprocess/includes";
import { macroFromOption } from "./preprocess/macro";
import { OpenUnit } from "./open-unit";
import type { CLanguage, Unit } from "./unit";

/** Reads texts that belong to no workspace. Includes are looked for beside their includer only. */
export function readUnit(
  files: Readonly<Record<string, string>>,
  root: string,
  language: CLanguage,
  target: Target,
  defines: readonly string[] = [],
): Unit {
  const sources = new Map(Object.entries(files).map(([path, text]) => [resolvePath("/", path), { path, text }]));
  const surroundings: Surroundings = {
    find: ({ name, includer }) =>
      isBuiltinHeader(name) ? "built-in" : sources.get(resolvePath(folderOf(resolvePath("/", includer.path)), name)),
    doubtAbout: () => undefined,
  };
  const source = sources.get(resolvePath("/", root)) ?? { path: root, text: "" };
  return new OpenUnit({
    root: source,
    language,
    target,
    defines: defines.map(macroFromOption),
    prelude: [],
    surroundings,
  });
}
