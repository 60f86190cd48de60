import type { Node } from "web-tree-sitter";
import type { Place } from "../../base/source";
import type { BlockStatement, Expression, Statement } from "../../model/syntax";
import { partsOf } from "../parsing/tree-reader";
import { PythonExpressionReader } from "./expressions";

export abstract class PythonStatementReader extends PythonExpressionReader {
  /** Stands for the block that is being read. */
  protected block: object = {};

  protected abstract target(node: Node, value: Expression | undefined, place: Place): Expression;
  protected abstract noteOuter(name: string): void;
  protected abstract readImport(node: Node): void;
  protected abstract readDefinition(node: Node): Statement[];

  protected body(node: Node): BlockStatement {
    const outer = this.block;
    this.block = {};
    const block = this.blockOf(node, this.statements(partsOf(node)));
    this.block = outer;
    return block;
  }

  /** The block that ends a clause. */
  protected clause(node: Node): BlockStatement {
    const block = partsOf(node).find((part) => part.type === "block");
    return block ? this.body(block) : this.blockOf(node, []);
  }

  protected readStatement(node: Node, place: Place): Statement[] {
    const parts = partsOf(node);
    switch (node.type) {
      case "expression_statement":
      case "assert_statement":
        return parts.map((part) => this.evaluated(this.expression(part)));
      case "import_statement":
      case "import_from_statement":
        this.readImport(node);
        return [];
      case "global_statement":
      case "nonlocal_statement":
        for (const part of parts) this.noteOuter(this.textOf(part));
        return [];
      case "pass_statement":
      case "delete_statement":
        return [];
      case "return_statement":
        return [{ kind: "jump", jump: "return", value: parts[0] && this.expression(parts[0]), place }];
      case "raise_statement":
        return [{ kind: "jump", jump: "throw", place }];
      case "break_statement":
      case "continue_statement":
        return [{ kind: "jump", jump: node.type === "break_statement" ? "break" : "continue", place }];
      case "if_statement":
        return [this.readIf(node, node.childrenForFieldName("alternative"))];
      case "for_statement":
      case "while_statement":
        return this.readLoop(node, place);
      case "with_statement":
        return [...partsOf(parts[0]).map((item) => this.readWithItem(item)), ...this.statements(partsOf(parts.at(-1)))];
      case "try_statement": {
        const body = this.clause(node);
        const branches = parts.filter((part) => part.type.startsWith("except")).map((part) => this.clause(part));
        const after = parts.filter((part) => /^(?:else|finally)/.test(part.type)).map((part) => this.clause(part));
        return [body, { kind: "branches", branches, place }, ...after];
      }
      case "match_statement":
        return [{ kind: "branches", branches: partsOf(parts.at(-1)).map((part) => this.clause(part)), place }];
      case "decorated_definition":
      case "function_definition":
      case "class_definition":
        return this.readDefinition(node);
      default:
        return [this.evaluated(this.other(node))];
    }
  }

  private readIf(node: Node, alternatives: readonly Node[]): Statement {
    const arms = [node, ...alternatives].map((arm) => ({
      condition: this.optionalField(arm, "condition"),
      body: this.clause(arm),
    }));
    const place = this.placeOf(node);
    if (arms.length > 32) return { kind: "branches", branches: arms.map(({ body }) => body), place };
    const chain = arms.reduceRight<Statement | undefined>(
      (whenFalse, { condition, body }) =>
        condition ? { kind: "if", condition, whenTrue: body, whenFalse, place } : body,
      undefined,
    );
    return chain ?? this.blockOf(node, []);
  }

  private readLoop(node: Node, place: Place): Statement[] {
    const left = node.childForFieldName("left");
    const over = this.optionalField(node, "right");
    const item: Expression = { kind: "other", mentions: [], place };
    const setup = left
      ? [
          this.evaluated({
            kind: "assign",
            operator: "=",
            target: this.target(left, undefined, place),
            value: item,
            place,
          }),
        ]
      : [];
    const condition = this.optionalField(node, "condition");
    const loop: Statement = { kind: "loop", setup, condition, over, body: this.clause(node), place };
    const otherwise = node.childForFieldName("alternative");
    return otherwise ? [loop, { kind: "branches", branches: [this.clause(otherwise)], place }] : [loop];
  }

  private readWithItem(item: Node): Statement {
    const node = item.childForFieldName("value") ?? item;
    const [value, alias] = node.type === "as_pattern" ? partsOf(node) : [node];
    const expression = this.expression(value ?? node);
    const [target] = partsOf(alias);
    return this.evaluated(target ? this.assign(target, expression, this.placeOf(node)) : expression);
  }
}
