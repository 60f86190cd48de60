// How the models of Rust's crates are written: a table from `Type.function` to what it does. A method's receiver is its
// first argument, and the type arguments are those of the `impl` and then the function's own.
import type { Type } from "../../model/types";
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { bareOf } from "../../trace/types";
import { unset } from "../../trace/values";

export type Arguments = readonly [Operand, Operand, Operand, Operand, Operand, ...Operand[]];

/** Without an answer it returns its first argument, as a builder's method does. */
export type Model = (args: Arguments, call: Call, interpreter: Interpreter) => Answer | void;

/** Stands for an argument that code which does not compile leaves out. */
const absent: Operand = { value: unset };

/** A key lists several functions of a type, as in `Vec.new default`, or of the crate itself. */
export function modelsOf(crate: string, table: Readonly<Record<string, Model>>): Map<string, Model> {
  return new Map(
    Object.entries(table).flatMap(([key, model]) => {
      const owner = key.slice(0, key.indexOf(".") + 1);
      const names = key.startsWith("a ") ? [key] : key.slice(owner.length).split(" ");
      return names.map((name) => [`${crate}::${owner}${name}`, model] as const);
    }),
  );
}

export function runModel(model: Model | undefined, call: Call, interpreter: Interpreter): Answer {
  if (!model || call.form !== "call") return undefined;
  const [first = absent, second = absent, third = absent, fourth = absent, fifth = absent, ...rest] = call.args;
  return model([first, second, third, fourth, fifth, ...rest], call, interpreter) ?? first;
}

/** Undefined if it is not known. */
export function typeArgument({ typeArguments }: Call, position: number = 0): Type | undefined {
  const type = typeArguments[position];
  return typeof type === "object" && bareOf(type) ? type : undefined;
}
