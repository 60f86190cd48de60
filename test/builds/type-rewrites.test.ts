// Hosts that replace a floating type in a kernel's text before they build it.
import { expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";

const kernel = { "k.cl": "__kernel void halve(__global double2 *points) { points[get_global_id(0)] /= 2; }" };
const python = (source: string) => `import re
import numpy as np
import pyopencl as cl
import precision

def main(context, queue, name):
    text = open("k.cl").read()
    program = cl.Program(context, ${source}).build()
    points = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.zeros(64, np.float32))
    program.halve(queue, (32,), None, points)
`;
const helper = 'import re\ndef narrowed(text):\n    return re.sub("double", "float", text)\n';

async function outcome(files: Record<string, string>, defines: string[] = []) {
  const config = { "opencl-layout.json": JSON.stringify({ defines }) };
  const workspace = await openWorkspace({ ...kernel, ...config, ...files });
  const gaps = workspace.kernelGaps().map(({ message }) => message);
  return { rules: workspace.alarms().map(({ rule }) => rule), verdict: workspace.verdicts().halve, gaps };
}

test.each([
  ['re.sub("double", "float", text)', "main.py"],
  [String.raw`re.sub(r"\bdouble(\d*)\b", name + r"\1", text)`, "main.py"],
  ["precision.narrowed(text)", "precision.py"],
])("%s leaves the type open", async (source, file) => {
  const files = { "main.py": python(source), ...(file === "main.py" ? {} : { [file]: helper }) };
  const gaps = [expect.stringContaining(`\`double2\` is set at run time, by \`${file}\``)];
  expect(await outcome(files)).toMatchObject({ rules: [], gaps });
});

test("the config settles it", async () => {
  const files = { "main.py": python('re.sub("double", "float", text)') };
  expect(await outcome(files, ["double2=float2"])).toEqual({ rules: [], verdict: "checked", gaps: [] });
});

test.each([
  ["another word", { "main.py": python('text.replace("REAL", "double")') }],
  ["a word that becomes no type", { "main.py": python('text + re.sub("double", "d", name)') }],
  ["a script that the host does not import", { "main.py": python("text"), "tool.py": helper }],
])("replacing %s does not", async (_, files) => {
  expect(await outcome(files)).toMatchObject({ rules: ["buffer-element"], verdict: "checked" });
});

test("a struct of that type is not checked", async () => {
  const workspace = await openWorkspace({
    "k.cl": "typedef struct { double mass; int id; } Body;\n__kernel void k(__global Body *b) { b[1].mass = 0; }",
    "main.cpp": `struct Body { float mass; int id; };
void build(cl_program p) { std::string text = load("k.cl"); boost::replace_all(text, "double", "float");
  clBuildProgram(p, 0, 0, "", 0, 0); }`,
  });
  expect(workspace.findings()).toMatchObject([{ rule: "not-checked", struct: "Body" }]);
});

test.each([
  ['text.replace("int", name)', "uint", []],
  ['text.replace("float4", "double4")', "float4", []],
  ['text.replace("int", name)', "long", ["kernel-arg"]],
  ['text.replace("int size", name)', "int", ["kernel-arg"]],
])("after %s a short for a %s gives %j", async (source, type, rules) => {
  const files = {
    "k.cl": `__kernel void halve(${type} n) {}`,
    "main.py": python(source).replace("None, points", "None, np.int16(1)"),
  };
  expect(await outcome(files)).toMatchObject({ rules, verdict: rules.length > 0 ? "checked" : "partly" });
});
