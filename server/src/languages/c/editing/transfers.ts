// Edits to a transfer in C or C++: the address of the data, and its size, in place of a pointer's or a container's.
import { insertBefore, replace } from "../../../base/edits";
import { contains, type Place, type TextEdit } from "../../../base/source";
import { scalar, type Type, withoutAliases } from "../../../model/types";
import type { CallEdit } from "../../call-editing";
import { closerAfter, hasAt, placeOf, type Snippet, snippetOfFile, spelled } from "../../parsing/snippet";
import { cLexicon } from "../lexicon";
import { addressedIn, hasSideEffect, isPostfix, textOf, tokensAt } from "./operands";

const contiguousContainers: ReadonlySet<string> = new Set(["std::vector", "std::string", "std::span"]);

/** One `sizeof` of an expression or a type's name. */
interface Sizeof {
  readonly place: Place;
  readonly operand: Snippet;
}

/** `std::vector<bool>` keeps bits. */
function isContiguous(type: Type): boolean {
  const bare = withoutAliases(type);
  if (bare.kind !== "library" || !contiguousContainers.has(bare.name)) return false;
  return typeof bare.args[0] !== "object" || withoutAliases(bare.args[0]) !== scalar("bool");
}

function dataText(holder: string, type: Type): string | undefined {
  const bare = withoutAliases(type);
  if (bare.kind === "pointer") return holder;
  if (bare.kind !== "library") return undefined;
  if (bare.name.endsWith("_ptr")) return `${holder}.get()`;
  // A string's `data()` is constant before C++17.
  if (bare.name === "std::string") return `&${holder}[0]`;
  return isContiguous(type) ? `${holder}.data()` : undefined;
}

export function pointAtData(value: Place, holder: Type): CallEdit | undefined {
  const addressed = addressedIn(value);
  // `&rows[0]` is the start of a table of rows, which no single pointer replaces.
  if (!addressed || hasAt(addressed.operand, addressed.operand.length - 3, "[", "0", "]")) return undefined;
  const data = dataText(textOf(addressed.operand), holder);
  return data === undefined
    ? undefined
    : { title: `Pass ${data}`, edits: [replace(addressed.place, data)], hazards: [] };
}

function operandEnd(tokens: Snippet, start: number): number {
  if (hasAt(tokens, start, "(")) return closerAfter(tokens, start) + 1;
  let end = start + 1;
  for (;;) {
    if (hasAt(tokens, end, "[")) end = closerAfter(tokens, end) + 1;
    else if (hasAt(tokens, end, "-", ">")) end += 3;
    else if (hasAt(tokens, end, ".")) end += 2;
    else return end;
  }
}

function sizeofsIn(tokens: Snippet): Sizeof[] {
  return tokens.flatMap(({ text }, at) => {
    if (text !== "sizeof") return [];
    const whole = tokens.slice(at, operandEnd(tokens, at + 1));
    const operand = hasAt(whole, 1, "(") ? whole.slice(2, -1) : whole.slice(1);
    const place = placeOf(whole);
    return place && isPostfix(operand) ? [{ place, operand }] : [];
  });
}

/** Whether anything multiplies the `sizeof`. Undefined if the size is no plain product. */
function isMultiplied(size: Place, { place }: Sizeof): boolean | undefined {
  const rest = tokensAt(size).filter((token) => token.place.start < place.start || token.place.start >= place.end);
  if (rest.some(({ text }) => text === "/" || text === "#")) return undefined;
  return rest.some(({ text }) => text === "*");
}

function resized(size: Place, sizeof: Sizeof, holder: Type): TextEdit[] | undefined {
  const [name, bare, hasCount] = [textOf(sizeof.operand), withoutAliases(holder), isMultiplied(size, sizeof)];
  if (hasCount === undefined || hasSideEffect(sizeof.operand)) return undefined;
  if (isContiguous(holder)) {
    const element = replace(sizeof.place, `sizeof(${name}[0])`);
    return hasCount ? [element] : [insertBefore(sizeof.place, `${name}.size() * `), element];
  }
  const pointee = bare.kind === "pointer" ? withoutAliases(bare.to) : undefined;
  // How many elements a pointer leads to is not known, unless it is one struct or their number is written.
  const isCounted = pointee && pointee.kind !== "opaque" && (hasCount || pointee.kind === "record");
  return isCounted ? [replace(sizeof.place, `sizeof(*${name})`)] : undefined;
}

/** A size that stays as it is may be that of the memory or the buffer, which the new size would then overrun. */
export function measureData(size: Place, holder: Type, otherSizes: readonly Place[]): CallEdit | undefined {
  const [sizeof, another] = sizeofsIn(tokensAt(size));
  if (!sizeof || another) return undefined;
  const name = spelled(sizeof.operand);
  const own = holder.kind === "alias" && holder.name === name ? undefined : resized(size, sizeof, holder);
  if (!own) return undefined;
  const others = sizeofsIn(snippetOfFile(size, cLexicon))
    .filter(({ operand, place }) => spelled(operand) === name && place.start !== sizeof.place.start)
    .map((other) => {
      const within = otherSizes.find((place) => !place.fromMacro && contains(place, other.place.start));
      return { place: other.place, edits: within && resized(within, other, holder) };
    });
  return {
    title: `Pass ${own.map(({ text }) => text).join("")}`,
    edits: [...own, ...others.flatMap(({ edits }) => edits ?? [])],
    hazards: others
      .filter(({ edits }) => !edits)
      .map(({ place }) => ({
        reason: `\`sizeof(${name})\` stays here, and may have to agree with the new size`,
        place,
      })),
  };
}
