// Cures for kernel-arg that stay inside the call: the right size, a value of the kernel's type, or a missing `&`.
import type { Variable } from "../../model/declarations";
import { indentationAt, insertAt, insertBefore, lineEndOf, opensLine, replace } from "../../base/edits";
import { safe, type Finding, type Fix } from "../../model/finding";
import { positionAt } from "../../base/position";
import { type Place, type TextEdit, textAt } from "../../base/source";
import { withoutAliases } from "../../model/types";
import { lanesOf } from "../../model/vectors";
import { type KernelArgEvidence, hostTypeName, isKernelArgEvidence } from "./check";
import { wordPattern } from "../../edits/editing/code";
import { codeAt } from "../../edits/editing/source-text";
import { addressedIn, isInC } from "../../edits/calls/address";

/** What a pointer leads to, as an operand of `sizeof`. Undefined if a `*` in front would not take in all of it. */
function pointeeText(pointer: Place): string | undefined {
  const text = textAt(pointer);
  const isPostfix = /^&?\w(?:[\w.:]|->|\(\)|\[[^[\]]*\])*$/.test(text);
  return addressedIn(pointer)?.text ?? (isPostfix ? `*${text}`.replace("*&", "") : undefined);
}

function sizeofOperand({ binding: { site, argument }, parameter }: KernelArgEvidence): string | undefined {
  const data = argument.kind === "data" ? argument.type : undefined;
  if (!data) return "cl_mem";
  const isStruct = withoutAliases(data.kind === "array" ? data.element : data).kind === "record";
  return isStruct && site.value ? pointeeText(site.value) : hostTypeName(parameter.type);
}

function resize(evidence: KernelArgEvidence): Fix[] {
  const { size } = evidence.binding.site;
  const operand = sizeofOperand(evidence);
  if (!size || operand === undefined) return [];
  return [{ title: `Pass sizeof(${operand})`, safety: safe, edits: [replace(size, `sizeof(${operand})`)] }];
}

/** Free in the file, and different from what the same fix would choose at another call. */
function temporaryName({ source, start }: Place, parameter: Variable, value: string): string {
  const stem = `${/\w+$/.exec(value)?.[0] ?? parameter.name}_arg`;
  const isTaken = source.text.includes(stem) || source.text.lastIndexOf(`&${value}`, start - 1) >= 0;
  return isTaken ? `${stem}${positionAt(source, start).line + 1}_${parameter.name}` : stem;
}

/** Whether the value is the same before the call's statement, which may declare, change or test it on the way. */
function isReadyBefore(statement: Place, call: Place, value: string): boolean {
  const leadIn = codeAt({ ...statement, end: call.start });
  return !new RegExp(wordPattern(value.match(/[A-Za-z_]\w*/g) ?? [])).test(leadIn);
}

function declareBefore(statement: Place, declaration: string): TextEdit[] | undefined {
  const { source, end } = statement;
  // A declaration cannot follow a label, nor in C++ be jumped over.
  if (!/\b(?:goto|case)\b/.test(source.text)) {
    const gap = opensLine(statement) ? lineEndOf(source) + indentationAt(statement) : " ";
    return [insertBefore(statement, declaration + gap)];
  }
  const isDeclaration = /^[\w:]+[\s*&]+[\w:]+\s*[={]/.test(textAt(statement));
  return isDeclaration ? undefined : [insertBefore(statement, `{ ${declaration} `), insertAt(source, end, " }")];
}

function convertInC({ binding: { site }, parameter }: KernelArgEvidence, value: Place, type: string): Fix[] {
  const addressed = addressedIn(value);
  if (!addressed) {
    const edits = [replace(value, `static_cast<${type}>(${textAt(value)})`)];
    return site.size || site.language === "c" ? [] : [{ title: `Convert the value to ${type}`, safety: safe, edits }];
  }
  const resized = site.size ? [replace(site.size, `sizeof(${type})`)] : [];
  const name = temporaryName(site.place, parameter, addressed.text);
  const { statement } = site;
  const declaration =
    statement && isReadyBefore(statement, site.place, addressed.text)
      ? declareBefore(statement, `${type} ${name} = (${type})${addressed.text};`)
      : undefined;
  if (!declaration && site.language !== "c") return [];
  const pointer = replace(addressed.place, declaration ? `&${name}` : `&(${type}){(${type})${addressed.text}}`);
  return [{ title: `Pass a ${type} temporary`, safety: safe, edits: [...(declaration ?? []), ...resized, pointer] }];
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

function takeAddress({ binding: { site } }: KernelArgEvidence): Fix[] {
  const { value } = site;
  const [whole, cast = "", name] = (value && /^(\([\w\s]*\*\s*\)\s*)?(\w[\w.>[\]-]*)$/.exec(textAt(value))) ?? [];
  return value && whole ? [{ title: `Pass &${name}`, safety: safe, edits: [replace(value, `${cast}&${name}`)] }] : [];
}

export function argumentFixes({ evidence }: Finding): Fix[] {
  if (!isKernelArgEvidence(evidence) || !isInC(evidence.binding.site)) return [];
  if (evidence.cure === "address") return takeAddress(evidence);
  return evidence.cure === "size" ? resize(evidence) : convert(evidence);
}
