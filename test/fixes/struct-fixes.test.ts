import { hazardsOf } from "../../server/src/model/finding";
import { describe, expect, test } from "vitest";
import { fixed, loudRules, offered } from "../support/fixes";
import { host, kernel, scenarios } from "./scenarios";

test.each(scenarios)("$title: $name", async ({ files, hosts, rule, title, unsafe, writes }) => {
  const { fix, files: after } = await fixed(files, title, hosts, rule);
  for (const path of Object.keys(files)) {
    if (!(path in writes)) expect(after[path]).toBe(files[path]);
    for (const text of writes[path] ?? []) expect(after[path]).toContain(text);
  }
  if (unsafe) expect(hazardsOf(fix)[0]?.reason).toContain(unsafe);
  else expect(fix.safety).toEqual({ kind: "safe" });
  expect(await loudRules(after, hosts)).toEqual([]);
});

async function titles(files: Record<string, string>) {
  const { finding, fixes } = await offered(files);
  expect(finding).toBeDefined();
  return fixes.map((fix) => fix.title);
}

describe("what is offered", () => {
  test("alignment comes first", async () => {
    const files = { "k.cl": kernel("float a; float3 v;"), "main.c": host("cl_float a; cl_float3 v;") };
    expect(await titles(files)).toEqual([
      "Align host members of S",
      "Reorder fields of S",
      "Promote float3 to float4 in S",
      "Insert padding in S",
    ]);
  });

  test("the twin that would lose nothing follows the other", async () => {
    const files = { "k.cl": kernel("int stops[4]; float fare;"), "main.c": host("int stops[6]; float fare;") };
    expect((await titles(files))[0]).toBe("Make the kernel match the host for S");
  });

  test("padding does not come ahead of adding a missing member", async () => {
    const files = { "k.cl": kernel("int a; float b; int c;"), "main.c": host("int a; int c;") };
    expect((await titles(files))[0]).toBe("Make the host match the kernel for S");
  });

  test("a member that is in use is not removed", async () => {
    const files = {
      "k.cl": kernel("int a; int c;"),
      "main.c": host("int a; float b; int c;", "void f(S *s) { s->b = 1; }"),
    };
    expect(await titles(files)).toEqual(["Make the kernel match the host for S"]);
  });

  test.each(["#define MEMBER(type, name) type name;\n", "#define MEMBER(type, name) type name\n"])(
    "members that a macro declares are left alone: %s",
    async (macro) => {
      const members = "MEMBER(cl_float, a); MEMBER(cl_float4, v);";
      expect(await titles({ "k.cl": kernel("float a; float4 v;"), "main.c": host(members, "", macro) })).toEqual([]);
    },
  );

  test("members do not cross a directive", async () => {
    const files = { "k.cl": kernel("float a;\n#if 1\nfloat4 v;\n#endif"), "main.c": host("cl_float a; cl_float4 v;") };
    expect(await titles(files)).toEqual(["Align host members of S", "Insert padding in S"]);
  });
});

test("every kernel's copy of a struct is reordered with the host's", async () => {
  const copy = kernel("float a; float4 v;");
  const files = { "one.cl": copy, "two.cl": copy.replace("run", "other"), "main.c": host("cl_float a; cl_float4 v;") };
  const { files: after } = await fixed(files, "Reorder fields");
  expect([after["one.cl"], after["two.cl"]]).toEqual(Array(2).fill(expect.stringContaining("float4 v; float a;")));
});

test("uses in a fragment that includes nothing are promoted too", async () => {
  const files = {
    "types.cl": "typedef struct { float a; float3 v; } S;\n",
    "step.cl": "__kernel void step(__global S *s, __global float *out) { out[0] = length(s[1].v); }\n",
    "main.c": host("cl_float a; cl_float3 v;"),
  };
  expect((await fixed(files, "Promote float3 to float4")).files["step.cl"]).toContain("length(s[1].v.xyz)");
});

test("a kernel in strings is edited inside them", async () => {
  const lines = kernel("float a;\nfloat3 v;", "out[0] = length(s->v);").trimEnd().split("\n");
  const source = `const char *source =\n${lines.map((line) => `  "${line}\\n"`).join("\n")};\n`;
  const { files } = await fixed({ "main.c": host("cl_float a; cl_float3 v;", source) }, "Promote float3 to float4");
  expect(files["main.c"]).toContain('"float4 v;\\n"');
  expect(files["main.c"]).toContain("length(s->v.xyz)");
});

test("the items of a list with a directive in it are not moved", async () => {
  const list = "S s = {1.0f,\n#ifdef WIDE\n2\n#else\n3\n#endif\n};";
  const files = { "k.cl": kernel("int b; float a;"), "main.c": host("float a; int b;", list) };
  const { fix, files: after } = await fixed(files, "Reorder fields");
  expect([hazardsOf(fix)[0]?.reason, after["main.c"]]).toEqual([
    expect.stringContaining("directive"),
    expect.stringContaining(list),
  ]);
});

test("no lane is added to a directive's line", async () => {
  const body = "s->v = (float3)(1, 2,\n#ifdef UP\n3\n#else\n4\n#endif\n);";
  const files = { "k.cl": kernel("float a; float3 v;", body), "main.c": host("cl_float a; cl_float3 v;") };
  const { fix, files: after } = await fixed(files, "Promote float3 to float4");
  expect([hazardsOf(fix)[0]?.reason, after["k.cl"]]).toEqual([
    expect.stringContaining("directive"),
    expect.stringContaining("#endif\n"),
  ]);
});
