// `check` on whole checkouts: without a cache beside an earlier build, and with one beside its own first run.
import { appendFileSync, cpSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { checkouts, givenCheckouts, placeOf } from "../checkouts";
import { type CheckResult, timedCheck } from "../command";
import type { Figure } from "../figures";
import { earlierBuild, folderWith, type Options, withCache } from "../row";

function cpuOf(runs: readonly CheckResult[]): number {
  return runs.reduce((sum, { cpu }) => sum + cpu, 0);
}

export function* coldChecks(options: Options): Iterable<Figure> {
  const [names, earlier] = [givenCheckouts(options), earlierBuild(options)];
  const [ours, theirs]: [CheckResult[], CheckResult[]] = [[], []];
  for (const name of names) {
    const { folder } = placeOf(options, name, "kernel");
    // As a user's first run does, it fills a cache.
    const run = timedCheck(withCache(options), folder);
    ours.push(run);
    theirs.push(timedCheck(earlier, folder));
    yield { work: `Cold \`check\` of ${name}: memory`, unit: "MB", ours: run.memory, atMost: 500 };
  }
  const peer = { name: "earlier build", value: cpuOf(theirs) };
  yield { work: `Cold \`check\` of ${names.join(", ")}: CPU time`, unit: "ms", ours: cpuOf(ours), peer, atMost: 0.7 };
}

const edits = [
  [undefined, "unchanged"],
  ["other", "a file without OpenCL edited"],
  ["kernel", "a kernel edited"],
  ["host", "a host file with calls edited"],
] as const;

export function* warmChecks(options: Options): Iterable<Figure> {
  const names = givenCheckouts(options);
  const runs = names.map((name) => {
    const [folder, cached] = [folderWith(options, {}), withCache(options)];
    const filter = (path: string): boolean => basename(path) !== ".git";
    cpSync(placeOf(options, name, "kernel").folder, folder, { recursive: true, verbatimSymlinks: true, filter });
    const cold = timedCheck(cached, folder);
    const warm = edits.map(([file]) => {
      if (file) appendFileSync(join(folder, checkouts[name][file]), `\ntypedef int added_to_${file};\n`);
      const run = timedCheck(cached, folder);
      if (!isDeepStrictEqual([run.summary, run.bindings], [cold.summary, cold.bindings]))
        throw new Error(`the cache changed the result in ${name}`);
      return run;
    });
    rmSync(folder, { recursive: true });
    return { cold, warm };
  });
  for (const [index, [, state]] of edits.entries()) {
    yield {
      work: `\`check\` of ${names.join(", ")} again, ${state}: CPU time`,
      unit: "ms",
      ours: cpuOf(runs.flatMap(({ warm }) => warm[index] ?? [])),
      peer: { name: "cold", value: cpuOf(runs.map(({ cold }) => cold)) },
      atMost: 0.15,
    };
  }
}
