// Severity follows what the kernels do with a struct.
import { describe, expect, test } from "vitest";
import { faultKeyOf } from "../../server/src/model/finding";
import { openWorkspace } from "../support/workspace";

async function summary(files: Record<string, string>, rule: string) {
  const found = (await openWorkspace(files)).findings().filter((finding) => finding.rule === rule);
  return found.map(({ severity, field }) => `${severity} ${field}`);
}

const twins = (device: string, host: string, body: string) => ({
  "k.cl": `typedef struct { ${device} } Item;\n__kernel void k(__global Item *items, __global float *out) { ${body} }`,
  "item.h": `typedef struct { ${host} } Item;`,
});

test.each([
  ["__global char *label; float size;", "char *label; float size;", "*out = items->size;", "info label"],
  ["__global char *label; float size;", "char *label; float size;", "*out = items->label[0];", "warning label"],
  [
    "__global char *label; float size;",
    "char *label; float size;",
    "\n#ifdef NAMES\n*out = *items->label;\n#endif\n",
    "warning label",
  ],
  [
    "__global char *label; float size;",
    "char *label; float size;",
    "*out = *(__global float *)items;",
    "warning label",
  ],
  ["ulong owner; float size;", "void *owner; float size;", "*out = items->size;", "info owner"],
  ["ulong hidden; float size;", "void *owner; float size;", "*out = items->size;", "info owner"],
  ["ulong hidden; float size;", "void *owner; float size;", "*out = items->hidden;", "warning owner"],
  ["uint flags; float size;", "unsigned on : 1, hot : 1; float size;", "*out = items->size;", "info on"],
  ["uint flags; float size;", "unsigned on : 1, hot : 1; float size;", "*out = items->flags;", "warning on"],
])("{%s} against {%s}, with `%s`: %s", async (device, host, body, expected) => {
  expect(await summary(twins(device, host, body), "nonportable-field")).toEqual([expected]);
});

test.each([
  ["*out = as_float(items->a);", "int a; float b;", "info a"],
  ["*out = as_float(items->a) + items->a;", "int a; float b;", "error a"],
  ["*out = as_float(items->a) + items->b;", "int a; int b;", "error b"],
])("a float that the kernel takes as bits in `%s`, of {%s}: %s", async (body, device, expected) => {
  expect(await summary(twins(device, "float a; float b;", body), "field-mismatch")).toEqual([expected]);
});

describe("a packed struct", () => {
  const tail = "typedef struct __attribute__((packed)) { float4 v; float w; } P;";
  const shifted = "typedef struct __attribute__((packed)) { float w; float4 v; } P;";

  test.each([
    [tail, "__global P *p", "*out = p->v + p[0].v;", ["info v"]],
    [tail, "__global P *p", "*out = p[get_global_id(0)].v;", ["warning v"]],
    [tail, "__global P *p", "p++; *out = p->v;", ["warning v"]],
    [
      `${tail} float4 second(__global P *p) { return (p + 1)->v; }`,
      "__global P *p",
      "*out = second(p);",
      ["warning v"],
    ],
    [
      `${tail} typedef struct { float n; P inner; } Outer;`,
      "__global Outer *p",
      "*out = p->inner.v;",
      ["info v", "warning inner"],
    ],
    [shifted, "__global P *p", "*out = p->v;", ["warning v"]],
    [shifted, "P p", "*out = p.v;", ["warning v"]],
    [shifted, "__global char *bytes", "*out = ((__global P *)bytes)->v;", ["warning v"]],
    [shifted, "int n", "P p; p.v = n; *out = p.v;", ["info v"]],
    [shifted, "int n", "P p; float4 *v = &p.v; *out = *v;", ["warning v"]],
  ])("%s taken as %s in `%s`", async (types, parameter, body, expected) => {
    const text = `${types}\n__kernel void k(${parameter}, __global float4 *out) { ${body} }`;
    expect(await summary({ "k.cl": text }, "misaligned-vector")).toEqual(expected);
  });

  test("in a header is as bad as in its worst program", async () => {
    const program = (index: number) => `#include "p.h"\n__kernel void k${index}(__global P *p) { p[${index}].v = 0; }`;
    expect(await summary({ "p.h": tail, "a.cl": program(0), "b.cl": program(1) }, "misaligned-vector")).toEqual([
      "warning v",
    ]);
  });
});

test("the copies of one faulty struct share a fault key, and other faults do not", async () => {
  const copy = (n: number) =>
    `typedef struct { int id; long stamp; } Entry;\n__kernel void k${n}(__global Entry *e) { printf("%f", e[1].id); e[1].stamp = 0; }`;
  const { service } = await openWorkspace({
    "a.cl": copy(0),
    "b.cl": copy(1),
    "entry.h": "typedef struct { int id; int stamp; } Entry;",
  });
  const keys = (rule: string) =>
    service
      .check()
      .findings.filter((finding) => finding.rule === rule)
      .map(faultKeyOf);
  expect([keys("layout-mismatch").length, new Set(keys("layout-mismatch")).size]).toEqual([2, 1]);
  expect(new Set(keys("printf-format")).size).toBe(2);
});

describe("a last array that is shorter on the host", () => {
  const sum = "float sum(__global float *p, int n) { float s = 0; while (n--) s += p[n]; return s; }\n";
  const found = (body: string) => {
    const files = twins("int used; float taps[32];", "int used; float taps[8]; int extra;", body);
    return summary({ ...files, "k.cl": sum + files["k.cl"] }, "layout-mismatch");
  };

  test.each([
    "*out = sum(items->taps, items->used);",
    "for (int i = 0; i < items->used; i++) *out += items->taps[i];",
    "int n = items->used; for (int i = 0; i < n; i++) *out += items->taps[i];",
    "*out = sum(items->taps, items->used);\n#ifdef MEAN\n*out /= items->used;\n#endif\n",
  ])("is an info where the struct counts it: %s", async (body) => {
    expect(await found(body)).toEqual(["info taps"]);
  });

  test.each([
    "*out = sum(items->taps, 32);",
    "*out = items->taps[20];",
    "for (int r = 0; r < items->used; r++) for (int i = 0; i < 32; i++) *out += items->taps[i];",
    "*out = sum(items[1].taps, items[1].used);",
    "Item copy = *items; *out = sum(items->taps, items->used) + copy.taps[20];",
    "*out = sum(items->taps, items->used) + ((__global float *)items)[20];",
    "*out = sum(items->taps, items->used);\n#ifdef LAST\n*out = items->taps[31];\n#endif\n",
  ])("is an error otherwise: %s", async (body) => {
    expect(await found(body)).toEqual(["error taps"]);
  });
});

describe("a host's bit-field", () => {
  const [device, host] = ["uint flags; float size;", "unsigned on : 1, hot : 1; float size;"];

  test.each([
    ["*out = items->size;", "info on"],
    ["*out = items->flags;", "warning on"],
    ["*out = *(__global float *)items;", "warning on"],
  ])("follows what a branch that is off does: %s", async (line, expected) => {
    const files = twins(device, host, `\n#ifdef MORE\n${line}\n#endif\n`);
    expect(await summary(files, "nonportable-field")).toEqual([expected]);
  });

  test.each([
    ["size", "info on"],
    ["flags", "warning on"],
  ])("is followed in a header that very many programs include, of which one reads %s", async (member, expected) => {
    const others = Array.from({ length: 70 }, (_, n) => [`p${n}.cl`, `#include "all.clh"\n__kernel void p${n}() { }`]);
    const files = {
      ...Object.fromEntries(others),
      "all.clh": `typedef struct { ${device} } Item;`,
      "k.cl": `#include "all.clh"\n__kernel void k(__global Item *item, __global float *out) { *out = item->${member}; }`,
      "item.h": `typedef struct { ${host} } Item;`,
    };
    expect(await summary(files, "nonportable-field")).toEqual([expected]);
  });
});
