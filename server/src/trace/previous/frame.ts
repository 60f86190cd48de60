import { remember } from "../../base/collections";
import type { Variable } from "../../model/declarations";
import type { Place } from "../../base/source";
import type { Type } from "../../model/types";
import type { Call, Operand, Result } from "./api";
import type { Cell } from "./memory";
import type { Routine } from "./program";
import type { Value } from "./values";

const keys: WeakMap<Variable, string> = new WeakMap();

/** Kept, because a new string would be hashed at each use of the variable. */
function keyOf(variable: Variable): string {
  return remember(keys, variable, () => `${variable.place.start}:${variable.name}`);
}

/** One running function or lambda. */
export class Frame {
  /** By name, and by declaration too, for frontends that resolve names. */
  readonly locals: Map<string, Cell> = new Map();
  /** What the caller wrote for each parameter. */
  readonly passed: Map<string, Operand> = new Map();
  /** A function template's type parameters, as far as the arguments tell. */
  readonly typeArguments: Map<string, Type> = new Map();
  readonly returned: Result[] = [];
  /** The statement that is running, if it stands in a block. */
  statement: Place | undefined = undefined;
  /** It takes a parameter pack, so all it does is hand its arguments on. */
  isVariadic: boolean = false;
  readonly depth: number;

  constructor(
    readonly routine: Routine,
    /** Tells this call from all others, and so makes the keys of what it creates. Unrolled loops extend it. */
    public context: string,
    readonly self: Value | undefined,
    readonly call: Call | undefined,
    /** Where a lambda was written. */
    readonly enclosing?: Frame,
  ) {
    this.depth = call ? call.frame.depth + 1 : 0;
  }

  /** Only C and C++ expressions are given their types by the frontend. */
  get hasStaticTypes(): boolean {
    return this.routine.language === "c" || this.routine.language === "c++";
  }

  local(name: Variable | string): Cell | undefined {
    return this.ownLocal(name) ?? this.enclosing?.local(name);
  }

  ownLocal(name: Variable | string): Cell | undefined {
    return this.locals.get(typeof name === "string" ? name : keyOf(name));
  }

  declare(variable: Variable, cell: Cell): void {
    this.locals.set(keyOf(variable), cell).set(variable.name, cell);
  }
}
