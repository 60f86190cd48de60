// Finds where a name in a call is given its value, by tokens alone and so in any language: `#define NAME 1`, `NAME = 1`
// or an enumerator. A name that is given a value twice, or is changed, has no definition.
import { remember } from "../../base/collections";
import { nearest } from "../../base/nearest";
import type { Place, SourceFile } from "../../base/source";
import { languageOf } from "../../languages/language";
import {
  closerAfter,
  hasAt,
  openerBefore,
  type Snippet,
  snippetOfFile,
  splitAtCommas,
} from "../../languages/parsing/snippet";
import type { FixContext } from "../fix";

export interface Definition {
  readonly name: Place;
  /** Empty for an enumerator that follows on from the one before it. */
  readonly value: Snippet;
  /** All the enumerators of its enum, each with its value if one is written. */
  readonly siblings?: readonly Snippet[];
  /** Every other place where the name stands, in the files that may mean this one. */
  readonly uses: readonly Place[];
}

type Workspace = Pick<FixContext, "filesMentioning" | "languageOf" | "languages">;

interface Occurrences {
  readonly definitions: readonly Omit<Definition, "uses">[];
  readonly uses: readonly Place[];
  readonly isChanged: boolean;
}

const tokensBySource: WeakMap<SourceFile, Snippet> = new WeakMap();

/** The value that starts there. It ends with its list item, its statement or its line. */
function valueFrom(tokens: Snippet, start: number): Snippet {
  let end = start;
  for (let token; (token = tokens[end]); end++) {
    if ([",", ";", ")", "}"].includes(token.text) || (end > start && token.startsLine)) break;
    if (["(", "[", "{"].includes(token.text)) end = closerAfter(tokens, end);
  }
  return tokens.slice(start, end);
}

function enumAround(tokens: Snippet, at: number): Snippet[] | undefined {
  if (!hasAt(tokens, at - 1, "{") && !hasAt(tokens, at - 1, ",")) return undefined;
  const open = openerBefore(tokens, at);
  const start = tokens.findLastIndex(({ text }, index) => index < open && ["enum", ";", "{", "}", ")"].includes(text));
  if (!hasAt(tokens, open, "{") || !hasAt(tokens, start, "enum")) return undefined;
  const body = tokens.slice(open + 1, closerAfter(tokens, open));
  const end = body.findIndex(({ text }) => text === ";");
  return splitAtCommas(end < 0 ? body : body.slice(0, end));
}

function isChangeAt(tokens: Snippet, at: number): boolean {
  const isStep = (sign: string): boolean =>
    hasAt(tokens, at + 1, sign, sign) || hasAt(tokens, at + 1, sign, "=") || hasAt(tokens, at - 2, sign, sign);
  return isStep("+") || isStep("-");
}

function occurrencesIn(source: SourceFile, name: string, workspace: Workspace): Occurrences {
  const tokens = remember(tokensBySource, source, () =>
    snippetOfFile({ source }, workspace.languageOf(source).lexicon),
  );
  const [definitions, uses]: [Omit<Definition, "uses">[], Place[]] = [[], []];
  let isChanged = false;
  for (const [at, { text, place }] of tokens.entries()) {
    if (text !== name) continue;
    const siblings = enumAround(tokens, at);
    const isAssigned = hasAt(tokens, at + 1, "=") && !hasAt(tokens, at + 2, "=");
    if (hasAt(tokens, at - 2, "#", "define")) definitions.push({ name: place, value: valueFrom(tokens, at + 1) });
    else if (isAssigned) definitions.push({ name: place, value: valueFrom(tokens, at + 2), siblings });
    else if (siblings) definitions.push({ name: place, value: [], siblings });
    else uses.push(place);
    isChanged ||= isChangeAt(tokens, at);
  }
  return { definitions, uses, isChanged };
}

/** The one in the file of the use, or else in the nearest file of its language. */
export function definitionOf(name: string, use: Place, workspace: Workspace): Definition | undefined {
  const language = workspace.languageOf(use.source);
  const sources = workspace
    .filesMentioning(name)
    .flatMap(({ path, source }) => (source && languageOf(workspace.languages, path) === language ? source : []));
  const found = new Map(sources.map((source) => [source.path, occurrencesIn(source, name, workspace)]));
  const definers = [...found].flatMap(([path, { definitions }]) => (definitions.length > 0 ? path : []));
  const [home, rival] = definers.includes(use.source.path) ? [use.source.path] : nearest(definers, use.source.path);
  const own = home === undefined || rival !== undefined ? undefined : found.get(home);
  const [definition, another] = own?.definitions ?? [];
  const users = [...found.values()].filter((one) => one === own || one.definitions.length === 0);
  if (!definition || another || users.some(({ isChanged }) => isChanged)) return undefined;
  return { ...definition, uses: users.flatMap(({ uses }) => uses) };
}
