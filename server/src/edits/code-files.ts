// Which files are code at all, and which parts of a host file are a kernel.
import { remember } from "../base/collections";
import { extensionOf } from "../base/paths";
import { offsetFromHost, type Embedding } from "../base/embedding";
import type { Place, SourceFile } from "../base/source";
import { kindOf } from "../index/file-kinds";
import { languageOf, type HostLanguage } from "../languages/language";
import { unreadLanguages } from "../languages/unread";
import type { FixContext } from "./fix";

/** These have C's comments and strings. */
const likeC = /^(?:cuh?|hip|mm?|metal|ispc|i|cppm|ixx|in|glsl|hlsl|comp|frag|vert)$/;
/** The extensions of the languages that are not read, with some in which no host is looked for. */
const otherCode: ReadonlySet<string> = new Set([
  ...unreadLanguages.flatMap(({ extensions }) => extensions),
  ..."pyi pyw pxd d ml cts".split(" "),
]);

export function isLikeC(path: string): boolean {
  return kindOf(path) !== "other" || likeC.test(extensionOf(path));
}

export function isCode(path: string, languages: readonly HostLanguage[]): boolean {
  return isLikeC(path) || languageOf(languages, path) !== undefined || otherCode.has(extensionOf(path));
}

const embeddingsByContext: WeakMap<FixContext, Map<SourceFile, Embedding[]>> = new WeakMap();

/** Whether the offset lies in a kernel that is written inside the host's file. */
export function isInKernelText(context: FixContext, { source, start }: Place): boolean {
  const embeddings = remember(
    remember(embeddingsByContext, context, () => new Map<SourceFile, Embedding[]>()),
    source,
    () =>
      [...context.unitsReading(source, "device")].flatMap(({ files }) =>
        files.flatMap(({ embedding }) => embedding ?? []),
      ),
  );
  return embeddings.some((each) => each.host.path === source.path && offsetFromHost(each, start) !== undefined);
}
