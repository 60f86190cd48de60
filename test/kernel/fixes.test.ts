import { expect, test } from "vitest";
import { fixed, loudRules, offered } from "../support/fixes";
import { fixCases, programOf } from "./fix-cases";
import { kernel } from "./support";

test.each(fixCases)("$title in $body", async (fixCase) => {
  const { fix, files } = await fixed({ "k.cl": programOf(fixCase) }, fixCase.title, undefined, fixCase.rule);
  for (const stretch of fixCase.written) expect(files["k.cl"]).toContain(stretch);
  expect(fix.safety).toEqual({ kind: "safe" });
  expect(await loudRules(files)).toEqual([]);
});

test.each([
  ["a list that does not make whole vectors", kernel("float4 a[2] = {1, 2, 3, 4, 5, 6};")],
  ["a list that a macro writes", kernel("float2 a[1] = {PAIR};", "#define PAIR 1, 2")],
  ["too few lanes", kernel("float4 v = (1, 2, 3);")],
  ["a pointer that is handed on", kernel("use((__global float4 *)(out + 1));")],
  ["a store to one lane", kernel("(*(__global float4 *)(out + 1)).x = 0;")],
  ["a change in place at a moving address", kernel("((__global float4 *)(out + 1))[i++] += 1;")],
  ["a missing argument", kernel('printf("%d");')],
])("%s has no automatic fix", async (_, text) => {
  const { finding, fixes } = await offered({ "k.cl": text });
  expect(finding).toBeDefined();
  expect(fixes.map(({ title }) => title).filter((title) => /^(Write|Use) /.test(title))).toEqual([]);
});

test("a table that is declared together with a pointer is not promoted", async () => {
  const tables = "__constant float3 t[] = {{1, 2, 3}, {4, 5, 6}}, *__constant first = t;";
  expect(await offered({ "k.cl": kernel("out[i] = t[i].x;", tables) })).toMatchObject({
    finding: { rule: "vec3-table" },
    fixes: [],
  });
});

test("a bracket in a comment does not open the index", async () => {
  const text = kernel("float4 v = ((__global float4 *)(out + 1)) /* [0] is skipped */ [i];");
  expect((await fixed({ "k.cl": text }, "Use vload4")).files["k.cl"]).toContain("v = vload4(i, out + 1);");
});

test("a table is promoted in every kernel that includes it", async () => {
  const reader = kernel("out[i] = length(t[i]);", '#include "t.h"');
  const files = { "t.h": "__constant float3 t[] = {{1, 2, 3}, {4, 5, 6}};", "a.cl": reader, "b.cl": reader };
  const after = (await fixed(files, "Promote float3 to float4")).files;
  expect([after["a.cl"], after["b.cl"]]).toEqual(Array(2).fill(expect.stringContaining("t[i].xyz")));
});

test("a fix inside a host's string is escaped", async () => {
  const host = 'const char *source = "__kernel void k(float f) {\\n"\n"  printf(\\"%d\\\\n\\", f);\\n}";\n';
  expect((await fixed({ "main.c": host }, "Use %f")).files["main.c"]).toBe(host.replace("%d", "%f"));
});
