import { cExtensions } from "../languages/c/extensions";
import type { CLanguage } from "../languages/c/unit";
import { withoutCommentsAndStrings } from "../languages/c/preprocess/raw-text";

/** What C's front end takes a file for. A file of any other language is `other`. */
export type FileKind = keyof typeof cExtensions | "other";

const kindsByExtension: ReadonlyMap<string, FileKind> = new Map(
  Object.entries(cExtensions).flatMap(([kind, extensions]) =>
    extensions.map((one) => [one, kind as FileKind] as const),
  ),
);

export function kindOf(path: string): FileKind {
  const extension = path.slice(path.lastIndexOf(".") + 1);
  // `Makefile.OpenCL` and `main.cpp.opencl` are variants of other files.
  if (extension === "OpenCL" || (extension === "opencl" && /\.c(?:pp)?\.opencl$/.test(path))) return "other";
  return kindsByExtension.get(extension.toLowerCase()) ?? "other";
}

export function isOfKind(path: string, ...kinds: readonly FileKind[]): boolean {
  return kinds.includes(kindOf(path));
}

export function deviceLanguageOf(path: string): CLanguage {
  return /\.clcpp$/i.test(path) ? "clcpp" : "opencl";
}

/** A header on its own is read as C++, which takes nearly all C. */
export function hostLanguageOf(path: string): CLanguage {
  return kindOf(path) === "c" ? "c" : "c++";
}

const kernelKeyword = /\b(?:__kernel\s|kernel\s+(?:void|__attribute__)\b|void\s+kernel\s+\w+\s*\()/;
const deviceKeyword = /\b(?:__(?:global|constant|local)\s|get_(?:global|local)_id\s*\()|#\s*pragma\s+OPENCL\b/;
const vectorType = /\b(?:u?(?:char|short|int|long)|float|double|half)(?:2|3|4|8|16)\s+\w/;
const hostOnly =
  /#\s*include\s*<|\b(?:class|namespace|template|cbuffer|__device__|__host__)\b|::|\bcl_\w+\s+\w+\s*[;[,]|(?:\}|\bstruct|\bunion)\s*(?:u?int|float|double)[234]\b/;

/** Lisp and Cool also end their files in `.cl`, and so does CUDA in projects that use both. */
export function isOtherLanguage(text: string): boolean {
  if (text.includes("__global__ void") && !/OPENCL_(?:C_)?VERSION/.test(text) && !kernelKeyword.test(text)) return true;
  return (
    /^\s*(?:;|\(|#\||--)|^\s*class\s+\w+\s+inherits\b|^class\s+Main\b/i.test(text) ||
    /^\((?:defun|defmacro|in-package|defpackage)\b/m.test(text)
  );
}

export function declaresKernel(text: string): boolean {
  return kernelKeyword.test(text) && kernelKeyword.test(withoutCommentsAndStrings(text));
}

/** Whether a header uses words that only OpenCL C has. */
export function speaksOpenClC(text: string): boolean {
  if (!kernelKeyword.test(text) && !deviceKeyword.test(text) && !vectorType.test(text)) return false;
  const code = withoutCommentsAndStrings(text).replace(/#\s*define\s+__(?:kernel|global|constant|local)\b/g, "");
  if (kernelKeyword.test(code) || deviceKeyword.test(code)) return true;
  return vectorType.test(code) && (!hostOnly.test(code) || /\btypedef\s+\w+\s+cl_\w+\s*;/.test(code));
}
