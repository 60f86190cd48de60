// Every spelling of packing and alignment: `__attribute__`, `__declspec`, `alignas` and `[[...]]`.
import { measure } from "../../layout/measure";
import { isUnknown, unknown, type Unknown } from "../../base/unknown";
import { placeOf, type Token } from "./preprocess/token";
import { splitAtCommas } from "./brackets";
import { complete } from "./complete";
import { evaluateCount } from "./constants";
import { Cursor } from "./cursor";
import { readTypeId } from "./declarators";
import { attributeKeywords } from "./keywords";
import type { Reading } from "./reading";
import type { Scope } from "./unit";

export interface Attributes {
  aligned?: number;
  /** Kept apart, because before `struct` it belongs to the struct, where the others belong to the declarator. */
  declspecAligned?: number;
  packed?: boolean;
  noUniqueAddress?: boolean;
  emptyBases?: boolean;
  vectorBytes?: number;
  vectorLanes?: number;
  problem?: Unknown;
}

const unmodelled = /^(?:mode|ms_struct|gcc_struct|scalar_storage_order|randomize_layout|matrix_type)$/;

export function startsAttribute(cursor: Cursor): boolean {
  return attributeKeywords.has(cursor.token.text) || (cursor.is("[") && cursor.peek(1).text === "[");
}

export function skipAttributes(cursor: Cursor): void {
  while (startsAttribute(cursor)) {
    if (!cursor.is("[")) cursor.index++;
    cursor.takeBracketed();
  }
}

export function alignmentOf({ aligned = 0, declspecAligned = 0 }: Attributes): number | undefined {
  return Math.max(aligned, declspecAligned) || undefined;
}

/** Adds the attributes at the cursor, if there are any, to `into`. */
export function readAttributes(reading: Reading, cursor: Cursor, scope: Scope, into: Attributes): void {
  while (startsAttribute(cursor)) {
    const keyword = cursor.is("[") ? cursor.token : cursor.take();
    const inside = cursor.takeBracketed();
    if (keyword.text === "alignas" || keyword.text === "_Alignas") {
      raise(into, "aligned", alignmentOperand(reading, inside, scope), keyword);
      continue;
    }
    const isDeclspec = keyword.text === "__declspec";
    const needsVendor = keyword.text === "[" && inside[1]?.text !== "using";
    for (const attribute of isDeclspec ? [inside] : splitAtCommas(inside.slice(1, -1), false)) {
      // Compilers ignore `[[packed]]`, as against `[[gnu::packed]]`.
      if (needsVendor && attribute[1]?.text !== "::" && attribute[0]?.text !== "no_unique_address") continue;
      const parts = new Cursor(attribute);
      while (!parts.atEnd) readOne(reading, parts, scope, into, isDeclspec);
    }
  }
}

function readOne(reading: Reading, cursor: Cursor, scope: Scope, into: Attributes, isDeclspec: boolean): void {
  const vendor = cursor.peek(1).text === "::" ? cursor.takeUntil(cursor.index + 2)[0]?.text : undefined;
  const token = cursor.take();
  const name = token.text.replace(/^__(\w+)__$/, "$1");
  const args = cursor.is("(") ? cursor.takeBracketed() : [];
  const count = (): number | Unknown => evaluateCount(reading, args, scope);
  if (name === "packed") into.packed = true;
  else if (name === "empty_bases") into.emptyBases = true;
  else if (name === "align" && isDeclspec) raise(into, "declspecAligned", count(), token);
  else if (name === "aligned")
    raise(into, "aligned", args.length > 0 ? count() : reading.target === "linux-arm" ? 8 : 16, token);
  else if (name === "vector_size") raise(into, "vectorBytes", count(), token);
  else if (name === "ext_vector_type") raise(into, "vectorLanes", count(), token);
  else if (name === "no_unique_address" && vendor === undefined) into.noUniqueAddress = true;
  else if (unmodelled.test(name) || name === "no_unique_address") {
    into.problem ??= unknown(`the attribute \`${name}\` is not modelled`, placeOf(token));
  }
}

function alignmentOperand(reading: Reading, tokens: readonly Token[], scope: Scope): number | Unknown {
  const type = readTypeId(reading, tokens, scope);
  if (!type) return evaluateCount(reading, tokens, scope);
  const measured = measure(complete(reading, type), reading.target);
  return isUnknown(measured) ? measured : measured.align;
}

type Counted = "aligned" | "declspecAligned" | "vectorBytes" | "vectorLanes";

function raise(into: Attributes, key: Counted, value: number | Unknown, token: Token): void {
  if (isUnknown(value)) into.problem ??= value;
  // Clang rounds a vector of three lanes up to four. GCC refuses it, so no other layout can be meant.
  else if (key !== "vectorLanes" && key !== "vectorBytes" && value !== 0 && !Number.isInteger(Math.log2(value))) {
    into.problem ??= unknown(`\`${token.text}\` is given ${value}, which is not a power of two`, placeOf(token));
  } else if (value > 0) into[key] = Math.max(into[key] ?? 0, value);
}
