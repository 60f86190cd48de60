import { describe, expect, it } from "vitest";
import { hostSetOf } from "../../server/src/model/targets";
import { openProgram, spell, spellProcedure } from "./support";

const prelude = `struct P { int a, b; }; struct C { C(int); int get(); }; enum Mode { fast = 3, slow }; constexpr int count = 4;
  int total; void f(...); namespace n { void g(); }`;

async function lowered(body: string, file = "main.cpp", before = prelude) {
  const { procedure } = await openProgram({ [file]: `${before}\nvoid test(int a, struct P *p) { ${body} HERE; }` });
  return spell(procedure().body).replace(/^\{ |; \$HERE \}$/g, "");
}

describe("expressions", () => {
  it.each([
    ["a = fast + count * total;", "a = (3 + (4 * @total))"],
    [
      'f(&count, n::g, &n::g, CL_MEM_READ_ONLY, NULL, true, 1.5f, "a" "b");',
      '$f(&@count, $n::g, $n::g, $CL_MEM_READ_ONLY, null, 1, real, "ab")',
    ],
    ["(p->a = f(), a);", "(p->a = $f(); a)"],
    ["a++; --a; a <<= 2;", "a += 1; a -= 1; a <<= 2"],
    ["a && !p || a < 2;", "((a && !p) || (a < 2))"],
    ["a = ({ int b = 1; b + 1; });", "a = (int b = 1; (b + 1))"],
    ["f((long)a, static_cast<P &>(*p), float(a), (Unread *)p);", "$f((long)a, (P&)*p, (float)a, (Unread *)p)"],
    ["f(sizeof(P), sizeof a, sizeof(Unread));", "$f(sizeof(P), sizeof(a), sizeof(Unread))"],
    [
      "f(C(1), P{1, 2}, new C(2), new float[a]); delete p;",
      "$f(temporary C(1), {1, 2}, heap C(2), heap float[a]()); $delete(p)",
    ],
    ["P q = {.b = 1}; int t[] = {[2] = 1};", "P q = {b: 1}; int[] t = {[2]: 1}"],
    ["CL_CHECK(f(a))\nassert(a);", "$CL_CHECK($f(a)); $assert(a)"],
    ["auto g = [&, b = a](auto x) { return x + b; };", "auto g = (auto b = a; lambda(auto x) return (x + b))"],
    [
      "auto g = [](auto &&...xs) { f(std::forward<decltype(xs)>(xs)...); (f(xs), ...); };",
      "auto g = lambda(...xs) { $f(...xs); (each(auto& xs : xs) $f(xs); ?f(xs), ...?) }",
    ],
    ["f(std::is_same<int, float>::value, std::is_pointer_v<P *>);", "$f(0, 1)"],
    ["a = ; f(a);", "a = ?=?; $f(a)"],
  ])("%s", async (body, expected) => expect(await lowered(body)).toBe(expected));

  it("gives the names of unread libraries their full paths and arguments", async () => {
    const before = "using namespace std; namespace bc = boost::compute;";
    const body =
      "optional<cl::Kernel> k; QList<P *> l; auto s = make_shared<cl::Kernel>(); bc::copy(); f(cl::NullRange);";
    expect(await lowered(body, "main.cpp", prelude + before)).toBe(
      "std::optional<cl::Kernel> k; QList<P *> l; auto s = $std::make_shared<cl::Kernel>(); $boost::compute::copy(); $f($cl::NullRange)",
    );
  });

  it("gives `va_start` the further arguments", async () => {
    const { procedure } = await openProgram({
      "a.c": "void f(int n, ...) { va_list l; va_start(l, n); HERE(va_arg(l, void *)); }",
    });
    expect(spellProcedure(procedure())).toBe(
      "(int n, ......) { va_list l; $va_start(l, ...); $HERE((void *)$va_arg(l)) }",
    );
  });
});

describe("statements", () => {
  it.each([
    [
      "switch (a) { case fast: case 1: f(); break; default: return; }",
      "switch a [3: ] [1: $f(); break] [default: return]",
    ],
    ["for (int i = 0; i < a; i++) f(i);", "{ int i = 0; loop((i < a); i += 1) $f(i) }"],
    ["do { f(); } while (0);", "do(0; ) $f()"],
    [
      "for (auto &[k, v] : *p) f(v);",
      "each(auto&  : *p) { auto& k = $std::get<0>(); auto& v = $std::get<1>(); $f(v) }",
    ],
    ["BOOST_FOREACH(int i, *p) { f(i); }", "each(int i : *p) $f(i)"],
    ["if (P *q = p) f(q); else goto end; end: f();", "if (P * q = p; q) then $f(q) else goto; label; $f()"],
    ["if constexpr (count > 5) f(1); else f(2);", "$f(2)"],
    [
      "try { f(); } catch (const C &e) { throw; }",
      "try $f() catch { C& e = ?try { f(); } catch (const C &e) { throw; }?; throw }",
    ],
    ["static C c(1); static int n = 0; f(c, n);", "@c = temporary C(1); if ?n? then @n = 0; $f(@c, @n)"],
    [
      'const char *names[] = {"a", "b"}; int z{}; C c{1};',
      'char *[2] names = {"a", "b"}; int z = 0; C c = temporary C(1)',
    ],
  ])("%s", async (body, expected) => expect(await lowered(body)).toBe(expected));
});

it("names the limit that keeps a function from being lowered", async () => {
  const { program, at } = await openProgram(`void f() { HERE; ${"({ ".repeat(200)} 1; ${"}); ".repeat(200)} }`);
  expect(program.procedureOf(at())).toMatchObject({
    cause: "limit",
    reason: expect.stringContaining("nested brackets"),
  });
});

describe("classes", () => {
  it("opens a constructor with its bases and members, in the order of their declarations", async () => {
    const { procedure } = await openProgram(`struct B { B(int); }; struct E { E(); };
      struct D : B, E { int x = 1, y, z; std::vector<int> v; D(int a); };
      D::D(int a) : y(a), B(a + 1) { HERE; }`);
    expect(spell(procedure().body)).toBe(
      "{ base E(); base B((a + 1)); this.x = 1; this.y = a; this.v = temporary std::vector<int>(); $HERE }",
    );
  });

  it("leaves the members to the constructor that it delegates to", async () => {
    const { procedure } = await openProgram("struct D { int x = 1; D(int); D() : D(2) { HERE; } };");
    expect(spell(procedure().body)).toBe("{ base D(2); $HERE }");
  });

  it("takes a bare method or member for one of `this`, before any global of that name", async () => {
    const { procedure } =
      await openProgram(`int size; struct B { int n; void run(); static int made; static void make(); };
      struct D : B { int size(); void run() { B::run(); n = size() + made; HERE; } }; `);
    expect(spell(procedure().body)).toBe("{ this.B::run(); this.n = (this.size() + @made); $HERE }");
  });
});

describe("dependence on the host", () => {
  it.each([
    ["", "#ifdef _WIN32\nf();\n#endif\n", ["windows-x64"]],
    ["#ifdef __APPLE__\ntypedef int index;\n#else\ntypedef long index;\n#endif\n", "index i;", ["macos-arm64"]],
    ["#ifdef __APPLE__\n#define REAL float\n#else\n#define REAL double\n#endif\n", "REAL r;", ["macos-arm64"]],
    ["", "#if defined(_WIN32)\n#elif defined(VERBOSE)\nf();\n#endif\n", ["windows-x64"]],
    ["", "#ifdef __linux__\nf();\n#endif\n", ["macos-arm64", "windows-x64"]],
    ["#ifdef __APPLE__\ntypedef int index;\n#endif\n", "int i;", []],
    ["", "#ifdef VERBOSE\nf();\n#endif\n", []],
  ])("%j %j", async (before, body, expected) => {
    const { procedure } = await openProgram(`${before}void test() {\n${body}\nHERE; }`);
    const hosts = ["linux-x64", "macos-arm64", "windows-x64"] as const;
    expect(hosts.filter((host) => (procedure().differsOn ?? 0) & hostSetOf(host))).toEqual(expected);
  });
});
