// Each place where the workspace spells a name, outside comments: in code of any language, and in its strings.
import { offsetFromHost } from "../../base/embedding";
import { nameOf } from "../../base/paths";
import { configFileName } from "../../base/platform";
import type { Place, SourceFile } from "../../base/source";
import { rangeAt } from "../../index/file-index";
import { indexOf } from "../../index/indexer";
import type { Lexicon } from "../../languages/parsing/lexicon";
import { Scanner } from "../../languages/parsing/scanner";
import type { Mention } from "../../languages/struct-editing";
import { isCode } from "../code-files";
import type { FixContext } from "../fix";

export interface Spelling extends Place {
  /** A `string` is the name alone. `code` is part of one that reads like code. Messages and prose are left out. */
  readonly kind: "word" | "string" | "code";
}

/** What comes before a name in a string, where that is a member, a type, a function, a macro's value or a key. */
const beforeCode = /(?:[.['"=]|->|\b(?:void|struct)\s+)$/;

export function isConfig({ path }: Pick<SourceFile, "path">): boolean {
  return nameOf(path) === configFileName;
}

/** The files of code whose text has the name, less the copies that a build has made of them. */
export function codeMentioning(name: string, workspace: Pick<FixContext, "filesMentioning" | "languages">): Mention[] {
  const all = workspace
    .filesMentioning(name)
    .filter((file) => isCode(file.path, workspace.languages) || isConfig(file));
  const originals = new Set(all.flatMap(({ path, isEditable }) => (isEditable ? nameOf(path) : [])));
  return all.filter(({ path, isEditable }) => isEditable || !originals.has(nameOf(path)));
}

function inString(source: SourceFile, { literal }: Scanner, name: string, lexicon: Lexicon): Spelling[] {
  const content = literal && source.text.slice(literal.contentStart, literal.contentEnd);
  if (!content?.includes(name) || !literal) return [];
  const { contentStart, form } = literal;
  const isMessage = rangeAt(indexOf(source, lexicon).strings, contentStart)?.isMessage === true;
  if (isMessage && !form.interpolates && content !== name) return [];
  const word = new RegExp(`(?<=^|[^\\w$]|\\\\[nt])${name.replaceAll("$", "\\$")}(?![\\w$])`, "g");
  return [...content.matchAll(word)].flatMap(({ index }): Spelling[] => {
    const place = { source, start: contentStart + index, end: contentStart + index + name.length };
    if (content === name) return [{ ...place, kind: "string" }];
    const isCode = beforeCode.test(content.slice(Math.max(0, index - 40), index)) || /[;{]/.test(content);
    return isCode ? [{ ...place, kind: "code" }] : [];
  });
}

/** `embedded` are kernels that the file may hold. Their text is theirs, and so is passed over here. */
export function spellingsIn(
  source: SourceFile,
  name: string,
  lexicon: Lexicon,
  embedded: readonly SourceFile[] = [],
): Spelling[] {
  if (!source.text.includes(name)) return [];
  const found: Spelling[] = [];
  const scanner = new Scanner(source.text, lexicon);
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    if (kind === "string") found.push(...inString(source, scanner, name, lexicon));
    else if (scanner.spelling === name) found.push({ source, start: scanner.start, end: scanner.end, kind: "word" });
  }
  const inside = source.embedding ? [] : embedded.flatMap(({ embedding }) => embedding ?? []);
  return found.filter(({ start }) =>
    inside.every((one) => one.host.path !== source.path || offsetFromHost(one, start + 1) === undefined),
  );
}
