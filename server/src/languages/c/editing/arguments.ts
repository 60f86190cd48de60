// Edits to a binding call in C or C++: another size, a value of the kernel's type, or a missing `&`.
import { insertAfter, insertAt, insertBefore, replace, spaceBefore } from "../../../base/edits";
import { extensionOf } from "../../../base/paths";
import { positionAt } from "../../../base/position";
import type { Place, TextEdit } from "../../../base/source";
import type { CallSite } from "../../../model/host-facts";
import { type Type, withoutAliases } from "../../../model/types";
import type { CallEdit, Conversion, Measured } from "../../call-editing";
import { macroArgumentAt } from "../../parsing/macro-argument";
import { hasAt, placeOf, type Snippet, snippetOfFile, spelled } from "../../parsing/snippet";
import { cExtensions } from "../extensions";
import { cLexicon } from "../lexicon";
import { statementOf } from "./new-arguments";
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
  if (!snippetOfFile(statement, cLexicon).some(({ text }) => jumpWords.has(text)))
    return [insertBefore(statement, declaration + spaceBefore(statement))];
  // Braces would end the scope of what the statement declares.
  return mayDeclare(statement)
    ? undefined
    : [insertBefore(statement, `{ ${declaration} `), insertAt(source, end, " }")];
}

function isInMacroCall(statement: Place, call: Place): boolean {
  const leadIn = tokensAt({ ...statement, end: call.start });
  return leadIn[0]?.kind === "word" && hasAt(leadIn, 1, "(") && !statementWords.has(leadIn[0].text);
}

/** Of a value that lives as long as the call. C has compound literals, and C++ binds a temporary to a reference. */
function addressOfNew(place: Place, type: string, initializer: string): string {
  const isList = initializer.startsWith("{");
  if (isInC(place)) return `&(${type})${isList ? initializer : `{${initializer}}`}`;
  return `&static_cast<const ${type} &>(${isList ? type : ""}${initializer})`;
}

function passTemporary(
  site: CallSite,
  { place, operand }: Addressed,
  type: string,
  initializer: string,
  name: string,
): CallEdit | undefined {
  const { statement, size } = site;
  const temporary = temporaryName(site.place, operand, name);
  // A macro around the call may run other code first, so the value is then made in the call itself.
  const declaration =
    statement &&
    !statement.fromMacro &&
    !isInMacroCall(statement, site.place) &&
    canReadAhead(statement, site.place, operand)
      ? declareBefore(statement, `${type} ${temporary} = ${initializer};`)
      : undefined;
  // A wrapper may not take a pointer to a constant, and may keep the pointer.
  if (!declaration && !isInC(place) && site.apiCall) return undefined;
  const pointer = replace(place, declaration ? `&${temporary}` : addressOfNew(place, type, initializer));
  return {
    title: `Pass a ${type} temporary`,
    edits: [...(declaration ?? []), ...(size ? [replace(size, `sizeof(${type})`)] : []), pointer],
    hazards: size ? hazardsOfDropping(size) : [],
  };
}

/** For a macro that takes the address and the size of its argument itself, and so needs a variable. */
function passVariable(site: CallSite, operand: Snippet, type: string, name: string): CallEdit | undefined {
  const [statement, place] = [statementOf(site), placeOf(operand)];
  if (!statement || !place || !isPostfix(operand) || hasSideEffect(operand)) return undefined;
  const temporary = temporaryName(site.place, operand, name);
  const declaration = declareBefore(statement, `${type} ${temporary} = (${type})${textOf(operand)};`);
  const hazards = [{ reason: "the macro may use the argument for more than this call", place: statement }];
  const edits = declaration && [...declaration, replace({ ...place, fromMacro: false }, temporary)];
  return edits && { title: `Pass a ${type} temporary`, edits, hazards };
}

/** How each of the three values of an array, a vector class or a struct is read. */
function laneSelectors(given: Type): string[] | undefined {
  const bare = withoutAliases(given);
  const hasSubscripts =
    bare.kind === "array"
      ? (bare.length ?? 3) === 3
      : bare.kind === "library" && /^(?:glm|Eigen|std)::/.test(bare.name);
  if (bare.kind !== "record") return hasSubscripts ? ["[0]", "[1]", "[2]"] : undefined;
  const areLanes = bare.fields.length === 3 && bare.bases.length === 0 && bare.keyword === "struct";
  return areLanes ? bare.fields.map(({ name }) => `.${name}`) : undefined;
}

/** What holds the values that a pointer argument leads to: `v` for `v`, `&v`, `&v[0]` and `v.data()`. */
function holderIn(value: Place, given: Type): Addressed | undefined {
  const addressed = addressedIn(value);
  const tokens = addressed?.operand ?? withoutPointerCast(tokensAt(value));
  const place = addressed?.place ?? placeOf(tokens);
  const suffix = addressed ? ["[", "0", "]"] : [".", "data", "(", ")"];
  const isOpenArray = given.kind === "array" && given.length === undefined;
  const hasSuffix = isOpenArray && hasAt(tokens, tokens.length - suffix.length, ...suffix);
  const operand = hasSuffix ? tokens.slice(0, -suffix.length) : tokens;
  // Any other element or member may be the first of the three, and so take no subscript.
  const isElement = addressed && isOpenArray && !hasSuffix && tokens.length > 1;
  return place && !isElement && isPostfix(operand) && !hasSideEffect(operand) ? { place, operand } : undefined;
}

/** Three values go into a vector, which has room for a fourth. */
function passVector(site: CallSite, value: Place, given: Type, conversion: Conversion): CallEdit | undefined {
  const { wanted, keepsLanes, parameterName } = conversion;
  const [holder, selectors, type] = [holderIn(value, given), laneSelectors(given), hostName(wanted)];
  if (!holder || !selectors) return undefined;
  const cast = keepsLanes ? "" : `(${hostName({ ...wanted, lanes: 1 })})`;
  const initializer = `{{${selectors.map((selector) => cast + textOf(holder.operand) + selector).join(", ")}}}`;
  if (site.size) return passTemporary(site, holder, type, initializer, parameterName);
  if (isInC(value) || addressedIn(value)) return undefined;
  return { title: `Pass it as a ${type}`, edits: [replace(value, type + initializer)], hazards: [] };
}

export function convertArgument(site: CallSite, conversion: Conversion): CallEdit | undefined {
  const [{ value }, { given, wanted, isTriple, parameterName }] = [site, conversion];
  // A host's `cl_half` holds bits, which no cast makes.
  if (!value || !given || wanted.laneName === "half") return undefined;
  if (isTriple) return value.fromMacro ? undefined : passVector(site, value, given, conversion);
  if (wanted.lanes > 1 || (given.kind === "array" && given.length !== undefined)) return undefined;
  const [type, addressed, inMacro] = [hostName(wanted), addressedIn(value), macroArgumentAt(value, cLexicon)];
  if (inMacro) return passVariable(site, inMacro, type, parameterName);
  if (addressed) return passTemporary(site, addressed, type, `(${type})${textOf(addressed.operand)}`, parameterName);
  if (site.size || isInC(value) || given.kind === "array") return undefined;
  const edits = [insertBefore(value, `static_cast<${type}>(`), insertAfter(value, ")")];
  return { title: `Convert the value to ${type}`, edits, hazards: [] };
}
