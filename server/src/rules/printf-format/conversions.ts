// The grammar of OpenCL's printf formats, from the specification's section "printf Format String".
import { laneCounts } from "../../model/vectors";

export interface Conversion {
  readonly text: string;
  /** In the format. */
  readonly start: number;
  readonly flags: string;
  readonly width: string;
  /** With its `.`. */
  readonly precision: string;
  /** Undefined without a `v`. */
  readonly lanes: number | undefined;
  readonly length: string;
  /** Empty where the format ends too soon. */
  readonly letter: string;
}

export type Category = "integer" | "floating" | "character" | "string" | "pointer";

/** It takes in C99's forms too, so that each can be named. */
const conversion = /%%|%([-+ #0]*)(\d+|\*)?(\.(?:\d+|\*)?)?(?:v(\d*))?(hh|hl|h|ll|l|[jztLq]|I64)?([a-zA-Z]?)/g;

export function conversionsIn(format: string): Conversion[] {
  return [...format.matchAll(conversion)].flatMap((match) => {
    const [text, flags = "", width = "", precision = "", lanes, length = "", letter = ""] = match;
    if (text === "%%") return [];
    return {
      text,
      start: match.index,
      flags,
      width,
      precision,
      lanes: lanes === undefined ? undefined : Number(lanes),
      length,
      letter,
    };
  });
}

const otherCategories: Readonly<Record<string, Category>> = { c: "character", s: "string", p: "pointer" };

export function categoryOf({ letter }: Pick<Conversion, "letter">): Category | undefined {
  if (/^[diouxX]$/.test(letter)) return "integer";
  if (/^[aAeEfFgG]$/.test(letter)) return "floating";
  return otherCategories[letter];
}

/** The length that a vector needs, by the size of its element. */
export const lengthBySize: ReadonlyMap<number, string> = new Map([
  [1, "hh"],
  [2, "h"],
  [4, "hl"],
  [8, "l"],
]);

export function starsIn({ width, precision }: Conversion): number {
  return Number(width === "*") + Number(precision === ".*");
}

/** Why a conversion is undefined in OpenCL, whatever its argument. */
export function faultIn(it: Conversion): string | undefined {
  const { lanes, length, letter } = it;
  const category = categoryOf(it);
  if (letter === "") return "it has no conversion letter; a percent sign is `%%`";
  if (!category) return `OpenCL has no \`${letter}\` conversion`;
  if (starsIn(it) > 0) return "OpenCL takes no `*` width or precision";
  if (length === "z" || length === "t") return `the \`${length}\` length is reserved until OpenCL C 3.1`;
  if (length !== "" && ![...lengthBySize.values()].includes(length)) return `OpenCL has no \`${length}\` length`;
  const isNumeric = category === "integer" || category === "floating";
  if (!isNumeric && (lanes !== undefined || length !== ""))
    return `\`${letter}\` takes neither a vector size nor a length`;
  if (lanes === undefined) {
    if (length === "hl") return "the `hl` length is only for vectors";
    return category === "floating" && length !== ""
      ? "a scalar floating conversion takes no length, unlike in C99"
      : undefined;
  }
  if (!laneCounts.includes(lanes)) return "a vector has 2, 3, 4, 8 or 16 lanes";
  if (length === "") return "a vector conversion needs a length for its element type";
  return category === "floating" && length === "hh" ? "no floating type has the `hh` length" : undefined;
}
