import { describe, expect, test } from "vitest";
import { textAt } from "../../server/src/base/source";
import { openWorkspace } from "../support/workspace";
import { calls, inC, inCpp, inPython, kernel, soleFinding } from "./support";

const host = "cl_mem cells, cl_mem sums, int width, int height, float gain";
const all = calls("cells sums width height gain");
const head = (names: string) =>
  names
    .split(" ")
    .map(
      (name) => `${/cells|sums|marks/.test(name) ? "__global float *" : /gain/.test(name) ? "float " : "int "}${name}`,
    )
    .join(", ");

describe("one edit to the kernel gives one finding", () => {
  test.each([
    [
      "marks cells sums width height gain",
      "kernel-arg",
      "marks",
      "`marks` of `step` was added at index 0 and is never bound; the 5 arguments after it are one too early, so `width` goes to `sums`",
    ],
    ["cells sums width depth height gain", "kernel-arg", "depth", "`depth` of `step` was added at index 3"],
    ["cells sums width height gain depth", "unset-kernel-arg", "depth", "`depth` (index 5) is not bound"],
    [
      "cells marks sums width depth height gain",
      "kernel-arg",
      "marks",
      "`marks` and `depth` of `step` were added at indices 1 and 4",
    ],
    [
      "sums width height gain",
      "kernel-arg",
      "sums",
      "no longer has a parameter for `cells` at index 0; the 4 arguments after it are one too late",
    ],
    ["cells sums height gain", "kernel-arg", "height", "no longer has a parameter for `width` at index 2"],
    ["cells sums width height", "kernel-arg", "step", "Argument 4 is refused"],
    ["cells sums gain height width", "kernel-arg", "gain", "`gain` and `width` of `step` get each other's arguments"],
    [
      "gain cells sums width height",
      "kernel-arg",
      "gain",
      "`gain` of `step` is at index 0, but `gain` is bound at index 4",
    ],
  ])("%s", async (parameters, rule, declared, message) => {
    const { finding, workspace } = await soleFinding({ ...kernel(head(parameters)), ...inC(host, all) });
    expect(finding).toMatchObject({ rule, severity: "error", message: expect.stringContaining(message) });
    expect(textAt(finding.related[0].place)).toBe(declared);
    expect(workspace.verdicts()).toEqual({ step: "checked" });
  });

  test("a list that is two edits behind, beside one that is one behind", async () => {
    const launch = "clEnqueueNDRangeKernel(q, k, 1, NULL, &items, NULL, 0, NULL, NULL);";
    const lists = `${calls("cells left width gain sums")}\n${launch}\n${calls("cells width gain sums")}`;
    const files = { ...kernel(head("cells left top width gain sums")), ...inC(`${host}, int left`, lists) };
    expect((await openWorkspace(files)).alarms().map(({ message }) => message.split(";")[0])).toEqual([
      "`top` of `step` was added at index 2 and is never bound",
      "`left` and `top` of `step` were added at indices 1 and 2 and are never bound",
    ]);
  });

  test("where all types agree, only the launch is known to fail", async () => {
    const files = { ...kernel(head("depth width height")), ...inC(host, calls("width height")) };
    const { finding } = await soleFinding(files);
    expect(finding).toMatchObject({
      rule: "unset-kernel-arg",
      message: expect.stringContaining("`depth` of `step` was added"),
    });
  });

  test("a place that types and names leave open is not guessed", async () => {
    const files = { ...kernel("int a, int b, float gain"), ...inC(host, calls("width gain")) };
    const { finding, fixes } = await soleFinding(files);
    expect(finding.message).toContain("`a` or `b` was added to `step`");
    expect(
      fixes()
        .map(({ title }) => /for (\w+)/.exec(title)?.[1])
        .sort(),
    ).toEqual(["a", "b"]);
    const removed = await soleFinding({ ...kernel("int a, float gain"), ...inC(host, calls("width height gain")) });
    expect(removed.finding.message).toContain("`width` or `height`");
    expect(removed.fixes()).toEqual([]);
  });

  test.each([
    [["0", "1", "1", "2", "3"], "`width` is misnumbered, and so are 2 more calls"],
    [["0", "1", "3", "4", "5"], "leaves a gap in its indices"],
  ])("the indices %j", async (indices, message) => {
    const files = {
      ...kernel(head("cells sums width height gain")),
      ...inC(host, calls("cells sums width height gain", indices)),
    };
    const { finding, fixed } = await soleFinding(files);
    expect(finding.message).toContain(message);
    expect(await fixed()).toContain(all);
  });

  test("a parameter was added in front of some that depend on a switch", async () => {
    const parameters = `${head("marks cells width gain")}\n#ifdef TRACE\n, __global float *log\n#endif\n`;
    const { finding } = await soleFinding({ ...kernel(parameters), ...inC(host, calls("cells width gain")) });
    expect(finding.message).toContain("`marks` of `step` was added at index 0");
  });

  test("two swaps are two findings", async () => {
    const files = { ...kernel(head("width cells gain height")), ...inC(host, calls("cells width height gain")) };
    expect((await openWorkspace(files)).alarms().map(({ message }) => /.*? of/.exec(message)?.[0])).toEqual([
      "`width` and `cells` of",
      "`gain` and `height` of",
    ]);
  });

  test("a list that was brought up to date is left alone", async () => {
    const code = `knl = prg.step\nknl(queue, (1,), None, out, np.float32(gain))\nknl(queue, (1,), None, out, np.int32(n), np.float32(gain))`;
    const { fixed } = await soleFinding({ ...kernel("__global float *out, float gain"), ...inPython(code) });
    expect((await fixed()).match(/None, out, np.float32\(gain\)\)/g)).toHaveLength(2);
  });
});

describe("structs", () => {
  const bind = (names: string) =>
    inCpp(`cl::Kernel k(p, "step"); ${names
      .split(" ")
      .map((name, at) => `k.setArg(${at}, ${name});`)
      .join(" ")}
    q.enqueueNDRangeKernel(k, cl::NullRange, cl::NDRange(count));`);

  test.each([
    ["__global int *hits, __global Star *a, __global Beam *b", "`hits` of `step` was added"],
    ["__global Beam *b", "no longer has a parameter for `first`"],
    ["__global Beam *b, __global Star *a", "get each other's arguments"],
  ])("keep their own twins under (%s)", async (parameters, message) => {
    const { finding, workspace } = await soleFinding({ ...kernel(parameters), ...bind("first second") });
    expect(finding.message).toContain(message);
    expect(workspace.pairs().map(({ device, host }) => `${device} ${host}`)).toContain("k.cl Beam main.cpp Beam");
    expect(workspace.pairs().filter(({ device, host }) => device.slice(-4) !== host.slice(-4))).toEqual([]);
  });

  test("that are swapped in a list whose end is bound elsewhere", async () => {
    const files = inCpp(`cl::Kernel k(p, "step"); k.setArg(0, first); k.setArg(1, second); finish(k);`);
    const { finding } = await soleFinding({
      ...kernel("__global Beam *b, __global Star *first, __global float *out"),
      ...files,
    });
    expect(finding.message).toContain("get each other's arguments");
  });

  test("an untyped buffer is known by its name and by what another kernel takes it as", async () => {
    const code = `cl_kernel other = clCreateKernel(p, "other", NULL);
stars = clCreateBuffer(c, 0, 320, NULL, NULL); beams = clCreateBuffer(c, 0, 480, NULL, NULL);
clSetKernelArg(other, 0, sizeof stars, &stars); clSetKernelArg(other, 1, sizeof beams, &beams);\n${calls("stars beams")}`;
    const { "k.cl": text } = kernel("__global Beam *inBeams, __global Star *outStars");
    const workspace = await openWorkspace({
      "k.cl": `${text}__kernel void other(__global Star *stars, __global Beam *beams) {}`,
      ...inC("cl_context c, cl_mem stars, cl_mem beams", code),
    });
    expect(workspace.alarms()).toMatchObject([
      { message: expect.stringContaining("`inBeams` and `outStars` of `step`") },
    ]);
  });
});

test("a name and a buffer's `sizeof` show a swap only if both arguments gain by it", async () => {
  const alarms = async (other: string) => {
    const code = `marks = clCreateBuffer(c, 0, items * sizeof(int), NULL, NULL);
spare = clCreateBuffer(c, 0, items * ${other}, NULL, NULL);\n${calls("marks spare")}`;
    const files = {
      ...kernel("__global float *sums, __global int *marks"),
      ...inC("cl_context c, cl_mem marks, cl_mem spare", code),
    };
    return (await openWorkspace(files)).alarms().map(({ message }) => message);
  };
  expect(await alarms("sizeof(float)")).toEqual([expect.stringContaining("get each other's arguments")]);
  expect(await alarms("4")).toEqual([]);
});

describe("what no edit explains is reported as it is", () => {
  const alarms = async (parameters: string, declarations: string, code: string, launch?: string) =>
    (await openWorkspace({ ...kernel(parameters), ...inC(declarations, code, { launch }) }))
      .alarms()
      .map(({ message }) => message);

  test("two wrong types, each under its parameter's name", async () => {
    expect(await alarms("float width, int gain", host, calls("width gain"))).toEqual([
      expect.stringContaining("`width` of `step` is `float`"),
      expect.stringContaining("`gain` of `step` is `int`"),
    ]);
  });

  test("a wrong type among shifted arguments is judged against its own parameter", async () => {
    expect(
      await alarms(
        "__global float *marks, __global float *cells, long width, float gain",
        host,
        calls("cells width gain"),
      ),
    ).toEqual([
      expect.stringContaining("`width` of `step` is `long`"),
      expect.stringContaining("`marks` of `step` was added"),
    ]);
  });

  test("one wrong type in a list whose end is bound elsewhere", async () => {
    expect(await alarms("float scale, int steps", host, calls("width"), "finish(k);")).toEqual([
      expect.stringContaining("`scale` of `step` is `float`"),
    ]);
  });
});

describe("crossed names of one type", () => {
  const files = (code: string) => ({ ...kernel(head("width height")), ...inC(host, code) });

  test("are an info, with an unsafe swap", async () => {
    const { finding, fixes } = await soleFinding(files(calls("height width")));
    expect(finding).toMatchObject({ severity: "info", message: expect.stringContaining("`height` goes to `width`") });
    expect(fixes()).toMatchObject([{ title: "Swap the arguments for width and height", safety: { kind: "unsafe" } }]);
  });

  test.each([
    ["one name alone", files(calls("height height"))],
    ["a list that is also bound straight", files(`${calls("width height")}\n${calls("height width")}`)],
    [
      "two calls that take turns",
      {
        ...kernel("__global float *old, __global float *next"),
        ...inPython("old = next = out\nprg.step(queue, (1,), None, old, next)\nprg.step(queue, (1,), None, next, old)"),
      },
    ],
  ])("are not seen in %s", async (_, quiet) => {
    const workspace = await openWorkspace(quiet);
    expect([workspace.findings().filter(({ rule }) => rule === "kernel-arg"), workspace.verdicts()]).toEqual([
      [],
      { step: "checked" },
    ]);
  });
});

test("a comment on any call that the finding speaks for silences it", async () => {
  const code = `${calls("cells width")} // opencl-layout-ignore kernel-arg`;
  const workspace = await openWorkspace({ ...kernel(head("width")), ...inC(host, code) });
  expect(workspace.findings().filter(({ severity }) => severity !== "hint")).toEqual([]);
});
