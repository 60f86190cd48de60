// The `Program` of a language in which all code belongs to classes, and methods are overloaded by their parameters.
import type { Expression, Global } from "../../model/ir";
import type { Callable } from "../../model/program";
import type { ClassIn } from "./class-table";
import { LinkedProgram } from "./linked-program";
import { type Definition, type LoweredFile, pathIn } from "./lowered-file";
import { haveSameParameters } from "./methods";
import type { StaticClass } from "./open-class";

export abstract class ClassProgram<File extends LoweredFile<StaticClass>> extends LinkedProgram<File> {
  private readonly constants: (id: string) => Expression | undefined = this.workspace.memo.keyed((id) => {
    const { owner, name } = this.split(id);
    const value = (owner as StaticClass | undefined)?.constants.get(name);
    return owner && value && this.linkConstant(owner, value);
  });

  private readonly methods: (classId: string, name: string) => readonly Definition[] = this.workspace.memo.keyedByPair(
    (classId, name: string) => {
      const declared = this.classes.classWith(classId);
      const all = declared ? this.classes.lineageOf(declared).flatMap(({ methods }) => methods.get(name) ?? []) : [];
      const isHidden = (one: Definition, index: number): boolean =>
        all.slice(0, index).some((nearer) => nearer.classId !== one.classId && haveSameParameters(nearer, one));
      return all.filter((one, index) => !isHidden(one, index));
    },
  );

  protected abstract linkConstant(owner: ClassIn<File>, value: Expression): Expression;

  protected overrideIn(declared: ClassIn<File>, method: Definition): Definition | undefined {
    return this.methodsOf(declared, method.name).find((one) => haveSameParameters(one, method));
  }

  /** Without those that are overridden. */
  protected methodsOf({ id }: ClassIn<File>, name: string): readonly Definition[] {
    return this.methods(id, name);
  }

  /** A member's id or path, as its class and its name. */
  protected split(path: string): { readonly owner?: ClassIn<File>; readonly name: string } {
    const dot = path.lastIndexOf(".");
    return {
      owner: pathIn(path) === undefined ? undefined : this.classes.classWith(path.slice(0, dot)),
      name: path.slice(dot + 1),
    };
  }

  constantOf(global: Global): { readonly value: Expression; readonly from: Callable } | undefined {
    const { owner } = this.split(global.id);
    const from = this.classes.file(pathIn(global.id))?.definitions.findLast(({ classId }) => classId === owner?.id);
    const value = this.constants(global.id);
    return value && from && { value, from };
  }
}
