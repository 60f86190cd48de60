// Generates host programs in which each kernel's arguments pass through random layers of the idioms of real wrappers.
// The layers copy, swap, choose and count, so only a run tells which value reaches which parameter.
import fc from "fast-check";

/** One kernel's share of a program. */
interface Parts {
  /** At file level. */
  declarations: string[];
  /** In the function that makes the kernel. */
  setup: string[];
}

type Pick = (count: number) => number;
interface Layer {
  readonly needsCpp?: boolean;
  /** Wraps an expression, and gives the new one. `id` is a name that nothing else has. */
  wrap(inner: string, id: string, parts: Parts, pick: Pick): string;
}

const c = (wrap: Layer["wrap"]): Layer => ({ wrap });
const cpp = (wrap: Layer["wrap"]): Layer => ({ wrap, needsCpp: true });
const after = (list: string[], text: string, result: string) => (list.push(text), result);

/** Each takes a `const char *`. */
const nameLayers: Layer[] = [
  c((name, id, { setup }) => after(setup, `const char *${id} = ${name};`, id)),
  c((name, id, { setup }) => after(setup, `const char *${id}[] = {"decoy", ${name}, NULL};`, `${id}[1]`)),
  c((name, id, { setup }) => after(setup, `char ${id}[64]; snprintf(${id}, sizeof ${id}, "%s", ${name});`, id)),
  c((name, id, { declarations }) =>
    after(
      declarations,
      `static const char *${id}(int own, const char *name) { return own ? name : "decoy"; }`,
      `${id}(1, ${name})`,
    ),
  ),
  cpp((name, id, { setup }) => after(setup, `std::string ${id} = ""; ${id} += ${name};`, `${id}.c_str()`)),
];

/** Each takes a `cl_kernel`, in the function that makes it. */
const handleLayers: Layer[] = [
  c((kernel, id, { setup }) => after(setup, `cl_kernel ${id}; CHECK((${id} = ${kernel}, 0));`, id)),
  c((kernel, id, { declarations, setup }) => {
    declarations.push(
      `static int ${id}(cl_kernel from, cl_kernel *to) { if (!from) return -1; *to = from; return 0; }`,
    );
    return after(setup, `cl_kernel ${id}k = NULL; if (${id}(${kernel}, &${id}k) != 0) return;`, `${id}k`);
  }),
  c((kernel, id, { setup }, pick) =>
    after(
      setup,
      `cl_kernel ${id} = DECOY; switch (${pick(2) + 1}) { case 0: break; case 1: case 2: ${id} = ${kernel}; break; default: break; }`,
      id,
    ),
  ),
  cpp((kernel, id, { setup }) =>
    after(setup, `cl_kernel ${id}a = ${kernel}, ${id}b = DECOY; std::swap(${id}a, ${id}b);`, `${id}b`),
  ),
  cpp((kernel, id, { setup }) =>
    after(setup, `cl_kernel ${id}a = DECOY; cl_kernel &${id}r = ${id}a; ${id}r = ${kernel};`, `${id}a`),
  ),
  cpp((kernel, id, { setup }) =>
    after(setup, `std::vector<cl_kernel> ${id}{${kernel}}; auto ${id}c = ${id}; ${id}c[0] = DECOY;`, `${id}.front()`),
  ),
  cpp((kernel, id, { setup }) => after(setup, `std::optional<cl_kernel> ${id}; ${id} = ${kernel};`, `${id}.value()`)),
  cpp((kernel, id, { setup }) =>
    after(setup, `auto ${id} = std::async(std::launch::deferred, [&] { return ${kernel}; });`, `${id}.get()`),
  ),
  cpp((kernel, id, { declarations, setup }) => {
    declarations.push(
      `struct ${id}T { explicit ${id}T(cl_kernel k) : ${id}T(k, 0) {} ${id}T(cl_kernel k, int) : held(k) {} operator cl_kernel() const { return held; } cl_kernel held; };`,
    );
    return after(
      setup,
      `auto ${id}a = std::make_unique<${id}T>(${kernel}); auto ${id}b = std::move(${id}a);`,
      `cl_kernel(*${id}b)`,
    );
  }),
];

/** Each keeps a `cl_kernel` from the function that makes it for the one that uses it. */
const storageLayers: Layer[] = [
  c(
    (kernel, id, { declarations, setup }) => (
      declarations.push(`static cl_kernel ${id};`),
      after(setup, `${id} = ${kernel};`, id)
    ),
  ),
  c((kernel, id, { declarations, setup }) => {
    declarations.push(`static struct { cl_kernel other, own; } ${id};`);
    return after(setup, `${id}.other = DECOY; ${id}.own = ${kernel};`, `${id}.own`);
  }),
  c((kernel, id, { declarations, setup }) => {
    declarations.push(`static cl_kernel ${id}[3];`);
    return after(setup, `${id}[1] = DECOY; ${id}[2] = ${kernel};`, `${id}[2]`);
  }),
  c((kernel, id, { declarations, setup }) => {
    declarations.push(`struct ${id}S { cl_kernel kernel; }; static struct ${id}S *${id};`);
    return after(setup, `${id} = (struct ${id}S *)malloc(sizeof *${id}); ${id}->kernel = ${kernel};`, `${id}->kernel`);
  }),
  cpp((kernel, id, { declarations, setup }) => {
    declarations.push(`static std::map<std::string, cl_kernel> ${id};`);
    return after(setup, `${id}["other"] = DECOY; ${id}["own"] = ${kernel};`, `${id}.at("own")`);
  }),
  cpp((kernel, id, { declarations, setup }) => {
    declarations.push(
      `class ${id}C { cl_kernel held; public: ${id}C(cl_kernel k) : held(k) {} cl_kernel get() const { return held; } };`,
    );
    declarations.push(`static std::shared_ptr<${id}C> ${id}, ${id}other;`);
    return after(
      setup,
      `${id}other = std::make_shared<${id}C>(DECOY); ${id} = std::make_shared<${id}C>(${kernel});`,
      `${id}->get()`,
    );
  }),
];

const signature = "cl_kernel k, cl_uint i, size_t size, const void *value";

/** Each takes what can be called like `clSetKernelArg`. */
const callLayers: Layer[] = [
  c((set, id, { declarations }) =>
    after(declarations, `static cl_int ${id}(${signature}) { return ${set}(k, i, size, value); }`, id),
  ),
  c((set, id, { declarations }) => {
    declarations.push(
      `static cl_int ${id}f(${signature}) { cl_int e = ${set}(k, i, size, value); if (e != CL_SUCCESS) { puts("failed"); return e; } return 0; }`,
    );
    return after(
      declarations,
      `static const struct { int tag; Setter set; } ${id}[] = {{0, NULL}, {1, ${id}f}};`,
      `${id}[1].set`,
    );
  }),
  c((set, id, { declarations, setup }) => {
    declarations.push(
      `static cl_int ${id}f(${signature}) { return ${set}(k, i, size, value); }`,
      `static Setter ${id};`,
    );
    return after(setup, `${id} = ${id}f;`, id);
  }),
  c((set, id, { declarations }) => {
    declarations.push(
      `static cl_int ${id}f(const void *value, size_t size, cl_uint i, cl_kernel k) { return ${set}(k, i - 1, size, value); }`,
    );
    return after(declarations, `#define ${id}(k, i, size, value) ${id}f(value, size, (i) + 1, k)`, id);
  }),
  cpp((set, id, { declarations }) =>
    after(declarations, `static const auto ${id} = [](${signature}) { return ${set}(k, i, size, value); };`, id),
  ),
  cpp((set, id, { declarations }) =>
    after(
      declarations,
      `static cl_int ${id}(${signature}) { std::function<cl_int(cl_uint)> f = [&](cl_uint at) { return ${set}(k, at, size, value); }; return f(i); }`,
      id,
    ),
  ),
  cpp((set, id, { declarations, setup }) => {
    declarations.push(`struct ${id}B { virtual ~${id}B() {} virtual cl_int put(${signature}) = 0; };`);
    declarations.push(
      `struct ${id}N : ${id}B { cl_int put(cl_kernel, cl_uint, size_t, const void *) override { return 0; } };`,
    );
    declarations.push(
      `struct ${id}D : ${id}B { cl_int put(${signature}) override { return ${set}(k, i, size, value); } };`,
      `static ${id}B *${id};`,
    );
    return after(setup, `${id} = new ${id}D();`, `${id}->put`);
  }),
  cpp((set, id, { declarations }) =>
    after(
      declarations,
      `struct ${id} { cl_int operator()(${signature}) const { return ${set}(k, i, size, value); } };`,
      `${id}()`,
    ),
  ),
];

interface Binder {
  readonly needsCpp?: boolean;
  /** Binds the variables in their order, with `set`, to the kernel `k`. */
  write(set: string, values: readonly string[], id: string, declarations: string[]): string;
}

const binders: Binder[] = [
  {
    write: (set, values) =>
      values.map((value, index) => `CHECK(${set}(k, ${index}, sizeof ${value}, &${value}));`).join(" "),
  },
  {
    write: (set, values) =>
      `cl_uint n = 0; ${values.map((value) => `${set}(k, n++, sizeof(${value}), (void *)&${value});`).join(" ")}`,
  },
  {
    write: (set, values) =>
      `cl_uint n = 0; if (${values.map((value) => `${set}(k, n++, sizeof ${value}, &${value}) != CL_SUCCESS`).join(" || ")}) return;`,
  },
  {
    write: (set, values) =>
      `struct { size_t size; const void *at; } all[] = {${values.map((value) => `{sizeof ${value}, &${value}}`).join()}};
       for (cl_uint i = 0; i < sizeof all / sizeof all[0]; i++) ${set}(k, i, all[i].size, all[i].at);`,
  },
  {
    needsCpp: true,
    write(set, values, id, declarations) {
      declarations.push(`static void ${id}(cl_kernel, cl_uint) {}`);
      declarations.push(
        `template <class T, class... R> void ${id}(cl_kernel k, cl_uint i, const T &first, const R &...rest) { ${set}(k, i, sizeof(T), &first); ${id}(k, i + 1, rest...); }`,
      );
      return `${id}(k, 0, ${values.join()});`;
    },
  },
  {
    needsCpp: true,
    write(set, values, id, declarations) {
      declarations.push(
        `template <class... A> void ${id}(cl_kernel k, A &&...all) { cl_uint i = 0; (${set}(k, i++, sizeof all, &all), ...); }`,
      );
      return `${id}(k, ${values.join()});`;
    },
  },
  {
    needsCpp: true,
    write(set, [first, ...others], id, declarations) {
      declarations.push(
        `struct ${id} { cl_kernel kernel; cl_uint next = 0; template <class T> ${id} &operator<<(T value) { ${set}(kernel, next++, sizeof(T), &value); return *this; } };`,
      );
      return `${id} a{k}; ${id} &same = a; ${id} copy = a; copy.next = 7; same << ${first}; a << ${others.join(" << ")};`;
    },
  },
  {
    needsCpp: true,
    write: (set, values) =>
      `std::vector<std::pair<size_t, const void *>> all; ${values.map((value) => `all.push_back({sizeof ${value}, &${value}});`).join(" ")}
       cl_uint i = 0; for (const auto &[size, at] : all) ${set}(k, i++, size, at);`,
  },
];

const types = [
  { kernel: "int", host: "cl_int", size: 4 },
  { kernel: "long", host: "cl_long", size: 8 },
  { kernel: "short", host: "cl_short", size: 2 },
];

const prologue = (isCpp: boolean) => `#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
${isCpp ? ["functional", "future", "map", "memory", "optional", "string", "vector"].map((name) => `#include <${name}>`).join("\n") : ""}
#define CHECK(call) do { if ((call) != CL_SUCCESS) { printf("%s gave %d\\n", #call, (call)); exit(1); } } while (0)
#define DECOY clCreateKernel(program, "decoy", NULL)
typedef cl_int (*Setter)(cl_kernel, cl_uint, size_t, const void *);`;

/** Prints each binding as `NAME INDEX SIZE`. */
export const recordingStub = `#include <CL/cl.h>
#include <stdio.h>
#include <string.h>
cl_kernel clCreateKernel(cl_program p, const char *name, cl_int *status) { if (status) *status = 0; return (cl_kernel)strdup(name); }
cl_int clSetKernelArg(cl_kernel k, cl_uint index, size_t size, const void *value) { printf("%s %u %zu\\n", (char *)k, index, size); return 0; }
cl_int clEnqueueTask(cl_command_queue q, cl_kernel k, cl_uint n, const cl_event *wait, cl_event *done) { return 0; }
`;

export interface GeneratedKernel {
  readonly name: string;
  readonly parameterSizes: readonly number[];
  readonly source: string;
  readonly host: string;
}

function generateKernel(name: string, isCpp: boolean, isSpoilt: boolean, pick: Pick): GeneratedKernel {
  const parts: Parts = { declarations: [], setup: [] };
  let serial = 0;
  const oneOf = <Item extends { needsCpp?: boolean }>(items: Item[]) => {
    const usable = items.filter(({ needsCpp }) => isCpp || !needsCpp);
    return usable[pick(usable.length)]!;
  };
  const wrapped = (inner: string, layers: Layer[], count: number): string =>
    count === 0 ? inner : wrapped(oneOf(layers).wrap(inner, `${name}_${serial++}`, parts, pick), layers, count - 1);
  const made = `clCreateKernel(program, ${wrapped(`"${name}"`, nameLayers, pick(3))}, NULL)`;
  const kept = wrapped(wrapped(made, handleLayers, pick(3)), storageLayers, 1);
  const set = wrapped("clSetKernelArg", callLayers, pick(4));
  const parameters = [0, 1, 2].map(() => pick(types.length));
  const spoilt = isSpoilt ? pick(parameters.length) : -1;
  const locals = parameters.map(
    (type, index) => `${types[(type + Number(index === spoilt)) % types.length]!.host} v${index} = 1;`,
  );
  const binding = oneOf(binders).write(set, ["v0", "v1", "v2"], `${name}_all`, parts.declarations);
  return {
    name,
    parameterSizes: parameters.map((type) => types[type]!.size),
    source: `__kernel void ${name}(${parameters.map((type, index) => `${types[type]!.kernel} p${index}`).join(", ")}) {}`,
    host: [
      ...parts.declarations,
      `void make_${name}(cl_program program) {\n${parts.setup.join("\n")}\n}`,
      `void use_${name}(cl_command_queue queue) {\ncl_kernel k = ${kept};\n${locals.join(" ")}\n${binding}\nclEnqueueTask(queue, k, 0, NULL, NULL);\n}`,
    ].join("\n"),
  };
}

/** Every second kernel is meant to get one value of the wrong type. */
export function generateProgram(seed: number, isCpp: boolean, count: number) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 40 * count });
  const pick: Pick = (bound) => numbers.pop()! % bound;
  const kernels = Array.from({ length: count }, (_, index) =>
    generateKernel(`job${index}`, isCpp, index % 2 === 1, pick),
  );
  const calls = kernels.map(({ name }) => `make_${name}(NULL); use_${name}(NULL);`);
  return {
    kernels,
    device: [...kernels.map(({ source }) => source), "__kernel void decoy(float only) {}"].join("\n"),
    host: [prologue(isCpp), ...kernels.map(({ host }) => host), `int main(void) {\n${calls.join("\n")}\n}`].join(
      "\n\n",
    ),
  };
}
