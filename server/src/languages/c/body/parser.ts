// Parses a skeleton into an outline. A statement with a fault is skipped to its end, and the next is read as usual.
import { ExpressionParser } from "./expression-parser";
import type { Outline, OutlineField } from "./outline";
import type { CutOff, Piece } from "./render";

/** `arguments` are in parentheses or braces. `list` is expressions with commas between them. */
export type Goal = "statements" | "expression" | "arguments" | "list";

const jumps: ReadonlySet<string> = new Set(["return", "throw", "break", "continue", "goto"]);

class Parser extends ExpressionParser {
  all(goal: Goal): readonly Outline[] {
    if (goal === "statements") return this.statementsUntil(this.pieces.length);
    const node = this.attempt(() =>
      goal === "arguments" && this.text() === "(" ? this.argumentList() : this.expression(),
    );
    const isWhole = node !== undefined && this.index === this.pieces.length;
    this.index = this.pieces.length;
    if (!isWhole) return [this.broken("error", 0)];
    return goal === "list" && node.type === "comma_expression" ? node.children : [node];
  }

  private statementsUntil(end: number, stopsAtCase: boolean = false): Outline[] {
    const statements: Outline[] = [];
    while (this.index < end && !(stopsAtCase && this.text() === "case")) {
      const first = this.index;
      if (!this.accept("case")) statements.push(this.statement());
      else statements.push(this.node("case_statement", first, this.statementsUntil(end, true)));
    }
    return statements;
  }

  protected block(): Outline {
    const first = this.index;
    this.expect("{");
    // While it is being typed, a block may lack its end.
    const isClosed = this.after(first) > first + 1;
    const end = isClosed ? this.after(first) - 1 : this.pieces.length;
    const statements = this.statementsUntil(end);
    this.index = end + Number(isClosed);
    return this.node("compound_statement", first, statements);
  }

  private statement(): Outline {
    const first = this.index;
    const node = this.attempt(() => this.nested(() => this.wellFormedStatement()));
    if (node) return node;
    do {
      for (let text = ""; text !== ";" && text !== "{" && this.index < this.pieces.length;) {
        text = this.text();
        if (text === "}" && this.index > first) break;
        this.index = this.after(this.index);
      }
    } while (this.text() === "else" || this.text() === "catch");
    return this.broken("error", first);
  }

  private part(field: OutlineField): Outline {
    if (this.text() === "}") this.expect(";");
    return this.named(field, this.statement());
  }

  private wellFormedStatement(): Outline {
    const first = this.index;
    const text = this.text();
    if (text === "{") return this.block();
    if (text === "int") return this.declaration(true);
    if (text !== "x" && this.pieces[first]?.role !== "type") {
      this.index++;
      const node = this.keywordStatement(text, first);
      if (node) return node;
      this.index = first;
    }
    const expression = this.expression();
    // A macro from a header that is not read may bring its own `;`.
    if (expression.type === "call_expression") this.accept(";");
    else this.expect(";");
    return this.node("expression_statement", first, [expression]);
  }

  private keywordStatement(text: string, first: number): Outline | undefined {
    switch (text) {
      case ";":
        return this.node("empty_statement", first);
      case "x;":
        return this.pieces[first]?.role === "definition" ? this.node("definition", first) : this.broken("error", first);
      case "x:":
      case "case":
        return this.node(
          "labeled_statement",
          first,
          this.text() === "}" || this.text() === "case" ? [] : [this.statement()],
        );
      case "if": {
        const parts = [...this.header(), this.part("consequence")];
        return this.node("if_statement", first, this.accept("else") ? [...parts, this.part("alternative")] : parts);
      }
      case "while":
      case "switch":
        return this.node(`${text}_statement`, first, [...this.header(), this.part("body")]);
      case "do": {
        const body = this.part("body");
        this.expect("while");
        const header = this.header();
        this.accept(";");
        return this.node("do_statement", first, [body, ...header]);
      }
      case "for": {
        const header = this.forHeader();
        const isRange = header.some(({ field }) => field === "range");
        return this.node(isRange ? "for_range_loop" : "for_statement", first, [...header, this.part("body")]);
      }
      case "try": {
        const parts = [this.part("body")];
        for (let start = this.index; this.accept("catch"); start = this.index) {
          parts.push(this.node("catch_clause", start, [this.part("body")]));
        }
        return this.node("try_statement", first, parts);
      }
    }
    if (!jumps.has(text)) return undefined;
    const value = this.text() === ";" ? [] : [this.expression()];
    this.expect(";");
    return this.node("jump_statement", first, text === "goto" ? [] : value);
  }

  /** A header that cannot be parsed is a condition of unknown value, and the body is still read. */
  private inParentheses(parse: () => Outline[]): readonly Outline[] {
    if (this.text() !== "(") this.expect("(");
    const header = this.bracketed("error", parse);
    return header.isBroken ? [this.named("condition", header)] : header.children;
  }

  private clause(): Outline {
    return this.text() === "int" ? this.declaration(false) : this.expression();
  }

  private asSetup(clause: Outline): Outline {
    const isStatement = clause.type === "declaration";
    return this.named(
      "initializer",
      isStatement ? clause : { ...clause, type: "expression_statement", children: [clause] },
    );
  }

  private header(): readonly Outline[] {
    return this.inParentheses(() => {
      const clause = this.clause();
      return this.accept(";")
        ? [this.asSetup(clause), this.named("condition", this.clause())]
        : [this.named("condition", clause)];
    });
  }

  private forHeader(): readonly Outline[] {
    return this.inParentheses(() => {
      const parts: Outline[] = [];
      let clause = this.text() === ";" ? undefined : this.clause();
      if (this.accept(";")) {
        if (clause) parts.push(this.asSetup(clause));
        clause = this.text() === ";" ? undefined : this.clause();
      }
      if (clause && this.accept(":"))
        return [...parts, this.named("element", clause), this.named("range", this.expression())];
      this.expect(";");
      if (clause) parts.push(this.named("condition", clause));
      return this.text() === ")" ? parts : [...parts, this.named("update", this.expression())];
    });
  }

  private declarator(): Outline {
    const first = this.index;
    const name = this.atom();
    let value: Outline | undefined;
    if (this.text() === "(") value = this.argumentList();
    else if (this.text() === "{") value = this.initializerList();
    else if (this.accept("=")) value = this.attempt(() => this.assignment()) ?? this.skippedValue();
    // `T f();` declares a function.
    if (value?.type === "argument_list" && value.last === value.first + 1) value = undefined;
    return this.named("declarator", value ? this.node("init_declarator", first, [this.named("value", value)]) : name);
  }

  /** The variable is still declared. */
  private skippedValue(): Outline {
    const first = this.index;
    while (this.index < this.pieces.length && !/^[,;)}]$/.test(this.text())) this.index = this.after(this.index);
    return this.broken("error", first);
  }

  private declaration(isStatement: boolean): Outline {
    const first = this.index++;
    const declarators = [this.declarator()];
    while (this.accept(",")) declarators.push(this.declarator());
    if (!isStatement || this.accept(";")) return this.node("declaration", first, declarators);
    while (this.index < this.pieces.length && this.text() !== "}" && !this.accept(";"))
      this.index = this.after(this.index);
    return { ...this.node("declaration", first, declarators), isBroken: true };
  }
}

export function outlineOf(pieces: readonly Piece[], goal: Goal, cutOff: CutOff): readonly Outline[] {
  return new Parser(pieces, cutOff).all(goal);
}
