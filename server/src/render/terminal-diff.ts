// What `fix --dry-run` prints.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { FileChange } from "../engine";
import { relativePath } from "../base/paths";
import { harmless, type TerminalStyle } from "./terminal-text";

/** A unified diff. Away from a terminal it keeps every character, so that `git apply` or `patch -p1` can take it. */
export function diffLines(
  { before, after }: FileChange,
  { base, colors }: TerminalStyle,
  isTerminal: boolean,
): string[] {
  const file = relativePath(base, before.path);
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(`a/${file}`, `b/${file}`, before.text, after, undefined, undefined, options);
  const paints: Record<string, (text: string) => string> = { "+": colors.green, "-": colors.red, "@": colors.cyan };
  return patch
    .split("\n")
    .slice(0, -1)
    .map((line, index) => {
      const paint = index < 2 ? colors.bold : (paints[line.charAt(0)] ?? String);
      return paint(isTerminal ? harmless(line.replace(/\r$/, "")) : line);
    });
}
