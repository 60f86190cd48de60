import { spawnSync } from "node:child_process";
import path from "node:path";
import { vi } from "vitest";
import { runCommandLine } from "../../server/src/cli/program";

export const cliPath = path.resolve("dist/cli.js");

const plainOutput = { CI: "true", FORCE_COLOR: "", NO_COLOR: "" };

/** Runs the built command as a user would, away from a terminal. */
export function run(cwd: string, args: string[], env: Record<string, string> = {}) {
  const options = {
    cwd,
    encoding: "utf8",
    maxBuffer: Infinity,
    env: { ...process.env, ...plainOutput, ...env },
  } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [cliPath, ...args], options);
  return { status, stdout, stderr };
}

/** The same in this process, which is ten times as quick. Await each call before the next. */
export async function cli(cwd: string, args: string | string[], env: Record<string, string> = {}) {
  const output = { stdout: "", stderr: "" };
  const spies = (["stdout", "stderr"] as const).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => ((output[name] += text), true)),
  );
  for (const [name, value] of Object.entries({ ...plainOutput, ...env })) vi.stubEnv(name, value);
  const before = process.cwd();
  process.chdir(cwd);
  try {
    const status = await runCommandLine(typeof args === "string" ? args.split(" ") : args);
    return { status, ...output };
  } finally {
    process.chdir(before);
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}

export async function cliJson(cwd: string, args: string | string[]) {
  const words = typeof args === "string" ? args.split(" ") : args;
  return JSON.parse((await cli(cwd, [...words, "--format", "json"])).stdout);
}

/** The exit code of each command, run in turn. */
export async function statusesOf(cwd: string, ...commands: string[]) {
  const statuses = [];
  for (const command of commands) statuses.push((await cli(cwd, command)).status);
  return statuses;
}

/** The errors and warnings in a JSON report. */
export const loud = (report: { findings: { severity: string }[] }) =>
  report.findings.filter(({ severity }) => severity === "error" || severity === "warning");

export const kernel = (struct: string, members: string) =>
  `typedef struct {\n${members}\n} ${struct};\n` +
  `__kernel void use_${struct}(__global ${struct} *all) { all[get_global_id(0)] = all[0]; }\n`;

export const header = (struct: string, members: string) => `struct ${struct} {\n${members}\n};\n`;

/** By clang, the kernel's is 32 bytes with `origin` at 16. So is the host's, except under MSVC: 20 bytes, at 4. */
export const lens = {
  "kernels/lens.cl": kernel("Lens", "    float focus;\n    float3 origin;"),
  "src/lens.hpp": header("Lens", "    cl_float focus;\n    cl_float3 origin;"),
};

export const agreeing = {
  "kernels/tile.cl": kernel("Tile", "    int x;\n    int y;"),
  "src/tile.hpp": header("Tile", "    int x;\n    int y;"),
};

export const uncheckable = {
  "kernels/mesh.cl": kernel("Mesh", "    int count;\n    Missing bounds;"),
  "src/mesh.hpp": header("Mesh", "    int count;\n    float bounds[4];"),
};
