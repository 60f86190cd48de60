// Reads the command line and nothing else. The commands load when they run.
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { description, version } from "../../../package.json";
import { definePattern } from "../model/settings";
import { defaultDevice, defaultHosts, deviceTargets, hostTargets, isHostTarget } from "../model/targets";
import type { HostTarget } from "../model/targets";
import { harmless } from "../render/terminal-text";
import { runCheck, runDecode, runExplain, runFix, runKernels, runLayout } from "./commands";
import { exitCodes } from "./options";
import type {
  CheckOptions,
  DecodeCommandOptions,
  ExitCode,
  FixOptions,
  KernelsOptions,
  LayoutOptions,
} from "./options";

function addHosts(list: string, earlier: readonly HostTarget[] = []): HostTarget[] {
  const hosts = list.split(",").map((word) => {
    const name = word.trim();
    if (isHostTarget(name)) return name;
    throw new InvalidArgumentError(`'${name}' is not a platform. Use ${hostTargets.join(", ")}.`);
  });
  return [...new Set([...earlier, ...hosts])];
}

function addDefine(define: string, earlier: readonly string[] = []): string[] {
  if (!definePattern.test(define)) throw new InvalidArgumentError("Write NAME, NAME=value or NAME(x)=value.");
  return [...earlier, define];
}

function addFolder(folder: string, earlier: readonly string[] = []): string[] {
  return [...earlier, folder];
}

function wholeNumberFrom(least: number): (text: string) => number {
  return (text) => {
    const value = /^(\d+|0x[\da-f]+)$/i.test(text) ? Number(text) : NaN;
    if (Number.isSafeInteger(value) && value >= least) return value;
    throw new InvalidArgumentError(`Write a whole number of ${least} or more, such as 64 or 0x40.`);
  };
}

function formatOption(...formats: string[]): Option {
  return new Option("--format <format>", "output format").choices(formats).default("text");
}

function withWorkspaceOptions(command: Command): Command {
  return command
    .option("--host <T,T>", `the platforms that the host runs on (default: ${defaultHosts.join()})`, addHosts)
    .addOption(new Option("--device <T>", `device target, by default ${defaultDevice}`).choices(deviceTargets))
    .option("-D, --define <NAME[=V]>", "define a macro for the kernels", addDefine)
    .option("-I, --include <DIR>", "search DIR for the kernels' includes", addFolder)
    .option("--config <FILE>", "read FILE in place of opencl-layout.json")
    .option("--no-cache", "neither read nor write the cache");
}

function withCheckOptions(command: Command): Command {
  return withWorkspaceOptions(command)
    .argument("[PATH...]", "files or folders (default: the current folder)")
    .addOption(formatOption("text", "json", "sarif", "github", "html"))
    .option("--verbose", "list every pair, and every struct and kernel that was not checked")
    .option("--strict", "also fail if a kernel, a shared struct or a file was not checked")
    .option("--baseline <FILE>", "leave out the findings that FILE records")
    .option("--no-baseline", "ignore the baseline that the config names");
}

function createProgram(onExit: (code: ExitCode) => void): Command {
  const exitWith = (run: Promise<ExitCode>): Promise<void> => run.then(onExit);
  const program = new Command("opencl-layout")
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => undefined })
    .addHelpText("after", `\nPlatforms: ${hostTargets.join(", ")}`)
    .addHelpText("after", "Exit code: 0 when clean, 1 on any error or warning, 2 when it could not run");

  withCheckOptions(program.command("check"))
    .description("report data that the host and the kernels read differently")
    .addOption(
      new Option("--write-baseline [FILE]", "record today's findings in FILE, or in the config's baseline").conflicts(
        "baseline",
      ),
    )
    .action((paths: string[], options: CheckOptions) => exitWith(runCheck(paths, options)));

  withWorkspaceOptions(program.command("kernels"))
    .description("list each kernel's parameters with the host lines that feed them, and what was not checked")
    .argument("[PATH...]", "files or folders (default: the current folder)")
    .option("--kernel <NAME>", "list this kernel alone")
    .addOption(formatOption("text", "json"))
    .action((paths: string[], options: KernelsOptions) => exitWith(runKernels(paths, options)));

  withWorkspaceOptions(program.command("layout"))
    .description("show the offsets and sizes of a file's structs")
    .argument("<FILE>", "a kernel or host file")
    .option("--struct <NAME>", "show this struct alone")
    .addOption(new Option("--target <T>", "show this target alone").choices([...deviceTargets, ...hostTargets]))
    .addOption(formatOption("text", "json", "svg"))
    .action((file: string, options: LayoutOptions) => exitWith(runLayout(file, options)));

  withWorkspaceOptions(program.command("decode"))
    .description("read a dump as an array of a struct, and show the kernel's values beside the host's on each platform")
    .argument("<DUMP>", "a binary file, the output of xxd, hexdump -C or gdb's x/x, or - for standard input")
    .requiredOption("--struct <NAME>", "the struct, by its name on either side")
    .option("--in <FILE>", "the file that declares it, if several do")
    .option("--hex", "the dump is hex text; needed only if its lines have no addresses")
    .option("--offset <BYTES>", "skip a header of this size", wholeNumberFrom(0))
    .option("--first <INDEX>", "start at this element", wholeNumberFrom(0))
    .option("--count <N>", "decode this many elements (default: 8 in text, else all)", wholeNumberFrom(1))
    .addOption(formatOption("text", "json", "csv"))
    .action((file: string, options: DecodeCommandOptions) => exitWith(runDecode(file, options)));

  withCheckOptions(program.command("fix"))
    .description("apply verified fixes, then report what remains")
    .option("--unsafe", "also apply fixes that may change what the code means")
    .option("--dry-run", "print a diff and write nothing")
    .action((paths: string[], options: FixOptions) => exitWith(runFix(paths, options)));

  program
    .command("explain")
    .description("print a rule's page, with examples, or list the rules")
    .argument("[RULE]", "the name that ends a finding, such as layout-mismatch")
    .action((rule: string | undefined) => onExit(runExplain(rule)));

  program
    .command("lsp")
    .description("run the language server")
    .option("--stdio", "talk over standard input and output (the default)")
    .addOption(new Option("--clientProcessId <PID>").hideHelp())
    .action(async () => {
      await import("../lsp/main");
    });
  return program;
}

export function reportFailure(error: unknown): void {
  for (const cause of error instanceof AggregateError ? (error.errors as unknown[]) : [error]) {
    const message = (cause instanceof Error ? cause.message : String(cause)).replace(/^error: /, "");
    process.stderr.write(`opencl-layout: ${harmless(message.replaceAll("\n", " "))}\n`);
  }
}

export async function runCommandLine(args: readonly string[]): Promise<ExitCode> {
  let exitCode: ExitCode = exitCodes.clean;
  try {
    await createProgram((code) => (exitCode = code)).parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    // Commander throws after it has printed the help or the version.
    const isOutput = error instanceof CommanderError && /^commander\.(help|version)/.test(error.code);
    if (!isOutput) reportFailure(error);
    return isOutput && error.exitCode === 0 ? exitCodes.clean : exitCodes.couldNotRun;
  }
}
