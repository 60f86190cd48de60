import { describe, expect, it } from "vitest";
import type { Global } from "../../server/src/model/ir";
import { namesIn, openProgram, spell } from "./support";

it("finds a name in code, in whole strings and through macros, and nowhere else", async () => {
  const { program } = await openProgram({
    "m.h": '#define INNER(x) target(x)\n#define OUTER(x) INNER(x)\n#define NAME "target"\n#define QUOTE(x) #x',
    "a.c": `#include "m.h"
      void direct() { target(); } void macro() { OUTER(1); } void text() { f("target"); } void named() { f(NAME); }
      void quoted() { f(QUOTE(target)); } const char *table[] = { "target" };
      void comment() { /* target */ } void prose() { f("no target here"); } void off() {\n#if 0\ntarget();\n#endif\n}`,
  });
  expect(namesIn(program.mentioning(["target"]))).toEqual(["direct", "macro", "named", "quoted", "table=", "text"]);
});

it("tells a library's class from one of the program with the same name", async () => {
  const { program } = await openProgram({
    "a.cpp":
      "struct Kernel {}; void own() { Kernel k; } void made() { cl::Kernel k(p, n); } void given(cl::Kernel &k) {}",
    "b.cpp": "using namespace cl; void bare() { auto k = new Kernel(p, n); }",
  });
  expect(namesIn(program.mentioning(["cl::Kernel"]))).toEqual(["bare", "made"]);
});

describe("callers", () => {
  async function callers(text: string | Record<string, string>) {
    const { program, at } = await openProgram(text);
    return namesIn(program.callersOf(at()));
  }

  it("keeps to the program that has the function", async () => {
    const files = {
      "a/f.c": "void f(void) { HERE; }",
      "a/main.c":
        "void f(void); void call(void) { f(); } void (*pointer)(void) = f; void member(struct S *s) { s->f(); }",
      "b/main.c": "static void f(void) {} void other(void) { f(); }",
    };
    expect(await callers(files)).toEqual(["call", "pointer="]);
  });

  it("looks for a method only where its class or a base is seen", async () => {
    const files = {
      "b.h": "struct B { virtual void run(); void again() { run(); } };",
      "d.cpp": '#include "b.h"\nstruct D : B { void run() { HERE; } };',
      "use.cpp": '#include "b.h"\nvoid run(); void through(B *b) { b->run(); } void bare() { run(); }',
      "apart.cpp": "struct O { void run(); }; void apart(O o) { o.run(); }",
    };
    expect(await callers(files)).toEqual(["B::again", "through"]);
  });

  it("passes over an object that is declared as another class with such a method", async () => {
    const text = `struct A { void run() { HERE; } }; struct B { void run(); }; struct Pair { A a; B b; }; B &theB(); A *theA();
      template <class T> struct Ptr { T *operator->(); }; struct List { A &operator[](int); };
      void local() { B b; b.run(); } void many(std::vector<B *> all) { all[0]->run(); } void part(Pair p) { p.b.run(); }
      void result() { theB().run(); } void library(cl::Kernel k) { k.run(); }
      void yes(Pair p) { p.a.run(); } void inferred() { auto a = theA(); a->run(); } void smart(Ptr<A> p) { p->run(); }
      void listed(List l) { l[0].run(); } template <class B> void generic(B b) { b.run(); }`;
    expect(await callers(text)).toEqual(["generic", "inferred", "listed", "smart", "yes"]);
  });

  it("finds every way in which an object is made", async () => {
    const text = `struct K { K(int) { HERE; } }; using Alias = K; std::vector<K> all; K one(1);
      struct Sub : K { Sub() : K(1) {} }; struct Has { K k; Has() : k(2) {} };
      void local() { Alias k(1); } void shared() { std::make_shared<K>(1); } void emplaced() { all.emplace_back(1); }
      void pointer(K *k) { all.size(); }`;
    expect(await callers(text)).toEqual(["Has::Has", "Sub::Sub", "emplaced", "local", "one=", "shared"]);
  });

  it("finds where an object is called", async () => {
    const text = `struct K { void operator()(int) { HERE; } }; struct Has { K k; void go() { k(1); } void idle() { k.other(); } };
      void given(K &k) { k(2); }`;
    expect(await callers(text)).toEqual(["Has::go", "given"]);
  });
});

describe("writers", () => {
  const text = `struct S { int n; cl_kernel k; std::vector<int> v; S() : n(1) {} void set() { n = 2; } int get() { return n + 1; }
      void grow() { v.push_back(n); } int size() { return v.size(); } };
    void byValue(int); void byReference(int &); void keep(cl_kernel);
    void address(S &s) { f(&s.n); } void value(S &s) { byValue(s.n); } void reference(S &s) { byReference(s.n); }
    void bind(S *s) { clSetKernelArg(s->k, 0, 4, &s->n); } void make(S *s) { s->k = 0; } void hand(S *s) { keep(s->k); }
    void test(S s) { if (s.k) HERE; }`;

  it.each([
    ["n", ["S::S", "S::set", "address", "reference"]],
    ["k", ["hand", "make"]],
    ["v", ["S::grow"]],
  ])("of the member %s", async (name, expected) => {
    const { program, at } = await openProgram(text);
    expect(namesIn(program.writersOf({ kind: "field", name, owner: at().parameters[0]!.type }))).toEqual(expected);
  });

  it("gives up on a number that is assigned all over the program, and says so", async () => {
    const many = Array.from({ length: 20 }, (_, index) => `void f${index}(P *p) { p->x = ${index}; }`).join("");
    const { program, at } = await openProgram(`struct P { int x; }; ${many} void test(P p) { HERE; }`);
    const { callables, gap } = program.writersOf({ kind: "field", name: "x", owner: at().parameters[0]!.type });
    expect([callables, gap?.reason]).toEqual([[], "`x` is assigned in more than 16 functions"]);
  });

  it("takes a global that nothing writes for a constant", async () => {
    const { program, procedure } = await openProgram({
      "g.c": 'const char *name = "a"; int count = 1; void more(void) { count++; }',
      "main.c": "extern const char *name; extern int count; void test(void) { HERE(name, count); }",
    });
    const globals: Global[] = [];
    JSON.stringify(procedure().body, (key, value) =>
      key === "global" ? void globals.push(value) : key === "place" || key === "type" ? undefined : value,
    );
    expect(globals.map((global) => spell(program.constantOf(global)?.value))).toEqual(['"a"', ""]);
    expect(namesIn(program.writersOf({ kind: "global", global: globals[1]! }))).toEqual(["count=", "more"]);
  });
});
