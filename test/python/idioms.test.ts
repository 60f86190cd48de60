// The ways in which Python programs keep their kernels and arguments.
import { describe, expect, test } from "vitest";
import { expectDoubted, expectFollowed, outcomeOf } from "../support/idioms";

const imports = `import functools, threading
from collections import OrderedDict, namedtuple
from dataclasses import dataclass
import numpy as np
import pyopencl as cl
import pyopencl.array as cla
`;
const expand = (code) =>
  imports +
  code
    .replace(/^ {6}/gm, "")
    .replaceAll("PROGRAM", 'cl.Program(ctx, open("k.cl").read()).build()')
    .replaceAll("BUFFER", "cl.Buffer(ctx, flags, hostbuf=np.zeros(8, np.float32))")
    .replaceAll("COUNT", "np.int32(8)")
    .replaceAll("GRID", "queue, (8,), None") +
  "\n";
const filesOf = (code) =>
  Object.fromEntries(
    Object.entries(typeof code === "string" ? { "main.py": code } : code).map(([name, text]) => [name, expand(text)]),
  );

describe("follows", () => {
  test.each(
    Object.entries({
      "a base class's constructor and a subclass's hook": `
      class Base:
          def __init__(self, name):
              self.kernel = getattr(PROGRAM, name)
          def run(self):
              self.kernel(GRID, *self.arguments())
      class Step(Base):
          def __init__(self):
              super().__init__("step")
          def arguments(self):
              return BUFFER, COUNT
      Step().run()`,
      "a base's methods that are called by its name": `
      class Base:
          def __init__(self):
              self.program = None
          def compile(self):
              self.program = PROGRAM
      class Step(Base):
          def __init__(self):
              Base.__init__(self)
              Base.compile(self)
              self.data = BUFFER
          def run(self):
              self.program.step(GRID, self.data, COUNT)`,
      "class attributes and class methods": `
      class Step:
          name = "step"
          index = np.int32
          @classmethod
          def count(cls, n):
              return cls.index(n)
          @staticmethod
          def data():
              return BUFFER
          def run(self):
              cl.Kernel(PROGRAM, self.__class__.name)(GRID, Step.data(), self.count(8))`,
      properties: `
      class Step:
          def __init__(self):
              self.count = 8
              self._program = PROGRAM
          @property
          def count(self):
              return self._count
          @count.setter
          def count(self, value):
              self._count = np.int32(value)
          @functools.cached_property
          def kernel(self):
              return self._program.step
          def run(self):
              self.kernel(GRID, BUFFER, self.count)`,
      "all_kernels behind __getattr__": `
      class Kernels:
          def __init__(self, program):
              self._all = {}
              for kernel in program.all_kernels():
                  self._all[kernel.function_name] = kernel
          def __getattr__(self, name):
              if name in self._all:
                  return self._all[name]
              raise AttributeError(name)
      class Plan:
          def __init__(self):
              self.kernels = Kernels(PROGRAM)
          def run(self):
              self.kernels.step(GRID, BUFFER, COUNT)`,
      "all_kernels as attributes": `
      class Kernels:
          def __init__(self, program):
              for kernel in program.all_kernels():
                  setattr(self, kernel.function_name, kernel)
      class Plan:
          def __init__(self):
              self.kernels = Kernels(PROGRAM)
          def run(self):
              self.kernels.step(GRID, BUFFER, COUNT)`,
      "all_kernels in the object's own dict": `
      class Kernels:
          def __init__(self, program):
              for kernel in program.all_kernels():
                  self.__dict__[kernel.function_name] = kernel
      class Plan:
          def __init__(self):
              self.kernels = Kernels(PROGRAM)
          def run(self):
              self.kernels.step(GRID, BUFFER, COUNT)`,
      "all_kernels in a comprehension": `
      kernels = {k.function_name: k for k in PROGRAM.all_kernels()}
      kernels["step"](GRID, BUFFER, COUNT)`,
      "an ordered dict that another method fills": `
      class Plan:
          def __init__(self):
              self.program = PROGRAM
              self.args = {}
              self.prepare()
          def prepare(self):
              self.args["step"] = OrderedDict((("p", BUFFER), ("n", None)))
          def run(self, n):
              args = self.args["step"]
              args["n"] = np.int32(n)
              self.program.step(GRID, *list(args.values()))`,
      "a dict that is updated": `
      args = dict(p=None, n=0)
      args.update({"n": COUNT}, p=BUFFER)
      PROGRAM.step(GRID, *args.values())`,
      "buffers that are described in a table": `
      Description = namedtuple("Description", "name size dtype")
      class Plan:
          buffers = [Description("image", 8, np.float32), Description(name="mask", size=8, dtype=np.int8)]
          def __init__(self):
              self.program = PROGRAM
              self.memory = {}
              for one in self.buffers:
                  self.memory[one.name] = cla.empty(queue, one.size, one.dtype)
          def run(self):
              self.program.step(GRID, self.memory["image"].data, COUNT)`,
      "a dataclass": `
      @dataclass
      class Job:
          data: cl.Buffer
          count: np.int32 = COUNT
      def run(job):
          PROGRAM.step(GRID, job.data, job.count)
      run(Job(BUFFER))`,
      "tuples that are joined, sliced and unpacked": `
      first, *rest = "unused", BUFFER
      args = (queue, (8,), None) + tuple(rest) + (0, COUNT)[-1:]
      PROGRAM.step(*args)`,
      "*args and **kwargs": `
      def launch(kernel, *args, size=(1,), **more):
          kernel(queue, size, None, *args, **more)
      def run(data, count):
          launch(PROGRAM.step, data, count, size=(8,), wait_for=None)
      run(**{"count": COUNT, "data": BUFFER})`,
      "a wrapper that converts by class": `
      def convert(value):
          if isinstance(value, cla.Array):
              return value.data
          return np.int32(value) if isinstance(value, int) else np.float32(value)
      def launch(name, *args):
          getattr(PROGRAM, name)(GRID, *map(convert, args))
      launch("step", cla.zeros(queue, 8, np.float32), 8)`,
      "set_arg in a loop": `
      kernel = PROGRAM.step
      for index, value in enumerate([BUFFER, COUNT]):
          kernel.set_arg(index, value)
      while True:
          cl.enqueue_nd_range_kernel(queue, kernel, (8,), None)`,
      "types that are declared in another method": `
      class Plan:
          def __init__(self):
              self.kernel = PROGRAM.step
              self.kernel.set_scalar_arg_dtypes([None] + [np.int32] * 1)
          def run(self, n):
              self.kernel(GRID, BUFFER, n)`,
      "a name in an f-string": 'part = "te"\ncl.Kernel(PROGRAM, f"s{part}p")(GRID, BUFFER, COUNT)',
      "a name that is formatted and joined":
        'cl.Kernel(PROGRAM, "".join(["S%s".lower() % "t", "{}{b}".format("e", b="p")]))(GRID, BUFFER, COUNT)',
      "a closure that is returned": `
      def make():
          kernel, data = PROGRAM.step, BUFFER
          def run(n):
              kernel(GRID, data, np.int32(n))
          return run`,
      "a lambda and a partial call": `
      run = functools.partial(PROGRAM.step, GRID)
      (lambda data: run(data, COUNT))(BUFFER)`,
      "a decorator that hands the arguments on": `
      def timed(function):
          @functools.wraps(function)
          def wrapper(*args, **kwargs):
              return function(*args, **kwargs)
          return wrapper
      @timed
      def run(count):
          PROGRAM.step(GRID, BUFFER, count)
      run(COUNT)`,
      "a decorator that converts the arguments": `
      def as_int32(function):
          def wrapper(count):
              return function(np.int32(count))
          return wrapper
      @as_int32
      def run(count):
          PROGRAM.step(GRID, BUFFER, count)
      run(8)`,
      "a generator": `
      def arguments():
          yield BUFFER
          yield from [COUNT]
      PROGRAM.step(GRID, *arguments())`,
      "an object that is called, and handed to a thread": `
      class Step:
          def __init__(self):
              self.kernel = PROGRAM.step
          def __call__(self, count):
              self.kernel(GRID, BUFFER, count)
      step = Step()
      step(COUNT)
      threading.Thread(target=print, args=(step,))`,
      "a package with relative and star imports": {
        "app/__init__.py": "from .gpu.device import Device",
        "app/gpu/__init__.py": "",
        "app/gpu/types.py": "INDEX = np.int32",
        "app/gpu/device.py": `
      from .types import *
      class Device:
          def __init__(self):
              self.program = PROGRAM
          def count(self, n):
              return INDEX(n)`,
        "main.py": "import app\ndevice = app.Device()\ndevice.program.step(GRID, BUFFER, device.count(8))",
      },
      "a library that another module imports if it can": {
        "common.py": "try:\n    import pyopencl as ocl\nexcept ImportError:\n    ocl = None",
        "main.py": 'from common import ocl\nocl.Program(ctx, open("k.cl").read()).build().step(GRID, BUFFER, COUNT)',
      },
      "operations on the device":
        "a = cla.to_device(queue, np.ones(8, np.float32))\nPROGRAM.step(GRID, (2 * a + a).reshape(2, 4).data, COUNT)",
      "a list and an array that other methods of a new object change": `
      class Plan:
          def __init__(self):
              self.args, self.a = [], np.zeros(8)
              self.prepare()
              PROGRAM.step(GRID, cl.Buffer(ctx, flags, hostbuf=self.a), *self.args)
          def prepare(self):
              self.narrow()
              self.args.append(COUNT)
          def narrow(self):
              self.a = self.a.astype(np.float32)`,
      "a dict that a helper fills": `
      def fill(args):
          args["n"] = COUNT
      args = {"p": BUFFER}
      fill(args)
      PROGRAM.step(GRID, *args.values())`,
      "a subclass of Program that looks kernels up by name": `
      class P(cl.Program):
          def __init__(self, name):
              self.cache = {}
              super(P, self).__init__(ctx, open(name).read())
              self.build()
          def go(self, name, size, *args, **kw):
              if not name in self.cache:
                  self.cache[name] = getattr(self, name)
              self.cache[name](self.q, size, None, *args, **kw)
      P("k.cl").go("step", (8,), BUFFER, COUNT)`,
      "a subclass of Program whose attribute is a kernel": `
      class P(cl.Program):
          def __init__(self, name):
              cl.Program.__init__(self, ctx, open(name).read())
      p = P("k.cl")
      p.build()
      p.step(a, b, c, BUFFER, COUNT)`,
      "a subclass of Buffer": `
      class B(cl.Buffer):
          def __init__(self, a):
              super().__init__(ctx, flags, hostbuf=a)
      PROGRAM.step(GRID, B(np.zeros(8, np.float32)), COUNT)`,
      "a subclass of Array": `
      class B(cla.Array):
          def __init__(self, n):
              super().__init__(queue, n, np.float32)
      PROGRAM.step(GRID, B(8).data, COUNT)`,
      "a method that only one class has": `
      class Runner:
          def __init__(self):
              self.program = PROGRAM
          def run_kernel(self, name, *args):
              getattr(self.program, name)(GRID, *args)
      def work(runner):
          runner.run_kernel("step", BUFFER, COUNT)`,

      to_bytes: `
      def f(n):
          PROGRAM.step(GRID, BUFFER, n.to_bytes(4, "little"))`,
      "a generator of unknown length that is unpacked": `
      def f(a):
          h, w = (np.int32(x) for x in a.shape)
          PROGRAM.step(GRID, BUFFER, w)`,
      "a dtype that is asserted": `
      def f(a):
          assert a.dtype == np.float32
          PROGRAM.step(GRID, a.data, COUNT)`,
      "a dtype that is demanded": `
      def f(a):
          if a.dtype != np.float32:
              raise TypeError()
          PROGRAM.step(GRID, cl.Buffer(ctx, flags, hostbuf=a), COUNT)`,
      "an array that is converted unless it has the dtype": `
      def f(a):
          if a.dtype != np.float32:
              a = a.astype(np.float32)
          PROGRAM.step(GRID, cl.Buffer(ctx, flags, hostbuf=a), COUNT)`,
      "the size of what a scalar type converts": `
      def f(a):
          a = np.float32(a)
          PROGRAM.step(GRID, cl.Buffer(ctx, flags, size=a.nbytes), COUNT)`,
      "axes that are moved": `
      def f(n):
          a = np.ascontiguousarray(np.moveaxis(np.zeros((n, n), np.float32), 0, 1))
          PROGRAM.step(GRID, cl.Buffer(ctx, flags, hostbuf=a), COUNT)`,
      "a memory pool": `
      pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
      b = pool.allocate(32)
      cl.enqueue_copy(queue, b, np.zeros(8, np.float32))
      PROGRAM.step(GRID, b, COUNT)`,
      "a partial call with a keyword": `
      mk = functools.partial(np.zeros, dtype=np.float32)
      PROGRAM.step(GRID, cl.Buffer(ctx, flags, hostbuf=mk(8)), COUNT)`,
      "members whose names are put together": `
      class S:
          def __init__(self):
              for n in ("a", "b"):
                  setattr(self, n + "_buf", BUFFER)
          def run(self):
              PROGRAM.step(GRID, self.a_buf, COUNT)`,
      "arange on the device": `
      def f(a):
          PROGRAM.step(GRID, cla.arange(queue, a, dtype=np.float32).data, COUNT)`,
      "the data of an unknown array after astype": `
      def f(a):
          PROGRAM.step(GRID, a.astype(np.float32).data, COUNT)`,
      __setitem__: `
      class C:
          def __init__(self):
              self.d = {}
          def __setitem__(self, k, v):
              self.d[k] = v
          def __getitem__(self, k):
              return self.d[k]
      c = C()
      c["a"] = BUFFER
      PROGRAM.step(GRID, c["a"], COUNT)`,
      "a call of __getattr__": 'PROGRAM.__getattr__("step")(GRID, BUFFER, COUNT)',
      "a copy at offset 0": `
      buffer = cl.Buffer(ctx, flags, 32)
      PROGRAM.step(GRID, buffer, COUNT)
      cl.enqueue_copy(queue, np.empty(8, np.float32), buffer, device_offset=0)`,
      "a sub-buffer": "PROGRAM.step(GRID, BUFFER.get_sub_region(0, 16), COUNT)",
      "shared virtual memory": "PROGRAM.step(GRID, cl.SVM(cl.csvm_empty(ctx, 8, np.float32)), COUNT)",
      "a mapped buffer": `
      data = cl.Buffer(ctx, flags, 32)
      view, _ = cl.enqueue_map_buffer(queue, data, flags, 0, (8,), np.float32)
      PROGRAM.step(GRID, data, COUNT)`,
      "an array that is changed in place": `
      a = np.ones(8, np.float32)
      a *= np.arange(8)
      a[0] = 1.5
      rows, columns = np.int32(a.reshape(2, 4).shape)
      PROGRAM.step(GRID, cl.Buffer(ctx, flags, hostbuf=a), columns)`,
      "an array whose dtype is assigned":
        "a = np.zeros(32, np.int64)\na.dtype = np.float32\nPROGRAM.step(GRID, cl.Buffer(ctx, flags, hostbuf=a), COUNT)",
      "a member that is converted after it is made": `
      class Plan:
          def __init__(self):
              self.a = np.zeros(8)
              self.a = self.a.astype("f4")
          def run(self):
              PROGRAM.step(GRID, cl.Buffer(ctx, flags, hostbuf=self.a), COUNT)`,
    }),
  )("%s", (_, code) => expectFollowed(filesOf(code)));
});

describe("claims nothing after", () => {
  test.each(
    Object.entries({
      "a library call that may change the list":
        "args = [BUFFER]\nimport plugin\nplugin.extend(args)\nPROGRAM.step(GRID, *args)",
      "a store under a key that is not known":
        "values = {}\nvalues[input()] = np.int16(1)\nPROGRAM.step(GRID, BUFFER, values['n'])",
      "a sort": "args = [BUFFER, COUNT]\nargs.sort(key=rank)\nPROGRAM.step(GRID, *args)",
      "a key that is not known": 'args = {"p": BUFFER}\nargs[input()] = COUNT\nPROGRAM.step(GRID, *args.values())',
      "a value from outside": "def run(count):\n    PROGRAM.step(GRID, BUFFER, count * 2)",
      "a member of an object of unknown class":
        "class Other:\n    def step(self):\n        self.count = np.int16(1)\ndef run(job):\n    args = BUFFER, job.count\n    PROGRAM.step(GRID, *args)",

      "a test of the dtype that may have failed":
        "def run(n):\n    if n.dtype == np.int16:\n        print(n)\n    PROGRAM.step(GRID, BUFFER, n)",

      "types that are not known":
        "kernel = PROGRAM.step\nkernel.set_scalar_arg_dtypes(load())\nkernel(GRID, BUFFER, 8)",
    }),
  )("%s", (_, code) => expectDoubted(filesOf(code)));
});

test("tells the file of a program whose name is put together", async () => {
  const files = {
    "wide.cl": "__kernel void step(long n) {}",
    "narrow.cl": "__kernel void step(int n) {}",
    ...filesOf('stem = "wide"\ncl.Program(ctx, open(stem + ".cl").read()).build().step(GRID, COUNT)'),
  };
  expect((await outcomeOf(files)).rules).toEqual(["kernel-arg"]);
});

test("does not take the label of a kernel for its name", async () => {
  const host = filesOf(`
      class Model:
          def prepare(self):
              self.kernels = {label: getattr(PROGRAM, self.prefix + label) for label in ["steps", "other"]}
          def run(self):
              self.kernels["steps"](GRID, BUFFER, COUNT)`);
  const outcome = await outcomeOf({ "k.cl": "__kernel void step(__global float *p, int n) {}", ...host });
  expect(outcome).toMatchObject({ rules: [], gaps: [expect.stringContaining("`prefix`")] });
});
