// What a path means where it is written: through modules, `use`, other crates of the workspace and declared crates.
// An instance remembers what it has read, so it serves one question and is then dropped.
import { remember } from "../../base/collections";
import { nearest } from "../../base/nearest";
import { childOf, folderOf, isWithin, nameOf, resolvePath } from "../../base/paths";
import type { SourceFile } from "../../base/source";
import type { SourceSearch } from "../language";
import { crateNamed, declaredCrates, isUndeclaredPart } from "./crates";
import { numbersNamed } from "./crates/vectors";
import { type Item, itemsOf, type Scope, variantOf } from "./items";
import { compact } from "./syntax";

export type Namespace = "type" | "value";

/** A module, an item, or with neither something outside the workspace. */
export interface Meaning {
  readonly module?: Scope;
  readonly item?: Item;
  /** Of what lies outside: its crate, `::` and its name. */
  readonly external?: string;
  /** The segments after it. */
  readonly rest: readonly string[];
  /** `cfg` chooses among several. */
  readonly isSwitched?: boolean;
}

const namespaces: Readonly<Record<Namespace, RegExp>> = {
  type: /^(?:mod|struct|union|enum|type|trait)$/,
  value: /^(?:function|const|static|struct)$/,
};

const prelude = /^(?:Option|Some|None|Result|Ok|Err|Vec|String|Box|drop|size_of|size_of_val)$/;
const folderModule = /^(?:mod|lib|main)\.rs$/;

export class Names {
  private readonly known: Map<string, Meaning | undefined> = new Map();

  constructor(readonly workspace: SourceSearch) {}

  itemWith(id: string): Item | undefined {
    const path = id.slice(0, Math.max(0, id.lastIndexOf("::")));
    const source = path.includes("/") ? this.workspace.source(path) : declaredCrates.get(path);
    return source && itemsOf(source).items.get(id);
  }

  uses(crate: string): boolean {
    return this.workspace.sourcesWithIdentifier(crate).length > 0;
  }

  /** The workspace's own, nearest first, and else one of ocl-macros. */
  macroNamed(name: string, { source }: Scope): Item | undefined {
    const definers = this.workspace.sourcesWithIdentifier("macro_rules").filter((one) => itemsOf(one).macros.has(name));
    const [path] = nearest(
      definers.map((one) => one.path),
      source.path,
    );
    const own = definers.includes(source) ? source : definers.find((one) => one.path === path);
    const definer = own ?? (this.uses("ocl_macros") ? declaredCrates.get("ocl") : undefined);
    return definer && itemsOf(definer).macros.get(name)?.at(-1);
  }

  resolve(path: readonly string[], scope: Scope, namespace: Namespace): Meaning {
    const found = this.follow(path, scope, namespace);
    if (found.item || found.module) return found;
    // The modules inside a crate are not modelled, so an item is known by its name alone.
    const { rest: whole } = found;
    const index = whole.findIndex((name, at) => /^[A-Z]/.test(name) || at === whole.length - 1);
    const [crate, name = ""] = [crateNamed(whole[0] ?? ""), whole[index]];
    const declared = this.declaredIn(name === "Result" || name === "c_void" ? "std" : crate, name, namespace);
    const rest = [...(declared?.rest ?? []), ...whole.slice(index + 1)];
    return { item: declared?.item, external: `${crate}::${name}`, rest, isSwitched: found.isSwitched };
  }

  private declaredIn(crate: string, name: string, namespace: Namespace): Meaning | undefined {
    const source = declaredCrates.get(crate);
    return (
      source && (this.lookUp(itemsOf(source).root, name, namespace) ?? this.lookUp(itemsOf(source).root, name, "type"))
    );
  }

  /** What lies outside the workspace has its whole path in `rest`. */
  private follow([first = "", ...others]: readonly string[], scope: Scope, namespace: Namespace): Meaning {
    let found = this.start(first, scope, others.length > 0 ? "type" : namespace);
    for (const [index, name] of others.entries()) {
      const { module, rest, isSwitched } = found;
      const next = module && this.step(module, name, index < others.length - 1 ? "type" : namespace);
      found = next
        ? { ...next, isSwitched: isSwitched ?? next.isSwitched }
        : module
          ? { rest: ["", name] }
          : { ...found, rest: [...rest, name] };
    }
    return found;
  }

  private start(name: string, scope: Scope, namespace: Namespace): Meaning {
    const found = name === "self" || name === "super" ? undefined : this.lookUp(scope, name, namespace);
    if (found) return found;
    if (scope.holder?.kind === "function") return this.start(name, scope.holder.scope, namespace);
    const module = name === "self" ? scope : name === "super" ? this.parentOf(scope) : undefined;
    if (module) return { module, rest: [] };
    if (prelude.test(name) || !scope.source.path.includes("/"))
      return this.declaredIn("std", name, namespace) ?? { rest: [name] };
    if (namespace === "value" || /^[A-Z]/.test(name) || declaredCrates.has(crateNamed(name))) return { rest: [name] };
    const root = this.rootOf(scope);
    if (name === "crate") return { module: root, rest: [] };
    // In the 2015 edition, a `use` starts from the root.
    const library = this.libraryNamed(name, scope.source);
    return (
      this.lookUp(root, name, namespace) ?? (library ? { module: itemsOf(library).root, rest: [] } : { rest: [name] })
    );
  }

  private step(module: Scope, name: string, namespace: Namespace): Meaning | undefined {
    return name === "super" ? { module: this.parentOf(module), rest: [] } : this.lookUp(module, name, namespace);
  }

  private lookUp(scope: Scope, name: string, namespace: Namespace): Meaning | undefined {
    const key = `${scope.id} ${name} ${namespace}`;
    if (this.known.has(key)) return this.known.get(key);
    // Globs may import each other.
    this.known.set(key, undefined);
    const found = this.declaredOrImported(scope, name, namespace) ?? this.globbed(scope, name, namespace);
    if (found) this.known.set(key, found);
    return found;
  }

  private declaredOrImported(scope: Scope, name: string, namespace: Namespace): Meaning | undefined {
    const items = scope.items.get(name)?.filter(({ kind }) => namespaces[namespace].test(kind)) ?? [];
    const paths = scope.imports.get(name) ?? [];
    const [[item], [path]] = [items, paths];
    const isSwitched = items.length > 1 || new Set(paths.map((one) => one.join())).size > 1 || undefined;
    if (item) return item.kind === "mod" ? { module: this.bodyOf(item), rest: [] } : { item, rest: [], isSwitched };
    const found = path && this.follow(path, scope, namespace);
    return found && found.rest[0] !== "" ? { ...found, isSwitched: isSwitched ?? found.isSwitched } : undefined;
  }

  private globbed(scope: Scope, name: string, namespace: Namespace): Meaning | undefined {
    for (const glob of scope.globs) {
      const { module, item, rest } = this.follow(glob, scope, "type");
      const crate = crateNamed(rest[0] ?? "");
      const found = module && this.lookUp(module, name, namespace);
      if (found) return found;
      if (item && variantOf(item, name)) return { item, rest: [name] };
      const isExternal =
        !item && !module && (numbersNamed(`${crate}::${name}`) ?? this.declaredIn(crate, name, namespace));
      if (isExternal || (!item && isUndeclaredPart(crate, name))) return { rest: [...rest, name] };
    }
    return undefined;
  }

  /** Where the files of a scope's modules are. A crate's root may have any name, so its own folder is tried too. */
  private foldersOf({ holder, source: { path } }: Scope): string[] {
    if (holder) return this.foldersOf(holder.scope).map((folder) => childOf(folder, holder.name));
    return folderModule.test(nameOf(path)) ? [folderOf(path)] : [path.replace(/\.rs$/, ""), folderOf(path)];
  }

  private bodyOf({ inner, name, scope, attributes }: Item): Scope | undefined {
    if (inner) return inner;
    const given = attributes.flatMap((attribute) => /^path="(.*)"$/.exec(compact(attribute))?.[1] ?? []);
    const paths = [
      ...given.map((path) => resolvePath(folderOf(scope.source.path), path)),
      ...this.foldersOf(scope).flatMap((folder) => [childOf(folder, `${name}.rs`), childOf(folder, `${name}/mod.rs`)]),
    ];
    const source = paths.flatMap((path) => this.workspace.source(path) ?? [])[0];
    return source && itemsOf(source).root;
  }

  private parentOf(scope: Scope): Scope | undefined {
    const { holder, source } = scope;
    if (holder) return holder.scope.holder?.kind === "function" ? this.parentOf(holder.scope) : holder.scope;
    const name = nameOf(nameOf(source.path) === "mod.rs" ? folderOf(source.path) : source.path).replace(/\.rs$/, "");
    return remember(this.known, `parent of ${scope.id}`, () => {
      const declaration = this.workspace
        .sourcesWithIdentifier(name)
        .filter((other) => other !== source && isWithin(folderOf(other.path), source.path))
        .flatMap((other) => [...itemsOf(other).items.values()])
        .find((item) => item.kind === "mod" && item.name === name && this.bodyOf(item) === scope);
      return { module: declaration?.scope, rest: [] };
    })?.module;
  }

  private rootOf(scope: Scope): Scope {
    const ancestors = new Set([scope]);
    for (const module of ancestors) ancestors.add(this.parentOf(module) ?? module);
    return [...ancestors].at(-1) ?? scope;
  }

  /** The root of the file's own package, or of one that a manifest around it gives a path for. */
  private libraryNamed(name: string, { path }: SourceFile): SourceFile | undefined {
    if (!/^\w+$/.test(name)) return undefined;
    const spelled = name.replaceAll("_", "[-_]");
    const isOwn = new RegExp(`^name\\s*=\\s*"${spelled}"`, "m");
    const dependency = new RegExp(
      `^(?:${spelled}\\s*=\\s*\\{[^}]*|\\[.*dependencies\\.${spelled}\\][^[]*)\\bpath\\s*=\\s*"([^"]*)"`,
      "m",
    );
    return this.workspace.projectFilesOf(path).flatMap(({ path: manifest, text }) => {
      const folder = isOwn.test(text) ? "." : dependency.exec(text)?.[1];
      return (
        (folder !== undefined && this.workspace.source(resolvePath(folderOf(manifest), `${folder}/src/lib.rs`))) || []
      );
    })[0];
  }
}
