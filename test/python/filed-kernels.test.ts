// Kernels from `all_kernels` take the name that they are filed under.
import { test } from "vitest";
import { expectFollowed } from "../support/idioms";

test("also in a dict that may be one of several", () =>
  expectFollowed({
    "main.py": `import numpy as np
import pyopencl as cl
cache = {}
def kernels(context):
    if context not in cache:
        program = cl.Program(context, open("k.cl").read()).build()
        cache[context] = {kernel.function_name: kernel for kernel in program.all_kernels()}
    return cache[context]
def run(context, queue):
    data = cl.Buffer(context, flags, hostbuf=np.zeros(8, np.float32))
    kernels(context)["step"](queue, (8,), None, data, np.int32(8))
`,
  }));
