// Ties a lowered Python function to the workspace: imported names become globals, functions and classes, displays and
// stores in items become calls, and an expression that describes a struct becomes that struct's type.
import type { Place } from "../../base/source";
import type {
  Argument,
  CallExpression,
  Expression,
  If,
  Member,
  Parameter,
  Procedure,
  Statement,
  Store,
} from "../../model/ir";
import { innermostElement, type Type } from "../../model/types";
import type { ClassTable } from "../linking/class-table";
import type { Definition } from "../linking/lowered-file";
import {
  assign,
  block,
  call,
  declaration,
  dottedName,
  evaluate,
  type IrNode,
  member,
  read,
  rewriteNodes,
  sequence,
  symbol,
  unknownValue,
} from "../parsing/ir-nodes";
import { baseMember, dictType, intrinsics, tupleType } from "./builtin-types";
import { variableIn } from "./lowering/scopes";
import { type PythonClass, type PythonDefinition, type PythonModule, qualifiedName } from "./module";
import type { ModuleSearch } from "./module-search";
import { pythonTypes } from "./structs/records";
import type { PythonTypes } from "./structs/types";
import { callWithType } from "../linking/intrinsics";

/** In front of a member's name: the class's attribute, not the object's. */
export const classAttribute: string = "__class__.";

function typeValue(type: Type, place: Place): Expression {
  return callWithType(intrinsics.declaredType, type, [], place);
}

function retyping(array: Expression, dtype: readonly Expression[], place: Place): Statement {
  return assign(array, call(symbol(intrinsics.retyped, place), [array, ...dtype], place), place);
}

function asBaseObject(value: CallExpression): Expression {
  const { place } = value;
  return { kind: "store", target: member({ kind: "self", place }, baseMember, place), value, place };
}

/** The constructor that a class inherits from that one of PyOpenCL's. */
export function inheritedConstructor(base: string, place: Place): Procedure {
  const parameters = (["positional", "named"] as const).map((gathers) => ({ name: gathers, gathers, place }));
  const args = parameters.map((local) => ({ value: read(local), spread: local.gathers }));
  return { parameters, body: evaluate(asBaseObject({ kind: "call", callee: symbol(base, place), args, place })) };
}

/** What is known of an array where `array.dtype == type` holds, or with `!=` where it does not. */
function narrowing(test: Expression, holds: boolean): Statement[] {
  const { place } = test;
  if (test.kind === "unary" && test.operator === "!") return narrowing(test.operand, !holds);
  if (test.kind === "logical" && test.operator === (holds ? "&&" : "||"))
    return [test.left, test.right].flatMap((part) => narrowing(part, holds));
  if (test.kind !== "binary" || test.operator !== (holds ? "==" : "!=")) return [];
  const { left, right } = test;
  if (left.kind !== "member" || left.name !== "dtype" || left.object.kind !== "local") return [];
  const isNamed = right.kind === "symbol" || right.kind === "constant";
  return isNamed
    ? [assign(left.object, call(symbol(intrinsics.narrowed, place), [left.object, right], place), place)]
    : [];
}

function isCallOf(expression: Expression, name: string): expression is CallExpression {
  return expression.kind === "call" && expression.callee.kind === "symbol" && expression.callee.path === name;
}

/** `self.__class__` or `type(self)`. */
function isOwnClass(expression: Expression): boolean {
  if (expression.kind === "member") return expression.name === "__class__" && expression.object.kind === "self";
  return isCallOf(expression, "type") && expression.args[0]?.value.kind === "self";
}

export class PythonLinker {
  private readonly types: PythonTypes;
  private readonly owner: PythonClass | undefined;

  constructor(
    private readonly classes: ClassTable<PythonModule>,
    private readonly modules: ModuleSearch,
    private readonly module: PythonModule,
    definition?: Definition,
  ) {
    this.types = pythonTypes(module.source);
    this.owner = classes.classWith(definition?.classId);
  }

  link<Root extends IrNode | Procedure | Argument>(root: Root): Root {
    return rewriteNodes(root, (node) => this.replace(node));
  }

  /** A parameter that is annotated with a class of the workspace is an object of it. */
  linkFunction(procedure: Procedure, { annotations = [] }: PythonDefinition): Procedure {
    const opening = procedure.parameters.flatMap((local, index) => {
      const [annotation, { place }] = [annotations[index], local];
      const declared = annotation && this.classNamedBy(annotation);
      return declared
        ? assign(read(local), callWithType(intrinsics.annotated, declared.type, [{ value: read(local) }], place), place)
        : [];
    });
    const linked = this.link(procedure);
    return opening.length > 0 ? { ...linked, body: block([...opening, linked.body], linked.body.place) } : linked;
  }

  private replace(node: IrNode): IrNode | undefined {
    switch (node.kind) {
      case "symbol":
      case "member":
        return this.linkName(node) ?? (node.kind === "member" ? this.linkMember(node) : undefined);
      case "call":
        return this.linkCall(node);
      case "aggregate": {
        // `dict` takes the entries of another dict as they are, and so keeps those whose keys are not known.
        const isCopied = ({ spread, value }: Argument): boolean =>
          spread === "named" &&
          !(value.kind === "local" && (value.local as Parameter).gathers && value.place === value.local.place);
        const items = node.items.map((item) =>
          this.link(node.type === dictType && isCopied(item) ? { value: item.value } : item),
        );
        return node.type && callWithType(intrinsics.display, node.type, items, node.place);
      }
      case "store":
        return this.linkStore(node);
      case "if":
        return this.linkIf(node);
      case "evaluate": {
        // A test that stands alone is that of an `assert`.
        const expression = this.link(node.expression);
        const known = narrowing(expression, true);
        return known.length > 0 ? block([{ ...node, expression }, ...known], node.place) : { ...node, expression };
      }
      default:
        return undefined;
    }
  }

  private linkIf(node: If): Statement {
    const condition = this.link(node.condition);
    const arm = (written: Statement | undefined, holds: boolean): Statement | undefined => {
      const [known, linked] = [narrowing(condition, holds), written && this.link(written)];
      return known.length > 0 ? block(linked ? [...known, linked] : known, node.place) : linked;
    };
    return {
      ...node,
      condition,
      whenTrue: arm(node.whenTrue, true) ?? node.whenTrue,
      whenFalse: arm(node.whenFalse, false),
    };
  }

  private linkName(node: Expression): Expression | undefined {
    const path = dottedName(node);
    if (path === undefined) return undefined;
    const meaning = this.modules.meaningOf(path, this.module);
    const { place } = node;
    if (meaning.kind === "library") return symbol(meaning.path, place);
    const rest = [...meaning.rest];
    let head: Expression =
      meaning.kind === "global" ? { kind: "global", global: meaning.global, place } : symbol(meaning.id, place);
    for (let declared = this.classIn(head); declared && rest[0] !== undefined; declared = this.classIn(head)) {
      const attribute = this.attributeOf(declared, rest[0], place);
      if (!attribute) break;
      head = attribute;
      rest.shift();
    }
    const declared = this.classIn(head);
    const struct = declared && pythonTypes(declared.source).typeOf(head);
    const namePlace = node.kind === "member" ? node.namePlace : place;
    return rest.reduce<Expression>(
      (object, name) => ({ ...member(object, name, place), namePlace }),
      struct ? typeValue(struct, place) : head,
    );
  }

  /** Without its inherited attributes, since bases are found this way. */
  classNamedBy(written: Expression): PythonClass | undefined {
    const path = dottedName(written.kind === "element" ? written.object : written);
    const meaning = path === undefined ? undefined : this.modules.meaningOf(path, this.module);
    return meaning?.kind === "definition" ? this.classes.classWith([meaning.id, ...meaning.rest].join(".")) : undefined;
  }

  /** The dotted name of PyOpenCL's class that it derives from. */
  libraryBaseOf(declared: PythonClass): string | undefined {
    return this.classes.inherited(declared, ({ baseExpressions, source }) =>
      baseExpressions
        .map((base) => qualifiedName(pythonTypes(source).module, base))
        .find((name) => name?.startsWith("pyopencl.")),
    );
  }

  private classIn(linked: Expression): PythonClass | undefined {
    return linked.kind === "symbol" ? this.classes.classWith(linked.path) : undefined;
  }

  private attributeOf(declared: PythonClass, name: string, place: Place): Expression | undefined {
    return this.classes.inherited(declared, (one): Expression | undefined => {
      const [method] = name === "__init__" ? one.constructors : (one.methods.get(name) ?? []);
      const id = method?.id ?? this.classes.classWith(`${one.id}.${name}`)?.id;
      if (id !== undefined) return symbol(id, place);
      const global = one.attributes.get(name);
      return global && "id" in global ? { kind: "global", global, place } : undefined;
    });
  }

  private linkMember(node: Member): Expression | undefined {
    if (!isOwnClass(node.object)) return undefined;
    return { ...node, object: { kind: "self", place: node.object.place }, name: classAttribute + node.name };
  }

  /** A store in a property of `self` calls its setter, and one in an array's `dtype` or `shape` changes the array. */
  private linkStore({ target, value, operator, place }: Store): Expression | undefined {
    if (target.kind === "element" && !operator) {
      return call(
        symbol(intrinsics.setItem, place),
        [target.object, target.index, value].map((part) => this.link(part)),
        place,
      );
    }
    if (target.kind !== "member" || operator) return undefined;
    if ((target.name === "dtype" || target.name === "shape") && variableIn(target.object)) {
      const [object, local] = [target.object, { name: "", place }];
      const statements: Statement[] = [
        declaration(local, this.link(value), place),
        retyping(object, target.name === "dtype" ? [read(local)] : [], place),
      ];
      return sequence(statements, { kind: "store", target, value: read(local), place }, place);
    }
    if (target.object.kind !== "self" || !this.owner) return undefined;
    const setter = this.classes.inherited(this.owner, ({ setters }) => setters.get(target.name));
    return setter && call(member(target.object, setter.id, target.namePlace), [this.link(value)], place);
  }

  private linkArguments({ args }: CallExpression): Argument[] {
    return args.map((argument) => {
      const struct = this.types.describedBy(argument.value);
      return struct ? { ...argument, value: typeValue(struct, argument.value.place) } : this.link(argument);
    });
  }

  private linkCall(node: CallExpression): Expression {
    const { place } = node;
    const struct = this.types.resultOf(node);
    if (struct && innermostElement(struct).kind === "record") {
      const value = typeValue(struct, place);
      if (!this.types.matched(node)) return value;
      const text = unknownValue("the struct's text is generated", place);
      return callWithType(intrinsics.display, tupleType, [{ value }, { value: text }], place);
    }
    const args = this.linkArguments(node);
    const inherited = this.inheritedMethod(node.callee);
    if (inherited) return this.callOn({ kind: "self", place }, inherited, { ...node, args });
    const isSuper = node.callee.kind === "member" && isCallOf(node.callee.object, "super");
    if (node.callee.kind === "member" && isSuper && this.owner) {
      const base = node.callee.name === "__init__" ? this.libraryBaseOf(this.owner) : undefined;
      // Any other base class outside the workspace has none of its wrappers.
      const call = { ...node, args, callee: symbol(base ?? `super.${node.callee.name}`, node.callee.place) };
      return base ? asBaseObject(call) : call;
    }
    const callee = this.link(node.callee);
    const method = callee.kind === "symbol" ? this.classes.definitionWith(callee.path) : undefined;
    const [receiver, ...others] = args;
    if (method?.owner && receiver) return this.callOn(receiver.value, method, { ...node, args: others });
    const base = callee.kind === "symbol" ? /^(pyopencl\..*)\.__init__$/.exec(callee.path)?.[1] : undefined;
    if (base && receiver?.value.kind === "self")
      return asBaseObject({ ...node, args: others, callee: symbol(base, callee.place) });
    const result = { ...node, callee, args };
    if (callee.kind !== "member" || callee.name !== "resize" || !variableIn(callee.object)) return result;
    return sequence([retyping(callee.object, [], place)], result, place);
  }

  /** What `super().name` is. */
  private inheritedMethod(callee: Expression): Definition | undefined {
    if (callee.kind !== "member" || !isCallOf(callee.object, "super") || !this.owner) return undefined;
    const bases = this.classes.lineageOf(this.owner).slice(1);
    return bases.flatMap((base) =>
      callee.name === "__init__" ? base.constructors : (base.methods.get(callee.name) ?? []),
    )[0];
  }

  /** A member that is named by a definition's id is that method, whatever the object's class. */
  private callOn(object: Expression, method: Definition, node: CallExpression): Expression {
    const { args, place, callee } = node;
    if (method.isConstructor && method.owner && object.kind === "self") {
      return { kind: "construct", type: method.owner, args, storage: "base", place };
    }
    return { ...node, callee: member(object, method.id, callee.kind === "member" ? callee.namePlace : callee.place) };
  }
}
