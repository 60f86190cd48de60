// Cures for kernel-arg that stay inside the call: the right size, a value of the kernel's type, or a missing `&`.
import type { Variable } from "../../model/declarations";
import { indentationAt, insertBefore, lineEndOf, opensLine, replace } from "../../model/edits";
import type { Finding, Fix } from "../../model/finding";
import { positionAt } from "../../model/position";
import { type Place, type TextEdit, textAt } from "../../model/source";
import { withoutAliases } from "../../model/types";
import { lanesOf } from "../../model/vectors";
import { type KernelArgEvidence, hostTypeName, isKernelArgEvidence } from "../../rules/kernel-arg";
import { addressedIn, isInC } from "./address";

function resize({ binding: { site, argument }, parameter }: KernelArgEvidence): Fix[] {
  const data = argument.kind === "data" ? argument.type : undefined;
  const bare = data && withoutAliases(data.kind === "array" ? data.element : data);
  const struct =
    bare?.kind === "record" && site.value ? (addressedIn(site.value)?.text ?? `*${textAt(site.value)}`) : undefined;
  const name = data ? (struct ?? hostTypeName(parameter.type)) : "cl_mem";
  if (!site.size || name === undefined || name.startsWith("*(")) return [];
  return [{ title: `Pass sizeof(${name})`, edits: [replace(site.size, `sizeof(${name})`)] }];
}

/** Free in the file, and different from what the same fix would choose at another call. */
function temporaryName({ source, start }: Place, parameter: Variable, value: string): string {
  const stem = `${/\w+$/.exec(value)?.[0] ?? parameter.name}_arg`;
  const isTaken = source.text.includes(stem) || source.text.lastIndexOf(`&${value}`, start - 1) >= 0;
  return isTaken ? `${stem}${positionAt(source, start).line + 1}_${parameter.name}` : stem;
}

function declareBefore(statement: Place, declaration: string): TextEdit[] | undefined {
  const { source, end } = statement;
  // A declaration cannot follow a label, nor in C++ be jumped over.
  if (!/\b(?:goto|case)\b/.test(source.text)) {
    const gap = opensLine(statement) ? lineEndOf(source) + indentationAt(statement) : " ";
    return [insertBefore(statement, declaration + gap)];
  }
  const isDeclaration = /^[\w:]+[\s*&]+[\w:]+\s*[={]/.test(textAt(statement));
  return isDeclaration
    ? undefined
    : [insertBefore(statement, `{ ${declaration} `), replace({ source, start: end, end }, " }")];
}

function convertInC({ binding: { site }, parameter }: KernelArgEvidence, value: Place, type: string): Fix[] {
  const addressed = addressedIn(value);
  if (!addressed) {
    const edits = [replace(value, `static_cast<${type}>(${textAt(value)})`)];
    return site.size || site.language === "c" ? [] : [{ title: `Convert the value to ${type}`, edits }];
  }
  const resized = site.size ? [replace(site.size, `sizeof(${type})`)] : [];
  const name = temporaryName(site.place, parameter, addressed.text);
  const declaration = site.statement && declareBefore(site.statement, `${type} ${name} = (${type})${addressed.text};`);
  if (!declaration && site.language !== "c") return [];
  const pointer = replace(addressed.place, declaration ? `&${name}` : `&(${type}){(${type})${addressed.text}}`);
  return [{ title: `Pass a ${type} temporary`, edits: [...(declaration ?? []), ...resized, pointer] }];
}

function convert(evidence: KernelArgEvidence): Fix[] {
  const { binding, parameter } = evidence;
  const { site, argument } = binding;
  const type = hostTypeName(parameter.type);
  const given = argument.kind === "data" ? argument.type : undefined;
  const isNumber =
    lanesOf(given?.kind === "array" ? given.element : given)?.lanes === 1 && lanesOf(parameter.type)?.lanes === 1;
  if (!type || !site.value || !given || !isNumber) return [];
  return given.kind === "array" && given.length !== undefined ? [] : convertInC(evidence, site.value, type);
}

export function argumentFixes({ evidence }: Finding): Fix[] {
  if (!isKernelArgEvidence(evidence) || !isInC(evidence.binding.site)) return [];
  if (evidence.cure !== "address") return evidence.cure === "size" ? resize(evidence) : convert(evidence);
  const { value } = evidence.binding.site;
  const [whole, cast = "", name] = (value && /^(\([\w\s]*\*\s*\)\s*)?(\w[\w.>[\]-]*)$/.exec(textAt(value))) ?? [];
  return value && whole ? [{ title: `Pass &${name}`, edits: [replace(value, `${cast}&${name}`)] }] : [];
}
