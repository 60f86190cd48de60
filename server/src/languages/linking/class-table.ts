// The lowered files of a workspace and the hierarchy of their classes. A file is lowered when it is first asked for, and
// subclasses are found through the index, so nothing here reads the whole workspace.
import { limitGap } from "../../base/budget";
import { declarationLimits } from "../../base/limits/declarations";
import { LimitError } from "../../base/limit-error";
import type { Gap } from "../../base/gap";
import { sameItems } from "../../base/equality";
import type { Place, SourceFile } from "../../base/source";
import type { Expression } from "../../model/ir";
import type { ProgramWorkspace } from "../language";
import { member, symbol } from "../parsing/ir-nodes";
import { type ClassDeclaration, type Definition, type LoweredFile, namesIn, pathIn } from "./lowered-file";

export type ClassIn<File extends LoweredFile> =
  File["classes"] extends ReadonlyMap<string, infer Class> ? Class & ClassDeclaration : never;

export interface ClassSyntax<File extends LoweredFile> {
  lower(source: SourceFile): File;
  /** Those that the workspace declares, in the order in which members are looked up. */
  basesOf(declared: ClassIn<File>): readonly ClassIn<File>[];
}

export class ClassTable<File extends LoweredFile> {
  /** The gap says why it could not be lowered. */
  readonly lowered: (path: string) => File | Gap | undefined;
  private readonly classesById: (id: string) => ClassIn<File> | undefined;
  private readonly lineages: (id: string) => readonly ClassIn<File>[];
  private readonly directBases: (id: string) => readonly ClassIn<File>[];
  private readonly directSubclasses: (id: string) => readonly ClassIn<File>[];
  private readonly definitionsIn: (path: string) => ReadonlyMap<string, Definition>;

  constructor(
    private readonly workspace: ProgramWorkspace,
    syntax: ClassSyntax<File>,
  ) {
    const { memo } = workspace;
    this.lowered = memo.keyed((path) => {
      const source = workspace.source(path);
      try {
        return source && syntax.lower(source);
      } catch (error) {
        if (!(error instanceof LimitError) || !source) throw error;
        const gap: Gap = {
          cause: "limit",
          reason: error.message,
          place: error.problem.place ?? { source, start: 0, end: 0 },
        };
        memo.noteGap(gap);
        return gap;
      }
    });
    this.definitionsIn = memo.keyed((path) => new Map(this.file(path)?.definitions.map((one) => [one.id, one])));
    this.classesById = memo.keyed((id) => this.file(pathIn(id))?.classes.get(id) as ClassIn<File> | undefined);
    this.lineages = memo.keyed((id) => this.findLineage(this.classWith(id)), sameItems);
    this.directBases = memo.keyed((id) => {
      const declared = this.classWith(id);
      return declared ? syntax.basesOf(declared) : [];
    }, sameItems);
    this.directSubclasses = memo.keyed((id) => {
      const paths = new Set([pathIn(id) ?? "", ...workspace.filesWithIdentifier(namesIn(id).at(-1) ?? "")]);
      const classes = [...paths].flatMap((path) => [...(this.file(path)?.classes.values() ?? [])]) as ClassIn<File>[];
      return classes.filter((one) => this.directBases(one.id).some((base) => base.id === id));
    }, sameItems);
  }

  file(path: string | undefined): File | undefined {
    const lowered = path === undefined ? undefined : this.lowered(path);
    return lowered && "definitions" in lowered ? lowered : undefined;
  }

  classWith(id: string | undefined): ClassIn<File> | undefined {
    return id === undefined ? undefined : this.classesById(id);
  }

  definitionWith(id: string): Definition | undefined {
    const path = pathIn(id);
    return path === undefined ? undefined : this.definitionsIn(path).get(id);
  }

  /** The class and all its ancestors. Each comes before its own bases, and bases keep their order. */
  lineageOf({ id }: ClassIn<File>): readonly ClassIn<File>[] {
    return this.lineages(id);
  }

  private findLineage(declared: ClassIn<File> | undefined): ClassIn<File>[] {
    const { baseClasses } = declarationLimits;
    const [seen, lineage] = [new Set<string>(), [] as ClassIn<File>[]];
    const visit = (one: ClassIn<File>): void => {
      if (seen.has(one.id)) return;
      if (seen.size > baseClasses.most)
        return this.workspace.memo.noteGap(limitGap(baseClasses, { source: one.source, start: 0, end: 0 }));
      seen.add(one.id);
      for (const base of this.directBases(one.id).toReversed()) visit(base);
      lineage.unshift(one);
    };
    if (declared) visit(declared);
    return lineage;
  }

  descendantsOf(declared: ClassIn<File>): ClassIn<File>[] {
    const found = new Map([[declared.id, declared]]);
    for (const { id } of found.values()) for (const one of this.directSubclasses(id)) found.set(one.id, one);
    return [...found.values()].slice(1);
  }

  /** The classes whose methods may run on an object of that class or of a subclass. */
  relativesOf(declared: ClassIn<File>): ClassIn<File>[] {
    return [...new Set([declared, ...this.descendantsOf(declared)].flatMap((one) => this.lineageOf(one)))];
  }

  /** A bare name as a method of the class: the object's if there is one and the method needs it, or else a static one. */
  methodNamed(
    declared: ClassIn<File>,
    object: Expression | undefined,
    name: string,
    place: Place,
  ): Expression | undefined {
    const methods = this.lineageOf(declared).flatMap((one) => one.methods.get(name) ?? []);
    if (methods.length === 0) return undefined;
    return object && methods.some(({ owner }) => owner)
      ? member(object, name, place)
      : symbol(`${declared.id}.${name}`, place);
  }

  /** What `pick` finds first in the class's lineage. */
  inherited<Found>(declared: ClassIn<File>, pick: (one: ClassIn<File>) => Found | undefined): Found | undefined {
    for (const one of this.lineageOf(declared)) {
      const found = pick(one);
      if (found !== undefined) return found;
    }
    return undefined;
  }
}
