// What lowering makes of one file, in a language whose files name each other by imports. It depends on that file's text
// alone, so it lasts until the file is edited. Names from other files are `symbol`s until a program links them.
import { remember } from "../../base/collections";
import type { SourceFile } from "../../base/source";
import type { Procedure } from "../../model/ir";
import type { Callable, MemberMeaning } from "../../model/program";
import { type IncompleteType, type Type, withoutAliases } from "../../model/types";
import { visitNodes } from "../parsing/ir-nodes";

export interface Definition extends Callable {
  /** Absent for an abstract or native method. */
  readonly procedure?: Procedure;
  readonly defaults?: Procedure["defaults"];
  /** The id of the class in which it is written, even if it is static. */
  readonly classId?: string;
}

export interface ClassDeclaration {
  readonly id: string;
  readonly type: IncompleteType;
  readonly source: SourceFile;
  readonly constructors: readonly Definition[];
  readonly methods: ReadonlyMap<string, readonly Definition[]>;
  readonly members: ReadonlyMap<string, MemberMeaning>;
}

export interface LoweredFile<Class extends ClassDeclaration = ClassDeclaration> {
  readonly source: SourceFile;
  /** All but closures, which are part of the function around them. */
  readonly definitions: readonly Definition[];
  /** By id, nested ones too. */
  readonly classes: ReadonlyMap<string, Class>;
}

// An id is a file's path, `::`, and the dotted names of what is declared in it. A scope is the start of such an id.

export function fileScope({ path }: SourceFile): string {
  return `${path}::`;
}

/** Undefined for a name that is no id. */
export function pathIn(id: string): string | undefined {
  const end = id.lastIndexOf("::");
  return end < 0 ? undefined : id.slice(0, end);
}

/** The dotted names of an id or of a symbol's path. */
export function namesIn(path: string): string[] {
  // A name that is defined twice has a number after it.
  return path
    .slice(path.lastIndexOf(":") + 1)
    .replace(/#\d+/g, "")
    .split(".");
}

/** A class by its name, as it is written in a scope. */
export function classType(name: string, scope: string): IncompleteType {
  return { kind: "incomplete", name, within: scope, isTag: false };
}

const spellings: WeakMap<IncompleteType, string> = new WeakMap();

/** The scope and the name. For the type of a class's own declaration, that is its id. */
export function spellingOf(type: IncompleteType): string {
  return remember(spellings, type, () => type.within + type.name);
}

/** The class that a type names, or points at. */
export function namedClassIn(type: Type | undefined): IncompleteType | undefined {
  const bare = type && withoutAliases(type);
  if (bare?.kind === "pointer") return namedClassIn(bare.to);
  return bare?.kind === "incomplete" ? bare : undefined;
}

export interface Mentions {
  /** Identifiers that are no locals. */
  readonly names: ReadonlySet<string>;
  /** Those of them that may be members of an object other than `self`. */
  readonly ofOthers: ReadonlySet<string>;
  readonly strings: ReadonlySet<string>;
  /** The members and unlinked names that it assigns. */
  readonly stored: ReadonlySet<string>;
}

const mentions: WeakMap<Definition, Mentions> = new WeakMap();

/** Longer strings are no names. */
const longestName = 200;

export function mentionsOf(definition: Definition): Mentions {
  return remember(mentions, definition, () => {
    const [names, ofOthers, strings, stored] = [
      new Set<string>(),
      new Set<string>(),
      new Set<string>(),
      new Set<string>(),
    ];
    if (!definition.procedure) return { names, ofOthers, strings, stored };
    visitNodes(definition.procedure, (node) => {
      if (node.kind === "global") names.add(node.global.name);
      else if (node.kind === "store") {
        if (node.target.kind === "member") stored.add(node.target.name);
        if (node.target.kind === "symbol") stored.add(node.target.path);
      } else if (node.kind === "member") {
        for (const name of namesIn(node.name)) (node.object.kind === "self" ? names : ofOthers).add(name);
      } else if (node.kind === "symbol") {
        for (const [index, name] of namesIn(node.path).entries()) (index === 0 ? names : ofOthers).add(name);
      } else if (node.kind === "construct") {
        for (const name of namesIn(namedClassIn(node.type)?.name ?? "")) names.add(name);
      } else if (node.kind === "unknown") {
        for (const name of node.mentions ?? []) ofOthers.add(name);
      } else if (node.kind === "constant" && typeof node.value === "string" && node.value.length <= longestName) {
        strings.add(node.value);
      }
    });
    for (const name of ofOthers) names.add(name);
    return { names, ofOthers, strings, stored };
  });
}
