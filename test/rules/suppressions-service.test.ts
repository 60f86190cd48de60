import { expect, test } from "vitest";
import { isAboutCode, openWorkspace } from "../support/workspace";

const files = {
  "ray.cl": `typedef struct
{
    float length;
    float3 origin;
} Ray;
kernel void trace(global Ray *rays) { rays[get_global_id(0)].length = 0; }`,
  "ray.hpp": `struct Ray {
    float length;
    float origin[3];
};`,
};

async function rulesWith(file: keyof typeof files, line: number, edit: (line: string) => string) {
  const lines = files[file].split("\n").map((text, index) => (index + 1 === line ? edit(text) : text));
  const { findings } = await openWorkspace({ ...files, [file]: lines.join("\n") });
  return findings().map(({ rule }) => rule);
}

const comment = "// opencl-layout-ignore layout-mismatch: converted on upload";

test.each([
  ["ray.cl", 1],
  ["ray.cl", 4],
  ["ray.cl", 5],
  ["ray.hpp", 1],
  ["ray.hpp", 3],
] as const)("a comment on or above %s:%i silences the pair", async (file, line) => {
  expect(await rulesWith(file, line, (text) => `${text} ${comment}`)).toEqual([]);
  expect(await rulesWith(file, line, (text) => `${comment}\n${text}`)).toEqual([]);
});

test("a comment on another member does not", async () => {
  const rules = await rulesWith("ray.cl", 3, (text) => `${text} ${comment}`);
  expect(rules.sort()).toEqual(["layout-mismatch", "unused-suppression"]);
});

const literal = "kernel void fill(global float4 *out) {\n  float4 v = (1, 2, 3, 4);\n  out[0] = v;\n}";

test.each([
  ["a.cl", literal],
  ["raw.cpp", `const char *source = R"(\n${literal})";`],
  ["joined.c", `const char *source =\n${literal.replace(/.+/g, '"$&\\n"')};`],
  ["macro.cpp", `#define TEXT(...) #__VA_ARGS__\nconst char *source = TEXT(\n${literal});`],
  ["triple.py", `source = """\n${literal}"""`],
  ["joined.py", `source = (\n${literal.replace(/.+/g, '"$&\\n"')})`],
  ["Block.java", `class Block { String source = """\n${literal}"""; }`],
])("the quick fix works in %s, and is taken out again once it is unused", async (name, text) => {
  const { service, findings, apply, texts, write } = await openWorkspace({ [name]: text });
  expect(findings()).toMatchObject([{ rule: "vector-initializer" }]);
  await apply(service.suppressionFor(service.check().findings.filter(isAboutCode)[0])!);
  expect(findings()).toEqual([]);

  const mend = (code: string) => code.replace("= (1", "= (float4)(1");
  await write(name, mend(texts[name]));
  expect(findings()).toMatchObject([{ rule: "unused-suppression" }]);
  await apply(service.fixesFor(service.check().findings.filter(isAboutCode)[0])[0]);
  expect(texts[name]).toBe(mend(text));
});

test.each([
  ["/* note // opencl-layout-ignore vec3-table */ int a;", "/* note */ int a;"],
  ["int /* opencl-layout-ignore vec3-table */a;", "int a;"],
  ["#define NOTHING \\\n// opencl-layout-ignore vec3-table\nint a;", "#define NOTHING \\\n\nint a;"],
])("removing an unused comment from %j leaves the code as it was", async (before, after) => {
  const kernel = "\nkernel void k(void) { }";
  const { service, apply, texts } = await openWorkspace({ "a.cl": before + kernel });
  await apply(service.fixesFor(service.check().findings.filter(isAboutCode)[0])[0]);
  expect(texts["a.cl"]).toBe(after + kernel);
});

test("no comment is offered for a mistake in the config", async () => {
  const { service } = await openWorkspace({ "opencl-layout.json": '{ "hots": [] }' });
  const [finding] = service.check().findings.filter(isAboutCode);
  expect([finding.rule, service.suppressionFor(finding)]).toEqual(["invalid-config", undefined]);
});
