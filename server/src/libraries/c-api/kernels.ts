// The functions of the C API for programs and kernels.
import type { Call, Interpreter } from "../../trace/library";
import { singleOf, unset, type Value } from "../../trace/values";
import { bind, bindShared, createKernel, createKernels, createProgram, extentsAt, kernelInfo, launch } from "../opencl";
import type { LibraryContext } from "../registration";
import { storeText } from "../standard/text";
import { creating, type Model, storeAt } from "./model";

function programFrom(call: Call, interpreter: Interpreter): Value {
  const strings = call.args[2];
  return createProgram(
    interpreter,
    call,
    strings && interpreter.textOf(interpreter.dereference(strings)),
    call.args[1]?.value,
  );
}

/** `(kernel, [index,] name, size, value, size_ret)`. */
function query(call: Call, interpreter: Interpreter, context: LibraryContext): void {
  const [kernel, index] = call.args;
  const [name, , out] = call.args.slice(-4);
  const asked = singleOf(name?.value);
  interpreter.skipInert({ ...call, receiver: undefined, callee: undefined });
  const answer =
    kernel && asked?.kind === "symbol" && kernelInfo(interpreter, context, kernel.value, asked.path, index?.value);
  if (!answer || !out) return;
  if (asked.path.endsWith("_NAME")) storeText(interpreter, out, answer);
  else storeAt(interpreter, out, answer);
}

export const kernelFunctions: Readonly<Record<string, Model>> = {
  CreateProgramWithSource: creating(5, programFrom),
  CreateProgramWithBinary: creating(7, (call, interpreter) => createProgram(interpreter, call)),
  CreateProgramWithIL: creating(4, (call, interpreter) => createProgram(interpreter, call)),
  CreateKernel: creating(
    3,
    (call, interpreter) =>
      createKernel(interpreter, call, { program: call.args[0]?.value, name: call.args[1] ?? { value: unset } }),
    true,
  ),
  CreateKernelsInProgram: {
    arity: 4,
    isEntry: true,
    run(call, interpreter) {
      const [program, , kernels, count] = call.args;
      storeAt(interpreter, count, interpreter.unknown("the number of a program's kernels is not known", call.place));
      const first =
        kernels && singleOf(kernels.value)?.kind !== "null" ? interpreter.dereference(kernels).cell : undefined;
      if (first)
        createKernels(
          interpreter,
          call,
          program?.value,
          first.isElement && first.parent ? { container: first.parent } : { single: first },
        );
    },
  },
  // A clone starts with the original's arguments, so whatever is bound to either counts for both.
  CloneKernel: creating(2, (call) => call.args[0]?.value ?? unset),
  GetKernelInfo: { arity: 5, run: query },
  GetKernelArgInfo: { arity: 6, run: query },
  SetKernelArg: {
    arity: 4,
    isEntry: true,
    run(call, interpreter) {
      const [kernel, index, size, value] = call.args;
      if (kernel && index) bind(interpreter, call, { kernel: kernel.value, index, size, value, sends: "address" });
    },
  },
  SetKernelArgSVMPointer: {
    arity: 3,
    isEntry: true,
    run(call, interpreter) {
      const [kernel, index, pointer] = call.args;
      if (kernel && index && pointer) bindShared(interpreter, call, { kernel: kernel.value, index, value: pointer });
    },
  },
  EnqueueNDRangeKernel: {
    arity: 9,
    isEntry: true,
    run(call, interpreter) {
      const [, kernel, dimensions, , global, local] = call.args;
      if (kernel)
        launch(interpreter, call, {
          kernel,
          extents: extentsAt(interpreter, global, dimensions),
          local: extentsAt(interpreter, local, dimensions),
        });
    },
  },
  EnqueueTask: {
    arity: 5,
    isEntry: true,
    run(call, interpreter) {
      if (call.args[1]) launch(interpreter, call, { kernel: call.args[1], extents: [] });
    },
  },
};
