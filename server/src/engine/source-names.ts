// Which files are read, by their names. It all follows from the registry of languages.
import { extensionOf } from "../base/paths";
import type { SourceNames } from "../base/platform";
import { kindOf } from "../index/file-kinds";
import { cExtensions } from "../languages/c/extensions";
import { unreadLanguages } from "../languages/unread";
import { hostLanguages } from "./languages";

const extensions: ReadonlySet<string> = new Set([
  ...cExtensions.device,
  ...hostLanguages.flatMap((language) => [...language.extensions, ...(language.projectExtensions ?? [])]),
]);

const unreadExtensions: ReadonlySet<string> = new Set(unreadLanguages.flatMap((language) => language.extensions));

const extensionsByEditorId: ReadonlyMap<string, string> = new Map([
  ["opencl", "cl"],
  ...hostLanguages.flatMap(({ editorIds }) => Object.entries(editorIds)),
]);

/** Such as `config.h.in`, from which a build makes a file to include. */
function isTemplate(path: string): boolean {
  return extensionOf(path) === "in" && ["header", "device"].includes(kindOf(path.slice(0, -".in".length)));
}

export const sourceNames: SourceNames = {
  isSource: (path) => extensions.has(extensionOf(path)) || isTemplate(path),
  isKernel: (path) => kindOf(path) === "device",
  isUnreadSource: (path) => unreadExtensions.has(extensionOf(path)),
};

/** As messages call them. */
export const languageNames: readonly string[] = ["OpenCL", ...hostLanguages.flatMap(({ name }) => name.split(" and "))];

/** The extension under which a document that was never saved is read. */
export function extensionForEditorId(languageId: string): string | undefined {
  return extensionsByEditorId.get(languageId);
}
