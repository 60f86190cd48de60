import type { Node } from "web-tree-sitter";
import type { Variable } from "../../model/declarations";
import type { Place } from "../../base/source";
import type { BlockStatement, Expression, Statement } from "../../model/syntax";
import { partsOf, variableAt } from "../parsing/tree-reader";
import { JavaExpressionReader } from "./expressions";
import { javaType } from "./types";

export abstract class JavaStatementReader extends JavaExpressionReader {
  /** The parameters and locals in scope, innermost last. */
  protected readonly scopes: Map<string, Variable>[] = [];

  protected abstract readMember(node: Node): void;

  protected inScope<Result>(read: () => Result): Result {
    this.scopes.push(new Map());
    const result = read();
    this.scopes.pop();
    return result;
  }

  /** `declarator` has the name, and perhaps more brackets. */
  protected variableOf(declarator: Node, typeText: string): Variable {
    const name = declarator.childForFieldName("name") ?? declarator;
    const spelling = typeText + this.textOf(declarator.childForFieldName("dimensions"));
    return variableAt(this.textOf(name), this.placeOf(name), javaType(spelling || "var"), spelling);
  }

  protected declare(declarator: Node, typeText: string = this.textOf(declarator.childForFieldName("type"))): Variable {
    const variable = this.variableOf(declarator, typeText);
    this.scopes.at(-1)?.set(variable.name, variable);
    return variable;
  }

  protected parametersOf(list: Node | null): Variable[] {
    return (list?.type === "identifier" ? [list] : partsOf(list)).map((parameter) => {
      const declarator = parameter.type === "spread_parameter" ? partsOf(parameter).at(-1) : undefined;
      if (!declarator) return this.declare(parameter);
      // Its arguments are an array, which the interpreter knows as a pack.
      return this.declare(declarator, `${this.textOf(partsOf(parameter).at(-2))}...`);
    });
  }

  protected block(node: Node, parts: readonly Node[] = partsOf(node)): BlockStatement {
    return this.inScope(() => this.blockOf(node, this.statements(parts)));
  }

  protected readLambda(node: Node, place: Place): Expression {
    return this.inScope(() => {
      const parameters = this.parametersOf(node.childForFieldName("parameters"));
      const written = node.childForFieldName("body") ?? node;
      const body: Statement =
        written.type === "block"
          ? this.block(written)
          : { kind: "jump", jump: "return", value: this.field(node, "body"), place };
      return { kind: "lambda", parameters, body, place };
    });
  }

  protected readStatement(node: Node, place: Place): Statement[] {
    const parts = partsOf(node);
    const [first] = parts;
    switch (node.type) {
      case "block":
        return [this.block(node, parts)];
      case "expression_statement":
        if (first?.type === "switch_expression") return this.statements(parts);
        return parts.map((part) => ({ kind: "expression", expression: this.expression(part), place }));
      case "local_variable_declaration": {
        const typeText = this.textOf(node.childForFieldName("type"));
        return node
          .childrenForFieldName("declarator")
          .map((declarator) => this.declaration(declarator, place, typeText));
      }
      case "resource":
        return node.childForFieldName("name") ? [this.declaration(node, place)] : [];
      case "explicit_constructor_invocation":
        return [this.evaluated(this.other(node))];
      case "if_statement": {
        const condition = this.field(node, "condition");
        const whenTrue = this.nested(node, "consequence");
        const whenFalse = node.childForFieldName("alternative") ? this.nested(node, "alternative") : undefined;
        return [{ kind: "if", condition, whenTrue, whenFalse, place }];
      }
      case "for_statement":
      case "enhanced_for_statement":
      case "while_statement":
      case "do_statement":
        return [this.inScope(() => this.readLoop(node, place))];
      case "switch_expression": {
        const subject = this.field(node, "condition");
        const groups = partsOf(node.childForFieldName("body"));
        const branches = groups.map((group) =>
          this.block(
            group,
            partsOf(group).filter(({ type }) => type !== "switch_label"),
          ),
        );
        return [{ kind: "branches", subject, branches, place }];
      }
      case "try_statement":
      case "try_with_resources_statement":
        return this.inScope(() => this.readTry(node, parts, place));
      case "synchronized_statement":
      case "labeled_statement":
        return this.statements(parts.slice(-1));
      case "return_statement":
        return [{ kind: "jump", jump: "return", value: first && this.expression(first), place }];
      case "throw_statement":
        return [{ kind: "jump", jump: "throw", place }];
      case "break_statement":
      case "continue_statement":
        return [{ kind: "jump", jump: node.type === "break_statement" ? "break" : "continue", place }];
      case "assert_statement":
        return [];
      default:
        if (!node.type.endsWith("_declaration")) return [this.evaluated(this.expression(node))];
        this.readMember(node);
        return [];
    }
  }

  private declaration(declarator: Node, place: Place, typeText?: string): Statement {
    const variable = this.declare(declarator, typeText);
    const value = declarator.childForFieldName("value");
    return {
      kind: "declare",
      variable,
      initializer: value ? this.initializer(value, variable.type) : undefined,
      place,
    };
  }

  private nested(node: Node, field: string): Statement {
    const child = node.childForFieldName(field);
    return this.statements(child ? [child] : [])[0] ?? this.blockOf(node, []);
  }

  private readLoop(node: Node, place: Place): Statement {
    if (node.type === "enhanced_for_statement") {
      const over = this.field(node, "value");
      const setup: Statement[] = [{ kind: "declare", variable: this.declare(node), place }];
      return { kind: "loop", setup, over, body: this.nested(node, "body"), place };
    }
    const setup = this.statements(node.childrenForFieldName("init"));
    const steps = node.childrenForFieldName("update").map((update) => this.expression(update));
    const step: Expression | undefined = steps.length > 0 ? { kind: "group", items: steps, place } : undefined;
    return {
      kind: "loop",
      setup,
      condition: this.optionalField(node, "condition"),
      step,
      body: this.nested(node, "body"),
      place,
    };
  }

  private readTry(node: Node, parts: readonly Node[], place: Place): Statement[] {
    const clauses = (type: string): Statement[] =>
      parts.filter((part) => part.type === type).map((clause) => this.block(clause, partsOf(clause).slice(-1)));
    return [
      ...this.statements(partsOf(node.childForFieldName("resources"))),
      this.nested(node, "body"),
      { kind: "branches", branches: clauses("catch_clause"), place },
      ...clauses("finally_clause"),
    ];
  }
}
