// Runs a command under GNU time.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { neededProgram, type Options } from "./row";

export interface Cost {
  /** Of all threads and child processes, in milliseconds. */
  readonly cpu: number;
  /** Peak resident memory, in MB. */
  readonly memory: number;
}

export interface CheckResult extends Cost {
  readonly bindings: Readonly<Record<"total" | "resolved", number>>;
  readonly summary: Readonly<Record<"errors" | "warnings" | "pairsChecked" | "filesNotChecked", number>>;
}

export function timed(
  { scratch }: Options,
  folder: string,
  command: readonly string[],
): Cost & { status: number | null; stdout: string; stderr: string } {
  const report = join(scratch, "time.txt");
  const { status, stdout, stderr } = spawnSync(
    neededProgram("time"),
    ["--quiet", "--output", report, "--format", "%U %S %M", ...command],
    { cwd: folder, encoding: "utf8", maxBuffer: Infinity },
  );
  const [user = NaN, system = NaN, kilobytes = NaN] = readFileSync(report, "utf8").split(" ").map(Number);
  return { cpu: (user + system) * 1000, memory: kilobytes / 1024, status, stdout, stderr };
}

export function timedCheck(options: Options, folder: string, flags: readonly string[] = []): CheckResult {
  const command = [process.execPath, join(options.dist, "cli.js"), "check", "--format", "json", ...flags];
  const { cpu, memory, status, stdout, stderr } = timed(options, folder, command);
  if ((status !== 0 && status !== 1) || stderr !== "") throw new Error(`check ended with ${status}: ${stderr}`);
  const { summary, bindings } = JSON.parse(stdout) as CheckResult;
  return { cpu, memory, summary, bindings };
}
