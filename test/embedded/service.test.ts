import { describe, expect, test } from "vitest";
import { inRealFile, textAt } from "../../server/src/base/source";
import { edited, fixed, loudRules, offered } from "../support/fixes";
import { isAboutCode, openWorkspace, root } from "../support/workspace";

const lines = [
  "__constant float3 axes[] = { (float3)(1, 0, 0), (float3)(0, 1, 0) };",
  "__kernel void turn(__global float *out) {",
  "  out[0] = length(axes[get_global_id(0)]);",
  "}",
];
const quoted = lines.map((line) => `"${line}\\n"`);

test.each([
  ["a.cpp", `const char *source = R"(\n${lines.join("\n")}\n)";`],
  ["a.c", `const char *source =\r\n  ${quoted.join("\r\n  ")};`],
  ["a.cpp", `#include "code.h"\nconst char *source = CODE(\n${lines.join("\n")}\n);`],
  ["A.java", `class A { String source =\n  ${quoted.join(" +\n  ")}; }`],
  ["A.java", `class A { String source = """\n  ${lines.join("\n  ")}\n  """; }`],
  ["a.py", `source = """\n${lines.join("\n")}\n"""`],
  ["a.py", `source = f"""\n${lines.join("\n").replace(/[{}]/g, "$&$&")}\n"""`],
])("a kernel's fault is found and fixed inside %s: %j", async (name, text) => {
  const files = { [name]: text };
  const { finding, fixes } = await offered(files);
  expect([finding.rule, textAt(inRealFile(finding.place))]).toEqual(["vec3-table", "axes"]);
  const after = edited(files, fixes[0].edits);
  expect(after[name]).toContain("axes[get_global_id(0)].xyz");
  expect(await loudRules(after)).toEqual([]);
});

describe("a struct in a string", () => {
  const main = (macro) => `typedef struct { float mass; float at[4]; } Body;
void build() {
  const char *types = ${macro}(typedef struct { float mass; float4 at; } Body;);
  const char *code = ${macro}(__kernel void step(__global Body *b) { b[1].mass = 0; });
}`;

  test("is paired with the host's, and is no host struct itself", async () => {
    const { service } = await openWorkspace({ "main.cpp": main("CODE") });
    const { pairs, findings } = service.check();
    expect(pairs.map(({ host }) => host.place.start)).toEqual([main("CODE").indexOf("Body")]);
    expect(findings.filter(isAboutCode).map(({ rule, field }) => [rule, field])).toEqual([["layout-mismatch", "at"]]);
  });

  test("has a hover", async () => {
    const text = main("CODE");
    const { service } = await openWorkspace({ "main.cpp": text });
    service.check();
    const { view, field, place } = service.layoutAt(`${root}/main.cpp`, text.indexOf("at;"));
    expect([field.name, view.record.language, inRealFile(place).start]).toEqual(["at", "opencl", text.indexOf("at;")]);
  });

  test.each([
    'f"""typedef struct {{ float mass; float{n} at; }} Body; KERNEL {{ }}"""',
    '"""typedef struct { float mass; float at[%d]; } Body; KERNEL { }""" % n',
    '"""typedef struct { float mass; %s } Body; KERNEL { }""" % more',
    'Template("""typedef struct { float mass;\n% if wide:\nfloat4 at;\n% endif\n} Body; KERNEL { }""")',
    '"""#define N {n}\ntypedef struct {{ float mass; float at[N]; }} Body; KERNEL {{ }}""".format(n=n)',
  ])("with a hole has no size: %j", async (string) => {
    const source = string.replace("KERNEL", "__kernel void step(__global Body *b)");
    const { service } = await openWorkspace({
      "a.py": `import numpy as np\nBody = np.dtype([("mass", "f4"), ("at", "f4", 4)])\ns = ${source}\n`,
    });
    const findings = service.check().findings.filter(isAboutCode);
    expect(findings.map(({ rule }) => rule)).toEqual(["not-checked"]);
    expect(findings[0].message).not.toContain("hole__");
  });
});

test("a generated copy does not double its file's findings", async () => {
  const files = { "turn.cl": lines.join("\n"), "turn.h": `static const char *turn =\n${quoted.join("\n")};` };
  const { service } = await openWorkspace(files);
  expect(
    service
      .check()
      .findings.filter(isAboutCode)
      .map(({ place }) => place.source.path),
  ).toEqual([`${root}/turn.cl`]);
});

describe("BOOST_COMPUTE_ADAPT_STRUCT", () => {
  const adapted = (members, order) => ({
    "main.cpp": `#include <boost/compute.hpp>
namespace bc = boost::compute;
namespace sim { struct Tracer { ${members} }; }
BOOST_COMPUTE_ADAPT_STRUCT(sim::Tracer, tracer_t, (${order}))
`,
  });

  test("declares a twin with the members in the macro's order", async () => {
    expect(await loudRules(adapted("float x; int id[2];", "x, id"))).toEqual([]);
    const { finding } = await offered(adapted("float x; int id[2];", "id, x"));
    expect([finding.struct, textAt(finding.place)]).toEqual(["tracer_t", "id"]);
  });

  test("packs its vectors, and a fix realigns them", async () => {
    const files = adapted("bc::int2_ cell; bc::float4_ at; bc::float4_ speed;", "cell, at, speed");
    const { finding, fixes } = await offered(files);
    expect([finding.rule, finding.field]).toEqual(["misaligned-vector", "at"]);
    expect(await loudRules((await fixed(files, fixes[0].title)).files)).toEqual([]);
  });

  test("shows both sides in a hover", async () => {
    const files = adapted("bc::float4_ at; bc::uint_ id;", "at, id");
    const { service } = await openWorkspace(files);
    service.check();
    const { view } = service.layoutAt(`${root}/main.cpp`, files["main.cpp"].indexOf("tracer_t"));
    expect(view.layouts.map(({ side, layout }) => `${side} ${layout.size}`)).toEqual([
      "device 20",
      "host 20",
      "host 20",
      "host 20",
    ]);
  });
});
