// The state of reading one body into a typed tree.
import { remember } from "../../../base/collections";
import type { Variable } from "../../../model/declarations";
import { span, type Place } from "../../../base/source";
import type { Expression, Statement } from "../../../model/syntax";
import { isUnknown, unknown, type Unknown } from "../../../base/unknown";
import { withoutAliases, type Type } from "../../../model/types";
import type { Token } from "../preprocess/token";
import type { FunctionDeclaration, Scope, Signature, Unit } from "../unit";
import { KnownNames } from "./known-names";
import type { Outline } from "./outline";
import { outlineOf, type Goal } from "./parser";
import { render, type Piece } from "./render";
import { Scanner } from "./scanner";

/** Locals whose declarations another build may write otherwise. */
export const doubtfulVariables: WeakSet<Variable> = new WeakSet();

/** One run of tokens on its way to a typed tree, and the scope that the reader has reached. */
export class BodyReading {
  readonly scanner: Scanner;
  readonly isDevice: boolean;
  /** What a `return` initialises. */
  returns: Type | undefined = undefined;
  /** The limit at which some of the tokens were left unread. */
  problem: Unknown | undefined = undefined;
  private readonly signatures: Map<FunctionDeclaration, Signature> = new Map();
  private readonly functions: Map<string, readonly FunctionDeclaration[]> = new Map();
  private pieces: readonly Piece[] = [];
  /** For each token index, how many tokens before it carry doubt. */
  private readonly doubts: Int32Array;

  constructor(
    readonly unit: Unit,
    readonly tokens: readonly Token[],
    public scope: Scope,
    /** Stands in where there is no token. */
    private readonly origin: Place,
  ) {
    this.scanner = new Scanner(tokens, unit.language);
    this.isDevice = this.scanner.isDevice;
    this.doubts = new Int32Array(tokens.length + 1);
    tokens.forEach((token, index) => (this.doubts[index + 1] = (this.doubts[index] ?? 0) + (token.doubt ? 1 : 0)));
  }

  parse(goal: Goal): readonly Outline[] {
    if (this.tokens.length === 0) return [];
    const names = new KnownNames(this.scanner, this.unit, this.scope);
    const cutOff = (reason: string): void => this.unit.noteProblem((this.problem = unknown(reason, this.origin)));
    this.pieces = render(this.scanner, names, goal === "statements" ? "statement" : "operand", cutOff);
    return this.pieces.length === 0 ? [] : outlineOf(this.pieces, goal, cutOff);
  }

  piece(index: number): Piece {
    return this.pieces[index] ?? { text: "", role: "other", start: 0, end: 0 };
  }

  /** The first token's text. */
  textOf(pieceIndex: number): string {
    return this.scanner.text(this.piece(pieceIndex).start);
  }

  tokensOf(node: Outline): Token[] {
    return this.tokens.slice(this.piece(node.first).start, this.piece(node.last).end);
  }

  placeOfTokens(start: number, end: number): Place {
    const first = this.tokens[start] ?? this.origin;
    return span(first, this.tokens[end - 1] ?? first);
  }

  hasDoubt(start: number, end: number): boolean {
    return this.doubts[start] !== this.doubts[end];
  }

  /** What every node has. */
  at(node: Outline): { place: Place; isDoubtful: boolean } {
    const { start } = this.piece(node.first);
    const { end } = this.piece(node.last);
    const place = this.placeOfTokens(start, end);
    // Two arguments of a macro that joins them, as in `ADD(a, b)`, are no piece of text.
    const joint = this.tokens[this.piece(node.children[0]?.last ?? node.last).end];
    const isJoined = node.children.length > 1 && joint?.fromMacro === true && joint.start < place.start;
    return { place: isJoined ? { ...place, fromMacro: true } : place, isDoubtful: this.hasDoubt(start, end) };
  }

  other(node: Outline): Expression {
    const words = this.tokensOf(node).filter((token) => token.kind === "word");
    return { kind: "other", ...this.at(node), mentions: [...new Set(words.map((word) => word.text))] };
  }

  otherStatement(node: Outline): Statement {
    return { kind: "expression", ...this.at(node), expression: this.other(node) };
  }

  inNewScope<Result>(read: () => Result): Result {
    const outer = this.scope;
    this.scope = this.unit.blockScope(outer);
    const result = read();
    this.scope = outer;
    return result;
  }

  /** Blocks declare no functions that matter, so one answer serves the whole body. */
  overloads(name: string): readonly FunctionDeclaration[] {
    return remember(this.functions, name, () => this.unit.overloads(name, this.scope));
  }

  signatureOf(declaration: FunctionDeclaration): Signature {
    return remember(this.signatures, declaration, () => this.unit.signatureOf(declaration));
  }

  typeIn(start: number, end: number): Type | undefined {
    return this.valueType(this.unit.readType(this.tokens.slice(start, end), this.scope));
  }

  /** The type that an expression has when it names an object declared so: complete, and never a reference. */
  valueType(declared: Type | undefined): Type | undefined {
    if (!declared) return undefined;
    const type = this.unit.complete(declared);
    const bare = withoutAliases(type);
    if (isUnknown(bare) || (bare.kind === "opaque" && bare.name === "auto")) return undefined;
    if (bare.kind !== "pointer") return type;
    if (bare.isReference) return this.valueType(bare.to);
    const to = this.unit.complete(bare.to);
    return to === bare.to ? type : { ...bare, to };
  }
}
