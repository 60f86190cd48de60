import { spawnSync } from "node:child_process";
import path from "node:path";

export const cliPath = path.resolve("dist/cli.js");

/** Runs the built command as a user would, away from a terminal. */
export function run(cwd: string, args: string[], env: Record<string, string> = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [cliPath, ...args], {
    cwd,
    encoding: "utf8",
    env: { ...process.env, CI: "true", FORCE_COLOR: "", NO_COLOR: "", ...env },
  });
  return { status, stdout, stderr };
}

export function runJson(cwd: string, args: string[]) {
  return JSON.parse(run(cwd, [...args, "--format", "json"]).stdout);
}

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
