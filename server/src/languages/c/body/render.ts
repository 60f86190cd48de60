// C cannot be parsed without knowing which names are types. So the tokens are first rendered as a skeleton that can be
// read in one way only: each type becomes `int`, and each name or constant `x`. Each piece remembers its tokens.
import { syntaxLimits } from "../../../base/limits/syntax";
import { limitReason } from "../../../base/budget";
import { typeofKeywords } from "../keywords";
import { operatorOf, operatorWords } from "../preprocess/operator-words";
import type { KnownNames } from "./known-names";
import type { Scanner } from "./scanner";
import { declarationAt, declaredNames, endOfDeclarator, endOfName, holdsType, lambdaBodyAt } from "./shapes";

/** A `definition` is a whole statement that declares no variable. `other` is never looked into. */
export type Role = "syntax" | "name" | "literal" | "type" | "declarator" | "definition" | "sizeof" | "other";

export interface Piece {
  readonly text: string;
  readonly role: Role;
  /** Token indices; `end` is one past the last. */
  readonly start: number;
  readonly end: number;
}

/** Told why some code is left unread. */
export type CutOff = (reason: string) => void;

type Expecting = "statement" | "condition" | "declarator" | "operand" | "operator" | "member";

interface Bracket {
  /** Of the token after its closer. */
  readonly end: number;
  readonly holdsStatements: boolean;
  readonly thenExpecting: Expecting;
  /** Between a declaration's specifiers and its `;`, where a comma starts another declarator. */
  isDeclaring: boolean;
}

const takesTypes = /^(offsetof|__builtin_offsetof|_Alignof|alignof|__alignof__|typeid|_Generic|noexcept)$/;

class Renderer {
  readonly pieces: Piece[] = [];
  private readonly brackets: Bracket[] = [];
  private index: number = 0;

  constructor(
    private readonly scanner: Scanner,
    private readonly names: KnownNames,
    private expecting: Expecting,
    private readonly cutOff: CutOff,
  ) {
    while (this.index < scanner.tokens.length) this.step();
  }

  private add(text: string, role: Role, end: number, expecting: Expecting): true {
    end = Math.min(Math.max(end, this.index + 1), this.scanner.tokens.length);
    this.pieces.push({ text, role, start: this.index, end });
    this.index = end;
    this.expecting = expecting;
    return true;
  }

  /** Adds what the tokens lack. */
  private supply(text: string, role: Role): void {
    this.pieces.push({ text, role, start: this.index - 1, end: this.index });
  }

  private get previous(): string {
    return this.pieces.at(-1)?.text ?? "";
  }

  private operand(role: Role, end: number): true {
    return this.add("x", role, end, "operator");
  }

  private step(): void {
    const { scanner, index, expecting } = this;
    if (expecting === "statement" && this.statement()) return;
    if ((expecting === "statement" || expecting === "condition") && this.declaration()) return;
    if (expecting === "declarator" && this.declarator()) return;
    this.index = scanner.afterNoise(index);
    if (this.index > index) return;
    const kind = scanner.tokens[index]?.kind;
    if (kind === "word" || (scanner.text(index) === "::" && scanner.startsName(index))) this.word();
    else if (kind === "punctuator") this.punctuator();
    else if (kind === "string") this.strings();
    else this.operand(kind === "deferred" ? "other" : "literal", index + 1);
  }

  private statement(): boolean {
    const { scanner, index } = this;
    const text = scanner.text(index);
    const endOf = (stop: string): number => {
      const end = scanner.until(index, stop, ";");
      return scanner.text(end) === stop ? end + 1 : end;
    };
    if (text === "case" || text === "default") return this.add("case", "syntax", endOf(":"), "statement");
    if (scanner.isName(index) && scanner.text(index + 1) === ":")
      return this.add("x:", "syntax", index + 2, "statement");
    if (/^(asm|__asm|__asm__)$/.test(text)) return this.add("x;", "other", endOf(";"), "statement");
    if (/^(static_assert|_Static_assert)$/.test(text)) return this.add("x;", "definition", endOf(";"), "statement");
    if (text === "typedef") {
      const last = endOf(";");
      for (let at = scanner.typeAt(index + 1)?.end ?? last; at < last; at = scanner.until(at, ",", ";") + 1) {
        for (const name of declaredNames(scanner, at, last)) this.names.declare(name, "type");
      }
    } else if (scanner.isCpp && (text === "using" || text === "namespace")) {
      if (text === "using" && scanner.text(index + 2) === "=") this.names.declare(index + 1, "type");
    } else return false;
    return this.add("x;", "definition", endOf(";"), "statement");
  }

  private declaration(): boolean {
    const { scanner, index } = this;
    if (scanner.isCpp && operatorWords.has(scanner.text(index + 1))) return false;
    const end = declarationAt(scanner, this.names, index, this.expecting === "condition");
    if (end === undefined) return false;
    if (scanner.isCpp && scanner.isTag(index)) this.names.declare(index + 1, "type");
    if (scanner.text(end) === ";") return this.add("x;", "definition", end + 1, "statement");
    this.setDeclaring(true);
    return this.add("int", "type", end, "declarator");
  }

  private setDeclaring(isDeclaring: boolean): void {
    const bracket = this.brackets.at(-1);
    if (bracket) bracket.isDeclaring = isDeclaring;
  }

  private declarator(): boolean {
    const end = endOfDeclarator(this.scanner, this.index);
    for (const name of declaredNames(this.scanner, this.index, end)) this.names.declare(name, "value");
    return end > this.index && this.add("x", "declarator", end, "operator");
  }

  private word(): true {
    const { scanner, index } = this;
    const text = scanner.text(index);
    if (scanner.isCpp && scanner.text(scanner.afterName(index) - 1) === "operator") {
      const sign = scanner.afterName(index);
      return this.operand("name", scanner.until(scanner.after(sign), "(", ";"));
    }
    if (this.expecting === "member")
      return this.add("x", "name", endOfName(scanner, this.names, index, true), "operator");
    if (scanner.isKeyword(index)) return this.keyword(text);
    if (typeofKeywords.has(text)) return this.operand("name", scanner.typeAt(index)?.end ?? index);
    if (scanner.isCpp && operatorWords.has(text)) return this.add(operatorOf(text), "syntax", index + 1, "operand");
    if (takesTypes.test(text) && scanner.text(index + 1) === "(")
      return this.operand("other", scanner.after(index + 1));
    if (scanner.tokens[index + 1]?.kind === "string") return this.strings();
    const end = scanner.startsTypeKeyword(index)
      ? (scanner.typeAt(index)?.end ?? index)
      : endOfName(scanner, this.names, index, false);
    // A type may be an argument of a macro from a header that is not read: `va_arg(list, Node *)`.
    const afterPointers = scanner.afterPointers(end);
    return this.operand("name", /^[,)]$/.test(scanner.text(afterPointers)) ? afterPointers : end);
  }

  private keyword(text: string): true {
    const { scanner, index } = this;
    const hasParentheses = scanner.text(index + 1) === "(";
    const afterParentheses = hasParentheses ? scanner.after(index + 1) : index + 1;
    if (text === "sizeof" && hasParentheses && holdsType(scanner, this.names, index + 1)) {
      return this.operand("sizeof", afterParentheses);
    }
    if (text === "sizeof" && scanner.text(index + 1) === "...") return this.operand("other", scanner.after(index + 2));
    if (text === "catch") return this.add("catch", "syntax", afterParentheses, "statement");
    if (text === "delete")
      return this.add(text, "syntax", index + (scanner.text(index + 1) === "[" ? 3 : 1), "operand");
    if (text === "new") {
      const type = scanner.typeAt(afterParentheses);
      if (!type) return this.operand("other", afterParentheses);
      return this.add("new int", "type", scanner.afterPointers(type.end), "operator");
    }
    return this.add(text, "syntax", index + 1, /^(else|do|try)$/.test(text) ? "statement" : "operand");
  }

  /** A word among adjacent strings is a macro from a header that is not read, such as `PRIu64`. */
  private strings(): true {
    const { scanner } = this;
    let role: Role = "literal";
    let end = this.index;
    for (; scanner.tokens[end]?.kind === "string" || scanner.isName(end); end++)
      if (scanner.isName(end)) role = "other";
    return this.operand(role, end);
  }

  private punctuator(): true {
    const { scanner, index, expecting } = this;
    const text = scanner.text(index);
    const bracket = this.brackets.at(-1);
    const plain = (next: Expecting): true => this.add(text, "syntax", index + 1, next);
    if (text === "~" && expecting === "member") return this.operand("name", scanner.afterName(index + 1));
    if (bracket?.end === index + 1) return plain(this.brackets.pop()?.thenExpecting ?? "operator");
    // A fold's operator goes with its `...`.
    const isFold = scanner.text(index + 1) === "..." && scanner.text(index + 2) === ")" && expecting === "operator";
    if (isFold) return this.add("...", "syntax", index + 2, "operator");
    if (text === "...")
      return expecting === "operator" ? plain("operator") : this.add(text, "syntax", index + 2, "operand");
    switch (text) {
      case "(":
      case "[":
      case "{":
        return this.opener(text);
      case ";":
        // A half-typed `a + ;` would take in the next statement.
        if (expecting !== "operator" && /^[-+*/%&|^<>=!.]+$/.test(this.previous)) this.supply("x", "other");
        this.setDeclaring(false);
        return plain(bracket?.holdsStatements ? "statement" : "operand");
      case ",":
        return plain(bracket?.isDeclaring ? "declarator" : "operand");
      case ".":
      case "->":
        return scanner.text(index + 1) === "*" ? this.add(".*", "syntax", index + 2, "operand") : plain("member");
      case "++":
      case "--":
        return plain(expecting === "operator" ? "operator" : "operand");
      default:
        return plain("operand");
    }
  }

  private opener(text: string): true {
    const { scanner, index, expecting, previous } = this;
    const end = scanner.after(index);
    const open = (inside: Expecting, thenExpecting: Expecting, holdsStatements: boolean = false): true => {
      if (end > index + 1) this.brackets.push({ end, holdsStatements, thenExpecting, isDeclaring: false });
      return this.add(text, "syntax", index + 1, inside);
    };
    const isBlock = text === "{" && expecting === "statement";
    const isHeader = text === "(" && /^(if|for|while|switch)$/.test(previous);
    if (this.brackets.length >= syntaxLimits.nesting.most && !isHeader && expecting !== "operator") {
      this.cutOff(limitReason(syntaxLimits.nesting));
      return isBlock ? this.add("x;", "other", end, "statement") : this.operand("other", end);
    }
    if (isBlock) return open("statement", previous === "[]" ? "operator" : "statement", true);
    if (isHeader) return open(previous === "for" ? "statement" : "condition", "statement");
    if (expecting === "operator") {
      // A block after `FOR_EACH(x)`, a macro from a header that is not read.
      const isMacroBlock = text === "{" && previous === ")" && this.brackets.at(-1)?.holdsStatements;
      if (isMacroBlock) this.supply(";", "syntax");
      return isMacroBlock ? open("statement", "statement", true) : open("operand", "operator");
    }
    const lambdaBody = text === "[" ? lambdaBodyAt(scanner, index) : undefined;
    if (lambdaBody !== undefined) return this.add("[]", "syntax", lambdaBody, "statement");
    // The search would run to the end of the body from each brace that is not closed.
    const opensStatements = (at: number): boolean =>
      scanner.text(at) === "{" && scanner.after(at) > at + 1 && scanner.text(scanner.until(at + 1, ";")) === ";";
    // A macro from a header that is not read may take a block.
    const isArgument = /^[(,]$/.test(previous) && opensStatements(index);
    if (isArgument || (text === "(" && opensStatements(index + 1))) return this.operand("other", end);
    if (text !== "(" || !holdsType(scanner, this.names, index)) return open("operand", "operator");
    // In `(float2)(a, b).x` the lane is the literal's, as if the type were a function.
    const selectsFromLiteral = scanner.text(end) === "(" && /^[.[]$/.test(scanner.text(scanner.after(end)));
    if (selectsFromLiteral && this.names.isVector(index + 1, end - 1)) return this.operand("type", end);
    return this.add("(int)", "type", end, "operand");
  }
}

export function render(
  scanner: Scanner,
  names: KnownNames,
  first: "statement" | "operand",
  cutOff: CutOff,
): readonly Piece[] {
  return new Renderer(scanner, names, first, cutOff).pieces;
}
