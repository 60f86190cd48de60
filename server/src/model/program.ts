// The host code of one language, as trace/ asks about it. A language finds and lowers functions only on demand: most
// calls are never followed, and for those a declaration is enough.
import type { Limit } from "../base/budget";
import type { Gap } from "../base/gap";
import type { Place } from "../base/source";
import type { Expression, Global, Parameter, Procedure } from "./ir";
import type { TemplateArgument, Type } from "./types";

/**
 * A function, method or constructor, an instance of a template, or code that runs at start-up: a module's top level, or
 * a global's initialiser as a store. A language may keep more in the object, which it gets back as it gave it.
 */
export interface Callable {
  /** Equal for a declaration and its definition, in every unit and on every host. Overloads and instances differ. */
  readonly id: string;
  /** The qualified name, which overloads and instances share. */
  readonly family: string;
  /** Unqualified, as a call spells it. A constructor has its class's name. */
  readonly name: string;
  readonly place: Place;
  /** The class of `self`, for a constructor or a method that is not static. */
  readonly owner?: Type;
  readonly isConstructor?: boolean;
  /** It is a method that was named as a function, so that the call's first argument is its object. */
  readonly takesObjectFirst?: boolean;
  /** A subclass may override it. */
  readonly isVirtual?: boolean;
  /** It cannot write to `self`. */
  readonly isReadOnly?: boolean;
  /** A template whose arguments are not bound, so that some of its types are unknown. */
  readonly isGeneric?: boolean;
  /** An instance of a template with a type for each parameter, which does what a pack would. */
  readonly takesAnyTypes?: boolean;
  /** As declared, for a call that is not followed. The procedure has parameters of its own. */
  readonly parameters: readonly Parameter[];
  readonly returns?: Type;
  readonly returnsReference?: boolean;
}

/** What a search found. With a gap it was cut short, and proves no absence. */
export interface Search {
  readonly callables: readonly Callable[];
  readonly gap?: Gap;
  /** It found none, but other code has the name, perhaps behind a switch that is off. */
  readonly isMentioned?: boolean;
}

/** What is known of an argument when a function is chosen. */
export interface ArgumentType {
  /** Absent if it is not known, and for a brace list or a closure. */
  readonly type?: Type;
  readonly name?: string;
  /** It names an object, and is no temporary. */
  readonly isLocation: boolean;
  /** A literal zero or null, which also suits a pointer. */
  readonly isNull: boolean;
}

export type CallTarget =
  /** A symbol's path. A method of `self` that is named bare is lowered as a member of `self`. */
  | { readonly kind: "function"; readonly path: string }
  /**
   * `receiver` is the object's class, or absent if that is not known. A name that is qualified by a class, as in
   * `Base::run`, gives that class's method, marked as not virtual.
   */
  | { readonly kind: "method"; readonly name: string; readonly receiver?: Type }
  /** The first argument is the left operand or the object: `()`, `[]`, `->`, `*`, `=`, `<<`, `+=` and so on. */
  | { readonly kind: "operator"; readonly operator: string }
  /** With no arguments, it may be one that only stores the members' defaults. */
  | { readonly kind: "constructor"; readonly type: Type }
  /** A method of the one argument's class that converts it. */
  | { readonly kind: "conversion"; readonly to: Type };

export interface CallQuery {
  readonly target: CallTarget;
  readonly args: readonly ArgumentType[];
  readonly typeArguments: readonly TemplateArgument[];
  /** The function in which the call is written. */
  readonly from: Callable;
}

export type MemberMeaning =
  | {
      readonly kind: "field";
      /** Without the reference. Absent if the language declares none. */
      readonly type?: Type;
      readonly isReference?: boolean;
      /** It is another name for the field of this name. */
      readonly storedAs?: string;
      /** Only a constructor stores in it. */
      readonly isFinal?: boolean;
    }
  /** A static member, or a class's attribute that no method assigns. */
  | { readonly kind: "global"; readonly global: Global }
  /** A property. One that serves every missing member takes the member's name as its argument. */
  | { readonly kind: "getter"; readonly callable: Callable; readonly takesName?: boolean; readonly setter?: Callable };

/** Where a value may be kept from one function to the next. */
export type Holder =
  | { readonly kind: "global"; readonly global: Global }
  /** `owner` is the class of the object, if that is known. */
  | { readonly kind: "field"; readonly name: string; readonly owner?: Type };

export interface Program {
  /** Files are lowered whole, so asking for a function's body costs little. */
  readonly lowersWholeFiles?: boolean;
  /**
   * The functions that have one of these names as an identifier or as a whole string, also through a macro. A name with
   * `::` is a library's class, and stands for those that make an object of it.
   */
  mentioning(names: readonly string[]): Search;
  /** Those that may call it, by its name, through a base class or as an operator, or that may take its address. */
  callersOf(callable: Callable, fileLimit?: Limit): Search;
  /**
   * Those that may store in the holder or in what it holds, or hand it to other code: a global's initialiser and a class's
   * constructors too. The methods of a class template come instantiated for the `owner`.
   */
  writersOf(holder: Holder): Search;
  /** Whether the function's own text has that identifier. */
  mentions(callable: Callable, name: string): boolean;
  /**
   * What the function, with the methods that it calls on its own object, may do to a member of that name: store in it, or
   * only use what it holds. It is for languages whose containers and arrays are objects apart from the member.
   */
  accessTo?(callable: Callable, member: string): "stores" | "uses" | undefined;

  /** The best overload, instantiated. Several if they cannot be told apart, and none if the workspace declares none. */
  resolve(query: CallQuery): readonly Callable[];
  /** What a virtual method is on an object of that class or of any subclass, without those that have no body. */
  implementationsOf(method: Callable, receiver: Type): readonly Callable[];
  /** The instances of a generic function that the program asks for outright, as by `template class A<float>`. */
  instancesOf(generic: Callable): readonly Callable[];
  /** The gap says why there is no body, such as a definition that is not in the workspace. */
  procedureOf(callable: Callable): Procedure | Gap;
  /** In characters, where that is cheaper to tell than to lower it. 0 if it has no body. */
  bodyLengthOf?(callable: Callable): number;

  /** The value of a global that is never assigned after its initialiser, with the function in whose name it is evaluated. */
  constantOf(global: Global): { readonly value: Expression; readonly from: Callable } | undefined;
  /** Undefined for a method, and for a name that the class does not have. `owner` is absent if the class is not known. */
  memberOf(owner: Type | undefined, name: string): MemberMeaning | undefined;
  /** Completes a class that was only declared where the type was written. */
  complete(type: Type, from: Callable): Type;
  /** Equal for one class or instance, whichever unit it was read in. Undefined for a type that is no class of the workspace. */
  classIdOf(type: Type): string | undefined;
  /** Whether the first is the second or derives from it. */
  derivesFrom(type: Type, base: Type): boolean;
  /** Direct and indirect ones. */
  subclassesOf(type: Type): readonly Type[];
}
