import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { pythonRecords } from "../../server/src/languages/python/structs/records";
import { startTreeSitter } from "../../server/src/languages/parsing/tree-sitter";
import { layoutOf } from "../../server/src/layout/measure";
import { layoutFunction, runPython } from "../support/python";

beforeAll(startTreeSitter);

const imports = `import ctypes as ct
import numpy as np
import pyopencl as cl
import pyopencl.cltypes
import pyopencl.tools
from ctypes import Structure, Union, c_short
from numpy import dtype, float64 as wide
from pyopencl import cltypes
N = 2 + 1
`;

const codes = "f4 <f8 i1 u2 =i4 u8 f2 ? b B h H i I l q f d e c8 c16 S5 V3 U2 3f4 (2,3)i2 float32 uint8".split(" ");
const formats = [
  ...codes.map((code) => `"${code}"`),
  ..."float32 int8 uint16 int64 intc ubyte short bool_ float16 complex64 uintp".split(" ").map((name) => `np.${name}`),
  ..."float3 uchar3 int2 double4 uint half".split(" ").map((name) => `cltypes.${name}`),
  ...["wide", "float", "int", "bool", "cl.cltypes.float4", "(np.int16, N)", "dtype('f4')", "ct.c_int"],
];
const ctypes = [
  ..."char bool ubyte int long longlong float double longdouble size_t void_p uint16 wchar"
    .split(" ")
    .map((name) => `ct.c_${name}`),
  ...["c_short", "ct.c_float * N", "c_short * 2 * 3", "5 * ct.c_char", "ct.POINTER(ct.c_int)"],
];

const shape = fc.constantFrom("", "", "", ", 2", ", (N,)", ", (2, N)");
const choices = fc.record({
  form: fc.nat(9),
  fields: fc.array(fc.tuple(fc.nat(999), shape, fc.nat(7)), { minLength: 2, maxLength: 6 }),
  align: fc.constantFrom("", ", align=True", ", True", ", align=False"),
  pack: fc.constantFrom(0, 0, 1, 2, 4),
});

function definitions(samples) {
  const [dtypes, classes] = [[], []];
  return samples.map(({ form, fields, align, pack }, index) => {
    const name = `T${index}`;
    const pick = (all, earlier, [choice, , nests]) =>
      nests === 0 && earlier.length > 0 ? earlier[choice % Math.min(earlier.length, 12)] : all[choice % all.length];
    if (form >= 7) {
      const list = fields.map((field, at) => `("m${index}_${at}", ${pick(ctypes, classes, field)})`).join(", ");
      const base =
        form === 9 ? "Union" : form === 8 ? (classes.find((each) => each !== "") ?? "Structure") : "ct.Structure";
      if (form === 7) classes.push(name);
      return `class ${name}(${base}):\n${pack ? `    _pack_ = ${pack}\n` : ""}    _fields_ = [${list}]`;
    }
    const types = fields.map((field) => pick(formats, dtypes, field));
    const names = fields.map((_, at) => `"m${at}"`);
    const tuples = fields.map(([, lengths], at) => `(${names[at]}, ${types[at]}${lengths})`);
    const columns = `"names": [${names}], "formats": [${types}]`;
    const offsets = fields.map((_, at) => at * 2 ** 20);
    const spec = [
      `[${tuples}]`,
      `[${tuples[0]}] + [${tuples.slice(1)}]`,
      `[("inner", [${tuples}]), ("last", "u1"), ("more", [("a", "u1"), ("b", "f8")], 2)]`,
      `{${columns}}`,
      `"${fields.map(([choice]) => codes[choice % codes.length]).join(", ")}"`,
      `{${columns}, "offsets": [${offsets}]${pack ? `, "itemsize": ${2 ** 23}` : ""}}`,
      `{${names.map((field, at) => `${field}: (${types[at]}, ${offsets.toReversed()[at]})`)}}`,
    ][form];
    if (form < 5) dtypes.push(name);
    return `${name} = np.dtype(${spec}${align})`;
  });
}

function expectPythonsLayouts(text, names) {
  const theirs = JSON.parse(
    runPython(`${text}\n${layoutFunction}\nimport json\nprint(json.dumps([layout(x) for x in [${names}]]))`),
  );
  const records = pythonRecords({ path: "/workspace/types.py", text });
  for (const [index, name] of names.entries()) {
    const layout = layoutOf(
      records.find((record) => record.name === name),
      "linux-x64",
    );
    const ours = layout.reason ?? [layout.size, layout.members.map(({ field, offset }) => [field.name, offset])];
    expect(ours, new RegExp(`^(class )?${name}\\b.*(\n .*)*`, "m").exec(text)?.[0]).toEqual(theirs[index]);
  }
}

test("generated dtypes and ctypes structures have Python's own sizes and offsets", () => {
  const samples = fc.sample(choices, { seed: 7, numRuns: 800 });
  const names = samples.map((_, index) => `T${index}`);
  expectPythonsLayouts(imports + definitions(samples).join("\n"), names);
});

test("a dtype that is matched to the device has the offsets that PyOpenCL finds", () => {
  const text = `${imports}
device = cl.get_platforms()[0].get_devices()[0]
A = np.dtype([("a", np.uint8), ("b", cltypes.float3), ("c", np.int16)])
A, _ = cl.tools.match_dtype_to_c_struct(device, "A", A)
B, _ = cl.tools.match_dtype_to_c_struct(device, "B", np.dtype([("a", "u2"), ("b", cltypes.int2), ("c", "f4", 3)]))
`;
  expectPythonsLayouts(text, ["A", "B"]);
});
