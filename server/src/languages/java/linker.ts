// Ties a lowered Java method to the workspace: each bare name becomes a member of `this` or of an object around it, a
// static field, or a static method by its class's id. What the workspace does not declare stays a symbol, as written.
import type { Place } from "../../base/source";
import type { CallExpression, Construct, Expression, Member, Procedure, Switch } from "../../model/ir";
import type { ClassTable } from "../linking/class-table";
import { namedClassIn } from "../linking/lowered-file";
import { assign, call, constant, member, rewriteNodes, symbol, withTemporary, type IrNode } from "../parsing/ir-nodes";
import type { ClassSearch } from "./class-search";
import { type JavaClass, type JavaFile, outerField } from "./file";

/** A class around the code, with the expression for its object if the code has one. */
interface Surrounding {
  readonly declared: JavaClass;
  readonly object?: Expression;
}

export class JavaLinker {
  constructor(
    private readonly classes: ClassTable<JavaFile>,
    private readonly search: ClassSearch,
    private readonly file: JavaFile,
    private readonly owner: JavaClass,
    private readonly hasSelf: boolean,
  ) {}

  link<Root extends Expression | Procedure | Switch>(root: Root): Root {
    return rewriteNodes(root, (node) => this.replace(node));
  }

  private replace(node: IrNode): IrNode | undefined {
    switch (node.kind) {
      case "symbol":
        return this.linkName(node.path, node.place);
      case "member":
        return this.linkMember(node);
      case "call":
        return {
          ...node,
          callee: this.linkCallee(node),
          args: node.args.map(({ value }) => ({ value: this.link(value) })),
        };
      case "construct":
        return this.linkConstruction(node);
      case "switch":
        return this.linkSwitch(node);
      default:
        return undefined;
    }
  }

  /** Innermost first. */
  private surroundings(place: Place): Surrounding[] {
    const all: Surrounding[] = [];
    let object: Expression | undefined = this.hasSelf ? { kind: "self", place } : undefined;
    for (
      let declared: JavaClass | undefined = this.owner;
      declared;
      declared = this.classes.classWith(declared.outerId)
    ) {
      all.push({ declared, object });
      object = object && declared.isInner ? member(object, outerField, place) : undefined;
    }
    return all;
  }

  /** The classes that a static import may bring the name from. */
  private importing(name: string): Surrounding[] {
    return this.file.staticImports.flatMap((path) => {
      const names = path.split(".");
      const declared = [name, "*"].includes(names.pop() ?? "") && this.search.qualified(names, this.file);
      return declared ? { declared } : [];
    });
  }

  private fieldIn({ declared, object }: Surrounding, name: string, place: Place): Expression | undefined {
    const meaning = this.classes.inherited(declared, ({ members }) => members.get(name));
    if (meaning?.kind === "global") return { kind: "global", global: meaning.global, place };
    return meaning && object && member(object, name, place);
  }

  private lookUp(
    name: string,
    place: Place,
    find: (around: Surrounding) => Expression | undefined,
  ): Expression | undefined {
    for (const around of [...this.surroundings(place), ...this.importing(name)]) {
      const found = find(around);
      if (found) return found;
    }
    return undefined;
  }

  private linkName(name: string, place: Place): Expression {
    if (name === "super") return { kind: "self", place };
    const field = this.lookUp(name, place, (around) => this.fieldIn(around, name, place));
    if (field) return field;
    const imported = this.file.staticImports.find((path) => path.endsWith(`.${name}`));
    return symbol(this.search.classNamed(name, `${this.owner.id}.`)?.id ?? imported ?? name, place);
  }

  private linkMember(node: Member, isCalled: boolean = false): Expression {
    const { name, place } = node;
    const object = this.link(node.object);
    if (object.kind !== "symbol") return { ...node, object };
    const declared = this.classes.classWith(object.path);
    const path = `${object.path}.${name}`;
    if (!declared)
      return symbol((isCalled ? undefined : this.search.classNamed(path, `${this.owner.id}.`)?.id) ?? path, place);
    if (name === "this") return this.surroundings(place).find((around) => around.declared === declared)?.object ?? node;
    const field = isCalled ? undefined : this.fieldIn({ declared }, name, place);
    return field ?? symbol(this.search.nestedIn(declared, name)?.id ?? path, place);
  }

  private linkCallee({ callee }: CallExpression): Expression {
    if (callee.kind === "symbol") {
      const { path, place } = callee;
      return (
        this.lookUp(path, place, ({ declared, object }) => this.classes.methodNamed(declared, object, path, place)) ??
        callee
      );
    }
    if (callee.kind !== "member") return this.link(callee);
    const isInherited = callee.object.kind === "symbol" && callee.object.path === "super";
    const base = isInherited ? this.classes.lineageOf(this.owner)[1] : undefined;
    // A member that starts with a class's id is that class's method, whatever the object's class.
    if (isInherited)
      return { ...callee, object: this.link(callee.object), name: `${base?.id ?? "super"}.${callee.name}` };
    return this.linkMember(callee, true);
  }

  /** An object of an inner class is told the one around it. */
  private linkConstruction(node: Construct): Expression | undefined {
    const { place } = node;
    const named = node.count ? undefined : namedClassIn(node.type);
    const declared =
      named && (this.classes.classWith(named.within + named.name) ?? this.search.classNamed(named.name, named.within));
    // Only the workspace's constructors matter to `this`, and an interface has none.
    if (node.storage === "base" && !declared?.constructors.length) return constant(null, place);
    if (!declared) return undefined;
    const value = { ...node, type: declared.type, args: node.args.map((one) => ({ value: this.link(one.value) })) };
    const isOuter = (around: Surrounding): boolean =>
      this.classes.lineageOf(around.declared).some(({ id }) => id === declared.outerId);
    const outer =
      declared.isInner && node.storage === "heap" ? this.surroundings(place).find(isOuter)?.object : undefined;
    if (!outer) return value;
    return withTemporary(value, (object, stores) => {
      stores.push(assign(member(object, outerField, place), outer, place));
      return object;
    });
  }

  /** The labels of a `switch` on an enum are bare names from its class, so they are compared by name. */
  private linkSwitch(node: Switch): Switch | undefined {
    const labels = node.cases.flatMap(({ values }) => values);
    const isEnumerator = (label: Expression): boolean => label.kind === "symbol" && this.link(label).kind === "symbol";
    if (!labels.some(isEnumerator)) return undefined;
    const cases = node.cases.map((one) => ({
      ...one,
      values: one.values.map((label) => (label.kind === "symbol" ? constant(label.path, label.place) : label)),
    }));
    return this.link({
      ...node,
      subject: call(member(node.subject, "name", node.place), [], node.subject.place),
      cases,
    });
  }
}
