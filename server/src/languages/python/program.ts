// Python's host code as a `Program`. Members and methods are looked up in the class's lineage, and nothing is typed.
import { nameOf, folderOf } from "../../base/paths";
import type { SourceFile } from "../../base/source";
import type { Expression, Global, Procedure } from "../../model/ir";
import type { Callable, CallQuery, Holder, MemberMeaning, Search } from "../../model/program";
import type { Type } from "../../model/types";
import { LinkedProgram } from "../linking/linked-program";
import { type Definition, mentionsOf, pathIn } from "../linking/lowered-file";
import { visitNodes } from "../parsing/ir-nodes";
import { baseMember, intrinsics, tupleType } from "./builtin-types";
import { changesArguments, decorated } from "./decorators";
import { classAttribute, inheritedConstructor, PythonLinker } from "./linker";
import type { PythonClass, PythonDefinition, PythonModule } from "./module";
import { ModuleSearch } from "./module-search";
import { namedType } from "./scalars";
import { pythonTypes } from "./structs/records";
import { linkingLimits } from "../../base/limits/linking";

const operatorMethods: Readonly<Record<string, string>> = { "()": "__call__", "[]": "__getitem__" };

/** Calls that give the same value each time, and one that cannot change. */
const pureFunction = /^(?:numpy\.dtype|collections\.namedtuple|os\.path\.\w+|str|len)$/;

function declares({ members, methods }: PythonClass, name: string): boolean {
  return members.has(name) || methods.has(name);
}

export class PythonProgram extends LinkedProgram<PythonModule> {
  private readonly modules: ModuleSearch = new ModuleSearch(this.workspace, this.classes);
  private readonly constants: (id: string) => Expression | undefined = this.workspace.memo.keyed((id) =>
    this.constantWith(id),
  );

  private readonly libraryBases: (id: string) => string | undefined = this.workspace.memo.keyed((id) => {
    const declared = this.classes.classWith(id);
    return declared && this.linkerIn(declared.source).libraryBaseOf(declared);
  });

  protected readonly reflectionNames: readonly string[] = ["getattr", "setattr", "__setattr__"];

  protected lower(source: SourceFile): PythonModule {
    return pythonTypes(source).module;
  }

  private linkerIn(source: SourceFile, definition?: Definition): PythonLinker {
    return new PythonLinker(this.classes, this.modules, this.lower(source), definition);
  }

  protected basesOf({ baseExpressions, source }: PythonClass): PythonClass[] {
    const linker = this.linkerIn(source);
    return baseExpressions.flatMap((base) => linker.classNamedBy(base) ?? []);
  }

  protected link(definition: Definition, procedure: Procedure): Procedure {
    const owner = this.classes.classWith(definition.classId);
    const base = owner?.defaultConstructor === definition ? this.libraryBases(owner.id) : undefined;
    if (base) return inheritedConstructor(base, definition.place);
    const linker = this.linkerIn(definition.place.source, definition);
    const decorators = (definition as PythonDefinition).decorators
      .map((decorator) => linker.link(decorator))
      .filter((decorator) => {
        const named = decorator.kind === "call" ? decorator.callee : decorator;
        const code = named.kind === "symbol" ? this.classes.definitionWith(named.path)?.procedure : undefined;
        return code !== undefined && changesArguments(code);
      });
    const linked = linker.linkFunction(procedure, definition as PythonDefinition);
    return decorators.length > 0 ? decorated(linked, decorators, definition.owner !== undefined) : linked;
  }

  protected overrideIn(declared: PythonClass, { name }: Definition): Definition | undefined {
    const member = this.classes.inherited(declared, ({ members }) => members.get(name));
    return this.methodOf(declared, name) ?? (member?.kind === "getter" ? member.callable : undefined);
  }

  protected override isCalledUnnamed(method: Definition): boolean {
    return super.isCalledUnnamed(method) || /^__\w+__$/.test(method.name);
  }

  /** The module, or a package above it that may hand the name on. */
  protected namesLeadingTo(declaring: string): string[] {
    return [declaring.replace(/\.\w+$/, ""), folderOf(declaring), folderOf(folderOf(declaring))].map(nameOf);
  }

  private methodOf(declared: PythonClass, name: string): Definition | undefined {
    return this.classes.inherited(declared, ({ methods }) => methods.get(name)?.[0]);
  }

  private initializerOf(declared: PythonClass): Definition {
    return this.classes.inherited(declared, ({ constructors }) => constructors[0]) ?? declared.defaultConstructor;
  }

  /** Whichever class declares it, it makes an object of this one. */
  private constructorOf(declared: PythonClass): Definition[] {
    return [{ ...this.initializerOf(declared), owner: declared.type }];
  }

  /** Whether a base class from PyOpenCL answers for that member. */
  inheritsFromLibrary(owner: Type, name: string): boolean {
    const declared = this.classOf(owner);
    return (
      declared !== undefined &&
      this.libraryBases(declared.id) !== undefined &&
      !this.classes.lineageOf(declared).some((one) => declares(one, name))
    );
  }

  /** The one class about OpenCL that has such a method, apart from its subclasses. */
  soleOwnerOf(method: string): Type | undefined {
    const paths = this.workspace.filesWithIdentifier(method).filter((path) => this.workspace.speaksOfOpenCl(path));
    const owners = (paths.length > linkingLimits.filesWithMember.most ? [] : paths)
      .flatMap((path) => [...(this.classes.file(path)?.classes.values() ?? [])])
      .filter(({ methods }) => methods.has(method));
    return owners.find((base) => owners.every((one) => this.classes.lineageOf(one).includes(base)))?.type;
  }

  /** A constructor makes the object of a base class, and `setattr` may store a member that no code names. */
  override writersOf(holder: Holder): Search {
    const declared = holder.kind === "field" ? this.classOf(holder.owner) : undefined;
    if (holder.kind !== "field" || !declared) return super.writersOf(holder);
    const relatives = this.classes.relativesOf(declared);

    if (holder.name === baseMember) return { callables: [...new Set(relatives.map((one) => this.initializerOf(one)))] };
    const found = super.writersOf(holder);
    if (relatives.some((one) => declares(one, holder.name))) return found;
    const methods = relatives.flatMap((one) => [one.constructors, ...one.methods.values()].flat());
    const setters = methods.filter((method) => mentionsOf(method).names.has("setattr"));
    return { ...found, callables: [...new Set([...found.callables, ...setters])] };
  }

  resolve({ target, args }: CallQuery): readonly Callable[] {
    switch (target.kind) {
      case "function": {
        const declared = this.classes.classWith(target.path);
        return declared ? this.constructorOf(declared) : [this.classes.definitionWith(target.path) ?? []].flat();
      }
      case "constructor": {
        const declared = this.classOf(target.type);
        return declared ? this.constructorOf(declared) : [];
      }
      case "method": {
        const named = this.classes.definitionWith(target.name);
        if (named) return [{ ...named, isVirtual: false }];
        const declared = this.classOf(target.receiver);
        if (!declared) return [];
        // A base class may call a method that only its subclasses have.
        const owners = this.methodOf(declared, target.name) ? [declared] : this.classes.descendantsOf(declared);
        return [...new Set(owners.flatMap((owner) => this.methodOf(owner, target.name) ?? []))];
      }
      case "operator": {
        const declared = this.classOf(args[0]?.type);
        return [(declared && this.methodOf(declared, operatorMethods[target.operator] ?? "")) ?? []].flat();
      }
      case "conversion":
        return [];
    }
  }

  memberOf(owner: Type | undefined, name: string): MemberMeaning | undefined {
    const declared = this.classOf(owner);
    if (!declared) return { kind: "field" };
    const lineage = this.classes.lineageOf(declared);
    if (name.startsWith(classAttribute)) {
      const global = lineage.flatMap(({ attributes }) => attributes.get(name.slice(classAttribute.length)) ?? [])[0];
      return global && "id" in global ? { kind: "global", global } : undefined;
    }
    const meanings = lineage.flatMap(({ members }) => members.get(name) ?? []);
    const stored = meanings.find(({ kind }) => kind === "getter") ?? meanings.find(({ kind }) => kind === "field");
    if (stored ?? meanings[0]) return stored ?? meanings[0];
    if (this.methodOf(declared, name)) return undefined;
    const callable = this.methodOf(declared, "__getattr__");
    return callable ? { kind: "getter", callable, takesName: true } : { kind: "field" };
  }

  constantOf(global: Global): { readonly value: Expression; readonly from: Callable } | undefined {
    const [value, from] = [this.constants(global.id), this.classes.file(pathIn(global.id))?.definitions[0]];
    return value && from && { value, from };
  }

  /** The value of a name that is assigned once, if making it again makes the same thing. */
  private constantWith(id: string, depth: number = 0): Expression | undefined {
    const module = this.classes.file(pathIn(id));
    const variable = module?.globals.get(id);
    const [only, another] = (variable && module?.assignments.get(variable)) ?? [];
    if (!module || !only?.value || another || depth > 4 || module.attributeAssignments.has(`self.${variable?.name}`))
      return undefined;
    const value = this.linkerIn(module.source).link(only.value);
    const isPure = (callee: Expression): boolean => {
      if (callee.kind === "global") return this.constantWith(callee.global.id, depth + 1) !== undefined;
      if (callee.kind !== "symbol") return false;
      return (
        callee.path === intrinsics.declaredType ||
        pureFunction.test(callee.path) ||
        namedType(callee.path) !== undefined
      );
    };
    let isRepeatable = true;
    visitNodes(value, (node) => {
      if (node.kind === "call") {
        const isDisplay = node.callee.kind === "symbol" && node.callee.path === intrinsics.display;
        // An empty list or dict is there to be filled.
        isRepeatable &&= isDisplay
          ? node.args.length > 0 || node.typeArguments?.[0] === tupleType
          : isPure(node.callee);
      } else if (node.kind === "global") isRepeatable &&= this.constantWith(node.global.id, depth + 1) !== undefined;
      else isRepeatable &&= !["construct", "store", "sequence", "local"].includes(node.kind);
    });
    return isRepeatable ? value : undefined;
  }
}
