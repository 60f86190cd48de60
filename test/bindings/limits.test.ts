// A limit on following calls is named exactly when it leaves a call unchecked.
import { expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";
import { kernels } from "./kernels";

const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
const wrongCall = "clSetKernelArg(k, 0, sizeof gain, &gain);\n";
const inRun = (before, body) => ({
  "main.c": `${before}\nvoid run(cl_program p, float gain) {\ncl_kernel k = clCreateKernel(p, "ints", NULL);\n${body}}\n`,
});
const fanOut = `void f0(cl_kernel k) {}\n${lines(30, (i) => `void f${i + 1}(cl_kernel k) { f${i}(k); f${i}(k); }`)}`;
const wrapper = "void set(cl_kernel k, int index, void *value) { clSetKernelArg(k, index, 4, value); }";
const python = (code) => ({
  "main.py": `import pyopencl as cl\nimport numpy as np\nprg = cl.Program(ctx, text).build()\n${code}\nprg.ints(queue, (1,), None, np.float32(1))\n`,
});
const java = (members, code = "") => ({
  "Main.java": `import org.jocl.*;\nclass Main {\n${members}\nvoid run(cl_program p) { ${code}
    clSetKernelArg(clCreateKernel(p, "ints", null), 0, Sizeof.cl_float, Pointer.to(new float[] { 1 })); } }`,
});

async function findingsIn(files) {
  const workspace = await openWorkspace({ "k.cl": kernels, ...files });
  return workspace.findings().filter(({ file }) => file !== "k.cl");
}

test.each([
  ["400 levels of nested or chained code", python(`x = ${"[".repeat(500)}${"]".repeat(500)}`)],
  ["400 levels of nested or chained code", java("", `text${".append(1)".repeat(500)};`)],
  ["400 levels of nested or chained code", java(`${"class A { ".repeat(500)}${"}".repeat(500)}`)],
  ["200,000 tokens", python("a = b\n".repeat(70_000))],
  [
    "characters of formatted strings",
    python(`s = "kernel void f() {${" x;".repeat(20_000)}}"\n${lines(500, (i) => `s.replace("a${i}", b)`)}`),
  ],
])("names the limit: %s", async (limit, files) => {
  const message = expect.stringContaining(limit);
  expect(await findingsIn(files)).toContainEqual(expect.objectContaining({ rule: "not-checked", message }));
});

test.each([
  ["steps in the calls of one function", inRun(fanOut + wrapper, "int n; set(k, 0, &n); f30(k); set(k, 0, &gain);")],
  [
    "nested expressions, statements and calls",
    inRun(
      lines(30, (i) => `void f${i + 1}(cl_kernel k) ${"{".repeat(30)} f${i}(k); ${"}".repeat(30)}`),
      `f30(k); ${wrongCall}`,
    ),
  ],
])("a kernel's verdict names the limit on %s", async (limit, files) => {
  const workspace = await openWorkspace({ "k.cl": kernels, ...files });
  expect(workspace.verdicts().ints).not.toBe("checked");
  expect(workspace.kernelGaps().map(({ message }) => message)).toContainEqual(expect.stringContaining(limit));
});

test.each([
  ["calls that fan out", inRun(fanOut, `f30(k); ${wrongCall}`)],
  ["a Python table", python(`x = np.array([${"(1.5, -2, 0x3f),\n".repeat(60_000)}])`)],
  ["a Java table", java(`static int[] table = { ${"1, 2,\n".repeat(150_000)} };`)],
  ["a long sum of Java strings", java("", `String s = "a"${' + "a"'.repeat(2000)};`)],
  ["a long sum in Python", python(`x = a${" + a".repeat(2000)}`)],
  [
    "a dtype that doubles at each level",
    python(`T0 = "i4"\n${lines(40, (i) => `T${i + 1} = [("a", T${i}), ("b", T${i})]`)}np.dtype(T40)`),
  ],
  ["an empty list many times over", python("np.dtype([] + [] * 4000000000)")],
])("a call after %s is still checked", async (_, files) => {
  expect((await findingsIn(files)).map(({ rule }) => rule)).toEqual(["kernel-arg"]);
});

test("a file that passes a limit does not keep its user from being checked", async () => {
  const findings = await findingsIn({
    ...python("import deep\ndeep.prepare(prg)"),
    "deep.py": `def prepare(prg):\n  return ${"[".repeat(500)}${"]".repeat(500)}\n`,
  });
  expect(findings.map(({ file, rule }) => `${file} ${rule}`)).toEqual(["deep.py not-checked", "main.py kernel-arg"]);
});

test("the functions that differ on another platform are run again only up to a limit, which is named", async () => {
  const users = (count: number) => ({
    "main.c": `#include <CL/cl.h>
void put(cl_kernel k, int index, int n) {
#ifdef _WIN32
  n++;
#endif
  ${"n = n * 3 + 1; ".repeat(700)} clSetKernelArg(k, index, sizeof n, &n); }
${lines(count, (i) => `void run${i}(cl_program p) { cl_kernel k = clCreateKernel(p, "ints", 0); ${"put(k, 0, 1); ".repeat(10)} }`)}`,
  });
  const reasonsWith = async (count: number) => {
    const workspace = await openWorkspace({ "k.cl": "__kernel void ints(int count) {}", ...users(count) });
    return [...new Set(workspace.service.check().kernels[0].gaps.map(({ reason }) => reason))];
  };
  expect(await reasonsWith(1)).toEqual([]);
  expect(await reasonsWith(16)).toEqual([expect.stringContaining("differ on one platform")]);
});
