// Lowers Python's expressions. Lists, tuples and dicts are aggregates, and what has no node of its own in
// the IR becomes a call of the builtin that does the same: a slice, a set, a piece of an f-string.
import type { Node } from "web-tree-sitter";
import { holeWord, type Place, type SourceFile } from "../../../base/source";
import type { Argument, Expression, Statement } from "../../../model/ir";
import type { Type } from "../../../model/types";
import { literalTextAt } from "../../embedded/literals";
import { fileScope } from "../../linking/lowered-file";
import { isUnreadTable, partsOf } from "../../parsing/file-tree";
import {
  assign,
  binary,
  call,
  conditional,
  constant,
  declaration,
  element,
  evaluate,
  integerConstant,
  member,
  read,
  sequence,
  symbol,
  unreadTable,
} from "../../parsing/ir-nodes";
import { sumOf, TreeLowering } from "../../parsing/tree-lowering";
import { dictType, listType, trueDivision, tupleType } from "../builtin-types";
import { pythonLexicon } from "../lexicon";
import { Scopes } from "./scopes";

const operators: Readonly<Record<string, string>> = {
  "/": trueDivision,
  "//": "/",
  is: "==",
  "is not": "!=",
  and: "&&",
  or: "||",
};
const changingMethods = /^(?:append|extend|insert|remove|pop|update|sort|reverse|clear|setdefault)$/;

export function operatorFor(written: string): string {
  return operators[written] ?? written;
}

export function aggregate(type: Type, items: readonly Argument[], place: Place): Expression {
  return { kind: "aggregate", type, items, storage: "heap", place };
}

export abstract class ExpressionLowering extends TreeLowering {
  protected readonly scopes: Scopes;

  constructor(source: SourceFile) {
    super(source);
    this.scopes = new Scopes(fileScope(source));
  }

  /** The statements that store the value in a name, an attribute, an item or a pattern of them. */
  protected abstract storeIn(target: Node, value: Expression, place: Place): Statement[];
  protected abstract lowerAssignment(node: Node, place: Place): Expression | undefined;
  protected abstract lowerLambda(node: Node, place: Place): Expression;
  protected abstract lowerYield(node: Node, place: Place): Expression;
  protected abstract noteChange(changed: Expression, place: Place): void;

  protected lowerName(node: Node): Expression {
    return this.scopes.use(this.textOf(node), this.placeOf(node));
  }

  protected lowerExpression(node: Node, place: Place): Expression | undefined {
    switch (node.type) {
      case "identifier":
        return this.lowerName(node);
      case "integer":
      case "float":
        return this.lowerNumber(node, place);
      case "true":
      case "false":
        return symbol(this.textOf(node), place);
      case "none":
        return constant(null, place);
      case "ellipsis":
        return symbol("Ellipsis", place);
      case "string":
      case "concatenated_string":
        return this.lowerString(node.type === "string" ? [node] : partsOf(node), place);
      case "parenthesized_expression":
      case "await": {
        const [inner] = partsOf(node);
        return inner && this.expression(inner);
      }
      case "list":
      case "tuple":
      case "expression_list":
        if (isUnreadTable(node)) return unreadTable(place);
        return aggregate(node.type === "list" ? listType : tupleType, this.items(node), place);
      case "dictionary":
        return aggregate(dictType, this.items(node), place);
      case "set":
        return call(symbol("set", place), [aggregate(listType, this.items(node), place)], place);
      case "list_comprehension":
      case "generator_expression":
      case "dictionary_comprehension":
        return this.lowerComprehension(node, place);
      case "set_comprehension":
        return call(symbol("set", place), [this.lowerComprehension(node, { ...place })], place);
      case "attribute": {
        const name = node.childForFieldName("attribute");
        return name ? this.memberOf(this.field(node, "object"), name, place) : undefined;
      }
      case "subscript": {
        const object = this.field(node, "value");
        const items = node.childrenForFieldName("subscript").map((part) => ({ value: this.expression(part) }));
        const index = items.length === 1 && items[0] ? items[0].value : aggregate(tupleType, items, { ...place });
        return element(object, index, place);
      }
      case "slice":
        return this.lowerSlice(node, place);
      case "call":
        return this.lowerCall(node, place);
      case "unary_operator":
      case "not_operator": {
        const operator = node.type === "not_operator" ? "!" : this.textOf(node.childForFieldName("operator"));
        return { kind: "unary", operator, operand: this.field(node, "argument"), place };
      }
      case "binary_operator":
      case "boolean_operator":
        return this.lowerBinary(node, operatorFor(this.textOf(node.childForFieldName("operator"))), place);
      case "comparison_operator":
        return this.lowerComparison(node, place);
      case "conditional_expression": {
        const [whenTrue, condition, whenFalse] = partsOf(node).map((part) => this.expression(part));
        return whenTrue && condition && whenFalse && conditional(condition, whenTrue, whenFalse, place);
      }
      case "assignment":
      case "named_expression":
      case "augmented_assignment":
        return this.lowerAssignment(node, place);
      case "lambda":
        return this.lowerLambda(node, place);
      case "yield":
        return this.lowerYield(node, place);
      default:
        return undefined;
    }
  }

  protected items(node: Node | null): Argument[] {
    return partsOf(node).map((part): Argument => {
      if (part.type === "pair") return { key: this.field(part, "key"), value: this.field(part, "value") };
      if (part.type === "keyword_argument") {
        return { name: this.textOf(part.childForFieldName("name")), value: this.field(part, "value") };
      }
      const [starred] = part.type.endsWith("_splat") ? partsOf(part) : [];
      if (!starred) return { value: this.expression(part) };
      return { value: this.expression(starred), spread: part.type === "dictionary_splat" ? "named" : "positional" };
    });
  }

  private lowerNumber(node: Node, place: Place): Expression {
    const digits = this.textOf(node).replaceAll("_", "").replace(/l$/i, "");
    const value = Number(digits);
    if (Number.isNaN(value)) return call(symbol("complex", place), [], place);
    if (node.type === "float") return { kind: "real", isZero: value === 0, place };
    return integerConstant(value, undefined, place);
  }

  /** Each piece of an f-string has the place of the whole, which is where the kernel in it is found. */
  private lowerString(parts: readonly Node[], place: Place): Expression | undefined {
    const text = parts.map((part) => literalTextAt(this.source.text, part.startIndex, pythonLexicon)).join("");
    const pieces = text.split(holeWord);
    if (pieces.length === 1) return constant(text, place);
    const holes = parts.flatMap((part) => partsOf(part).filter(({ type }) => type === "interpolation"));
    const terms = pieces.flatMap((piece, index) => {
      const hole = holes.length === pieces.length - 1 ? holes[index] : undefined;
      if (index === pieces.length - 1) return constant(piece, place);
      const values = hole ? [this.field(hole, "expression")] : [];
      const isPlain = hole?.namedChildCount === 1 && !this.textOf(hole).endsWith("=}");
      const at = hole ? this.placeOf(hole) : place;
      return [constant(piece, place), call(symbol(isPlain ? "str" : "format", at), values, at)];
    });
    const sum = sumOf(terms);
    return sum && { ...sum, place };
  }

  private lowerSlice(node: Node, place: Place): Expression {
    const bounds = [constant(null, place), constant(null, place), constant(null, place)];
    let position = 0;
    for (const part of node.children) {
      if (part.type === ":") position++;
      else if (part.isNamed && !part.isExtra) bounds[position] = this.expression(part);
    }
    return call(symbol("slice", place), bounds, place);
  }

  private lowerCall(node: Node, place: Place): Expression {
    const callee = this.field(node, "function");
    const list = node.childForFieldName("arguments");
    const args = list?.type === "generator_expression" ? [{ value: this.expression(list) }] : this.items(list);
    if (callee.kind === "member" && changingMethods.test(callee.name)) this.noteChange(callee.object, place);
    return { kind: "call", callee, args, place };
  }

  /** `a < b < c` is `a < b and b < c`. */
  private lowerComparison(node: Node, place: Place): Expression | undefined {
    const operands = partsOf(node).map((part) => this.expression(part));
    const tests = node.childrenForFieldName("operators").flatMap(({ type }, index): Expression[] => {
      const [left, right] = [operands[index], operands[index + 1]];
      if (!left || !right) return [];
      const operator = type === "not in" ? "in" : operatorFor(type);
      const test = binary(operator, left, right, place);
      return [type === "not in" ? { kind: "unary", operator: "!", operand: test, place } : test];
    });
    if (tests.length === 0 || tests.length > 8) return undefined;
    return tests.reduce((left, right) => binary("&&", left, right, place));
  }

  /** A generator is run where it is written, and gives a list. */
  private lowerComprehension(node: Node, place: Place): Expression {
    const result = this.temporary(place);
    const [element, ...clauses] = partsOf(node);
    const isDict = node.type === "dictionary_comprehension";
    const add = (item: Node): Statement => {
      const at = this.placeOf(item);
      if (!isDict) return evaluate(call(member(read(result), "append", at), [this.expression(item)], at));
      const target: Expression = { kind: "element", object: read(result), index: this.field(item, "key"), place: at };
      return assign(target, this.field(item, "value"), at);
    };
    const from = (index: number, first?: Expression): Statement => {
      const clause = clauses[index];
      if (!clause) return add(element ?? node);
      const rest = (): Statement => this.deeper(clause, () => from(index + 1));
      if (clause.type === "for_in_clause") return this.lowerEach(clause, first ?? this.field(clause, "right"), rest);
      const condition = this.expression(partsOf(clause)[0] ?? clause);
      return { kind: "if", condition, whenTrue: rest(), place: this.placeOf(clause) };
    };
    // The first container belongs to the scope around: `[x for x in x]`.
    const first = clauses[0] && this.optionalField(clauses[0], "right");
    const loop = this.scopes.within("comprehension", this.scopes.current.prefix, undefined, () => from(0, first));
    const value = aggregate(isDict ? dictType : listType, [], { ...place });
    const statements = [declaration(result, value, place), loop];
    return sequence(statements, read(result), place);
  }

  /** Of a `for` statement or clause. */
  protected lowerEach(node: Node, container: Expression, lowerBody: () => Statement): Statement {
    const place = this.placeOf(node);
    const left = node.childForFieldName("left") ?? node;
    const local = this.temporary(this.placeOf(left));
    const statements = [...this.storeIn(left, read(local), local.place), lowerBody()];
    return { kind: "each", local, container, body: { kind: "block", statements, place }, place };
  }
}
