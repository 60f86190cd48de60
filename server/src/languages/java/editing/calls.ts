// Advice on calls, and edits to them, in Java. The calls are JOCL's, and LWJGL's that name a type.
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
import type { Measured, NumberType, Takes } from "../../call-editing";
import {
  closerAfter,
  hasAt,
  isDottedName,
  placeOf,
  type Snippet,
  snippetAt,
  splitAtCommas,
} from "../../parsing/snippet";
import { javaLexicon } from "../lexicon";
import { bigEndianCause, useDeviceByteOrder } from "./byte-order";
import { className } from "./names";

/** Java's primitives, each of which may be assigned to those after it without a cast. */
const widening: readonly string[] = ["byte", "short", "int", "long", "float", "double"];

function primitiveOf({ kind, size }: NumberType): string | undefined {
  return kind === "floating" ? { 4: "float", 8: "double" }[size] : { 1: "byte", 2: "short", 4: "int", 8: "long" }[size];
}

/** Older JOCL has no sizes for 3-vectors, which equal those of 4-vectors. */
function sizeName({ laneName, lanes }: NumberType): string {
  return `cl_${laneName}${lanes === 1 ? "" : lanes === 3 ? 4 : lanes}`;
}

/** The argument of `Pointer.to(...)`. */
function pointedAt(value: Place): Snippet | undefined {
  const tokens = snippetAt(value, javaLexicon);
  const open = tokens.findIndex(({ text }) => text === "(");
  const isCall = hasAt(tokens, open - 1, "to") && isDottedName(tokens.slice(0, open));
  return isCall && closerAfter(tokens, open) === tokens.length - 1 ? tokens.slice(open + 1, -1) : undefined;
}

function resizeArgument({ size }: CallSite, measured: Measured): CallEdit | undefined {
  if (!size || measured === "struct") return undefined;
  const name = measured === "handle" ? "cl_mem" : sizeName(measured);
  const owner = className(size, "org.jocl", "Sizeof");

  return {
    title: `Pass Sizeof.${name}`,
    edits: [...owner.edits, replace(size, `${owner.name}.${name}`)],
    hazards: replacedSizeHazards(size, snippetAt(size, javaLexicon), (callee) => callee === "size"),
  };
}

function cast(item: Snippet, primitive: string): TextEdit[] {
  const place = placeOf(item);
  if (!place) return [];
  if (item.length === 1 || isDottedName(item)) return [insertBefore(place, `(${primitive}) `)];
  return [insertBefore(place, `(${primitive}) (`), insertAfter(place, ")")];
}

/** Of `new T[] { ... }`. A 3-vector gets its fourth lane. */
function retyped(array: Snippet, primitive: string, lanes: number): TextEdit[] | undefined {
  const [, type] = array;
  if (!type || !hasAt(array, 0, "new", type.text, "[", "]", "{")) return undefined;
  const items = splitAtCommas(array.slice(5, -1));
  const last = placeOf(items.at(-1) ?? []);
  if (!last || (items.length !== lanes && !(lanes === 3 && items.length === 4))) return undefined;
  const needsCast = widening.indexOf(type.text) > widening.indexOf(primitive) || type.text === "char";
  return [
    replace(type.place, primitive),
    ...(needsCast ? items.flatMap((item) => cast(item, primitive)) : []),
    ...(items.length === 3 ? [insertAfter(last, ", 0")] : []),
  ];
}

/** LWJGL's letter for each primitive, as in `clSetKernelArg1f`. */
const callSuffixes: Readonly<Record<string, string>> = {
  byte: "b",
  short: "s",
  int: "i",
  long: "l",
  float: "f",
  double: "d",
};

/** Calls the setter of the kernel's type, with as many values. */
function changeSetter({ namePlace, place }: CallSite, wanted: NumberType): CallEdit | undefined {
  const [, lanes, letter] = /^clSetKernelArg([124])([a-z])$/.exec(textAt(namePlace)) ?? [];
  const [given, primitive] = [widening.findIndex((name) => callSuffixes[name] === letter), primitiveOf(wanted)];
  const values = splitAtCommas(snippetAt({ ...place, start: namePlace.end }, javaLexicon).slice(1, -1)).slice(2);
  if (!primitive || given < 0 || values.length !== (wanted.lanes === 3 ? 4 : wanted.lanes)) return undefined;
  const name = `clSetKernelArg${lanes}${callSuffixes[primitive]}`;
  const casts = given > widening.indexOf(primitive) ? values.flatMap((value) => cast(value, primitive)) : [];
  const isImportedByName = new RegExp(`import\\s+static\\s+[\\w.]+\\.${textAt(namePlace)}\\b`).test(place.source.text);
  const hazards = isImportedByName ? [{ reason: `\`${name}\` may have to be imported`, place: namePlace }] : [];
  return { title: `Call ${name}`, edits: [replace(namePlace, name), ...casts], hazards };
}

function convertArgument(site: CallSite, { wanted }: Conversion): CallEdit | undefined {
  if (!site.size) return changeSetter(site, wanted);
  const [array, primitive] = [site.value && pointedAt(site.value), primitiveOf(wanted)];
  const edits = array && primitive && retyped(array, primitive, wanted.lanes);
  const resized = resizeArgument(site, wanted);
  if (!edits || !resized) return undefined;
  return { title: `Pass it as ${sizeName(wanted)}`, edits: [...resized.edits, ...edits], hazards: resized.hazards };
}

function blankArgument({ size, value, namePlace }: CallSite, takes: Takes, name: string): BlankArgument {
  const primitive = typeof takes === "object" ? primitiveOf(takes) : undefined;
  if (/^clSetKernelArg(?:\d[a-z])?$/.test(textAt(namePlace)) && !(size && value)) {
    const isScalar = typeof takes === "object" && takes.lanes === 1 && primitive !== undefined;
    const suffix = takes === "memory" || takes === "sampler" ? "1p" : isScalar ? `1${callSuffixes[primitive]}` : "";
    return { value: name, callee: `clSetKernelArg${suffix}` };
  }
  if (!size) return { value: name };
  if (takes === "local") return { size: `${name}_bytes`, value: "null" };
  if (takes === "struct") return { size: `${name}_bytes`, value: `Pointer.to(${name})` };
  if (typeof takes === "string")
    return { size: `Sizeof.cl_${takes === "memory" ? "mem" : takes}`, value: `Pointer.to(${name})` };
  const array = takes.lanes === 1 && primitive ? `new ${primitive}[] { ${name} }` : name;
  return { size: `Sizeof.${sizeName(takes)}`, value: `Pointer.to(${array})` };
}

function pointAtData(value: Place): CallEdit | undefined {
  const [pointer, another] = splitAtCommas(pointedAt(value) ?? []);
  const place = pointer && !another ? placeOf(pointer) : undefined;
  return place && { title: `Pass ${textAt(place)} itself`, edits: [replace(value, textAt(place))], hazards: [] };
}

export const javaWording: CallWording = {
  hasPointerData: false,
  handleSize: "Sizeof.cl_mem",
  localMemoryAdvice: "Pass the number of bytes and `null`",
  dataPointerAdvice: "Pass that pointer as it is",
  sizeOf: (deviceName) => `Sizeof.cl_${deviceName.replace(/3$/, "4")}`,
  byteOrder: { cause: bigEndianCause, advice: "Add `.order(ByteOrder.nativeOrder())` here" },
};

export const javaCallEditor: CallEditor = {
  blankArgument,
  resizeArgument,
  convertArgument,
  pointAtData,
  useDeviceByteOrder,
};
