// How one function of the C API is modelled.
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { isNull, success, type Value } from "../../trace/values";
import type { LibraryContext } from "../registration";

/** One function of the API. Without an answer, it returns `CL_SUCCESS`. */
export interface Model {
  readonly arity: number;
  /** Tracing starts at each function that calls it. */
  readonly isEntry?: boolean;
  readonly run: (call: Call, interpreter: Interpreter, context: LibraryContext) => Answer | void;
}

/** Stores through a pointer that may be null. */
export function storeAt(interpreter: Interpreter, pointer: Operand | undefined, value: Value): void {
  const target = pointer && !isNull(pointer.value) ? interpreter.dereference(pointer).cell : undefined;
  if (target) interpreter.heap.store(target, value);
}

/** A function that returns an object, and its status through its last argument. */
export function creating(
  arity: number,
  make: (call: Call, interpreter: Interpreter) => Value,
  isEntry?: boolean,
): Model {
  return {
    arity,
    isEntry,
    run(call, interpreter) {
      const made = make(call, interpreter);
      storeAt(interpreter, call.args.at(-1), success);
      return made;
    },
  };
}
