import fc from "fast-check";
import { afterEach, expect, it, vi } from "vitest";

import { anchorKey, inheritAnchors, isIntactIn, placeIn } from "../../server/src/base/anchors";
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
};
type Choice = Record<keyof typeof slots, number>;
const right: Choice = { wrapperSize: 0, name: 0, comment: 0, radius: 0, factor: 0 };

function program(choice: Choice) {
  const slot = (name: keyof Choice) => slots[name][choice[name]];
  return {
    "k.cl": `__kernel void blur(__global float *all, int radius) { all[radius] = 0; }
__kernel void scale(__global float *all, float by, int count) { all[count] *= by; }
typedef struct { float gap; float3 from; } Ray;
__kernel void cast(__global Ray *rays) { rays[1].gap = rays[0].from.x; }`,
    "main.c": `#include <CL/cl.h>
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

async function editor(isCostly = true) {
  vi.spyOn(Scheduler.prototype, "isCostly", "get").mockReturnValue(isCostly);
  const { service } = await openWorkspace(program(right));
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

it("drafts and settles on what a cold start finds, after any edits inside traced functions", async () => {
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

it.each([
  ["a declaration", "main.c", "static cl_mem image", "static int image"],
  ["a function that was not traced", "main.c", '"done"', '"over"'],
  ["a kernel", "k.cl", "int radius", "long radius"],
])("gives no draft after an edit to %s", async (_, name, old, text) => {
  expect(await (await editor()).draft(program(right)[name].replace(old, text), name)).toBeUndefined();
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
