// Wrappers and class hierarchies that serve several kernels, whose calls must not be mixed up.
import { expect, test } from "vitest";
import { expectFollowed, outcomeOf } from "../support/idioms";
import { openWorkspace } from "../support/workspace";

const api = "#include <CL/cl.h>\n#define SET(k, i, v) clSetKernelArg(k, i, sizeof v, &v)\n";
const buffer = "cl_mem b = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, 8 * sizeof(float), data, 0);";
const jogamp = "import com.jogamp.opencl.*;\nimport java.nio.*;\nimport java.util.*;\n";

const hidden = (body: string): Record<string, string> => ({
  "task.h": `#include <CL/cl.h>
class Task { struct Parts; Parts *parts;
public: Task(); Task(cl_program p, const char *name); Task &operator=(const Task &other);
  void put(int i, cl_mem v); void put(int i, int v); void go(cl_command_queue q);
  template <class A> void all(const A &a) { put(0, a); }
  template <class A, class B> void all(const A &a, const B &b) { all(a); put(1, b); }
  struct Slot { Task &task; int i; Slot(Task &t, int at) : task(t), i(at) {}
    template <class T> void operator=(const T &v) { task.put(i, v); } };
  Slot operator[](int i) { return Slot(*this, i); } };`,
  "task.cpp": `#include "task.h"\n${api}struct Task::Parts { cl_kernel k;
  Parts() : k(0) {} Parts(cl_program p, const char *name) { k = clCreateKernel(p, name, 0); }
  template <class T> void put(int i, T v) { SET(k, i, v); } };
Task::Task() { parts = new Parts(); }
Task::Task(cl_program p, const char *name) { parts = new Parts(p, name); }
Task &Task::operator=(const Task &other) { parts->k = other.parts->k; return *this; }
void Task::put(int i, cl_mem v) { parts->put(i, v); }
void Task::put(int i, int v) { parts->put(i, v); }
void Task::go(cl_command_queue q) { clEnqueueTask(q, parts->k, 0, 0, 0); }`,
  "main.cpp": `#include "task.h"
struct Filter { Task task; void load(cl_program p) { task = Task(p, "step"); }
  void run(cl_context c, cl_command_queue q, float *data, int n) { ${buffer}
${body} task.go(q); } };`,
});

test.each(["task.put(0, b); task.put(1, n);", "task.all(b, n);", "task.all(b); task[1] = n;"])(
  "follows a class that is defined outside the one that declares it: %s",
  (body) => expectFollowed(hidden(body)),
);

test("an assignment operator keeps no kernel without a name alive", () =>
  expectFollowed({
    ...hidden(""),
    "main.cpp": `#include "task.h"
Task make(cl_program p, const char *name) { return Task(p, name); }
struct Filter { Task task; void load(cl_program p) { task = make(p, "step"); } };
void run(Task &task, cl_context c, cl_command_queue q, float *data, int n) { ${buffer} task.all(b, n); task.go(q); }`,
  }));

test("shows a fault where a template's caller chose the type", async () => {
  const kernel = "__kernel void step(__global float *p, float n) { }";
  const workspace = await openWorkspace({ "k.cl": kernel, ...hidden("task.all(b, n);") });
  expect(workspace.alarms().map(({ file, line }) => `${file}:${line}`)).toEqual(["main.cpp:4"]);
});

test("one name may mean the kernel of each of several programs", async () => {
  const workspace = await openWorkspace({
    "a.cl": "__kernel void run(__global int *p, __global int *q) { }",
    "b.cl": "__kernel void run(__global int *p, int a, int b, int c, int d, int e, int f) { }",
    "main.cpp": `${api}struct Job { cl_kernel k; Job(cl_program p) { k = clCreateKernel(p, "run", 0); } };
void one(Job &job, cl_mem p) { SET(job.k, 0, p); SET(job.k, 1, p); }
void two(Job &job, cl_mem p, int n) { SET(job.k, 0, p); for (int i = 1; i < 7; i++) SET(job.k, i, n); }`,
  });
  expect(workspace.alarms()).toEqual([]);
  expect(workspace.service.check().kernels.map(({ status }) => status)).toEqual(["partly", "partly"]);
});

test.each([
  ["is written out", 'Job("a.cl")', 'Job("b.cl")', "name"],
  ["is put together", 'Job("a")', 'Job("b")', '"kernels/" + name + ".cl"'],
])("each subclass has the kernel of its own program, whose file's name %s", async (_, a, b, path) => {
  const outcome = async (count: string): Promise<string[]> => {
    const workspace = await openWorkspace({
      "kernels/a.cl": `__kernel void run(${count} n) { }`,
      "kernels/b.cl": "__kernel void run(long n, long m) { }",
      "main.cpp": `#include <CL/opencl.hpp>
struct Job { cl::Kernel k; cl::CommandQueue q; Job(std::string name) { k = cl::Kernel(cl::Program(read(${path})), "run"); } };
struct A : Job { A() : ${a} {} void go(int n) { k.setArg(0, n); q.enqueueTask(k); } };
struct B : Job { B() : ${b} {} void go(cl_long n) { k.setArg(0, n); k.setArg(1, n); q.enqueueTask(k); } };`,
    });
    const statuses = workspace.service.check().kernels.map(({ status }) => status);
    return [...statuses, ...workspace.alarms().map(({ rule, line }) => `${rule} ${line}`)];
  };
  expect(await outcome("int")).toEqual(["checked", "checked"]);
  expect(await outcome("long")).toEqual(["checked", "checked", "kernel-arg 3"]);
});

test("a member that several functions set may hold programs of one file", async () => {
  const load = (name: string, file: string): string =>
    `void ${name}(struct State *s) { const char *text = read("${file}"); s->p = clCreateProgramWithSource(0, 1, &text, 0, 0); }`;
  const outcome = await outcomeOf({
    "wide.cl": "__kernel void step(long n) { }",
    "narrow.cl": "__kernel void step(int n) { }",
    "state.h": `${api}struct State { cl_program p; };`,
    "load.c": `#include "state.h"\n${load("installed", "/opt/wide.cl")}\n${load("local", "wide.cl")}`,
    "main.c": `#include "state.h"\nvoid run(struct State *s, int n) { SET(clCreateKernel(s->p, "step", 0), 0, n); }`,
  });
  expect(outcome.rules).toEqual(["kernel-arg"]);
});

test("a launch that may be of several kernels does not lack what only a namesake has", async () => {
  const outcome = await outcomeOf({
    "short.cl": "__kernel void step(int a) { }\n__kernel void other(int a) { }",
    "long.cl": "__kernel void step(int a, int b, int c) { }",
    "main.c": `${api}cl_kernel current;
void useStep(cl_program p, int a) { current = clCreateKernel(p, "step", 0); SET(current, 0, a); }
void useOther(cl_program p, int a) { current = clCreateKernel(p, "other", 0); SET(current, 0, a); }
void go(cl_command_queue q) { clEnqueueTask(q, current, 0, 0, 0); }`,
  });
  expect(outcome).toMatchObject({ rules: [], gaps: [expect.stringContaining("several files define `step`")] });
});

const byName = (condition: string, count: string = "int"): Record<string, string> => ({
  "k.cl": `__kernel void total(__global float *a, __global float *sum, int n) { }
__kernel void step(__global float *a, ${count} n) { }`,
  "Main.java": `${jogamp}class Main { CLProgram program; CLCommandQueue queue;
static Set<String> sums = new HashSet<>(Arrays.asList("total", "peak"));
void run(String name, CLBuffer<FloatBuffer> a) { CLKernel k = program.createCLKernel(name);
  if (${condition}) { k.putArg(a).putArg(a).putArg(8); queue.putTask(k); }
  else { k.putArg(a).putArg(8); queue.putTask(k); } }
void one(CLBuffer<FloatBuffer> a) { run("total", a); }
void two(CLBuffer<FloatBuffer> a) { run("step", a); } }`,
});

test("a wrapper may look a kernel's name up in a set", async () => {
  expect(await outcomeOf(byName("sums.contains(name)"))).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcomeOf(byName("sums.contains(name)", "long"))).rules).toEqual(["kernel-arg"]);
});

test("a wrapper may tell by a kernel's name in a way that is not followed", async () => {
  expect(await outcomeOf(byName("Rules.isSum(name)"))).toMatchObject({ rules: [], verdict: "partly" });
  expect((await outcomeOf(byName("Rules.isSum(name)", "long"))).rules).toContain("kernel-arg");
});

const subclass = (imports: string, load: string): Record<string, string> => ({
  "base.cl": "__kernel void step(int a) { }",
  "Base.java": `${jogamp}class Base { CLContext context; CLProgram program; CLKernel k;
void load() { program = context.createProgram(read("base.cl")).build(); }
void start() { load(); k = program.createCLKernel("step"); }
void run() { k.setArg(0, 1); } }`,
  "Sub.java": `${imports}class Sub extends Base { ${load}\nvoid run() { k.setArg(0, 1).setArg(1, 2); } }`,
});

test("a subclass needs no import to bind the kernel that it inherits", async () =>
  expect((await outcomeOf(subclass("", ""))).rules).toEqual(["kernel-arg"]));

test("a subclass may load another program for the name that its base asks for", async () => {
  const load = 'void load() { program = context.createProgram(read("sub.cl")).build(); }';
  const outcome = await outcomeOf({ "sub.cl": "__kernel void step(int a, int b) { }", ...subclass(jogamp, load) });
  expect(outcome).toMatchObject({ rules: [], gaps: [expect.stringContaining("several files define `step`")] });
});

const python = "import numpy as np\nimport pyopencl as cl\nimport other\n";
const launch = "(queue, (8,), None, cl.Buffer(ctx, flags, hostbuf=np.zeros(8, np.float32)), np.int32(8))";

test("an override does not meet what a sibling class has stored", async () => {
  const sibling = (name: string, value: string): string => `class On_${name}(Base):
    def load(self, prefix):
        self.work = getattr(cl.Program(ctx, open("k.cl").read()).build(), prefix + "${name}")
    def run(self, index):
        self.work.set_arg(index, ${value})\n`;
  const outcome = (count: string) =>
    outcomeOf({
      "k.cl": `__kernel void step(${count} n) { }\n__kernel void stop(long n) { }`,
      "main.py": `${python}class Base:
    def __init__(self):
        self.load("st")
        self.run(0)
    def load(self, prefix):
        raise NotImplementedError()
    def run(self, index):
        raise NotImplementedError()
${sibling("ep", "np.int32(8)")}${sibling("op", "np.int64(8)")}`,
    });
  expect(await outcome("int")).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcome("long")).rules).toEqual(["kernel-arg"]);
});

test("one variable may hold another library's program as well", async () => {
  const outcome = await outcomeOf({
    "main.py": `${python}SOURCE = "__kernel void step(int a) { }"
program = None
def start(on_opencl):
    global program
    program = cl.Program(ctx, SOURCE).build() if on_opencl else other.compile()
def run(on_opencl):
    if on_opencl:
        program.step(queue, (8,), None, np.int32(8))
    else:
        program.function("step")
`,
  });
  expect(outcome).toMatchObject({ rules: [], verdict: expect.stringMatching(/^(?:checked|partly)$/) });
});

test("a program may keep its kernel under a name of the host's", () =>
  expectFollowed({
    "main.py": `${python}program = cl.Program(ctx, open("k.cl").read()).build()
kernel = getattr(program, "kept", None)
if kernel is None:
    kernel = cl.Kernel(program, "step")
kernel${launch}
`,
  }));

test("a package that is not in the workspace may launch a kernel by its name", async () => {
  const outcome = (count: string, call: string, definition: string = "from tools import Runner") =>
    outcomeOf({
      "k.cl": `__kernel void step(${count} n) { }`,
      "main.py": `import numpy as np\n${definition}\nRunner("k.cl").run_kernel("step", ${call})\n`,
    });
  expect(await outcome("int", "(8,), None, np.int32(8)")).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcome("long", "(8,), None, np.int32(8)")).rules).toEqual(["kernel-arg"]);
  expect(await outcome("int", "(8,), None, 8")).toMatchObject({ rules: [], verdict: "partly" });
  expect(await outcome("int", "np.int64(8), np.int64(8), np.int64(8)")).toMatchObject({
    rules: [],
    verdict: "not-checked",
  });
  const own = "class Runner:\n    def run_kernel(self, *args):\n        print(args)";
  expect(await outcome("long", "(8,), None, np.int32(8)", own)).toMatchObject({ rules: [], verdict: "not-checked" });
});

test("the address of a struct is that of the buffer that it starts with", async () => {
  const host = (size: string): Record<string, string> => ({
    "main.c": `${api}struct Block { cl_mem memory; size_t bytes; };
void run(cl_context c, cl_program p, float *data, int n) { ${buffer} struct Block block = { b, 32 };
  cl_kernel k = clCreateKernel(p, "step", 0); clSetKernelArg(k, 0, ${size}, &block); SET(k, 1, n); }`,
  });
  await expectFollowed(host("sizeof(cl_mem)"));
  const kernel = "__kernel void step(__global float *p, int n) { }";
  expect((await outcomeOf({ "k.cl": kernel, ...host("sizeof block") })).rules).toEqual(["kernel-arg"]);
});

const table = (label: string, last: string, first: string = ""): Record<string, string> => {
  const names = Array.from({ length: 10 }, (_, at) => `k${at}`);
  return {
    "k.cl": `${names.map((name) => `__kernel void ${name}(__global int *a, __global int *b, __global int *c) { }`).join("\n")}
__kernel void step(__global int *a, ${last} n) { }`,
    "main.cpp": `${api}struct Entry { cl_kernel k; std::string name; };
struct Row { std::string label; Entry entry; };
struct Device { std::map<std::string, Entry> entries; cl_program p;
  Device(std::vector<Row> all) { Labels labels; for (Row row : all) {
    row.entry.k = clCreateKernel(p, row.entry.name.c_str(), 0); entries[${label}] = row.entry; } }
  void set(std::string label, int i, size_t size, void *v) { clSetKernelArg(entries[label].k, i, size, v); } };
Device *device; std::vector<Row> rows;
void list() { rows = { ${[...names, "step"].map((name) => `{ "my ${name}", { 0, "${name}" } }`).join(", ")} }; }
void start() { list(); device = new Device(rows); }
void run(cl_mem a, cl_mem b, cl_mem c, int n) { ${first}
  device->set("my k0", 0, sizeof a, &a); device->set("my k0", 1, sizeof b, &b); device->set("my k0", 2, sizeof c, &c);
  device->set("my step", 0, sizeof a, &a); device->set("my step", 1, sizeof n, &n); }`,
  };
};

test("structs with kernels are filed under the labels of a table", async () => {
  expect(await outcomeOf(table("row.label", "int"))).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcomeOf(table("row.label", "long"))).rules).toEqual(["kernel-arg"]);
});

test("each of many kernels under labels that are not known may be meant", async () =>
  expect(await outcomeOf(table("labels.next()", "int"))).toMatchObject({ rules: [], verdict: "checked" }));

test("no kernel is judged by the lists of all that may be under one label", async () => {
  const outcome = await outcomeOf(table("labels.next()", "int", "device = new Device(rows); list();"));
  expect(outcome).toMatchObject({ rules: [], verdict: "partly" });
});

const memories = (made: string): Record<string, string> => ({
  "k.cl": "__kernel void step(__global float *p) { }",
  "Main.java": `import static org.jocl.CL.*;\nimport org.jocl.*;
class Memory { cl_mem id; long size; Memory(long size) { this.size = size; id = clCreateBuffer(context, 0, size, null, null); }
  cl_mem id() { return id; } long size() { return size; } }
class Scratch extends Memory { Scratch(long size) { super(size); } }
class Main { int next;
void put(cl_kernel k, Memory... all) { next = 0; for (Memory one : all) {
  if (${made}) clSetKernelArg(k, next++, one.size(), null);
  else clSetKernelArg(k, next++, Sizeof.cl_mem, Pointer.to(one.id())); } }
void run(cl_program p, boolean some) { put(clCreateKernel(p, "step", null), some ? new Memory(64) : null); } }`,
});

test("an object that is null or of one class is of no other", async () =>
  expect(await outcomeOf(memories("one instanceof Scratch"))).toMatchObject({ rules: [], verdict: "checked" }));

test("a wrapper that may ask for local memory in place of a buffer may go either way", async () =>
  expect(await outcomeOf(memories("Kinds.isLocal(one.size)"))).toMatchObject({ rules: [], verdict: "partly" }));

test("a caller behind a switch that is off may give a buffer its type", async () => {
  const outcome = (other: string) =>
    outcomeOf({
      "k.cl": "__kernel void step(__global double *p) { }",
      "step.c": `${api}void runStep(cl_program p, cl_mem b) { SET(clCreateKernel(p, "step", 0), 0, b); }`,
      "layer.c": `#ifdef FAST\nvoid forward(struct Layer l) { ${other}(l.program, l.floats); }\n#endif`,
    });
  expect((await outcome("runStep")).verdict).toBe("partly");
  expect((await outcome("runOther")).verdict).toBe("checked");
});

test("a namesake with pointers and few of the members is no twin because the host allocates it", async () => {
  const rulesWith = async (members: string): Promise<string[]> => {
    const outcome = await outcomeOf({
      "k.cl": "__kernel void step(int n) { }",
      "options.cl": "struct option { char name[16]; int kind; float low, high; };",
      "main.c": `${api}struct option { int kind; ${members} double first, last; int wraps, given; };
void run(int n) { struct option *all = malloc(n * sizeof(struct option)); const char *text = read("k.cl");
  SET(clCreateKernel(clCreateProgramWithSource(0, 1, &text, 0, 0), "step", 0), 0, n); }`,
    });
    expect(outcome.verdict).toBe("checked");
    return outcome.rules;
  };
  expect(await rulesWith("const char *name, *label;")).toEqual([]);
  expect(await rulesWith("char name[16];")).toContain("layout-mismatch");
});

const anyKernel = (kernels: string, names: readonly string[], more: string): Record<string, string> => ({
  "k.cl": kernels,
  "main.cpp": `${api}struct Task { cl_kernel k; Task(const char *name) { k = clCreateKernel(program, name, 0); } };
${names.map((name) => `Task *${name}Task; void make_${name}() { ${name}Task = new Task("${name}"); }`).join("\n")}
${more}`,
});

test("a parameter is not checked by the list of a function that may be given any kernel", async () => {
  const outcome = (more: string) =>
    outcomeOf(
      anyKernel(
        `__kernel void step(int a${more}) { }\n__kernel void scale(int a, float by) { }`,
        ["step", "scale"],
        `void run(cl_command_queue q, int a) { SET(stepTask->k, 0, a); clEnqueueTask(q, stepTask->k, 0, 0, 0); }
void spare(Task &task, int a, float by) { SET(task.k, 0, a); SET(task.k, 1, by); }`,
      ),
    );
  expect(await outcome("")).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcome(", float added")).verdict).toBe("partly");
});

test("an unused kernel does not claim the list that callers give to its sibling", async () => {
  const outcome = await outcomeOf({
    "k.cl": `__kernel void step(__global int *a, int rows, int columns) { }
__kernel void steps(__global int *a, int rows, int columns, int count) { }`,
    "main.cpp": `${api}struct Task { cl_kernel k; };
Task make(cl_program p, const char *name) { Task task; task.k = clCreateKernel(p, name, 0); return task; }
struct Model { std::vector<Task> tasks; Model(cl_program p); void run(cl_command_queue q, cl_context c); };
Model::Model(cl_program p) { tasks.push_back(make(p, "step")); tasks.push_back(make(p, "steps")); }
void launch(Task &task, cl_command_queue q, cl_mem a, int rows, int columns) {
  SET(task.k, 0, a); SET(task.k, 1, rows); SET(task.k, 2, columns); clEnqueueTask(q, task.k, 0, 0, 0); }
void Model::run(cl_command_queue q, cl_context c) { launch(tasks[0], q, clCreateBuffer(c, 0, 8 * sizeof(int), 0, 0), 2, 4); }`,
  });
  expect(outcome).toMatchObject({ rules: [], verdict: expect.stringMatching(/^(?:checked|partly)$/) });
});

test("a table that one branch fills by name may be filled by another in a loop", async () => {
  const outcome = (otherwise: string) =>
    outcomeOf({
      "k.cl": "__kernel void first(int a) { }\n__kernel void step(int a) { }\n__kernel void pass1(long a) { }",
      "main.c": `${api}struct State { cl_kernel extra[8]; };
void start(struct State *s, cl_program p, int isPlain, int count) {
  if (isPlain) { s->extra[0] = clCreateKernel(p, "first", 0); s->extra[1] = clCreateKernel(p, "step", 0); }
  ${otherwise} }
void run(struct State *s, cl_long a) { SET(s->extra[1], 0, a); }`,
    });
  expect((await outcome("")).rules).toEqual(["kernel-arg"]);
  const loop = "else for (int i = 0; i < count; i++) s->extra[i] = clCreateKernel(p, nameOf(i), 0);";
  expect(await outcome(loop)).toMatchObject({ rules: [], verdict: "partly" });
});

test("the lists for several kernels without names are not taken for one kernel's", async () => {
  const outcome = await outcomeOf({
    "k.cl": `__kernel void step(__global int *source, int rows, int columns, int depth) { }
__kernel void other(int first, int second, int third, int fourth) { }`,
    "main.c": `${api}void run(cl_program p, cl_mem source, int rows, int columns, int depth) {
  cl_kernel k; clCreateKernelsInProgram(p, 1, &k, 0);
  SET(k, 0, source); SET(k, 1, rows); SET(k, 2, columns); SET(k, 3, depth);
  SET(k, 0, depth); SET(k, 1, rows); SET(k, 2, columns); SET(k, 3, depth); }`,
  });
  expect(outcome).toMatchObject({ rules: [], gaps: [expect.stringContaining("the driver chooses")] });
});

test("an array does not go to the overload that takes a buffer", async () => {
  const outcome = await outcomeOf({
    "k.cl": "__kernel void step(__global float *p) { }",
    "main.cpp": `${api}constexpr size_t SIZES[] = { 8, 4 }; constexpr size_t COUNT = 2 * SIZES[0];
void put(cl_kernel k, const cl_mem &b, std::array<float, 2> &out) { SET(k, 0, b); }
void put(cl_kernel k, const std::array<float, COUNT> &values, std::array<float, 2> &out) { put(k, upload(values), out); }
void run(cl_program p, std::array<float, 2> &out) { std::array<float, COUNT> values; put(clCreateKernel(p, "step", 0), values, out); }`,
  });
  expect(outcome).toMatchObject({ rules: [], verdict: "partly" });
});

test("a macro may take a variable's name before the kernel that it turns into a string", async () => {
  const outcome = (count: string) =>
    outcomeOf({
      "main.cpp": `${api}#define CODE(name, ...) const char *name = #__VA_ARGS__
void run(cl_program p, int n) { CODE(text, __kernel void step(${count} n) { }); SET(clCreateKernel(p, "step", 0), 0, n); }`,
    });
  expect(await outcome("int")).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcome("long")).rules).toEqual(["kernel-arg"]);
});
