import type { Node } from "web-tree-sitter";
import type { Place } from "../../base/source";
import type { Expression, Item } from "../../model/syntax";
import type { Type } from "../../model/types";
import { withoutAliases } from "../../model/types";
import { literalTextAt } from "../embedded/literals";
import { javaLexicon } from "./lexicon";
import { elementOf, mayBeHandle } from "../../trace/previous/types";
import { TreeReader, partsOf } from "../parsing/tree-reader";
import { javaType } from "./types";

/** A call has the type of the variable that takes its result, which tells the interpreter whether to follow it. */
function typedAs(value: Expression, type: Type | undefined): Expression {
  return value.kind === "call" && mayBeHandle(type) ? { ...value, type } : value;
}

export abstract class JavaExpressionReader extends TreeReader {
  protected abstract readName(name: string, place: Place): Expression;
  protected abstract readFieldAccess(object: Expression, name: string, namePlace: Place, place: Place): Expression;
  protected abstract readLambda(node: Node, place: Place): Expression;
  protected abstract readClassBody(body: Node, name: string): void;

  protected readExpression(node: Node, place: Place): Expression | undefined {
    const operator = (): string => this.textOf(node.childForFieldName("operator"));
    switch (node.type) {
      case "identifier":
        return this.readName(this.textOf(node), place);
      case "this":
      case "super":
        return { kind: "name", name: "this", place };
      case "decimal_integer_literal":
      case "hex_integer_literal": {
        const digits = this.textOf(node).replace(/[_lL]/g, "");
        return /^(?:\d{1,20}|0x[\da-f]{1,20})$/i.test(digits)
          ? { kind: "literal", value: BigInt(digits), place }
          : undefined;
      }
      case "true":
      case "false":
        return { kind: "literal", value: node.type === "true", place };
      case "null_literal":
        return { kind: "literal", value: null, place };
      case "string_literal":
        return { kind: "literal", value: literalTextAt(this.source.text, place.start, javaLexicon), place };
      case "parenthesized_expression": {
        const [inner] = partsOf(node);
        return inner && this.expression(inner);
      }
      case "field_access": {
        const name = node.childForFieldName("field");
        return name
          ? this.readFieldAccess(this.field(node, "object"), this.textOf(name), this.placeOf(name), place)
          : undefined;
      }
      case "array_access":
        return { kind: "index", object: this.field(node, "array"), index: this.field(node, "index"), place };
      case "method_invocation":
        return this.readCall(node, place);
      case "object_creation_expression":
        return this.readConstruction(node, place);
      case "array_creation_expression":
        return this.readArrayCreation(node, place);
      case "cast_expression": {
        const written = node.childForFieldName("type") ?? node;
        const type = javaType(this.textOf(written));
        return { kind: "cast", type, typePlace: this.placeOf(written), operand: this.field(node, "value"), place };
      }
      case "unary_expression":
        return { kind: "unary", operator: operator(), operand: this.field(node, "operand"), place };
      case "update_expression": {
        const [operand] = partsOf(node);
        const isPostfix = operand?.startIndex === place.start;
        const sign = this.source.text.charAt(isPostfix ? place.end - 1 : place.start);
        return operand && { kind: "unary", operator: sign + sign, operand: this.expression(operand), isPostfix, place };
      }
      case "binary_expression":
        return (
          this.readLongSum(node) ?? {
            kind: "binary",
            operator: operator(),
            left: this.field(node, "left"),
            right: this.field(node, "right"),
            place,
          }
        );
      case "assignment_expression": {
        const target = this.field(node, "left");
        const type = target.kind === "index" ? elementOf(target.object.type) : target.type;
        return { kind: "assign", operator: operator(), target, value: typedAs(this.field(node, "right"), type), place };
      }
      case "ternary_expression": {
        const condition = this.field(node, "condition");
        return {
          kind: "conditional",
          condition,
          whenTrue: this.field(node, "consequence"),
          whenFalse: this.field(node, "alternative"),
          place,
        };
      }
      case "lambda_expression":
        return this.readLambda(node, place);
      default:
        return undefined;
    }
  }

  /** A brace list has no type of its own. */
  protected initializer(node: Node, type: Type): Expression {
    const array = withoutAliases(type);
    if (node.type !== "array_initializer" || array.kind !== "array") return typedAs(this.expression(node), type);
    const place = this.placeOf(node);
    if (this.isUnreadTable(node)) return { kind: "construct", form: "new-array", typeName: "", type, args: [], place };
    const items = partsOf(node).map((item) => ({ value: this.initializer(item, array.element) }));
    return { kind: "list", items, type, place };
  }

  protected argumentsOf(node: Node): Item[] {
    return partsOf(node.childForFieldName("arguments")).map((argument) => ({ value: this.expression(argument) }));
  }

  private readCall(node: Node, place: Place): Expression | undefined {
    const written = node.childForFieldName("name");
    if (!written) return undefined;
    const [name, namePlace] = [this.textOf(written), this.placeOf(written)];
    const object = this.optionalField(node, "object");
    const callee: Expression = object
      ? { kind: "member", object, name, namePlace, isArrow: false, place: { ...place, end: namePlace.end } }
      : { kind: "name", name, place: namePlace };
    return { kind: "call", callee, args: this.argumentsOf(node), place };
  }

  private readConstruction(node: Node, place: Place): Expression {
    const typeName = this.textOf(node.childForFieldName("type")).replace(/<[^]*/, "");
    const body = partsOf(node).find((part) => part.type === "class_body");
    if (body) this.readClassBody(body, `${typeName}$${place.start}`);
    return { kind: "construct", form: "new", typeName, args: this.argumentsOf(node), place };
  }

  private readArrayCreation(node: Node, place: Place): Expression {
    const dimensions = node.childrenForFieldName("dimensions");
    const brackets = dimensions.map((part) => (part.type === "dimensions" ? this.textOf(part) : "[]"));
    const type = javaType(this.textOf(node.childForFieldName("type")) + brackets.join(""));
    const list = node.childForFieldName("value");
    if (list) return { ...this.initializer(list, type), place };
    const args = partsOf(dimensions[0]).map((length) => ({ value: this.expression(length) }));
    return { kind: "construct", form: "new-array", typeName: "", type, args, place };
  }
}
