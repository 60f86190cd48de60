// The state of one function on its way to the IR. Lowering works from the outline, and asks for no expression's type:
// the interpreter has those, since only it knows which overloads and instances are meant.
import { requireWithin } from "../../../base/limit-error";
import { syntaxLimits } from "../../../base/limits/syntax";
import type { Place } from "../../../base/source";
import type { Unknown } from "../../../base/unknown";
import type { Expression, Global, Local, Statement } from "../../../model/ir";
import type { RecordType, Type } from "../../../model/types";
import { BodyReading } from "../body/body-reading";
import type { Outline } from "../body/outline";
import type { Goal } from "../body/parser";
import { expandPacks } from "../packs";
import type { Token } from "../preprocess/token";
import type { Reading } from "../reading";
import type { Scope, Unit, VariableDeclaration } from "../unit";
import { withLibraryKeywords } from "./library-keywords";
import { settle, writtenType } from "./types";

/** What lowering asks of the program around the function. */
export interface Linkage {
  readonly functionName: string;
  globalOf(variable: VariableDeclaration): Global;
  staticLocalOf(variable: VariableDeclaration, type: Type | undefined): Global;
  hasMethod(record: RecordType, name: string): boolean;
  /** A path, ending in `::`, by which `resolve` finds the class again. */
  pathOf(record: RecordType): string;
}

export class Lowering {
  readonly variables: Map<VariableDeclaration, Local | Global> = new Map();
  /** Where the types, variables, members and constants that it names are declared. */
  readonly named: Set<Place> = new Set();
  reading: BodyReading;
  /** The limit at which some code was left unread. */
  problem: Unknown | undefined = undefined;
  /** Those under way: a statement expression is parsed within another parse. */
  private parses: number = 0;

  constructor(
    readonly unit: Unit,
    readonly linkage: Linkage,
    scope: Scope,
    private readonly origin: Place,
    /** The class of `this`. */
    readonly self: RecordType | undefined,
  ) {
    this.reading = new BodyReading(unit, [], scope, origin);
  }

  get scope(): Scope {
    return this.reading.scope;
  }

  /** Parses other tokens in the present scope. See `BodyReading.parse`. */
  parse<Result>(tokens: readonly Token[], what: Goal, lower: (nodes: readonly Outline[]) => Result): Result {
    const outer = this.reading;
    requireWithin(syntaxLimits.nesting, ++this.parses, this.origin);
    const expanded = this.unit.language === "c" ? tokens : withLibraryKeywords(expandPacks(tokens, outer.scope));
    this.reading = new BodyReading(this.unit, expanded, outer.scope, this.origin);
    try {
      return lower(this.reading.parse(what));
    } finally {
      this.problem ??= this.reading.problem;
      this.reading = outer;
      this.parses--;
    }
  }

  placeOf(node: Outline): Place {
    return this.reading.at(node).place;
  }

  ask<Result>(question: (reading: Reading, scope: Scope) => Result): Result | undefined {
    return this.unit.ask(
      (reading) => question(reading, this.scope),
      () => undefined,
    );
  }

  settle(type: Type): Type {
    return this.noted(settle(this.unit, type));
  }

  /** The type that the tokens between the indices spell. */
  typeIn(start: number, end: number): Type {
    return this.typeOf(this.reading.tokens.slice(start, end));
  }

  typeOf(tokens: readonly Token[]): Type {
    const type = this.unit.ask(
      (reading) => writtenType(reading, tokens, this.scope),
      (problem) => problem,
    );
    return this.noted(type);
  }

  private noted(type: Type): Type {
    if (type.kind === "pointer") this.noted(type.to);
    else if (type.kind === "array") this.noted(type.element);
    else if (type.kind === "library") for (const one of type.args) if (typeof one === "object") this.noted(one);
    // Old compilers are given the fixed-width types by hand, with the same widths.
    if (type.kind === "alias" && type.place && !/^u?int\d+_t$/.test(type.name)) {
      this.named.add(type.place);
      this.noted(type.target);
    }
    return type;
  }

  /** Code that could not be parsed, which may do anything with what it names. */
  unparsed(node: Outline, reason: string = "this code could not be parsed"): Expression {
    const place = this.placeOf(node);
    const words = this.reading.tokensOf(node).filter(({ kind }) => kind === "word");
    const mentions = [...new Set(words.map(({ text }) => text))];
    const touches = mentions.flatMap((name): Expression[] => {
      const entity = this.unit.lookup(name, this.scope);
      if (entity?.kind === "variable") return [this.variable(entity, place)];
      if (entity?.kind !== "field" || !this.self) return [];
      return [{ kind: "member", place, object: { kind: "self", place }, name, namePlace: place }];
    });
    return { kind: "unknown", place, reason, touches, mentions };
  }

  variable(declaration: VariableDeclaration, place: Place): Expression {
    const known = this.variables.get(declaration);
    if (known) return "id" in known ? { kind: "global", place, global: known } : { kind: "local", place, local: known };
    this.named.add(declaration.place);
    const global = this.linkage.globalOf(declaration);
    if (global.type) this.noted(global.type);
    return { kind: "global", place, global };
  }
}

export function evaluation(expression: Expression): Statement {
  return { kind: "evaluate", place: expression.place, expression };
}

export function block(place: Place, statements: readonly Statement[]): Statement {
  return { kind: "block", place, statements };
}

export function callOf(path: string, place: Place, values: readonly Expression[]): Expression & { kind: "call" } {
  return { kind: "call", place, callee: { kind: "symbol", place, path }, args: values.map((value) => ({ value })) };
}
