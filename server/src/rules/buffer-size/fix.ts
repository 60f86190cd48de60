// Gives each element its whole size: by a factor, by another `sizeof`, or by another constant.
import { distinctEdits, insertAfter, insertBefore, replace } from "../../base/edits";
import type { Place, TextEdit } from "../../base/source";
import { callFix, numberTypeOf, wrapperHazards } from "../../edits/call-fixes";
import type { FixContext } from "../../edits/fix";
import type { HostLanguage } from "../../languages/language";
import { closerAfter, hasAt, placeOf, type Snippet, snippetAt, snippetOfFile } from "../../languages/parsing/snippet";
import type { Finding, Fix } from "../../model/finding";
import { editable } from "../memory";
import { type BufferSizeEvidence, isBufferSizeEvidence } from "./shared";

function sizeText({ element, wanted }: BufferSizeEvidence, { callWording }: HostLanguage, context: FixContext): string {
  const type = element && numberTypeOf(element, context.device);
  const name =
    type && type.size * (type.lanes === 3 ? 4 : type.lanes) === wanted
      ? `${type.laneName}${type.lanes > 1 ? type.lanes : ""}`
      : undefined;
  return (name === undefined ? undefined : callWording.sizeOf?.(name)) ?? `${wanted}`;
}

function multiplied(size: Place, tokens: Snippet, factor: string): TextEdit[] {
  const isProduct = tokens.every(
    ({ kind, text }, at) =>
      kind !== "punctuator" ||
      "*.()[]:".includes(text) ||
      hasAt(tokens, at, "-", ">") ||
      hasAt(tokens, at - 1, "-", ">"),
  );
  return isProduct
    ? [insertAfter(size, ` * ${factor}`)]
    : [insertBefore(size, "("), insertAfter(size, `) * ${factor}`)];
}

/** `sizeof(T)`, or a constant such as `Sizeof.cl_float`. */
function sizeofsIn(tokens: Snippet): Place[] {
  return tokens.flatMap(({ text }, at) => {
    const end = hasAt(tokens, at + 1, "(")
      ? closerAfter(tokens, at + 1)
      : hasAt(tokens, at + 1, ".")
        ? at + 2
        : undefined;
    return (text.toLowerCase() === "sizeof" && end !== undefined && placeOf(tokens.slice(at, end + 1))) || [];
  });
}

/** Where the number is written: in the size itself, or as the whole value of a constant that the size names. */
function numbersIn(size: Place, tokens: Snippet, { lexicon }: HostLanguage, value: number): Place[] {
  const isValue = (token: Snippet[number] | undefined): boolean =>
    token?.kind === "number" && Number.parseInt(token.text) === value;
  const own = tokens.filter(isValue);
  if (own.length > 0) return own.map(({ place }) => place);
  const [names, file] = [new Set(tokens.map(({ text }) => text)), snippetOfFile(size, lexicon)];
  const isDefinition = (at: number): boolean =>
    (hasAt(file, at - 1, "=")
      ? names.has(file[at - 2]?.text ?? "")
      : hasAt(file, at - 2, "define") && names.has(file[at - 1]?.text ?? "")) &&
    (hasAt(file, at + 1, ";") || file[at + 1]?.startsLine !== false);
  return file.filter((token, at) => isValue(token) && isDefinition(at)).map(({ place }) => place);
}

function resized(size: Place, { given, wanted }: BufferSizeEvidence, language: HostLanguage, text: string): TextEdit[] {
  const tokens = snippetAt(size, language.lexicon);
  const sizeofs = sizeofsIn(tokens);
  if (given === 1 && sizeofs.length === 0) return multiplied(size, tokens, text);
  const [only, another] = sizeofs.length > 0 ? sizeofs : numbersIn(size, tokens, language, given);
  return only && !another ? [replace(only, sizeofs.length > 0 ? text : `${wanted}`)] : [];
}

export function sizeFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isBufferSizeEvidence(evidence)) return [];
  const { site, sizes, wanted } = evidence;
  const language = context.languageOf(site.place.source);
  const text = sizeText(evidence, language, context);
  const edits = distinctEdits(
    sizes.flatMap((size) => editable(size) ?? []).flatMap((size) => resized(size, evidence, language, text)),
  );
  const reason = "the size may be right and the type wrong, and other sizes may have to agree with this one";
  const edit = { title: `Allow ${wanted} bytes for each element`, edits, hazards: [] };
  return callFix(edits.length > 0 ? edit : undefined, "", [{ reason, place: sizes[0] }, ...wrapperHazards(site)]);
}
