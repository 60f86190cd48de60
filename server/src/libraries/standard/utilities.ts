// `std::move`, `std::swap` and the other small functions that hand a value on.
import type { Answer, Call, Interpreter, Library } from "../../trace/library";
import { bareOf } from "../../trace/types";
import { integerOf, numberValue, unset } from "../../trace/values";
import { standardName } from "./classes";

function extreme({ name, args: [a, b], typeArguments: [written], place }: Call, interpreter: Interpreter): Answer {
  if (!a || !b) return undefined;
  const [x, y] = [integerOf(a.value), integerOf(b.value)];
  const type = typeof written === "object" ? written : (a.type ?? b.type);
  if (x !== undefined && y !== undefined)
    return { value: numberValue(name === "min" ? Math.min(x, y) : Math.max(x, y)), type };
  return { value: interpreter.unknown("a value is calculated at run time", place, [a.value, b.value]), type };
}

/** Untyped memory, as a buffer's map is, takes the type of what is copied to it. */
function copy(call: Call, interpreter: Interpreter): Answer {
  const [source, target] = [call.args[0], call.args.at(-1)];
  const cell = target && bareOf(target.type)?.kind === "pointer" ? interpreter.dereference(target).cell : undefined;
  if (cell && source) cell.type ??= interpreter.dereference(source).type;
  return interpreter.skipInert({ ...call, args: call.args.slice(-1) });
}

export const utilities: Library = {
  call(call, interpreter) {
    const [first, second] = call.args;
    if (call.receiver || !first) return undefined;
    switch (call.name === "value_ptr" ? "addressof" : standardName(call.path)) {
      case "move":
        return second ? copy(call, interpreter) : first;
      case "forward":
      case "ref":
      case "cref":
      case "as_const":
        return first;
      case "addressof":
        return interpreter.addressOf(interpreter.locate(first));
      case "swap":
        if (!second) return undefined;
        interpreter.heap.swap(interpreter.locate(first), interpreter.locate(second));
        return unset;
      case "exchange": {
        const old = interpreter.heap.allocate(first.type);
        interpreter.assign(old, first);
        if (second) interpreter.assign(interpreter.locate(first), second);
        return interpreter.read(old);
      }
      case "min":
      case "max":
        return extreme(call, interpreter);
      case "copy":
      case "copy_n":
        return copy(call, interpreter);
      case "terminate":
        interpreter.stop();
        return unset;
      default:
        return undefined;
    }
  },
};
