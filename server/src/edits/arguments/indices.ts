// Gives calls that state their index another one: in the call itself, or in the enum or constants that the calls use.
import { distinctBy } from "../../base/collections";
import { insertAfter, insertBefore, lineEndAt, lineStartAt, replace } from "../../base/edits";
import { contains, type Place, textAt, type TextEdit } from "../../base/source";
import {
  hasAt,
  isDottedName,
  placeOf,
  type Snippet,
  snippetAt,
  type SnippetToken,
} from "../../languages/parsing/snippet";
import type { Hazard } from "../../model/finding";
import { newLineAt, withSurroundingSpace } from "../editing/source-text";
import type { FixContext } from "../fix";
import { type Definition, definitionOf } from "./constants";
import { type Entry, relist } from "./lists";
import type { WrittenArgument } from "./written";

export interface Renumbering {
  /** What was renumbered, for the fix's title. */
  readonly subject: string;
  readonly edits: readonly TextEdit[];
  readonly hazards: readonly Hazard[];
  /** How a new call writes its index, where that is not the number. */
  readonly newIndices: ReadonlyMap<number, (neighbour: WrittenArgument) => string>;
}

function valueOf(token: SnippetToken | undefined): number | undefined {
  return token?.kind === "number" ? Number(token.text.replace(/[ul]+$/i, "")) : undefined;
}

/** It keeps its suffix. */
function withValue({ text, place }: SnippetToken, value: number): TextEdit {
  return replace(place, `${value}${/[ul]*$/i.exec(text)?.[0] ?? ""}`);
}

/** Undefined unless all that it binds moves by one distance. */
function distanceOf({ from, to }: WrittenArgument): number | undefined {
  const [distance, other] = new Set(from.map((index, at) => (to[at] ?? NaN) - index));
  return other === undefined && !Number.isNaN(distance) ? distance : undefined;
}

function shifted(index: Place, tokens: Snippet, first: number, distance: number): TextEdit[] {
  const last = tokens.at(-1);
  const [only, another] = tokens.filter(({ kind }) => kind === "number");
  const hasOperator = tokens.some(({ text }) => "+-*/%?|&^".includes(text));
  if (only && !another && valueOf(only) === first && !hasOperator && !tokens.some(({ text }) => text === "["))
    return [withValue(only, first + distance)];
  const term = hasAt(tokens, tokens.length - 2, "+") ? valueOf(last) : undefined;
  if (last && term !== undefined && term + distance >= 0) return [withValue(last, term + distance)];
  const addition = ` ${distance > 0 ? "+" : "-"} ${Math.abs(distance)}`;
  const needsParentheses = !isDottedName(tokens) && tokens.some(({ text }) => "?|&^".includes(text));
  return needsParentheses
    ? [insertBefore(index, "("), insertAfter(index, `)${addition}`)]
    : [insertAfter(index, addition)];
}

export function inCalls(moved: readonly WrittenArgument[], context: FixContext): Renumbering | undefined {
  const edits: TextEdit[] = [];
  for (const argument of moved) {
    const [{ index, from }, distance] = [argument, distanceOf(argument)];
    if (!index || distance === undefined) return undefined;
    edits.push(...shifted(index, snippetAt(index, context.languageOf(index.source).lexicon), from[0] ?? 0, distance));
  }
  return { subject: "the calls", edits, hazards: [], newIndices: new Map() };
}

/** A constant that is the index of some of the list's calls. */
interface IndexConstant {
  readonly definition: Definition;
  readonly name: string;
  readonly from: number;
  readonly to: number | undefined;
}

/** Whether each enumerator's value is its position. */
function isPlainEnum(siblings: readonly Snippet[] | undefined): siblings is readonly Snippet[] {
  const isPlain = (entry: Snippet, at: number): boolean =>
    entry.length === 1 || (at === 0 && entry.length === 3 && valueOf(entry[2]) === 0);
  return siblings !== undefined && siblings.length > 1 && siblings.every(isPlain);
}

function constantOf({ index, from, to }: WrittenArgument, context: FixContext): IndexConstant | undefined {
  if (!index || from.length !== 1) return undefined;
  const tokens = snippetAt(index, context.languageOf(index.source).lexicon);
  if (tokens.some(({ kind, text }) => kind === "number" || text === "+" || text === "-")) return undefined;
  for (const { text: name } of tokens.filter(({ kind }) => kind === "word").reverse()) {
    const definition = definitionOf(name, index, context);
    const { siblings, value = [] } = definition ?? {};
    const [literal, another] = value.filter(({ kind }) => kind !== "punctuator");
    const written = isPlainEnum(siblings)
      ? siblings.findIndex(([first]) => first?.text === name)
      : !another && valueOf(literal);
    if (definition && written === from[0]) return { definition, name, from: from[0] ?? 0, to: to[0] };
  }
  return undefined;
}

/** In the style of the others: `ARG_HITS` beside `ARG_BALLS`, and `kHits` beside `kBalls`. */
function constantName(parameter: string, others: readonly string[]): string {
  const [first = ""] = others;
  const words = (name: string): string[] => name.match(/[A-Z]+(?![a-z])\d*_*|[A-Z]?[a-z]+\d*_*|[\d_]+/g) ?? [];
  const shared = words(first).findIndex(
    (word, at, all) => at === all.length - 1 || others.some((other) => words(other)[at] !== word),
  );
  const prefix = words(first).slice(0, Math.max(0, shared)).join("");
  const own = words(parameter).map((word) => word.replaceAll("_", "").toLowerCase());
  if (first === first.toUpperCase()) return prefix + own.join("_").toUpperCase();
  if (first === first.toLowerCase()) return prefix + own.join("_");
  return prefix + own.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

function reorderedEnum(
  siblings: readonly Snippet[],
  constants: readonly IndexConstant[],
  added: ReadonlyMap<number, string>,
): TextEdit[] {
  const targetOf = (at: number): number | undefined => {
    const own = constants.find(({ from }) => from === at);
    return own ? own.to : at + siblings.length + added.size;
  };
  const old = [...siblings.keys()].flatMap((at): [number, Entry][] => {
    const target = targetOf(at);
    return target === undefined ? [] : [[target, at]];
  });
  const entries = [...old, ...added].sort(([a], [b]) => a - b).map(([, entry]) => entry);
  const names = siblings.flatMap(([name]) => name?.place ?? []);
  const [first = []] = siblings;
  const zero = first[0] && first[2] && { ...first[2].place, start: first[0].place.end };
  // A deleted first enumerator takes its `= 0` along, and one that is put before it must not inherit it.
  return [...relist(names, entries), ...(zero && typeof entries[0] === "string" ? [replace(zero, "")] : [])];
}

function lineOf({ source, start }: Place): Place {
  return { source, start: lineStartAt(source, start), end: lineEndAt(source, start) };
}

/** The definition as a whole: an enumerator, or a line that defines nothing else. */
function wholeOf({ name, value, siblings }: Definition, context: FixContext): Place | undefined {
  if (siblings) return { ...name, end: placeOf(value)?.end ?? name.end };
  const tokens = snippetAt(lineOf(name), context.languageOf(name.source).lexicon);
  const isAlone = !tokens.some(
    ({ text }, at) => text === "," || text === "{" || (text === ";" && at < tokens.length - 1),
  );
  const continuesList = name.source.text.slice(0, tokens[0]?.place.start).trimEnd().endsWith(",");
  return isAlone && !continuesList ? placeOf(tokens) : undefined;
}

function definedBeside(
  { definition }: IndexConstant,
  name: string,
  value: number,
  isBefore: boolean,
  context: FixContext,
): TextEdit | undefined {
  const whole = wholeOf(definition, context);
  const literal = definition.value.find(({ kind }) => kind === "number")?.place;
  if (!whole || !literal) return undefined;
  const { source, start, end } = whole;
  const parts = [
    source.text.slice(start, definition.name.start),
    name,
    source.text.slice(definition.name.end, literal.start),
  ];
  const text = `${parts.join("")}${value}${source.text.slice(literal.end, end)}`;
  const newLine = newLineAt(whole);
  if (!definition.siblings)
    return isBefore ? insertBefore(whole, text + newLine) : insertAfter(lineOf(whole), newLine + text);
  const separator = definition.siblings.every(([first]) => first?.startsLine) ? `,${newLine}` : ", ";
  return isBefore ? insertBefore(whole, text + separator) : insertAfter(whole, separator + text);
}

function undefining({ definition }: IndexConstant, context: FixContext): TextEdit[] {
  const { siblings, name } = definition;
  if (siblings) {
    const kept = [...siblings.keys()].filter((at) => siblings[at]?.[0]?.place.start !== name.start);
    return relist(
      siblings.flatMap((entry) => placeOf(entry) ?? []),
      kept,
    );
  }
  return wholeOf(definition, context) ? [replace(withSurroundingSpace(lineOf(name)), "")] : [];
}

/** `all` are the list's numbered calls, and `added` the names of the parameters that get a new one, by their indices. */
export function inConstants(
  all: readonly WrittenArgument[],
  added: ReadonlyMap<number, string>,
  context: FixContext,
): Renumbering | undefined {
  const found = new Map(all.map((argument) => [argument, constantOf(argument, context)]));
  const constants = distinctBy(
    [...found.values()].flatMap((one) => one ?? []),
    ({ name }) => name,
  ).sort((a, b) => a.from - b.from);
  const [first] = constants;
  if (!first || [...found.values()].includes(undefined)) return undefined;
  const oldNames = constants.map(({ name }) => name);
  const names = new Map([...added].map(([at, parameter]) => [at, constantName(parameter, oldNames)]));
  const changed = constants.filter(({ from, to }) => from !== to);
  const otherUses = ({ definition }: IndexConstant): Place[] =>
    definition.uses.filter(
      (use) => !all.some(({ index }) => index?.source === use.source && contains(index, use.start)),
    );
  const { siblings } = first.definition;
  const edits: TextEdit[] = [];
  if (isPlainEnum(siblings)) {
    if (constants.some(({ definition }) => definition.siblings?.[0]?.[0] !== siblings[0]?.[0])) return undefined;
    edits.push(...reorderedEnum(siblings, constants, names));
  } else {
    for (const [at, name] of names) {
      const next = constants.find(({ to }) => to !== undefined && to > at);
      const edit = definedBeside(next ?? constants.at(-1) ?? first, name, at, next !== undefined, context);
      if (edit) edits.push(edit);
      else names.delete(at);
    }
    for (const constant of changed) {
      const literal = constant.definition.value.find(({ kind }) => kind === "number");
      if (constant.to === undefined)
        edits.push(...(otherUses(constant).length === 0 ? undefining(constant, context) : []));
      else if (literal) edits.push(withValue(literal, constant.to));
    }
  }
  const spelledLike =
    (name: string) =>
    (neighbour: WrittenArgument): string =>
      neighbour.index
        ? textAt(neighbour.index).replace(new RegExp(`\\b${found.get(neighbour)?.name}\\b`), () => name)
        : name;
  return {
    subject: siblings ? "the enum" : "the constants",
    edits,
    hazards: changed.flatMap((constant) =>
      otherUses(constant).map((place) => ({ reason: `\`${constant.name}\` changes, and is used here too`, place })),
    ),
    newIndices: new Map([...names].map(([at, name]) => [at, spelledLike(name)])),
  };
}
