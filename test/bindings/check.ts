import { expect } from "vitest";
import { openWorkspace } from "../support/workspace";
import { kernels } from "./kernels";

/**
 * Expects an error or warning on just the lines that end in `// ! RULE`.
 * So that silence means something, all binding calls but `untraced` must have reached their kernel, and each parameter that
 * they reach must be judged in full, but in the kernels that `partly` names.
 */
export async function check(files: Record<string, string>, { untraced = 0, partly = [] as string[] } = {}) {
  const workspace = await openWorkspace({ "k.cl": kernels, ...files });
  const wanted = Object.entries(files).flatMap(([file, text]) =>
    text.split("\n").flatMap(
      (line, index) =>
        /\/\/ ! (\S+)/
          .exec(line)
          ?.slice(1)
          .map((rule) => `${file}:${index + 1} ${rule}`) ?? [],
    ),
  );
  const alarms = workspace.alarms();
  const messages = alarms.map(({ message }) => message).join("\n");
  expect(alarms.map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort(), messages).toEqual(wanted.sort());
  const { bindings, kernels: verdicts } = workspace.service.check();
  expect(bindings.total - bindings.resolved).toBe(untraced);
  expect(bindings.resolved + wanted.length).toBeGreaterThan(0);
  // Most snippets bind only the parameter that they are about.
  const unjudged = verdicts.filter(({ parameters }) => parameters.some(({ status }) => status === "partly"));
  const reasons = unjudged.flatMap(({ gaps }) => gaps.map(({ reason }) => reason)).join("\n");
  expect([...new Set(unjudged.map(({ name }) => name))].sort(), reasons).toEqual(partly.toSorted());
  return { workspace, findings: workspace.findings().filter(({ file }) => file !== "k.cl") };
}

export const inC = (body: string) => ({
  "main.c": `#include <CL/cl.h>\nvoid run(cl_context ctx, cl_command_queue q, cl_program p, size_t n) {\n${body}\n}\n`,
});

export const inCpp = (body: string) => ({
  "main.cpp": `#include <CL/opencl.hpp>\nvoid run(cl::Context ctx, cl::CommandQueue q, cl::Program p, size_t n) {\n${body}\n}\n`,
});
