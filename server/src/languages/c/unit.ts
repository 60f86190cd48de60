// What a unit offers to the layers above: its declarations, and the questions that it answers.
import type { Variable } from "../../model/declarations";
import type { Integer } from "../../base/integers";
import type { Place, SourceFile } from "../../base/source";
import type { HostTarget, Target } from "../../model/targets";
import type { Unknown } from "../../base/unknown";
import type { AliasType, CLanguage, Field, RecordType, Type } from "../../model/types";
import type { Macro } from "./preprocess/macro";
import type { Deferred, Token } from "./preprocess/token";
import type { Exports } from "./exports";
import type { Questions } from "./questions";
import type { Name } from "./names";
import type { Reading } from "./reading";
import type { TemplateParameter } from "./template-parameters";

export type { CLanguage };

/** Where names are looked up from. */
export interface Scope {
  readonly parent?: Scope;
  /** The enclosing namespaces and classes, such as `geometry::Mesh::`. */
  readonly path: string;
  /** The names of a block, class or template. A namespace's are in the unit's table. */
  readonly names?: Map<string, Entity>;
  readonly record?: RecordType;
}

export interface FunctionDeclaration {
  readonly kind: "function";
  /** Unqualified. */
  readonly name: string;
  /** The qualifier of an out-of-line definition, as written: `Mesh` in `Mesh::draw`. */
  readonly qualifier?: string;
  /** The qualifier with its arguments, where it names an explicit specialisation of a class, as in `Filter<float>::run`. */
  readonly specialisation?: Name;
  readonly isKernel: boolean;
  /** Written with `static`. */
  readonly isStatic: boolean;
  /** The parameters of each `template<...>` before it. Its scope then declares them all, unbound. */
  readonly templateHeads?: readonly (readonly TemplateParameter[])[];
  /** The name. */
  readonly place: Place;
  readonly scope: Scope;
  /** All that stands before the body, member initialisers included. `signatureOf` reads it. */
  readonly head: Deferred;
  readonly body?: Deferred;
}

export interface Signature {
  readonly returns: Type;
  /** Arrays have become pointers. An unnamed parameter has an empty name. */
  readonly parameters: readonly ParameterDeclaration[];
  /** The `...` of C that ends the parameters. */
  readonly ellipsis?: Place;
  /** The words around the name and parameters, such as `virtual`, `explicit`, a method's `const`, or `delete`. */
  readonly specifiers: ReadonlySet<string>;
  /** Another build may have other parameters: they depend on a macro whose value is not known. */
  readonly doubt?: Unknown;
  /** The class of a method. */
  readonly owner?: RecordType;
  /** A constructor's tokens between the `:` and the body. */
  readonly memberInitializers: readonly Token[];
  /** A new block scope for the body, inside the function's class or namespace, that holds the parameters. */
  readonly scope: Scope;
}

export interface VariableDeclaration extends Variable {
  readonly scope: Scope;
  /** What follows `=`, or the `(...)` or `{...}` of direct initialisation. May hold deferred tokens; see `expand`. */
  readonly initializer?: readonly Token[];
  /** The value of an integer constant. */
  readonly value?: bigint | Unknown;
  /** That value with its width and sign, if the type is `auto`. */
  readonly deduced?: Integer;
  readonly isExtern?: boolean;
  /** That of a static member's or an `extern` variable's definition, as written. */
  readonly qualifier?: string;
}

/** Its initialiser is its default argument. */
export interface ParameterDeclaration extends VariableDeclaration {
  /** It is a pointer or reference through which nothing can be written. */
  readonly isReadOnly: boolean;
  /** A pack that is not bound. */
  readonly isPack: boolean;
}

/** Also a template's value parameter, and the value of a trait or of a variable template. */
export interface Enumerator {
  readonly kind: "enumerator";
  readonly name: string;
  readonly value: bigint | Unknown;
  readonly type?: Type;
}

/** A parameter pack that is bound. See packs.ts. */
export interface Pack {
  readonly kind: "pack";
  readonly length: number;
}

export interface ClassTemplate {
  readonly kind: "template";
  readonly name: string;
}

export interface Namespace {
  readonly kind: "namespace";
  /** With a trailing `::`. */
  readonly path: string;
}

/** What a name can mean. Of overloaded functions it is the last, with `overloads` giving them all. */
export type Entity =
  | { readonly kind: "type"; readonly type: Type }
  | { readonly kind: "field"; readonly field: Field }
  | VariableDeclaration
  | FunctionDeclaration
  | Enumerator
  | Pack
  | ClassTemplate
  | Namespace;

/** A call, at namespace level, of a macro from a header that is not read, such as `BOOST_COMPUTE_ADAPT_STRUCT(...)`. */
export interface MacroCall {
  readonly name: string;
  readonly args: readonly (readonly Token[])[];
  readonly scope: Scope;
  readonly place: Place;
}

/** What follows the keyword in `template class Stack<int>;`. */
export interface ExplicitInstantiation {
  readonly tokens: readonly Token[];
  readonly scope: Scope;
}

/** What a stretch of one file declares. Units that read it with the same macros and types share the object. */
export interface Declarations {
  /** Nested, anonymous and function-local records and template instances too. */
  readonly records: readonly RecordType[];
  /** The class templates, each read with nothing bound. */
  readonly patterns: readonly RecordType[];
  readonly instantiations: readonly ExplicitInstantiation[];
  readonly aliases: readonly AliasType[];
  /** Definitions only, methods included. */
  readonly functions: readonly FunctionDeclaration[];
  /** Globals and static members. */
  readonly variables: readonly VariableDeclaration[];
  readonly macroCalls: readonly MacroCall[];
  /** Functions declared without a body. */
  readonly prototypes: readonly FunctionDeclaration[];
  /** Names that a declaration needed and nothing defined. */
  readonly missing: readonly string[];
}

export interface Traced<Result> {
  readonly result: Result;
  readonly questions: Questions;
}

/**
 * One root file, read for one side and target. Opening a unit again is cheap, because headers are replayed,
 * and holding one is not: take what is needed and let it go.
 */
export interface Unit {
  readonly root: SourceFile;
  readonly language: CLanguage;
  readonly target: Target;
  /** Every file that was read, the root too. */
  readonly files: readonly SourceFile[];
  readonly parts: readonly Declarations[];
  readonly globalScope: Scope;
  /** The limit that cut the reading short, if one did. */
  readonly problem?: Unknown;
  /** From the build options. */
  readonly defines: readonly Macro[];

  /** Records that a limit left some of a body or initialiser unread. */
  noteProblem(problem: Unknown): void;
  /** The macros that a part defines. */
  macrosOf(part: Declarations): readonly Macro[];
  /** Runs work that asks this unit about bodies, and keeps the questions. Calls cannot nest. */
  traced<Result>(work: () => Result): Traced<Result>;
  /** Whether that work, done for any unit, would give the same result for this one. */
  answersAlike(traced: Traced<unknown>): boolean;
  /** The tokens with each deferred one replaced by its own, preprocessed with the macros of its place. */
  expand(tokens: readonly Token[]): Token[];
  tokensOf(deferred: Deferred): Token[];
  /**
   * Whether the text, or the body of any macro that it may reach, matches. Far cheaper than `tokensOf`.
   * Pasting can make words that it does not see, so a macro that pastes counts as a match if `orPastes` is set.
   */
  mayMatch(deferred: Deferred, pattern: RegExp, orPastes?: boolean): boolean;

  /** Runs a question about declarations. One that passes a limit gets the answer for "not known". */
  ask<T>(question: (reading: Reading) => T, otherwise: (problem: Unknown) => T): T;
  /** The prototypes and definitions with that unqualified name, in every scope. */
  functionsNamed(name: string): readonly FunctionDeclaration[];
  /** `name` may be qualified. Built-in and library types are found too. */
  lookup(name: string, scope: Scope): Entity | undefined;
  /** The type of that name at global scope, completed. It spares the search among functions that `lookup` makes. */
  typeNamed(name: string): Type | undefined;
  overloads(name: string, scope: Scope): readonly FunctionDeclaration[];
  /** Resolves an incomplete type at the top of `type` or under its aliases and arrays. Unknown if it cannot. */
  complete(type: Type): Type;
  signatureOf(declaration: FunctionDeclaration): Signature;
  blockScope(parent: Scope): Scope;
  /** Reads a type-id such as `__global const float4 *`. Undefined unless the tokens are exactly one known type. */
  readType(tokens: readonly Token[], scope: Scope): Type | undefined;
  /** Reads one block-level declaration (variables, typedef, struct, enum, `using`) and adds its names to `scope`. */
  readDeclaration(tokens: readonly Token[], scope: Scope): VariableDeclaration[];
  evaluate(tokens: readonly Token[], scope: Scope): bigint | Unknown;
}

/** The units of a workspace's host code. */
export interface Units {
  /** Host files of every language. */
  files(): readonly string[];
  roots(): readonly string[];
  /** The roots that read a file, by including it or being it. */
  rootsReading(path: string): readonly string[];
  /** Whether none of the roots reads it, as it is far from OpenCL. Asking for its roots makes it one. */
  isPutOff(path: string): boolean;
  /** Those such files that may define a name. */
  putOffFilesDefining(name: string, what: "type" | "other"): readonly string[];
  /** Going by the names of includes, at any remove. */
  mayInclude(path: string, header: string): boolean;
  /** What is kept of a unit. It is a new object whenever the unit has changed. */
  unit(root: string, target?: HostTarget): UnitSummary | undefined;
  open(root: string, target: HostTarget): Unit | undefined;
  directivesOf(path: string): Directives;
  /** The files that define a macro, in any branch. */
  filesDefining(macro: string): readonly string[];
  /** The macros, in any file and any branch, whose text has an identifier. */
  macrosWithIdentifier(name: string): readonly string[];
}

export interface UnitSummary {
  readonly files: readonly SourceFile[];
  readonly exports: readonly Exports[];
  readonly missingIncludes: readonly unknown[];
  readonly problem?: Unknown;
}

/** The macros and conditionals of a file as it is written, with their offsets. */
export interface Directives {
  readonly macros: readonly { readonly name: string; readonly start: number; readonly end: number }[];
  readonly branches: readonly {
    readonly start: number;
    readonly end: number;
    readonly tested: readonly string[];
    /** The index of the branch before it in its conditional, or -1. */
    readonly previous: number;
    readonly isGuard: boolean;
  }[];
}
