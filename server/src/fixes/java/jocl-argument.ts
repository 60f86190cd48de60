// Gives `clSetKernelArg` the `Sizeof` of the kernel's parameter and, if need be, an array of its type.
import { replace } from "../../model/edits";
import type { Finding, Fix } from "../../model/finding";
import type { Place, TextEdit } from "../../model/source";
import { textAt } from "../../model/source";
import { withoutAliases } from "../../model/types";
import { isKernelArgEvidence } from "../../rules/kernel-arg";
import type { FixContext } from "../fix";
import type { NumberKind } from "../number-kind";
import { numberKindOf } from "../number-kind";

const arrayOfValues: RegExp =
  /^(?<before>[^{]*\bnew\s+)(?<type>\w+)(?<open>\s*\[\s*\]\s*\{\s*)(?<values>[^{}]*?)(?<after>\s*\}\s*\))$/;

/** Java's primitives, each of which may be assigned to those after it without a cast. */
const widening: readonly string[] = ["byte", "short", "int", "long", "float", "double"];

function primitiveOf({ isFloating, size }: NumberKind): string | undefined {
  return isFloating ? { 4: "float", 8: "double" }[size] : { 1: "byte", 2: "short", 4: "int", 8: "long" }[size];
}

function splitAtCommas(text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    depth += "([".includes(character) ? 1 : ")]".includes(character) ? -1 : 0;
    if (character === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter((part) => part !== "");
}

/** Of `Pointer.to(new T[] { ... })`. A 3-vector gets its fourth lane. */
function retyped(value: Place, primitive: string, lanes: number): TextEdit | undefined {
  const { before, type = "", open, values = "", after } = arrayOfValues.exec(textAt(value))?.groups ?? {};
  const items = splitAtCommas(values);
  if (before === undefined || (items.length !== lanes && !(lanes === 3 && items.length === 4))) return undefined;
  const needsCast = widening.indexOf(type) > widening.indexOf(primitive) || type === "char";
  const cast = items.map((item) =>
    !needsCast ? item : /^[\w.]+(?:\(\))?$/.test(item) ? `(${primitive}) ${item}` : `(${primitive}) (${item})`,
  );
  return replace(
    value,
    `${before}${primitive}${open}${[...cast, ...(items.length === 3 ? ["0"] : [])].join(", ")}${after}`,
  );
}

export function joclArgumentFixes({ evidence }: Finding, { device }: FixContext): Fix[] {
  if (!isKernelArgEvidence(evidence) || evidence.binding.site.language !== "java") return [];
  const { size, value } = evidence.binding.site;
  if (!size) return [];
  const type = withoutAliases(evidence.parameter.type);
  const owner = /\bimport\s+org\.jocl\.(?:\*|Sizeof)\s*;/.test(size.source.text) ? "Sizeof" : "org.jocl.Sizeof";
  const kind = numberKindOf(type, device);
  const primitive = kind && primitiveOf(kind);
  const lanes = type.kind === "vector" ? type.lanes : 1;
  const isHandle = type.kind === "pointer" || type.kind === "opaque";
  if (!isHandle && !primitive) return [];
  // Older JOCL has no sizes for 3-vectors, which equal those of 4-vectors.
  const name = isHandle
    ? "mem"
    : `${kind?.isUnsigned ? "u" : ""}${primitive === "byte" ? "char" : primitive}${lanes === 1 ? "" : lanes === 3 ? 4 : lanes}`;
  const resized = replace(size, `${owner}.cl_${name}`);
  if (evidence.cure === "size") return [{ title: `Pass Sizeof.cl_${name}`, edits: [resized] }];
  const converted = value && primitive && retyped(value, primitive, lanes);
  return converted ? [{ title: `Pass it as cl_${name}`, edits: [resized, converted] }] : [];
}
