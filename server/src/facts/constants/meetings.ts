// The constants that a file stores in a member or variable of some name, or compares it with. It reads tokens, since a
// macro's name is gone from the syntax tree, and so that it serves every language.
import { addTo, remember } from "../../base/collections";
import type { SourceFile } from "../../base/source";
import { valueFrom } from "../../languages/parsing/definitions";
import type { Lexicon } from "../../languages/parsing/lexicon";
import {
  closerAfter,
  hasAt,
  openerBefore,
  type Snippet,
  snippetOfFile,
  type SnippetToken,
} from "../../languages/parsing/snippet";

/** `GLASS`, `Glass` and `kGlass`. */
const constantName = /^[ek]?[A-Z]/;
/** What may stand around a constant without changing it: casts, conversions, qualifiers and a union of flags. */
const wrapping = /^[()<>{}.:|]$/;

/** Any other call may translate the value. */
const conversion = /int\d*(?:_t)?$|_cast$|^(?:ordinal|to)$/;

/** The last parts of the qualified names in a value. None if it is calculated. */
export function constantsIn(value: Snippet): SnippetToken[] {
  const isPlain = value.every(({ kind, text }, at) =>
    kind === "word"
      ? !hasAt(value, at + 1, "(") || conversion.test(text)
      : wrapping.test(text) && !hasAt(value, at, "<", "<"),
  );
  const isLast = (at: number): boolean =>
    hasAt(value, at + 1, ".")
      ? /^(?:value|ordinal)$/.test(value[at + 2]?.text ?? "")
      : !/^[<:]$/.test(value[at + 1]?.text ?? "");
  return isPlain ? value.filter(({ kind, text }, at) => kind === "word" && constantName.test(text) && isLast(at)) : [];
}

/** A qualified name that starts there, unless more is calculated from it. */
function operandFrom(tokens: Snippet, start: number): Snippet {
  let end = start;
  while (tokens[end]?.kind === "word" || hasAt(tokens, end, ".") || hasAt(tokens, end, ":", ":")) {
    if (end > start && tokens[end]?.kind === "word" && tokens[end - 1]?.kind === "word") break;
    end += hasAt(tokens, end, ":") ? 2 : 1;
  }
  return /^[-+*/%([]$/.test(tokens[end]?.text ?? "") ? [] : tokens.slice(start, end);
}

/** Those of the switch whose braces open there, without those of the switches inside it. */
function labelsAfter(tokens: Snippet, open: number): Snippet[] {
  const labels: Snippet[] = [];
  for (let at = open + 1, end = closerAfter(tokens, open); at < end; at++) {
    if (hasAt(tokens, at, "{")) at = closerAfter(tokens, at);
    else if (hasAt(tokens, at, "case")) labels.push(operandFrom(tokens, at + 1));
  }
  return labels;
}

/** What meets the subject that stands at that index. */
function valuesMeeting(tokens: Snippet, index: number): Snippet[] {
  let at = index + 1 + Number(tokens[index]?.kind === "string" && hasAt(tokens, index + 1, "]"));
  while (hasAt(tokens, at, "[")) at = closerAfter(tokens, at) + 1;
  if (hasAt(tokens, at, "=", "=") || hasAt(tokens, at, "!", "=")) return [operandFrom(tokens, at + 2)];
  if (hasAt(tokens, at, "&")) return [operandFrom(tokens, at + 1)];
  if (hasAt(tokens, at, "|", "=")) return [valueFrom(tokens, at + 2)];
  const isKey = hasAt(tokens, at, ":") && !hasAt(tokens, at + 1, ":") && /^[{,]$/.test(tokens[index - 1]?.text ?? "");
  if (hasAt(tokens, at, "=") || isKey) return [valueFrom(tokens, at + 1)];
  const isSwitch = hasAt(tokens, at, ")", "{") && hasAt(tokens, openerBefore(tokens, at) - 1, "switch");
  return isSwitch ? labelsAfter(tokens, at + 1) : [];
}

const subjectForm: RegExp =
  /(?<![\w$])[\w$\u0080-\uffff]+(?=["'\]]*(?:\[[^\n]{0,80}?\])*\s*(?:\)\s*\{[^}]{0,200}?\bcase\b|[!=|:&]=?[^;\n]{0,80}?\b[ek]?[A-Z]))/g;

const subjects: WeakMap<SourceFile, ReadonlySet<string>> = new WeakMap();
const meetings: WeakMap<SourceFile, ReadonlyMap<string, readonly SnippetToken[]>> = new WeakMap();

/** It only rules a file out, which spares nearly all of them the tokens. */
export function mayMeetConstant(source: SourceFile, subject: string): boolean {
  return remember(subjects, source, () => new Set(source.text.match(subjectForm))).has(subject);
}

/** For all subjects at once, so that the file's tokens need not be kept. */
function meetingsIn(source: SourceFile, lexicon: Lexicon): Map<string, SnippetToken[]> {
  const found = new Map<string, SnippetToken[]>();
  const tokens = snippetOfFile({ source }, lexicon);
  tokens.forEach(({ kind, text }, at) => {
    const subject = kind === "string" ? text.slice(1, -1) : text;
    if (kind === "punctuator" || !mayMeetConstant(source, subject)) return;
    for (const value of valuesMeeting(tokens, at)) for (const one of constantsIn(value)) addTo(found, subject, one);
  });
  return found;
}

/** The subject may be a string too, as the field of a numpy array is. */
export function constantsMeeting(subject: string, source: SourceFile, lexicon: Lexicon): Snippet {
  if (!mayMeetConstant(source, subject)) return [];
  return remember(meetings, source, () => meetingsIn(source, lexicon)).get(subject) ?? [];
}
