// Parses the expressions of a skeleton by precedence climbing. A fault spoils only the brackets around it.
import { limitReason } from "../../../base/budget";
import { syntaxLimits } from "../../../base/limits/syntax";
import { afterItem, closersIn } from "../brackets";
import type { Outline, OutlineField, OutlineType } from "./outline";
import type { CutOff, Piece } from "./render";

type Node = { -readonly [Key in keyof Outline]: Outline[Key] };

const precedence: ReadonlyMap<string, number> = new Map(
  ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %", ".*"].flatMap((operators, level) =>
    operators.split(" ").map((operator) => [operator, level + 1] as const),
  ),
);
const assignments: ReadonlySet<string> = new Set("= += -= *= /= %= &= |= ^= <<= >>=".split(" "));
const prefixes: ReadonlySet<string> = new Set("& * + - ! ~ ++ -- sizeof delete".split(" "));
const noChildren: readonly Outline[] = [];

/** Made once, since a stack trace for each typing mistake would cost more than the parse. */
const syntaxError: Error = new Error("syntax error");

export abstract class ExpressionParser {
  protected index: number = 0;
  private depth: number = 0;
  private readonly closers: Int32Array;

  constructor(
    protected readonly pieces: readonly Piece[],
    private readonly cutOff: CutOff,
  ) {
    this.closers = closersIn(pieces);
  }

  protected abstract block(): Outline;

  protected text(ahead: number = 0): string {
    return this.pieces[this.index + ahead]?.text ?? "";
  }

  /** After the brackets that open here, or else after the piece. */
  protected after(index: number): number {
    return afterItem(this.closers, index);
  }

  protected accept(text: string): boolean {
    if (this.text() !== text) return false;
    this.index++;
    return true;
  }

  protected expect(text: string): void {
    if (!this.accept(text)) throw syntaxError;
  }

  /** From `first` through the last piece that was taken. */
  protected node(type: OutlineType, first: number, children: readonly Outline[] = noChildren): Node {
    let height = 0;
    for (const child of children) height = Math.max(height, child.height + 1);
    const node = {
      type,
      field: undefined,
      first,
      last: Math.max(first, this.index - 1),
      children,
      isBroken: false,
      height,
    };
    if (height <= syntaxLimits.depth.most) return node;
    this.cutOff(limitReason(syntaxLimits.depth));
    return this.broken("error", first);
  }

  protected broken(type: OutlineType, first: number): Node {
    return { ...this.node(type, first), isBroken: true };
  }

  protected named(field: OutlineField, node: Node): Outline {
    node.field = field;
    return node;
  }

  protected nested(parse: () => Outline): Outline {
    if (this.depth++ < syntaxLimits.depth.most) {
      const node = parse();
      this.depth--;
      return node;
    }
    this.cutOff(limitReason(syntaxLimits.depth));
    throw syntaxError;
  }

  /** Undefined after a fault, with the position where it was. */
  protected attempt(parse: () => Outline): Outline | undefined {
    const { index, depth } = this;
    try {
      return parse();
    } catch (error) {
      if (error !== syntaxError) throw error;
      [this.index, this.depth] = [index, depth];
      return undefined;
    }
  }

  /** Parses the brackets that open here. */
  protected bracketed(type: OutlineType, parseInside: (close: number) => readonly Outline[]): Outline {
    const first = this.index;
    const close = this.closers[first] ?? -1;
    if (close < 0) throw syntaxError;
    const node = this.attempt(() => {
      this.index++;
      const children = parseInside(close);
      if (this.index++ !== close) throw syntaxError;
      return this.node(type, first, children);
    });
    this.index = close + 1;
    return node ?? this.broken(type, first);
  }

  private list(type: OutlineType, parseItem: () => Outline): Outline {
    return this.bracketed(type, (close) => {
      const items: Outline[] = [];
      while (this.index < close) {
        items.push(parseItem());
        if (this.index < close) this.expect(",");
      }
      return items;
    });
  }

  protected argumentList(): Outline {
    return this.list("argument_list", () => this.assignment());
  }

  protected initializerList(): Outline {
    return this.list("initializer_list", () => this.initializerItem());
  }

  private initializerItem(): Outline {
    const first = this.index;
    const parts: Outline[] = [];
    while (this.text() === "." || this.text() === "[") {
      const start = this.index;
      if (this.accept(".")) parts.push(this.node("field_designator", start, [this.atom()]));
      else {
        const designator = this.bracketed("subscript_designator", () => [this.assignment()]);
        const isPlain = !designator.isBroken && designator.children[0]?.type !== "pack_expansion";
        parts.push(isPlain ? designator : this.node("subscript_range_designator", start));
      }
    }
    if (parts.length === 0) return this.assignment();
    this.accept("=");
    return this.node("initializer_pair", first, [...parts, this.named("value", this.assignment())]);
  }

  protected expression(): Outline {
    const first = this.index;
    const operands = [this.assignment()];
    while (this.accept(",")) operands.push(this.assignment());
    return operands.length === 1 && operands[0] ? operands[0] : this.node("comma_expression", first, operands);
  }

  protected assignment(): Outline {
    return this.nested(() => {
      const first = this.index;
      if (this.accept("throw")) return this.node("unary_expression", first, [this.assignment()]);
      if (this.accept("...")) return this.node("pack_expansion", first, [this.assignment()]);
      let node = this.binary(1);
      if (this.accept("?")) {
        const whenTrue = this.text() === ":" ? [] : [this.expression()];
        this.expect(":");
        node = this.node("conditional_expression", first, [node, ...whenTrue, this.assignment()]);
      } else if (assignments.has(this.text())) {
        this.index++;
        node = this.node("assignment_expression", first, [node, this.assignment()]);
      }
      return this.accept("...") ? this.node("pack_expansion", first, [node]) : node;
    });
  }

  private binary(lowest: number): Outline {
    const first = this.index;
    let left = this.unary();
    for (let level = precedence.get(this.text()) ?? 0; level >= lowest; level = precedence.get(this.text()) ?? 0) {
      this.index++;
      left = this.node("binary_expression", first, [left, this.binary(level + 1)]);
    }
    return left;
  }

  private unary(): Outline {
    const first = this.index;
    const isCast = this.text() === "(int)" && this.text(1) !== "{";
    if (!isCast && !prefixes.has(this.text())) return this.postfix();
    this.index++;
    const operand = this.nested(() => this.unary());
    return this.node(isCast ? "cast_expression" : "unary_expression", first, [this.named("value", operand)]);
  }

  private postfix(): Outline {
    const first = this.index;
    for (let node = this.primary(); ;) {
      if (this.text() === "(") node = this.node("call_expression", first, [node, this.argumentList()]);
      else if (this.text() === "[") {
        const { children, isBroken } = this.bracketed("subscript_expression", () => [this.expression()]);
        node = isBroken ? this.broken("error", first) : this.node("subscript_expression", first, [node, ...children]);
      } else if (this.accept(".") || this.accept("->"))
        node = this.node("field_expression", first, [node, this.atom()]);
      else if (this.accept("++") || this.accept("--")) node = this.node("unary_expression", first, [node]);
      else return node;
    }
  }

  protected atom(): Outline {
    if (this.text() !== "x") throw syntaxError;
    return this.node("atom", this.index++);
  }

  private primary(): Outline {
    const first = this.index;
    if (this.text() === "{") return this.initializerList();
    if (this.accept("[]")) return this.node("lambda_expression", first, [this.named("body", this.block())]);
    if (this.accept("new int")) return this.newExpression(first);
    if (this.text() === "(") {
      return this.bracketed("parenthesized_expression", () => {
        const inside = this.expression();
        return inside.type === "comma_expression" ? inside.children : [inside];
      });
    }
    if (this.text(1) !== "{" || (this.text() !== "(int)" && this.pieces[first]?.role !== "name")) return this.atom();
    this.index++;
    return this.node("cast_expression", first, [this.named("value", this.initializerList())]);
  }

  private newExpression(first: number): Outline {
    const [start, lengths, parts] = [this.index, [] as Outline[], [] as Outline[]];
    while (this.accept("[")) {
      lengths.push(this.named("length", this.expression()));
      this.expect("]");
    }
    if (lengths.length > 0) parts.push(this.named("declarator", this.node("new_declarator", start, lengths)));
    if (this.text() === "(") parts.push(this.named("arguments", this.argumentList()));
    else if (this.text() === "{") parts.push(this.named("arguments", this.initializerList()));
    return this.node("new_expression", first, parts);
  }
}
