// Things that Python programs do with a dtype or a ctypes structure, and whether giving it the kernel's layout is safe.
// Each prints what it computes, so that the oracle suite can run it before and after the fix.

export const kernel = `typedef struct { float mass; float3 at; int id; } Body;
__kernel void step(__global Body *b) { b[1] = b[0]; }\n`;

export const definitions = {
  numpy: `import numpy as np
Body = np.dtype([("mass", np.float32), ("at", np.float32, 3), ("id", np.int32)])
bodies = np.array([(1, (2, 3, 4), 5), (6, (7, 8, 9), 10)], dtype=Body)\n`,
  ctypes: `import ctypes
class Body(ctypes.Structure):
    _fields_ = [("mass", ctypes.c_float), ("at", ctypes.c_float * 3), ("id", ctypes.c_int)]
def show(b): print(b.mass, list(b.at), b.id)\n`,
};

const openCl = `import pyopencl as cl
def run():
    context = cl.create_some_context(False); queue = cl.CommandQueue(context)\n`;

export interface PythonUse {
  readonly name: string;
  readonly library: keyof typeof definitions;
  readonly isSafe: boolean;
  readonly code: string;
}

function usesOf(library: PythonUse["library"], isSafe: boolean, uses: Record<string, string>): PythonUse[] {
  return Object.entries(uses).map(([name, code]) => ({ name, library, isSafe, code }));
}

export const pythonUses: PythonUse[] = [
  ...usesOf("numpy", true, {
    "fields by name":
      'bodies["mass"] *= 2\nbodies[0] = (3, (1, 1, 1), 2)\nprint(bodies["at"][:, 1], bodies[1]["id"], bodies)',
    loops:
      'for i, b in enumerate(bodies): print(i, f"{b[\'mass\']}")\nfor mass, at, id in bodies: print(mass * id)\nprint([b["id"] + 1 for b in bodies[::-1]])',
    functions:
      'def make(n, kind=Body):\n    a = np.zeros(n, kind)\n    return a, n\ndef total(some): return some["mass"].sum()\nmore, n = make(3)\nprint(total(more.copy()) + n, total(some=bodies))',
    "a class":
      'class World:\n    def __init__(self, all): self.all = np.sort(all, order="id")\n    def first(self): return self.all[0]\nprint(World(bodies).first()["at"])',
    "a nested dtype":
      'Scene = np.dtype([("n", "i4"), ("body", Body)])\ns = np.zeros(1, Scene)\ns["body"] = bodies[1]\nprint(s["body"]["id"])',
    PyOpenCL: `${openCl}    made = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=bodies)
    out = cl.Buffer(context, 0, len(bodies) * Body.itemsize)
    back = np.empty_like(bodies)
    program = cl.Program(context, open("bodies.cl").read()).build()
    program.step(queue, (1,), None, made)
    cl.enqueue_copy(queue, out, bodies.view(np.uint8)); cl.enqueue_copy(queue, back, out)`,
  }),
  ...usesOf("numpy", false, {
    frombuffer: 'print(np.frombuffer(bytes(range(240)), dtype=Body)["id"])',
    fromfile: 'print(len(np.fromfile("bodies.cl", Body)))',
    tofile: 'bodies[:1].tofile("/dev/stdout")',
    "a view as floats": "print(bodies.view(np.float32)[1])",
    "a view of floats": 'print(np.arange(60, dtype="f4").view(Body)["mass"])',
    "itemsize arithmetic": "print(240 // Body.itemsize)",
    "a printed size": 'print(f"{bodies.nbytes}")',
    "bytes that are unpacked": 'import struct\nprint(struct.unpack_from("2f", bodies.tobytes()))',
    "a helper that hashes": "import zlib\ndef digest(a): return zlib.crc32(a)\nprint([digest(x) for x in [bodies]])",
    "an array in a dictionary": 'kept = {}\nkept["all"] = bodies\nprint(len(kept["all"].tobytes()))',
    "the strides of a field": 'print(bodies["id"].strides)',
    "a holder that is read raw":
      'Scene = np.dtype([("n", "i4"), ("body", Body)])\nprint(len(np.frombuffer(bytes(960), Scene)))',
    "a counted buffer": `${openCl}    out = cl.Buffer(context, 0, 20 * len(bodies))\n    cl.enqueue_copy(queue, out, bodies)`,
  }),
  ...usesOf("ctypes", true, {
    "positional calls": "show(Body(1, (2, 3, 4), 5))\nfor b in [Body(i, (i, 0, 0), id=i) for i in range(2)]: show(b)",
    "an array":
      "all = (Body * 2)(Body(1, (2, 3, 4)), Body())\nall[1] = Body(5, (6, 7, 8), 9)\nall[1].id += 1\nshow(all[1])",
    "an alias": "Other = Body\nshow(Other(1, (2, 3, 4), 5))",
  }),
  ...usesOf("ctypes", false, {
    "starred values": "values = (1, (2, 3, 4), 5)\nshow(Body(*values))",
    "tuples in an array": "show((Body * 1)((1, (2, 3, 4), 5))[0])",
    "a tuple for an element": "all = (Body * 1)()\nall[0] = (1, (2, 3, 4), 5)\nshow(all[0])",
    from_buffer_copy: "show(Body.from_buffer_copy(bytes(range(64))))",
    "a list of its fields": "print([name for name, _ in Body._fields_])",
    "a cast": "print(ctypes.cast(ctypes.pointer(Body(at=(2, 3, 4))), ctypes.POINTER(ctypes.c_float))[1])",
    "a subclass": "class Star(Body): pass\nshow(Star(1, (2, 3, 4), 5))",
    "a union":
      'class Both(ctypes.Union):\n    _fields_ = [("body", Body), ("raw", ctypes.c_float * 5)]\nprint(Both(body=Body(at=(2, 3, 4))).raw[1])',
  }),
];

export function pythonWorkspace({ library, code }: Pick<PythonUse, "library" | "code">) {
  return { "bodies.cl": kernel, "bodies.py": `${definitions[library]}${code}\n` };
}
