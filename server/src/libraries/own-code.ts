// Tells a library's function from one that the project defines under a name of the same style.
import { argumentTypesOf } from "../trace/calls";
import type { Call, Interpreter } from "../trace/library";

export function isDefinedByProject(call: Call, { program, frame }: Interpreter): boolean {
  const { path, args, typeArguments, receiver, callee } = call;
  if (receiver || callee) return false;
  const query = { target: { kind: "function", path }, args: argumentTypesOf(args), typeArguments } as const;
  return program.resolve({ ...query, from: frame.callable }).length > 0;
}
