// Advice on calls, and edits to them, in C#.
import { insertAfter, insertBefore, replace } from "../../../base/edits";
import { type Place, textAt, type TextEdit } from "../../../base/source";
import type { CallSite } from "../../../model/host-facts";
import {
  replacedSizeHazards,
  type BlankArgument,
  type CallEdit,
  type CallEditor,
  type CallWording,
  type Conversion,
} from "../../call-editing";
import type { Measured, Takes } from "../../call-editing";
import { closerAfter, hasAt, isDottedName, placeOf, type Snippet, snippetAt } from "../../parsing/snippet";
import { csharpLexicon } from "../lexicon";

/** C#'s name for a scalar of OpenCL C. `Half` is not in every runtime. */
export function primitiveFor(laneName: string): string | undefined {
  return laneName === "half" ? undefined : ({ char: "sbyte", uchar: "byte" }[laneName] ?? laneName);
}

function sizeOf(deviceName: string): string {
  const [, laneName = "", written] = /^([a-z]+)(\d*)$/.exec(deviceName) ?? [];
  const lane = `sizeof(${primitiveFor(laneName) ?? "ushort"})`;
  return written ? `${written === "3" ? 4 : written} * ${lane}` : lane;
}

function tokensAt(place: Place): Snippet {
  return snippetAt(place, csharpLexicon);
}

/** A size as its argument has it: under a cast, or in `new IntPtr(...)`. Undefined where the native type is not written. */
function asNative(size: Place, bytes: string, isConstant: boolean): string | undefined {
  const tokens = tokensAt(size);
  const name = /^(?:U?IntPtr|nu?int)$/;
  const inner = bytes.includes("*") ? `(${bytes})` : bytes;
  if (hasAt(tokens, 0, "(") && hasAt(tokens, 2, ")") && name.test(tokens[1]?.text ?? ""))
    return `(${tokens[1]?.text})${inner}`;
  if (hasAt(tokens, 0, "new") && name.test(tokens[1]?.text ?? ""))
    return `new ${tokens[1]?.text}(${isConstant || tokens[1]?.text === "IntPtr" ? bytes : `(uint)${inner}`})`;
  // A constant converts to any size type that another constant does.
  const wasConstant = tokens.every(
    ({ kind, text }, at) => kind !== "word" || text === "sizeof" || hasAt(tokens, at - 2, "sizeof"),
  );
  return wasConstant ? (isConstant ? bytes : `(uint)${inner}`) : undefined;
}

function resizeArgument({ size }: CallSite, measured: Measured): CallEdit | undefined {
  if (!size || measured === "struct") return undefined;
  const bytes =
    measured === "handle"
      ? "System.IntPtr.Size"
      : sizeOf(measured.laneName + (measured.lanes > 1 ? measured.lanes : ""));
  const spelt = /^[^\S\r\n]*using\s+System\s*;/m.test(size.source.text) ? bytes.replace("System.", "") : bytes;
  const text = asNative(size, spelt, measured !== "handle");
  const hazards = replacedSizeHazards(size, tokensAt(size), (callee) =>
    /^(?:sizeof|typeof|SizeOf|U?IntPtr)$/.test(callee),
  );
  return text === undefined ? undefined : { title: `Pass ${spelt}`, edits: [replace(size, text)], hazards };
}

/** The type argument that follows the method's name. */
function typeArgumentOf({ namePlace, place }: CallSite): Place | undefined {
  const tokens = tokensAt({ ...place, start: namePlace.start });
  return hasAt(tokens, 1, "<")
    ? placeOf(
        tokens.slice(
          2,
          tokens.findIndex(({ text }) => text === ">"),
        ),
      )
    : undefined;
}

function cast(value: Place, primitive: string): TextEdit[] {
  const tokens = tokensAt(value);
  const open = tokens.findIndex(({ text }) => text === "(" || text === "[");
  const isPrimary =
    tokens.length === 1 ||
    isDottedName(tokens) ||
    (open > 0 && isDottedName(tokens.slice(0, open)) && closerAfter(tokens, open) === tokens.length - 1);
  return isPrimary
    ? [insertBefore(value, `(${primitive})`)]
    : [insertBefore(value, `(${primitive})(`), insertAfter(value, ")")];
}

/** A scalar that is passed as itself is cast. One that is passed by its address would need a variable. */
function convertArgument(site: CallSite, { wanted, given }: Conversion): CallEdit | undefined {
  const { value, size } = site;
  const primitive = wanted.lanes === 1 ? primitiveFor(wanted.laneName) : undefined;
  const isNumber =
    given?.kind === "enum" || (given?.kind === "alias" && given.name !== "bool") || given?.kind === "scalar";
  if (
    !value ||
    !primitive ||
    !isNumber ||
    tokensAt(value).some(({ text }) => /^(?:&|ref|stackalloc|new|AddrOfPinnedObject)$/.test(text))
  )
    return undefined;
  const before = tokensAt({ ...site.place, end: value.start }).at(-1);
  const [written, resized] = [typeArgumentOf(site), resizeArgument(site, wanted)];
  if (size && !resized) return undefined;
  const edits = [
    ...(before?.text === "in" ? [replace({ ...value, start: before.place.start, end: value.start }, "")] : []),
    // With a written type argument, some bindings take an `int` for a length.
    ...(written
      ? [
          primitive === "int" && textAt(site.namePlace) === "SetKernelArg"
            ? replace(
                { ...written, start: site.namePlace.end, end: written.source.text.indexOf(">", written.end) + 1 },
                "",
              )
            : replace(written, primitive),
        ]
      : []),
    ...cast(value, primitive),
    ...(resized?.edits ?? []),
  ];
  return { title: `Pass it as ${primitive}`, edits, hazards: resized?.hazards ?? [] };
}

const setters: Readonly<Record<string, string>> = {
  memory: "SetMemoryArgument",
  sampler: "SetSamplerArgument",
  local: "SetLocalArgument",
};

function blankArgument(site: CallSite, takes: Takes, name: string): BlankArgument | undefined {
  const { size, value, namePlace } = site;
  // A copy of the neighbour would have its type argument.
  if (typeArgumentOf(site)) return undefined;
  if (/^Set(?:Memory|Value|Local|Sampler)Argument$/.test(textAt(namePlace)))
    return {
      value: takes === "local" ? `${name}_bytes` : name,
      callee: (typeof takes === "string" && setters[takes]) || "SetValueArgument",
    };
  if (!size) return takes === "local" ? undefined : { value: name };
  const sized =
    takes === "local" || takes === "struct"
      ? undefined
      : resizeArgument(site, typeof takes === "string" ? "handle" : takes);
  const address = value && hasAt(tokensAt(value), 0, "&") ? "&" : "";
  return { size: sized?.edits[0]?.text ?? `${name}_bytes`, value: takes === "local" ? "null" : address + name };
}

export const csharpWording: CallWording = {
  hasPointerData: false,
  handleSize: "IntPtr.Size",
  localMemoryAdvice: "Pass the number of bytes and no data",
  dataPointerAdvice: "Pass that pointer as it is",
  sizeOf,
};

export const csharpCallEditor: CallEditor = { blankArgument, resizeArgument, convertArgument };
