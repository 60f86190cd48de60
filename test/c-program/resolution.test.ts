import { describe, expect, it } from "vitest";
import { describeType } from "../../server/src/model/describe";
import { scalar } from "../../server/src/model/types";
import { openProgram, signatureOf, spell, spellProcedure } from "./support";

/** What `f` means when it is called with arguments of those types. */
async function chosen(declarations: string, parameters: string) {
  const { call } = await openProgram(`${declarations}\nvoid test(${parameters}) { HERE; }`);
  return call("f").map(signatureOf).join(" | ");
}

describe("overloads", () => {
  it.each([
    ["void f(int); void f(long); void f(double);", "short a", "f(int)"],
    ["void f(int); void f(double);", "float a", "f(double)"],
    ["void f(unsigned long); void f(unsigned);", "size_t a", "f(unsigned long)"],
    ["void f(bool); void f(const void *);", "int *a", "f(void *)"],
    ["void f(const std::string &); void f(int);", "const char *a", "f(std::string)"],
    ["struct A {}; struct B : A {}; struct C : B {}; void f(A &); void f(B &);", "C a", "f(B)"],
    ["void f(const cl::Memory &); void f(int);", "cl::Image2D a", "f(cl::Memory)"],
    ["struct S { S(int *); }; struct T { explicit T(int *); }; void f(S); void f(T);", "int *a", "f(S)"],
    ["struct S { operator cl_mem() const; }; void f(cl_mem); void f(float *);", "S a", "f(cl_mem)"],
    ["void f(int, int = 2); void f(int, int, int);", "int a", "f(int, int)"],
    ["void f(int); void f(float *);", "auto a", "f(int) | f(float *)"],
    ["void f(int); void f(int) {}", "int a", "f(int)"],
    ["namespace n { struct S {}; void f(S); }", "n::S a", "n::f(S)"],
  ])("%s with %s", async (declarations, parameters, expected) =>
    expect(await chosen(declarations, parameters)).toBe(expected),
  );
});

describe("function templates", () => {
  async function body(declarations: string, parameters: string) {
    const { call, procedure } = await openProgram(`${declarations}\nvoid test(${parameters}) { HERE; }`);
    return call("f")
      .map((one) => spellProcedure(procedure(one)))
      .join(" | ");
  }
  const buffer = "template <class T> struct Buffer {};";
  const byTrait = `template <class T> typename std::enable_if<std::is_pointer<T>::value>::type f(T x) { pointer(); }
    template <class T, std::enable_if_t<!std::is_pointer_v<T>, int> = 0> void f(T x) { value(); }`;

  it.each([
    ["template <class T> void f(const T &x) { g(sizeof(T)); }", "float a", "(float& x) $g(sizeof(float))"],
    ["template <class T> void f(T x) { any(); } void f(int x) { one(); }", "int a", "(int x) $one()"],
    ["template <class T> void f(T x) { any(); } void f(int x) { one(); }", "char a", "(char x) $any()"],
    [
      `${buffer} template <class T> void f(const T &x) { any(); } template <class T> void f(const Buffer<T> &x) { g<T>(); }`,
      "Buffer<char> a",
      "(Buffer<char>& x) $g<char>()",
    ],
    [
      "template <class T> void f(std::vector<T> &x) { g<T>(); }",
      "std::vector<double> a",
      "(std::vector<double>& x) $g<double>()",
    ],
    ["template <class T, size_t N> void f(T (&x)[N]) { g(N); }", "short (&a)[3]", "(short[3]& x) $g(3)"],
    [
      "template <class T> void f(T x) { any(); } template <> void f<float>(float x) { special(); }",
      "float a",
      "(float x) $special()",
    ],
    ["template <class T> void f(T x) { any(); } template <> void f(float x) { special(); }", "int a", "(int x) $any()"],
    [byTrait, "int *a", "(int * x) $pointer()"],
    [byTrait, "int a", "(int x) $value()"],
    [
      "template <class... Ts> void f(Ts &&...xs) { g(sizeof...(Ts), std::forward<Ts>(xs)...); }",
      "int a, float b",
      "(int& xs, float& xs) $g(2, $std::forward<int>(xs), $std::forward<float>(xs))",
    ],
    [
      "template <class... Ts> void f(int i, const Ts &...xs) { (set(i++, xs), ...); }",
      "int a, char b, long c",
      "(int i, char& xs, long& xs) ($set(i += 1, xs); $set(i += 1, xs))",
    ],
    ["template <class T, class... Ts> void f(T x, Ts... xs) { f(1, xs...); }", "int a", "(int x) $f(1)"],
    [
      "template <class T> void f(T x) { last(); } template <class T, class... Ts> void f(T x, Ts... xs) { more(); }",
      "int a",
      "(int x) $last()",
    ],
    [
      "template <class T> void f(T x) { if constexpr (std::is_same_v<std::decay_t<T>, cl::Buffer>) memory(); else value(); }",
      "cl::Buffer a",
      "(cl::Buffer x) $memory()",
    ],
    ["template <class F> void f(F x) { x(); }", "auto a", "(auto x) x()"],
  ])("%s with %s", async (declarations, parameters, expected) =>
    expect(await body(declarations, parameters)).toBe(expected),
  );

  it("takes explicit arguments", async () => {
    const { call, procedure } = await openProgram(
      "template <class T, int N = 2> void f() { g(N * sizeof(T)); } void test() { HERE; }",
    );
    expect(spell(procedure(call("f", [scalar("short")])[0]).body)).toBe("$g((2 * sizeof(short)))");
  });
});

describe("class templates", () => {
  async function body(text: string | Record<string, string>) {
    const { method, procedure } = await openProgram(text);
    return method("run")
      .map((one) => spell(procedure(one).body))
      .join(" | ");
  }

  it("binds the parameters of an out-of-line member in another file", async () => {
    const text = {
      "a.h": "template <class T> struct A { template <class U> void run(U u); };",
      "a.cpp": '#include "a.h"\ntemplate <class X> template <class Y> void A<X>::run(Y y) { g<X, Y>(); }',
      "main.cpp": '#include "a.h"\nvoid test(A<float> a, int b) { HERE; }',
    };
    expect(await body(text)).toBe("$g<float, int>()");
  });

  it.each([
    ["A<int>", "$any()"],
    ["A<char *>", "$pointer<char>()"],
    ["A<float>", "$special()"],
    ["A<long>", "$member()"],
  ])("chooses the specialisation of %s", async (type, expected) => {
    const text = `template <class T> struct A { void run() { any(); } };
      template <class T> struct A<T *> { void run() { pointer<T>(); } };
      template <> struct A<float> { void run() { special(); } };
      template <> void A<long>::run() { member(); }
      void test(${type} a) { HERE; }`;
    expect(await body(text)).toBe(expected);
  });

  it("expands a class's pack", async () => {
    const text =
      "template <class... Ts> struct A { void run(Ts... xs) { g<Ts...>(&xs...); } }; void test(A<int, char> a, int b, int c) { HERE; }";
    expect(await body(text)).toBe("$g<int, char>(&xs, &xs)");
  });

  it("lists the explicit instantiations", async () => {
    const { program, at } = await openProgram(`template <class T> struct A { void run(T x); };
      template <class T> void A<T>::run(T x) { HERE; } template class A<float>; template struct A<int>;
      template <class T> void f(T *) { THERE; } template void f<char>(char *); template void f(long *);`);
    expect(at().isGeneric).toBe(true);
    expect(program.instancesOf(at()).map(signatureOf)).toEqual(["A::run(float)", "A::run(int)"]);
    expect(program.instancesOf(at("THERE")).map(signatureOf)).toEqual(["f(char *)", "f(long *)"]);
  });
});

describe("classes", () => {
  it("finds the overriders of a virtual method in every file", async () => {
    const { program, method, at } = await openProgram({
      "b.h": "struct B { virtual void run(int) = 0; }; struct M : B { void run(int) {} void run(float) {} };",
      "d.cpp":
        '#include "b.h"\nstruct D : M { void run(int) override {} }; struct Plain : M {}; struct Other { void run(int) {} };',
      "main.cpp": '#include "b.h"\nvoid test(B &b, int i) { HERE; }',
    });
    const [run] = method("run");
    expect(run?.isVirtual).toBe(true);
    expect(program.implementationsOf(run!, at().parameters[0]!.type!).map(signatureOf)).toEqual([
      "M::run(int)",
      "D::run(int)",
    ]);
  });

  it("resolves operators, conversions and inherited constructors", async () => {
    const { resolve, at } =
      await openProgram(`struct B { B(int); void operator()(int); operator cl_kernel(); operator bool(); };
      struct K : B { using B::B; }; K &operator<<(K &, int); K &operator<<(K &, float *);
      void test(K k, int i) { HERE; }`);
    const type = at().parameters[0]!.type!;
    expect(resolve({ kind: "operator", operator: "()" }).map(signatureOf)).toEqual(["B::operator()(int)"]);
    expect(resolve({ kind: "operator", operator: "<<" }).map(signatureOf)).toEqual(["operator<<(K, int)"]);
    expect(resolve({ kind: "operator", operator: "+" })).toEqual([]);
    expect(resolve({ kind: "conversion", to: scalar("bool") }).map(({ returns }) => describeType(returns!))).toEqual([
      "bool",
    ]);
    expect(resolve({ kind: "constructor", type }, [], at(), 1).map(signatureOf)).toEqual(["B::B(int)"]);
  });

  it("takes a method of an object of unknown class by its name, if one class alone has it", async () => {
    const { method } = await openProgram(
      "struct A { void one(); void two(); }; struct B { void two(); }; void test(auto x) { HERE; }",
    );
    expect([method("one").map(signatureOf), method("two")]).toEqual([["A::one()"], []]);
  });

  it("keeps the name and arguments of a member's unread type", async () => {
    const { program, at } = await openProgram(
      "struct A { QList<QSharedPointer<cl::Kernel>> all; }; void test(A a) { HERE; }",
    );
    const member = program.memberOf(at().parameters[0]!.type, "all");
    expect(member?.kind === "field" && describeType(member.type!)).toBe("QList<QSharedPointer<cl::Kernel>>");
  });
});

describe("definitions", () => {
  const sample = (name: string) => ({
    [`${name}/util.h`]: "void f(int n = 3); extern int shared;",
    [`${name}/util.cpp`]: `#include "util.h"\nint shared = 1; void f(int n) { in_${name}(shared); }`,
    [`${name}/main.cpp`]: `#include "util.h"\nvoid test() { from_${name}(shared); }`,
  });

  it("takes the nearest of several programs, with the defaults of its prototype", async () => {
    const { resolve, procedure, at } = await openProgram({ ...sample("a"), ...sample("b") });
    const [f] = resolve({ kind: "function", path: "f" }, [], at("from_b"));
    expect([spell(procedure(f).body), spell(procedure(f).defaults?.[0])]).toEqual(["$in_b(@shared)", "3"]);
    expect([f?.id === at("in_b").id, f?.id === at("in_a").id]).toEqual([true, false]);
  });

  it("says that a definition is missing", async () => {
    const { call, program } = await openProgram("void f(); void test() { HERE; }");
    expect(program.procedureOf(call("f")[0]!)).toMatchObject({ cause: "missing-code" });
  });

  it("keeps the procedures of the files that an edit leaves alone", async () => {
    const { project, procedure, at } = await openProgram(sample("a"));
    const before = procedure(at("in_a"));
    project.files.setOpenText("/workspace/a/main.cpp", '#include "util.h"\nvoid test() { from_a(2); }');
    expect(spell(procedure(at("from_a")).body)).toBe("$from_a(2)");
    expect(procedure(at("in_a"))).toBe(before);
  });
});
