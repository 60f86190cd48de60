// Checks examples/. Its faults are there on purpose, so findings do not fail `npm start`.
import { spawnSync } from "node:child_process";

console.log("$ cd examples && opencl-layout check\n");
const { status } = spawnSync(process.execPath, ["../dist/cli.js", "check"], { cwd: "examples", stdio: "inherit" });
process.exitCode = status === 0 || status === 1 ? 0 : 1;
