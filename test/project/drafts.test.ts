import fc from "fast-check";
import { afterEach, expect, it, vi } from "vitest";

import { anchorKey, inheritAnchors, isIntactIn, placeIn } from "../../server/src/base/anchors";
import { c } from "../../server/src/languages/c";
import { isSameCode } from "../../server/src/languages/parsing/scanner";
import { python } from "../../server/src/languages/python";
import { Scheduler } from "../../server/src/trace";
import { effort, seed } from "../robustness/edits";
import { describeFinding, openWorkspace, pathOf } from "../support/workspace";

afterEach(() => vi.restoreAllMocks());

/** Each slot of the program, with its right text first. */
const slots = {
  wrapperSize: ["sizeof value", "sizeof(char)"],
  name: ['"blur"', '"blurr"', '"scale"'],
  comment: ["", "/* A longer\n   remark. */"],
  radius: ["set(blur, 1, 3);", "", "set(blur, 2, 3);", "double r = 3; clSetKernelArg(blur, 1, sizeof r, &r);"],
  factor: ["float f = 2;", "short f = 2;", "float f = ;"],
  header: ["", "// About this file.\n\n"],
};
type Choice = Record<keyof typeof slots, number>;
const right: Choice = { wrapperSize: 0, name: 0, comment: 0, radius: 0, factor: 0, header: 0 };

function program(choice: Choice) {
  const slot = (name: keyof Choice) => slots[name][choice[name]];
  return {
    "k.cl": `__kernel void blur(__global float *all, int radius) { all[radius] = 0; }
__kernel void scale(__global float *all, float by, int count) { all[count] *= by; }
typedef struct { float gap; float3 from; } Ray;
__kernel void cast(__global Ray *rays) { rays[1].gap = rays[0].from.x; }`,
    "main.c": `${slot("header")}#include <CL/cl.h>
static void set(cl_kernel k, int index, int value) { clSetKernelArg(k, index, ${slot("wrapperSize")}, &value); }
static cl_kernel blur;
static cl_mem image;
void start(cl_context c, cl_program p) {
  ${slot("comment")}
  image = clCreateBuffer(c, 0, 64 * sizeof(float), 0, 0);
  blur = clCreateKernel(p, ${slot("name")}, 0);
}
void run_blur(cl_command_queue q, size_t n) {
  clSetKernelArg(blur, 0, sizeof image, &image);
  ${slot("radius")}
  clEnqueueNDRangeKernel(q, blur, 1, 0, &n, 0, 0, 0, 0);
}
void run_scale(cl_program p) {
  cl_kernel k = clCreateKernel(p, "scale", 0);
  ${slot("factor")}
  clSetKernelArg(k, 0, sizeof image, &image);
  clSetKernelArg(k, 1, sizeof f, &f);
  set(k, 2, 1);
  clSetKernelArg(k, 5, sizeof f, &f); // opencl-layout-ignore kernel-arg
}
typedef struct { float gap, from[3]; } Ray;
void print(void) { puts("done"); }\n`,
  };
}

/** A draft leaves the infos on unchecked kernels as they were. */
const faults = (findings) =>
  findings
    .filter(({ rule }) => rule !== "not-checked")
    .map((finding) => ({ ...describeFinding(finding), related: finding.related.map(({ place }) => place.start) }));

async function editor(isCostly = true, files: Record<string, string> = program(right)) {
  vi.spyOn(Scheduler.prototype, "isCostly", "get").mockReturnValue(isCostly);
  const { service } = await openWorkspace(files);
  service.report();
  return {
    settle: () => faults(service.report().findings),
    async draft(text: string, name = "main.c") {
      await service.setOpenText(pathOf(name), text);
      const traces = vi.spyOn(Scheduler.prototype, "trace").mockClear();
      const [{ draft }] = service.scan();
      expect(traces).not.toHaveBeenCalled();
      return draft && faults(draft);
    },
  };
}

async function cold(choice: Choice) {
  return faults((await openWorkspace(program(choice))).service.report().findings);
}

it("shows a fault in a wrapper, and its end, without a new trace", async () => {
  const { draft, settle } = await editor();
  const [before, choice] = [settle(), { ...right, wrapperSize: 1 }];
  const during = await draft(program(choice)["main.c"]);
  expect(during).toEqual(await cold(choice));
  expect([before, during].map((findings) => findings.map(({ rule }) => rule))).toEqual([
    ["layout-mismatch"],
    ["layout-mismatch", "kernel-arg"],
  ]);
  expect(await draft(program(right)["main.c"])).toEqual(before);
});

it("drafts and settles on what a cold start finds, after any edits to comments and traced functions", async () => {
  const edit = fc.record({ slot: fc.constantFrom(...Object.keys(slots)), pick: fc.nat(), settles: fc.boolean() });
  const property = fc.asyncProperty(fc.noBias(fc.array(edit, { minLength: 3, maxLength: 6 })), async (edits) => {
    const [{ draft, settle }, choice] = [await editor(), { ...right }];
    for (const { slot, pick, settles } of edits) {
      const { length } = slots[slot];
      choice[slot] = (choice[slot] + 1 + (pick % (length - 1))) % length;
      const [drafted, expected] = [await draft(program(choice)["main.c"]), await cold(choice)];
      expect(drafted).toEqual(expected);
      if (settles) expect(settle()).toEqual(expected);
    }
  });
  await fc.assert(property, { seed, numRuns: 4 * effort });
});

it("moves the findings after an edit to a comment, and judges no call", async () => {
  const [{ draft }, choice] = [await editor(), { ...right, header: 1, comment: 1 }];
  const expected = await cold(choice);
  const resume = vi.spyOn(Scheduler.prototype, "resume");
  await draft(program({ ...right, header: 1 })["main.c"]);
  expect(await draft(program(choice)["main.c"])).toEqual(expected);
  expect([expected.length, resume.mock.calls.length]).toEqual([1, 0]);
});

it("hides a finding as soon as a comment suppresses it", async () => {
  const { draft, settle } = await editor();
  const [{ rule }] = settle();
  expect(await draft(program(right)["main.c"].replace("} Ray;", `} Ray; // opencl-layout-ignore ${rule}`))).toEqual([]);
});

it("gives no draft when a formatter has changed the text around a finding", async () => {
  const formatted = `\n${program(right)["main.c"]}\n`;
  expect(await (await editor()).draft(formatted)).toBeUndefined();
});

it("keeps the last draft's findings on calls through an edit to a declaration", async () => {
  const { draft } = await editor();
  const text = program({ ...right, wrapperSize: 1 })["main.c"];
  await draft(text);
  const drafted = await draft(text.replace("float gap, from[3];", "float gap; cl_float3 from;"));
  expect(drafted.map(({ rule }) => rule)).toContain("kernel-arg");
});

/** Only the binding pairs these two. */
const boundOnly = {
  "k.cl": `typedef struct { int id; float4 tint; } Brush;
__kernel void paint(__global float4 *out, Brush brush) { out[brush.id] = brush.tint; }`,
  "style.h": "typedef struct { int number, unused[3]; float rgba[4]; } Style;\n",
  "main.c": `#include <CL/cl.h>
#include "style.h"
void run(cl_program p, cl_mem out, Style style) {
  cl_kernel k = clCreateKernel(p, "paint", 0);
  clSetKernelArg(k, 0, sizeof out, &out);
  clSetKernelArg(k, 1, sizeof style, &style);
}`,
};

it("compares an edited host struct with the twin that it was bound to, without a new trace", async () => {
  const { draft, settle } = await editor(true, boundOnly);
  expect(settle()).toEqual([]);
  const text = `\n${boundOnly["style.h"]}`;
  await draft(text, "style.h");
  const drafted = await draft(text.replace(", unused[3]", ""), "style.h");
  expect(drafted.map(({ rule }) => rule)).toEqual(["layout-mismatch"]);
  expect(settle()).toEqual(drafted);
});

it("gives no draft once a bound struct is renamed", async () => {
  const { draft } = await editor(true, boundOnly);
  expect(await draft(boundOnly["style.h"].replace("Style", "Look"), "style.h")).toBeUndefined();
});

it("judges the calls against an edited kernel that the host includes as a string", async () => {
  const kernel = 'R"(__kernel void fill(__global int *out, int value) { out[0] = value; })"';
  const { draft, settle } = await editor(true, {
    "fill.cl": kernel,
    "main.cpp": `#include <CL/cl.h>
const char *source =
#include "fill.cl"
;
void run(cl_program p, cl_mem out, int value) {
  cl_kernel k = clCreateKernel(p, "fill", 0);
  clSetKernelArg(k, 0, sizeof out, &out);
  clSetKernelArg(k, 1, sizeof value, &value);
}`,
  });
  const drafted = await draft(kernel.replace("int value", "long value"), "fill.cl");
  expect(drafted.map(({ rule }) => rule)).toEqual(["kernel-arg"]);
  expect(settle()).toEqual(drafted);
});

it("gives no draft after an edit that leaves the trace standing", async () => {
  const text = program(right)["k.cl"].replace("all[radius] = 0", "all[radius] = 1");
  expect(await (await editor()).draft(text, "k.cl")).toBeUndefined();
});

it("shows the faults of an edited kernel before it lists the verdicts of a thousand others", async () => {
  const others = Array.from({ length: 1000 }, (_, index) => `__kernel void idle${index}(int count) {}`).join("\n");
  const { draft, settle } = await editor(false, { ...program(right), "others.cl": others });
  const text = program(right)["k.cl"].replace("int radius", "long radius").replace("float3 from", "float from[3]");
  const drafted = await draft(text.replace("from.x", "from[0]"), "k.cl");
  expect(drafted.map(({ rule }) => rule)).toEqual(["kernel-arg"]);
  expect(settle()).toEqual(drafted);
});

it.each([
  [c, "int a; // one\n\nint  b;", "int a;\nint b; /* two */", true],
  [c, "a + +b", "a ++b", false],
  [c, "#define A 1\nint b;", "#define A 1 int b;", false],
  [c, 'puts("a b")', 'puts("a  b")', false],
  [python, "if a:\n  b()\n  c()  # one", "if a:\n  b()\n\n  c()", true],
  [python, "if a:\n  b()\n  c()", "if a:\n  b()\nc()", false],
])("tells an edit to code from one to comments and spaces (%#)", ({ lexicon }, before, after, isSame) => {
  expect(isSameCode(before, after, lexicon)).toBe(isSame);
});

it("gives no draft where a new trace is quick", async () => {
  expect(await (await editor(false)).draft(program({ ...right, comment: 1 })["main.c"])).toBeUndefined();
});

it("keeps a character's anchor through any edits, and gives it to no other", () => {
  const edit = fc.record({ at: fc.nat(), removed: fc.nat(3), added: fc.nat(3) });
  const property = fc.property(fc.array(edit, { maxLength: 8 }), (edits) => {
    // No character occurs twice, so the text tells where each has gone.
    let typed = 0x100;
    const fresh = (length: number) => Array.from({ length }, () => String.fromCharCode(typed++)).join("");
    const versions = [{ path: "/a.c", text: fresh(12) }];
    for (const { at, removed, added } of edits) {
      const before = versions.at(-1);
      const start = at % (before.text.length + 1);
      versions.push({
        ...before,
        text: before.text.slice(0, start) + fresh(added) + before.text.slice(start + removed),
      });
      inheritAnchors(before, versions.at(-1));
    }
    const [last, keys] = [versions.at(-1), new Map()];
    for (const source of versions) {
      for (const [start, character] of [...source.text].entries()) {
        const [place, three] = [1, 3].map((length) => ({
          source,
          start,
          end: Math.min(start + length, source.text.length),
        }));
        expect(placeIn(last, place)?.start ?? -1).toBe(last.text.indexOf(character));
        expect(isIntactIn(last, three)).toBe(last.text.includes(source.text.slice(start, three.end)));
        expect(keys.get(anchorKey(place)) ?? character).toBe(character);
        keys.set(anchorKey(place), character);
      }
    }
    expect(keys.size).toBe(typed - 0x100);
  });
  fc.assert(property, { seed, numRuns: 20 * effort });
});
