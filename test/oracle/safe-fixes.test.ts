// A safe fix changes nothing that a program prints. Hosts are put together at random from the uses in fixes/uses.ts,
// and each is compiled and run before and after every safe fix, and after fix-all.
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fixAll } from "../../server/src/engine/fix-all";
import { isLoud, isSafe } from "../../server/src/model/finding";
import { pythonUses, pythonWorkspace } from "../fixes/python-uses";
import { includesOf, kernel, ordinaryUses, riskyUses, type Use, workspaceOf } from "../fixes/uses";
import { edited, type Files, fixed } from "../support/fixes";
import { folderWith } from "../support/folder";
import { runPython } from "../support/python";
import { openWorkspace } from "../support/workspace";

type Language = "c" | "c++";

const seed = Number(process.env.SEED ?? 11);

/** The first needs the host's members moved, the second needs them in another order, and the third both. */
const kernels = [
  kernel,
  kernel.replace(/\{.*?\}/, "{ float charge; int id; float pos[3]; float mass; }").replace("pos.x", "pos[0]"),
  kernel.replace(/\{.*?\}/, "{ int id; float charge; float3 pos; float mass; }"),
];

/** What the programs call, outside the workspace. A buffer is plain memory that refuses a transfer past its end. */
const outside = `#include <stdlib.h>
#include <string.h>
#include <CL/cl.h>
struct _cl_mem { size_t size; char *bytes; };
float second_float(const void *p) { return ((const float *)p)[1]; }
void remember(void *p) {}
cl_mem clCreateBuffer(cl_context c, cl_mem_flags f, size_t size, void *p, cl_int *e) {
    cl_mem m = (cl_mem)malloc(sizeof *m);
    m->size = size;
    m->bytes = (char *)calloc(1, size);
    return m;
}
#define TRANSFER(name, pointer, to, from) \\
    cl_int name(cl_command_queue q, cl_mem m, cl_bool b, size_t at, size_t size, pointer p, cl_uint n, const cl_event *w, cl_event *e) { \\
        return at + size > m->size ? CL_INVALID_VALUE : (memcpy(to, from, size), 0); \\
    }
TRANSFER(clEnqueueWriteBuffer, const void *, m->bytes + at, p)
TRANSFER(clEnqueueReadBuffer, void *, p, m->bytes + at)
void *clEnqueueMapBuffer(cl_command_queue q, cl_mem m, cl_bool b, cl_map_flags f, size_t at, size_t size, cl_uint n,
                         const cl_event *w, cl_event *e, cl_int *r) { return m->bytes + at; }
cl_int clEnqueueUnmapMemObject(cl_command_queue q, cl_mem m, void *p, cl_uint n, const cl_event *w, cl_event *e) { return 0; }
cl_int clSetKernelArg(cl_kernel k, cl_uint i, size_t size, const void *p) { return 0; }
`;

interface Version {
  readonly title: string;
  readonly text: string;
}

/** Each ordinary use is in one program at least. Every other program has a use that some fixes would break. */
function programsIn(language: Language, count: number) {
  const [ordinary, risky] = [ordinaryUses, riskyUses].map((all) => {
    const uses = all.filter((use) => (use.language ?? language) === language);
    return fc.sample(fc.shuffledSubarray(uses, { minLength: uses.length }), { seed, numRuns: 1 })[0];
  });
  // The uses that only some fixes break come first, as they are the ones that leave a safe fix to try.
  const partly = risky.filter(({ unsafe }) => unsafe.length < 4);
  const chosen = [...partly.slice(0, count / 4), ...risky.filter((use) => !partly.includes(use))];
  return fc.sample(fc.constantFrom(...kernels), { seed, numRuns: count }).map((text, index) => {
    const turn = index >> 1;
    const uses: Use[] = ordinary.filter((_, at) => at % (count / 2) === turn);
    const own = index % 2 ? [...uses.slice(0, 2), chosen[turn]] : uses;
    return { names: own.map(({ name }) => name), files: { ...workspaceOf(language, own), "k.cl": text } };
  });
}

async function versionsOf(files: Files, path: string) {
  const { service } = await openWorkspace(files);
  const fixes = service.fixesFor(service.check().findings.filter(isLoud)[0]);
  const safe = fixes.filter(isSafe).map(({ title, edits }): Version => ({ title, text: edited(files, edits)[path] }));
  const { changes } = await fixAll(service, { unsafe: false, findings: () => service.check().findings });
  const all = changes
    .filter((change) => change.before.path.endsWith(path))
    .map((change) => ({ title: "fix-all", text: change.after }));
  expect(changes.length > 0).toBe(safe.length > 0);
  return {
    offered: fixes.length,
    safe: safe.filter(({ text }) => text !== files[path]).length,
    versions: [{ title: "before", text: files[path] }, ...safe, ...all],
  };
}

/** What each text prints. All are built into one program, as compilers are slow to start. */
function outputsOf(language: Language, texts: readonly string[]): string[] {
  const includes = includesOf(language);
  const bodies = texts.map((text, index) => text.replace(includes, "").replace("void run(", `void run${index}(`));
  const calls = texts.map((_, index) => `${language === "c" ? "" : `v${index}::`}run${index}(); puts("");`);
  const main = `int main(void) { ${calls.join(" ")} }\n`;
  const sources =
    language === "c"
      ? {
          ...Object.fromEntries(bodies.map((body, index) => [`v${index}.c`, includes + body])),
          "main.c": `${outside}int puts(const char *);\n${texts.map((_, index) => `void run${index}(void);\n`).join("")}${main}`,
        }
      : {
          "main.cpp":
            includes + outside + bodies.map((body, index) => `namespace v${index} {\n${body}}\n`).join("") + main,
        };
  const cwd = folderWith(sources);
  const [compiler, standard] = language === "c" ? ["gcc", "-std=gnu11"] : ["g++", "-std=gnu++20"];
  const options = [standard, "-w", "-DOTHER_BUILD", "-DCL_TARGET_OPENCL_VERSION=120"];
  execFileSync(compiler, [...options, ...Object.keys(sources), "-lm", "-o", "program"], { cwd, stdio: "pipe" });
  return execFileSync("./program", { cwd, encoding: "utf8" }).split("\n");
}

test.each([
  ["c", "main.c", 20],
  ["c++", "main.cpp", 24],
] as const)("safe fixes keep what %s programs print", async (language, path, count) => {
  const programs = [];
  for (const { names, files } of programsIn(language, count))
    programs.push({ names, ...(await versionsOf(files, path)) });
  const texts = [...new Set(programs.flatMap(({ versions }) => versions.map(({ text }) => text)))];
  const outputs = outputsOf(language, texts);
  for (const { names, versions } of programs) {
    const [before, ...after] = versions.map(({ title, text }) => ({
      title,
      text,
      output: outputs[texts.indexOf(text)],
    }));
    for (const { title, text, output } of after)
      expect.soft(output, `${title}: ${names.join(", ")}\n${text}`).toBe(before.output);
  }
  // Calling every fix unsafe would pass the comparison, and so would programs that print nothing.
  const total = (key: "safe" | "offered") => programs.reduce((sum, program) => sum + program[key], 0);
  expect(total("safe") / total("offered")).toBeGreaterThan(0.4);
  expect(total("safe")).toBeLessThan(total("offered"));
  expect(outputs.filter((output) => /\d/.test(output)).length).toBeGreaterThan(texts.length * 0.9);
});

test("a Python fix is safe exactly where the program prints the same after it", async () => {
  const texts: string[] = [];
  // Those that only define a function for PyOpenCL print nothing either way.
  const uses = pythonUses.filter(({ code }) => !/pyopencl|stdout/.test(code));
  for (const use of uses) {
    const files = pythonWorkspace(use);
    texts.push(files["bodies.py"], (await fixed(files, "Give the", undefined, "layout-mismatch")).files["bodies.py"]);
  }
  const script = `import contextlib, io, json
outputs = []
for text in json.loads(${JSON.stringify(JSON.stringify(texts))}):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try: exec(text, {})
        except Exception as error: print("fails:", error)
    outputs.append(output.getvalue())
print(json.dumps(outputs))`;
  const outputs: string[] = JSON.parse(runPython(script, folderWith({ "bodies.cl": "x".repeat(240) })));
  for (const [index, { name, isSafe }] of uses.entries()) {
    expect.soft(outputs[2 * index], name).not.toContain("fails:");
    expect.soft(outputs[2 * index + 1] === outputs[2 * index], name).toBe(isSafe);
  }
});
