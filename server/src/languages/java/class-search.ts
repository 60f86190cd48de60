// Finds the class that a name means in a scope: one around it or nested in those, an imported one, or one of the package.
// A class is looked for in the file of its name, and else in any file of the package that mentions it.
import { best } from "../../base/collections";
import { commonDepth } from "../../base/nearness";
import { folderOf } from "../../base/paths";
import type { ProgramWorkspace } from "../language";
import type { ClassTable } from "../linking/class-table";
import { fileScope, pathIn } from "../linking/lowered-file";
import type { JavaClass, JavaFile } from "./file";

/** These are modelled, so a copy of one in the workspace is not read for its users' sake. */
const modelled = /^(?:java\.|org\.jocl$|org\.lwjgl(?:\.system|\.opencl)?$)/;

export class ClassSearch {
  private readonly found: (key: string) => JavaClass | undefined;

  constructor(
    private readonly workspace: ProgramWorkspace,
    private readonly classes: ClassTable<JavaFile>,
  ) {
    this.found = workspace.memo.keyed((key) => {
      const [name = "", scope = ""] = key.split("\n");
      return this.search(name.split("."), scope);
    });
  }

  /** Without the nested classes that those around it inherit, since bases are found this way. */
  baseNamed(name: string, scope: string): JavaClass | undefined {
    return this.found(`${name}\n${scope}`);
  }

  classNamed(name: string, scope: string): JavaClass | undefined {
    const direct = this.baseNamed(name, scope);
    if (direct) return direct;
    for (
      let around = this.classes.classWith(scope.slice(0, -1));
      around;
      around = this.classes.classWith(around.outerId)
    ) {
      const inherited = this.nestedIn(around, name);
      if (inherited) return inherited;
    }
    return undefined;
  }

  nestedIn(outer: JavaClass, name: string): JavaClass | undefined {
    return this.classes.inherited(outer, ({ id }) => this.classes.classWith(`${id}.${name}`));
  }

  private search(names: readonly string[], scope: string): JavaClass | undefined {
    const file = this.classes.file(pathIn(scope));
    const [first = "", ...rest] = names;
    if (!file) return undefined;
    const dotted = names.join(".");
    for (let id: string | undefined = scope.slice(0, -1); id !== undefined; id = file.classes.get(id)?.outerId) {
      const nested = file.classes.get(`${id}.${dotted}`);
      if (nested) return nested;
    }
    const own = file.classes.get(fileScope(file.source) + dotted);
    if (own) return own;
    const imports = [...file.imports, ...file.staticImports];
    const single = imports.find((path) => path.endsWith(`.${first}`));
    if (single) return this.qualified([...single.split("."), ...rest], file);
    const prefixes = [
      file.packageName,
      ...imports.filter((path) => path.endsWith("*")).map((path) => path.slice(0, -2)),
    ];
    for (const prefix of /^[a-z]/.test(first) && rest.length > 0 ? [""] : prefixes) {
      const found = this.qualified([...prefix.split(".").filter(Boolean), ...names], file);
      if (found) return found;
    }
    return undefined;
  }

  /** By convention the package's names start in lower case, and the classes' do not. */
  qualified(names: readonly string[], from: JavaFile): JavaClass | undefined {
    const upper = names.findIndex((name) => !/^[a-z]/.test(name));
    const start = upper < 0 ? names.length - 1 : upper;
    const [packageName, name = ""] = [names.slice(0, start).join("."), names[start]];
    if (modelled.test(packageName)) return undefined;
    const paths = this.workspace.filesWithIdentifier(name);
    const named = paths.filter((path) => path.endsWith(`/${name}.java`));
    const neighbours =
      packageName === from.packageName && upper >= 0
        ? paths.filter((path) => folderOf(path) === folderOf(from.source.path))
        : [];
    const classes = (named.length > 0 ? named : neighbours).flatMap((path) => {
      const file = this.classes.file(path);
      return (
        (file?.packageName === packageName &&
          file.classes.get(fileScope(file.source) + names.slice(start).join("."))) ||
        []
      );
    });
    return best(classes, ({ source }) => commonDepth(source.path, from.source.path))[0];
  }
}
