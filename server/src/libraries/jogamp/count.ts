// The index that `putArg` binds at, which a kernel's object counts up until `rewind`.
import { remember } from "../../base/collections";
import type { Cell } from "../../trace/cell";
import type { Call, Interpreter } from "../../trace/library";
import { integerOf, keyOf, numberValue, type Value } from "../../trace/values";
import { bind, type BindRequest } from "../opencl";

interface Put {
  readonly call: Call;
  readonly request: Omit<BindRequest, "index">;
}

/** For each run, the calls that found the count unknown. */
const uncountedByRun: WeakMap<Interpreter, Set<Put>> = new WeakMap();

function counterOf({ heap }: Interpreter, kernel: Value): Cell {
  return heap.attribute(heap.pointee(kernel), "next argument");
}

export function setCount(interpreter: Interpreter, kernel: Value, count: Value): void {
  interpreter.heap.store(counterOf(interpreter, kernel), count);
}

export function bindNext(interpreter: Interpreter, call: Call, request: Put["request"]): void {
  const index = integerOf(interpreter.heap.load(counterOf(interpreter, request.kernel)));
  if (index !== undefined) {
    setCount(interpreter, request.kernel, numberValue(index + 1));
    return bind(interpreter, call, { ...request, index });
  }
  const put = { call, request };
  const uncounted = remember(uncountedByRun, interpreter, () => new Set<Put>()).add(put);
  interpreter.defer(() => {
    if (!uncounted.has(put)) return;
    interpreter.demandCallers("required");
    const value = interpreter.unknown("it is not known how many arguments were put before", call.place);
    bind(interpreter, call, { ...request, index: { value } });
  });
}

/** A statement that puts arguments and then rewinds starts from 0 when it is repeated, and so is meant to each time. */
export function rewind(interpreter: Interpreter, { statement, frame }: Call, kernel: Value): void {
  const uncounted = uncountedByRun.get(interpreter) ?? new Set<Put>();
  const own = [...uncounted].filter(({ request }) => keyOf(request.kernel) === keyOf(kernel));
  const isOneChain = statement && own.every(({ call }) => call.statement === statement && call.frame === frame);
  for (const [index, put] of isOneChain ? own.entries() : []) {
    uncounted.delete(put);
    bind(interpreter, put.call, { ...put.request, index });
  }
  setCount(interpreter, kernel, numberValue(0));
}
