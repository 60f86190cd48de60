// Advice on calls, and edits to them, in Rust.
import { countLeading } from "../../../base/collections";
import { insertAfter, insertBefore, replace } from "../../../base/edits";
import { type Place, textAt, type TextEdit } from "../../../base/source";
import type { CallSite } from "../../../model/host-facts";
import { type Type, withoutAliases } from "../../../model/types";
import type {
  BlankArgument,
  CallEdit,
  CallEditor,
  CallWording,
  Conversion,
  NumberType,
  Takes,
} from "../../call-editing";
import { tokensOfFile } from "../../parsing/definitions";
import { closerAfter, hasAt, placeOf, type Snippet, snippetAt } from "../../parsing/snippet";
import { rustLexicon } from "../lexicon";
import { numberIn } from "../syntax";

export function primitiveOf({ kind, size }: Pick<NumberType, "kind" | "size">): string {
  return { signed: "i", unsigned: "u", floating: "f" }[kind] + size * 8;
}

function typeName(deviceName: string): string {
  const [, lane = "", lanes] = /^([a-z]+)(\d*)$/.exec(deviceName) ?? [];
  const size = { char: 1, short: 2, long: 8, double: 8 }[lane.replace(/^u/, "")] ?? 4;
  const name = primitiveOf({
    kind: /float|double/.test(lane) ? "floating" : lane.startsWith("u") ? "unsigned" : "signed",
    size,
  });
  return lanes ? `[${name}; ${lanes === "3" ? 4 : lanes}]` : name;
}

/** Whether it binds tighter than `as`: a name or a literal, with its fields, calls and indices. */
function isOperand(tokens: Snippet): boolean {
  for (let at = 0; at < tokens.length; at++) {
    const { kind, text } = tokens[at] ?? {};
    if (text === "(" || text === "[") at = closerAfter(tokens, at);
    else if (kind === "punctuator" && !/^[.:?]$/.test(text ?? "") && !(at === 0 && /^[-*]$/.test(text ?? "")))
      return false;
    else if (/^(?:if|match|as)$/.test(text ?? "")) return false;
  }
  return true;
}

function withoutParentheses(tokens: Snippet): Snippet {
  return hasAt(tokens, 0, "(") && closerAfter(tokens, 0) === tokens.length - 1 ? tokens.slice(1, -1) : tokens;
}

/** A literal gets another suffix, a cast another type, and anything else a cast. */
function castEdits(value: Place, primitive: string, isReference: boolean): TextEdit[] | undefined {
  const written = snippetAt(value, rustLexicon);
  const isBorrowed = hasAt(written, 0, "&");
  const whole = written.slice(isBorrowed ? 1 + Number(hasAt(written, 1, "mut")) : 0);
  const tokens = withoutParentheses(whole);
  const [place, last] = [placeOf(tokens), tokens.at(-1)];
  if (!place || !last) return undefined;
  if (isReference)
    return isOperand(tokens) ? [insertBefore(place, "&(*"), insertAfter(place, ` as ${primitive})`)] : undefined;
  const literal = tokens.length === 1 ? numberIn(last.text) : undefined;
  const fits =
    literal?.integer === undefined
      ? primitive.startsWith("f")
      : /^\d+$/.test(literal.digits) && literal.integer < 2n ** BigInt(Number(primitive.slice(1)) - 1);
  if (literal && fits)
    return [replace(place, last.text.replace(/_?(?:[iuf]\d+|[iu]size)$/, "").replace(/\.$/, ".0") + primitive)];
  if (tokens.at(-2)?.text === "as" && isOperand(tokens.slice(0, -2))) return [replace(last.place, primitive)];
  const [inner, outer] = [
    isOperand(tokens) ? ["", ""] : ["(", ")"],
    isBorrowed && tokens === whole ? ["(", ")"] : ["", ""],
  ];
  return [
    insertBefore(place, `${outer[0]}${inner[0]}`),
    insertAfter(place, `${inner[1]} as ${primitive}${outer[1]}`),
  ].filter(({ text }) => text !== "");
}

function convertArgument({ value }: CallSite, { given, wanted }: Conversion): CallEdit | undefined {
  const from = given && withoutAliases(given);
  const isNumber =
    from?.kind === "scalar" && from.name !== "half" && given?.kind === "alias" && !/^&?(?:bool|char)$/.test(given.name);
  const primitive = primitiveOf(wanted);
  if (!value || !isNumber || wanted.lanes > 1 || primitive === "f16") return undefined;
  const edits = castEdits(value, primitive, given.name.startsWith("&"));
  return edits && { title: `Pass it as ${primitive}`, edits, hazards: [] };
}

/** The tokens of the file around a call: those before its name, and those after it. */
function around({ place }: CallSite): readonly [Snippet, Snippet] {
  const tokens = place.fromMacro ? [] : tokensOfFile(place.source, rustLexicon);
  const indexAt = (offset: number): number => countLeading(tokens, (token) => token.place.start < offset);
  return [tokens.slice(0, indexAt(place.start)), tokens.slice(indexAt(place.end))];
}

/** A `Kernel`'s own `set_arg` takes an index or a name too, and returns no builder. */
function linkOf(site: CallSite): Place | undefined {
  const [before, after] = around(site);
  const dot = before.at(-1);
  const isOfKernel = site.index !== undefined || /^set_arg\w*\(\s*"/.test(textAt(site.place));
  const isChained = /^[)?]$/.test(before.at(-2)?.text ?? "") || hasAt(after, 0, ".");
  return dot?.text === "." && isChained && !isOfKernel && !site.apiCall
    ? { ...dot.place, end: site.place.end }
    : undefined;
}

/** Only one that is just this call, with the handling of its error. */
function statementOf(site: CallSite): Place | undefined {
  const { place, statement } = site;
  if (!statement || place.fromMacro || statement.fromMacro) return undefined;
  const [before, after] = [textAt({ ...statement, end: place.start }), textAt({ ...statement, start: place.end })];
  return /^[\w\s.]*$/.test(before) && /^\s*(?:\?|\.unwrap\(\)|\.expect\("[^"]*"\))?;$/.test(after)
    ? statement
    : undefined;
}

function blankArgument(
  { namePlace, value: neighbour, place }: CallSite,
  takes: Takes,
  name: string,
): BlankArgument | undefined {
  const isOpenCl3 = textAt(namePlace).startsWith("set_arg");
  const isLabelled = neighbour !== undefined && /"\s*,\s*$/.test(textAt({ ...place, end: neighbour.start }));
  if (isLabelled && (isOpenCl3 || place.fromMacro)) return undefined;
  if (takes === "local")
    return { callee: isOpenCl3 ? "set_arg_local_buffer" : "arg_local::<u8>", value: `${name}_bytes` };
  const callee = isOpenCl3 ? "set_arg" : takes === "sampler" ? "arg_sampler" : "arg";
  const value = typeof takes === "object" && takes.lanes === 1 ? `${name} as ${primitiveOf(takes)}` : undefined;
  return { callee, value: value === undefined ? `&${name}` : isOpenCl3 ? `&(${value})` : value };
}

/** Of `&mut items as *mut _ as *mut c_void`. */
function pointAtData(value: Place, holder: Type): CallEdit | undefined {
  const tokens = snippetAt(value, rustLexicon);
  const isUnique = hasAt(tokens, 1, "mut");
  const name = tokens.slice(
    1 + Number(isUnique),
    tokens.findIndex(({ text }) => text === "as"),
  );
  const [place, bare] = [placeOf(name), withoutAliases(holder)];
  if (!hasAt(tokens, 0, "&") || !place || !isOperand(name) || bare.kind !== "library" || bare.name !== "Vec")
    return undefined;
  const pointer = `${textAt(place)}.${isUnique ? "as_mut_ptr" : "as_ptr"}()`;
  const target = tokens[tokens.findLastIndex(({ text }) => text === "as") + 2]?.text ?? "mut";
  return { title: `Pass ${pointer}`, edits: [replace(value, `${pointer} as *${target} _`)], hazards: [] };
}

export const rustWording: CallWording = {
  hasPointerData: true,
  handleSize: "size_of::<cl_mem>()",
  localMemoryAdvice: "Use `arg_local` in ocl, or `set_arg_local_buffer` in opencl3",
  dataPointerAdvice: "Pass its `as_mut_ptr()`",
  typeName,
  sizeOf: (deviceName) => `size_of::<${typeName(deviceName)}>()`,
};

export const rustCallEditor: CallEditor = { blankArgument, linkOf, statementOf, convertArgument, pointAtData };
