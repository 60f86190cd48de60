import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "./folder";

export interface Launch {
  readonly source: string;
  /** Every parameter of the kernel is a buffer. Each array is updated in place. */
  readonly buffers: readonly ArrayBufferView[];
  readonly kernel?: string;
  readonly workItems?: number;
}

/** Runs a kernel, by default `k`, in a process of its own. Gives what it printed, and throws if it fails or crashes. */
export function runOnPocl({ source, buffers, kernel = "k", workItems = 1 }: Launch): string {
  const bytes = buffers.map(({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength));
  const resultFile = join(folderWith({}), "buffers.json");
  const input = JSON.stringify({
    source,
    kernel,
    workItems,
    resultFile,
    buffers: bytes.map((it) => it.toString("hex")),
  });
  const run = spawnSync(process.env.PYTHON ?? "python3", [join(__dirname, "run-kernel.py")], {
    input,
    encoding: "utf8",
  });
  if (run.status !== 0) throw new Error(`PoCL failed (${run.error ?? run.signal ?? run.status}): ${run.stderr}`);
  const results: string[] = JSON.parse(readFileSync(resultFile, "utf8"));
  results.forEach((hex, index) => bytes[index].write(hex, "hex"));
  return run.stdout;
}
