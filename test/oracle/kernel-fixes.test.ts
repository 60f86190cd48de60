import { describe, expect, test } from "vitest";
import { fixCases, programOf } from "../kernel/fix-cases";
import { findingsIn, kernel } from "../kernel/support";
import { compileErrors } from "../support/clang";
import { edited, fixed, loudRules, offered } from "../support/fixes";
import { runOnPocl } from "../support/pocl";
import { deviceExpressions, deviceProgram } from "../syntax/device-expressions";

const errorsIn = (source: string) => compileErrors({ files: { "k.cl": source }, root: "k.cl", target: "opencl64" });

function run(source: string) {
  const out = new Float32Array(32);
  const printed = runOnPocl({ source, buffers: [out, Float32Array.from(out.keys())], workItems: 2 });
  return { out: [...out], printed };
}

test.each(fixCases)("$title in $body compiles and gives the intended values", async (fixCase) => {
  const source = (await fixed({ "k.cl": programOf(fixCase) }, fixCase.title, undefined, fixCase.rule)).files["k.cl"];
  expect(errorsIn(source)).toEqual([]);
  const { out, printed } = run(source);
  expect(typeof fixCase.gives === "string" ? printed : out.slice(0, fixCase.gives.length)).toEqual(fixCase.gives);
});

describe("after a fix to a struct, the kernel reads what the host lays out", () => {
  test("promoting a member", async () => {
    const files = {
      "k.cl": kernel(
        "__global const Ray *rays = (__global const Ray *)in; vstore3(rays[i].from + rays[i].to, i, out);",
        "typedef struct { float3 from; float3 to; } Ray;\n__kernel void shares(__global Ray *rays) { rays[1].to = 0; }",
      ),
      "ray.h": "typedef struct { float from[3]; float to[3]; } Ray;",
    };
    const after = (await fixed(files, "Promote float3 to float4")).files;
    expect(errorsIn(after["k.cl"])).toEqual([]);
    expect(after["ray.h"]).toMatch(/from\[4\].*to\[4\]/s);
    expect(run(after["k.cl"]).out.slice(0, 6)).toEqual([4, 6, 8, 20, 22, 24]);
  });

  test("realigning a packed vector, by each fix on offer", async () => {
    const files = {
      "k.cl": kernel(
        "__global Probe *probes = (__global Probe *)(out + 8); probes[i].reading = vload4(i, in); damp(&probes[i].reading);" +
          "vstore4(probes[i].reading, i, out);",
        "typedef struct __attribute__((packed)) { int2 cell; float4 reading; } Probe;\n" +
          "__attribute__((noinline)) void damp(__global float4 *value) { *value *= 2; }",
      ),
    };
    const fixes = (await offered(files)).fixes.filter(({ title }) => !/ignore|suppress/i.test(title));
    expect(fixes).not.toEqual([]);
    for (const { edits } of fixes) {
      const after = edited(files, edits);
      expect([errorsIn(after["k.cl"]), await loudRules(after)]).toEqual([[], []]);
      expect(run(after["k.cl"]).out.slice(0, 8)).toEqual([0, 2, 4, 6, 8, 10, 12, 14]);
    }
  });
});

test("a message shows the values that PoCL gives the unfixed kernel", () => {
  const source = kernel(
    "float2 a[2] = {1, 2, 3, 4}, b = (5, 6); vstore4((float4)(a[0], a[1]), 0, out); vstore2(b, 2, out);",
  );
  const shown = findingsIn(source).flatMap(({ message }) => [
    ...message.split("because")[0].matchAll(/\((\d), (\d)\)/g),
  ]);
  expect(shown.flatMap(([, x, y]) => [Number(x), Number(y)])).toEqual(run(source).out.slice(0, 6));
});

test("clang gives each expression the type that the frontend's tests expect", () => {
  const assertions = deviceExpressions.map(
    ([expression, type], index) =>
      `_Static_assert(_Generic((${expression}), ${type}: 1, default: 0), "expression ${index}");`,
  );
  expect(errorsIn(deviceProgram.replace("@", () => assertions.join("\n")))).toEqual([]);
});
