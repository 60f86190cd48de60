// Each host binds a buffer and then a `double` where the kernel takes a `float`, through another of the language's means.
import { expect, it } from "vitest";
import { openWorkspace } from "../support/workspace";

const kernel = "__kernel void scale(__global float *data, float by) { data[get_global_id(0)] *= by; }";
const make = 'clCreateKernel(p, "scale", 0)';
const given = "cl_program p, cl_mem b, double d";
const bind = (k: string) => `clSetKernelArg(${k}, 0, sizeof b, &b); clSetKernelArg(${k}, 1, sizeof d, &d);`;
const setter = "template <class T> void set(cl_kernel k, int i, const T &v) { clSetKernelArg(k, i, sizeof(T), &v); }";

const cpp: Record<string, string | Record<string, string>> = {
  "a conversion operator": `struct K { cl_kernel k; K(cl_program p) : k(${make}) {} operator cl_kernel() const { return k; } };
    void f(${given}) { K k(p); ${bind("k")} }`,
  "specialisations of a class, defined out of line": `template <int N> class K;
    template <> class K<1> { cl_kernel k; public: K(cl_program p); void run(cl_mem b, double d); };
    template <> class K<2> { cl_kernel k; public: K(cl_program p); void run(cl_mem b, double d); };
    K<1>::K(cl_program p) : k(0) {} void K<1>::run(cl_mem b, double d) {}
    K<2>::K(cl_program p) : k(${make}) {} void K<2>::run(cl_mem b, double d) { ${bind("k")} }`,
  "a stream operator with a counter": `${setter} struct K { cl_kernel k; int n = 0; K(cl_program p) { k = ${make}; }
    template <class T> K &operator<<(const T &v) { set(k, n++, v); return *this; } };
    void f(${given}) { K k(p); k << b << d; }`,
  "specialisations of an operator": `struct K { cl_kernel k; int n; template <class T> K &operator<<(const T &) { return *this; } };
    #define TAKE(T) template <> inline K &K::operator<< <T>(const T &v) { clSetKernelArg(k, n++, sizeof v, &v); return *this; }
    TAKE(cl_mem) TAKE(double)
    void f(${given}) { K k{${make}, 0}; k << b << d; }`,
  "overloads behind a variadic functor": `${setter} template <class T> struct Array { cl_mem m; cl_mem get() const { return m; } };
    class K { cl_kernel k; template <class T> void put(int i, const Array<T> &a) { put(i, a.get()); } template <class T> void put(int i, const T &v) { set(k, i, v); }
      template <class T, class... Ts> void put(int i, const T &v, const Ts &...vs) { put(i, v); put(i + 1, vs...); }
    public: K(cl_program p) : k(${make}) {} template <class... Ts> void operator()(const Ts &...vs) { put(0, vs...); } };
    struct App { K scale; App(cl_program p) : scale{p} {} void step(cl_mem b, double d) { Array<float> a{b}; scale(a, d); } };`,
  "arithmetic on the bound value": `${setter} void f(cl_program p, cl_mem b, size_t n) { auto k = ${make}; set(k, 0, b); set(k, 1, n * 2u + 1ull); }`,
  "a buffer that starts as zero": `struct A { cl_mem m; A() : m(0) {} void take(cl_mem b) { m = b; } void drop() { m = 0; } };
    void own(A &a, cl_context c) { a.take(clCreateBuffer(c, 0, 4 * sizeof(float), 0, 0)); }
    void f(cl_program p, A &a, double d) { auto k = ${make}; cl_mem b = a.m; ${bind("k")} }`,
  "a default that the definition adds": `struct S { void go(cl_kernel k, cl_mem b, double d); void f(cl_program p, cl_mem b); };
    void S::go(cl_kernel k, cl_mem b, double d = 1) { ${bind("k")} } void S::f(cl_program p, cl_mem b) { go(${make}, b); }`,
  "a functor that a function returns": `struct K { cl_kernel k; template <class T> void operator()(cl_mem b, T d) { ${bind("k")} } };
    K find(cl_program p) { return K{${make}}; } void f(${given}) { auto step = find(p); step(b, d); }`,
  "a loader that keeps the API's names in constants": `static const char *kSetKernelArg = "clSetKernelArg";
    typedef cl_int (*Set)(cl_kernel, cl_uint, size_t, const void *); static Set pSetKernelArg = nullptr;
    #define LOAD(x) if (uv_dlsym(&library, k##x, reinterpret_cast<void **>(&p##x)) == -1) { return false; }
    bool load() { LOAD(SetKernelArg); return true; }
    cl_int put(cl_kernel k, cl_uint i, size_t n, const void *v) { return pSetKernelArg(k, i, n, v); }
    void f(${given}) { auto k = ${make}; put(k, 0, sizeof b, &b); put(k, 1, sizeof d, &d); }`,
  "an overload that a directive adds to a global namesake": `namespace util { void go(cl_kernel k, cl_mem b, double d) { ${bind("k")} } }
    using namespace util; static void go(cl_program p, cl_mem b, double d, bool twice) { go(${make}, b, d); }`,
  "a global overload beside one that a directive adds": `namespace util { void go(cl_kernel k); } using namespace util;
    static void go(cl_kernel k, cl_mem b, double d) { ${bind("k")} } void f(${given}) { go(${make}, b, d); }`,
  "a comma operator": `${setter} struct K { cl_kernel k; int n; template <class T> K &operator,(const T &v) { set(k, n++, v); return *this; } };
    void f(${given}) { K k{${make}, 0}; k, b, d; }`,
  "an assignment to a proxy": `${setter} struct Slot { cl_kernel k; int i; template <class T> void operator=(const T &v) { set(k, i, v); } };
    struct K { cl_kernel k; Slot operator[](int i) { return Slot{k, i}; } };
    void f(${given}) { K k{${make}}; k[0] = b; k[1] = d; }`,
  "an array that expands a pack": `${setter} template <class... Ts> void all(cl_kernel k, const Ts &...vs) { int i = 0; int unused[] = {0, (set(k, i++, vs), 0)...}; (void)unused; }
    void f(${given}) { all(${make}, b, d); }`,
  "an initializer_list that expands a pack": `${setter} template <class... Ts> void all(cl_kernel k, Ts... vs) { int i = 0; (void)std::initializer_list<int>{(set(k, i++, vs), 0)...}; }
    void f(${given}) { all(${make}, b, d); }`,
  "an index as a template's argument": `${setter} template <int I> void all(cl_kernel) {}
    template <int I, class T, class... Ts> void all(cl_kernel k, T &&v, Ts &&...vs) { set(k, I, v); all<I + 1>(k, std::forward<Ts>(vs)...); }
    void f(${given}) { all<0>(${make}, b, d); }`,
  "an index sequence over a tuple": `${setter} template <class Tuple, size_t... Is> void each(cl_kernel k, const Tuple &t, std::index_sequence<Is...>) { (set(k, Is, std::get<Is>(t)), ...); }
    template <class... Ts> void all(cl_kernel k, Ts... vs) { each(k, std::make_tuple(vs...), std::index_sequence_for<Ts...>{}); }
    void f(${given}) { all(${make}, b, d); }`,
  "a handler that is specialised": `struct Memory { cl_mem m; };
    template <class T, class = void> struct Handler { static size_t size(const T &) { return sizeof(T); } static const void *ptr(const T &v) { return &v; } };
    template <class T> struct Handler<T, typename std::enable_if<std::is_base_of<Memory, T>::value>::type> { static size_t size(const T &) { return sizeof(cl_mem); } static const void *ptr(const T &v) { return &v.m; } };
    template <class T> void set(cl_kernel k, int i, const T &v) { clSetKernelArg(k, i, Handler<T>::size(v), Handler<T>::ptr(v)); }
    void f(${given}) { cl_kernel k = ${make}; Memory m{b}; set(k, 0, m); set(k, 1, d); }`,
  "tag dispatch": `void put(cl_kernel k, int i, cl_mem v, std::true_type) { clSetKernelArg(k, i, sizeof v, &v); }
    template <class T> void put(cl_kernel k, int i, T v, std::false_type) { clSetKernelArg(k, i, sizeof v, &v); }
    template <class T> void set(cl_kernel k, int i, T v) { put(k, i, v, std::is_same<T, cl_mem>()); }
    void f(${given}) { cl_kernel k = ${make}; set(k, 0, b); set(k, 1, d); }`,
  "decltype of a lambda's parameter": `void f(${given}) { cl_kernel k = ${make};
    auto set = [&](int i, auto v) { clSetKernelArg(k, i, sizeof(decltype(v)), &v); }; set(0, b); set(1, d); }`,
  "a friend that is defined in its class": `${setter} struct K { cl_kernel k; int n; template <class T> friend K &operator<<(K &a, const T &v) { set(a.k, a.n++, v); return a; } };
    void f(${given}) { K k{${make}, 0}; k << b << d; }`,
  "a base that is a template's parameter": `template <class D> struct Base { void run(${given}) { cl_kernel k = clCreateKernel(p, static_cast<D *>(this)->name(), 0); ${bind("k")} } };
    struct Scale : Base<Scale> { const char *name() { return "scale"; } }; void f(${given}) { Scale().run(p, b, d); }`,
  "a name that a subclass gives": `struct Base { cl_kernel k; Base(cl_program p, const std::string &n) { k = clCreateKernel(p, n.c_str(), 0); } };
    struct Scale : Base { Scale(cl_program p) : Base(p, "scale") {} void go(cl_mem b, double d) { ${bind("k")} } };`,
  "a static member with the name": `struct S { static const char *name; static void go(${given}); }; const char *S::name = "scale";
    void S::go(${given}) { cl_kernel k = clCreateKernel(p, name, 0); ${bind("k")} }`,
  "a singleton": `struct S { cl_kernel k; static S &get() { static S one; return one; } void load(cl_program p) { k = ${make}; } };
    void f(cl_mem b, double d) { ${bind("S::get().k")} }`,
  "a hidden implementation": {
    "s.h":
      "class S { struct Impl; std::unique_ptr<Impl> impl; public: S(cl_program p); void go(cl_mem b, double d); };",
    "s.cpp": `#include "s.h"\nstruct S::Impl { cl_kernel k; }; S::S(cl_program p) : impl(new Impl) { impl->k = ${make}; }
      void S::go(cl_mem b, double d) { ${bind("impl->k")} }`,
  },
  "a global that is constructed": `cl::Program p; cl::Kernel k(p, "scale"); void f(cl::Buffer b, double d) { k.setArg(0, b); k.setArg(1, d); }`,
  "a typedef of the library's kernel": `typedef cl::Kernel K; void f(cl::Program p, cl::Buffer b, double d) { K k(p, "scale"); k.setArg(0, b); k.setArg(1, d); }`,
  "a subclass of the library's kernel": `struct K : cl::Kernel { K(cl::Program p) : cl::Kernel(p, "scale") {} void go(cl::Buffer b, double d) { setArg(0, b); this->setArg(1, d); } };
    void f(cl::Program p, cl::Buffer b, double d) { K k(p); k.go(b, d); }`,
  "an enum that indexes kernels": `enum class Id { other, scale, count }; struct S { cl_kernel all[(int)Id::count];
    void load(cl_program p) { all[static_cast<int>(Id::scale)] = ${make}; } void go(cl_mem b, double d) { ${bind("all[int(Id::scale)]")} } };`,
  "an anonymous namespace with an export macro": `namespace { MY_API static inline cl_kernel load(cl_program p) noexcept { return ${make}; } }
    void f(${given}) try { auto k = load(p); ${bind("k")} } catch (...) {}`,
  "a trailing return type and attributes": `[[nodiscard]] auto load(cl_program p) -> cl_kernel { return ${make}; }
    void f(${given}) { [[maybe_unused]] const auto k{load(p)}; if (k) [[likely]] { ${bind("k")} } }`,
  "a constrained template": `template <class T> requires std::is_trivially_copyable_v<T> void set(cl_kernel k, int i, const T &v) { clSetKernelArg(k, i, sizeof(T), &v); }
    template <std::copyable T> void again(cl_kernel k, int i, T v) { set(k, i, v); }
    void f(${given}) { auto k = ${make}; again(k, 0, b); again(k, 1, d); }`,
  "an abbreviated template": `void set(cl_kernel k, int i, const auto &v) { clSetKernelArg(k, i, sizeof(v), &v); }
    void f(${given}) { auto k = ${make}; set(k, 0, b); set(k, 1, d); }`,
  "a converting constructor in a list": `struct Arg { size_t size; const void *at; template <class T> Arg(const T &v) : size(sizeof(T)), at(&v) {} };
    void all(cl_kernel k, std::initializer_list<Arg> args) { int i = 0; for (auto &a : args) clSetKernelArg(k, i++, a.size, a.at); }
    void f(${given}) { all(${make}, {b, d}); }`,
  "a method that Qt runs in a thread": `struct W { void go(cl_kernel k, cl_mem b, double d) { ${bind("k")} }
    void start(${given}) { QtConcurrent::run(this, &W::go, ${make}, b, d); } };`,
  "a Qt class": `class W : public QObject { Q_OBJECT public: W(cl_program p); public slots: void go(cl_mem b, double d); signals: void done(); private: cl_kernel k; };
    W::W(cl_program p) : QObject(), k(${make}) {} void W::go(cl_mem b, double d) { ${bind("k")} emit done(); }`,
  "a class within a template": `template <class T> struct Outer { struct Inner { cl_kernel k; void go(cl_mem b, T d); }; };
    template <class T> void Outer<T>::Inner::go(cl_mem b, T d) { ${bind("k")} }
    void f(${given}) { Outer<double>::Inner i{${make}}; i.go(b, d); }`,
  "a member of a dependent base": `template <class T> struct B { cl_kernel k; void load(cl_program p) { k = ${make}; } };
    template <class T> struct D : B<T> { using B<T>::k; void go(cl_mem b, T d) { ${bind("k")} } };
    void f(${given}) { D<double> x; x.load(p); x.go(b, d); }`,
  "overloads in another file's namespace": {
    "u.h": "namespace u { void put(cl_kernel, int, cl_mem); void put(cl_kernel, int, double); }",
    "u.cpp": `#include "u.h"\nusing namespace u; void u::put(cl_kernel k, int i, cl_mem v) { clSetKernelArg(k, i, sizeof v, &v); } namespace u { void put(cl_kernel k, int i, double v) { clSetKernelArg(k, i, sizeof v, &v); } }`,
    "m.cpp": `#include "u.h"\nusing namespace u; void f(${given}) { auto k = ${make}; put(k, 0, b); put(k, 1, d); }`,
  },
  "the program's own smart pointer": `template <class T> struct Ref { T *o; Ref(T *x = 0) : o(x) {} T *operator->() const { return o; } T &operator*() { return *o; } };
    struct K { cl_kernel k; K(cl_program p) : k(${make}) {} template <class T> void set(int i, const T &v) { clSetKernelArg(k, i, sizeof v, &v); } };
    struct A { Ref<K> k; void load(cl_program p) { k = new K(p); } void go(cl_mem b, double d) { k->set(0, b); (*k).set(1, d); } };`,
  "a string with a suffix": `using namespace std::literals; void f(${given}) { auto n = "scale"s; auto k = clCreateKernel(p, n.c_str(), 0); ${bind("k")} }`,
  "the function's own name": `void scale(${given}) { auto k = clCreateKernel(p, __func__, 0); ${bind("k")} }`,
  "a member's default": `cl::Program p; struct S { cl::Kernel k{p, "scale"}; void go(cl::Buffer &b, double d) { k.setArg(0, b); k.setArg(1, d); } };`,
  "a choice between two types of number": `${setter} void f(${given}, bool c) { auto k = ${make}; set(k, 0, b); set(k, 1, c ? d : 0); }`,
  "a result that `decltype` gives": `${setter} template <class T> auto same(T x) -> decltype(x + x) { return x; } void f(${given}) { auto k = ${make}; set(k, 0, b); set(k, 1, same(d)); }`,
  "a class template that recurses over a pack": `${setter} template <int I, class... Ts> struct Set { static void go(cl_kernel) {} };
    template <int I, class T, class... Ts> struct Set<I, T, Ts...> { static void go(cl_kernel k, T v, Ts... vs) { set(k, I, v); Set<I + 1, Ts...>::go(k, vs...); } };
    void f(${given}) { Set<0, cl_mem, double>::go(${make}, b, d); }`,
  "a block as the argument of an unread macro": `TEST_F(Fixture, Scale) { cl_program p; cl_mem b = clCreateBuffer(c, 0, sizeof(float) * 4, 0, 0); double d; auto k = ${make}; ASSERT_EQ(CL_SUCCESS, clSetKernelArg(k, 0, sizeof b, &b)) << "x"; EXPECT_NO_THROW({ clSetKernelArg(k, 1, sizeof d, &d); }); }`,
  "a result within an unread macro": `API_CALL(int) f(${given}) { auto k = ${make}; ${bind("k")} return 0; }`,
  "a pointer to an instance": `template <class T> void go(cl_kernel k, cl_mem b, T d) { ${bind("k")} } void run(void (*g)(cl_kernel, cl_mem, double), ${given}) { g(${make}, b, d); }
    void f(${given}) { run(&go<double>, p, b, d); }`,
};

const c: Record<string, string> = {
  "a pasted call": `#define CL(name, ...) cl##name(__VA_ARGS__)
    void f(${given}) { cl_kernel k = CL(CreateKernel, p, "scale", 0); CL(SetKernelArg, k, 0, sizeof b, &b); CL(SetKernelArg, k, 1, sizeof d, &d); }`,
  "a pasted member": `struct S { cl_kernel scale_kernel; };
    #define LOAD(s, name) s->name##_kernel = clCreateKernel(p, #name, 0)
    void load(struct S *s, cl_program p) { LOAD(s, scale); } void f(struct S *s, cl_mem b, double d) { ${bind("s->scale_kernel")} }`,
  "compound literals": `#define ARG(k, i, T, v) clSetKernelArg(k, i, sizeof(T), &(T){v})
    void f(${given}) { cl_kernel k = ${make}; ARG(k, 0, cl_mem, b); ARG(k, 1, double, d); }`,
  "typeof in a statement expression": `#define ARG(k, i, v) ({ __typeof__(v) t = (v); clSetKernelArg(k, i, sizeof t, &t); })
    void f(${given}) { cl_kernel k = ${make}; ARG(k, 0, b); ARG(k, 1, d * 2); }`,
  "further arguments": `void all(cl_kernel k, int n, ...) { va_list l; va_start(l, n); for (int i = 0; i < n; i++) { size_t s = va_arg(l, size_t); clSetKernelArg(k, i, s, va_arg(l, void *)); } va_end(l); }
    void f(${given}) { all(${make}, 2, sizeof b, &b, sizeof d, &d); }`,
  "a table of functions": `static void go(cl_kernel k, cl_mem b, double d) { ${bind("k")} } struct Ops { void (*run)(cl_kernel, cl_mem, double); };
    static const struct Ops ops = { .run = go }; void f(${given}) { ops.run(${make}, b, d); }`,
  "words that C++ reserves": `void f(${given}) { cl_kernel new = ${make}; cl_kernel this = new; ${bind("this")} }`,
  "a global that an old-style definition changes": `int seen = 0;
    void parse(count, words) int count; char **words; { seen = count; }
    void f(${given}) { if (!seen) return; cl_kernel k = ${make}; ${bind("k")} }`,
  "a buffer that is shared with OpenGL": `void f(cl_context c, cl_command_queue q, cl_program p, double d) {
      cl_mem b = clCreateBuffer(c, 0, 4 * sizeof(float), 0, 0); cl_kernel k = ${make};
      clEnqueueAcquireGLObjects(q, 1, &b, 0, 0, 0); ${bind("k")} }`,
  "a static kernel": `void f(${given}) { static cl_kernel k = NULL; if (!k) k = ${make}; ${bind("k")} }`,
};

const hosts = [
  ...Object.entries(cpp).map(([name, text]) => [name, typeof text === "string" ? { "main.cpp": text } : text] as const),
  ...Object.entries(c).map(([name, text]) => [name, { "main.c": text }] as const),
];

it.each(hosts)("%s", async (_, files) => {
  const { alarms, verdicts, kernelGaps } = await openWorkspace({ "scale.cl": kernel, ...files });
  const found = [...alarms().map(({ rule }) => rule), ...kernelGaps().map(({ message }) => message), verdicts().scale];
  expect(found.join(" | ")).toBe("kernel-arg | checked");
});
