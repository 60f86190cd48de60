// `opencl-layout check`: prints the outcome of a run, or records it as a baseline.
import { baselineToWrite, readBaseline, writeBaseline } from "./baseline";
import { exitCodes, type CheckOptions, type ExitCode } from "./options";
import { exitCodeOf, printOutcome } from "./outcome";
import { note } from "./output";
import { invocationOf, openSession, type Invocation } from "./session";

async function record(given: string | true, invocation: Invocation, options: CheckOptions): Promise<ExitCode> {
  const [file, baseline] = baselineToWrite(given, invocation);
  const { service, named, base } = await openSession(invocation);
  const scope = service.scopeOf(named, base);
  for (const { reason } of scope.gaps) note(`opencl-layout: ${reason}`);
  // A run for some platforms, as `--host` asks for, says nothing of the others.
  writeBaseline(file, service.record({ scope, baseline }, options.host === undefined));
  return exitCodes.clean;
}

export async function runCheck(paths: readonly string[], options: CheckOptions): Promise<ExitCode> {
  const invocation = invocationOf(paths, options);
  if (options.writeBaseline !== undefined) return record(options.writeBaseline, invocation, options);
  const baseline = readBaseline(options.baseline, invocation);
  const session = await openSession(invocation, options.cache);
  const outcome = session.service.check({ scope: session.service.scopeOf(session.named, session.base), baseline });
  await printOutcome(outcome, session, options);
  session.service.save();
  return exitCodeOf(outcome, options);
}
