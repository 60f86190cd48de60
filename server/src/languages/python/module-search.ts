// Finds what a dotted name from an import stands for. Python's search path is not known, so a module is looked for from
// the importing file's folder upwards, and then wherever a file with that ending has the imported name.
import { linkingLimits } from "../../base/limits/linking";
import { commonDepth } from "../../base/nearness";
import { best } from "../../base/collections";
import { childOf, folderOf } from "../../base/paths";
import type { Global } from "../../model/ir";
import type { ProgramWorkspace } from "../language";
import type { ClassTable } from "../linking/class-table";
import { pathIn } from "../linking/lowered-file";
import type { PythonModule } from "./module";

/** `rest` are the attributes that follow it in the dotted name. */
export type Meaning =
  | { readonly kind: "global"; readonly global: Global; readonly rest: readonly string[] }
  | { readonly kind: "definition"; readonly id: string; readonly rest: readonly string[] }
  /** A name from outside the workspace, or a module as a value. */
  | { readonly kind: "library"; readonly path: string };

/** These are modelled, so a copy of one in the workspace is not read for its users' sake. */
const modelled: ReadonlySet<string> = new Set(["pyopencl", "numpy", "ctypes", "struct", "array", "collections", "os"]);

export class ModuleSearch {
  constructor(
    private readonly workspace: ProgramWorkspace,
    private readonly classes: ClassTable<PythonModule>,
  ) {}

  meaningOf(path: string, from: PythonModule, depth: number = 0): Meaning {
    if (pathIn(path) !== undefined) return this.definitionIn(path, from);
    const dots = /^\.*/.exec(path)?.[0].length ?? 0;
    const names = path.slice(dots).split(".");
    const library = { kind: "library", path } as const;
    if (depth > linkingLimits.imports.most || (dots === 0 && modelled.has(names[0] ?? ""))) return library;
    const isImported = dots > 0 || [...from.imports.values()].some((one) => one.split(".")[0] === names[0]);
    if (!isImported) return this.starImported(names, from, depth) ?? library;
    for (let count = names.length - 1; count >= (dots > 0 ? 0 : 1); count--) {
      const module = this.moduleAt(dots, names.slice(0, count), from, names[count]);
      const meaning = module && this.nameIn(module, names.slice(count), depth);
      if (meaning) return meaning;
    }
    // A module may hand on a library under its own name, in a way that is not followed.
    const start = names.findIndex((name) => name === "pyopencl" || name === "numpy");
    return start < 0 ? library : { kind: "library", path: names.slice(start).join(".") };
  }

  /** The path starts with the id of one of the file's own functions or classes. */
  private definitionIn(path: string, { source }: PythonModule): Meaning {
    const rest: string[] = [];
    let id = path;
    while (
      !this.classes.classWith(id) &&
      !this.classes.definitionWith(id) &&
      id.lastIndexOf(".") > source.path.length
    ) {
      rest.unshift(id.slice(id.lastIndexOf(".") + 1));
      id = id.slice(0, id.lastIndexOf("."));
    }
    return { kind: "definition", id, rest };
  }

  private nameIn(module: PythonModule, names: readonly string[], depth: number): Meaning | undefined {
    const [name = "", ...rest] = names;
    const binding = module.names.get(name);
    if (!binding) return this.starImported(names, module, depth);
    if (binding.imported !== undefined) return this.meaningOf([binding.imported, ...rest].join("."), module, depth + 1);
    if (binding.defined !== undefined) return { kind: "definition", id: binding.defined, rest };
    return "id" in binding.variable ? { kind: "global", global: binding.variable, rest } : undefined;
  }

  private starImported(names: readonly string[], from: PythonModule, depth: number): Meaning | undefined {
    for (const path of depth < linkingLimits.imports.most ? from.starImports.toReversed() : []) {
      const dots = /^\.*/.exec(path)?.[0].length ?? 0;
      const parts = path.slice(dots).split(".").filter(Boolean);
      const module =
        dots === 0 && modelled.has(parts[0] ?? "") ? undefined : this.moduleAt(dots, parts, from, names[0]);
      // Modules may import each other's names in a circle, so each step costs half of what is left.
      const meaning = module && module !== from && this.nameIn(module, names, depth * 2 + 1);
      if (meaning) return meaning;
    }
    return undefined;
  }

  private moduleAt(
    dots: number,
    names: readonly string[],
    from: PythonModule,
    wanted: string = "",
  ): PythonModule | undefined {
    const stem = names.map((name) => `/${name}`).join("");
    const endings = names.length > 0 ? [`${stem}/__init__.py`, `${stem}.py`] : ["/__init__.py"];
    let folder = folderOf(from.source.path);
    for (let level = 1; level < dots; level++) folder = folderOf(folder);
    for (let isLast = false; !isLast; folder = folderOf(folder)) {
      for (const path of endings.map((ending) => childOf(folder, ending.slice(1)))) {
        const isItself = dots === 0 && path === from.source.path && names.length === 1;
        if (!isItself && this.workspace.source(path)) return this.classes.file(path);
      }
      isLast = dots > 0 || folder === folderOf(folder);
    }
    if (dots > 0) return undefined;
    const others = this.workspace
      .filesWithIdentifier(wanted)
      .filter((path) => path !== from.source.path && endings.some((ending) => path.endsWith(ending)));
    const [nearest, rival] = best(others, (path) => commonDepth(path, from.source.path));
    return rival === undefined ? this.classes.file(nearest) : undefined;
  }
}
