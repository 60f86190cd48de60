// `opencl-layout fix`. All fixes are made in memory first, and nothing is printed of them until the files are written.
import { relativePath } from "../base/paths";
import type { SourceFile } from "../base/source";
import { fixAll, type FileChange } from "../engine";
import { hasHardLinks, utf8MarkOf, whyNotRewrite, WriteError, writeFiles } from "../platform/write";
import { logLine } from "../render/github";
import { diffLines } from "../render/terminal-diff";
import { fixLines } from "../render/terminal-fix";
import { counted } from "../render/words";
import { readBaseline } from "./baseline";
import type { ExitCode, FixOptions } from "./options";
import { exitCodeOf, printOutcome } from "./outcome";
import { noColors, note, outputColors, print } from "./output";
import { invocationOf, openSession, type Session } from "./session";

/** Looks at each file once, and says once why it is left alone. */
function editPermission({ service, folders, base }: Session): (source: SourceFile) => boolean {
  const refusals = new Map<string, string | undefined>();
  return (source) => {
    if (!refusals.has(source.path)) {
      const refusal = service.isExcluded(source.path) ? "the config excludes it" : whyNotRewrite(source, folders);
      refusals.set(source.path, refusal);
      if (refusal) note(`opencl-layout: left ${relativePath(base, source.path)} alone: ${refusal}`);
    }
    return refusals.get(source.path) === undefined;
  };
}

function writeAll(changes: readonly FileChange[], base: string): void {
  const linked = changes.filter(({ before }) => hasHardLinks(before.path));
  try {
    writeFiles(changes.map(({ before, after }) => ({ path: before.path, text: after, replaces: before.text })));
  } catch (error) {
    if (!(error instanceof WriteError)) throw error;
    const names = (paths: readonly string[]): string => paths.map((path) => relativePath(base, path)).join(", ");
    const unchanged = changes.map(({ before }) => before.path).filter((path) => !error.changed.includes(path));
    const state =
      error.changed.length === 0
        ? "No file was changed"
        : `The fixes are half applied. Changed: ${names(error.changed)}. Not changed: ${names(unchanged)}`;
    throw new Error(`cannot write ${names([error.path])}: ${error.message}. ${state}`, { cause: error });
  }
  for (const { before } of linked) {
    note(`opencl-layout: ${relativePath(base, before.path)} had hard links, and those names keep the old text`);
  }
}

function asOnDisk({ before: { path, text }, after }: FileChange): FileChange {
  const mark = utf8MarkOf(path);
  return { before: { path, text: mark + text }, after: mark + after };
}

export async function runFix(paths: readonly string[], options: FixOptions): Promise<ExitCode> {
  const invocation = invocationOf(paths, options);
  const baseline = readBaseline(options.baseline, invocation);
  const session = await openSession(invocation);
  const { service, base } = session;
  const run = { scope: service.scopeOf(session.named, base), baseline };
  const { applied, withheld, changes } = await fixAll(service, {
    unsafe: options.unsafe === true,
    findings: () => service.check(run).findings,
    mayEdit: editPermission(session),
  });
  const outcome = service.check(run);
  if (!options.dryRun) writeAll(changes, base);

  // Beside a diff or JSON, the account goes to standard error.
  const isAside = options.format !== "text" || options.dryRun === true;
  const style = { base, colors: isAside ? noColors : outputColors() };
  const amount = `${counted(applied.length, "finding")} in ${counted(changes.length, "file")}`;
  const account = [
    ...applied.flatMap((entry) => fixLines(entry, options.dryRun ? "would fix" : "fixed", style, options.verbose)),
    ...withheld.flatMap((entry) => fixLines(entry, "--unsafe would fix", style, options.verbose)),
    applied.length === 0 ? "Nothing was changed." : `${options.dryRun ? "Would fix" : "Fixed"} ${amount}.`,
  ];
  if (isAside) for (const line of account) note(options.format === "github" ? logLine(line) : line);
  else print([...account, ""]);

  if (options.format === "text" && options.dryRun) {
    const colors = outputColors();
    print(changes.flatMap((change) => diffLines(asOnDisk(change), { base, colors }, process.stdout.isTTY)));
  } else {
    await printOutcome(outcome, session, options);
  }
  return exitCodeOf(outcome, options);
}
