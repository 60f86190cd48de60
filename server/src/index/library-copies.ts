// Tells a project's copy of a library that is built in, which is never read, from a file of its own with the same name.
import { nameOf } from "../base/paths";
import type { SourceFile } from "../base/source";
import { cLexicon } from "../languages/c/lexicon";
import { isBuiltinHeader } from "../layout/library-types";
import { indexOf } from "./indexer";

/** As an include spells it. */
export const apiHeader: RegExp = /^(?:Open)?CL\/(?:cl|opencl)/;
const khronosName = /^(?:open)?cl\w*\.h(?:pp)?$/;
const khronosGuard = /^(?:__OPENCL_(?:CL_\w*)?H|__CL_\w+_H|OPENCL_CL_\w+_H_|CL_HPP_|CL_SUCCESS)$/;

export function isKhronosHeader(source: SourceFile): boolean {
  return (
    khronosName.test(nameOf(source.path)) &&
    indexOf(source, cLexicon).macros.some(({ name }) => khronosGuard.test(name))
  );
}

/** Only the last three parts of the path count, as the folders above the workspace say nothing of it. */
export function isLibraryCopy(source: SourceFile): boolean {
  return (
    isKhronosHeader(source) ||
    (/\.h\w*$/.test(source.path) && isBuiltinHeader(source.path.split("/").slice(-3).join("/")))
  );
}
