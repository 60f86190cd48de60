// Tells a library's function from one that the project defines under a name of the same style.
import type { CallQuery } from "../model/program";
import { argumentTypesOf } from "../trace/calls";
import type { Call, Interpreter } from "../trace/library";

/** Whether the project has a function that a call of that target, with those arguments, would run. */
export function projectDefines(
  { program, frame }: Interpreter,
  target: CallQuery["target"],
  { args = [], typeArguments = [] }: Partial<Pick<Call, "args" | "typeArguments">> = {},
): boolean {
  return program.resolve({ target, args: argumentTypesOf(args), typeArguments, from: frame.callable }).length > 0;
}

export function isDefinedByProject(call: Call, interpreter: Interpreter): boolean {
  return !call.receiver && !call.callee && projectDefines(interpreter, { kind: "function", path: call.path }, call);
}
