// Measures the built product beside clang and clangd, and prints the table of docs/performance.md.
import { Argument, Command, InvalidArgumentError } from "commander";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { tableHead, tableLine } from "./figures";
import { MissingInput, type Options, type Row } from "./row";
import { editKernel, openIn } from "./rows/checkouts";
import { editWrappers } from "./rows/edits";
import { editHostFile, startOnHostFile } from "./rows/host-file";
import { checkKernels } from "./rows/kernels";
import { firstSquiggle, restart } from "./rows/large-starts";
import { fixScaling, scaling } from "./rows/scaling";
import { coldChecks, warmChecks } from "./rows/whole-checks";

const rows: Readonly<Record<string, Row>> = {
  check: checkKernels,
  start: startOnHostFile,
  "edit-host": editHostFile,
  "edit-kernel": editKernel,
  bullet3: openIn("bullet3"),
  hashcat: openIn("hashcat"),
  "first-squiggle": firstSquiggle,
  cold: coldChecks,
  warm: warmChecks,
  restart,
  "edit-wrapper": editWrappers,
  scaling,
  fix: fixScaling,
};

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

function folder(path: string): string {
  return resolve(path);
}

async function run(names: readonly string[], flags: Omit<Options, "scratch">): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "opencl-layout-bench-"));
  const notes: string[] = [];
  const machine = `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores`;
  console.log(`${machine}, Node ${process.versions.node}, load average ${loadavg()[0]} at the start.\n\n${tableHead}`);
  for (const [name, row] of Object.entries(rows)) {
    if (names.length > 0 && !names.includes(name)) continue;
    try {
      for await (const figure of row({ ...flags, scratch })) console.log(tableLine(figure));
    } catch (error) {
      const isMissing = error instanceof MissingInput;
      notes.push(`${isMissing ? "Skipped" : "Failed"} \`${name}\`: ${(error as Error).message.trim()}.`);
      if (!isMissing) process.exitCode = 1;
    }
  }
  rmSync(scratch, { recursive: true });
  if (notes.length > 0) console.log(`\n${notes.join("\n")}`);
}

void new Command("npm run bench --")
  .addArgument(new Argument("[ROW...]", "the rows to measure, by default all").choices(Object.keys(rows)))
  .option("--hashcat-data <DIR>", "the files of Debian's hashcat-data", folder, "/usr/share/hashcat")
  .option("--opencl-headers <DIR>", "the folder that holds CL/opencl.hpp", folder, "/usr/include")
  .option("--hashcat <DIR>", "a checkout of hashcat", folder)
  .option("--bullet3 <DIR>", "a checkout of bullet3", folder)
  .option("--katago <DIR>", "a checkout of KataGo", folder)
  .option("--gromacs <DIR>", "a checkout of GROMACS", folder)
  .option("--earlier-dist <DIR>", "an earlier build to compare with", folder)
  .option("--clang <PROGRAM>", "the compiler to compare with", "clang-19")
  .option("--clangd <PROGRAM>", "the language server to compare with", "clangd-19")
  .option("--dist <DIR>", "the build to measure", folder, resolve("dist"))
  .option("--sample <N>", "how many kernels clang is timed on", count, 40)
  .option("--all-kernels", "time clang on every kernel, which takes minutes")
  .option("--runs <N>", "runs for each median, of which `check` gets at most 3", count, 7)
  .action(run)
  .parseAsync();
