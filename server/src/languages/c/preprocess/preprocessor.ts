// Reads one stretch of a file: from some offset to its end, or to an `#include` that stands between declarations.
// The caller follows such an include itself, which lets it cache each stretch. Other includes are followed here.
import { preprocessorLimits } from "../../../base/limits/preprocessor";
import { syntaxLimits } from "../../../base/limits/syntax";
import { LimitError, requireWithin } from "../../../base/limit-error";
import type { Place, SourceFile } from "../../../base/source";
import { isUnknown, unknown, type Unknown } from "../../../base/unknown";
import { directiveAt, outsideConditionals, type Conditionals } from "./conditionals";
import { Directives } from "./directives";
import { endToken, Expander, Expansion, type TokenInput } from "./expander";
import type { IncludeRequest } from "./include-request";
import { fileToRead, type Surroundings } from "./includes";
import { Lexer, tokenize } from "./lexer";
import { stringValue } from "./literals";
import type { Macros } from "./macro-table";
import { packInForce } from "./pragma-pack";
import { endOfParameters, scanBraces } from "./raw-text";
import { placeOf, Token, type Deferred } from "./token";
import { mayBeUnskippable } from "./unskippable";

interface Suspended {
  readonly lexer: Lexer;
  readonly conditionals: Conditionals;
}

function addToBody(tokens: Token[], token: Token): void {
  if (tokens.push(token) <= syntaxLimits.tokens.most) return;
  throw new LimitError(syntaxLimits.tokens, tokens[0]);
}

export class Preprocessor implements TokenInput {
  /** The include at which the stretch ended, if it did not reach the end of the file. */
  endedAt: IncludeRequest | undefined = undefined;
  /** The files that were included inside a declaration. */
  readonly included: SourceFile[] = [];
  /** Of those files. */
  includedCharacters: number = 0;
  readonly openTypes: Token[] = [];
  private lexer: Lexer;
  private readonly includers: Suspended[] = [];
  private readonly directives: Directives;
  private readonly expander: Expander;
  private readonly expansion: Expansion;
  private readonly firstChange: number;
  private readonly unread: Token[] = [];
  private isBetweenDeclarations: boolean = false;

  constructor(
    range: Place,
    conditionals: Conditionals,
    private readonly macros: Macros,
    private readonly surroundings: Surroundings,
    private readonly stretch: object,
  ) {
    const expansion = (this.expansion = new Expansion(macros));
    this.lexer = new Lexer(range.source, range.start, range.end);
    this.directives = new Directives(conditionals, expansion, surroundings);
    this.expander = new Expander(this, expansion);
    this.firstChange = macros.changes;
  }

  get position(): number {
    return this.lexer.position;
  }

  get conditionals(): Conditionals {
    return this.directives.conditionals;
  }

  get macroTokens(): number {
    return this.expansion.tokensMade;
  }

  get pack(): number | Unknown | undefined {
    return packInForce(this.macros);
  }

  next(isBetweenDeclarations: boolean = false): Token {
    const unread = this.unread.pop();
    if (unread) return unread;
    for (;;) {
      this.isBetweenDeclarations = isBetweenDeclarations;
      const token = this.expander.next();
      if (token.text === "_Pragma" || token.text === "__pragma") {
        this.pragmaOperator(token);
        continue;
      }
      if (!isBetweenDeclarations && token.kind !== "end") token.doubt ??= this.directives.crossedDoubt;
      this.directives.crossedDoubt = undefined;
      return token;
    }
  }

  putBack(token: Token): void {
    this.unread.push(token);
  }

  rest(): Token[] {
    const tokens: Token[] = [];
    for (let token = this.next(); token.kind !== "end"; token = this.next()) {
      if (token.text === "{") token.pack = this.pack;
      addToBody(tokens, token);
    }
    return tokens;
  }

  /** Marks text to be expanded again later, with the macros of this moment. */
  defer(place: Place, tokens?: readonly Token[]): Deferred {
    const macroChanges = this.macros.changes - this.firstChange;
    return { place, tokens, stretch: this.stretch, macroChanges, doubt: this.conditionals.doubt };
  }

  /** Passes over the braces that `open` opened, and gives one token that stands for them. */
  skipBraces(open: Token, keepTokens: boolean): Token {
    const { source, start } = open;
    const { stretch, macroChanges, doubt } = this.defer(open);
    const includedBefore = this.included.length;
    const isText = !keepTokens && this.isLastWritten(open);
    const tokens = isText ? undefined : [open];
    const close = tokens ? this.readBraces(1, tokens) : this.skipBracesAsText();
    const end = close.source === source ? Math.max(close.end, open.end) : source.text.length;

    const token = new Token("deferred", "{}", source, start, end);
    token.fromMacro = open.fromMacro;
    token.resumeAt = open.resumeAt;
    token.doubt = open.doubt;
    const includes = this.included.length > includedBefore ? this.included.slice(includedBefore) : undefined;
    token.deferred = { place: placeOf(token), tokens, stretch, macroChanges, doubt, includes, isBody: true };
    this.directives.crossedDoubt = undefined;
    return token;
  }

  /** Passes over the parameters of the function `name` if they are plain text, and gives one word that stands for them. */
  skipParameters(open: Token, name: string): Token | undefined {
    if (!this.isLastWritten(open)) return undefined;
    const { source, text, position: start } = this.lexer;
    const end = endOfParameters(text, start);
    const written = text.slice(start, end);
    // A constructor that takes its own class bears on the layout.
    if (written.trim() === "" || written.includes(name) || mayBeUnskippable(this.macros, written)) return undefined;
    this.lexer.moveTo(end, false);
    const token = new Token("word", "<parameters>", source, start, end);
    token.deferred = this.defer(placeOf(token));
    return token;
  }

  /** Whether the text after the token is what comes next. */
  private isLastWritten(token: Token): boolean {
    return token.resumeAt === token.start && !token.fromMacro && this.expander.isIdle;
  }

  private skipBracesAsText(): Pick<Place, "source" | "end"> {
    for (let depth = 1; ;) {
      const { source, position } = this.lexer;
      const scan = scanBraces(source.text, position, depth);
      if (mayBeUnskippable(this.macros, source.text.slice(position, scan.at))) return this.readBraces(depth);
      this.lexer.moveTo(scan.at, false);
      depth = scan.depth;
      if (depth > 0 && scan.at < source.text.length) this.runDirective(scan.at);
      else if (depth === 0 || !this.leaveFile()) return { source, end: scan.at };
    }
  }

  private readBraces(depth: number, tokens?: Token[]): Pick<Place, "source" | "end"> {
    for (;;) {
      const token = this.next();
      if (token.kind === "end") return { source: this.lexer.source, end: this.lexer.position };
      if (tokens) addToBody(tokens, token);
      if (token.text === "{") depth++;
      else if (token.text === "}" && --depth === 0) return token;
    }
  }

  read(): Token {
    while (!this.endedAt) {
      const token = this.lexer.next();
      if (token.startsLine && token.text === "#") this.runDirective(token.start);
      else if (token.kind !== "end") {
        this.isBetweenDeclarations = false;
        token.doubt = this.directives.conditionals.doubt;
        return token;
      } else if (!this.leaveFile()) break;
    }
    return endToken;
  }

  nextIsParenthesis(): boolean {
    return this.lexer.nextIs("(");
  }

  private runDirective(hash: number): void {
    const { resumeAt, include } = this.directives.run(directiveAt(this.lexer.source, hash));
    this.lexer.moveTo(resumeAt, true);
    if (!include) return;
    if (this.isBetweenDeclarations && this.includers.length === 0) {
      this.endedAt = include;
      return;
    }
    const found = this.surroundings.find(include);
    if (this.openTypes.length > 0 && (found === undefined || isUnknown(found))) {
      const { name, place } = include;
      this.directives.crossedDoubt = found ?? unknown(`\`${name}\` was not found`, place, { what: "file", name });
    }
    const source = fileToRead(found, include, this.macros, this.includers.length);
    if (!source) return;
    this.includedCharacters += source.text.length;
    requireWithin(preprocessorLimits.includesPerUnit, this.included.push(source), include.place);
    requireWithin(preprocessorLimits.charactersPerUnit, this.includedCharacters, include.place);
    const { conditionals } = this.directives;
    this.includers.push({ lexer: this.lexer, conditionals });
    this.lexer = new Lexer(source);
    this.directives.conditionals = outsideConditionals(conditionals.provisos, conditionals.doubt);
  }

  private leaveFile(): boolean {
    const includer = this.includers.pop();
    if (!includer) return false;
    this.lexer = includer.lexer;
    this.directives.conditionals = includer.conditionals;
    return true;
  }

  private pragmaOperator(operator: Token): void {
    const tokens: Token[] = [];
    let depth = 0;
    do {
      const token = this.expander.next();
      if (token.kind === "end") return;
      tokens.push(token);
      depth += token.text === "(" ? 1 : token.text === ")" ? -1 : 0;
    } while (depth > 0);
    const [, first] = tokens;
    const { path } = operator.source;
    const isString = first?.kind === "string";
    this.directives.pragma(isString ? tokenize({ path, text: stringValue(first.text) }) : tokens.slice(1, -1), path);
  }
}
