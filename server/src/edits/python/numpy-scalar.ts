// Passes a kernel argument as the numpy type that its parameter has.
import { insertAfter, insertBefore, replace } from "../../base/edits";
import { safe, type Finding, type Fix } from "../../model/finding";
import { textAt, type TextEdit } from "../../base/source";
import { withoutAliases } from "../../model/types";
import { isKernelArgEvidence } from "../../rules/kernel-arg/check";
import type { FixContext } from "../fix";
import { shapeOf } from "../plan/shapes";
import { numpyIn, numpyName } from "./spelling";

const scalarCall =
  /^[\w.]*\b(?:u?int|float|double|single|u?long|u?short|u?char|half|bool)(?:\d*|[cp_])(?=\s*\([^]*\)$)/;

export function numpyScalarFixes({ evidence }: Finding, { device }: FixContext): Fix[] {
  if (!isKernelArgEvidence(evidence) || evidence.binding.site.language !== "python") return [];
  const {
    argument,
    site: { value },
  } = evidence.binding;
  const shape = shapeOf(evidence.parameter.type, device);
  // Declared argument types, not the value, decide what is sent.
  if (!value || !shape || value.source.text.includes("set_scalar_arg_dtypes")) return [];
  const numpy = numpyIn(value.source);
  const type = `${numpy.name}.${numpyName(shape)}`;
  const given = argument.kind === "data" ? withoutAliases(argument.type) : undefined;
  const fix = (edits: readonly TextEdit[], title: string = `Pass it as ${type}`): Fix[] => [
    { title, safety: safe, edits: [...numpy.edits, ...edits] },
  ];
  const wrap = (before: string, after: string): TextEdit[] => [insertBefore(value, before), insertAfter(value, after)];

  if (shape.lanes === 1) {
    const callee = given && scalarCall.exec(textAt(value))?.[0];
    return fix(callee ? [replace({ ...value, end: value.start + callee.length }, type)] : wrap(`${type}(`, ")"));
  }
  if (given?.kind !== "array") return [];
  return shape.lanes === 3 && given.length === 3
    ? fix(wrap(`${numpy.name}.append(`, `, 0).astype(${type})`), "Give it a fourth lane")
    : fix(wrap(`${numpy.name}.asarray(`, `, ${type})`));
}
