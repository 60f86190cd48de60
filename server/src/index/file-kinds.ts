// What a file's name says of it.
import { extensionOf } from "../base/paths";
import { cExtensions } from "../languages/c/extensions";
import type { CLanguage } from "../languages/c/unit";

/** What C's front end takes a file for. A file of any other language is `other`. */
export type FileKind = keyof typeof cExtensions | "other";

const kindsByExtension: ReadonlyMap<string, FileKind> = new Map(
  Object.entries(cExtensions).flatMap(([kind, extensions]) =>
    extensions.map((one) => [one, kind as FileKind] as const),
  ),
);

export function kindOf(path: string): FileKind {
  if (path.endsWith(".C")) return "c++";
  const kind = kindsByExtension.get(extensionOf(path)) ?? "other";
  // `Makefile.OpenCL` is a variant of another file.
  return kind === "device" && path.endsWith(".OpenCL") ? "other" : kind;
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
