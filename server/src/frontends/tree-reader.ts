// What the Java and Python readers share: places, a bound on depth, and the stand-in for syntax that is not modelled.
import type { Node } from "web-tree-sitter";
import type { Variable } from "../model/declarations";
import type { Place, SourceFile } from "../model/source";
import type { BlockStatement, Expression, Statement } from "../model/syntax";
import type { Type } from "../model/types";

const maxDepth: number = 150;

export const undeclaredType: Type = { kind: "opaque", name: "auto" };

export function variableAt(name: string, place: Place, type: Type = undeclaredType, spelling: string = ""): Variable {
  return { kind: "variable", name, type, spelling, isConst: false, isStatic: false, place, typePlace: place };
}

/** The named children, without comments. */
export function partsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => !child.isExtra) ?? [];
}

export abstract class TreeReader {
  private depth: number = 0;

  constructor(protected readonly source: SourceFile) {}

  protected abstract readExpression(node: Node, place: Place): Expression | undefined;
  protected abstract readStatement(node: Node, place: Place): Statement[];

  protected placeOf(node: Node): Place {
    return { source: this.source, start: node.startIndex, end: node.endIndex };
  }

  protected textOf(node: Node | null | undefined): string {
    return node ? this.source.text.slice(node.startIndex, node.endIndex) : "";
  }

  protected expression(node: Node): Expression {
    const place = this.placeOf(node);
    return this.deeper(() => this.readExpression(node, place)) ?? this.other(node);
  }

  /** A part that the grammar requires is absent only from broken code. */
  protected field(node: Node, name: string): Expression {
    const child = node.childForFieldName(name);
    return child ? this.expression(child) : this.other(node);
  }

  protected optionalField(node: Node, name: string): Expression | undefined {
    const child = node.childForFieldName(name);
    return child ? this.expression(child) : undefined;
  }

  protected statements(nodes: readonly Node[]): Statement[] {
    return nodes.flatMap(
      (node) => this.deeper(() => this.readStatement(node, this.placeOf(node))) ?? this.evaluated(this.other(node)),
    );
  }

  protected blockOf(node: Node, statements: readonly Statement[]): BlockStatement {
    return { kind: "block", statements, place: this.placeOf(node) };
  }

  protected evaluated(expression: Expression): Statement {
    return { kind: "expression", expression, place: expression.place };
  }

  protected other(node: Node): Expression {
    const mentions = [...new Set(this.textOf(node).match(/[\p{L}_$][\p{L}\d_$]*/gu))];
    return { kind: "other", mentions, place: this.placeOf(node) };
  }

  private deeper<Result>(read: () => Result): Result | undefined {
    if (this.depth >= maxDepth) return undefined;
    this.depth++;
    const result = read();
    this.depth--;
    return result;
  }
}
