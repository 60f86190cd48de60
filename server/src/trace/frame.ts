// One call in progress, with its locals.
import type { Place } from "../base/source";
import type { Local, Procedure } from "../model/ir";
import type { Callable } from "../model/program";
import type { Type } from "../model/types";
import type { Cell } from "./cell";
import type { Call, Operand, Provenance } from "./library";

/** A local's name for a cell. A reference shares the cell of another, under its own type. */
export interface Variable {
  readonly cell: Cell;
  readonly type?: Type;
  readonly provenance?: Provenance;
  /** Of a pack that was not expanded when its function was lowered: the arguments, with their types. */
  readonly items?: readonly Operand[];
}

/** One activation of a function or a closure. */
export class Frame {
  readonly variables: Map<Local, Variable> = new Map();
  readonly depth: number;
  /** Each `return` stores here, so that the result is merged like any other value where the paths meet. */
  result: Cell | undefined = undefined;
  resultType: Type | undefined = undefined;
  resultProvenance: Provenance | undefined = undefined;
  /** It stands for the frame that another run made a closure in, so its variables are not known. */
  isDetached: boolean = false;
  /** The innermost running loop is unrolled, so its passes are told apart. */
  isUnrolling: boolean = false;
  /** When it last made a kernel from a name that a caller chose. */
  madeKernelAt: number = 0;
  /** The running statement, if another may be put in front of it. */
  statement: Place | undefined = undefined;

  constructor(
    readonly callable: Callable,
    readonly procedure: Procedure | undefined,
    /** The chain of calls that led here. */
    readonly context: string,
    /** A pointer to the object of a method. */
    readonly self: Operand | undefined,
    /** Absent for the function that the run started from. */
    readonly call?: Call,
    /** Of a closure: the frame in which it was made. */
    readonly enclosing?: Frame,
  ) {
    this.depth = call ? call.frame.depth + 1 : 0;
  }

  variable(local: Local): Variable | undefined {
    return this.variables.get(local) ?? this.enclosing?.variable(local);
  }
}
