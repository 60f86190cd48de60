// Host code in languages that are not read. No such file is opened until someone asks.
import type { Containment } from "../base/containment";
import { sameItems } from "../base/equality";
import type { Memo } from "../base/memo";
import { extensionOf } from "../base/paths";
import type { Place, SourceFile } from "../base/source";
import { Scanner } from "../languages/parsing/scanner";
import type { UnreadLanguage } from "../languages/unread";
import type { Files } from "./files";
import { indexOf } from "./indexer";

export interface UnreadHostInputs {
  readonly memo: Memo;
  readonly containment: Containment;
  readonly files: Pick<Files, "unreadSources" | "source">;
  readonly languages: readonly UnreadLanguage[];
  readonly isExcluded: (path: string) => boolean;
}

export interface UnreadHost {
  /** As in "Julia". */
  readonly language: string;
  /** The word or string that shows it to be a host. */
  readonly place: Place;
}

/** The C API's names in any spelling, and the modules of the common bindings. */
const bindingName =
  /^(?:cl_?(?:create_?(?:kernel|program|context)|set_?kernel_?arg|enqueue_?nd_?range|build_?program)\w*|opencl3?|nooocl|ocl|cl3|jocl|javacl|clojurecl|cloo|clfortran)$/i;
const mayHaveBinding = /opencl|ocl\b|\bcl3\b|javacl|clojurecl|cloo\b|clfortran|\bcl_?(?:create|set|enqueue|build)/i;

export class UnreadHosts {
  /** The files that use an OpenCL binding. */
  readonly usingOpenCl: () => readonly UnreadHost[];
  /** The files with a string that is that name, or a path that ends in it. Ask it for a kernel, or for its file's name. */
  readonly naming: (name: string) => readonly UnreadHost[];
  private readonly byExtension: ReadonlyMap<string, UnreadLanguage>;

  constructor({ memo, containment, files, languages, isExcluded }: UnreadHostInputs) {
    this.byExtension = new Map(
      languages.flatMap((one) => one.extensions.map((extension) => [extension, one] as const)),
    );
    const paths = memo.cell(() => files.unreadSources.get().filter((path) => !isExcluded(path)), sameItems);
    const hostAt = (
      path: string,
      find: (source: SourceFile, language: UnreadLanguage) => Place | undefined,
    ): UnreadHost[] => {
      const [source, language] = [files.source(path), this.languageOf(path)];
      const place = source && language && find(source, language);
      return language && place ? [{ language: language.name, place }] : [];
    };
    const userAt = containment.perFile("searching", (path) => hostAt(path, bindingIn), [], sameItems);
    this.usingOpenCl = memo.cell(() => paths().flatMap(userAt), sameItems);
    this.naming = memo.keyed(
      (name) => paths().flatMap((path) => hostAt(path, (source, language) => stringIn(source, language, name))),
      sameItems,
    );
  }

  private languageOf(path: string): UnreadLanguage | undefined {
    return this.byExtension.get(extensionOf(path));
  }
}

function bindingIn(source: SourceFile, { lexicon }: UnreadLanguage): Place | undefined {
  // Qt keeps translations as XML in `.ts` files.
  if (source.text.startsWith("<?xml") || !mayHaveBinding.test(source.text)) return undefined;
  const scanner = new Scanner(source.text, lexicon);
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    const { spelling, start, end } = scanner;
    // Go and JavaScript name a module in a string, as in "example.org/go-opencl/cl".
    const isModule =
      kind === "string" && /^.(?:[\w@./-]*[/-])?(?:opencl|nooocl)(?:[/-][\w/-]*)?.$/.test(spelling.slice(0, 200));
    if (isModule || (kind === "word" && bindingName.test(spelling))) return { source, start, end };
  }
  return undefined;
}

function stringIn(source: SourceFile, { lexicon }: UnreadLanguage, name: string): Place | undefined {
  if (!source.text.includes(name)) return undefined;
  const names = (value: string): boolean => value === name || (name.includes(".") && value.endsWith(`/${name}`));
  const found = indexOf(source, lexicon).strings.find(({ value, isMessage }) => !isMessage && names(value));
  return found && { source, start: found.start, end: found.end };
}
