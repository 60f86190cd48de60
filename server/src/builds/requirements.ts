// What a build must define, or leave undefined, for a branch of a conditional to be read.
import { requireWithin } from "../base/limit-error";
import { preprocessorLimits } from "../base/limits/preprocessor";
import type { SourceFile } from "../base/source";
import { branchesAround, branchesBefore, type Branch, type FileIndex } from "../index/file-index";
import { closingBracket } from "../languages/c/brackets";
import { tokenize } from "../languages/c/preprocess/lexer";
import type { Token } from "../languages/c/preprocess/token";

export interface Requirement {
  readonly name: string;
  /** Undefined if the macro must not be defined. */
  readonly value: string | undefined;
}

/** Of the alternatives that `||` gives, the first with a requirement that passes this test is taken. */
type Preference = (requirement: Requirement) => boolean;

const testsForOn = /^(\w+)(?: != 0| > 0| >= 1| == 1)?$/;

function splitAt(tokens: readonly Token[], operator: string): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += token.text === "(" ? 1 : token.text === ")" ? -1 : 0;
    if (depth === 0 && token.text === operator) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

/** A test that is not a plain switch, such as one of a version, requires nothing. */
function requirementsOf(
  tokens: readonly Token[],
  wanted: boolean,
  prefers: Preference,
  depth: number = 0,
): Requirement[] {
  requireWithin(preprocessorLimits.expressionNesting, depth, tokens[0]);
  for (const operator of ["||", "&&"]) {
    const parts = splitAt(tokens, operator);
    if (parts.length === 1) continue;
    const lists = parts.map((part) => requirementsOf(part, wanted, prefers, depth + 1));
    const needsAll = wanted === (operator === "&&");
    return needsAll ? lists.flat() : (lists.find((list) => list.some(prefers)) ?? []);
  }
  if (tokens[0]?.text === "!") return requirementsOf(tokens.slice(1), !wanted, prefers, depth + 1);
  if (tokens[0]?.text === "(" && closingBracket(tokens, 0) === tokens.length - 1) {
    return requirementsOf(tokens.slice(1, -1), wanted, prefers, depth + 1);
  }
  const text = tokens.flatMap(({ text }) => (/^(?:defined|[()])$/.test(text) ? [] : text)).join(" ");
  if (!/^[A-Za-z_]/.test(text)) return [];
  const [, name] = testsForOn.exec(text) ?? [];
  if (name !== undefined) return [{ name, value: wanted ? "1" : undefined }];
  const [, chooser, choice] = /^(\w+) == ([A-Za-z_]\w*)$/.exec(text) ?? [];
  return chooser !== undefined && wanted ? [{ name: chooser, value: choice }] : [];
}

function requirementsFor(source: SourceFile, branch: Branch, isTaken: boolean, prefers: Preference): Requirement[] {
  const { start, end } = branch.condition;
  if (branch.directive === "else") return [];
  return requirementsOf(tokenize(source, start, end), isTaken !== branch.directive.endsWith("ndef"), prefers);
}

/** For the text at an offset to be read. */
export function requirementsAt(
  source: SourceFile,
  index: FileIndex,
  offset: number,
  prefers: Preference,
): Requirement[] {
  return branchesAround(index, offset).flatMap((branch) => [
    ...requirementsFor(source, branch, true, prefers),
    ...branchesBefore(index, branch).flatMap((earlier) => requirementsFor(source, earlier, false, prefers)),
  ]);
}
