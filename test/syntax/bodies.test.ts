import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { initializerOf, pointedAt } from "../../server/src/languages/c/body";
import type { CLanguage } from "../../server/src/languages/c/unit";
import { startTreeSitter } from "../../server/src/languages/parsing/tree-sitter";
import { describeType } from "../../server/src/model/describe";
import { textAt } from "../../server/src/base/source";
import { lastFunction, nodesOf, sketch, unitOf } from "./support";

beforeAll(startTreeSitter);

const statementsOf = (text: string, language: CLanguage) =>
  lastFunction(text, language).body.statements.map(sketch).join("; ");

describe("statements", () => {
  const inKernel = (body: string) => statementsOf(`typedef int T; void f(int a, int b) { ${body} }`, "opencl");
  test.each([
    ["T * p;", "declare p()"],
    ["a * b;", "*(a, b)"],
    ["(T)-1;", "cast(-(1))"],
    ["(a)-1;", "-(group(a), 1)"],
    ["(g(a)) & b;", "&(group(call(g, a)), b)"],
    ["sizeof(T) * a;", "*(sizeof(), a)"],
    ["(Missing)a;", "cast(a)"],
    ["__local volatile float4 t[4] __attribute__((aligned(16))), (*q)[2] = 0;", "declare t(); declare q(0)"],
    ["int new = 1, class = new;", "declare new(1); declare class(new)"],
    ["{ int T; (T)-1; }", "block(declare T(), -(group(T), 1))"],
    ["for (a = 0, b = 1; a < b; a++) continue;", "loop(group(=(a, 0), =(b, 1)), <(a, b), ++(a), continue())"],
    ["do a--; while (a);", "loop(a, --(a))"],
    ["if (a) return; else if (b) goto end; end: ;", "if(a, return(), if(b, goto())); label()"],
    [
      "switch (a) { case 1 ... 3: b = 1; break; default: b = 2; }",
      "branches(a, block(=(b, 1), break()), block(=(b, 2)))",
    ],
    ["struct S { int n; } s = {.n = a};", "declare s(list(a))"],
    ['g("a" "b", "%" PRIu64);', "call(g, ab, other())"],
    ['a = ({ b; }); __asm__("" : "=r"(a));', "=(a, other()); other()"],
    ["FOR_EACH(a) { b++; }", "call(FOR_EACH, a); block(++(b))"],
  ])("%s", (body, tree) => expect(inKernel(body)).toBe(tree));

  const onHost = (body: string) => statementsOf(`struct P { int n; }; void f(int a, int b) { ${body} }`, "c++");
  test.each([
    ["Missing m(a, b), n{a}, o();", "declare m(construct(a, b)); declare n(list(a)); declare o()"],
    ["int c(a);", "declare c(a)"],
    ["k.template set<std::vector<int>>(0, {a, b});", "call(.set(k), 0, list(a, b))"],
    ["std::cout << a << ::b;", "<<(<<(std::cout, a), ::b)"],
    ["if (auto c = g()) delete[] c;", "block(declare c(call(g)), if(other(), delete(c)))"],
    ["if (int c = a; c > b) throw c;", "block(declare c(a), if(>(c, b), throw(c)))"],
    ["for (auto [k, v] : m) a = k;", "loop(declare k(), declare v(), m, =(a, k))"],
    ["try { g(); } catch (const cl::Error &e) { h(e); }", "block(block(call(g)), branches(block(call(h, e))))"],
    ["auto l = [&](int c) -> int { return c; };", "declare l(lambda(block(return(c))))"],
    ["g(P{1}, P(), new P);", "call(g, construct(1), construct(), construct())"],
    ["g(std::forward<T>(args)...);", "call(g, ...(call(std::forward, args)))"],
    ["(g(a++, args), ...);", "group(...(call(g, ++(a), args)))"],
    ["a and not b;", "&&(a, !(b))"],
    ["using Q = P; (Q *)&a;", "cast(&(a))"],
  ])("C++: %s", (body, tree) => expect(onHost(body)).toBe(tree));

  test("member initialisers come first", () => {
    const text = 'struct A : B { cl::Kernel k; int n; A(int m) : B(m), k(p, "x"), n{m} { g(); } };';
    expect(statementsOf(text, "c++")).toBe("call(B, m); =(k, construct(p, x)); =(n, list(m)); call(g)");
  });

  test("a half-typed statement spares its neighbours", () => {
    expect(inKernel("a = 1; b = a + ; a = 2;")).toMatch(/^=\(a, 1\); .*other.*; =\(a, 2\)$/);
  });
});

test("one object stands for a variable and all its uses", () => {
  const { parameters, body } = lastFunction("void f(int p) { auto a = p; a = a + p; }", "c++");
  const variables = nodesOf(body).flatMap((node) =>
    node.kind === "name" || node.kind === "declare" ? node.variable! : [],
  );
  expect([...new Set([...parameters, ...variables])].map(({ name }) => name)).toEqual(["p", "a"]);
});

test("a macro's argument keeps its place, and what the macro adds cannot be edited", () => {
  const { body } = lastFunction("#define ADD(x, y) x + y\nvoid f(int a) { ADD(a * 2, a); }", "opencl");
  const places = nodesOf(body).flatMap((node) => (node.kind === "binary" ? node.place : []));
  expect(places.map((place) => place.fromMacro)).toEqual([true, false]);
  expect(textAt(places[1]!)).toBe("a * 2");
});

describe("initialisers", () => {
  function valueOf(text: string, language: CLanguage) {
    const unit = unitOf(text, language);
    return initializerOf(unit, unit.parts.flatMap((part) => part.variables).at(-1)!)!;
  }

  test("each item of a list knows what it initialises", () => {
    const list = valueOf(
      "struct S { float2 a; int b[2]; }; __constant struct S s[2] = {{1, 2}, 3, 4, 5, 6};",
      "opencl",
    );
    const slots = nodesOf(list).flatMap((node) => (node.kind === "list" ? node.items.map(({ slot }) => slot) : []));
    expect(slots.map((slot) => (typeof slot === "object" ? `${slot.path} ${describeType(slot.type)}` : slot))).toEqual([
      "[0] S",
      "[1].a float2",
      "[1].b[0] int",
      "[1].b[1] int",
      "excess",
      ".a float2",
      ".b[0] int",
    ]);
  });

  test("parentheses after a name construct, and after = they group", () => {
    expect(sketch(valueOf("std::vector<int> v(1 + a, 2);", "c++"))).toBe("construct(+(1, a), 2)");
    expect(sketch(valueOf("int v = (1, 2);", "c++"))).toBe("group(1, 2)");
  });
});

describe("deep nesting is left unread", () => {
  test.each([
    ["parentheses", `a = ${"(".repeat(50_000)}a${")".repeat(50_000)};`],
    ["blocks", `${"{".repeat(20_000)}a;${"}".repeat(20_000)}`],
    ["calls", `${"g(".repeat(20_000)}a${")".repeat(20_000)};`],
    ["sums", `a = a${" + a".repeat(20_000)};`],
    ["else if", `${"if (a) a; else ".repeat(5_000)}a;`],
  ])("%s", (_, body) => {
    const { statements } = lastFunction(`void f(int a) { ${body} a = 7; }`, "opencl").body;
    expect(nodesOf(statements[0]!).some((node) => node.kind === "other" && node.mentions.includes("a"))).toBe(true);
    expect(sketch(statements.at(-1)!)).toBe("=(a, 7)");
  });
});

test("any run of tokens gives a tree whose places lie in the text", () => {
  const words =
    '( ) [ ] { } ; , . -> :: : = * & < > >> ... ? a T int auto struct new case if for typedef using sizeof catch 1 "s"';
  const body = fc.array(fc.constantFrom(...words.split(" ")), { maxLength: 25, size: "max" });
  const property = fc.property(body, fc.constantFrom<CLanguage>("opencl", "c++"), (tokens, language) => {
    const text = `typedef float T; void f(int a) { ${tokens.join(" ")} }`;
    for (const { place } of nodesOf(lastFunction(text, language).body)) {
      expect(0 <= place.start && place.start <= place.end && place.end <= text.length).toBe(true);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 600 });
});

test.each([
  ["Ray *rays", "Ray"],
  ["origin.x", "Ray.origin"],
  ["Ray copy", "Ray"],
  ["Ray);", "Ray"],
  ["depth = 2", "Ray.depth"],
  ["Ray first", "Ray"],
  ["depth = 3", "Ray.depth"],
  ["copy.depth", undefined],
])("pointing at `%s` finds %s", (spot, expected) => {
  const text = `typedef struct { float3 origin; int depth; } Ray;
    __constant Ray first = {.depth = 3};
    void f(Ray *rays) { Ray copy = {.depth = 2}; copy.depth += rays->origin.x + sizeof(Ray); }`;
  const unit = unitOf(text, "opencl");
  const found = pointedAt(unit, unit.root, text.indexOf(spot) + 1);
  expect(found && [found.record.name, found.field?.name].filter(Boolean).join(".")).toBe(expected);
});
