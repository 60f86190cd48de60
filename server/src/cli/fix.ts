import { fixAll, type FileChange } from "../engine/fix-all";
import { hazardsOf, type FindingWithFix } from "../model/finding";
import type { SourceFile } from "../base/source";
import { describeLocation } from "../render/location";
import { diffLines } from "../render/terminal-diff";
import { harmless } from "../render/terminal-text";
import { counted } from "../render/words";
import { causeOf } from "../platform/disk";
import { relativePath } from "../base/paths";
import { rewriteFile, utf8MarkOf, whyNotRewrite } from "../platform/write";
import { readBaseline } from "./baseline";
import type { ExitCode, FixOptions } from "./options";
import { exitCodeOf, outcomeOf, printOutcome } from "./outcome";
import { note, outputColors, print } from "./output";
import { openSession, type Session } from "./session";

/** Looks at each file once, and says once why it is left alone. */
function editPermission({ folders, base }: Session): (source: SourceFile) => boolean {
  const refusals = new Map<string, string | undefined>();
  return (source) => {
    if (!refusals.has(source.path)) {
      const refusal = whyNotRewrite(source, folders);
      refusals.set(source.path, refusal);
      if (refusal) note(`opencl-layout: left ${relativePath(base, source.path)} alone: ${refusal}`);
    }
    return refusals.get(source.path) === undefined;
  };
}

/** Twins change together, so a failed write takes back those before it. */
function writeAll(changes: readonly FileChange[], { folders, base }: Session): void {
  const failure = (path: string, why: string): Error =>
    new Error(`cannot write ${relativePath(base, path)}: ${why}. No file was changed`);
  // A file may have been saved since its first fix was chosen.
  for (const { before } of changes) {
    const refusal = whyNotRewrite(before, folders);
    if (refusal) throw failure(before.path, refusal);
  }
  changes.forEach(({ before: { path }, after }, index) => {
    try {
      rewriteFile(path, after);
    } catch (error) {
      for (const { before } of changes.slice(0, index)) rewriteFile(before.path, before.text);
      throw failure(path, causeOf(error));
    }
  });
}

function asOnDisk({ before: { path, text }, after }: FileChange): FileChange {
  const mark = utf8MarkOf(path);
  return { before: { path, text: mark + text }, after: mark + after };
}

function describeFix({ finding, fix }: FindingWithFix, verb: string, base: string): string {
  const [hazard] = hazardsOf(fix);
  const caveat = hazard ? ` (unsafe: ${hazard.reason})` : "";
  return `${describeLocation(finding.place, base)}: ${verb} ${finding.rule}: ${fix.title}${caveat}`;
}

export async function runFix(paths: readonly string[], options: FixOptions): Promise<ExitCode> {
  const baseline = readBaseline(options.baseline);
  const session = await openSession(paths, options);
  const { base } = session;
  const { applied, withheld, changes } = await fixAll(session.service, {
    unsafe: options.unsafe === true,
    findings: () => outcomeOf(session, baseline).findings,
    mayEdit: editPermission(session),
  });
  const outcome = outcomeOf(session, baseline);

  const amount = `${counted(applied.length, "finding")} in ${counted(changes.length, "file")}`;
  const account = [
    ...applied.map((entry) => describeFix(entry, options.dryRun ? "would fix" : "fixed", base)),
    ...withheld.map((entry) => describeFix(entry, "--unsafe would fix", base)),
    applied.length === 0 ? "Nothing was changed." : `${options.dryRun ? "Would fix" : "Fixed"} ${amount}.`,
  ];
  if (!options.dryRun) writeAll(changes, session);

  if (options.format !== "text") {
    account.forEach((line) => note(line));
    printOutcome(outcome, session, options);
  } else if (options.dryRun) {
    const colors = outputColors();
    print(changes.flatMap((change) => diffLines(asOnDisk(change), { base, colors }, process.stdout.isTTY)));
    account.forEach((line) => note(line));
  } else {
    print([...account.map(harmless), ""]);
    printOutcome(outcome, session, options);
  }
  return exitCodeOf(outcome, options);
}
