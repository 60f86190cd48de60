// Lowers C#'s expressions. A name that is no local stays a `symbol`, for the linker. `ref` and `out` are pointers, as in C.
import type { Node } from "web-tree-sitter";
import { holeWord, type Place } from "../../../base/source";
import type { Argument, Expression, Local, Statement } from "../../../model/ir";
import type { Type } from "../../../model/types";
import { literalTextAt } from "../../embedded/literals";
import { callWithType, intrinsics } from "../../linking/intrinsics";
import { partsOf } from "../../parsing/file-tree";
import {
  assign,
  binary,
  call,
  conditional,
  constant,
  declaration,
  element,
  integerConstant,
  member,
  read,
  sequence,
  symbol,
  unknownValue,
  withTemporary,
} from "../../parsing/ir-nodes";
import { sumOf } from "../../parsing/tree-lowering";
import { csharpLexicon } from "../lexicon";
import { builtInType, stringType } from "../types";
import { hasToken, partOf, TypeLowering } from "./types";

function textConstant(value: string, place: Place): Expression {
  return constant(value, place, stringType);
}

/** Of a local, or of what a parameter by `ref` stands for. */
function typeOfVariable(target: Expression): Type | undefined {
  if (target.kind === "local") return target.local.type;
  const pointer = target.kind === "dereference" ? typeOfVariable(target.operand) : undefined;
  return pointer?.kind === "pointer" ? pointer.to : undefined;
}

export abstract class ExpressionLowering extends TypeLowering {
  /** The parameters that are passed by `ref` or `out`. */
  protected readonly byAddress: Set<Local> = new Set();
  protected abstract readonly isInStruct: boolean;

  protected abstract lowerLambda(node: Node, place: Place): Expression;
  /** `expected` is the type that it initialises, which `new()` and a list take for their own. */
  protected abstract initializer(node: Node, expected: Type | undefined): Expression;
  protected abstract lowerCreation(node: Node, place: Place, expected?: Type): Expression | undefined;
  protected abstract lowerPatternTest(node: Node, place: Place): Expression | undefined;
  /** Of a member of the class that is being lowered. */
  protected abstract typeOfMember(name: string): Type | undefined;
  protected abstract sizeOf(type: Type, place: Place): Expression;

  protected lowerName(node: Node): Expression {
    const [name, place] = [this.nameOf(node), this.placeOf(node)];
    const local = this.scopes.findLast((scope) => scope.has(name))?.get(name);
    if (!local) return name === "_" ? read(this.temporary(place)) : symbol(name, place);
    return this.byAddress.has(local) ? { kind: "dereference", operand: read(local, place), place } : read(local, place);
  }

  protected lowerExpression(node: Node, place: Place): Expression | undefined {
    const operator = (): string => this.textOf(node.childForFieldName("operator"));
    const first = (): Expression =>
      this.expression(partsOf(node)[0] ?? node.children.find(({ type }) => type === "this") ?? node);
    switch (node.type) {
      case "identifier":
      case "generic_name":
        return this.lowerName(node);
      case "predefined_type":
      case "alias_qualified_name":
      case "base":
        return symbol(this.dottedNameOf(node), place);
      case "this":
        return this.isInStruct
          ? { kind: "dereference", operand: { kind: "self", place }, place }
          : { kind: "self", place };
      case "interpolated_string_expression":
        return this.lowerInterpolation(node, place);
      case "parenthesized_expression":
      case "checked_expression":
      case "await_expression":
      case "ref_expression":
        return first();
      case "member_access_expression":
      case "qualified_name":
        return this.lowerAccess(node.firstChild, node, place);
      case "conditional_access_expression": {
        const [object = null, access] = [node.firstChild, partsOf(node).at(-1)];
        if (access?.type === "member_binding_expression") return this.lowerAccess(object, access, place);
        return object ? this.elementOf(this.expression(object), access, place) : undefined;
      }
      case "element_access_expression":
        return this.elementOf(this.field(node, "expression"), node.childForFieldName("subscript"), place);
      case "invocation_expression":
        return this.lowerCall(node, place);
      case "cast_expression":
        return this.cast(node.childForFieldName("value"), node.childForFieldName("type"), place);
      case "as_expression":
        return this.cast(node.childForFieldName("left"), node.childForFieldName("right"), place);
      case "sizeof_expression":
        return this.sizeOf(this.typeOf(node.childForFieldName("type")), place);
      case "typeof_expression":
        return callWithType(intrinsics.type, this.typeOf(node.childForFieldName("type")), [], place);
      case "declaration_expression":
        return this.lowerDeclaration(node, place);
      case "prefix_unary_expression":
      case "postfix_unary_expression":
        return this.lowerUnary(node, first(), place);
      case "binary_expression": {
        if (operator() !== "??") return this.lowerBinary(node, operator(), place);
        return withTemporary(this.field(node, "left"), (left) => this.unlessNull(left, this.field(node, "right")));
      }
      case "assignment_expression":
        return this.lowerAssignment(node, operator().slice(0, -1), place);
      case "conditional_expression": {
        const [condition, whenTrue] = [this.field(node, "condition"), this.field(node, "consequence")];
        const whenFalse = this.field(node, "alternative");
        return { kind: "conditional", condition, whenTrue, whenFalse, convertsNumbers: true, place };
      }
      case "throw_expression":
        return sequence([{ kind: "throw", place }], constant(null, place), place);
      case "lambda_expression":
      case "anonymous_method_expression":
        return this.lowerLambda(node, place);
      default:
        return this.lowerLiteral(node, place) ?? this.lowerPatternTest(node, place) ?? this.lowerCreation(node, place);
    }
  }

  /** The grammar also takes the argument `a * b` for the declaration of a pointer. */
  private lowerDeclaration(node: Node, place: Place): Expression {
    const [name, type] = [node.childForFieldName("name") ?? node, node.childForFieldName("type")];
    const factor = type?.type === "pointer_type" && node.previousSibling?.type !== "out" ? type.firstChild : undefined;
    if (!factor) return read(this.declare(name, this.typeOf(type)));
    return binary("*", this.expression(factor), this.lowerName(name), place);
  }

  private unlessNull(value: Expression, fallback: Expression): Expression {
    const { place } = value;
    const condition = binary("!=", value, constant(null, place), place);
    return conditional(condition, value, fallback, place);
  }

  private lowerLiteral(node: Node, place: Place): Expression | undefined {
    if (!node.type.endsWith("_literal")) return undefined;
    const content = (): string => literalTextAt(this.source.text, place.start, csharpLexicon);
    if (node.type.endsWith("string_literal")) return textConstant(content(), place);
    const text = this.textOf(node).replaceAll("_", "").toLowerCase();
    const typed = (value: number, name: string): Expression => constant(value, place, builtInType(name));
    if (node.type === "null_literal") return constant(null, place);
    if (node.type === "boolean_literal") return typed(Number(text === "true"), "bool");
    if (node.type === "character_literal") return typed(content().charCodeAt(0) || 0, "char");
    if (node.type === "real_literal") {
      const type = builtInType({ f: "float", m: "decimal" }[text.slice(-1)] ?? "double");
      return { kind: "real", isZero: parseFloat(text) === 0, type, place };
    }
    // An integer has the first type that holds it, of those that its suffix allows.
    const value = Number(text.replace(/[ul]+$/, ""));
    const isLong = text.includes("l") || value >= 2 ** 32;
    const name = (text.includes("u") || value >= 2 ** (isLong ? 63 : 31) ? "u" : "") + (isLong ? "long" : "int");
    return integerConstant(value, builtInType(name), place);
  }

  private lowerInterpolation(node: Node, place: Place): Expression | undefined {
    const texts = literalTextAt(this.source.text, place.start, csharpLexicon).split(holeWord);
    const holes = partsOf(node).filter(({ type }) => type === "interpolation");
    if (texts.length !== holes.length + 1) return undefined;
    const pieces = texts.flatMap((text, index): Expression[] => {
      const [, value, , ...format] = partsOf(holes[index]);
      const filled = value && (format.length > 0 ? this.unlowered(value) : this.expression(value));
      return [textConstant(text, place), ...(filled ? [filled] : [])];
    });
    // Each hole is added to the text before it, so that no two numbers meet.
    const pairs = texts.flatMap((_, index) => sumOf(pieces.slice(index * 2, index * 2 + 2)) ?? []);
    return sumOf(pairs);
  }

  private cast(
    operand: Node | null | undefined,
    written: Node | null | undefined,
    place: Place,
  ): Expression | undefined {
    return operand
      ? { kind: "convert", operand: this.expression(operand), type: this.typeOf(written), place }
      : undefined;
  }

  private lowerUnary(node: Node, operand: Expression, place: Place): Expression | undefined {
    const isPostfix = node.type === "postfix_unary_expression";
    const operator = this.textOf(isPostfix ? node.lastChild : node.firstChild);
    if (operator === "++" || operator === "--") {
      const value = constant(1, place);
      return { kind: "store", target: operand, value, operator: operator[0], yieldsOldValue: isPostfix, place };
    }
    if (isPostfix) return operand;
    if (operator === "&" || operator === "*")
      return { kind: operator === "&" ? "address" : "dereference", operand, place };
    return operator === "^" ? undefined : { kind: "unary", operator, operand, place };
  }

  private lowerAccess(written: Node | null, access: Node, place: Place): Expression | undefined {
    const nameNode = access.childForFieldName("name");
    if (!written || !nameNode) return undefined;
    const object: Expression = written.type === "this" ? { kind: "self", place } : this.expression(written);
    const name = this.nameOf(nameNode);
    const start = nameNode.startIndex;
    const named = { ...member(object, name, place), namePlace: { ...place, start, end: start + name.length } };
    return name === "Length" && object.kind !== "self" && !this.isTarget(access)
      ? call(symbol(intrinsics.length, place), [object], place)
      : named;
  }

  /** Whether it is called or assigned. */
  private isTarget({ parent, id }: Node): boolean {
    return /^(?:invocation|assignment)_expression$/.test(parent?.type ?? "") && parent?.firstChild?.id === id;
  }

  protected elementOf(array: Expression, list: Node | null | undefined, place: Place): Expression {
    const [only, another] = partsOf(list).flatMap((argument) => partsOf(argument).slice(-1));
    if (only?.type === "range_expression")
      return call(member(array, "Slice", place), [this.unlowered(only), this.unlowered(only)], place);
    const index: Expression = only && !another ? this.expression(only) : unknownValue("an index is not known", place);
    return element(call(symbol(intrinsics.indexed, place), [array], array.place), index, place);
  }

  protected argumentsOf(list: Node | null | undefined): Argument[] {
    return partsOf(list).map((argument) => {
      const name = argument.childForFieldName("name");
      const operand = this.expression(partsOf(argument).at(-1) ?? argument);
      const place = { ...operand.place, start: (name?.nextSibling?.nextSibling ?? argument).startIndex };
      const isAddress = hasToken(argument, "ref") || hasToken(argument, "out");
      return {
        value: isAddress ? { kind: "address", operand, place } : operand,
        name: name ? this.nameOf(name) : undefined,
      };
    });
  }

  private lowerCall(node: Node, place: Place): Expression | undefined {
    const [written, list] = [node.childForFieldName("function"), node.childForFieldName("arguments")];
    const [only, another] = partsOf(list).flatMap(partsOf);
    if (!written) return undefined;
    if (this.textOf(written) === "nameof") return textConstant(this.dottedNameOf(only).split(".").at(-1) ?? "", place);
    // The grammar takes `(Name)(value)` for a call, which the language never does.
    const cast = written.type === "parenthesized_expression" && !another ? partsOf(written)[0] : undefined;
    if (cast && /^(?:identifier|generic_name|member_access_expression)$/.test(cast.type))
      return this.cast(only, cast, place);
    const access = partOf(written, "member_binding_expression") ?? written;
    const typeArguments = this.typeArgumentsOf(access.childForFieldName("name") ?? access);
    if (typeArguments?.[0] && !only && /\bUnsafe\.SizeOf</.test(this.textOf(written)))
      return this.sizeOf(typeArguments[0], place);
    return { kind: "call", callee: this.expression(written), args: this.argumentsOf(list), typeArguments, place };
  }

  private lowerAssignment(node: Node, operator: string, place: Place): Expression | undefined {
    const [left, right] = [node.childForFieldName("left"), node.childForFieldName("right")];
    if (!left || !right) return undefined;
    if (left.type === "tuple_expression") {
      const targets = this.argumentsOf(left).map(({ value }) => value);
      return sequence(this.deconstruct(targets, right), constant(null, place), place);
    }
    const target = this.expression(left);
    const own =
      target.kind === "member" && target.object.kind === "self"
        ? target.name
        : target.kind === "symbol"
          ? target.path
          : "";
    const value = this.initializer(right, typeOfVariable(target) ?? this.typeOfMember(own));
    if (operator === "??") return this.unlessNull(target, { kind: "store", target, value, place });
    return { kind: "store", target, value, operator: operator || undefined, place };
  }

  /** Only a tuple that is written out is taken apart. */
  protected deconstruct(targets: readonly Expression[], tuple: Node): Statement[] {
    const place = this.placeOf(tuple);
    const items = tuple.type === "tuple_expression" ? this.argumentsOf(tuple) : [{ value: this.expression(tuple) }];
    const held = items.map(({ value }) => ({ local: this.temporary(place), value }));
    const stores = targets.map((target, index) => {
      const item = held.length === targets.length ? held[index] : undefined;
      return assign(target, item ? read(item.local) : unknownValue("a tuple is not followed", place), place);
    });
    return [...held.map(({ local, value }) => declaration(local, value)), ...stores];
  }
}
