// Lowers Python's statements, and records each assignment for the reading of dtypes, which runs no code.
import type { Node } from "web-tree-sitter";
import { addTo } from "../../../base/collections";
import { type Place, textAt } from "../../../base/source";
import type { Block, Expression, Statement } from "../../../model/ir";
import { partsOf } from "../../parsing/file-tree";
import {
  assign,
  binary,
  block,
  call,
  constant,
  declaration,
  element,
  evaluate,
  member,
  read,
  sequence,
  symbol,
  unknownValue,
} from "../../parsing/ir-nodes";
import type { Assignment, Naming } from "../module";
import { ExpressionLowering, operatorFor } from "./expressions";

const patternTypes = /^(?:pattern_list|tuple_pattern|list_pattern|tuple|list|expression_list)$/;

/** What the target at that position gets from a value that is unpacked, as far as the text tells. */
function writtenItem(value: Expression, index: number): Expression {
  const { place } = value;
  const isPlain = value.kind === "aggregate" && value.items.every(({ spread, key }) => !spread && !key);
  const written = isPlain ? value.items[index]?.value : undefined;
  return written ?? element(value, constant(index, place), place);
}

/** `object.__dict__[name] = value` sets an attribute. */
function storeOf(target: Expression, value: Expression, place: Place): Expression {
  if (target.kind !== "element" || target.object.kind !== "member" || target.object.name !== "__dict__")
    return { kind: "store", target, value, place };
  return call(symbol("setattr", place), [target.object.object, target.index, value], place);
}

export abstract class StatementLowering extends ExpressionLowering {
  protected readonly attributeAssignments: Map<string, Assignment[]> = new Map();
  protected readonly namings: Naming[] = [];
  protected readonly imports: Map<string, string> = new Map();
  /** Stands for the block that is being lowered. */
  private block: object = {};

  protected abstract lowerDefinition(node: Node): Statement[];
  protected abstract lowerReturn(value: Expression | undefined, place: Place): Statement;
  /** An attribute of `self` is stored in. */
  protected abstract noteAttribute(object: Expression, name: string): void;

  protected body(node: Node): Block {
    const outer = this.block;
    this.block = {};
    const lowered = block(this.statements(partsOf(node)), this.placeOf(node));
    this.block = outer;
    return lowered;
  }

  /** The block that ends a clause. */
  protected clause(node: Node): Block {
    const written = partsOf(node).find(({ type }) => type === "block");
    return written ? this.body(written) : block([], this.placeOf(node));
  }

  protected lowerStatement(node: Node, place: Place): Statement[] {
    const parts = partsOf(node);
    const [first] = parts;
    switch (node.type) {
      case "expression_statement":
      case "assert_statement":
      case "print_statement":
        return parts.filter(({ type }) => type !== "string").map((part) => evaluate(this.expression(part)));
      case "import_statement":
      case "import_from_statement":
        this.bindImports(node);
        return [];
      case "global_statement":
      case "nonlocal_statement":
        for (const part of this.scopes.current.parent ? parts : []) {
          this.scopes.current.outer.set(this.textOf(part), node.type === "global_statement" ? "global" : "nonlocal");
        }
        return [];
      case "pass_statement":
      case "future_import_statement":
      case "type_alias_statement":
        return [];
      case "delete_statement":
        return (first?.type === "expression_list" ? partsOf(first) : parts).flatMap((part) => this.lowerDelete(part));
      case "return_statement":
        return [this.lowerReturn(first && this.expression(first), place)];
      case "raise_statement":
        return [{ kind: "throw", place }];
      case "break_statement":
      case "continue_statement":
        return [{ kind: node.type === "break_statement" ? "break" : "continue", place }];
      case "if_statement":
        return [this.lowerIf([node, ...node.childrenForFieldName("alternative")], place)];
      case "for_statement":
      case "while_statement":
        return this.lowerLoop(node, place);
      case "with_statement":
        return [...partsOf(first).flatMap((item) => this.lowerWith(item)), ...this.statements(partsOf(parts.at(-1)))];
      case "try_statement": {
        const clauses = (prefix: string): Block[] =>
          parts.filter(({ type }) => type.startsWith(prefix)).map((part) => this.clause(part));
        const [body, handlers, otherwise] = [this.clause(node), clauses("except"), clauses("else")];
        return [{ kind: "try", body: block([body, ...otherwise], place), handlers, place }, ...clauses("finally")];
      }
      case "match_statement":
        return this.lowerMatch(node, place);
      case "decorated_definition":
      case "function_definition":
      case "class_definition":
        return this.lowerDefinition(node);
      default:
        return [evaluate(this.unlowered(node))];
    }
  }

  protected lowerAssignment(node: Node, place: Place): Expression | undefined {
    const isWalrus = node.type === "named_expression";
    const left = node.childForFieldName(isWalrus ? "name" : "left");
    const value = this.optionalField(node, isWalrus ? "value" : "right");
    if (!left || !value) return constant(null, place);
    if (node.type === "augmented_assignment") {
      const operator = operatorFor(this.textOf(node.childForFieldName("operator")).slice(0, -1));
      return { kind: "store", target: this.target(left, undefined, place), value, operator, place };
    }
    this.noteNaming(patternTypes.test(left.type) ? partsOf(left)[0] : left, value, place);
    if (!patternTypes.test(left.type)) return storeOf(this.target(left, value, place), value, place);
    const whole = this.temporary(value.place);
    const stores = this.unpack(left, read(whole), value, place);
    const statements = [declaration(whole, value, place), ...stores];
    return sequence(statements, read(whole), place);
  }

  protected storeIn(target: Node, value: Expression, place: Place, written?: Expression): Statement[] {
    if (!patternTypes.test(target.type)) return [assign(this.target(target, written, place), value, place)];
    const whole = this.temporary(value.place);
    return [declaration(whole, value, place), ...this.unpack(target, read(whole), written, place)];
  }

  private unpack(pattern: Node, whole: Expression, written: Expression | undefined, place: Place): Statement[] {
    const parts = partsOf(pattern);
    const star = parts.findIndex(({ type }) => type.startsWith("list_splat"));
    return parts.flatMap((part, position) => {
      const at = this.placeOf(part);
      const fromEnd = position - parts.length;
      const rest = [constant(position, at), constant(fromEnd + 1 || null, at), constant(null, at)];
      const index =
        position === star
          ? call(symbol("slice", at), rest, at)
          : constant(star >= 0 && position > star ? fromEnd : position, at);
      const item = element(whole, index, at);
      const target = position === star ? (partsOf(part)[0] ?? part) : part;
      const value = written && star < 0 ? writtenItem(written, position) : undefined;
      return this.deeper(part, () => this.storeIn(target, item, place, value));
    });
  }

  private target(node: Node, value: Expression | undefined, place: Place): Expression {
    if (node.type === "identifier") this.scopes.bind(this.textOf(node), this.placeOf(node));
    const target = this.expression(node);
    if (target.kind === "element") this.noteChange(target.object, place);
    else this.noteChange(target, place, value);
    if (target.kind === "member") this.noteAttribute(target.object, target.name);
    return target;
  }

  protected noteChange(changed: Expression, place: Place, value?: Expression): void {
    const assignment = { value, place, block: this.block };
    if (changed.kind === "symbol") this.scopes.noteChange(changed, assignment);
    if (changed.kind === "member" && changed.object.kind === "symbol") {
      addTo(this.attributeAssignments, `${textAt(changed.object.place)}.${changed.name}`, assignment);
    }
  }

  private noteNaming(target: Node | undefined, value: Expression, statementPlace: Place): void {
    const name = target?.type === "attribute" ? target.childForFieldName("attribute") : target;
    if (name?.type === "identifier") this.namings.push({ value, place: this.placeOf(name), statementPlace });
  }

  private bindImports(node: Node): void {
    const from = this.textOf(node.childForFieldName("module_name"));
    if (partsOf(node).some(({ type }) => type === "wildcard_import")) this.scopes.starImports.push(from);
    for (const part of node.childrenForFieldName("name")) {
      const alias = this.textOf(part.childForFieldName("alias"));
      const written = this.textOf(alias ? part.childForFieldName("name") : part);
      const name = alias || from ? written : written.replace(/\..*/, "");
      const path = from === "" || from.endsWith(".") ? from + name : `${from}.${name}`;
      // Of `try: import a as x / except ImportError: import b as x`, the first is the usual one.
      this.scopes.bind(alias || name, this.placeOf(part)).imported ??= path;
      this.imports.set(alias || name, path);
    }
  }

  private lowerDelete(node: Node): Statement[] {
    const target = this.expression(node);
    if (target.kind !== "element") return [];
    this.noteChange(target.object, target.place);
    return [evaluate(call(member(target.object, "pop", target.place), [target.index], target.place))];
  }

  private lowerIf([arm, ...others]: readonly Node[], place: Place): Statement {
    if (!arm) return block([], place);
    const condition = this.optionalField(arm, "condition");
    const whenTrue = this.clause(arm);
    if (!condition) return whenTrue;
    const whenFalse = others.length > 0 ? this.deeper(arm, () => this.lowerIf(others, place)) : undefined;
    return { kind: "if", condition, whenTrue, whenFalse, place };
  }

  private lowerLoop(node: Node, place: Place): Statement[] {
    const loop: Statement =
      node.type === "for_statement"
        ? this.lowerEach(node, this.field(node, "right"), () => this.clause(node))
        : { kind: "loop", condition: this.loopCondition(node), body: this.clause(node), place };
    const otherwise = node.childForFieldName("alternative");
    if (!otherwise) return [loop];
    const condition = unknownValue("the loop may end with `break`", place);
    return [loop, { kind: "if", condition, whenTrue: this.clause(otherwise), place }];
  }

  /** The manager itself is bound, as it is for files, queues and mapped memory. */
  private lowerWith(item: Node): Statement[] {
    const node = item.childForFieldName("value") ?? item;
    const [written, alias] = node.type === "as_pattern" ? partsOf(node) : [node];
    const value = this.expression(written ?? node);
    const [target] = partsOf(alias);
    return target ? this.storeIn(target, value, this.placeOf(node), value) : [evaluate(value)];
  }

  /** A case that is one literal is compared. Any other may or may not match, and what it captures is unknown. */
  private lowerMatch(node: Node, place: Place): Statement[] {
    const subject = this.temporary(place);
    const from = ([arm, ...others]: readonly Node[]): Statement | undefined => {
      if (!arm) return undefined;
      const heads = partsOf(arm).filter(({ type }) => type !== "block");
      const [literal] = heads.length === 1 ? partsOf(heads[0]) : [];
      const isLiteral =
        /^(?:string|integer|none)$/.test(literal?.type ?? "") && this.textOf(heads[0]) === this.textOf(literal);
      const unknown = unknownValue("a pattern is not followed", this.placeOf(arm));
      const captures = heads
        .flatMap((head) => head.descendantsOfType("identifier"))
        .filter(
          ({ parent }) =>
            parent?.type !== "dotted_name" || (parent.namedChildCount === 1 && parent.parent?.type !== "class_pattern"),
        )
        .filter((name) => name.startIndex < (arm.childForFieldName("guard")?.startIndex ?? Infinity))
        .flatMap((name) => this.storeIn(name, unknown, unknown.place));
      const whenTrue = block([...captures, this.clause(arm)], place);
      if (heads.length === 1 && this.textOf(heads[0]) === "_") return whenTrue;
      const condition: Expression =
        literal && isLiteral ? binary("==", read(subject), this.expression(literal), place) : unknown;
      return { kind: "if", condition, whenTrue, whenFalse: this.deeper(arm, () => from(others)), place };
    };
    const value = this.field(node, "subject");
    return [declaration(subject, value, place), from(partsOf(node.childForFieldName("body"))) ?? block([], place)];
  }
}
