// Function bodies and initialisers of OpenCL C, C and C++ as they are written, with types. Kernel rules and fixes read
// this tree; host calls are traced in the IR (ir.ts). Places are in the user's text.
import type { Variable } from "./declarations";
import type { Place } from "../base/source";
import type { Field, RecordType, TemplateArgument, Type } from "./types";

interface Node {
  readonly place: Place;
  /** Another build may have other text here, or may declare the variable that it names otherwise. */
  readonly isDoubtful?: boolean;
}

interface Typed extends Node {
  /** Undefined where it cannot be proved. */
  readonly type?: Type;
}

/** An argument, or an item of a list. `name` and `key` are the designators `.name =` and `[key] =`. */
export interface Item {
  readonly value: Expression;
  readonly name?: string;
  readonly key?: Expression;
  /** A designator's name. */
  readonly namePlace?: Place;
  /** In a C or C++ brace list, what the item initialises. Absent if that is not known. */
  readonly slot?: Slot | "excess";
}

/** A member or element of what a brace list initialises. It lies deeper than one level where braces are left out. */
export interface Slot {
  readonly type: Type;
  /** From the list's own object, such as `[1].origin`. */
  readonly path: string;
  /** The innermost member on that path, and the record that declares it. */
  readonly field?: Field;
  readonly record?: RecordType;
}

export interface NameExpression extends Typed {
  readonly kind: "name";
  /** With its qualifiers, as written: `cl::Local`. */
  readonly name: string;
  readonly args?: readonly TemplateArgument[];
  readonly variable?: Variable;
  /** A member of `this`, named without it. */
  readonly field?: Field;
  /** An enumerator's or integer constant's value. */
  readonly constant?: bigint;
}

export interface LiteralExpression extends Typed {
  readonly kind: "literal";
  /** Integers and characters are bigints. Adjacent strings are joined and unescaped. */
  readonly value: bigint | number | string | boolean | null;
}

export interface MemberExpression extends Typed {
  readonly kind: "member";
  readonly object: Expression;
  readonly name: string;
  readonly namePlace: Place;
  readonly isArrow: boolean;
  readonly args?: readonly TemplateArgument[];
  /** Absent for a swizzle, a method, or an object of unknown type. */
  readonly field?: Field;
  readonly record?: RecordType;
}

export interface IndexExpression extends Typed {
  readonly kind: "index";
  readonly object: Expression;
  readonly index: Expression;
}

export interface CallExpression extends Typed {
  readonly kind: "call";
  readonly callee: Expression;
  /** Those of the user's function, where only one can be meant. */
  readonly parameters?: readonly Variable[];
  readonly args: readonly Item[];
}

/** `T(a, b)`, `T{a, b}`, `T v(a, b)`'s value, `new T(a)` and `new T[n]`, whose length is its one argument. */
export interface ConstructExpression extends Typed {
  readonly kind: "construct";
  readonly typeName: string;
  readonly form: "value" | "new" | "new-array";
  /** Written with braces, so that a container's arguments are its elements. */
  readonly isBraced?: boolean;
  readonly args: readonly Item[];
}

/** `& * + - ! ~ ++ --` and `delete`. */
export interface UnaryExpression extends Typed {
  readonly kind: "unary";
  readonly operator: string;
  readonly operand: Expression;
}

export interface BinaryExpression extends Typed {
  readonly kind: "binary";
  readonly operator: string;
  readonly left: Expression;
  readonly right: Expression;
}

/** `=` and the compound assignments. */
export interface AssignExpression extends Typed {
  readonly kind: "assign";
  readonly operator: string;
  readonly target: Expression;
  readonly value: Expression;
}

export interface ConditionalExpression extends Typed {
  readonly kind: "conditional";
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

/** Any cast. A vector literal is a cast of a group, and a compound literal is a cast of a list. */
export interface CastExpression extends Typed {
  readonly kind: "cast";
  readonly typePlace: Place;
  readonly operand: Expression;
}

export interface SizeofExpression extends Typed {
  readonly kind: "sizeof";
  readonly of?: Type;
  /** Absent for `sizeof(T)`. */
  readonly operand?: Expression;
}

/** Parentheses, the comma operator, or both: `(a)`, `(a, b)`, and `a, b` in a `for`. */
export interface GroupExpression extends Typed {
  readonly kind: "group";
  readonly items: readonly Expression[];
}

/** A brace list. Its type is that of the object that it initialises. */
export interface ListExpression extends Typed {
  readonly kind: "list";
  readonly items: readonly Item[];
}

export interface LambdaExpression extends Typed {
  readonly kind: "lambda";
  readonly parameters: readonly Variable[];
  readonly body: Statement;
}

/** Syntax that is not modelled, or did not parse. It may do anything to the names that it mentions. */
export interface OtherExpression extends Typed {
  readonly kind: "other";
  readonly mentions: readonly string[];
}

export type Expression =
  | NameExpression
  | LiteralExpression
  | MemberExpression
  | IndexExpression
  | CallExpression
  | ConstructExpression
  | UnaryExpression
  | BinaryExpression
  | AssignExpression
  | ConditionalExpression
  | CastExpression
  | SizeofExpression
  | GroupExpression
  | ListExpression
  | LambdaExpression
  | OtherExpression;

export interface BlockStatement extends Node {
  readonly kind: "block";
  readonly statements: readonly Statement[];
}

/** One variable. `int a, b;` is two of these in a row, each with the whole statement as its place. */
export interface DeclareStatement extends Node {
  readonly kind: "declare";
  readonly variable: Variable;
  readonly initializer?: Expression;
}

export interface ExpressionStatement extends Node {
  readonly kind: "expression";
  readonly expression: Expression;
}

export interface IfStatement extends Node {
  readonly kind: "if";
  readonly condition: Expression;
  readonly whenTrue: Statement;
  readonly whenFalse?: Statement;
}

/** Every loop. A range loop declares or assigns its variable in `setup` and has `over`. */
export interface LoopStatement extends Node {
  readonly kind: "loop";
  readonly setup: readonly Statement[];
  readonly condition?: Expression;
  readonly step?: Expression;
  readonly over?: Expression;
  readonly body: Statement;
}

/** A `switch`, or the handlers of a `try`: any of the branches may run, or none. */
export interface BranchesStatement extends Node {
  readonly kind: "branches";
  readonly subject?: Expression;
  readonly branches: readonly Statement[];
}

export interface JumpStatement extends Node {
  readonly kind: "jump";
  readonly jump: "return" | "throw" | "break" | "continue" | "goto" | "label";
  readonly value?: Expression;
}

export type Statement =
  | BlockStatement
  | DeclareStatement
  | ExpressionStatement
  | IfStatement
  | LoopStatement
  | BranchesStatement
  | JumpStatement;

/** A function with its body. A constructor's member initialisers are the body's first assignments. */
export interface FunctionSyntax {
  readonly name: string;
  /** The class of a method, qualified. */
  readonly owner?: string;
  readonly isKernel: boolean;
  readonly returns?: Type;
  readonly parameters: readonly Variable[];
  readonly body: BlockStatement;
  /** The name. */
  readonly place: Place;
}
