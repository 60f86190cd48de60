// What calls a function that it is given. A thread or a task is taken to run at once, where it is started.
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { libraryNameOf } from "../../trace/types";
import { integerOf, nullValue, numberValue, unset } from "../../trace/values";
import { familyOf, libraryType, standardName, unknownResult } from "./classes";
import { boxed } from "./holders";

const boundClass = "std::bind";

function run(call: Call, interpreter: Interpreter, [callee, ...args]: readonly Operand[]): Operand {
  return callee ? interpreter.invoke(callee, args, call) : { value: unset };
}

/** It keeps the function and its arguments as elements. */
function bindArguments({ args }: Call, interpreter: Interpreter): Operand {
  const { heap } = interpreter;
  const bound = heap.allocate(libraryType(boundClass, []));
  for (const [position, argument] of args.entries())
    interpreter.assign(heap.element(bound, position, argument.type), argument);
  heap.store(heap.attribute(bound, "bound"), numberValue(args.length));
  return interpreter.read(bound);
}

function callBound(call: Call, interpreter: Interpreter, { cell }: Operand): Answer {
  const { heap } = interpreter;
  const length = cell && integerOf(heap.load(heap.attribute(cell, "bound")));
  if (!cell || length === undefined) return undefined;
  const kept = Array.from({ length }, (_, position) => interpreter.read(heap.element(cell, position)));
  const filled = kept.map((operand) => {
    const [, number] = operand.value.kind === "symbol" ? (/(?:^|::)_(\d)$/.exec(operand.value.path) ?? []) : [];
    return call.args[Number(number) - 1] ?? operand;
  });
  return run(call, interpreter, filled);
}

function freeFunction(call: Call, interpreter: Interpreter): Answer {
  const { args } = call;
  const [first, second, third] = args;
  if (call.path === "QtConcurrent::run" && first) {
    // Until version 6, a method comes after its object.
    const isObjectFirst =
      second?.value.kind === "symbol" && first.value.kind !== "symbol" && first.value.kind !== "closure";
    run(call, interpreter, isObjectFirst ? [second, first, ...args.slice(2)] : args);
    return unknownResult(call, interpreter);
  }
  switch (standardName(call.path)) {
    case "invoke":
      return run(call, interpreter, args);
    case "call_once":
      return run(call, interpreter, args.slice(1));
    case "async": {
      const hasPolicy =
        first?.value.kind !== "closure" && !(first?.value.kind === "symbol" && !first.value.path.includes("launch::"));
      const result = run(call, interpreter, hasPolicy ? args.slice(1) : args);
      return boxed(interpreter, result, libraryType("std::future", [result.type]));
    }
    case "bind":
      return bindArguments(call, interpreter);
    case "for_each": {
      const { parent, type } = (first && interpreter.dereference(first).cell) ?? {};
      if (!parent || !third) return undefined;
      const item = interpreter.heap.element(
        parent,
        interpreter.unknown("an element's position is not known", call.place),
        type,
      );
      interpreter.maybe(() => run(call, interpreter, [third, interpreter.read(item)]));
      return third;
    }
    default:
      return undefined;
  }
}

export const functional: Library = {
  call(call, interpreter) {
    const { receiver, callee, args } = call;
    if (callee)
      return libraryNameOf(callee.type) === boundClass || familyOf(callee.type) === "function"
        ? callBound(call, interpreter, callee)
        : undefined;
    if (!receiver) return freeFunction(call, interpreter);
    const family = familyOf(receiver.type);
    if (family === "function" && call.form !== "call") return args[0] ?? nullValue;
    if (family !== "thread") return undefined;
    if (call.form !== "call" && familyOf(args[0]?.type) !== "thread") run(call, interpreter, args);
    return unknownResult(call, interpreter);
  },
};
