// Lowers Java's statements.
import type { Node } from "web-tree-sitter";
import type { Place } from "../../../base/source";
import type { Case, Expression, Local, Parameter, Statement } from "../../../model/ir";
import { intrinsics } from "../../linking/intrinsics";
import { partsOf } from "../../parsing/file-tree";
import { assign, block, call, constant, declaration, evaluate, read, sequence, symbol } from "../../parsing/ir-nodes";
import { arrayOf } from "../types";
import { ExpressionLowering } from "./expressions";

export abstract class StatementLowering extends ExpressionLowering {
  /** What the innermost `switch` expression yields. */
  private switchResult: Local | undefined;

  /** A class that is declared among statements. */
  protected abstract lowerLocalClass(node: Node): void;

  /** `declarator` has the name, and perhaps more brackets. */
  private declareVariable(declarator: Node, type: Node | null = declarator.childForFieldName("type")): Local {
    const name = declarator.childForFieldName("name") ?? declarator;
    return this.declare(name, this.typeOf(type, declarator.childForFieldName("dimensions")));
  }

  protected parametersOf(list: Node | null): Parameter[] {
    const written = list?.type === "identifier" ? [list] : partsOf(list);
    return written
      .filter(({ type }) => type !== "receiver_parameter")
      .map((parameter) => {
        if (parameter.type !== "spread_parameter") return this.declareVariable(parameter);
        const [type, declarator] = partsOf(parameter).slice(-2);
        return this.declare(
          declarator?.childForFieldName("name") ?? parameter,
          arrayOf(this.typeOf(type)),
          "positional",
        );
      });
  }

  protected lowerLambda(node: Node, place: Place): Expression {
    return this.inScope(() => {
      const parameters = this.parametersOf(node.childForFieldName("parameters"));
      const written = node.childForFieldName("body");
      const body: Statement =
        written?.type === "block" ? this.block(written) : { kind: "return", value: this.field(node, "body"), place };
      return { kind: "closure", procedure: { parameters, body }, place };
    });
  }

  protected lowerStatement(node: Node, place: Place): Statement[] {
    const parts = partsOf(node);
    const [first] = parts;
    switch (node.type) {
      case "block":
        return [this.block(node, parts)];
      case "expression_statement":
        if (first?.type === "switch_expression") return this.statements(parts);
        return parts.map((part) => ({ kind: "evaluate", expression: this.expression(part), place }));
      case "local_variable_declaration":
        return node
          .childrenForFieldName("declarator")
          .map((one) => this.declaration(one, place, node.childForFieldName("type")));
      case "resource":
        return node.childForFieldName("name") ? [this.declaration(node, place)] : [];
      case "if_statement":
        return [this.lowerIf(node, place)];
      case "for_statement":
      case "enhanced_for_statement":
      case "while_statement":
      case "do_statement":
        return [this.inScope(() => this.lowerLoop(node, place))];
      case "switch_expression":
        return [this.lowerSwitch(node, place)];
      case "try_statement":
      case "try_with_resources_statement":
        return this.inScope(() => this.lowerTry(node, parts, place));
      case "synchronized_statement":
        return this.statements(parts.slice(-1));
      case "labeled_statement":
        return [...this.statements(parts.slice(-1)), { kind: "label", place }];
      case "return_statement":
        return [{ kind: "return", value: first && this.expression(first), place }];
      case "yield_statement":
        return this.yielded(first, this.switchResult, place);
      case "throw_statement":
        return [{ kind: "throw", place }];
      case "break_statement":
      case "continue_statement":
        return [{ kind: first ? "goto" : node.type === "break_statement" ? "break" : "continue", place }];
      case "assert_statement":
        return [];
      default:
        if (!node.type.endsWith("_declaration")) return [evaluate(this.expression(node))];
        this.lowerLocalClass(node);
        return [];
    }
  }

  private declaration(declarator: Node, place: Place, type?: Node | null): Statement {
    const local = this.declareVariable(declarator, type);
    const value = declarator.childForFieldName("value");
    return declaration(local, value ? this.initializer(value, local.type) : undefined, place);
  }

  private lowerLoop(node: Node, place: Place): Statement {
    if (node.type === "enhanced_for_statement") {
      const container = call(symbol(intrinsics.items, place), [this.field(node, "value")], place);
      return { kind: "each", container, local: this.declareVariable(node), body: this.nested(node, "body"), place };
    }
    return this.lowerCountedLoop(node, this.statements(node.childrenForFieldName("init")), place);
  }

  private lowerTry(node: Node, parts: readonly Node[], place: Place): Statement[] {
    const resources = this.statements(partsOf(node.childForFieldName("resources")));
    return this.withClauses(block([...resources, this.nested(node, "body")], place), parts, place);
  }

  protected lowerSwitchExpression(node: Node, place: Place): Expression {
    const outer = this.switchResult;
    const local = (this.switchResult = this.temporary(place));
    const statements: Statement[] = [{ kind: "declare", local, place }, this.lowerSwitch(node, place, local)];
    this.switchResult = outer;
    return sequence(statements, read(local), place);
  }

  private yielded(value: Node | undefined, result: Local | undefined, place: Place): Statement[] {
    const stores = value && result ? [assign(read(result), this.expression(value), place)] : [];
    return [...stores, { kind: "break", place }];
  }

  /** One with type patterns takes the first case whose test is true. */
  private lowerSwitch(node: Node, place: Place, result?: Local): Statement {
    const written = this.field(node, "condition");
    const tested = this.temporary(place);
    let hasPatterns = false;
    const lowerCase = (group: Node): Case => {
      const labels = partsOf(group).filter(({ type }) => type === "switch_label");
      const body: Statement[] = [];
      const values = labels.flatMap(partsOf).map((label) => {
        const [type, name] = label.type === "pattern" ? partsOf(partsOf(label)[0]) : [];
        if (name?.type !== "identifier") return this.expression(label);
        hasPatterns = true;
        body.push(declaration(this.declare(name, this.typeOf(type)), read(tested), place));
        return this.instanceTest(read(tested), type, this.placeOf(label));
      });
      const parts = partsOf(group).filter(({ type }) => type !== "switch_label");
      const isRule = group.type === "switch_rule";
      const value = isRule && result && parts[0]?.type === "expression_statement" ? partsOf(parts[0])[0] : undefined;
      body.push(...(value ? [] : this.statements(parts)), ...(isRule ? this.yielded(value, result, place) : []));
      return { values, isDefault: labels.some((label) => label.children.some(({ type }) => type === "default")), body };
    };
    const cases = this.inScope(() => partsOf(node.childForFieldName("body")).map(lowerCase));
    if (!hasPatterns) return { kind: "switch", subject: written, cases, place };
    return block(
      [declaration(tested, written, place), { kind: "switch", subject: constant(1, place), cases, place }],
      place,
    );
  }
}
