import { describe, expect, test } from "vitest";
import { afterFix, expectAlarm, inC, inCloo, inCpp, inJocl, inOpenCl3, inPython, kernel } from "./support";

const rule = "value-mismatch";
const macros = "#define MATTE 0\n#define GLASS 1\n#define METAL 2\n";
const kinds = "typedef enum { MATTE, GLASS, METAL, KIND_COUNT } Kind;";

describe("in a member", () => {
  const shading = (top: string, type: string, body: string) =>
    kernel("__global Finish *all", body, `${top}\ntypedef struct { ${type} kind; float gloss; } Finish;`);
  const host = (top: string, type: string, code = "") =>
    inCpp(code, `${top}\nstruct Finish { ${type} kind; float gloss; };`);
  const isGlass = "if (all[i].kind == GLASS) all[i].gloss = 1;";
  const swapped = "enum Kind { MATTE, METAL, GLASS };";

  test.each([
    [kinds, "Kind", "Kind k = all[i].kind; all[i].gloss = k == GLASS;", host(swapped, "Kind")],
    [macros, "int", isGlass, host("enum class Kind : int { MATTE = 1, GLASS };", "Kind")],
    [macros, "int", "switch (all[i].kind) { case GLASS: all[i].gloss = 1; }", host(swapped, "Kind")],
    [
      macros,
      "int",
      "all[i].gloss = all[i].kind & GLASS;",
      host("#define GLASS (1 << 1)", "int", "Finish f; f.kind |= GLASS;"),
    ],
    [kinds, "Kind", isGlass, host(swapped, "int", "Finish f{ .kind = (int)Kind::GLASS };")],
    [
      macros,
      "int",
      isGlass,
      inPython(
        "all = np.zeros(n, Finish)\nall[0]['kind'] = GLASS",
        "GLASS = 2\nFinish = np.dtype([('kind', 'i4'), ('gloss', 'f4')])",
      ),
    ],
    [
      kinds,
      "Kind",
      isGlass,
      inCloo(
        "k.SetMemoryArgument(0, new ComputeBuffer<Finish>(ctx, 0, n));",
        `${swapped} struct Finish { public Kind kind; public float gloss; }`,
      ),
    ],
    [
      macros,
      "int",
      isGlass,
      inOpenCl3(
        "let first = Finish { kind: GLASS, gloss: 0.0 };",
        "const GLASS: i32 = 2;\n#[repr(C)]\nstruct Finish { kind: i32, gloss: f32 }",
      ),
    ],
    [
      kinds,
      "Kind",
      isGlass,
      inOpenCl3(
        "",
        "#[repr(i32)]\nenum Kind { MATTE, METAL, GLASS }\n#[repr(C)]\nstruct Finish { kind: Kind, gloss: f32 }",
      ),
    ],
  ])("is found and fixed, case %#", async (top, type, body, files) => {
    expect(await afterFix({ ...shading(top, type, body), ...files }, rule, "unsafe")).toMatch(
      /GLASS (= )?2\b[^]*__kernel/,
    );
  });

  test.each([
    ["the same values", isGlass, host("enum Kind { GLASS = 0x1, MATTE = 0, METAL = 2u };", "Kind")],
    ["names that the kernel does not use", "all[i].gloss = all[i].kind == MATTE;", host(swapped, "Kind")],
    ["a count", "all[i].gloss = KIND_COUNT;", host("enum Kind { MATTE, GLASS, METAL, PREVIEW, KIND_COUNT };", "Kind")],
    ["a conditional list", isGlass, host("enum Kind { MATTE,\n#ifdef X\nWOOD,\n#endif\nGLASS };", "Kind")],
    ["a macro in the list", isGlass, host("#define FIRST A, B\nenum Kind { X = -2, FIRST, GLASS };", "Kind")],
    ["a value that is translated", isGlass, host(swapped, "int", "Finish f; f.kind = GLASS - 1;")],
    ["a function that translates", isGlass, host(swapped, "int", "Finish f; f.kind = toDevice(GLASS);")],
    ["a table that translates", isGlass, host(swapped, "int", "Finish f; f.kind = codes[GLASS];")],
    ["a default", isGlass, host("#ifndef GLASS\n#define GLASS 2\n#endif", "int", "Finish f; f.kind = GLASS;")],
    [
      "a struct that stays on the host",
      isGlass,
      host(`${swapped} struct Edited { Kind kind; };`, "int", "Edited e; Finish f; e.kind = GLASS; f.kind = 1;"),
    ],
  ])("is silent on %s", (_, body, files) => expectAlarm({ ...shading(kinds, "Kind", body), ...files }));

  test("names what the value is taken for", () =>
    expectAlarm({ ...shading(kinds, "Kind", isGlass), ...host(swapped, "Kind") }, rule, "`GLASS` for `METAL`"));
});

describe("in an argument", () => {
  const testing = kernel("int kind, __global float *out", "*out = kind == GLASS;", macros);
  const inJava = (value: string, top: string) =>
    inJocl(`clSetKernelArg(k, 0, Sizeof.cl_int, Pointer.to(new int[] { ${value} }));`, top);

  test.each([
    inC("int chosen = GLASS; SET(0, chosen);", "#define GLASS 2"),
    inCpp("k.setArg(0, load());", "enum Kind { GLASS = 2 }; Kind load();"),
    inPython("p.step.set_arg(0, np.int32(GLASS))", "GLASS: int = 2"),
    inJava("GLASS", "static final int GLASS = 2;"),
    inCloo("k.SetValueArgument(0, GLASS);", "const int GLASS = 2;"),
    inCloo("k.SetValueArgument(0, (int)Kind.GLASS);", "enum Kind { GLASS = 2 }"),
    inOpenCl3("k.set_arg(0, &GLASS)?;", "const GLASS: i32 = 2;"),
  ])("the host's value is fixed, case %#", async (files) => {
    expect(await afterFix({ ...testing, ...files }, rule, "unsafe", 1)).toMatch(/__kernel[^]*GLASS\W+((int|i32) = )?1/);
  });

  test("an ordinal counts", () =>
    expectAlarm({ ...testing, ...inJava("Kind.GLASS.ordinal()", "enum Kind { MATTE, METAL, GLASS }") }, rule));

  test("a buffer of enums counts", () => {
    const code = "std::vector<Kind> v(n); k.setArg(0, cl::Buffer(v.begin(), v.end(), false));";
    const device = kernel("__global int *kinds", "kinds[i] = kinds[i] == GLASS;", macros);
    return expectAlarm({ ...device, ...inCpp(code, "enum Kind { GLASS };") }, rule);
  });

  test.each([
    inC("int chosen = GLASS - 1; SET(0, chosen);", "#define GLASS 2"),
    inC("int chosen = 2, other = GLASS; SET(0, chosen);", "#define GLASS 2"),
    inJava("Kind.GLASS.code", "enum Kind { GLASS(1); final int code; Kind(int c) { code = c; } }"),
  ])("is silent where another value is sent, case %#", (files) => expectAlarm({ ...testing, ...files }));
});
