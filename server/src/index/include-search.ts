// Finds included files as the compiler would, and failing that as the build's unseen `-I` flags most likely do.
import { isBuiltinHeader } from "../layout/library-types";
import { best, groupBy, remember } from "../base/collections";
import { namesOtherApi } from "../base/name-words";
import { commonDepth } from "../base/nearness";
import { isUnknown } from "../base/unknown";
import type { IncludeRequest } from "../languages/c/preprocess/include-request";
import type { Found } from "../languages/c/preprocess/includes";
import { childOf, folderOf, nameOf, resolvePath } from "../base/paths";
import type { Files } from "./files";
import { isKhronosHeader, isLibraryCopy } from "./library-copies";
import { sameItems } from "../base/equality";
import type { Memo } from "../base/memo";
import { nearest } from "../base/nearest";

/** A project's file of such a name is not what angle brackets mean. */
const systemHeader =
  /^(?:[^./]+|(?:sys|bits|linux)\/.*|(?:assert|complex|ctype|errno|fcntl|fenv|float|limits|locale|malloc|math|memory|pthread|setjmp|signal|string|strings|time|unistd|wchar|windows)\.h)$/i;

function keyOf({ name, isAngled, hasUnknownFolder, includer }: IncludeRequest): string {
  const form = hasUnknownFolder ? "?" : isAngled ? "<" : '"';
  // A header that wraps another of its own name must not find itself.
  const from = includer.path.endsWith(name) ? includer.path : childOf(folderOf(includer.path), "");
  return `${form}\0${name}\0${from}`;
}

export class IncludeSearch {
  /** By include paths. Each unit that replays a header asks with the same requests. */
  private readonly keys: Map<string, WeakMap<IncludeRequest, string>> = new Map();
  /** The listed files with that path in lower case. */
  private readonly atPath: (path: string) => readonly string[];
  private readonly withTail: (tail: string) => readonly string[];
  private readonly located: (key: string) => string | undefined;

  constructor(
    memo: Memo,
    private readonly files: Files,
  ) {
    const named = memo.index(() => groupBy(files.listed.get(), (path) => [nameOf(path).toLowerCase()]));
    const byPath = memo.cell(() => groupBy(files.listed.get(), (path) => [path.toLowerCase()]));
    this.atPath = (path) => byPath().get(path) ?? [];
    this.withTail = memo.keyed(
      (tail) => named(nameOf(tail)).filter((path) => path.toLowerCase().endsWith(tail)),
      sameItems,
    );
    this.located = memo.keyed((key) => {
      const [form = "", name = "", includer = "", ...includePaths] = key.split("\0");
      const path = this.locate(form, name.replace(/\\+/g, "/"), includer, includePaths);
      // Projects keep Khronos's headers under names of their own, such as `cl12.hpp`.
      const source = path && /^(?:open)?cl/.test(nameOf(path)) ? files.source(path) : undefined;
      return source && isKhronosHeader(source) ? "" : path;
    });
  }

  finder(includePaths: readonly string[]): (request: IncludeRequest) => Found {
    const suffix = includePaths.map((folder) => `\0${folder}`).join("");
    const keys = remember(this.keys, suffix, () => new WeakMap<IncludeRequest, string>());
    return (request) => {
      const path = this.located(remember(keys, request, () => keyOf(request) + suffix));
      return path === "" ? "built-in" : path === undefined ? undefined : this.files.content(path);
    };
  }

  /** The listed files whose path ends in that name, whatever its case. */
  endingIn(name: string): readonly string[] {
    const tail = `/${name.toLowerCase().replace(/^.*\.\.\/|^(?:[a-z]:)?\/|(?<=^|\/)\.\//g, "")}`;
    return this.withTail(tail);
  }

  /** A project may call a header of its own `cl.h`. */
  private isOwnHeader(name: string, includer: string): boolean {
    const candidates = /^cl\.h/.test(name) ? nearest(this.endingIn(name), includer, (path) => path !== includer) : [];
    const sources = candidates.flatMap((path) => this.files.source(path) ?? []);
    return sources.length > 0 && !sources.some(isLibraryCopy);
  }

  /** Empty for a built-in header. */
  private locate(form: string, name: string, includer: string, includePaths: readonly string[]): string | undefined {
    if (isBuiltinHeader(name) && !(form === '"' && this.isOwnHeader(name, includer))) return "";
    const folders = form === "<" ? includePaths : [folderOf(includer), ...includePaths];
    const written = folders.map((folder) => resolvePath(folder, name));
    const exact = written.find((path) => this.files.content(path) !== undefined);
    if (exact !== undefined) return exact;
    if (form === "<" && systemHeader.test(name)) return "";

    const sameButForCase = written.flatMap((path) => this.atPath(path.toLowerCase()));
    if (sameButForCase.length > 0) return sameButForCase[0];
    const wanted = form === "?" ? nameOf(name) : name;
    const search = (ending: string): string[] => nearest(this.endingIn(ending), includer, (path) => path !== includer);
    const spelled = [wanted, `${wanted}.in`, `${wanted}.OpenCL`].flatMap(search);
    // A build writes the header that it makes from a template into any folder.
    const searched = spelled.length > 0 ? spelled : search(`${nameOf(name)}.in`);
    let likeliest = best(searched, (path) => commonDepth(path, includer));
    likeliest = best(likeliest, (path) => Number(path.endsWith(nameOf(name))));
    likeliest = best(likeliest, (path) => -path.split("/").filter(namesOtherApi).length);
    likeliest = best(likeliest, (path) => -path.split("/").length);
    // Equally near files that differ are a choice that only the build can make.
    const texts = new Set(
      likeliest
        .map((path) => this.files.content(path))
        .map((content) => (isUnknown(content) ? content : content?.text)),
    );
    return texts.size === 1 ? likeliest[0] : undefined;
  }
}
