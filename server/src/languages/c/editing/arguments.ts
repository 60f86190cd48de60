// Edits to a binding call in C or C++: another size, a value of the kernel's type, or a missing `&`.
import { indentationAt, insertAfter, insertAt, insertBefore, lineEndOf, opensLine, replace } from "../../../base/edits";
import { extensionOf } from "../../../base/paths";
import { positionAt } from "../../../base/position";
import type { Place, TextEdit } from "../../../base/source";
import type { CallSite } from "../../../model/host-facts";
import type { CallEdit, Conversion, Measured, NumberType } from "../../call-editing";
import { hasAt, placeOf, type Snippet, snippetOfFile, spelled } from "../../parsing/snippet";
import { cExtensions } from "../extensions";
import { cLexicon } from "../lexicon";
import {
  type Addressed,
  addressedIn,
  hasSideEffect,
  hazardsOfDropping,
  hostName,
  isPostfix,
  textOf,
  tokensAt,
  withoutPointerCast,
} from "./operands";

/** Before a call, these let its statement skip it, repeat it, or run other code first. */
const controlTokens: ReadonlySet<string> = new Set(["&", "|", "?", ",", ")", ";", "while", "for", "do"]);
/** A declaration cannot follow a label, nor in C++ be jumped over. */
const jumpWords: ReadonlySet<string> = new Set(["goto", "case", "default"]);
const statementWords: ReadonlySet<string> = new Set(["return", "if", "switch", "throw"]);

function isInC({ source }: Place): boolean {
  const extensions: readonly string[] = cExtensions.c;
  return extensions.includes(extensionOf(source.path));
}

/** What a pointer leads to, as an operand of `sizeof`. */
function pointeeText(pointer: Place): string | undefined {
  const [addressed, tokens] = [addressedIn(pointer), tokensAt(pointer)];
  if (addressed) return textOf(addressed.operand);
  return isPostfix(tokens) ? `*${textOf(tokens)}` : undefined;
}

function sizeofOperand({ value }: CallSite, measured: Measured): string | undefined {
  if (measured === "struct") return value && pointeeText(value);
  if (measured === "handle") return "cl_mem";
  return measured.laneName === "half" && measured.lanes > 1 ? undefined : hostName(measured);
}

export function resizeArgument(site: CallSite, measured: Measured): CallEdit | undefined {
  const operand = sizeofOperand(site, measured);
  if (!site.size || operand === undefined) return undefined;
  const size = `sizeof(${operand})`;
  return { title: `Pass ${size}`, edits: [replace(site.size, size)], hazards: hazardsOfDropping(site.size) };
}

export function addressArgument({ value }: CallSite): CallEdit | undefined {
  const handle = value ? withoutPointerCast(tokensAt(value)) : [];
  const place = placeOf(handle);
  // What a call returns has no address.
  if (!place || !isPostfix(handle) || handle.at(-1)?.text === ")") return undefined;
  return { title: `Pass &${spelled(handle)}`, edits: [insertBefore(place, "&")], hazards: [] };
}

/** Free in the file, and different from what the same edit would choose at another call. */
function temporaryName(call: Place, operand: Snippet, parameterName: string): string {
  const { source, start } = call;
  const last = operand.at(-1);
  const stem = `${last?.kind === "word" ? last.text : parameterName}_arg`;
  const isTaken = source.text.includes(stem) || source.text.lastIndexOf(`&${textOf(operand)}`, start - 1) >= 0;
  return isTaken ? `${stem}${positionAt(source, start).line + 1}_${parameterName}` : stem;
}

/** Whether reading the value ahead of the statement gives what the call would read, and only when it would. */
function canReadAhead(statement: Place, call: Place, operand: Snippet): boolean {
  const leadIn = tokensAt({ ...statement, end: call.start });
  const names = new Set(operand.filter(({ kind }) => kind === "word").map(({ text }) => text));
  const isCompoundAssignment = (at: number): boolean => hasAt(leadIn, at + 1, "=");
  return (
    !hasSideEffect(operand) &&
    leadIn.every(({ text }, at) => !names.has(text) && (!controlTokens.has(text) || isCompoundAssignment(at)))
  );
}

function mayDeclare(statement: Place): boolean {
  const tokens = tokensAt(statement);
  const open = tokens.findIndex(({ text }) => ["=", "(", "{"].includes(text));
  const isDeclarator = (at: number): boolean =>
    tokens[at]?.kind === "word" || hasAt(tokens, at, "*") || hasAt(tokens, at, "&");
  return tokens
    .slice(0, open)
    .some(({ kind, text }, at) => kind === "word" && !statementWords.has(text) && isDeclarator(at + 1));
}

function declareBefore(statement: Place, declaration: string): TextEdit[] | undefined {
  const { source, end } = statement;
  if (!snippetOfFile(statement, cLexicon).some(({ text }) => jumpWords.has(text))) {
    const gap = opensLine(statement) ? lineEndOf(source) + indentationAt(statement) : " ";
    return [insertBefore(statement, declaration + gap)];
  }
  // Braces would end the scope of what the statement declares.
  return mayDeclare(statement)
    ? undefined
    : [insertBefore(statement, `{ ${declaration} `), insertAt(source, end, " }")];
}

function passTemporary(
  site: CallSite,
  { place, operand }: Addressed,
  type: string,
  name: string,
): CallEdit | undefined {
  const { statement, size } = site;
  const converted = `(${type})${textOf(operand)}`;
  const temporary = temporaryName(site.place, operand, name);
  const declaration =
    statement && canReadAhead(statement, site.place, operand)
      ? declareBefore(statement, `${type} ${temporary} = ${converted};`)
      : undefined;
  // Only C can take the address of a compound literal.
  if (!declaration && !isInC(place)) return undefined;
  const pointer = replace(place, declaration ? `&${temporary}` : `&(${type}){${converted}}`);
  return {
    title: `Pass a ${type} temporary`,
    edits: [...(declaration ?? []), ...(size ? [replace(size, `sizeof(${type})`)] : []), pointer],
    hazards: size ? hazardsOfDropping(size) : [],
  };
}

export function convertArgument(site: CallSite, { given, wanted, parameterName }: Conversion): CallEdit | undefined {
  const { value } = site;
  // A host's `cl_half` holds bits, which no cast makes.
  const isCastable = wanted.lanes === 1 && wanted.laneName !== "half";
  if (!value || !given || !isCastable || (given.kind === "array" && given.length !== undefined)) return undefined;
  const [type, addressed] = [hostName(wanted), addressedIn(value)];
  if (addressed) return passTemporary(site, addressed, type, parameterName);
  if (site.size || isInC(value) || given.kind === "array") return undefined;
  const edits = [insertBefore(value, `static_cast<${type}>(`), insertAfter(value, ")")];
  return { title: `Convert the value to ${type}`, edits, hazards: [] };
}
