// The state that is shared while declarations are read.
import { declarationLimits } from "../../base/limits/declarations";
import { LimitError } from "../../base/limit-error";
import type { Place } from "../../base/source";
import type { Target } from "../../model/targets";
import { unknown, type Unknown } from "../../base/unknown";
import type { AliasType, RecordType, ScalarType, Type } from "../../model/types";
import { missingIncludeOf } from "./preprocess/includes";
import type { Macros } from "./preprocess/macro-table";
import { placeOf, type Deferred, type Token } from "./preprocess/token";
import { words, type Dialect } from "./keywords";
import type { SymbolTable } from "./symbols";
import type {
  CLanguage,
  Declarations,
  ExplicitInstantiation,
  FunctionDeclaration,
  MacroCall,
  VariableDeclaration,
} from "./unit";

export type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

const fixedSizes: ReadonlySet<string> = words("schar uchar short ushort int64 uint64");

export class Collected implements Declarations {
  readonly records: RecordType[] = [];
  readonly patterns: RecordType[] = [];
  readonly instantiations: ExplicitInstantiation[] = [];
  readonly aliases: AliasType[] = [];
  readonly functions: FunctionDeclaration[] = [];
  readonly variables: VariableDeclaration[] = [];
  readonly macroCalls: MacroCall[] = [];
  readonly prototypes: FunctionDeclaration[] = [];
  readonly missing: string[] = [];

  constructor(readonly listsFunctions: boolean = true) {}
}

/** Text that a reading can come back to. */
export interface Rereader {
  defer(place: Place, tokens?: readonly Token[]): Deferred;
  tokensOf(deferred: Deferred): Token[];
}

/** All that the readers of declarations share while they read one stretch, or answer one question about a unit. */
export class Reading implements Dialect {
  readonly isCpp: boolean;
  readonly isDevice: boolean;
  found: Collected = new Collected();
  /** Records whose closing brace has not been reached. */
  readonly openRecords: Set<RecordType> = new Set();
  /** Records made here, which no other unit holds yet, so a later typedef may still name them. */
  readonly ownRecords: Set<RecordType> = new Set();
  instances: number = 0;
  instanceTokens: number = 0;
  /** Of template arguments, which a default such as `U = T` would otherwise spell twice at each level. */
  keys: Map<Type, string> | undefined = undefined;
  private depth: number = 0;

  constructor(
    readonly language: CLanguage,
    private readonly unitTarget: Target,
    readonly macros: Macros,
    readonly symbols: SymbolTable,
    readonly rereader: Rereader,
    /** Leave pointees unresolved, so that the result does not depend on which classes were defined before. */
    readonly defersPointees: boolean,
  ) {
    this.isCpp = language === "c++" || language === "clcpp";
    this.isDevice = language === "opencl" || language === "clcpp";
  }

  /** Asking for it ties the stretch to this target. */
  get target(): Target {
    this.macros.get("<target>");
    return this.unitTarget;
  }

  /** For the size of a scalar, which ties the stretch to the target only if others may give another. */
  targetFor({ name }: ScalarType): Target {
    return fixedSizes.has(name) ? this.unitTarget : this.target;
  }

  nested<T>(place: Place | undefined, read: () => T): T {
    if (this.depth >= declarationLimits.declarationNesting.most) {
      throw new LimitError(declarationLimits.declarationNesting, place);
    }
    this.depth++;
    try {
      return read();
    } finally {
      this.depth--;
    }
  }

  notDefined(what: "type" | "macro", name: string, place?: Place): Unknown {
    this.found.missing.push(name);
    const subject = `${what === "type" ? "the type " : ""}\`${name}\` is not defined`;
    const file = place && missingIncludeOf(this.macros, place.source);
    if (file === undefined) return unknown(subject, place, { what, name });
    return unknown(`${subject}, and \`${file}\` was not found`, place, { what: "file", name: file });
  }

  /** For a token that the grammar has no room for. A word there is most likely a macro. */
  unexpected(token: Token): Unknown {
    if (token.doubt) return token.doubt;
    if (token.kind === "word") return this.notDefined("macro", token.text, placeOf(token));
    return token.kind === "end"
      ? unknown("its declaration is not finished")
      : unknown(`its declaration cannot be read at \`${token.text}\``, placeOf(token));
  }
}
