// Cures for host-pointer: the address of the data, and its size.
import { replace } from "../../base/edits";
import { safe, type Finding, type Fix } from "../../model/finding";
import { type Place, type TextEdit, textAt } from "../../base/source";
import { type Type, withoutAliases } from "../../model/types";
import { isHostPointerEvidence } from "./check";
import { addressedIn, isInC } from "../../edits/calls/address";

function isContiguous(type: Type): boolean {
  const bare = withoutAliases(type);
  return bare.kind === "library" && /^std::(vector|string|span)$/.test(bare.name);
}

function dataOf(value: Place, type: Type): TextEdit | undefined {
  const addressed = addressedIn(value);
  const bare = withoutAliases(type);
  // `&rows[0]` is the start of a table of rows, which no single pointer replaces.
  if (!addressed || addressed.text.endsWith("[0]")) return undefined;
  if (bare.kind === "pointer") return replace(addressed.place, addressed.text);
  if (bare.kind === "library" && bare.name.endsWith("_ptr")) return replace(addressed.place, `${addressed.text}.get()`);
  return isContiguous(type) ? replace(addressed.place, `${addressed.text}.data()`) : undefined;
}

const variable: string = String.raw`\w(?:[\w.]|->|\[\w+\])*`;
const sizeofVariable: RegExp = new RegExp(
  String.raw`\bsizeof\s*(?:\(\s*(${variable})\s*\)|(${variable})(?![\w.[]|->))`,
);
const parenthesesAndCasts = /\([\w\s:]+\)|\bstatic_cast\s*<[^>]*>|[\s()]/g;

function sizeOfData(size: Place, type: Type): TextEdit | undefined {
  const text = textAt(size);
  const [whole, inParentheses, withoutParentheses] = sizeofVariable.exec(text) ?? [];
  const name = inParentheses ?? withoutParentheses;
  if (whole === undefined || name === undefined || (type.kind === "alias" && type.name === name)) return undefined;
  const hasCount = text.replace(whole, "").replace(parenthesesAndCasts, "") !== "";
  if (isContiguous(type)) {
    return replace(size, text.replace(whole, `${hasCount ? "" : `${name}.size() * `}sizeof(${name}[0])`));
  }
  const bare = withoutAliases(type);
  // How many elements a pointer leads to is not known, unless it is one struct or their number is written.
  const isCounted = bare.kind === "pointer" && (hasCount || withoutAliases(bare.to).kind === "record");
  return isCounted ? replace(size, text.replace(whole, `sizeof(*${name})`)) : undefined;
}

export function transferFixes({ evidence }: Finding): Fix[] {
  if (!isHostPointerEvidence(evidence) || !isInC(evidence.transfer.site)) return [];
  const { transfer, addressed, measured } = evidence;
  const { value, size } = transfer.site;
  const wanted = [
    ...(addressed ? [value && dataOf(value, addressed)] : []),
    ...(measured ? [size && sizeOfData(size, measured)] : []),
  ];
  const edits = wanted.filter((edit) => edit !== undefined);
  return edits.length === wanted.length
    ? [{ title: `Pass ${edits.map(({ text }) => text).join(" and ")}`, safety: safe, edits }]
    : [];
}
