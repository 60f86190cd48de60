// `decode` gives what a compiled host wrote, and what a kernel on PoCL reads in the same bytes.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cliJson } from "../cli/run";
import { folderWith } from "../support/folder";
import { runOnPocl } from "../support/pocl";

const struct = (members: string) => `
typedef struct { short id; float weight; } Step;
typedef struct {
    char tag; ${members} Step history[3];
    union { float real; uint whole; } either;
    int flag : 3; unsigned level : 11;
} Body;
`;
// The host's `position` is three floats, so all that follows it is misread.
const device = struct("float3 position; ushort gloss; long serial; double time; uchar8 mask;");
const host = struct("float position[3]; cl_half gloss; cl_long serial; double time; cl_uchar8 mask;");

const shared = [
  "tag",
  "serial",
  "time",
  "history[0].id",
  "history[2].id",
  "history[2].weight",
  "either.real",
  "either.whole",
  "flag",
  "level",
];
const onDevice = [...shared, "position.x", "position.z", "mask.s0", "mask.s7", "gloss"];
const onHost = [...shared, "position[0]", "position[2]"];

const writer = `#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include "body.h"
Body bodies[4];
int main(void) {
    for (unsigned i = 0; i < sizeof bodies; i++) ((unsigned char *)bodies)[i] = (unsigned char)(i * 37 + i / 7);
    for (int i = 0; i < 4; i++) {
        Body *b = &bodies[i];
        b->tag = -i; b->position[0] = 0.1f * i; b->gloss = 0x3e00; b->serial = -((cl_long)1 << 60) - i;
        b->history[2].weight = 1e20f * i; b->flag = -i; b->level = 2000 + i;
        ${onHost.map((path) => `printf("%.17g ", (double)b->${path});`).join(" ")}
    }
    FILE *file = fopen("dump", "wb");
    return fwrite(bodies, sizeof bodies, 1, file) != 1 || fclose(file);
}`;

type Entry = { target: string; values: Record<string, number | string> };

/** As doubles. A float is printed with few digits, so it is rounded back. */
function valuesOn(entries: Entry[], target: string, paths: string[]) {
  const asDouble = (path: string, value: number) => (/position|weight|real/.test(path) ? Math.fround(value) : value);
  const own = entries.filter((entry) => entry.target === target);
  return own.flatMap(({ values }) => paths.map((path) => asDouble(path, Number(values[path]))));
}

function writtenDump(kernel: string) {
  const cwd = folderWith({ "body.cl": kernel, "body.h": host, "writer.c": writer });
  execFileSync("gcc", ["-g", "writer.c", "-o", "writer"], { cwd });
  return { cwd, printed: execFileSync("./writer", { cwd, encoding: "utf8" }).trim().split(" ").map(Number) };
}

test("both sides' values", async () => {
  const reads = onDevice.map((path) => (path === "gloss" ? "vload_half(0, (__global half *)&b->gloss)" : `b->${path}`));
  // OpenCL C has no bit-fields, so the kernel takes them out of their word.
  const body = reads
    .map((read) => `*out++ = ${read};`)
    .join(" ")
    .replace("b->flag", "(int)(b->bits << 29) >> 29")
    .replace("b->level", "b->bits >> 3 & 2047");
  const kernel = `__kernel void k(__global Body *all, __global double *out) {
    __global Body *b = all + get_global_id(0); out += get_global_id(0) * ${onDevice.length}; ${body} }`;
  const { cwd, printed } = writtenDump(device.replace("ushort gloss", "half gloss") + kernel);
  const { elements, notes } = await cliJson(cwd, "decode dump --struct Body --host linux-x64");
  expect(valuesOn(elements, "linux-x64", onHost)).toEqual(printed);
  expect(elements[1].values).toMatchObject({ gloss: 1.5, serial: String(-(2n ** 60n)) });
  expect(notes.join()).toMatch(/exactly 4 elements of \d+ bytes for linux-x64, but 3 elements/);

  const read = new Float64Array(3 * onDevice.length);
  const source = device.replace(/int flag.*;/, "uint bits;") + kernel;
  runOnPocl({ source, buffers: [readFileSync(`${cwd}/dump`), read], workItems: 3 });
  expect(valuesOn(elements, "opencl64", onDevice)).toEqual([...read]);
});

test("each tool's hex gives what the binary gives", async () => {
  const { cwd } = writtenDump(`${device}__kernel void k(__global Body *all) {}`);
  const bytes = readFileSync(`${cwd}/dump`).fill(0, 80, 200);
  writeFileSync(`${cwd}/dump`, bytes);
  writeFileSync(`${cwd}/data.c`, `unsigned char data[] = { ${bytes.join()} }; int main(void) { return 0; }`);
  execFileSync("gcc", ["-g", "data.c", "-o", "data"], { cwd });
  const expected = await cliJson(cwd, "decode dump --struct Body");
  const commands = [
    ...["", "-a", "-e", "-g1 -u", "-g4 -c12", "-p"].map((flags) => `xxd ${flags} dump`),
    ...["hexdump -C dump", "hexdump dump", "od -Ax -tx1z dump"],
    ...["b", "h", "w", "g"].map((unit, log) => `gdb -nx -batch -ex 'x/${bytes.length >> log}x${unit} data' data`),
  ];
  for (const command of commands) {
    execFileSync("sh", ["-c", `${command} > hex`], { cwd });
    expect(await cliJson(cwd, "decode hex --hex --struct Body"), command).toEqual(expected);
  }
});
