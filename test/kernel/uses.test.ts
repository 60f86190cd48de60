import { beforeAll, describe, expect, test } from "vitest";
import { placeKey } from "../../server/src/base/source";
import { codeOf, kernelIn, memberUseIn, parameterUseIn } from "../../server/src/facts/kernel-code/kernel-uses";
import { readUnit } from "../../server/src/languages/c/standalone";
import { startTreeSitter } from "../../server/src/languages/parsing/tree-sitter";

beforeAll(startTreeSitter);

const struct = "typedef struct { int n; float v[4]; float x, y; __global int *link; } S;";
const unitOf = (parameter: string, body: string, before: string) => {
  const text = `${struct}\n${before}\n__kernel void k(${parameter}, __global float *out) {\nint i = get_global_id(0);\n${body}\n}`;
  return readUnit({ "/k.cl": text }, "/k.cl", "opencl", "opencl64");
};

describe("a parameter's uses", () => {
  const ints = "__global int *p";
  const structs = "__global S *p";
  test.each([
    [ints, "(void)p;", "", ""],
    [ints, "if (p && p != 0) out[0] = sizeof(*p);", "", "named"],
    [ints, "out[i] = p[0] + *p;", "", "asDeclared named read"],
    [ints, "p[i] = 1;", "", "asDeclared indexed named write"],
    [ints, "*p += 1;", "", "asDeclared named read write"],
    [ints, "__global int *q = i ? p + 1 : p; *q = 0;", "", "asDeclared indexed named write"],
    [ints, "atomic_inc(&p[0]);", "", "asDeclared named read write"],
    [ints, "atomic_cmpxchg(p, 0, 1);", "", "asDeclared bits named read write"],
    [ints, "vstore4((int4)(0), i, p);", "", "asDeclared indexed named write"],
    [ints, "__local int t[4]; async_work_group_copy(t, p, 4, 0);", "", "asDeclared indexed named read"],
    [ints, "set(p);", "void set(__global int *q) { q[0] = 1; }", "asDeclared named write"],
    [
      ints,
      "*at(p, i) = 1;",
      "__global int *at(__global int *q, int n) { return q + n; }",
      "asDeclared indexed named write",
    ],
    [ints, "f(p);", "void f(__global int *q) { if (*q) f(q); }", "asDeclared named read"],
    [ints, "out[i] = as_float(p[i]);", "", "bits indexed named read"],
    [ints, "int w = *p; out[i] = decode(w);", "float decode(int b) { return as_float(b); }", "bits named read"],
    [ints, "out[i] = as_float(*p & 7);", "", "asDeclared bits named read"],
    [ints, "*p = as_int(out[0]);", "", "bits named write"],
    [ints, "out[0] = *(__global float *)p;", "", "cast named read whole"],
    [ints, "out[0] = *(__global const int *)p;", "", "asDeclared named read"],
    [ints, "elsewhere(p);", "", "gap named"],
    [ints, "S s; s.link = p;", "", "gap indexed named"],
    [ints, "#ifdef TRACE\np[i] = 0;\n#endif", "", "gap"],
    [ints, "{ int p = 0; out[p] = 1; } // p[i]", "", ""],
    ["int p", "out[0] = as_float(p);", "", "bits named read"],
    ["int p", "out[0] = as_float(p); out[1] = p;", "", "asDeclared bits named read"],
    [structs, "out[0] = p->v[i];", "", "asDeclared named read uncounted"],
    [structs, "p[i].v[0] = 1;", "", "asDeclared indexed named uncounted write"],
    [structs, "out[0] = vload2(0, &p->x).y;", "", "asDeclared cast named read"],
    [structs, "p->link[i] = 1;", "", "asDeclared named read"],
  ])("%s in %s", (parameter, body, before, expected) => {
    const use = parameterUseIn(kernelIn(codeOf(unitOf(parameter, body, before)), "k"), 0);
    const kinds = Object.entries({ ...use, exchanges: undefined }).flatMap(([kind, found]) =>
      found && !kind.startsWith("sure") ? [kind] : [],
    );
    expect(kinds.sort().join(" ")).toBe(expected);
  });

  test("a kernel that is not there leaves a gap", () => {
    expect(parameterUseIn(kernelIn(codeOf(unitOf(ints, "", "")), "other"), 0).gap?.cause).toBe("unread-input");
  });
});

describe("a member's use", () => {
  test.each([
    ["S copy = p[i]; p[0] = copy; out[0] = copy.x;", "", "unused"],
    ["T t; t.n = 1; out[0] = t.n;", "typedef struct { int n; } T;", "unused"],
    ["p->n = 1;", "", "written"],
    ["out[0] = as_float(p[i].n);", "", "bits"],
    ["out[0] = count(*p);", "int count(S s) { return s.n; }", "read"],
    ["out[0] = COUNT(p);", "#define COUNT(s) s->n", "read"],
    ["#ifdef TRACE\nout[0] = p->n;\n#endif", "", "read"],
    ["elsewhere(&p->n);", "", "read"],
  ])("%s", (body, before, expected) => {
    const unit = unitOf("__global S *p", body, before);
    const [field] = unit.parts.flatMap(({ records }) => records)[0].fields;
    expect(memberUseIn(unit, "n", placeKey(field.place))).toBe(expected);
  });
});
