// What the readers of whole files share: parsing within the limits, places, and the node for syntax that is not modelled.
import type { Node } from "web-tree-sitter";
import type { Variable } from "../../model/declarations";
import { syntaxLimits } from "../../base/limits/syntax";
import { LimitError, requireWithin } from "../../base/limit-error";
import type { Place, SourceFile } from "../../base/source";
import type { BlockStatement, Expression, Statement } from "../../model/syntax";
import type { Type } from "../../model/types";
import type { Lexicon } from "./lexicon";
import { Scanner } from "./scanner";
import { withTree, type Grammar } from "./tree-sitter";

export interface FileGrammar {
  readonly grammar: Grammar;
  readonly lexicon: Lexicon;
  /** The bracket that opens a table of numbers. */
  readonly tableOpener: string;
}

/** A longer sum, as of the lines of a kernel, is read without a level for each term. */
const longSum = 32;
/** In characters. A longer list of plain numbers is not parsed. */
const longTable = 50_000;
const numericText = /[\s\d,.+\-a-fA-FxXlL()[\]{}]+/g;

export const undeclaredType: Type = { kind: "opaque", name: "auto" };

export function variableAt(name: string, place: Place, type: Type = undeclaredType, spelling: string = ""): Variable {
  return { kind: "variable", name, type, spelling, isConst: false, isStatic: false, place, typePlace: place };
}

/** The named children, without comments. */
export function partsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => !child.isExtra) ?? [];
}

/** With spaces inside the outermost long lists that open with that bracket. */
function blankTables(numbers: string, opener: string): string {
  const open: number[] = [];
  let tables: (readonly [number, number])[] = [];
  for (let at = 0; at < numbers.length; at++) {
    const character = numbers.charAt(at);
    if ("([{".includes(character)) open.push(at);
    const start = ")]}".includes(character) ? open.pop() : undefined;
    if (start === undefined || numbers[start] !== opener || at - start < longTable) continue;
    tables = [...tables.filter(([, end]) => end < start), [start + 1, at]];
  }
  return tables.reduce(
    (text, [start, end]) => text.slice(0, start) + " ".repeat(end - start) + text.slice(end),
    numbers,
  );
}

function tokenCount(text: string, lexicon: Lexicon): number {
  const scanner = new Scanner(text, lexicon);
  let count = 0;
  while (scanner.next() !== "end") count++;
  return count;
}

/** Offsets are those of the file's text, from which readers take all spellings. */
export function withFileTree<Result>(
  { grammar, lexicon, tableOpener }: FileGrammar,
  { text }: SourceFile,
  use: (root: Node) => Result,
): Result {
  const { characters, fileTokens } = syntaxLimits;
  requireWithin(characters, text.length);
  const code =
    text.length < longTable
      ? text
      : text.replace(numericText, (run) => (run.length < longTable ? run : blankTables(run, tableOpener)));
  if (code.length > fileTokens.most) requireWithin(fileTokens, tokenCount(code, lexicon));
  return withTree(grammar, code, (tree) => use(tree.rootNode));
}

function sumOf(terms: readonly Expression[]): Expression | undefined {
  if (terms.length < 2) return terms[0];
  const half = terms.length >> 1;
  const [left, right] = [sumOf(terms.slice(0, half)), sumOf(terms.slice(half))];
  return (
    left && right && { kind: "binary", operator: "+", left, right, place: { ...left.place, end: right.place.end } }
  );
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
    return this.deeper(node, () => this.readExpression(node, place)) ?? this.other(node);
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
    return nodes.flatMap((node) => this.deeper(node, () => this.readStatement(node, this.placeOf(node))));
  }

  /** Undefined unless the node is a sum of many terms. */
  protected readLongSum(node: Node): Expression | undefined {
    const terms: Node[] = [];
    let rest = node;
    while (rest.childForFieldName("operator")?.type === "+") {
      const [left, right] = [rest.childForFieldName("left"), rest.childForFieldName("right")];
      if (!left || !right) break;
      terms.push(right);
      rest = left;
    }
    return terms.length < longSum ? undefined : sumOf([rest, ...terms.reverse()].map((term) => this.expression(term)));
  }

  /** Whether the node is a list whose numbers were not parsed. */
  protected isUnreadTable(node: Node): boolean {
    return node.endIndex - node.startIndex >= longTable && node.namedChildCount === 0;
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

  protected deeper<Result>(node: Node, read: () => Result): Result {
    if (this.depth >= syntaxLimits.depth.most) {
      throw new LimitError(syntaxLimits.depth, this.placeOf(node));
    }
    this.depth++;
    const result = read();
    this.depth--;
    return result;
  }
}
