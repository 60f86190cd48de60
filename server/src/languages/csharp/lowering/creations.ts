// Lowers the expressions that make objects and arrays, and those that test patterns.
import type { Node } from "web-tree-sitter";
import type { Place } from "../../../base/source";
import type { Expression, Statement } from "../../../model/ir";
import type { Type } from "../../../model/types";
import { arrayLiteral, callWithType, intrinsics } from "../../linking/intrinsics";
import { isUnreadTable, partsOf } from "../../parsing/file-tree";
import {
  assign,
  binary,
  call,
  conditional,
  constant,
  declaration,
  evaluate,
  member,
  newArray,
  sequence,
  unreadTable,
  withTemporary,
} from "../../parsing/ir-nodes";
import { listClass } from "../library-types";
import { anyObject, declarable } from "../types";
import { ExpressionLowering } from "./expressions";
import { partOf } from "./types";

/** Of an array, a span or a list. */
function elementOf(type: Type | undefined): Type {
  const argument = type?.kind === "incomplete" ? type.args?.[0] : type?.kind === "pointer" ? type.to : undefined;
  return typeof argument === "object" ? argument : anyObject;
}

export abstract class CreationLowering extends ExpressionLowering {
  protected initializer(node: Node, expected: Type | undefined): Expression {
    return (
      this.deeper(node, () => this.lowerCreation(node, this.placeOf(node), declarable(expected))) ??
      this.expression(node)
    );
  }

  protected lowerCreation(node: Node, place: Place, expected?: Type): Expression | undefined {
    const written = (): Type | undefined =>
      node.childForFieldName("type") ? this.typeOf(node.childForFieldName("type")) : expected;
    switch (node.type) {
      case "object_creation_expression":
      case "implicit_object_creation_expression": {
        const type = written();
        const args = type && this.argumentsOf(partOf(node, "argument_list"));
        const made: Expression | undefined = args && { kind: "construct", type, args, storage: "heap", place };
        const list = partOf(node, "initializer_expression");
        return made && list ? this.initialized(made, partsOf(list), place, type) : made;
      }
      case "with_expression": {
        const [original, ...changes] = partsOf(node);
        return original && this.initialized(this.expression(original), changes, place);
      }
      case "default_expression": {
        const type = written();
        return type ? { kind: "aggregate", type, items: [], storage: "temporary", place } : constant(null, place);
      }
      case "array_creation_expression":
      case "stackalloc_expression":
      case "implicit_array_creation_expression":
      case "implicit_stackalloc_expression":
        return this.lowerArrayCreation(node, place);
      case "initializer_expression":
        return this.lowerItems(node, elementOf(expected), place);
      case "collection_expression": {
        const array = this.lowerItems(node, elementOf(expected), place);
        const isList = expected?.kind === "incomplete" && listClass.test(expected.name);
        return array && isList
          ? { kind: "construct", type: expected, args: [{ value: array }], storage: "heap", place }
          : array;
      }
      default:
        return undefined;
    }
  }

  private lowerArrayCreation(node: Node, place: Place): Expression | undefined {
    const written = node.childForFieldName("type");
    const element = written ? elementOf(this.typeOf(written)) : anyObject;
    const list = partOf(node, "initializer_expression");
    if (list) return this.lowerItems(list, element, place, !written);
    // The lengths are in the first brackets, which are the innermost node.
    const lengths = partsOf(
      written?.descendantsOfType("array_rank_specifier").find((rank) => rank.namedChildCount > 0),
    );
    const [first, ...rest] = lengths.map((length) => this.expression(length));
    const count = first && rest.reduce((left, right) => binary("*", left, right, place), first);
    return count && newArray(element, count, place);
  }

  /** The rows of a rectangular array follow each other. */
  private lowerItems(list: Node, element: Type, place: Place, isInferred: boolean = false): Expression | undefined {
    if (isUnreadTable(list)) return newArray(element, unreadTable(place), place);
    const itemsIn = (node: Node): Node[] =>
      /^(?:initializer_expression|collection_element|expression_element)$/.test(node.type)
        ? this.deeper(node, () => partsOf(node).flatMap(itemsIn))
        : [node];
    const items = partsOf(list).flatMap(itemsIn);
    if (items.some(({ type }) => type === "spread_element")) return undefined;
    const args = items.map((item) => ({ value: this.initializer(item, element) }));
    return isInferred ? callWithType(intrinsics.array, undefined, args, place) : arrayLiteral(element, args, place);
  }

  private initialized(made: Expression, items: readonly Node[], place: Place, type?: Type): Expression {
    const lowerItem = (object: Expression, item: Node): Statement => {
      const [at, parts] = [this.placeOf(item), partsOf(item)];
      const [left, right] = /^(?:assignment_expression|with_initializer)$/.test(item.type) ? parts : [];
      if (left && right) {
        const target =
          left.type === "identifier"
            ? member(object, this.nameOf(left), this.placeOf(left))
            : this.elementOf(object, left, at);
        const isNested = right.type === "initializer_expression";
        return isNested
          ? evaluate(this.deeper(right, () => this.initialized(target, partsOf(right), at)))
          : assign(target, this.expression(right), at);
      }
      const values =
        item.type === "initializer_expression"
          ? parts.map((part) => this.expression(part))
          : [this.initializer(item, elementOf(type))];
      return evaluate(call(member(object, "Add", at), values, at));
    };
    return withTemporary(
      made,
      (object, statements) => {
        statements.push(...items.map((item) => lowerItem(object, item)));
        return object;
      },
      place,
    );
  }

  protected lowerPatternTest(node: Node, place: Place): Expression | undefined {
    if (!/^(?:is|is_pattern|switch)_expression$/.test(node.type)) return undefined;
    const [subject, ...rest] = node.children.filter((part) => !part.isExtra && (part.isNamed || part.type === "this"));
    if (!subject) return undefined;
    const test = (tested: Expression): Expression => {
      if (node.type !== "switch_expression") return this.matches(tested, rest);
      const arms = rest.map(
        (arm) =>
          [this.matches(tested, partsOf(arm).slice(0, -1)), this.expression(partsOf(arm).at(-1) ?? arm)] as const,
      );
      // If no arm matches, it throws.
      const last = arms.pop()?.[1] ?? constant(null, place);
      const chain = (from: number): Expression => {
        const [condition, whenTrue] = arms[from] ?? [];
        if (!condition || !whenTrue) return last;
        return conditional(
          condition,
          whenTrue,
          this.deeper(node, () => chain(from + 1)),
          place,
        );
      };
      return chain(0);
    };
    return withTemporary(this.expression(subject), test, place);
  }

  /** Whether the value fits a pattern, and any `when` after it. */
  protected matches(value: Expression, [pattern, guard]: readonly Node[]): Expression {
    if (!pattern) return constant(1, value.place);
    const [place, parts] = [this.placeOf(pattern), partsOf(pattern)];
    const [first = pattern] = parts;
    const inner = (part: Node | undefined): Expression =>
      this.deeper(pattern, () => this.matches(value, part ? [part] : []));
    const isOf = (written: Node): Expression =>
      callWithType(intrinsics.instanceTest, this.typeOf(written), [{ value }], place);
    if (guard) return binary("&&", inner(pattern), this.expression(partsOf(guard)[0] ?? guard), place);
    switch (pattern.type) {
      case "discard":
        return constant(1, place);
      case "parenthesized_pattern":
        return inner(first);
      case "negated_pattern":
        return { kind: "unary", operator: "!", operand: inner(first), place };
      case "and_pattern":
      case "or_pattern":
        return binary(pattern.type === "or_pattern" ? "||" : "&&", inner(first), inner(parts[1]), place);
      case "constant_pattern":
        // Only the linker can tell a constant's name from a type's.
        return binary("is", value, this.expression(first), place);
      case "relational_pattern":
        return binary(this.textOf(pattern.firstChild), value, this.expression(first), place);
      case "declaration_pattern": {
        const local = this.declare(parts.at(-1) ?? pattern, this.typeOf(first));
        const result = first.type === "implicit_type" ? constant(1, place) : isOf(first);
        return sequence([declaration(local, value, place)], result, place);
      }
      case "type_pattern":
        return isOf(first);
      default:
        return pattern.type.endsWith("_pattern") ? this.unlowered(pattern) : isOf(pattern);
    }
  }
}
