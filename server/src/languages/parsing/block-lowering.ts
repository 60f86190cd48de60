// What the lowerings of languages with C's statements share: the scopes of locals, and the statements whose parts their
// grammars name alike.
import type { Node } from "web-tree-sitter";
import type { Place } from "../../base/source";
import type { Block, Expression, Local, Parameter, Statement } from "../../model/ir";
import type { Type } from "../../model/types";
import { partsOf } from "./file-tree";
import { block, evaluate, sequence } from "./ir-nodes";
import { TreeLowering } from "./tree-lowering";

export abstract class BlockLowering extends TreeLowering {
  /** The parameters and locals in scope, innermost last. */
  protected scopes: Map<string, Local>[] = [];

  protected inScope<Result>(lower: () => Result): Result {
    this.scopes.push(new Map());
    const result = lower();
    this.scopes.pop();
    return result;
  }

  protected declare(name: Node, type: Type | undefined, gathers?: "positional"): Parameter {
    const local = { name: this.nameOf(name), type, place: this.placeOf(name), gathers };
    this.scopes.at(-1)?.set(local.name, local);
    return local;
  }

  protected nameOf(name: Node | null | undefined): string {
    return this.textOf(name);
  }

  protected block(node: Node, parts: readonly Node[] = partsOf(node)): Block {
    return this.inScope(() => block(this.statements(parts), this.placeOf(node)));
  }

  protected nested(node: Node, field: string): Statement {
    const child = node.childForFieldName(field);
    const [only, ...more] = this.statements(child ? [child] : []);
    return only && more.length === 0 ? only : block(only ? [only, ...more] : [], this.placeOf(node));
  }

  protected lowerIf(node: Node, place: Place): Statement {
    const [condition, whenTrue] = [this.field(node, "condition"), this.nested(node, "consequence")];
    const whenFalse = node.childForFieldName("alternative") ? this.nested(node, "alternative") : undefined;
    return { kind: "if", condition, whenTrue, whenFalse, place };
  }

  /** A `for`, `while` or `do`. */
  protected lowerCountedLoop(node: Node, setup: readonly Statement[], place: Place): Statement {
    const condition = this.loopCondition(node);
    const steps = node
      .childrenForFieldName("update")
      .filter(({ isNamed }) => isNamed)
      .map((update) => this.expression(update));
    const result = steps.pop();
    const step: Expression | undefined =
      result && steps.length > 0 ? sequence(steps.map(evaluate), result, place) : result;
    const testsAfterBody = node.type === "do_statement";
    return block(
      [...setup, { kind: "loop", condition, step, body: this.nested(node, "body"), testsAfterBody, place }],
      place,
    );
  }

  /** A `try`. `parts` hold its `catch` and `finally` clauses. */
  protected withClauses(body: Statement, parts: readonly Node[], place: Place): Statement[] {
    const clauses = (type: string): Statement[] =>
      parts.filter((part) => part.type === type).map((clause) => this.block(clause, partsOf(clause).slice(-1)));
    return [{ kind: "try", body, handlers: clauses("catch_clause"), place }, ...clauses("finally_clause")];
  }
}
