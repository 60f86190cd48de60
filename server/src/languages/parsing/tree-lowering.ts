// The base of every lowering from a tree-sitter tree to the IR. It bounds the depth, and turns whatever a language
// does not lower into `unknown`, which may change every variable that it names.
import type { Node } from "web-tree-sitter";
import { LimitError } from "../../base/limit-error";
import { syntaxLimits } from "../../base/limits/syntax";
import type { Place, SourceFile } from "../../base/source";
import type { Expression, Local, Statement } from "../../model/ir";
import { binary, unknownValue } from "./ir-nodes";

/** A longer sum, as of the lines of a kernel, is lowered without a level for each term. */
const longSum = 32;

/** Joins the terms with `+`, in a balanced tree. */
export function sumOf(terms: readonly Expression[]): Expression | undefined {
  if (terms.length < 2) return terms[0];
  const half = terms.length >> 1;
  const [left, right] = [sumOf(terms.slice(0, half)), sumOf(terms.slice(half))];
  return left && right && binary("+", left, right, { ...left.place, end: right.place.end });
}

export abstract class TreeLowering {
  private depth: number = 0;

  constructor(protected readonly source: SourceFile) {}

  protected abstract lowerExpression(node: Node, place: Place): Expression | undefined;
  protected abstract lowerStatement(node: Node, place: Place): Statement[];
  /** What an identifier means where it is written. */
  protected abstract lowerName(node: Node): Expression;

  protected placeOf(node: Node): Place {
    return { source: this.source, start: node.startIndex, end: node.endIndex };
  }

  protected textOf(node: Node | null | undefined): string {
    return node ? this.source.text.slice(node.startIndex, node.endIndex) : "";
  }

  protected expression(node: Node): Expression {
    const place = this.placeOf(node);
    return this.deeper(node, () => this.lowerExpression(node, place)) ?? this.unlowered(node);
  }

  /** A part that the grammar requires is absent only from broken code. */
  protected field(node: Node, name: string): Expression {
    return this.optionalField(node, name) ?? this.unlowered(node);
  }

  protected optionalField(node: Node, name: string): Expression | undefined {
    const child = node.childForFieldName(name);
    return child ? this.expression(child) : undefined;
  }

  protected memberOf(object: Expression, name: Node, place: Place): Expression {
    return { kind: "member", object, name: this.textOf(name), namePlace: this.placeOf(name), place };
  }

  /** With the IR's name for its operator. */
  protected lowerBinary(node: Node, operator: string, place: Place): Expression {
    return this.lowerLongSum(node) ?? binary(operator, this.field(node, "left"), this.field(node, "right"), place);
  }

  protected statements(nodes: readonly Node[]): Statement[] {
    return nodes.flatMap((node) => this.deeper(node, () => this.lowerStatement(node, this.placeOf(node))));
  }

  /** Undefined unless the node is a sum of many terms. */
  private lowerLongSum(node: Node): Expression | undefined {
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

  /** A loop that only a jump can end is a main loop, which runs any number of times, and no table to go through. */
  protected loopCondition(node: Node): Expression {
    const written = node.childForFieldName("condition");
    if (written && !/^\(?\s*(?:true|1)\s*\)?$/i.test(this.textOf(written))) return this.expression(written);
    return unknownValue("it is not known when the loop ends", this.placeOf(node));
  }

  protected temporary(place: Place): Local {
    return { name: "", place };
  }

  protected unlowered(node: Node): Expression {
    const identifiers = new Map(node.descendantsOfType("identifier").map((name) => [this.textOf(name), name]));
    return {
      kind: "unknown",
      reason: node.hasError
        ? "the code there has a syntax error"
        : `${/^[aeiou]/.test(node.type) ? "an" : "a"} ${node.type.replaceAll("_", " ")} is not followed`,
      touches: [...identifiers.values()].map((name) => this.lowerName(name)),
      mentions: [...identifiers.keys()],
      place: this.placeOf(node),
    };
  }

  protected deeper<Result>(node: Node, lower: () => Result): Result {
    if (this.depth >= syntaxLimits.depth.most) throw new LimitError(syntaxLimits.depth, this.placeOf(node));
    this.depth++;
    const result = lower();
    this.depth--;
    return result;
  }
}
