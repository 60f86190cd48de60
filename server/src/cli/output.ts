// Standard output holds the result alone. Remarks and progress go to standard error.
import { createColors } from "picocolors";
import { harmless, type Colors } from "../render/terminal-text";
import type { Progress } from "../engine";
import { causeOf } from "../platform/errors";
import { writeOutput } from "../platform/write";

/** A run that is over by then shows no progress. */
const quietMilliseconds = 500;
const redrawMilliseconds = 100;
const itemsPerBatch = 20;
const clearLine = "\r\x1b[K";

function isCapableTerminal({ isTTY }: { readonly isTTY?: boolean }): boolean {
  return isTTY === true && process.env.TERM !== "dumb";
}

export const noColors: Colors = createColors(false);

/** Colour on a terminal. `NO_COLOR` and `FORCE_COLOR` overrule that. */
export function outputColors(): Colors {
  const { NO_COLOR, FORCE_COLOR } = process.env;
  if (FORCE_COLOR) return createColors(FORCE_COLOR !== "0");
  return createColors(!NO_COLOR && isCapableTerminal(process.stdout));
}

export function print(lines: readonly string[]): void {
  try {
    if (lines.length > 0) writeOutput(`${lines.join("\n")}\n`);
  } catch (error) {
    throw new Error(`cannot write the output: ${causeOf(error)}`, { cause: error });
  }
}

/** What a pipe has no room for waits in memory until the process is idle. */
async function drained(): Promise<void> {
  if (process.stdout.writableLength > 0) await new Promise((resolve) => process.stdout.write("", resolve));
}

/** As `JSON.stringify` with two spaces. A report may be tens of megabytes, so its lists are written in batches. */
export async function printJson(value: object): Promise<void> {
  const members: [string, unknown][] = Object.entries(value).filter(([, member]) => member !== undefined);
  const linesOf = (member: object, cut: number): string => JSON.stringify(member, undefined, 2).slice(cut, -cut);
  print(["{"]);
  for (const [index, [key, member]] of members.entries()) {
    const comma = index < members.length - 1 ? "," : "";
    if (!Array.isArray(member) || member.length <= itemsPerBatch) {
      print([linesOf({ [key]: member }, 2) + comma]);
      continue;
    }
    print([`  ${JSON.stringify(key)}: [`]);
    for (let end = itemsPerBatch; end - itemsPerBatch < member.length; end += itemsPerBatch) {
      print([linesOf([member.slice(end - itemsPerBatch, end)], "[\n  [\n".length) + (end < member.length ? "," : "")]);
      await drained();
    }
    print([`  ]${comma}`]);
  }
  print(["}"]);
}

/** A remark beside the result, which stays fit for a pipe. */
export function note(line: string): void {
  process.stderr.write(`${harmless(line)}\n`);
}

/** Runs the steps to their end. */
export function showProgress(steps: Iterable<Progress>): void {
  const firstDraw = isCapableTerminal(process.stderr) ? performance.now() + quietMilliseconds : Infinity;
  let nextDraw = firstDraw;
  for (const { done, total } of steps) {
    if (performance.now() < nextDraw) continue;
    process.stderr.write(`${clearLine}Checking ${done} of ${total}`);
    nextDraw = performance.now() + redrawMilliseconds;
  }
  if (nextDraw !== firstDraw) process.stderr.write(clearLine);
}
