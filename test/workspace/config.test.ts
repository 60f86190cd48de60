import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { positionAt } from "../../server/src/base/position";
import { textAt } from "../../server/src/base/source";
import { ruleNames } from "../../server/src/engine";
import { parseConfig } from "../../server/src/builds/config";
import { configJsonSchema } from "../../server/src/builds/config-schema";

const parse = (config: string | object, files?: string[]) => {
  const text = typeof config === "string" ? config : JSON.stringify(config);
  return parseConfig({ path: "/w/opencl-layout.json", text }, "/w", ruleNames, files);
};

test("top-level options are the kernels', and overrides add to them in order", () => {
  const { buildFor } = parse({
    defines: ["A"],
    includePaths: ["inc"],
    overrides: [
      { files: "k/*.cl", defines: ["B=2"], prelude: ["k/types.h"] },
      { side: "host", defines: ["HOST"], includePaths: ["..\\sdk"] },
    ],
  });
  expect(buildFor("/w/k/a.cl", "device")).toEqual({
    defines: ["A", "B=2"],
    includePaths: ["/w/inc"],
    prelude: ["/w/k/types.h"],
  });
  expect(buildFor("/w/b.cl", "device").defines).toEqual(["A"]);
  expect(buildFor("/w/main.c", "host")).toEqual({ defines: ["HOST"], includePaths: ["/sdk"], prelude: [] });
  expect(buildFor("/w/k/b.cl", "device")).toBe(buildFor("/w/k/a.cl", "device"));
});

test("a prelude's globs give files in order, once each", () => {
  const config = parse({ prelude: ["t/z.cl", "t/*.cl"] }, ["/w/t/z.cl", "/w/t/b.cl", "/w/t/a.cl", "/w/main.cl"]);
  expect(config.buildFor("/w/main.cl", "device").prelude).toEqual(["/w/t/z.cl", "/w/t/a.cl", "/w/t/b.cl"]);
});

test.each([
  [["vendor"], "src/vendor/a/b.h", true],
  [["vendor/"], "vendor/b.h", true],
  [["./vendor"], "src/vendor/b.h", false],
  [["vendor"], "vendored/b.h", false],
  [["*.cl"], "a/b/c.cl", true],
  [["src/*.cl"], "src/a/c.cl", false],
  [["src/**/*.{cl,h}"], "src/a/c.h", true],
  [["src\\old"], "src/old/c.h", true],
  [["vendor", "!vendor/ours"], "vendor/ours/a.h", false],
  [["vendor", "!vendor/ours"], "src/a.h", false],
  [["lib (old)"], "src/lib (old)/a.h", true],
  [["@(old|older)"], "older/a.h", true],
  [["!vendor"], "src/a.h", false],
])("exclude %j, for %s, is %s", (exclude, file, isExcluded) => {
  expect(parse({ exclude }).excludes(`/w/${file}`)).toBe(isExcluded);
});

test("a pair's file is optional", () => {
  const [pair] = parse({ pairs: [{ device: { struct: "A" }, host: { struct: "B", file: "gpu/*.h" } }] }).pairs;
  const { device, host } = pair;
  expect([device.struct, device.matchesFile("/w/any.cl")]).toEqual(["A", true]);
  expect([host.struct, host.matchesFile("/w/gpu/b.h"), host.matchesFile("/w/cpu/b.h")]).toEqual(["B", true, false]);
});

test.each([
  ['{\n"host": []}', '"host"', "`host` is not a key here. Use hosts, device,"],
  ['{"hosts": [\n"win64"]}', '"win64"', '`hosts[0]` cannot be "win64". Use linux-x64,'],
  ['{"hosts":\n[]}', "[]", "`hosts` should not be empty."],
  ['{"exclude":\n"a"}', '"a"', "`exclude` should be a list."],
  ['{"defines": [\n"-DX"]}', '"-DX"', "without -D"],
  ['{"rules": {\n"vec3": "off"}}', '"vec3"', "`rules.vec3` is not a key here. Use layout-mismatch,"],
  ['{"rules": {"vec3-table":\nfalse}}', "false", "Use error, warning, info, hint, off."],
  ['{"overrides": [{"files":\n3}]}', "3", "should be a string or a list of strings"],
  ['{"pairs": [\n{"device": {"struct": "A"}}]}', '{"device": {"struct": "A"}}', "`pairs[0].host` is missing."],
  ['{"device": "opencl32"\n"hosts": []}', '"hosts"', "not valid JSON: comma expected."],
  ["\n[1]", "[1]", "The config should be an object."],
  ["\nnull", "null", "The config should be an object."],
])("the mistake in %j is reported at its place", (text, marked, message) => {
  const { problems } = parse(text);
  expect(problems).toMatchObject([{ severity: "error", message: expect.stringContaining(message) }]);
  const { place } = problems[0];
  expect([positionAt(place.source, place.start).line, textAt(place)]).toEqual([1, marked]);
});

test("a glob that is too long to match with is a mistake", () => {
  const { problems } = parse({ exclude: ["a".repeat(70_000)] });
  expect(problems).toMatchObject([{ message: "`exclude[0]` should not be longer than 4096 characters." }]);
});

test("a mistake leaves the other keys in force", () => {
  const config = parse({ device: "opencl32", hosts: ["amiga"], typo: 1, rules: { "vec3-table": "off" } });
  expect(config).toMatchObject({ device: "opencl32", hosts: undefined, rules: { "vec3-table": "off" } });
  expect(config.problems).toHaveLength(2);
});

test.each(["", "// nothing yet\n", '{ /* why */ "$schema": "x", "hosts": ["linux-x64",], }'])("%j is sound", (text) => {
  expect(parse(text).problems).toEqual([]);
});

test("the manual's example is sound, and the manual describes each key of the schema", () => {
  const manual = readFileSync("docs/config.md", "utf8");
  const example = parse(/```jsonc\n(.*?)```/s.exec(manual)?.[1] ?? "no example");
  expect([example.problems, example.pairs.length]).toEqual([[], 1]);
  const { properties } = configJsonSchema(ruleNames) as { properties: object };
  for (const key of Object.keys(properties)) expect(manual).toContain(`\`${key}\``);
});
