// Lowers Java's expressions. A name that is no local stays a `symbol`: whether it is a field, a class or a package
// depends on other files, and is decided by the linker.
import type { Node } from "web-tree-sitter";
import type { Place } from "../../../base/source";
import type { Argument, Expression, Statement } from "../../../model/ir";
import type { Type } from "../../../model/types";
import { literalTextAt } from "../../embedded/literals";
import { arrayLiteral, callWithType, intrinsics } from "../../linking/intrinsics";
import { isUnreadTable, partsOf } from "../../parsing/file-tree";
import {
  call,
  conditional,
  constant,
  declaration,
  element,
  integerConstant,
  newArray,
  symbol,
  unreadTable,
  withTemporary,
} from "../../parsing/ir-nodes";
import { BlockLowering } from "../../parsing/block-lowering";
import { javaLexicon } from "../lexicon";
import { arrayOf, primitiveType, stringType, variableType } from "../types";

export abstract class ExpressionLowering extends BlockLowering {
  /** The scope in which the names of types are looked up. */
  protected abstract readonly scope: string;

  protected abstract lowerLambda(node: Node, place: Place): Expression;
  protected abstract lowerSwitchExpression(node: Node, place: Place): Expression;
  protected abstract lowerConstruction(node: Node, place: Place): Expression;

  protected lowerExpression(node: Node, place: Place): Expression | undefined {
    const operator = (): string => this.textOf(node.childForFieldName("operator"));
    const text = (): string => literalTextAt(this.source.text, place.start, javaLexicon);
    switch (node.type) {
      case "identifier":
        return this.lowerName(node);
      case "this":
        return { kind: "self", place };
      case "super":
        return symbol("super", place);
      case "decimal_integer_literal":
      case "hex_integer_literal":
      case "octal_integer_literal":
      case "binary_integer_literal":
        return this.lowerInteger(this.textOf(node), place);
      case "decimal_floating_point_literal":
      case "hex_floating_point_literal": {
        const digits = this.textOf(node);
        const type = primitiveType(/f$/i.test(digits) ? "float" : "double");
        return { kind: "real", isZero: /^[0.]+[fd]?$/i.test(digits), type, place };
      }
      case "true":
      case "false":
        return constant(Number(node.type === "true"), place, primitiveType("boolean"));
      case "character_literal": {
        const value = text().charCodeAt(0) || 0;
        return constant(value, place, primitiveType("char"));
      }
      case "null_literal":
        return constant(null, place);
      case "string_literal":
        return constant(text(), place, stringType);
      case "class_literal":
        return symbol(this.typeNameOf(partsOf(node)[0]), place);
      case "parenthesized_expression": {
        const [inner] = partsOf(node);
        return inner && this.expression(inner);
      }
      case "field_access":
        return this.lowerFieldAccess(node, place);
      case "method_reference": {
        const [object, name] = [partsOf(node)[0], node.lastChild];
        return object && name?.type === "identifier" ? this.memberOf(this.expression(object), name, place) : undefined;
      }
      case "array_access":
        return element(this.field(node, "array"), this.field(node, "index"), place);
      case "method_invocation":
        return this.lowerCall(node, place);
      case "object_creation_expression":
        return this.lowerConstruction(node, place);
      case "array_creation_expression":
        return this.lowerArrayCreation(node, place);
      case "cast_expression": {
        const [operand, type] = [this.field(node, "value"), this.typeOf(node.childForFieldName("type"))];
        return type ? { kind: "convert", operand, type, place } : operand;
      }
      case "instanceof_expression":
        return this.lowerInstanceTest(node, place);
      case "unary_expression":
        return { kind: "unary", operator: operator(), operand: this.field(node, "operand"), place };
      case "update_expression": {
        const [operand] = partsOf(node);
        const yieldsOldValue = operand?.startIndex === place.start;
        const sign = this.source.text.charAt(yieldsOldValue ? place.end - 1 : place.start);
        const target = operand && this.expression(operand);
        return target && { kind: "store", target, value: constant(1, place), operator: sign, yieldsOldValue, place };
      }
      case "binary_expression":
        return this.lowerBinary(node, operator(), place);
      case "assignment_expression": {
        const [target, value] = [this.field(node, "left"), this.field(node, "right")];
        return { kind: "store", target, value, operator: operator().slice(0, -1) || undefined, place };
      }
      case "ternary_expression": {
        const [condition, whenTrue] = [this.field(node, "condition"), this.field(node, "consequence")];
        return conditional(condition, whenTrue, this.field(node, "alternative"), place);
      }
      case "lambda_expression":
        return this.lowerLambda(node, place);
      case "switch_expression":
        return this.lowerSwitchExpression(node, place);
      default:
        return undefined;
    }
  }

  /** Without type arguments and annotations. */
  protected typeNameOf(node: Node | null | undefined): string {
    if (node?.type === "generic_type") return this.typeNameOf(partsOf(node)[0]);
    if (node?.type === "annotated_type") return this.typeNameOf(partsOf(node).at(-1));
    return this.textOf(node).replace(/<.*>|\s/gs, "");
  }

  /** `brackets` are those after a variable's name. */
  protected typeOf(node: Node | null | undefined, brackets?: Node | null): Type | undefined {
    if (!node) return undefined;
    const written = node.type === "generic_type" ? partsOf(partsOf(node).at(-1)) : undefined;
    const args = written?.map((part) =>
      this.deeper(part, () => (part.type === "wildcard" ? undefined : this.typeOf(part))),
    );
    const isArray = node.type === "array_type";
    const element = isArray
      ? this.typeOf(node.childForFieldName("element"))
      : variableType(this.typeNameOf(node), this.scope, args);
    const dimensions = this.textOf(isArray ? node.childForFieldName("dimensions") : undefined) + this.textOf(brackets);
    return arrayOf(element, dimensions.split("[").length - 1);
  }

  /** A brace list has no type of its own. */
  protected initializer(node: Node, type: Type | undefined): Expression {
    if (node.type !== "array_initializer" || type?.kind !== "pointer") return this.expression(node);
    const place = this.placeOf(node);
    if (isUnreadTable(node)) return newArray(type.to, unreadTable(place), place);
    const items = partsOf(node).map((item) => ({ value: this.deeper(item, () => this.initializer(item, type.to)) }));
    return arrayLiteral(type.to, items, place);
  }

  protected argumentsOf(node: Node): Argument[] {
    return partsOf(node.childForFieldName("arguments")).map((argument) => ({ value: this.expression(argument) }));
  }

  private lowerInteger(text: string, place: Place): Expression {
    const type = primitiveType(/l$/i.test(text) ? "long" : "int");
    const value = Number(text.replace(/[_l]/gi, "").replace(/^0(?=\d)/, "0o"));
    // In the other bases an `int` may set the sign bit.
    return integerConstant(/^0.*[^l]$/i.test(text) ? value | 0 : value, type, place);
  }

  private lowerFieldAccess(node: Node, place: Place): Expression | undefined {
    const [object, name] = [this.field(node, "object"), node.childForFieldName("field")];
    const isLength = this.textOf(name) === "length" && object.kind !== "self";
    if (isLength) return call(symbol(intrinsics.length, place), [object], place);
    return name ? this.memberOf(object, name, place) : undefined;
  }

  private lowerCall(node: Node, place: Place): Expression | undefined {
    const name = node.childForFieldName("name");
    if (!name) return undefined;
    const object = this.optionalField(node, "object");
    const callee = object
      ? this.memberOf(object, name, { ...place, end: name.endIndex })
      : symbol(this.textOf(name), this.placeOf(name));
    return { kind: "call", callee, args: this.argumentsOf(node), place };
  }

  private lowerArrayCreation(node: Node, place: Place): Expression | undefined {
    const dimensions = node.childrenForFieldName("dimensions");
    const depth = dimensions.reduce(
      (sum, part) => sum + (part.type === "dimensions" ? this.textOf(part).split("[").length - 1 : 1),
      0,
    );
    const type = arrayOf(this.typeOf(node.childForFieldName("type")), depth);
    const list = node.childForFieldName("value");
    if (list) return { ...this.initializer(list, type), place };
    const length = partsOf(dimensions[0]).at(-1);
    if (!length || type?.kind !== "pointer") return undefined;
    return newArray(type.to, this.expression(length), place);
  }

  protected instanceTest(value: Expression, written: Node | null | undefined, place: Place): Expression {
    return callWithType(intrinsics.instanceTest, this.typeOf(written), [{ value }], place);
  }

  private lowerInstanceTest(node: Node, place: Place): Expression | undefined {
    const [written, name] = [node.childForFieldName("right"), node.childForFieldName("name")];
    if (!written) return undefined;
    const value = this.field(node, "left");
    if (!name) return this.instanceTest(value, written, place);
    const test = (tested: Expression, statements: Statement[]): Expression => {
      statements.push(declaration(this.declare(name, this.typeOf(written)), tested, place));
      return this.instanceTest(tested, written, place);
    };
    return withTemporary(value, test, place);
  }
}
