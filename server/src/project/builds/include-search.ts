// Finds included files as the compiler would, and failing that as the build's unseen `-I` flags most likely do.
import { isBuiltinHeader } from "../../layout/library-types";
import { best, groupBy } from "../../model/collections";
import { commonDepth } from "../../model/nearness";
import { isUnknown } from "../../model/types";
import type { IncludeRequest } from "../../preprocess/include-request";
import type { Found } from "../../preprocess/includes";
import { childOf, folderOf, nameOf, resolvePath } from "../../workspace/paths";
import type { Files } from "../files";
import type { Memo } from "../memo";

/** A project's file of such a name is not what angle brackets mean. */
const systemHeader: RegExp =
  /^(?:[^./]+|(?:sys|bits|linux)\/.*|(?:assert|complex|ctype|errno|fcntl|fenv|float|limits|locale|malloc|math|memory|pthread|setjmp|signal|string|strings|time|unistd|wchar|windows)\.h)$/i;

export class IncludeSearch {
  private readonly named: (name: string) => readonly string[];
  private readonly located: (key: string) => string | undefined;

  constructor(
    memo: Memo,
    private readonly files: Files,
  ) {
    this.named = memo.index(() => groupBy(files.listed.get(), (path) => [nameOf(path).toLowerCase()]));
    this.located = memo.keyed((key) => {
      const [form = "", name = "", includer = "", ...includePaths] = key.split("\0");
      return this.locate(form, name.replace(/\\+/g, "/"), includer, includePaths);
    });
  }

  finder(includePaths: readonly string[]): (request: IncludeRequest) => Found {
    const suffix = includePaths.map((folder) => `\0${folder}`).join("");
    return ({ name, isAngled, hasUnknownFolder, includer }) => {
      const form = hasUnknownFolder ? "?" : isAngled ? "<" : '"';
      // A header that wraps another of its own name must not find itself.
      const from = includer.path.endsWith(name) ? includer.path : childOf(folderOf(includer.path), "");
      const path = this.located(`${form}\0${name}\0${from}${suffix}`);
      return path === "" ? "built-in" : path === undefined ? undefined : this.files.content(path);
    };
  }

  /** The listed files whose path ends in that name, whatever its case. */
  endingIn(name: string): string[] {
    const tail = `/${name.toLowerCase().replace(/^.*\.\.\/|^(?:[a-z]:)?\/|(?<=^|\/)\.\//g, "")}`;
    return this.named(nameOf(tail)).filter((path) => path.toLowerCase().endsWith(tail));
  }

  /** Empty for a built-in header. */
  private locate(form: string, name: string, includer: string, includePaths: readonly string[]): string | undefined {
    if (isBuiltinHeader(name)) return "";
    const folders = form === "<" ? includePaths : [folderOf(includer), ...includePaths];
    const written = folders.map((folder) => resolvePath(folder, name));
    const exact = written.find((path) => this.files.content(path) !== undefined);
    if (exact !== undefined) return exact;
    if (form === "<" && systemHeader.test(name)) return "";

    const sameButForCase = written.flatMap((path) => this.endingIn(path));
    if (sameButForCase.length > 0) return sameButForCase[0];
    const wanted = form === "?" ? nameOf(name) : name;
    const searched = [...this.endingIn(wanted), ...this.endingIn(`${wanted}.in`)].filter((path) => path !== includer);
    let nearest = best(searched, (path) => commonDepth(path, includer));
    nearest = best(nearest, (path) => Number(path.endsWith(nameOf(name))));
    nearest = best(nearest, (path) => -path.split("/").length);
    // Equally near files that differ are a choice that only the build can make.
    const texts = new Set(
      nearest.map((path) => this.files.content(path)).map((content) => (isUnknown(content) ? content : content?.text)),
    );
    return texts.size === 1 ? nearest[0] : undefined;
  }
}
