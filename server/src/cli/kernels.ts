// `opencl-layout kernels`: what each kernel's verdict rests on. No baseline applies.
import { joinBaselines } from "../engine";
import { kernelsJson } from "../render/json";
import { kernelLines, kernelTally } from "../render/terminal-kernels";
import { exitCodes, type ExitCode, type KernelsOptions } from "./options";
import { note, outputColors, print, printJson } from "./output";
import { invocationOf, openSession } from "./session";
import { someOf } from "../render/words";

export async function runKernels(paths: readonly string[], options: KernelsOptions): Promise<ExitCode> {
  const { service, named, base } = await openSession(invocationOf(paths, options), options.cache);
  const scope = service.scopeOf(named, base);
  for (const { reason } of scope.gaps) note(`opencl-layout: ${reason}`);
  const all = service.check({ scope, baseline: joinBaselines([]) }).kernels;
  service.save();
  const kernels = all.filter(({ name }) => name === (options.kernel ?? name));
  if (options.kernel !== undefined && kernels.length === 0) {
    const others = all.length === 0 ? "" : `. The kernels are ${someOf(all.map(({ name }) => name))}`;
    throw new Error(`there is no kernel \`${options.kernel}\`${others}`);
  }

  if (options.format === "json") {
    await printJson({ kernels: kernelsJson(kernels, base) });
  } else {
    const style = { base, colors: outputColors() };
    print([...kernels.flatMap((kernel) => [...kernelLines(kernel, style), ""]), `${kernelTally(kernels)}.`]);
  }
  return exitCodes.clean;
}
