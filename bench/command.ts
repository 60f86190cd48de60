// Runs a command under GNU time.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { environmentOf, neededProgram, type Options } from "./row";

export interface Cost {
  /** Of all threads and child processes, in milliseconds. */
  readonly cpu: number;
  readonly elapsed: number;
  /** Peak resident memory, in MB. */
  readonly memory: number;
}

export interface CheckResult extends Cost {
  readonly bindings: Readonly<Record<"total" | "resolved", number>>;
  readonly summary: Readonly<Record<"errors" | "warnings" | "pairsChecked" | "filesNotChecked", number>>;
}

export function timed(
  options: Options,
  folder: string,
  command: readonly string[],
): Cost & { status: number | null; stdout: string; stderr: string } {
  const report = join(options.scratch, "time.txt");
  const { status, stdout, stderr } = spawnSync(
    neededProgram("time"),
    ["--quiet", "--output", report, "--format", "%U %S %M %e", ...command],
    { cwd: folder, env: environmentOf(options), encoding: "utf8", maxBuffer: Infinity },
  );
  const [user = NaN, system = NaN, kilobytes = NaN, seconds = NaN] = readFileSync(report, "utf8")
    .split(" ")
    .map(Number);
  return { cpu: (user + system) * 1000, memory: kilobytes / 1024, elapsed: seconds * 1000, status, stdout, stderr };
}

export function timedCheck(
  options: Options,
  folder: string,
  flags: readonly string[] = [],
  name: string = "check",
): CheckResult {
  const command = [process.execPath, join(options.dist, "cli.js"), name, "--format", "json", ...flags];
  const { status, stdout, stderr, ...cost } = timed(options, folder, command);
  if ((status !== 0 && status !== 1) || (stderr !== "" && name === "check"))
    throw new Error(`${name} ended with ${status}: ${stderr}`);
  const { summary, bindings } = JSON.parse(stdout) as CheckResult;
  return { ...cost, summary, bindings };
}
