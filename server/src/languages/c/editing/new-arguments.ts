// What adding, deleting or moving an argument needs to know of C and C++: how a new one is written, the statement that
// holds a call, and the types that a kernel functor declares.
import { type Place, textAt } from "../../../base/source";
import type { CallSite } from "../../../model/host-facts";
import type { BlankArgument, Takes } from "../../call-editing";
import { closerAfter, hasAt, openerBefore, placeOf, type Snippet, snippetOfFile } from "../../parsing/snippet";
import { cLexicon } from "../lexicon";
import { addressedIn, hostName, tokensAt } from "./operands";

const functorTemplates: ReadonlySet<string> = new Set(["KernelFunctor", "make_kernel"]);
const handleTypes = { memory: "cl_mem", sampler: "cl_sampler" } as const;
const wrapperTypes = { memory: "cl::Buffer", sampler: "cl::Sampler", local: "cl::LocalSpaceArg" } as const;

export function blankArgument({ size, value }: CallSite, takes: Takes, name: string): BlankArgument {
  const number = typeof takes === "object" ? hostName(takes) : undefined;
  const declaredType =
    typeof takes === "object" ? number : takes === "struct" ? `decltype(${name})` : wrapperTypes[takes];
  if (!size) return { value: value && addressedIn(value) ? `&${name}` : name, declaredType };
  if (takes === "local") return { size: `${name}_bytes`, value: "NULL" };
  const measured = takes === "memory" || takes === "sampler" ? handleTypes[takes] : (number ?? name);
  return { size: `sizeof(${measured})`, value: `&${name}` };
}

/** Where a macro makes the statement, it is the macro's call, if that stands among other statements. */
export function statementOf({ statement, place }: CallSite): Place | undefined {
  if (!place.fromMacro && !statement?.fromMacro && statement) return statement;
  const tokens = snippetOfFile(place, cLexicon);
  let first = tokens.findIndex((token) => token.place.start === place.start);
  for (let open; hasAt(tokens, (open = openerBefore(tokens, first)), "(");) first = open - 1;
  const [name, before] = [tokens[first], tokens[first - 1]];
  const isMacroCall =
    name?.kind === "word" && hasAt(tokens, first + 1, "(") && !/^(?:if|while|for|switch)$/.test(name.text);
  if (!isMacroCall || !before || ![";", "{", "}"].includes(before.text)) return undefined;
  const close = closerAfter(tokens, first + 1);
  const hasEnd = hasAt(tokens, close + 1, ";");
  return hasEnd || tokens[close + 1]?.startsLine ? placeOf(tokens.slice(first, close + (hasEnd ? 2 : 1))) : undefined;
}

/** Of the list that opens with the `<` at that index. */
function templateArguments(tokens: Snippet, open: number): Place[] {
  const items: Place[] = [];
  for (let [at, start, depth] = [open + 1, open + 1, 1]; depth > 0 && at < tokens.length; at++) {
    const { text } = tokens[at] ?? {};
    depth += Number(text === "<" || text === "(") - Number(text === ">" || text === ")");
    if (depth > 1 || (depth === 1 && text !== ",")) continue;
    const item = placeOf(tokens.slice(start, at));
    if (item) items.push(item);
    start = at + 1;
  }
  return items;
}

/** The nearest list of that length before the call, in a statement that names the functor. */
export function declaredTypesOf({ place, isConverted }: CallSite, count: number): Place[] | undefined {
  const written = tokensAt(place);
  const callee = written[written.findIndex(({ text }) => text === "(") - 1];
  if (!isConverted || !callee) return undefined;
  const tokens = snippetOfFile(place, cLexicon);
  const isEnd = (at: number): boolean => [";", "{", "}"].includes(tokens[at]?.text ?? ";");
  const lists = tokens.flatMap(({ text }, at) => {
    if (!functorTemplates.has(text) || !hasAt(tokens, at + 1, "<")) return [];
    let [start, end] = [at, at];
    while (!isEnd(start - 1)) start--;
    while (!isEnd(end)) end++;
    const items = templateArguments(tokens, at + 1);
    const namesIt = tokens.slice(start, end).some((token) => token.text === textAt(callee.place));
    return namesIt && items.length === count ? [items] : [];
  });
  return lists.findLast(([first]) => first && first.start < place.end) ?? lists[0];
}
