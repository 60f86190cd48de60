// What a language gives the interpreter: its functions and globals, found by name and parsed only when asked for.
import type { Place } from "../../base/source";
import type { Expression, FunctionSyntax, NameExpression } from "../../model/syntax";
import type { Type } from "../../model/types";
import type { Api } from "./api";
import type { Holder } from "./values";

/** One object for each function, for as long as an analysis lasts. */
export interface Routine {
  /** A constructor has its class's name. */
  readonly name: string;
  /** The class of a method, unqualified. */
  readonly owner?: string;
  readonly language: "c" | "c++" | "java" | "python";
  readonly place: Place;
  /** The length of its text. Short functions are followed even if they have nothing to do with OpenCL. */
  readonly length: number;
  /** It returns an array whose type or length only its body tells, so it is followed as a short one is. */
  readonly makesArray?: boolean;
  /** For a method, the files that declare its class and bases. Only code that sees one can call it. */
  readonly declaredIn?: readonly string[];
  /** A script's top level, whose variables are the globals. */
  readonly isModule?: boolean;
  /** Without `self` among the parameters. One that takes any number of arguments has `...` in its spelling. */
  syntax(): FunctionSyntax;
  /** Whether its text may match. Cheap. */
  mayMatch(pattern: RegExp): boolean;
  defaultArgument?(index: number): Expression | undefined;
}

export interface Global extends Holder {
  /** Equal for one variable, from whichever file it is seen. */
  readonly key: string;
  readonly type?: Type;
  /** Declared here and defined in another module. */
  readonly isExternal?: boolean;
  initializer?(): Expression | undefined;
  /** Of an external one that is imported from a named file. */
  isDefinedIn?(path: string): boolean;
  /** Whether a number keeps its first value. Without it, the linker looks for assignments. */
  readonly isConstant?: () => boolean;
}

export interface CallTarget {
  /** Unqualified. */
  readonly name: string;
  /** The class of the receiver, or the qualifier that is written. */
  readonly owner?: string;
  readonly hasReceiver: boolean;
  /** The call handles kernels or buffers, so its function is worth a search through other files. */
  readonly isWanted: boolean;
}

export interface Program {
  /** Asked in order; the first answer counts. */
  readonly apis: readonly Api[];
  /** The functions that are written in that file and may match. */
  routinesIn(path: string, pattern: RegExp): readonly Routine[];
  /** The functions that a call from that routine may mean: several if it is overloaded. */
  routinesFor(target: CallTarget, from: Routine): readonly Routine[];
  /** As the routine's own `mayMatch`, for what is asked at every call of it. */
  mayMatch(routine: Routine, pattern: string): boolean;
  /** The global or static that a name means, if it is not a local. */
  globalFor(name: NameExpression, from: Routine): Global | undefined;
  /** The functions that mention it, or undefined if they are too many to read. */
  routinesMentioning(holder: Holder, near: Routine): readonly Routine[] | undefined;
  routinesCalling(routine: Routine, maxFiles: number): readonly Routine[] | undefined;
  /** Resolves a type that was incomplete where it was named. */
  complete(type: Type, from: Routine): Type;
}
