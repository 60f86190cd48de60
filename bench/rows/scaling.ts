// `check` and `fix` on generated workspaces, and on ones with ten times the files, structs or members.
import { isDeepStrictEqual } from "node:util";
import { type Cost, timedCheck } from "../command";
import { type Figure, inTurns, median } from "../figures";
import { folderWith, type Options } from "../row";
import { faultyProgram, generate, type Size } from "../workspaces";

/** Large enough that, at ten times the size, starting Node is a small part of the time. */
const smallSizes: readonly (readonly [keyof Size, Size])[] = [
  ["files", { files: 100, structs: 2, members: 8 }],
  ["structs", { files: 1, structs: 200, members: 8 }],
  ["members", { files: 1, structs: 10, members: 1000 }],
];

function checkOf(options: Options, size: Size): () => Cost {
  const { files, ...expected } = generate(size);
  const folder = folderWith(options, files);
  return () => {
    const { summary, bindings, ...cost } = timedCheck(options, folder);
    const found = { pairs: summary.pairsChecked, calls: bindings.resolved, faults: summary.errors + summary.warnings };
    if (isDeepStrictEqual(found, expected)) return cost;
    throw new Error(`expected ${JSON.stringify(expected)}, but check found ${JSON.stringify(found)}`);
  };
}

export async function* scaling(options: Options): AsyncIterable<Figure> {
  for (const [dimension, size] of smallSizes) {
    const larger = { ...size, [dimension]: size[dimension] * 10 };
    const [small, large] = await inTurns(Math.min(3, options.runs), checkOf(options, size), checkOf(options, larger));
    const count = (of: Size): string =>
      `${(of[dimension] * (dimension === "files" ? 3 : 1)).toLocaleString("en-US")} ${dimension}`;
    const figure = (quantity: string, key: keyof Cost, unit: Figure["unit"]): Figure => ({
      work: `\`check\` on ${count(larger)}: ${quantity}`,
      unit,
      ours: median(large.map((run) => run[key])),
      peer: { name: count(size), value: median(small.map((run) => run[key])) },
      atMost: 12,
    });
    yield* [figure("CPU time", "cpu", "ms"), figure("memory", "memory", "MB")];
  }
}

const fewFindings = 30;

function fixOf(options: Options, findings: number): () => Cost {
  return () => {
    const { summary, ...cost } = timedCheck(options, folderWith(options, faultyProgram(findings)), [], "fix");
    if (summary.pairsChecked === findings && summary.errors + summary.warnings === 0) return cost;
    throw new Error(`fix left ${JSON.stringify(summary)}`);
  };
}

export async function* fixScaling(options: Options): AsyncIterable<Figure> {
  const [few, many] = await inTurns(
    Math.min(3, options.runs),
    fixOf(options, fewFindings),
    fixOf(options, fewFindings * 10),
  );
  const work = `\`fix\` with ${fewFindings * 10} findings in one file`;
  const peer = { name: `${fewFindings} findings`, value: median(few.map(({ cpu }) => cpu)) };
  yield { work: `${work}: CPU time`, unit: "ms", ours: median(many.map(({ cpu }) => cpu)), peer, atMost: 12 };
  yield { work: `${work}: memory`, unit: "MB", ours: median(many.map(({ memory }) => memory)), atMost: 500 };
}
