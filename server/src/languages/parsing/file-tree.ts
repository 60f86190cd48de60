// Parses a whole file within the limits. Long tables of plain numbers are left out.
import type { Node } from "web-tree-sitter";
import { syntaxLimits } from "../../base/limits/syntax";
import { requireWithin } from "../../base/limit-error";
import type { SourceFile } from "../../base/source";
import type { Lexicon } from "./lexicon";
import { Scanner } from "./scanner";
import { withTree, type Grammar } from "./tree-sitter";

export interface FileGrammar {
  readonly grammar: Grammar;
  readonly lexicon: Lexicon;
  /** The bracket that opens a table of numbers. */
  readonly tableOpener: string;
}

/** In characters. A longer list of plain numbers is not parsed. */
const longTable = 50_000;
const numericText = /[\s\d,.+\-a-fA-FxXlL()[\]{}]+/g;

/** Whether the node is a list whose numbers were not parsed. */
export function isUnreadTable(node: Node): boolean {
  return node.endIndex - node.startIndex >= longTable && node.namedChildCount === 0;
}

/** The named children, without comments. */
export function partsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => !child.isExtra) ?? [];
}

/** With spaces inside the outermost long lists that open with that bracket. */
function blankTables(numbers: string, opener: string): string {
  const open: number[] = [];
  let tables: (readonly [number, number])[] = [];
  for (let at = 0; at < numbers.length; at++) {
    const character = numbers.charAt(at);
    if ("([{".includes(character)) open.push(at);
    const start = ")]}".includes(character) ? open.pop() : undefined;
    if (start === undefined || numbers[start] !== opener || at - start < longTable) continue;
    tables = [...tables.filter(([, end]) => end < start), [start + 1, at]];
  }
  return tables.reduce(
    (text, [start, end]) => text.slice(0, start) + " ".repeat(end - start) + text.slice(end),
    numbers,
  );
}

function tokenCount(text: string, lexicon: Lexicon): number {
  const scanner = new Scanner(text, lexicon);
  let count = 0;
  while (scanner.next() !== "end") count++;
  return count;
}

/** Offsets are those of the file's text, from which readers take all spellings. */
export function withFileTree<Result>(
  { grammar, lexicon, tableOpener }: FileGrammar,
  { text }: SourceFile,
  use: (root: Node) => Result,
): Result {
  const { characters, fileTokens } = syntaxLimits;
  requireWithin(characters, text.length);
  const code =
    text.length < longTable
      ? text
      : text.replace(numericText, (run) => (run.length < longTable ? run : blankTables(run, tableOpener)));
  if (code.length > fileTokens.most) requireWithin(fileTokens, tokenCount(code, lexicon));
  return withTree(grammar, code, (tree) => use(tree.rootNode));
}
