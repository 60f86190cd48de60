// Ties a lowered C# method to the workspace. Each bare name becomes a member of `this`, a static member, or a static method
// by its class's id, and each type is resolved with the method's type arguments. Other names stay symbols, as written.
import { remember } from "../../base/collections";
import type { Place } from "../../base/source";
import type { Binary, CallExpression, Construct, Expression, Local, Member, Procedure, Store } from "../../model/ir";
import type { Switch } from "../../model/ir";
import type { MemberMeaning } from "../../model/program";
import type { Type } from "../../model/types";
import type { ClassTable } from "../linking/class-table";
import { callWithType, intrinsics } from "../linking/intrinsics";
import { classType } from "../linking/lowered-file";
import { binary, call, constant, dottedName, type IrNode, member, rewriteNodes, symbol } from "../parsing/ir-nodes";
import type { CSharpClass, CSharpFile, TypeBindings } from "./file";
import type { Resolution } from "./resolution";

import { anyObject, declarable } from "./types";

export interface LinkContext {
  readonly classes: ClassTable<CSharpFile>;
  readonly types: Resolution;
  /** The class that it extends. */
  baseOf(declared: CSharpClass): CSharpClass | undefined;
  memberIn(declared: CSharpClass, name: string): MemberMeaning | undefined;
}

export class CSharpLinker {
  private readonly locals: Map<Local, Local> = new Map();
  private readonly scope: string;

  constructor(
    private readonly context: LinkContext,
    private readonly owner: CSharpClass,
    private readonly hasSelf: boolean,
    private readonly bindings: TypeBindings,
  ) {
    this.scope = `${owner.id}.`;
  }

  link<Root extends IrNode>(root: Root): Root {
    return rewriteNodes(root, (node) => this.replace(node));
  }

  linkProcedure({ parameters, defaults, returns, body }: Procedure): Procedure {
    return {
      parameters: parameters.map((local) => this.local(local)),
      defaults: defaults?.map((value) => value && this.link(value)),
      returns: returns && declarable(this.type(returns)),
      body: this.link(body),
    };
  }

  private type(written: Type): Type {
    return this.context.types.resolve(written, this.bindings);
  }

  private local(local: Local): Local {
    return remember(this.locals, local, () => ({ ...local, type: local.type && declarable(this.type(local.type)) }));
  }

  private replace(node: IrNode): IrNode | undefined {
    switch (node.kind) {
      case "symbol":
        return this.linkName(node.path, node.place);
      case "member":
        return this.linkMember(node);
      case "call":
        return this.linkCall(node);
      case "construct":
        return this.linkConstruction(node);
      case "store":
        return this.linkStore(node);
      case "binary":
        return node.operator === "is" ? this.linkPattern(node) : undefined;
      case "switch":
        return this.linkSwitch(node);
      case "local":
        return { ...node, local: this.local(node.local) };
      case "declare":
        return { ...node, local: this.local(node.local), value: node.value && this.link(node.value) };
      case "each":
        return {
          ...node,
          local: this.local(node.local),
          container: this.link(node.container),
          body: this.link(node.body),
        };
      case "closure":
        return { ...node, procedure: this.linkProcedure(node.procedure) };
      case "sizeof":
        return node.type && { ...node, type: this.type(node.type) };
      case "convert": {
        const [operand, type] = [this.link(node.operand), declarable(this.type(node.type))];
        return type ? { ...node, operand, type } : { ...operand, place: node.place };
      }
      case "aggregate": {
        // It is a `default`.
        const type = declarable(this.type(node.type ?? anyObject));
        return type?.kind === "record" ? { ...node, type } : constant(0, node.place, type);
      }
      default:
        return undefined;
    }
  }

  /** The classes whose members a bare name may mean, innermost first. */
  private surroundings(): CSharpClass[] {
    const { classes, types } = this.context;
    const all: CSharpClass[] = [];
    for (let one: CSharpClass | undefined = this.owner; one; one = classes.classWith(one.outerId)) all.push(one);
    const imported = types.names.usingsIn(this.owner.source.path).filter(({ isStatic }) => isStatic);
    return [
      ...all,
      ...imported.flatMap(({ target }) => (target.kind === "incomplete" && types.names.classOf(target)) || []),
    ];
  }

  private memberIn(declared: CSharpClass, name: string, place: Place, object?: Expression): Expression | undefined {
    const meaning = this.context.memberIn(declared, name);
    if (meaning?.kind === "global") return { kind: "global", global: meaning.global, place };
    if (meaning?.kind === "getter" && !meaning.callable.owner)
      return call(symbol(meaning.callable.family, place), [], place);
    if (meaning) return object && member(object, name, place);
    return this.context.classes.methodNamed(declared, object, name, place);
  }

  private classOrSymbol(path: string, place: Place): Expression {
    const { names } = this.context.types;
    return symbol(names.classNamed(path, undefined, this.scope)?.id ?? names.expanded(path, this.scope), place);
  }

  private linkName(name: string, place: Place): Expression {
    if (name === "base") return { kind: "self", place };
    for (const declared of this.surroundings()) {
      const found = this.memberIn(
        declared,
        name,
        place,
        this.hasSelf && declared === this.owner ? { kind: "self", place } : undefined,
      );
      if (found) return found;
    }
    return this.classOrSymbol(name, place);
  }

  private linkMember(node: Member): Expression {
    const { name, place } = node;
    const object = this.link(node.object);
    if (object.kind !== "symbol") return { ...node, object };
    const declared = this.context.classes.classWith(object.path);
    const found = declared && this.memberIn(declared, name, place);
    return (
      found ??
      (declared
        ? symbol(
            this.context.types.names.classNamed(name, undefined, `${declared.id}.`)?.id ?? `${object.path}.${name}`,
            place,
          )
        : this.classOrSymbol(`${object.path}.${name}`, place))
    );
  }

  private linkCall(node: CallExpression): Expression {
    const { callee: written } = node;
    const args = node.args.map((argument) => ({ ...argument, value: this.link(argument.value) }));
    const linked = { ...node, args, typeArguments: node.typeArguments?.map((type) => this.type(type as Type)) };
    if (written.kind === "symbol" && written.path.startsWith("<")) return linked;
    const callee = this.link(written);
    if (written.kind !== "member") return { ...linked, callee };
    // A member that starts with a class's id is that class's method, whatever the object's class.
    if (dottedName(written.object) === "base" && callee.kind === "member")
      return {
        ...linked,
        callee: { ...callee, name: `${this.context.baseOf(this.owner)?.id ?? "base"}.${callee.name}` },
      };
    return { ...linked, callee: callee.kind === "symbol" ? { ...callee, place: written.namePlace } : callee };
  }

  /** A static property's setter is called here. The interpreter calls the others. */
  private linkStore(node: Store): Expression {
    const { operator, place } = node;
    const [target, right] = [this.link(node.target), this.link(node.value)];
    if (target.kind !== "call") return { ...node, target, value: right };
    return call(target.callee, [operator ? binary(operator, target, right, place) : right], place);
  }

  private linkConstruction(node: Construct): Expression {
    const { place } = node;
    const type = this.type(node.type);
    if (node.count) return { ...node, type: declarable(type) ?? anyObject, count: this.link(node.count) };
    const args = node.args.map((argument) => ({ ...argument, value: this.link(argument.value) }));
    const isClass = type.kind === "pointer" && type.to.kind === "incomplete";
    if (node.storage === "base") {
      const declared = node.type.kind === "incomplete" ? this.context.types.names.classOf(node.type) : undefined;
      if (!declared || declared.keyword === "interface") return constant(null, place);
      return { ...node, type: isClass ? type.to : type, args };
    }
    if (isClass) return { ...node, type: type.to, args };
    // A span or a delegate is made of what it is given.
    const [first, second] = args;
    if (type.kind === "pointer" && first && second)
      return call(
        member(this.link(node.args[0]?.value ?? node), "Slice", place),
        args.length > 2 ? args.slice(1).map(({ value }) => value) : [constant(0, place), second.value],
        place,
      );
    if (first && (type.kind === "pointer" || type === anyObject)) return first.value;
    return { ...node, type, args, storage: "temporary" };
  }

  private typeNamedBy(value: Expression): Type | undefined {
    const name = dottedName(value);
    const linked = name === undefined ? undefined : this.link(value);
    if (name === undefined || linked?.kind !== "symbol") return undefined;
    const type = this.type(classType(name, this.scope));
    // A dotted name that is not known is more likely a library's constant.
    return type.kind === "opaque" && name.includes(".") ? undefined : type;
  }

  private linkPattern(node: Binary): Expression {
    const [left, type] = [this.link(node.left), this.typeNamedBy(node.right)];
    if (type) return callWithType(intrinsics.instanceTest, type, [{ value: left }], node.place);
    return { ...node, operator: "==", left, right: this.link(node.right) };
  }

  /** Where all labels are constants, the value itself is compared, so that each case knows which it is. */
  private linkSwitch(node: Switch): Switch {
    const cases = node.cases.map((one) => ({
      ...one,
      values: one.values.map((value) => this.link(value)),
      body: one.body.map((statement) => this.link(statement)),
    }));
    const isComparison = (label: Expression): label is Binary => label.kind === "binary" && label.operator === "==";
    if (!cases.every(({ values }) => values.every(isComparison)))
      return { ...node, subject: constant(1, node.place), cases };
    const plain = cases.map((one) => ({ ...one, values: one.values.filter(isComparison).map(({ right }) => right) }));
    return { ...node, subject: this.link(node.subject), cases: plain };
  }
}
