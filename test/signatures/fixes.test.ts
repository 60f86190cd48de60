import { describe, expect, test } from "vitest";
import { hazardsOf } from "../../server/src/model/finding";
import { hazardLines } from "../support/fixes";
import { calls, inC, inCpp, inJocl, inLwjgl, inPython, kernel, soleFinding } from "./support";

const host = "cl_mem out, int count, float gain";
const heads = {
  inserted: "__global float *out, __global int *hits, int count, float gain",
  first: "uint seed, __global float *out, int count, float gain",
  appended: "__global float *out, int count, float gain, __local float *part",
  removed: "__global float *out, float gain",
  firstRemoved: "int count, float gain",
  swapped: "__global float *out, float gain, int count",
  moved: "float gain, __global float *out, int count",
};
type Edit = keyof typeof heads;

async function fixed(edit: Edit, files: Record<string, string>, file?: string) {
  const found = await soleFinding({ ...kernel(heads[edit]), ...files });
  expect(found.fixes().filter(({ safety }) => safety.kind === "safe")).toEqual([]);
  return found.fixed(file);
}

const names = "out count gain";
const hits = (index: string) => `clSetKernelArg(k, ${index}, sizeof(cl_mem), &TODO_hits);`;

describe("calls with numbers", () => {
  test.each<[Edit, string]>([
    ["inserted", `${calls("out")}\n${hits("1")}\n${calls("count gain", ["2", "3"])}`],
    ["first", `clSetKernelArg(k, 0, sizeof(cl_uint), &TODO_seed);\n${calls(names, ["1", "2", "3"])}`],
    ["appended", `${calls(names)}\nclSetKernelArg(k, 3, TODO_part_bytes, NULL);\nclEnqueue`],
    ["removed", `${calls("out gain")}\nclEnqueue`],
    ["swapped", calls(names, ["0", "2", "1"])],
    ["moved", calls(names, ["1", "2", "0"])],
  ])("%s", async (edit, after) => expect(await fixed(edit, inC(host, calls(names)))).toContain(after));

  test("a new value is marked, and the fix says so", async () => {
    const { fixes } = await soleFinding({ ...kernel(heads.inserted), ...inC(host, calls(names)) });
    expect(fixes().map(({ title }) => title)).toEqual(["Add a place for hits of step, and renumber the calls"]);
    expect(hazardsOf(fixes()[0])[0].reason).toContain("`TODO_hits` marks where the value goes");
  });

  const [a, b, c] = calls(names)
    .split("\n")
    .map((call) => call.slice(0, -1));
  const check = "#define CHECK(call) do { if ((call) != CL_SUCCESS) return; } while (0)";
  const set = "#define SET(k, i, x) clSetKernelArg(k, i, sizeof(x), &x)";
  test.each<[Edit, string, string, string]>([
    ["inserted", "", `cl_int e = ${a};\ne |= ${b}; // two\ne |= ${c};`, `e |= ${hits("1")}\ne |= clSetKernelArg(k, 2,`],
    ["first", "", `cl_int e = ${a};\ne |= ${b};\ne |= ${c};`, "&TODO_seed);\ncl_int e = clSetKernelArg(k, 1,"],
    ["firstRemoved", "", `cl_int e = ${a};\ne |= ${b};\ne |= ${c};`, "cl_int e = 0;\ne |= clSetKernelArg(k, 0,"],
    ["removed", "", `${a};\n${b}; // two\n${c};`, `${calls("out gain")}`],
    [
      "inserted",
      check,
      `CHECK(${a});\nCHECK(${b});\nCHECK(${c});`,
      `CHECK(${hits("1").slice(0, -1)});\nCHECK(clSetKernelArg(k, 2,`,
    ],
    ["removed", check, `CHECK(${a});\nCHECK(${b});\nCHECK(${c});`, "&out));\nCHECK(clSetKernelArg(k, 1, sizeof gain"],
    [
      "inserted",
      set,
      "SET(k, 0, out);\nSET(k, 1, count);\nSET(k, 2, gain);",
      "SET(k, 1, TODO_hits);\nSET(k, 2, count);\nSET(k, 3, gain);",
    ],
    [
      "inserted",
      "",
      `int base = 0;\n${calls(names, ["base", "base + 1", "(cl_uint)2u"])}`,
      calls("count gain", ["base + 2", "(cl_uint)3u"]),
    ],
  ])("%s under %j in %j", async (edit, top, code, after) => {
    expect(await fixed(edit, inC(host, code, { top }))).toContain(after);
  });

  test("a directive among the calls is a hazard", async () => {
    const code = `${a};\n#ifdef FAST\n${b};\n#else\n${b};\n#endif\n${c};`;
    const { fixes } = await soleFinding({ ...kernel(heads.swapped), ...inC(host, code) });
    expect(hazardLines(fixes()[0]).join()).toContain("#ifdef FAST");
  });

  test("line ends stay as they are", async () => {
    const { "main.c": text } = inC(host, calls(names));
    expect(await fixed("inserted", { "main.c": text.replaceAll("\n", "\r\n") })).not.toMatch(/[^\r]\n/);
  });
});

describe("calls with a counter", () => {
  const counted = (order: string, last = "i++") =>
    calls(
      order,
      order.split(" ").map((_, at, { length }) => (at === length - 1 ? last : "i++")),
    );
  test.each<[Edit, string, string]>([
    ["inserted", "i++", `${counted("out")}\n${hits("i++")}\n${counted("count gain")}`],
    ["removed", "i++", counted("out gain")],
    ["swapped", "i", counted("out gain count", "i")],
    ["moved", "i++", counted("gain out count")],
  ])("%s", async (edit, last, after) => {
    expect(await fixed(edit, inC(host, `int i = 0;\n${counted(names, last)}`))).toContain(after);
  });
});

describe("calls with named indices", () => {
  const code = calls(names, ["ARG_OUT", "ARG_COUNT", "ARG_GAIN"]);
  const plain = "enum { ARG_OUT = 0, ARG_COUNT, ARG_GAIN, ARGS };";
  const valued = "enum {\nARG_OUT = 0,\nARG_COUNT = 1,\nARG_GAIN = 2\n};";
  const macros = "#define ARG_OUT 0\n#define ARG_COUNT 1 /* two */\n#define ARG_GAIN 2";
  test.each<[Edit, string, string]>([
    ["inserted", plain, "{ ARG_OUT = 0, ARG_HITS, ARG_COUNT, ARG_GAIN, ARGS }"],
    ["first", plain, "{ ARG_SEED, ARG_OUT, ARG_COUNT, ARG_GAIN, ARGS }"],
    ["appended", plain, "{ ARG_OUT = 0, ARG_COUNT, ARG_GAIN, ARG_PART, ARGS }"],
    ["firstRemoved", plain, "{ ARG_COUNT, ARG_GAIN, ARGS }"],
    ["moved", plain, "{ ARG_GAIN = 0, ARG_OUT, ARG_COUNT, ARGS }"],
    ["inserted", valued, "ARG_OUT = 0,\nARG_HITS = 1,\nARG_COUNT = 2,\nARG_GAIN = 3\n"],
    ["removed", valued, "ARG_OUT = 0,\nARG_GAIN = 1\n"],
    ["inserted", macros, "#define ARG_HITS 1\n#define ARG_COUNT 2 /* two */\n#define ARG_GAIN 3"],
    ["removed", macros, "#define ARG_OUT 0\n#define ARG_GAIN 1"],
    ["swapped", "static const int ARG_OUT = 0, ARG_COUNT = 1, ARG_GAIN = 2;", "ARG_COUNT = 2, ARG_GAIN = 1;"],
  ])("%s in %j", async (edit, text, after) => {
    const files = { ...inC(host, code, { top: '#include "args.h"' }), "args.h": `${text}\n` };
    expect(await fixed(edit, files, "args.h")).toContain(after);
  });

  test("the new call uses the new name", async () => {
    expect(await fixed("inserted", inC(host, code, { top: plain }))).toContain(hits("ARG_HITS"));
  });

  test("a constant that is used elsewhere too is changed last, and that use is named", async () => {
    const top = `${macros}\nint table[ARG_GAIN];`;
    const { fixes } = await soleFinding({ ...kernel(heads.swapped), ...inC(host, code, { top }) });
    expect(fixes().map(({ title }) => title)).toEqual([
      "Swap the arguments for gain and count",
      "Swap the arguments for gain and count in the constants",
    ]);
    expect(hazardLines(fixes()[1])).toContain("int table[ARG_GAIN];");
  });
});

describe("positional lists", () => {
  const call = (values: string) => `prg.step(queue, (1,), None, ${values})`;
  test.each<[Edit, string]>([
    ["inserted", "out, TODO_hits, np.int32(count), np.float32(gain)"],
    ["first", "np.uint32(TODO_seed), out, np.int32(count), np.float32(gain)"],
    ["appended", "out, np.int32(count), np.float32(gain), TODO_part"],
    ["removed", "out, np.float32(gain)"],
    ["swapped", "out, np.float32(gain), np.int32(count)"],
    ["moved", "np.float32(gain), out, np.int32(count)"],
  ])("in Python, %s", async (edit, after) => {
    expect(await fixed(edit, inPython(call("out, np.int32(count), np.float32(gain)")))).toContain(call(after));
  });

  test("a list that is spread", async () => {
    const code = `args = (\n    out,\n    np.int32(count),\n    np.float32(gain),\n)\n${call("*args")}`;
    expect(await fixed("inserted", inPython(code))).toContain("out,\nTODO_hits,\nnp.int32(count),");
  });

  test("set_arg", async () => {
    const code = "k = prg.step\nk.set_arg(0, out)\nk.set_arg(1, np.int32(count))\nk.set_arg(2, np.float32(gain))";
    expect(await fixed("inserted", inPython(code))).toContain("k.set_arg(1, TODO_hits)\nk.set_arg(2, np.int32(count))");
  });

  test.each<[Edit, string, string]>([
    ["first", "[np.uint32, None, np.int32, np.float32]", "TODO_seed, out, count, gain"],
    ["swapped", "[None, np.float32, np.int32]", "out, gain, count"],
  ])("declared dtypes go along: %s", async (edit, types, values) => {
    const code = (a: string, b: string) => `k = prg.step\nk.set_scalar_arg_dtypes(${a})\nk(queue, (1,), None, ${b})`;
    const before = code("[None, np.int32, np.float32]", "out, count, gain");
    expect(await fixed(edit, inPython(before))).toContain(code(types, values));
  });

  test.each<[Edit, string, string]>([
    ["inserted", "cl::Buffer, cl::Buffer, int, float", "out, TODO_hits, count, gain"],
    ["removed", "cl::Buffer, float", "out, gain"],
    ["swapped", "cl::Buffer, float, int", "out, gain, count"],
  ])("a functor's types go along: %s", async (edit, types, values) => {
    const code = (a: string, b: string) =>
      `cl::KernelFunctor<${a}> step(p, "step"); step(cl::EnqueueArgs(q, cl::NDRange(8)), ${b});`;
    expect(await fixed(edit, inCpp(code("cl::Buffer, int, float", "out, count, gain")))).toContain(code(types, values));
  });

  test("a variadic wrapper", async () => {
    const { "main.cpp": text } = inCpp(`cl::Kernel k(p, "step"); bindAll(k, out, count, gain);`);
    const wrapper =
      "template <class... A> void bindAll(cl::Kernel &k, const A &...a) { int i = 0; (k.setArg(i++, a), ...); }";
    expect(await fixed("moved", { "main.cpp": text.replace("void run", `${wrapper}\nvoid run`) })).toContain(
      "bindAll(k, gain, out, count);",
    );
  });
});

describe("Java", () => {
  const jocl = (a: string, b: string, c: string) => `clSetKernelArg(k, ${a}, Sizeof.cl_mem, Pointer.to(out));
clSetKernelArg(k, ${b}, Sizeof.cl_int, Pointer.to(new int[] { count }));
clSetKernelArg(k, ${c}, Sizeof.cl_float, Pointer.to(new float[] { gain }));`;

  test("JOCL", async () => {
    expect(await fixed("first", inJocl(jocl("0", "1", "2")))).toContain(
      `clSetKernelArg(k, 0, Sizeof.cl_uint, Pointer.to(new int[] { TODO_seed }));\n${jocl("1", "2", "3")}`,
    );
  });

  test("constants", async () => {
    const top = ["OUT = 0", "COUNT = 1", "GAIN = 2"].map((one) => `static final int ${one};`).join("\n    ");
    expect(await fixed("inserted", inJocl(jocl("OUT", "COUNT", "GAIN"), top))).toContain(
      "static final int HITS = 1;\nstatic final int COUNT = 2;",
    );
  });

  test.each<[Edit, string]>([
    ["inserted", "clSetKernelArg1p(k, i++, TODO_hits);\nclSetKernelArg1i(k, i++, count);"],
    ["swapped", "clSetKernelArg1f(k, i++, gain);\nclSetKernelArg1i(k, i++, count);"],
  ])("LWJGL's function goes with the type: %s", async (edit, after) => {
    const code =
      "int i = 0;\nclSetKernelArg1p(k, i++, out);\nclSetKernelArg1i(k, i++, count);\nclSetKernelArg1f(k, i++, gain);";
    expect(await fixed(edit, inLwjgl(code))).toContain(after);
  });
});
