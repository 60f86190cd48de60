import { counted } from "../render/words";
import { readBaseline, writeBaseline } from "./baseline";
import { exitCodes, type CheckOptions, type ExitCode } from "./options";
import { note } from "./output";
import { exitCodeOf, outcomeOf, printOutcome } from "./outcome";
import { openSession } from "./session";

export async function runCheck(paths: readonly string[], options: CheckOptions): Promise<ExitCode> {
  const baseline = readBaseline(options.baseline);
  const session = await openSession(paths, options);
  const outcome = outcomeOf(session, baseline);
  if (options.writeBaseline !== undefined) {
    writeBaseline(options.writeBaseline, outcome, session.base);
    note(`Recorded ${counted(outcome.findings.length, "finding")} in ${options.writeBaseline}.`);
    return exitCodes.clean;
  }
  printOutcome(outcome, session, options);
  return exitCodeOf(outcome, options);
}
