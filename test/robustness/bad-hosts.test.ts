// The bad input of docs/limits.md, in each host language but C, and in the kernels that those hosts keep in strings.
import { describe, expect, test } from "vitest";
import { createService } from "../../server/src/engine/service";
import { diskFileSystem } from "../../server/src/platform/disk";
import { folderWith } from "../support/folder";
import { sample } from "./sample";

async function check(name: string, content: string | Uint8Array) {
  const folder = folderWith({ [name]: content, "good.cl": '__kernel void good(float x) { printf("%d", x); }' });
  const service = await createService({ folders: [folder], files: diskFileSystem, log: expect.unreachable });
  const { findings, kernels } = service.check();
  expect(findings.map(({ rule }) => rule)).toContain("printf-format");
  const gaps = findings.filter(({ rule }) => rule === "not-checked").map(({ message }) => message);
  return { gaps, kernel: kernels.find(({ name }) => name !== "good") };
}

const naming = (cause: string) => expect.stringContaining(cause);
const nested = (open: string, inside: string, close: string) => open.repeat(1000) + inside + close.repeat(1000);

// With the start of the function that makes the calls, its last call, and what opens a comment or a long string.
describe.each([
  ["tools/blur.py", "def blur", "program.blur(", '"""', "a string"],
  ["tools/Scale.java", "static void scale", "clSetKernelArg(kernel, 1", "/*", "a comment"],
  ["tools/Meters.cs", "static void Since", "Cl.SetKernelArg(kernel, 1", "/*", "a comment"],
  ["tools/Meters.cs", "static void Since", "Cl.SetKernelArg(kernel, 1", '"""', "a string"],
  ["tools/fade.rs", "unsafe fn fade", "kernel.set_arg(1", "/* /* */", "a comment"],
])("%s", (name, head, call, opener, opened) => {
  const text = sample[name]!;
  const withCode = (code: string) => text.replace(call, `${code}; ${call}`);
  const withKernel = (code: string) => text.replace("__kernel", `${code} __kernel`);

  test(`${opened} that is not closed is the kernel's gap, and the file's`, async () => {
    const { gaps, kernel } = await check(name, text.replace(head, opener + head));
    expect(gaps).toContainEqual(naming(`could not be checked in full, because ${opened} is not closed`));
    expect(kernel?.gaps.map(({ reason }) => reason)).toEqual([`${opened} is not closed`]);
  });

  test("a limit in the function that makes the kernel is the kernel's gap", async () => {
    const { kernel } = await check(name, withCode(`f(${nested("(", "1", ")")})`));
    expect(kernel?.gaps.map(({ cause }) => cause)).toEqual(["limit"]);
  });

  test("a closed comment may end the file", async () => {
    const { gaps, kernel } = await check(name, text + (name.endsWith(".py") ? '""" a """' : "/* a */"));
    expect([gaps, kernel?.status]).toEqual([[naming("`good`")], "checked"]);
  });

  test.each<[string, () => string | Uint8Array]>([
    ["is binary", () => "\0".repeat(100) + text],
    ["UTF-16 without a byte-order mark", () => Buffer.from(text, "utf16le")],
    ["2,000,000 characters to parse", () => text + "\n".repeat(3_000_000)],
    ["200,000 tokens in a file", () => withCode("f(x);".repeat(41_000) + "f(x)")],
    ["400 levels of nested or chained code", () => withCode(`f(${nested("(", "1", ")")})`)],
    ["100 nested declarations", () => withKernel(nested("struct {", "int a;", "} a;"))],
    ["256 nested parentheses", () => withKernel(`struct S { int a[${nested("(", "1", ")")}]; };`)],
  ])("names the cause: %s", async (cause, content) => {
    expect((await check(name, content())).gaps).toContainEqual(naming(cause));
  });
});

test.each([
  ["tools/blur.py", "np.float32)]", "np.float32, (-1,))]", "a size is negative: -1"],
  ["tools/blur.py", "np.float32)]", "np.float32, (1 // 0,))]", "the length `1 // 0` is not known"],
  ["tools/blur.py", "np.float32)]", "np.float32, (4000000000, 4000000000))]", "larger than the limit"],
  ["tools/blur.py", "np.float32)]", "Pixel)]", "the type `Pixel` is not known"],
  ["tools/blur.py", "float level;", "float level[1 / 0];", "For the kernel, a constant divides by zero"],
  ["tools/fade.rs", "1 + 2", "1 - 2", "a size is negative: -1"],
  ["tools/fade.rs", "1 + 2", "1 << 128", "the length of an array is not known"],
  ["tools/fade.rs", "1 + 2", "(1 << 100) * (1 << 100) + 3", "the length of an array is not known"],
  ["tools/fade.rs", "1 + 2", "1 / 0", "the length of an array is not known"],
  ["tools/fade.rs", "1 + 2", "4000000000 * 4000000", "larger than the limit"],
  ["tools/fade.rs", "glow[2]", "glow[-1]", "For the kernel, a size is negative: -1"],
  ["tools/Meters.cs", "public int Meter", "fixed int Meter[-1]", "a negative length"],
  ["tools/Meters.cs", "public int Meter", "fixed int Meter[4000000000000]", "larger than the limit"],
  ["tools/Meters.cs", "public int Meter", "Reading Meter", "`Reading` contains itself"],
])("in %s, a struct with %s as %s is not checked", async (name, good, bad, cause) => {
  const { gaps, kernel } = await check(name, sample[name]!.replace(good, bad));
  expect(gaps).toContainEqual(naming(cause));
  expect(kernel?.status).toBe("partly");
});

test.each([
  ["tools/blur.py", "from constructor import *\n"],
  ["tools/blur.py", "from blur import *\nfrom blur import a as b, b as a\nclass A(B): pass\nclass B(A): pass\n"],
  ["tools/fade.rs", "macro_rules! m { ($x:constructor) => {}; }\nm!(a);\n"],
  ["tools/Scale.java", "class A extends B {} class B extends A {}\n"],
  ["tools/Meters.cs", "class A : B { const int N = N + 1; } class B : A {}\n"],
])("%s is still checked with %j at its end", async (name, code) => {
  expect((await check(name, `${sample[name]}\n${code}`)).kernel?.status).toBe("checked");
});

test.each([
  ["tools/blur.py", "program.blur(", "class C#(C@): pass", "C6000().f(); "],
  ["tools/Scale.java", "clSetKernelArg(kernel, 1", "class C# extends C@ {}", "new C6000().f(); "],
  ["tools/Meters.cs", "Cl.SetKernelArg(kernel, 1", "class C# : C@ {}", "new C6000().f(); "],
])("%s names the limit on a class's bases", async (name, call, declaration, use) => {
  const classes = Array.from({ length: 6000 }, (_, at) => declaration.replace("#", `${at + 1}`).replace("@", `${at}`));
  const { gaps } = await check(name, [sample[name]!.replace(call, use + call), ...classes].join("\n"));
  expect(gaps).toContainEqual(naming("1,000 bases of a class"));
});
