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

/** A declaration is not enough, as some projects write their own header for the API. */
export function isDefinedByProject(call: Call, { program, frame }: Interpreter): boolean {
  const { receiver, callee, path, args, typeArguments } = call;
  if (receiver || callee) return false;
  const target = { kind: "function", path } as const;
  return program.resolve({ target, args: argumentTypesOf(args), typeArguments, from: frame.callable }).some((one) => {
    const procedure = program.procedureOf(one);
    return !("reason" in procedure) || procedure.cause !== "missing-code";
  });
}
