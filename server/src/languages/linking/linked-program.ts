// The `Program` of a language with classes and imports. It answers the searches, from the index and from the names in
// each lowered function. A language adds what its names mean: `link`, `resolve`, `memberOf` and `constantOf`.
import { limitGap } from "../../base/budget";
import { distinctBy } from "../../base/collections";
import type { Gap } from "../../base/gap";
import { linkingLimits, linkingThresholds } from "../../base/limits/linking";
import { sameItems, sameSet } from "../../base/equality";
import type { SourceFile } from "../../base/source";
import type { Expression, Global, Procedure } from "../../model/ir";
import type { Callable, CallQuery, Holder, MemberMeaning, Program, Search } from "../../model/program";
import type { Type } from "../../model/types";
import type { ProgramWorkspace, SourceSearch } from "../language";
import { visitNodes } from "../parsing/ir-nodes";
import { type ClassIn, ClassTable } from "./class-table";
import {
  type Definition,
  type LoweredFile,
  mentionsOf,
  namedClassIn,
  namesIn,
  pathIn,
  spellingOf,
} from "./lowered-file";
import { folderOf } from "../../base/paths";

export function sourceSearchIn(workspace: ProgramWorkspace): SourceSearch {
  return {
    source: (path) => workspace.source(path),
    projectFilesOf: (path) => workspace.projectFilesOf(path),
    sourcesWithIdentifier: (name) =>
      workspace.filesWithIdentifier(name).flatMap((path) => workspace.source(path) ?? []),
  };
}

export abstract class LinkedProgram<File extends LoweredFile> implements Program {
  readonly lowersWholeFiles: boolean = true;
  readonly classes: ClassTable<File>;
  /** The ids that a function names, and an empty one if some of its code is not lowered. */
  private readonly idsIn: (id: string) => ReadonlySet<string>;
  private readonly reachedFrom: (id: string) => readonly Definition[];
  private readonly linked: (id: string) => Procedure | undefined;
  private readonly implementations: (methodId: string, classId: string) => readonly Definition[] | undefined;

  constructor(readonly workspace: ProgramWorkspace) {
    this.classes = new ClassTable(workspace, {
      lower: (source) => this.lower(source),
      basesOf: (declared) => this.basesOf(declared),
    });
    this.idsIn = workspace.memo.keyed((id) => {
      const [procedure, ids] = [this.linked(id), new Set<string>()];
      if (!procedure) return ids;
      visitNodes(procedure, (node) => {
        if (node.kind === "global") ids.add(node.global.id);
        else if (node.kind === "symbol") ids.add(node.path);
        else if (node.kind === "unknown" && node.mentions) ids.add("");
      });
      return ids;
    }, sameSet);
    this.implementations = workspace.memo.keyedByPair((methodId, classId: string) =>
      this.findImplementations(methodId, classId),
    );
    this.reachedFrom = workspace.memo.keyed((id) => this.findReached(id), sameItems);
    this.linked = workspace.memo.keyed((id) => {
      const definition = this.classes.definitionWith(id);
      return definition?.procedure && this.link(definition, definition.procedure);
    });
  }

  /** The functions by which code reaches a member whose name is a string. */
  protected abstract readonly reflectionNames: readonly string[];

  protected abstract lower(source: SourceFile): File;
  protected abstract basesOf(declared: ClassIn<File>): readonly ClassIn<File>[];
  /** Replaces each `symbol` that names something in the workspace. */
  protected abstract link(definition: Definition, procedure: Procedure): Procedure;
  /** The method that an object of that class runs for a call of this one. */
  protected abstract overrideIn(declared: ClassIn<File>, method: Definition): Definition | undefined;
  abstract resolve(query: CallQuery): readonly Callable[];
  abstract memberOf(owner: Type | undefined, name: string): MemberMeaning | undefined;
  abstract constantOf(global: Global): { readonly value: Expression; readonly from: Callable } | undefined;

  /** Whether the language calls the method where no code names it, as for an operator. */
  protected isCalledUnnamed(method: Definition): boolean {
    return method.isConstructor === true;
  }

  classOf(type: Type | undefined): ClassIn<File> | undefined {
    const named = namedClassIn(type);
    return named && this.classes.classWith(spellingOf(named));
  }

  /** A kernel may have a name as common as `transform`. In a large project that means one only in code about OpenCL. */
  mentioning(names: readonly string[]): Search {
    const paths = [...new Set(this.filesNaming(names))];
    const near = paths.filter((path) => this.workspace.speaksOfOpenCl(path));
    return this.naming(names, paths.length - near.length > linkingThresholds.farFiles.most ? near : paths);
  }

  private filesNaming(names: readonly string[]): string[] {
    const { workspace } = this;
    return names.flatMap((name) => [...workspace.filesWithIdentifier(name), ...workspace.filesWithString(name)]);
  }

  private naming(names: readonly string[], paths: readonly string[] = this.filesNaming(names)): Search {
    return this.search(paths, (definition) => {
      const { names: own, strings } = mentionsOf(definition);
      return names.some((name) => own.has(name) || strings.has(name));
    });
  }

  mentions(callable: Callable, name: string): boolean {
    const definition = this.classes.definitionWith(callable.id);
    return definition !== undefined && mentionsOf(definition).names.has(name);
  }

  accessTo({ id }: Callable, member: string): "stores" | "uses" | undefined {
    const reached = this.reachedFrom(id).map(mentionsOf);
    if (reached.some(({ stored }) => stored.has(member))) return "stores";
    return reached.some(({ names }) => names.has(member)) ? "uses" : undefined;
  }

  /** The function, and the methods of its class's relatives that it names, directly or through each other. */
  private findReached(id: string): Definition[] {
    const start = this.classes.definitionWith(id);
    const owner = this.classes.classWith(start?.classId);
    const relatives = owner ? this.classes.relativesOf(owner) : [];
    const reached = new Set(start ? [start] : []);
    for (const definition of reached) {
      const called = [...mentionsOf(definition).names].flatMap((name) =>
        relatives.flatMap(({ methods }) => methods.get(name) ?? []),
      );
      for (const method of called) reached.add(method);
    }
    return [...reached];
  }

  callersOf(callable: Callable): Search {
    const definition = this.classes.definitionWith(callable.id);
    const owner = this.classOf(callable.owner);
    if (!definition || !owner) return this.usersOf(callable.name, callable.family);
    if (!this.isCalledUnnamed(definition)) return this.usersOfMember(callable.name, owner);
    const heirs = [owner, ...this.classes.descendantsOf(owner)];
    const { callables, gap } = this.naming(heirs.map(({ type }) => type.name));
    const constructors = callable.isConstructor ? heirs.flatMap((heir) => heir.constructors) : [];
    const others = [...callables, ...constructors].filter(({ id }) => id !== callable.id);
    return { callables: distinctBy(others, ({ id }) => id), gap };
  }

  writersOf(holder: Holder): Search {
    const name = holder.kind === "global" ? holder.global.name : holder.name;
    const path = holder.kind === "global" ? pathIn(holder.global.id) : undefined;
    if (holder.kind === "global" && path !== undefined) return this.usersOf(name, holder.global.id);
    const owner = holder.kind === "field" ? this.classOf(holder.owner) : undefined;
    if (owner) return this.usersOfMember(name, owner);
    const { filesWithMember } = linkingLimits;
    const isCommon = holder.kind === "field" && this.workspace.filesWithIdentifier(name).length > filesWithMember.most;
    return isCommon ? { callables: [], gap: limitGap(filesWithMember) } : this.naming([name]);
  }

  /** Of the function or global with that id. Its name must lead to it once the user is linked. */
  private usersOf(name: string, id: string): Search {
    const path = pathIn(id) ?? "";
    const paths = [path, ...this.workspace.filesWithIdentifier(name).filter((other) => this.mayUse(other, path))];
    return this.search(paths, (user) => {
      const { names, ofOthers } = mentionsOf(user);
      // A class's static member may also be reached through an object, or through a subclass.
      const isMember = namesIn(id).length > 1;
      return (
        names.has(name) &&
        (isMember || (ofOthers.has(name) && this.idsIn(user.id).has("")) || this.idsIn(user.id).has(id))
      );
    });
  }

  /** One of these is in any file of another folder that uses the file. Undefined if there need be none. */
  protected abstract namesLeadingTo(declaring: string): readonly string[] | undefined;

  private mayUse(user: string, declaring: string): boolean {
    const names = folderOf(user) === folderOf(declaring) ? undefined : this.namesLeadingTo(declaring);
    return names?.some((name) => this.workspace.filesWithIdentifier(name).includes(user)) ?? true;
  }

  private usersOfMember(name: string, owner: ClassIn<File>): Search {
    const { workspace } = this;
    const relatives = this.classes.relativesOf(owner);
    let paths = this.filesNaming([name]);
    if (paths.length > linkingLimits.filesWithMember.most) {
      const near = new Set(relatives.flatMap(({ type }) => workspace.filesWithIdentifier(type.name)));
      paths = paths.filter((path) => near.has(path));
    }
    const isWithin = ({ classId = "" }: Definition): boolean =>
      relatives.some(({ id }) => classId === id || classId.startsWith(`${id}.`));
    return this.search([...relatives.map(({ source }) => source.path), ...paths], (user) => {
      const { names, ofOthers, strings } = mentionsOf(user);
      const isReflected = strings.has(name) && this.reflectionNames.some((one) => names.has(one));
      return isReflected || ofOthers.has(name) || (names.has(name) && isWithin(user));
    });
  }

  private search(paths: readonly string[], isWanted: (definition: Definition) => boolean): Search {
    const { files } = linkingLimits;
    const distinct = [...new Set(paths)];
    let gap = distinct.length > files.most ? limitGap(files) : undefined;
    const callables = distinct.slice(0, files.most).flatMap((path) => {
      const lowered = this.classes.lowered(path);
      if (lowered && "definitions" in lowered) return lowered.definitions.filter(isWanted);
      gap ??= lowered;
      return [];
    });
    return { callables, gap };
  }

  implementationsOf(method: Callable, receiver: Type): readonly Callable[] {
    const declared = this.classOf(receiver);
    return (declared && this.implementations(method.id, declared.id)) ?? [method];
  }

  private findImplementations(methodId: string, classId: string): Definition[] | undefined {
    const [definition, declared] = [this.classes.definitionWith(methodId), this.classes.classWith(classId)];
    if (!definition || !declared) return undefined;
    const all = [declared, ...this.classes.descendantsOf(declared)].map((one) => this.overrideIn(one, definition));
    return [...new Set(all)].flatMap((one) => (one?.procedure ? one : []));
  }

  instancesOf(): readonly Callable[] {
    return [];
  }

  procedureOf({ id, name, place }: Callable): Procedure | Gap {
    return this.linked(id) ?? { cause: "missing-code", reason: `\`${name}\` has no body in the workspace`, place };
  }

  complete(type: Type): Type {
    return (type.kind === "incomplete" && this.classOf(type)?.type) || type;
  }

  classIdOf(type: Type): string | undefined {
    return type.kind === "pointer" ? undefined : this.classOf(type)?.id;
  }

  derivesFrom(type: Type, base: Type): boolean {
    const [declared, id] = [this.classOf(type), this.classOf(base)?.id];
    return declared !== undefined && this.classes.lineageOf(declared).some((one) => one.id === id);
  }

  subclassesOf(type: Type): readonly Type[] {
    const declared = this.classOf(type);
    return declared ? this.classes.descendantsOf(declared).map((one) => one.type) : [];
  }
}
