// Gives `clSetKernelArg` the `Sizeof` of the kernel's parameter and, if need be, an array of its type.
import { replace } from "../../base/edits";
import { safe, type Finding, type Fix } from "../../model/finding";
import type { Place, TextEdit } from "../../base/source";
import { textAt } from "../../base/source";
import { withoutAliases } from "../../model/types";
import { isKernelArgEvidence } from "../../rules/kernel-arg/check";
import type { FixContext } from "../fix";
import { elementName, type Shape, shapeOf } from "../plan/shapes";

const arrayOfValues =
  /^(?<before>[^{]*\bnew\s+)(?<type>\w+)(?<open>\s*\[\s*\]\s*\{\s*)(?<values>[^{}]*?)(?<after>\s*\}\s*\))$/;

/** Java's primitives, each of which may be assigned to those after it without a cast. */
const widening: readonly string[] = ["byte", "short", "int", "long", "float", "double"];

function primitiveOf({ kind, size }: Shape): string | undefined {
  return kind === "floating" ? { 4: "float", 8: "double" }[size] : { 1: "byte", 2: "short", 4: "int", 8: "long" }[size];
}

function splitAtCommas(text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    if ("([".includes(character)) depth++;
    else if (")]".includes(character)) depth--;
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
  const cast = (item: string): string => `(${primitive}) ${/^[\w.]+(?:\(\))?$/.test(item) ? item : `(${item})`}`;
  const written = [...(needsCast ? items.map(cast) : items), ...(items.length === 3 ? ["0"] : [])];
  return replace(value, `${before}${primitive}${open}${written.join(", ")}${after}`);
}

/** Older JOCL has no sizes for 3-vectors, which equal those of 4-vectors. */
function sizeofName(shape: Shape): string {
  const lanes = shape.lanes === 3 ? 4 : shape.lanes;
  return `cl_${elementName(shape)}${lanes === 1 ? "" : lanes}`;
}

export function joclArgumentFixes({ evidence }: Finding, { device }: FixContext): Fix[] {
  if (!isKernelArgEvidence(evidence) || evidence.binding.site.language !== "java") return [];
  const { size, value } = evidence.binding.site;
  if (!size) return [];
  const type = withoutAliases(evidence.parameter.type);
  const owner = /\bimport\s+org\.jocl\.(?:\*|Sizeof)\s*;/.test(size.source.text) ? "Sizeof" : "org.jocl.Sizeof";
  const shape = shapeOf(type, device);
  const primitive = shape && primitiveOf(shape);
  const isHandle = type.kind === "pointer" || type.kind === "opaque";
  if (!isHandle && !primitive) return [];
  const name = shape ? sizeofName(shape) : "cl_mem";
  const resized = replace(size, `${owner}.${name}`);
  if (evidence.cure === "size") return [{ title: `Pass Sizeof.${name}`, safety: safe, edits: [resized] }];
  const converted = value && primitive && retyped(value, primitive, shape.lanes);
  return converted ? [{ title: `Pass it as ${name}`, safety: safe, edits: [resized, converted] }] : [];
}
