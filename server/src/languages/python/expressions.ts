import type { Node } from "web-tree-sitter";
import type { Place } from "../../base/source";
import type { Expression, Item, NameExpression } from "../../model/syntax";
import { literalTextAt } from "../embedded/literals";
import { pythonLexicon } from "./lexicon";
import { TreeReader, partsOf } from "../parsing/tree-reader";
import { pythonFloat } from "./scalars";

const operators: Readonly<Record<string, string>> = { is: "==", "is not": "!=" };

/** `[a, *b]` is `[a] + b`. */
function withoutStars(items: readonly Item[], place: Place): Expression {
  const stars = items.flatMap(({ value }, index) => (value.kind === "unary" && value.operator === "..." ? index : []));
  if (stars.length > 16) return { kind: "other", mentions: [], place };
  let sum: Expression = { kind: "list", items: items.slice(0, stars[0]), place };
  for (const [index, star] of stars.entries()) {
    const starred = items[star]?.value;
    const after: Expression = { kind: "list", items: items.slice(star + 1, stars[index + 1]), place: { ...place } };
    for (const right of [starred?.kind === "unary" ? starred.operand : after, after]) {
      sum = { kind: "binary", operator: "+", left: sum, right, place };
    }
  }
  return sum;
}

export abstract class PythonExpressionReader extends TreeReader {
  protected abstract nameAt(node: Node): NameExpression;
  protected abstract assign(target: Node, value: Expression, place: Place): Expression;
  protected abstract noteChange(changed: Expression, place: Place): void;

  protected readExpression(node: Node, place: Place): Expression | undefined {
    const text = (): string => this.textOf(node).replaceAll("_", "");
    switch (node.type) {
      case "identifier":
        return this.nameAt(node);
      case "integer":
        return /^(?:\d{1,20}|0x[\da-f]{1,20}|0o[0-7]{1,30}|0b[01]{1,64})$/i.test(text())
          ? { kind: "literal", value: BigInt(text()), place }
          : undefined;
      case "float":
        return /j$/i.test(text()) ? undefined : { kind: "literal", value: Number(text()), type: pythonFloat, place };
      case "true":
      case "false":
        return { kind: "literal", value: node.type === "true", place };
      case "none":
        return { kind: "literal", value: null, place };
      case "string":
      case "concatenated_string":
        return this.readString(node.type === "string" ? [node] : partsOf(node), place);
      case "parenthesized_expression":
      case "await": {
        const [inner] = partsOf(node);
        return inner && this.expression(inner);
      }
      case "list":
      case "tuple":
      case "expression_list":
        return this.isUnreadTable(node)
          ? { kind: "other", mentions: [], place }
          : withoutStars(this.items(node), place);
      case "dictionary":
        return { kind: "list", items: this.items(node), place };
      case "attribute":
        return this.readAttribute(node, place);
      case "subscript":
        return this.readSubscript(node, place);
      case "call":
        return this.readCall(node, place);
      case "unary_operator":
      case "not_operator": {
        const operator = node.type === "not_operator" ? "!" : this.textOf(node.childForFieldName("operator"));
        return { kind: "unary", operator, operand: this.field(node, "argument"), place };
      }
      case "binary_operator":
        return this.readLongSum(node) ?? this.readBinary(node, place);
      case "boolean_operator":
      case "comparison_operator":
        return this.readBinary(node, place);
      case "conditional_expression": {
        const [whenTrue, condition, whenFalse] = partsOf(node).map((part) => this.expression(part));
        return whenTrue && condition && whenFalse && { kind: "conditional", condition, whenTrue, whenFalse, place };
      }
      case "assignment":
      case "named_expression": {
        const isWalrus = node.type === "named_expression";
        const target = node.childForFieldName(isWalrus ? "name" : "left");
        const value = this.optionalField(node, isWalrus ? "value" : "right");
        return target && value ? this.assign(target, value, place) : { kind: "literal", value: null, place };
      }
      case "augmented_assignment": {
        const target = this.field(node, "left");
        this.noteChange(target, place);
        const operator = this.textOf(node.childForFieldName("operator"));
        return { kind: "assign", operator, target, value: this.field(node, "right"), place };
      }
      default:
        return undefined;
    }
  }

  /** A starred item is the unary operator `...`, whatever the number of stars. */
  protected items(node: Node | null): Item[] {
    return partsOf(node).map((part): Item => {
      if (part.type === "pair") return { key: this.field(part, "key"), value: this.field(part, "value") };
      if (part.type === "keyword_argument") {
        return { name: this.textOf(part.childForFieldName("name")), value: this.field(part, "value") };
      }
      const [starred] = part.type.endsWith("_splat") ? partsOf(part) : [];
      if (!starred) return { value: this.expression(part) };
      return {
        value: { kind: "unary", operator: "...", operand: this.expression(starred), place: this.placeOf(part) },
      };
    });
  }

  private readString(parts: readonly Node[], place: Place): Expression {
    const values = parts.map((part) => literalTextAt(this.source.text, part.startIndex, pythonLexicon));
    return { kind: "literal", value: values.join(""), place };
  }

  private readAttribute(node: Node, place: Place): Expression | undefined {
    const name = node.childForFieldName("attribute");
    if (!name) return undefined;
    const object = this.field(node, "object");
    return { kind: "member", object, name: this.textOf(name), namePlace: this.placeOf(name), isArrow: false, place };
  }

  private readSubscript(node: Node, place: Place): Expression {
    const object = this.field(node, "value");
    const indices = node
      .childrenForFieldName("subscript")
      .map((part): Expression =>
        part.type === "slice" ? { kind: "other", mentions: [], place: this.placeOf(part) } : this.expression(part),
      );
    const [only, second] = indices;
    const index: Expression =
      only && !second ? only : { kind: "list", items: indices.map((value) => ({ value })), place };
    return { kind: "index", object, index, place };
  }

  private readCall(node: Node, place: Place): Expression {
    const callee = this.field(node, "function");
    const list = node.childForFieldName("arguments");
    const args = list?.type === "generator_expression" ? [{ value: this.other(list) }] : this.items(list);
    if (
      callee.kind === "member" &&
      /^(?:append|extend|insert|remove|pop|update|sort|reverse|clear)$/.test(callee.name)
    ) {
      this.noteChange(callee.object, place);
    }
    return { kind: "call", callee, args, place };
  }

  private readBinary(node: Node, place: Place): Expression | undefined {
    const [first, second, third] = partsOf(node);
    if (!first || !second || third) return undefined;
    const written = this.source.text
      .slice(first.endIndex, second.startIndex)
      .replace(/#.*|\\/g, "")
      .trim();
    const operator = operators[written] ?? written;
    const [left, right] = [this.expression(first), this.expression(second)];
    if (operator !== "and" && operator !== "or") return { kind: "binary", operator, left, right, place };
    // These give one of their operands, not a truth value.
    const again: Expression = left.kind === "name" ? left : { kind: "other", mentions: [], place };
    const [whenTrue, whenFalse] = operator === "or" ? [again, right] : [right, again];
    return { kind: "conditional", condition: left, whenTrue, whenFalse, place };
  }
}
