// Java's host code as a `Program`.
import { nameOf } from "../../base/paths";
import type { SourceFile } from "../../base/source";
import type { Expression, Procedure } from "../../model/ir";
import type { ArgumentType, Callable, CallQuery, MemberMeaning } from "../../model/program";
import type { Type } from "../../model/types";
import { ClassProgram } from "../linking/class-program";
import { type Definition, namedClassIn } from "../linking/lowered-file";
import { chooseOverloads } from "../linking/methods";
import { ClassSearch } from "./class-search";
import type { JavaClass, JavaFile } from "./file";
import { JavaLinker } from "./linker";
import { lowerJava } from "./lowering/classes";
import { rankOf } from "./overloads";

export class JavaProgram extends ClassProgram<JavaFile> {
  private readonly classSearch: ClassSearch = new ClassSearch(this.workspace, this.classes);

  protected readonly reflectionNames: readonly string[] = [
    "getMethod",
    "getDeclaredMethod",
    "getField",
    "getDeclaredField",
  ];

  protected lower(source: SourceFile): JavaFile {
    return lowerJava(source);
  }

  protected basesOf({ bases }: JavaClass): JavaClass[] {
    return bases.flatMap(({ name, within }) => this.classSearch.baseNamed(name, within) ?? []);
  }

  override classOf(type: Type | undefined): JavaClass | undefined {
    const named = namedClassIn(type);
    return named && (super.classOf(named) ?? this.classSearch.classNamed(named.name, named.within));
  }

  private linkerIn(owner: JavaClass, hasSelf: boolean): JavaLinker {
    return new JavaLinker(this.classes, this.classSearch, lowerJava(owner.source), owner, hasSelf);
  }

  protected linkConstant(owner: JavaClass, value: Expression): Expression {
    return this.linkerIn(owner, false).link(value);
  }

  protected link({ classId, owner }: Definition, procedure: Procedure): Procedure {
    const declared = this.classes.classWith(classId);
    return declared ? this.linkerIn(declared, owner !== undefined).link(procedure) : procedure;
  }

  /** The file's class or a subclass of it. */
  protected namesLeadingTo(declaring: string): string[] {
    const classes = [...(this.classes.file(declaring)?.classes.values() ?? [])];
    const heirs = classes.flatMap((one) => this.classes.descendantsOf(one));
    return [nameOf(declaring).replace(/\.\w+$/, ""), ...heirs.map(({ type }) => type.name)];
  }

  private choose(methods: readonly Definition[], args: readonly ArgumentType[]): Callable[] {
    return chooseOverloads(methods, args, (given, wanted) => rankOf(given, wanted, this));
  }

  resolve({ target, args }: CallQuery): readonly Callable[] {
    if (target.kind === "constructor") return this.choose(this.classOf(target.type)?.constructors ?? [], args);
    if (target.kind !== "function" && target.kind !== "method") return [];
    const { owner, name } = this.split(target.kind === "function" ? target.path : target.name);
    if (owner) return this.choose(this.methodsOf(owner, name), args).map((method) => ({ ...method, isVirtual: false }));
    // A reference to a static method is called through its interface's method.
    const referred = target.kind === "function" ? this.split(target.path.slice(0, -name.length - 1)) : undefined;
    if (referred?.owner) return this.choose(this.methodsOf(referred.owner, referred.name), args);
    const receiver = target.kind === "method" ? this.classOf(target.receiver) : undefined;
    return receiver && target.kind === "method" ? this.choose(this.methodsOf(receiver, target.name), args) : [];
  }

  memberOf(owner: Type | undefined, name: string): MemberMeaning | undefined {
    const declared = this.classOf(owner);
    return declared && this.classes.inherited(declared, ({ members }) => members.get(name));
  }
}
