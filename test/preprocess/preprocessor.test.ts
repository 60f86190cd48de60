import { describe, expect, it } from "vitest";
import { textAt } from "../../server/src/base/source";
import { expanded, preprocess } from "../support/preprocess";

describe("macros", () => {
  it.each([
    ["object-like", "#define N 4\nN", "4"],
    ["a name without a call", "#define F(x) x\nF + F(1)", "F + 1"],
    ["a space before the parenthesis", "#define F (x)\nF(1)", "( x ) ( 1 )"],
    ["self-reference", "#define A A + B\n#define B A\nA", "A + A"],
    ["a call completed by later text", "#define F(x) [x]\n#define G F\nG(1)", "[ 1 ]"],
    ["commas in parentheses", "#define F(a, b) b a\nF((1, 2), 3)", "3 ( 1 , 2 )"],
    ["stringifying", '#define S(x) #x\nS( a  +\n"b\\n" )', '"a + \\"b\\\\n\\""'],
    ["stringifying after expansion", "#define S(x) #x\n#define X(x) S(x)\n#define N 4\nS(N) X(N)", '"N" "4"'],
    ["pasting", "#define C(a, b) a##b\n#define float4 F\nC(float, 4) C(, x) C(y, ) C(<, <)", "F x y <<"],
    ["variadic", "#define F(a, ...) a: __VA_ARGS__\nF(1, 2, 3) F(4)", "1 : 2 , 3 4 :"],
    ["named variadic", "#define F(rest...) (rest)\nF(1, 2)", "( 1 , 2 )"],
    ["GNU's comma", "#define F(a, ...) f(a, ##__VA_ARGS__)\nF(1) F(1, 2)", "f ( 1 ) f ( 1 , 2 )"],
    ["__VA_OPT__", "#define F(a, ...) a __VA_OPT__(+ __VA_ARGS__)\nF(1) F(1, 2)", "1 1 + 2"],
    ["a stringified __VA_OPT__", "#define F(a, ...) #__VA_OPT__(a + a)\nF(1) F(1, 2)", '"" "1 + 1"'],
    ["continued lines", "#define LO\\\nNG 1 + \\\r\n 2\nLONG", "1 + 2"],
    ["push_macro", '#define N 1\n#pragma push_macro("N")\n#undef N\nN\n#pragma pop_macro("N")\nN', "N 1"],
    ["__LINE__ and __COUNTER__", "\n__LINE__ __COUNTER__ __COUNTER__", "2 0 1"],
  ])("%s", (_, text, wanted) => {
    expect(expanded(text)).toBe(wanted);
  });
});

describe("conditionals", () => {
  it.each([
    ["defined(A) && !defined B", true],
    ["A + 1 == 3 ? 1 : 0", true],
    ["UNDEFINED", false],
    ["defined(AT_LEAST) && AT_LEAST(1)", false],
    ["__has_warning(all)", false],
    ["-1 < 0u", false],
    ["1 || 1 / 0", true],
    ["0xFFFFFFFF + 1 > 0", true],
    ["'a' == 97 and not 0", true],
    ["(1 << 62) / 4 == 1 << 60", true],
    ['__has_include("there.h") && !__has_include("absent.h")', true],
    ["'\\377' < 0", true],
    ["(1 ? -1 : 1u / 0) > 0", true],
    ["1 +", false],
  ])("#if %s", (condition, isTrue) => {
    expect(expanded(`#define A 2\n#if ${condition}\nyes\n#else\nno\n#endif`, { "there.h": "" })).toBe(
      isTrue ? "yes" : "no",
    );
  });

  it("takes one branch, and passes over prose, comments and nested conditionals", () => {
    const text = "#if 0\nit's /*\n#endif\n*/\n#if 1\na\n#else\nb\n#endif\n#elif 1\nc\n#elif 1\nd\n#else\ne\n#endif\nf";
    expect(expanded(text)).toBe("c f");
  });
});

describe("includes and pragmas", () => {
  it("follows a computed include, and #pragma once", () => {
    const text = '#define S(x) #x\n#define H(x) S(x)\n#define DIR lib\n#include H(DIR/a.h)\n#include "lib/a.h"';
    expect(expanded(text, { "lib/a.h": "#pragma once\nonce" })).toBe("once");
  });

  it("keeps the packing of each brace", () => {
    const text =
      '#define P 2\n{\n#pragma pack(push, outer, 1)\n{ _Pragma("pack(push, 8)") {\n#pragma pack(pop, outer)\n{ __pragma(pack(P)) {\n#pragma pack()\n{';
    expect(preprocess(text).map((token) => token.pack)).toEqual([undefined, 1, 8, undefined, 2, undefined]);
  });
});

it("maps arguments to where they are written, and a macro's own text to its call", () => {
  const tokens = preprocess("#define MEMBER(name) float name;\n  MEMBER(speed)");
  expect(tokens.map((token) => [token.text, textAt(token), token.fromMacro])).toEqual([
    ["float", "MEMBER(speed)", true],
    ["speed", "speed", false],
    [";", "MEMBER(speed)", true],
  ]);
});
