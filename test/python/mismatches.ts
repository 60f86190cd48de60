// Python twins that differ from their kernels, shared by the unit tests and the oracle.
import { openWorkspace } from "../support/workspace";

const inner = "typedef struct { char tag; float2 at; } Inner;";

/** Each has a name, the members of the kernel's `Body`, the Python, and the title of the first fix. */
export const mismatches: [string, string, string, string][] = [
  [
    "a packed dtype",
    "short id; float mass;",
    'Body = np.dtype([("id", np.int16), ("mass", np.float32)])',
    "Add align=True to the dtype",
  ],
  [
    "align=False",
    "short id; float mass;",
    'Body = np.dtype([("id", "i2"), ("mass", "f4")], align=False)',
    "Add align=True to the dtype",
  ],
  [
    "a bare list",
    "short id; float mass;",
    'Body = [("id", "i2"), ("mass", "f4")]\nbodies = np.zeros(4, dtype=Body)',
    "Add align=True to the dtype",
  ],
  [
    "a vector",
    "float mass; float3 at;",
    'Body = np.dtype([\n    ("mass", np.float32),  # kg\n    ("at", cltypes.float3),\n], align=True)',
    "Give the dtype the kernel's offsets",
  ],
  [
    "a triple",
    "float3 at; float mass;",
    "Body = np.dtype([('at', 'f4', 3), ('mass', 'f4')])",
    "Give the dtype the kernel's offsets",
  ],
  [
    "spread lanes",
    "float3 at; float mass;",
    'Body = np.dtype([("x", "f4"), ("y", "f4"), ("z", "f4"), ("mass", "f4")])',
    "Give the dtype the kernel's offsets",
  ],
  [
    "another order",
    "int id; float mass;",
    'Body = np.dtype([("mass", "f4"), ("id", "i4")])',
    "Give the dtype the kernel's offsets",
  ],
  [
    "wrong offsets",
    "char id; long mass;",
    'Body = np.dtype({"names": ["id", "mass"], "formats": ["i1", "i8"], "offsets": [0, 4]})',
    "Give the dtype the kernel's offsets",
  ],
  [
    "Python's own types",
    "int id; float mass;",
    'Body = np.dtype([("id", int), ("mass", "float64")])',
    "Give the dtype the kernel's types",
  ],
  [
    "a nested dtype",
    "char id; Inner in;",
    'Inner = np.dtype([("tag", "i1"), ("at", "f4", 2)])\nBody = np.dtype([("id", "i1"), ("in", Inner)])',
    "Give the dtype the kernel's offsets",
  ],
  [
    "a nested list",
    "char id; Inner in;",
    'Body = np.dtype([("id", "i1"), ("in", [("tag", "i1"), ("at", "f8", 2)])])',
    "Give the dtype the kernel's types and offsets",
  ],
  [
    "_pack_",
    "char id; float mass;",
    'class Body(ctypes.Structure):\n    _pack_ = 1\n    _fields_ = [("id", ctypes.c_char), ("mass", ctypes.c_float)]',
    "Give the structure the kernel's layout",
  ],
  [
    "a ctypes triple",
    "float mass; float3 at;",
    'class Body(ctypes.Structure):\n    _fields_ = [\n        ("mass", ctypes.c_float),\n        ("at", ctypes.c_float * 3),\n    ]\nassert Body(1, (2, 3, 4)).at[2] == 4',
    "Give the structure the kernel's layout",
  ],
  [
    "c_long",
    "long id; int mass;",
    'class Body(ctypes.Structure):\n    _fields_ = [("id", ctypes.c_long), ("mass", ctypes.c_int)]',
    "Give the structure the kernel's layout",
  ],
  [
    "a ctypes order",
    "int id; float mass;",
    'class Body(ctypes.Structure):\n    _fields_ = [("mass", ctypes.c_float), ("id", ctypes.c_int)]\nassert Body(1.5, 2).id == 2',
    "Give the structure the kernel's layout",
  ],
];

export function workspaceOf(members: string, python: string): Record<string, string> {
  return {
    "bodies.cl": `${inner}\ntypedef struct { ${members} } Body;\n__kernel void step(__global Body *b) { b[1] = b[0]; }\n`,
    "bodies.py": `import ctypes\nimport numpy as np\nfrom pyopencl import cltypes\n\n${python}\n`,
  };
}

export async function fixesForBody(files: Record<string, string>) {
  const { service } = await openWorkspace(files);
  return service.fixesFor(service.check().findings.find(({ struct }) => struct === "Body"));
}
