import { posix } from "node:path";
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
  const sources = new Map(Object.entries(files).map(([path, text]) => [path, { path, text }]));
  const surroundings: Surroundings = {
    find: ({ name, includer }) =>
      isBuiltinHeader(name) ? "built-in" : sources.get(posix.join(posix.dirname(includer.path), name)),
    doubtAbout: () => undefined,
  };
  const source = sources.get(root) ?? { path: root, text: "" };
  return new OpenUnit({
    root: source,
    language,
    target,
    defines: defines.map(macroFromOption),
    prelude: [],
    surroundings,
  });
}
