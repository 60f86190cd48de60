// Things that programs do with a struct, each with the fixes that must be unsafe for it. Every use prints what it
// computes, so that the oracle suite can run it before and after a fix.

/** The first word of each fix's title. */
export const kinds = ["Align", "Insert", "Reorder", "Promote"] as const;
export type Kind = (typeof kinds)[number];

export interface Use {
  readonly name: string;
  /** Absent if it is both C and C++. */
  readonly language?: "c" | "c++";
  /** The body of a function. `@` stands for a suffix that keeps the names of several uses apart. */
  readonly body: string;
  readonly declarations: string;
  /** Goes into the struct. */
  readonly members?: string;
  readonly unsafe: readonly Kind[];
}

const every = kinds;
const byPosition: Kind[] = ["Insert", "Reorder"];

function usesIn(language?: Use["language"]) {
  return (name: string, unsafe: readonly Kind[], body: string, declarations = "", members?: string): Use => ({
    name,
    language,
    unsafe,
    body,
    declarations,
    members,
  });
}
const [both, c, cpp] = [usesIn(), usesIn("c"), usesIn("c++")];

const two = "Body all[2]; all[0] = sample(1); all[1] = sample(2);";
const vector = "std::vector<Body> v; v.push_back(sample(3)); v.push_back(sample(1));";
const buffer = (size: string) => `cl_mem m = clCreateBuffer(0, 0, ${size}, NULL, NULL);`;
const write = (size: string, from: string, offset = "0") =>
  `clEnqueueWriteBuffer(0, m, CL_TRUE, ${offset}, ${size}, ${from}, 0, NULL, NULL);`;
const read = (size: string, to: string) => `clEnqueueReadBuffer(0, m, CL_TRUE, 0, ${size}, ${to}, 0, NULL, NULL);`;

export const ordinaryUses: Use[] = [
  both("a positional list", [], "Body b = {1, {2, 3, 4}, 5, 6}; show(&b);"),
  both("a short list", [], "Body b = {1, {2, 3}}; show(&b);"),
  both("a list without inner braces", [], "Body b[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3}; show(b + 1);"),
  both("a designated list", [], "Body b = {.mass = 1, .pos = {2, 3, 4}, .charge = 6}; show(&b);"),
  both(
    "a list with pure calls",
    [],
    "int i = 2; Body b = {half@(3), {half@(i), 1, 2}, i, fabsf(-2)}; show(&b);",
    "static float half@(float x) { float y = x; y /= 2; return y; }",
  ),
  both(
    "a global table",
    [],
    "show(&table@[1]);",
    "static Body table@[] = {{1, {2, 3, 4}, 5, 6}, {7, {8, 9, 1}, 2, 3}};",
  ),
  both(
    "a holder",
    [],
    "Pair@ p = {7, {1, {2, 3, 4}, 5, 6}}; Pair@ q = {.tag = 1, .body = {2, {3}, 4}}; show(&p.body); show(&q.body);",
    "typedef struct { int tag; Body body; } Pair@;",
  ),
  both(
    "an alias",
    [],
    "Ptr@ p; Other@ b = {1, {2, 3, 4}, 5, 6}; p = &b; show(p);",
    "typedef Body Other@; typedef Other@ *Ptr@;",
  ),
  both(
    "malloc and free",
    [],
    "Body *p = (Body *)malloc(3 * sizeof(Body)); if (!p) return; p[2] = sample(2); show(p + 2); free(p);",
  ),
  both(
    "calloc and realloc",
    [],
    "Body *p = (Body *)calloc(1, sizeof *p); p = (Body *)realloc(p, sizeof(*p) * 4); p[3] = *p; show(&p[3]); free(p);",
  ),
  both(
    "an allocator that wraps malloc",
    [],
    "Body *p = (Body *)take@(2 * sizeof(Body)); float *f = (float *)take@(8); f[1] = 2; p[1] = sample(f[1]); show(p + 1);",
    "static void *take@(size_t n) { void *p = malloc(n); if (p == NULL) exit(1); memset(p, 0, n); return p; }",
  ),
  both(
    "memset and a whole memcpy",
    [],
    `${two} Body copy[2]; memset(copy, 0, sizeof copy); memcpy(copy, all, 2 * sizeof(Body)); show(copy + 1);`,
  ),
  both("a count from two sizes", [], `${two} for (size_t i = 0; i < sizeof all / sizeof all[0]; i++) show(&all[i]);`),
  both(
    "a walking pointer",
    [],
    `${two} for (Body *p = all; p != all + 2; ++p) printf("%d %g ", (int)(p - all), p->pos[1]);`,
  ),
  both(
    "qsort with a typed comparator",
    [],
    `${two} qsort(all, 2, sizeof(Body), heavier@); show(all);`,
    "static int heavier@(const void *a, const void *b) { const Body *p = (const Body *)a; return p->mass < ((const Body *)b)->mass ? 1 : -1; }",
  ),
  both("user data", [], "Body b = sample(1); call@(&b);", "static void call@(void *data) { show((Body *)data); }"),
  both(
    "a member filled by memcpy",
    [],
    "Body b = sample(1); float p[3] = {7, 8, 9}; memcpy(b.pos, p, sizeof p); show(&b);",
  ),
  both(
    "a member given to a function of triples",
    [],
    'Body b = sample(1); printf("%g ", sum@(b.pos));',
    "static float sum@(const float *v) { float s = v[0]; for (int i = 1; i < 3; i++) s += v[i]; return s; }",
  ),
  both("members scanned", [], 'Body b = sample(1); sscanf("4 5", "%f %f", &b.mass, &b.pos[2]); show(&b);'),
  both(
    "an OpenCL round trip",
    [],
    `${two} Body back[2]; size_t bytes = 2 * sizeof(Body); ${buffer("bytes")} ${write("bytes", "all")} ${read("bytes", "(void *)back")} show(back + 1);`,
  ),
  both(
    "an OpenCL write at an offset",
    [],
    `${two} ${buffer("sizeof all")} ${write("sizeof(Body)", "&all[0]", "sizeof(Body)")} ${read("sizeof all", "all")} show(all + 1);`,
  ),
  both(
    "a thin wrapper",
    [],
    `${two} Body back[2]; cl_mem m = upload@(all, sizeof all); ${read("sizeof back", "back")} show(back + 1);`,
    `static cl_mem upload@(const void *data, size_t size) { ${buffer("size")} ${write("size", "data")} return m; }`,
  ),
  both(
    "a mapped buffer",
    [],
    `${two} ${buffer("sizeof all")} void *at = clEnqueueMapBuffer(0, m, 1, 0, 0, sizeof all, 0, 0, 0, 0); memcpy(at, all, sizeof all); show((Body *)at + 1); clEnqueueUnmapMemObject(0, m, at, 0, 0, 0);`,
  ),
  both(
    "a kernel argument",
    [],
    "Body b = sample(1); CHECK@(clSetKernelArg(0, 0, sizeof(b), &b)); show(&b);",
    "#define CHECK@(call) do { if ((call) != 0) exit(2); } while (0)",
  ),
  both(
    "a macro for its size",
    [],
    "Body *p = (Body *)malloc(BYTES@(2)); p[1] = sample(1); show(p + 1);",
    "#define BYTES@(n) ((n) * sizeof(Body))",
  ),
  both(
    "a member read under a switch",
    [],
    'Body b = sample(1);\n#ifdef TRACE\nprintf("%g %g", b.mass, b.pos[1]); show(&b);\n#endif\nshow(&b);',
  ),
  both(
    "a context that holds it",
    [],
    'App@ app; app.name = "a"; app.body = sample(1); remember(&app); show(&app.body);',
    "typedef struct { const char *name; Body body; } App@;",
  ),
  both("a list through typeof", [], "Body a = sample(1); __typeof__(a) b = {1, {2, 3, 4}, 5, 6}; show(&b);"),
  cpp("decltype", [], "Body a = sample(1); decltype(a) b = {1, {2, 3, 4}, 5, 6}; show(&b);"),
  both(
    "a pasted name",
    [],
    'JOIN@(Bo, dy) b = {1, {2, 3, 4}, 5, 6}; printf("%g ", b.charge);',
    "#define JOIN@(a, b) a##b",
  ),
  cpp(
    "a list that is converted to another class",
    [],
    'printf("%g ", take@({{1, {2, 3, 4}, 5, 6}}));',
    "struct Charge@ { float value; Charge@(Body b) : value(b.charge) {} };\nstatic float take@(Charge@ c) { return c.value; }",
  ),
  c(
    "a compound literal",
    [],
    "show(&(Body){1, {2, 3, 4}, 5, 6}); Body *p = malloc(sizeof *p); *p = (Body){6, {5, 4, 3}, 2, 1}; show(p);",
  ),
  cpp(
    "emplace_back",
    [],
    "std::vector<Body> v; v.emplace_back(1.5f); v.emplace_back(); v.emplace_back(sample(1)); for (auto &b : v) show(&b);",
  ),
  cpp(
    "push_back and insert",
    [],
    "std::vector<Body> v{{1, {2, 3, 4}, 5, 6}}; v.push_back({2, {3, 4, 5}, 6, 7}); v.insert(v.begin(), {3, {4, 5, 6}, 7, 8}); v.insert(v.end(), {{4, {5}}, {5}}); v.resize(7, {9, {1}, 2}); for (const Body &b : v) show(&b);",
  ),
  cpp(
    "make_unique",
    [],
    "auto p = std::make_unique<Body>(2.5f); show(p.get()); *p = {1, {2, 3, 4}, 5, 6}; show(&*p); auto all = std::make_unique<Body[]>(2); show(&all[1]);",
  ),
  cpp(
    "a map",
    [],
    "std::map<int, Body> m{{1, {1, {2, 3, 4}, 5, 6}}}; m[2] = {2, {3, 4, 5}, 6, 7}; m.insert({3, {3, {4}, 5}}); m.try_emplace(4, 4.5f); m.find(1)->second = {9, {8}, 7}; for (auto &[key, b] : m) show(&b);",
  ),
  cpp(
    "an optional",
    [],
    "std::optional<Body> b = Body{1, {2, 3, 4}, 5, 6}; if (b) show(&*b); b.emplace(2.5f); show(&b.value());",
  ),
  cpp(
    "a std::array",
    [],
    "std::array<Body, 2> a{{{1, {2, 3, 4}, 5, 6}, {7}}}; show(a.data() + 1); a.fill({2, {3}, 4}); show(&a.back());",
  ),
  cpp("a default argument", [], "print@();", "static void print@(const Body &b = {1, {2, 3, 4}, 5, 6}) { show(&b); }"),
  cpp(
    "a list as an argument and a result",
    [],
    "Body b = twice@({1, {2, 3, 4}, 5, 6}); show(&b);",
    "static Body twice@(Body b) { return {b.mass * 2, {b.pos[0], 0, 1}, b.id, b.charge}; }",
  ),
  cpp(
    "new",
    [],
    "Body *p = new Body[2]{{1, {2, 3, 4}, 5, 6}}, *q = new Body{7, {8}, 9}; show(p); show(q); delete[] p; delete q;",
  ),
  cpp(
    "a default member",
    [],
    "Scene@ s({7, {8}, 9}); show(&s.first); show(&s.second); show(&s.all[0]);",
    "struct Scene@ { Body first{1, {2, 3, 4}, 5, 6}; Body second; std::vector<Body> all = {{4, {5}, 6}}; Scene@(Body b) : second(b) {} };",
  ),
  cpp(
    "a derived class",
    [],
    'Star@ s; s.id = 3; show(&s); printf("%g ", s.weight());',
    "struct Star@ : Body { int size = 2; Star@() : Body{1, {2, 3, 4}, 5, 6} {} float weight() const { return mass * size; } };",
  ),
  cpp(
    "algorithms",
    [],
    `${vector} std::sort(v.begin(), v.end(), [](const auto &a, const auto &b) { return a.mass < b.mass; }); auto it = std::find_if(v.begin(), v.end(), [](const Body &b) { return b.id > 6; }); *it = {9, {8, 7, 6}, 5, 4}; printf("%g ", it->pos[1]); std::swap(v[0], v[1]); show(&v.front());`,
  ),
  cpp(
    "an iterator",
    [],
    `${vector} for (std::vector<Body>::iterator it = v.begin(); it != v.end(); ++it) printf("%g ", it->charge);`,
  ),
  cpp(
    "a lambda with a return type",
    [],
    "auto make = [](float m) -> Body { return {m, {2, 3, 4}, 5, 6}; }; auto print = [](const Body &b) { show(&b); }; print(make(1)); print({7, {8}, 9});",
  ),
  cpp(
    "a template that uploads",
    [],
    `${vector} cl_mem m = upload@(v); ${read("v.size() * sizeof(Body)", "v.data()")} show(&v[1]);`,
    `template <class T> cl_mem upload@(const std::vector<T> &all) { ${buffer("all.size() * sizeof(T)")} ${write("all.size() * sizeof(T)", "all.data()")} return m; }`,
  ),
  cpp(
    "a class template that uploads",
    [],
    "Mirror@<Body> m(2); m.host[1] = sample(2); m.sync(); show(&m.host[1]);",
    `template <class T> struct Mirror@ { std::vector<T> host; cl_mem m; explicit Mirror@(size_t n) : host(n) { m = clCreateBuffer(0, 0, bytes(), NULL, NULL); } size_t bytes() const { return host.size() * sizeof(T); } void sync() { ${write("bytes()", "host.data()")} ${read("bytes()", "&host[0]")} } };`,
  ),
  cpp(
    "a class that uploads",
    [],
    `${vector} Buffer@ b; b.fill(v.data(), v.size() * sizeof(Body)); b.fetch(v.data()); show(&v[1]);`,
    `class Buffer@ { cl_mem m; size_t size_; public: void fill(const void *p, size_t size); void fetch(void *p) { ${read("size_", "p")} } };\nvoid Buffer@::fill(const void *p, size_t size) { size_ = size; m = clCreateBuffer(0, 0, size, NULL, NULL); ${write("size", "p")} }`,
  ),
  cpp(
    "methods and operators",
    [],
    'Body a = sample(1), b = sample(2); printf("%d %g ", a < b, (a + b).energy@());',
    "static Body operator+(const Body &a, const Body &b) { return {a.mass + b.mass, {a.pos[0]}, a.id, b.charge}; }",
    "float energy@() const { return mass * this->pos[0] * charge; } bool operator<(const Body &other) const { return id < other.id; }",
  ),
];

export const riskyUses: Use[] = [
  both(
    "fread",
    every,
    'float raw[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9}; Body b = sample(0); FILE *f = fmemopen(raw, sizeof raw, "rb"); fread(&b, sizeof b, 1, f); printf("%g %g ", b.pos[0], b.mass);',
  ),
  both(
    "fwrite in a helper",
    every,
    "Body b = sample(1); save@(&b, sizeof b);",
    'static void save@(const void *p, size_t n) { FILE *f = tmpfile(); fwrite(p, 1, n, f); printf("%ld ", ftell(f)); }',
  ),
  both(
    "fwrite of a holder",
    every,
    'Save@ s = {0}; FILE *f = tmpfile(); fwrite(&s, sizeof s, 1, f); printf("%ld ", ftell(f));',
    "typedef struct { int version; Body body; } Save@;",
  ),
  both(
    "memcpy from floats",
    every,
    "float raw[4] = {1, 2, 3, 4}; Body b = sample(0); memcpy(&b, raw, sizeof raw); show(&b);",
  ),
  both(
    "memcpy of its size to floats",
    every,
    'float raw[16] = {0}; Body b = sample(1); memcpy(raw, &b, sizeof b); printf("%g %g ", raw[0], raw[1]);',
  ),
  both(
    "memcpy across members",
    every,
    "float raw[4] = {1, 2, 3, 0}; Body b = sample(1); memcpy(b.pos, raw, sizeof raw); show(&b);",
  ),
  both("memset of a counted size", every, "Body b = sample(1); memset(&b, 0, 16); show(&b);"),
  both("memcmp", every, `${two} printf("%d ", memcmp(&all[0], &all[0], sizeof(Body)));`),
  both("a cast to floats", every, 'Body b = sample(1); printf("%g ", ((float *)&b)[1]);'),
  both(
    "a cast from floats",
    every,
    "static float raw[16] __attribute__((aligned(16))) = {1, 2, 3, 4, 0, 6}; show((Body *)raw);",
  ),
  both(
    "a void pointer in between",
    every,
    'Body b = sample(1); void *p = &b; float *f = (float *)p; printf("%g ", f[1]);',
  ),
  both(
    "a void pointer in a struct",
    every,
    'Body b = sample(1); Job@ job = {&b}; printf("%g ", run@(&job));',
    "typedef struct { void *data; } Job@; static float run@(Job@ *job) { return ((float *)job->data)[1]; }",
  ),
  both(
    "a void pointer that is returned",
    every,
    'printf("%g ", ((float *)first@())[1]);',
    "static Body kept@ = {1, {2, 3, 4}, 5, 6}; static void *first@(void) { return &kept@; }",
  ),
  both("an address as a number", every, 'Body b = sample(1); printf("%g ", *(float *)((size_t)&b + 4));'),
  both("a stride in bytes", every, `${two} printf("%g ", *(float *)((char *)all + 24));`),
  both(
    "a union",
    every,
    'Both@ u; u.body = sample(1); printf("%g ", u.raw[1]);',
    "typedef union { Body body; float raw[6]; } Both@;",
  ),
  both("a pointer that runs past its member", every, 'Body b = sample(1); float *f = &b.mass; printf("%g ", f[2]);'),
  both(
    "a member given to a longer loop",
    every,
    'Body b = sample(1); printf("%g ", sum@(&b.mass, 4));',
    "static float sum@(const float *v, int n) { float s = 0; for (int i = 0; i < n; i++) s += v[i]; return s; }",
  ),
  both(
    "qsort by the first bytes",
    every,
    `${two} all[0].mass = 9; qsort(all, 2, sizeof(Body), first@); show(all);`,
    "static int first@(const void *a, const void *b) { return *(const float *)a < *(const float *)b ? -1 : 1; }",
  ),
  both("a printed size", every, 'printf("%d ", (int)sizeof(Body));'),
  both("a count from a file's length", every, 'long length = 96; printf("%d ", (int)(length / sizeof(Body)));'),
  both("a size in floats", every, 'printf("%d ", FLOATS@);', "enum { FLOATS@ = sizeof(Body) / sizeof(float) };"),
  both("a printed offset", every, 'printf("%d ", (int)offsetof(Body, id) + (int)offsetof(Body, pos));'),
  both("an assertion", every, "", 'static_assert(sizeof(Body) == 24, "on disk");'),
  both("an assertion of an offset", every, "", 'static_assert(offsetof(Body, pos) == 4, "on disk");'),
  both("a counted malloc", every, "Body *p = (Body *)malloc(24 * 2); p[0] = sample(1); show(p);"),
  both(
    "an arena",
    every,
    'Body *p = (Body *)take@(sizeof(Body)); p->id = 1; printf("%d ", p->id);',
    "static char pool@[256]; static size_t used@ = 4; static void *take@(size_t n) { void *p = pool@ + used@; used@ += n; return p; }",
  ),
  both(
    "bytes that are loaded first",
    every,
    "void *raw = calloc(4, sizeof(Body)); ((float *)raw)[1] = 3; show((Body *)raw);",
  ),
  both(
    "a counted OpenCL size",
    every,
    `${two} Body back[2] = {{0}}; ${buffer("256")} ${write("48", "all")} ${read("48", "back")} show(back + 1);`,
  ),
  both(
    "a counted buffer",
    every,
    `${two} ${buffer("2 * 6 * sizeof(float)")} printf("%d ", ${write("sizeof all", "all").slice(0, -1)});`,
  ),
  both(
    "a counted offset",
    every,
    `${two} ${buffer("sizeof all")} ${write("sizeof(Body)", "all", "24")} ${read("sizeof all", "all")} show(all + 1);`,
  ),
  both(
    "a wrapper given a counted size",
    every,
    `${two} Body back[2] = {{0}}; cl_mem m = upload@(all, sizeof all); m = upload@(all, 48); printf("%d ", ${read("sizeof back", "back").slice(0, -1)});`,
    `static cl_mem upload@(const void *data, size_t size) { ${buffer("size")} ${write("size", "data")} return m; }`,
  ),
  both("a function that is not in the workspace", every, 'Body b = sample(1); printf("%g ", second_float(&b));'),
  both(
    "a function pointer",
    every,
    'Body b = sample(1); float (*f)(const void *) = second_float; printf("%g ", f(&b));',
  ),
  both("a list under a switch", every, "\n#ifdef OTHER_BUILD\nBody b = {1, {2, 3, 4}, 5, 6}; show(&b);\n#endif\n"),
  both(
    "a cast under a switch",
    every,
    'Body b = sample(1);\n#ifdef OTHER_BUILD\nprintf("%g ", second_float(&b));\n#endif\n',
  ),
  both(
    "a macro that another build defines otherwise",
    every,
    "kept@ = sample(1); PEEK@;",
    'static Body kept@;\n#ifdef OTHER_BUILD\n#define PEEK@ printf("%g ", second_float(&kept@))\n#else\n#define PEEK@ show(&kept@)\n#endif',
  ),
  both(
    "a macro whose argument another build casts",
    every,
    "Body b = sample(1); PEEK@(&b);",
    '#ifdef OTHER_BUILD\n#define PEEK@(p) printf("%g ", second_float(p))\n#else\n#define PEEK@(p) show(p)\n#endif',
  ),
  both("a list in a macro", byPosition, "Body b = START@; show(&b);", "#define START@ {1, {2, 3, 4}, 5, 6}"),
  both(
    "a list of calls with effects",
    ["Reorder"],
    "Body b = {next@(), {next@(), 0, 0}, 1, next@()}; show(&b);",
    "static int count@; static float next@(void) { return ++count@; }",
  ),
  both(
    "the size of an array member",
    ["Promote"],
    'Body b = sample(1); printf("%d ", (int)(sizeof b.pos / sizeof b.pos[0]));',
  ),
  both("memset up to a member", every, "Body b = sample(1); memset(&b, 0, offsetof(Body, id)); show(&b);"),
  both(
    "its buffer read as floats",
    every,
    `${two} float x; ${buffer("sizeof all")} ${write("sizeof all", "all")} clEnqueueReadBuffer(0, m, 1, 4, 4, &x, 0, 0, 0); printf("%g ", x);`,
  ),
  both(
    "the address of a member under a switch",
    every,
    'Body b = sample(1);\n#ifdef OTHER_BUILD\nprintf("%g ", second_float((void *)&b.mass));\n#endif\n',
  ),
  cpp(
    "a member cast to a larger reference",
    every,
    'Body b = sample(1); printf("%g ", reinterpret_cast<Four@ &>(b.mass).y);',
    "struct Four@ { float x, y, z, w; };",
  ),
  cpp(
    "a method that is switched off",
    every,
    '\n#ifdef OTHER_BUILD\nprintf("%g ", sample(1).second@());\n#endif\n',
    "",
    "\n#ifdef OTHER_BUILD\nfloat second@() const { return second_float(this); }\n#endif\n",
  ),
  cpp(
    "a pack that ends in a cast",
    every,
    "peek@(1, sample(1));",
    'static void peek@() {}\ntemplate <class T, class... More> void peek@(const T &first, const More &...more) { if (sizeof(T) > 4) printf("%g ", second_float(&first)); peek@(more...); }',
  ),
  cpp("a capture with an initialiser", every, 'Body b = sample(1); [p = &b] { printf("%g ", second_float(p)); }();'),
  cpp(
    "a list through std::function",
    ["Insert", "Reorder", "Promote"],
    "std::function<void(Body)> print = [](Body b) { show(&b); }; print({1, {2, 3, 4}, 5, 6});",
  ),
  cpp(
    "a list for another class's assignment",
    ["Insert", "Reorder", "Promote"],
    'Sink@ sink; sink = {1, {2, 3, 4}, 5, 6}; printf("%g ", sink.total);',
    "struct Sink@ { float total; void operator=(const Body &b) { total = b.charge; } };",
  ),
  cpp(
    "a template's array of its size",
    every,
    'Pool@<Body> pool; printf("%d ", (int)sizeof pool);',
    "template <class T> struct Pool@ { char bytes[sizeof(T)]; };",
  ),
  cpp(
    "a reference to a member that is stepped out of",
    every,
    'Body b = sample(1); const float &mass = b.mass; printf("%g ", third@(mass));',
    "static float third@(const float &first) { return (&first)[2]; }",
  ),
  c(
    "a first member as a base",
    every,
    'Body b = sample(1); Head@ *head = (Head@ *)&b; printf("%g ", head->x);',
    "typedef struct { float mass, x; } Head@;",
  ),
  c(
    "untyped bytes without a cast",
    every,
    "static float raw[16] __attribute__((aligned(16))) = {1, 2, 3, 4, 0, 6}; void *p = raw; show(p);",
  ),
  cpp("a range loop over a member", ["Promote"], 'Body b = sample(1); for (float x : b.pos) printf("%d ", x > -1000);'),
  cpp("std::size of a member", ["Promote"], 'Body b = sample(1); printf("%d ", (int)std::size(b.pos));'),
  cpp(
    "a reference to an array",
    ["Promote"],
    'Body b = sample(1); printf("%g ", last@(b.pos));',
    "static float last@(const float (&v)[3]) { return v[2]; }",
  ),
  cpp(
    "a structured binding",
    ["Insert", "Reorder", "Promote"],
    'auto [m, p, i, c] = sample(1); printf("%d %d ", (int)sizeof(m), (int)sizeof(p));',
  ),
  cpp(
    "a defaulted comparison",
    ["Insert", "Reorder"],
    'Body a = sample(1), b = sample(2); a.pos[0] = 99; printf("%d ", a < b);',
    "",
    "auto operator<=>(const Body &) const = default;",
  ),
  cpp(
    "a variadic factory",
    ["Insert", "Reorder", "Promote"],
    "Body b = make@<Body>(1.5f); show(&b);",
    "template <class T, class... A> T make@(A... a) { return T{a...}; }",
  ),
  cpp(
    "a template that forwards",
    ["Insert", "Reorder", "Promote"],
    "std::vector<Body> v; add@(v, 1.5f); show(&v[0]);",
    "template <class V, class... A> void add@(V &v, A &&...a) { v.emplace_back(std::forward<A>(a)...); }",
  ),
  cpp(
    "a template that writes bytes",
    every,
    `${vector} save@(v);`,
    'template <class T> void save@(const std::vector<T> &all) { FILE *f = tmpfile(); fwrite(all.data(), sizeof(T), all.size(), f); printf("%ld ", ftell(f)); }',
  ),
  cpp(
    "a class template that reads bytes",
    every,
    'Box@<Body> box{sample(1)}; printf("%g ", box.second());',
    "template <class T> struct Box@ { T value; float second() const; };\ntemplate <class T> float Box@<T>::second() const { return reinterpret_cast<const float *>(&value)[1]; }",
  ),
  cpp(
    "a generic lambda that casts",
    every,
    `${vector} std::for_each(v.begin(), v.end(), [](auto &b) { printf("%g ", ((float *)&b)[1]); });`,
  ),
  cpp(
    "an iterator that is cast",
    every,
    `${vector} auto it = v.begin(); auto &b = *it; printf("%g ", reinterpret_cast<float *>(&b)[1]);`,
  ),
  cpp("a cast to a reference", every, 'Body b = sample(1); printf("%g ", reinterpret_cast<float (&)[6]>(b)[1]);'),
  cpp(
    "bytes in a vector",
    every,
    "std::vector<float> raw{1, 2, 3, 4, 0, 6, 0, 0, 0, 0, 0, 0}; show(reinterpret_cast<Body *>(raw.data()));",
  ),
  cpp("bit_cast", every, 'printf("%g ", std::bit_cast<std::array<float, 6>>(sample(1))[1]);'),
  cpp(
    "a method that indexes from the first member",
    every,
    'printf("%g ", sample(1).at@(2));',
    "",
    "float at@(int i) const { return (&mass)[i]; }",
  ),
  cpp(
    "a method that casts this",
    every,
    'printf("%g ", sample(1).raw@()[1]);',
    "",
    "const float *raw@() const { return (const float *)this; }",
  ),
  cpp("a tuple", every, "std::tuple<int, Body> t{1, {1, {2, 3, 4}, 5, 6}}; show(&std::get<1>(t));"),
  cpp(
    "a container's value_type",
    ["Insert", "Reorder", "Promote"],
    "std::vector<Body> v; add@(v); show(&v[0]);",
    "template <class V> void add@(V &v) { v.push_back({1, {2, 3, 4}, 5, 6}); }",
  ),
  cpp(
    "overloads that both take a list",
    ["Insert", "Reorder", "Promote"],
    "print@({1, {2, 3, 4}, 5, 6});",
    "struct Tag@ { char a; }; static void print@(Tag@) {} static void print@(const Body &b) { show(&b); }",
  ),
];

export const kernel = `typedef struct { float mass; float3 pos; int id; float charge; } Body;
__kernel void step(__global Body *all) { all[get_global_id(0)].pos.x += all[0].mass; }\n`;

export function includesOf(language: "c" | "c++") {
  const headers = ["assert.h", "math.h", "stddef.h", "stdio.h", "stdlib.h", "string.h", "CL/cl.h"];
  const more =
    language === "c" ? [] : ["algorithm", "array", "bit", "functional", "map", "memory", "optional", "tuple", "vector"];
  const outside = "float second_float(const void *p);\nvoid remember(void *p);\n";
  return [...headers, ...more].map((header) => `#include <${header}>\n`).join("") + outside;
}

/** A program with the uses, less its includes. `run` prints all their results. */
export function programOf(uses: readonly Use[]) {
  const parts = uses.map(({ body, declarations, members = "" }, index) => {
    const numbered = (text: string) => text.replaceAll("@", `_${index}`);
    return { members: numbered(members), code: numbered(`${declarations}\nstatic void use@(void) { ${body} }\n`) };
  });
  return `typedef struct Body {
    float mass;
    float pos[3];
    int id;
    float charge;
    ${parts.map(({ members }) => members).join(" ")}
} Body;
static void show(const Body *b) { printf("%g %g %g %g %d %g; ", b->mass, b->pos[0], b->pos[1], b->pos[2], b->id, b->charge); }
static Body sample(int n) {
    Body b;
    memset(&b, 0, sizeof b);
    b.mass = n; b.pos[0] = n + 1; b.pos[1] = n + 2; b.pos[2] = n + 3; b.id = n + 4; b.charge = n + 5;
    return b;
}
${parts.map(({ code }) => code).join("")}void run(void) { ${parts.map((_, index) => `use_${index}();`).join(" ")} }\n`;
}

export function workspaceOf(language: "c" | "c++", uses: readonly Use[]) {
  return { "k.cl": kernel, [language === "c" ? "main.c" : "main.cpp"]: includesOf(language) + programOf(uses) };
}
