// Constants that do not fit 32 bits, and codes that are spelled with either sign.
import { expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";

test.each([
  ["0x100000000", "0x200000000", ["value-mismatch"]],
  ["0x100000000", "0x100000000", []],
  ["-1", "0xFFFFFFFF", []],
])("%s in the kernel and %s on the host", async (device, host, rules) => {
  const { alarms, pairs } = await openWorkspace({
    "k.cl": `#define HIDDEN ${device}
typedef struct { ulong flags; } Shape;
__kernel void k(__global Shape *all) { if (all->flags & HIDDEN) all[1] = all[0]; }`,
    "main.c": `#include <CL/cl.h>
#define HIDDEN ${host}
typedef struct { cl_ulong flags; } Shape;
void hide(Shape *shape) { shape->flags |= HIDDEN; }`,
  });
  expect([pairs().length, alarms().map(({ rule }) => rule)]).toEqual([1, rules]);
});
