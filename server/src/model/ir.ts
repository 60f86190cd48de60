// The intermediate representation (IR) that every host language is lowered to, and that trace/ interprets.
//
// It is a tree of plain data. Stores, conversions, constructions and calls are explicit. Loads are not: `local`,
// `global`, `member`, `element` and `dereference` name a location, which is read where its value is needed, because only
// the overload that is chosen during the trace says whether an argument is passed by reference.
//
// Objects of a language with reference semantics live on the heap, and variables hold pointers to them. Whatever a
// language cannot lower becomes `unknown`, with the reason.
import type { HostSet } from "./targets";
import type { Place } from "../base/source";
import type { TemplateArgument, Type } from "./types";

/** A local variable or a parameter. Its identity is the object's, so a closure names its surroundings' locals as they are. */
export interface Local {
  readonly name: string;
  /** Without the reference. Absent if it is inferred from the first value, or if the language declares none. */
  readonly type?: Type;
  readonly isReference?: boolean;
  readonly place: Place;
}

export interface Parameter extends Local {
  /** The function cannot write through this reference or pointer. */
  readonly isReadOnly?: boolean;
  /** It is one item of a parameter pack. */
  readonly isPackItem?: boolean;
  /** It takes all further positional arguments as an array, or all further named ones as a map. */
  readonly gathers?: "positional" | "named";
}

/** A variable that outlives calls: a global, a static member or local, or a module's name. */
export interface Global {
  /** Equal wherever it is declared or used. */
  readonly id: string;
  readonly name: string;
  readonly type?: Type;
  readonly place: Place;
}

interface Node {
  readonly place: Place;
}

/** An argument, or an item of an aggregate. */
export interface Argument {
  readonly value: Expression;
  /** A keyword argument's or a designator's name. */
  readonly name?: string;
  /** A designator's index, or a map's key. */
  readonly key?: Expression;
  /** The value's elements take its place. */
  readonly spread?: "positional" | "named";
}

/** An integer, a string, or the null pointer. Booleans are 0 and 1. */
export interface Constant extends Node {
  readonly kind: "constant";
  readonly value: number | string | null;
  readonly type?: Type;
}

/** A floating-point literal. Only its type matters, and whether it is zero. */
export interface Real extends Node {
  readonly kind: "real";
  readonly isZero: boolean;
  readonly type?: Type;
}

/** What could not be lowered, or depends on the build. It may change or keep all that it `touches`. */
export interface UnknownExpression extends Node {
  readonly kind: "unknown";
  readonly reason: string;
  readonly type?: Type;
  readonly touches?: readonly Expression[];
  /** The names in code that could not be parsed, any of which may be a function that it calls. */
  readonly mentions?: readonly string[];
}

export interface LocalExpression extends Node {
  readonly kind: "local";
  readonly local: Local;
}

export interface GlobalExpression extends Node {
  readonly kind: "global";
  readonly global: Global;
}

/** A pointer to the object of the running method. */
export interface Self extends Node {
  readonly kind: "self";
}

/**
 * A name that is no variable: a function, a class used as a value, or a name from a library, with its full path
 * (`cl::NullRange`, `CL_MEM_READ_ONLY`, `numpy.float32`). A member of one is a longer symbol, joined by a dot.
 */
export interface SymbolExpression extends Node {
  readonly kind: "symbol";
  readonly path: string;
  readonly typeArguments?: readonly TemplateArgument[];
}

/** A member of an object, or of what a pointer points at. */
export interface Member extends Node {
  readonly kind: "member";
  readonly object: Expression;
  readonly name: string;
  readonly namePlace: Place;
  /** Written with `->`, which a class may overload. */
  readonly isArrow?: boolean;
}

/** Of an array, a map, or what a typed pointer points into. A pointer without a declared type is followed to its container. */
export interface Element extends Node {
  readonly kind: "element";
  readonly object: Expression;
  readonly index: Expression;
}

export interface Dereference extends Node {
  readonly kind: "dereference" | "address";
  readonly operand: Expression;
}

/** An assignment. `x += 1` has the operator `+`, and `x++` also yields the old value. */
export interface Store extends Node {
  readonly kind: "store";
  readonly target: Expression;
  readonly value: Expression;
  readonly operator?: string;
  readonly yieldsOldValue?: boolean;
}

/** A cast. With `isReference`, the result is the operand's own location. */
export interface Convert extends Node {
  readonly kind: "convert";
  readonly operand: Expression;
  readonly type: Type;
  readonly isReference?: boolean;
}

/** Makes an object of any type from a constructor's arguments. On the heap, it yields a pointer. */
export interface Construct extends Node {
  readonly kind: "construct";
  readonly type: Type;
  readonly args: readonly Argument[];
  /** `base` runs a base class's constructor, or another of this class's, on `self`. */
  readonly storage: "temporary" | "heap" | "base";
  /** Makes an array of so many, on the heap. It yields a pointer to the first. */
  readonly count?: Expression;
  /** Written with braces, so that a container's arguments may be its elements. */
  readonly isBraced?: boolean;
}

/**
 * A brace list, an array literal, a tuple or a map. Without a type, a temporary one takes that of what it initialises.
 * On the heap, it yields a pointer.
 */
export interface Aggregate extends Node {
  readonly kind: "aggregate";
  readonly type?: Type;
  readonly items: readonly Argument[];
  readonly storage: "temporary" | "heap";
}

/** The callee is a `symbol` for a function by name, a `member` for a method, and else a value that is called. */
export interface CallExpression extends Node {
  readonly kind: "call";
  readonly callee: Expression;
  readonly args: readonly Argument[];
  readonly typeArguments?: readonly TemplateArgument[];
}

/** `-`, `+`, `~` and `!`. */
export interface Unary extends Node {
  readonly kind: "unary";
  readonly operator: string;
  readonly operand: Expression;
}

/** Spelt as in C. `/` divides integers. Any other operator is left to the libraries. */
export interface Binary extends Node {
  readonly kind: "binary";
  readonly operator: string;
  readonly left: Expression;
  readonly right: Expression;
}

/** The right side runs only if the left does not decide. The result is the last operand that ran. */
export interface Logical extends Node {
  readonly kind: "logical";
  readonly operator: "&&" | "||";
  readonly left: Expression;
  readonly right: Expression;
}

export interface Conditional extends Node {
  readonly kind: "conditional";
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
  /** Numbers of two types are converted to one, as in C. */
  readonly convertsNumbers?: boolean;
}

/** Statements and then a result: a comma expression, a fold, a comprehension. */
export interface Sequence extends Node {
  readonly kind: "sequence";
  readonly statements: readonly Statement[];
  readonly result: Expression;
}

/** Of a type, or of an operand's type. The operand does not run. */
export interface SizeOf extends Node {
  readonly kind: "sizeof";
  readonly type?: Type;
  readonly operand?: Expression;
}

/** A lambda or a nested function. It shares the locals and the `self` of the function around it. */
export interface Closure extends Node {
  readonly kind: "closure";
  readonly procedure: Procedure;
}

export type Expression =
  | Constant
  | Real
  | UnknownExpression
  | LocalExpression
  | GlobalExpression
  | Self
  | SymbolExpression
  | Member
  | Element
  | Dereference
  | Store
  | Convert
  | Construct
  | Aggregate
  | CallExpression
  | Unary
  | Binary
  | Logical
  | Conditional
  | Sequence
  | SizeOf
  | Closure;

export interface Evaluate extends Node {
  readonly kind: "evaluate";
  readonly expression: Expression;
}

/** A local that is used without having been declared starts out unset. */
export interface Declare extends Node {
  readonly kind: "declare";
  readonly local: Local;
  /** Without one, a class is default-constructed. */
  readonly value?: Expression;
}

export interface Block extends Node {
  readonly kind: "block";
  readonly statements: readonly Statement[];
}

export interface If extends Node {
  readonly kind: "if";
  readonly condition: Expression;
  readonly whenTrue: Statement;
  readonly whenFalse?: Statement;
}

/** Without a condition it runs until a jump. */
export interface Loop extends Node {
  readonly kind: "loop";
  readonly condition?: Expression;
  readonly step?: Expression;
  readonly body: Statement;
  readonly testsAfterBody?: boolean;
}

/** Declares `local` anew for each element of a container. */
export interface Each extends Node {
  readonly kind: "each";
  readonly local: Local;
  readonly container: Expression;
  readonly body: Statement;
}

export interface Case {
  readonly values: readonly Expression[];
  readonly isDefault: boolean;
  readonly body: readonly Statement[];
}

/** A case falls through to the next unless it jumps. */
export interface Switch extends Node {
  readonly kind: "switch";
  readonly subject: Expression;
  readonly cases: readonly Case[];
}

/** What a `finally` holds is lowered as the statements that follow. */
export interface Try extends Node {
  readonly kind: "try";
  readonly body: Statement;
  readonly handlers: readonly Statement[];
}

export interface Jump extends Node {
  readonly kind: "return" | "throw" | "break" | "continue" | "goto" | "label";
  readonly value?: Expression;
}

export type Statement = Evaluate | Declare | Block | If | Loop | Each | Switch | Try | Jump;

/** A constructor's body opens with the construction of its bases and the stores to its members, defaults included. */
export interface Procedure {
  /** A parameter pack has become one parameter for each of its items. */
  readonly parameters: readonly Parameter[];
  /** By the parameter's position. */
  readonly defaults?: readonly (Expression | undefined)[];
  /** Without the reference. Absent if it is inferred. */
  readonly returns?: Type;
  readonly returnsReference?: boolean;
  readonly body: Statement;
  /** The platforms whose compilers may read other code here, or other types under its names. */
  readonly differsOn?: HostSet;
}
