// The seam by which a library is modelled. The interpreter knows no function by name.
import type { Place } from "../../base/source";
import type { Expression } from "../../model/syntax";
import type { TemplateArgument, Type } from "../../model/types";
import type { Frame } from "./frame";
import type { Machine } from "./machine";
import type { Cell } from "./memory";
import type { Value } from "./values";

export interface Result {
  readonly value: Value;
  /** As declared. In a template, or behind a `void *`, it is the type of what was passed in. */
  readonly type?: Type;
  /** Where the value lives, if it can be assigned to. */
  readonly cell?: Cell;
}

/** An evaluated argument or receiver. */
export interface Operand extends Result {
  readonly expression: Expression;
  /** A keyword argument's name. */
  readonly name?: string;
  /** The caller's argument, if this one came out of a parameter pack. */
  readonly forwardedFrom?: Operand;
}

export interface Call {
  /** The function, method or class, unqualified. Empty when a value is called. */
  readonly name: string;
  /** With all that is written before it, where that is only names: `cl::Local`, `numpy.zeros`, `Pointer.to`. */
  readonly path: string;
  /** The object of a method, with pointers to it followed. */
  readonly receiver?: Operand;
  /** A variable or result that is itself called, such as a kernel functor. */
  readonly callee?: Operand;
  readonly args: readonly Operand[];
  /** An argument of unknown length was spread, so `args` holds only those before it. */
  readonly isOpenEnded: boolean;
  readonly typeArguments: readonly TemplateArgument[];
  /** The static type of the result. */
  readonly type?: Type;
  readonly form: "call" | "value" | "new" | "new-array";
  /** Constructed with braces, so that a container's arguments are its elements. */
  readonly isBraced?: boolean;
  readonly place: Place;
  readonly namePlace: Place;
  readonly statement?: Place;
  readonly frame: Frame;
}

/** Each hook returns undefined for what is not its own. */
export interface Api {
  /** Calls and constructions. They are offered here before the program's own functions are searched. */
  call?(call: Call, machine: Machine): Result | Value | undefined;
  /** A name that the program does not define, and each member taken from one: `Sizeof`, then `Sizeof.cl_float`. */
  name?(path: string, machine: Machine): Result | Value | undefined;
  member?(object: Result, name: string, place: Place, machine: Machine): Result | Value | undefined;
  index?(object: Result, index: Result, machine: Machine): Result | Value | undefined;
  binary?(operator: string, left: Result, right: Result, machine: Machine): Result | Value | undefined;
}

export function asResult(answer: Result | Value, type?: Type): Result {
  return "kind" in answer ? { value: answer, type } : answer;
}

/** By position, or by keyword where the language has them. */
export function argumentOf(call: Call, position: number, keyword?: string): Operand | undefined {
  const positional = call.args[position];
  if (positional && positional.name === undefined) return positional;
  return keyword === undefined ? undefined : call.args.find(({ name }) => name === keyword);
}
