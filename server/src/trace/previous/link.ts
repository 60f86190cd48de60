// Joins modules into a program as a linker would, with no build to say which files belong together: of several
// definitions of a name, the nearest is meant. Other files are read only when a name leads to them.
import { best, groupBy, remember } from "../../base/collections";
import { commonDepth } from "../../base/nearness";
import { placeKey } from "../../base/source";
import type { NameExpression } from "../../model/syntax";
import type { Type } from "../../model/types";
import type { Api } from "./api";
import type { Module, Neighbours } from "./module";
import type { CallTarget, Global, Program, Routine } from "./program";
import type { Holder } from "./values";

/** A name that more files than this may use is not followed. */
const maxFiles = 24;
/** Nor is one that would take the text that is searched for uses of names past this, in characters. */
const maxSearched = 500_000;
/** Or that would take the functions which are searched past this, each counted once for each name. */
const maxRoutinesSearched = 100_000;

/** A function whose name is as common as `get` is not searched for at all. */
const maxMentions = 200;

/** Stands for a method's class where any will do. */
const anyClass = "*";

function nearest<Item>(items: readonly Item[], pathOf: (item: Item) => string, path: string): Item[] {
  return best(items, (item) => commonDepth(pathOf(item), path));
}

function isClass(owner: string | undefined): owner is string {
  return owner !== undefined && owner !== anyClass;
}

export class Linker implements Program {
  /** A header's function is one routine, whichever module it was first met in. */
  private readonly routines: Map<string, Routine> = new Map();
  private readonly homes: Map<Routine, Module> = new Map();
  private readonly tables: Map<Module, Map<string, Routine[]>> = new Map();
  private readonly opened: Map<string, Module | undefined> = new Map();
  private readonly definers: Map<string, readonly string[]> = new Map();
  private readonly targets: WeakMap<Routine, Map<string, readonly Routine[]>> = new WeakMap();
  private readonly constants: Map<string, boolean> = new Map();
  private readonly globals: Map<Module | undefined, Map<NameExpression, Global | undefined>> = new Map();
  private readonly externals: Map<string, Global> = new Map();
  private readonly matches: Map<string, WeakMap<Routine, boolean>> = new Map();
  private readonly routinesByFile: Map<string, readonly Routine[]> = new Map();
  private searched: number = 0;
  private routinesSearched: number = 0;

  constructor(
    readonly apis: readonly Api[],
    private readonly neighbours: Neighbours,
  ) {}

  private tableOf(module: Module): Map<string, Routine[]> {
    return remember(this.tables, module, () => groupBy(module.routines, ({ name }) => [name]));
  }

  private adopt(routine: Routine, module: Module): Routine {
    const known = remember(this.routines, `${placeKey(routine.place)}:${routine.name}`, () => routine);
    if (known === routine) this.homes.set(routine, module);
    return known;
  }

  private open(path: string): Module | undefined {
    return remember(this.opened, path, () => this.neighbours.moduleOf(path));
  }

  routinesIn(path: string, pattern: RegExp): Routine[] {
    const module = this.open(path);
    if (!module) return [];
    const all = remember(this.routinesByFile, path, () =>
      module.routines.filter(({ place }) => place.source.path === path),
    );
    this.routinesSearched += all.length;
    return all.filter((routine) => routine.mayMatch(pattern)).map((routine) => this.adopt(routine, module));
  }

  private named(module: Module | undefined, name: string, owner: string | undefined): Routine[] {
    const all = (module && this.tableOf(module).get(name)) ?? [];
    const fitting = all.filter((routine) =>
      owner === anyClass ? routine.owner !== undefined : routine.owner === owner,
    );
    return module ? fitting.map((routine) => this.adopt(routine, module)) : [];
  }

  /** The files whose text looks like a definition of that function. */
  private definersOf(name: string, owner: string | undefined): readonly string[] {
    return remember(this.definers, `${owner}::${name}`, () => {
      // Such a name as `operator[` cannot go into a pattern, and no file is indexed under it.
      if (!/^\w+$/.test(name) || (isClass(owner) && !/^\w+$/.test(owner))) return [];
      const definition = new RegExp(
        String.raw`\b${name}\b(?:(?<=\bdef\s+\w+)|(?<=[\w*&>:]\s{0,80}\b\w+)(?<!\breturn\s+\w+)\s*\([^;{}]{0,2000}\{)`,
      );
      const words = isClass(owner) ? [name, owner] : [name];
      const inClass = isClass(owner)
        ? [new RegExp(String.raw`\b${owner}\s*::\s*${name}\b|\b(?:class|struct)\s+${owner}\b[^;]`)]
        : [];
      const isCommon = this.neighbours.filesWith(words).length > maxMentions;
      return isCommon ? [] : this.neighbours.filesWith(words, [...inClass, definition]);
    });
  }

  private elsewhere(name: string, owner: string | undefined, from: Routine): Routine[] {
    const { path } = from.place.source;
    const files = this.definersOf(name, owner);
    const tried = files.length > maxFiles / 2 ? nearest(files, (file) => file, path).slice(0, maxFiles / 2) : files;
    const found = tried.flatMap((file) => this.named(this.open(file), name, owner));
    return nearest([...new Set(found)], ({ place }) => place.source.path, path);
  }

  private find(name: string, owner: string | undefined, isWanted: boolean, from: Routine): Routine[] {
    const here = this.named(this.homes.get(from), name, owner);
    // A class's overloads may be partly in its header and partly in another file.
    if (!isWanted || (here.length > 0 && !isClass(owner))) return here;
    return [...new Set([...here, ...this.elsewhere(name, owner, from)])];
  }

  routinesFor(target: CallTarget, from: Routine): readonly Routine[] {
    this.neighbours.allowInterruption();
    const known = remember(this.targets, from, () => new Map<string, readonly Routine[]>());
    const { name, owner, hasReceiver, isWanted } = target;
    return remember(known, `${name} ${owner} ${hasReceiver} ${isWanted}`, () => this.resolve(target, from));
  }

  mayMatch(routine: Routine, pattern: string): boolean {
    const known = remember(this.matches, pattern, () => new WeakMap<Routine, boolean>());
    return remember(known, routine, () => routine.mayMatch(new RegExp(pattern)));
  }

  private resolve({ name, owner, hasReceiver, isWanted }: CallTarget, from: Routine): readonly Routine[] {
    const classes = [owner ?? (hasReceiver ? undefined : from.owner)].filter((found) => found !== undefined);
    for (const candidate of classes) {
      const found = this.find(name, candidate, isWanted, from);
      if (found.length > 0) return found;
      classes.push(...(this.homes.get(from)?.basesOf(candidate) ?? []).filter((base) => !classes.includes(base)));
    }
    if (!hasReceiver) {
      const free = this.find(name, undefined, isWanted, from);
      return free.length > 0 || from.language !== "python" ? free : this.find(name, name, isWanted, from);
    }
    if (!isWanted) return [];
    // The object's class is unknown, or the method is abstract in it: one implementation is the one.
    const methods = this.find(name, anyClass, true, from).filter((method) => {
      const bases = method.owner === undefined ? [] : this.homes.get(method)?.basesOf(method.owner);
      return owner === undefined || bases?.includes(owner);
    });
    return new Set(methods.map((method) => method.owner)).size === 1 ? methods : [];
  }

  globalFor(name: NameExpression, from: Routine): Global | undefined {
    const known = remember(this.globals, this.homes.get(from), () => new Map<NameExpression, Global | undefined>());
    return remember(known, name, () => this.findGlobal(name, from));
  }

  private findGlobal(name: NameExpression, from: Routine): Global | undefined {
    const global = this.homes.get(from)?.globalFor(name);
    const resolved = global?.isExternal
      ? remember(this.externals, global.key, () => this.definitionOf(global, from))
      : global;
    return resolved && !resolved.isConstant
      ? {
          ...resolved,
          isConstant: () => remember(this.constants, resolved.key, () => this.isNeverAssigned(resolved, from)),
        }
      : resolved;
  }

  private definitionOf(declared: Global, from: Routine): Global {
    const definition = new RegExp(
      String.raw`^[ \t]*(?!extern\b|return\b)\w[^(){};\n]*[\s*,]${declared.name}\s*[[=,;({]`,
      "m",
    );
    const files = declared.isDefinedIn
      ? this.neighbours.filesWith([declared.name]).filter((path) => declared.isDefinedIn?.(path))
      : this.neighbours.filesWith([declared.name], [definition]);
    const { path } = from.place.source;
    const byNearness = files.toSorted((a, b) => commonDepth(b, path) - commonDepth(a, path));
    for (const file of byNearness.slice(0, maxFiles / 2)) {
      const found = this.open(file)?.globalNamed(declared.name);
      if (found) return found;
    }
    return declared;
  }

  private isNeverAssigned(global: Global, from: Routine): boolean {
    const { name } = global;
    const change = new RegExp(
      String.raw`\b${name}\s*(?:(?:[-+*/%|&^]|<<|>>)?=(?!=)|\+\+|--)|(?:\+\+|--|>>|[(,=]\s*&)\s*${name}\b`,
    );
    return this.routinesMentioning(global, from)?.every((routine) => !routine.mayMatch(change)) ?? false;
  }

  routinesMentioning(holder: Holder, near: Routine): readonly Routine[] | undefined {
    const home = (holder.place ?? near.place).source.path;
    const external = new RegExp(String.raw`\bextern\b[^;{]*\b${holder.name}\b`);
    const homes = [home, ...(holder.isScoped ? [] : this.neighbours.filesWith([holder.name], [external]))];
    const users = this.neighbours
      .filesWith([holder.name])
      .filter((path) => homes.some((file) => this.neighbours.sees(path, file)));
    return this.mentioning(holder.name, [home, near.place.source.path, ...users]);
  }

  routinesCalling(routine: Routine, atMost: number): readonly Routine[] | undefined {
    const { name, owner, place, declaredIn } = routine;
    const mentions = this.neighbours.filesWith([name]);
    if (mentions.length > maxMentions) return undefined;
    const rivals = owner === undefined ? this.definersOf(name, undefined) : [];
    const users = mentions.filter((path) => {
      if (owner !== undefined)
        return (declaredIn ?? [place.source.path]).some((file) => this.neighbours.sees(path, file));
      return rivals.every(
        (rival) => rival === path || commonDepth(rival, path) <= commonDepth(place.source.path, path),
      );
    });
    const callers = users.length > atMost ? undefined : this.mentioning(name, [place.source.path, ...users]);
    if (owner !== undefined) return callers;
    return callers?.filter((caller) => this.find(name, undefined, true, caller).includes(routine));
  }

  private mentioning(name: string, paths: readonly string[]): Routine[] | undefined {
    const files = [...new Set(paths)];
    if (files.length > maxFiles || this.routinesSearched > maxRoutinesSearched || !/^\w+$/.test(name)) return undefined;
    const unread = files.filter((path) => !this.opened.has(path));
    const searched = unread.reduce((sum, path) => sum + this.neighbours.roughLengthOf(path), this.searched);
    if (searched > maxSearched) return undefined;
    this.searched = searched;
    const pattern = new RegExp(String.raw`\b${name}\b`);
    const found = files.flatMap((path) => this.routinesIn(path, pattern));
    return files.every((path) => this.open(path)) ? found : undefined;
  }

  complete(type: Type, from: Routine): Type {
    return this.homes.get(from)?.complete?.(type) ?? type;
  }
}
