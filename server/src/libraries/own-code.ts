// Tells a library's function from one that the project defines under a name of the same style.
import type { Callable, CallQuery } from "../model/program";
import { argumentTypesOf } from "../trace/calls";
import type { Call, Interpreter } from "../trace/library";

type Arguments = Partial<Pick<Call, "args" | "typeArguments">>;

function calleesOf(
  { program, frame }: Interpreter,
  target: CallQuery["target"],
  { args = [], typeArguments = [] }: Arguments,
): readonly Callable[] {
  return program.resolve({ target, args: argumentTypesOf(args), typeArguments, from: frame.callable });
}

/** Whether the project has a function that a call of that target, with those arguments, would run. */
export function projectDefines(interpreter: Interpreter, target: CallQuery["target"], call: Arguments = {}): boolean {
  return calleesOf(interpreter, target, call).length > 0;
}

/** A declaration is not enough, as some projects write their own header for the API. */
export function isDefinedByProject(call: Call, interpreter: Interpreter): boolean {
  if (call.receiver || call.callee) return false;
  return calleesOf(interpreter, { kind: "function", path: call.path }, call).some((one) => {
    const procedure = interpreter.program.procedureOf(one);
    return !("reason" in procedure) || procedure.cause !== "missing-code";
  });
}

/** Whether any function may call one of these, as to change a library's default. */
export function isEverCalled({ program }: Interpreter, ...names: string[]): boolean {
  const { callables, gap } = program.mentioning(names);
  return callables.length > 0 || gap !== undefined;
}
