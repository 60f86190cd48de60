import { expect, test } from "vitest";
import { expectTraced } from "./traced";

const config = (...wrappers: object[]) => ({ "opencl-layout.json": JSON.stringify({ wrappers }) });
const entryIn = (remedy = "") => JSON.parse(/`(\{.*\})`/.exec(remedy)![1]!);

test("a class that is only declared makes, binds in order and launches", () =>
  expectTraced(
    {
      ...config(
        { function: "Task", makes: { name: 0 } },
        { function: "Task::push", binds: { index: "next", value: 0, variadic: true } },
        { function: "Task::run", launches: {} },
      ),
      "main.cpp": `#include "task.hpp"
      void draw(int n) {
        Task good("narrow"); good.push(n).push(n); good.run(64);
        Task *bad = new Task("wide");
        bad->push(n, n); // ! kernel-arg
        Task few("triple"); few.push(n, n);
        few.run(64); // ! unset-kernel-arg
      }`,
    },
    { narrow: "checked", wide: "checked", triple: "checked" },
  ));

test("a function binds by the kernel's name, with a size and an address", () =>
  expectTraced(
    {
      ...config(
        { function: "gpu_set", binds: { kernel: 0, index: 1, size: 2, value: 3 } },
        { function: "gpu_run", launches: { kernel: 0 } },
      ),
      "main.c": `void first(int n) { gpu_set("wide", 0, sizeof n, &n); }
      void second(int n) {
        gpu_set("wide", 1, sizeof n, &n); // ! kernel-arg
        gpu_run("wide");
      }`,
    },
    { wide: "checked" },
  ));

test("the entries that the gaps suggest, one after another, get the kernel checked", async () => {
  const host = (mark: string) => ({
    "main.c": `void draw(int n) {
      struct job *job = job_open(0, "wide");
      job_put(job, 0, &n, sizeof n);
      job_put(job, 1, &n, sizeof n); ${mark}
    }`,
  });
  const remedyOf = async (...entries: object[]) => {
    const report = await expectTraced({ ...config(...entries), ...host("") }, { wide: "not-checked" });
    return entryIn(report.kernels.find(({ name }) => name === "wide")!.gaps[0]!.remedy);
  };
  const maker = await remedyOf();
  expect(maker).toEqual({ function: "job_open", makes: { name: 1 } });
  const binder = await remedyOf(maker);
  await expectTraced({ ...config(maker, binder), ...host("// ! kernel-arg") }, { wide: "checked" });
});
