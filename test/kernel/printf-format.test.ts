import { expect, test } from "vitest";
import { findingsIn, kernel, squiggles } from "./support";

const locals = "float f; long l; uchar c; float3 v; int4 m; uchar2 b; double2 d; short8 s; struct { int n; } r;";
const findings = (call: string) => findingsIn(kernel(`${locals} printf(${call});`));

test.each([
  ['"%d", f', "error", "%f"],
  ['"%8.2f", i', "error", "%8d"],
  ['"%d", v.x * 2', "error", "%f"],
  ['"%d", dot(v, v)', "error", "%f"],
  ['"%.1f", v', "error", "%.1v3hlf"],
  ['"%v4hlf", v', "error", "%v3hlf"],
  ['"%v3hlf", v.x', "error", "%f"],
  ['"%v4hlf", m', "error", "%v4hld"],
  ['"%v4ld", m', "error", "%v4hld"],
  ['"%v2hlx", b', "error", "%v2hhx"],
  ['"%v2hle", d', "error", "%v2le"],
  ['"%d", v > 0.0f', "error", "%v3hld"],
  ['"%d", "text"', "error", "%s"],
  ['"%s", i', "error", "%d"],
  ['"%c", f', "error", "%f"],
  ['"%d", r', "error", undefined],
  ['"%d %d", i', "error", undefined],
  ['"%v3f", v', "warning", "%v3hlf"],
  ['"%v5hlf", v', "warning", "%v3hlf"],
  ['"%v2c", b', "warning", "%v2hhu"],
  ['"%lf", f', "warning", "%f"],
  ['"%hld", i', "warning", "%d"],
  ['"%lld", l', "warning", "%ld"],
  ['"%zu", get_global_id(0)', "warning", "%lu"],
  ['"%d", get_global_id(0)', "warning", "%lu"],
  ['"%x", l', "warning", "%lx"],
  ['"%ld", i', "warning", "%d"],
  ['"%x", out', "warning", "%p"],
  ['"%*d %f", i, i, f', "warning", undefined],
  ['"%n", out', "warning", undefined],
  ['"%ls", "text"', "warning", "%s"],
  ['"%s", (__global char *)out', "warning", undefined],
  ['"%jd", UNKNOWN', "warning", undefined],
  ['"100%"', "warning", undefined],
])("printf(%s)", (call, severity, advice) => {
  expect(findings(call).map((found) => [found.severity, /Use `(.*?)`/.exec(found.message)?.[1]])).toEqual([
    [severity, advice],
  ]);
});

test.each([
  '"%d %u %c %hhx %hd %i", i, i, c, c, i, f < 1',
  '"%-+08.3f %e %g %a", f, 1.0, v.z, sin(f)',
  '"%ld %lu %lx", l, get_global_id(0), sizeof(v)',
  '"%v3hlf %#v4hlx %v2hhu %2.2v2lf %v8hd", v, m, b, d, s',
  '"%s %.2s %p", "a", i ? "b" : "c", out',
  '"100%% " "%d\\n", i',
  '"%d", i, f',
  '"%d %v4hlf %s", UNKNOWN, unknown(i), UNKNOWN + 1',
  "FORMAT, f",
])("is silent on printf(%s)", (call) => expect(findings(call)).toEqual([]));

test("the squiggle is under the conversion, past escapes and across strings", () => {
  expect(squiggles("printf-format", kernel('printf("\\t%% %d" " %5d\\n", i, in[0]);'))).toEqual(["%5d"]);
});

test("a format is followed through a macro and a constant", () => {
  const before = '#define LOG(format, ...) printf("log: " format, __VA_ARGS__)\n__constant char form[] = "%d";';
  expect(findingsIn(kernel('LOG("%d", in[0]); printf(form, in[0]);', before))).toHaveLength(2);
});

test("a format from the host is undefined", () => {
  expect(squiggles("printf-format", "__kernel void k(__constant char *form) { printf(form, 1); }")).toEqual(["form"]);
});

test("size_t follows the device", () => {
  const counts = ["%u", "%lu"].map(
    (form) => findingsIn(kernel(`printf("${form}", sizeof i);`), "opencl", "opencl32").length,
  );
  expect(counts).toEqual([0, 1]);
});
