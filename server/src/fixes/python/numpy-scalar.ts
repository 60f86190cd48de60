// Passes a kernel argument as the numpy type that its parameter has.
import { insertAfter, insertBefore, replace } from "../../model/edits";
import type { Finding, Fix } from "../../model/finding";
import { textAt } from "../../model/source";
import { withoutAliases } from "../../model/types";
import { isKernelArgEvidence } from "../../rules/kernel-arg";
import type { FixContext } from "../fix";
import { numberKindOf } from "../number-kind";
import { numpyIn, numpyName } from "./spelling";

const scalarCall: RegExp =
  /^[\w.]*\b(?:u?int|float|double|single|u?long|u?short|u?char|half|bool)(?:\d*|[cp_])(?=\s*\([^]*\)$)/;

export function numpyScalarFixes({ evidence }: Finding, { device }: FixContext): Fix[] {
  if (!isKernelArgEvidence(evidence) || evidence.binding.site.language !== "python") return [];
  const { site, argument } = evidence.binding;
  const kind = numberKindOf(evidence.parameter.type, device);
  // Declared argument types, not the value, decide what is sent.
  if (!site.value || !kind || site.value.source.text.includes("set_scalar_arg_dtypes")) return [];
  const numpy = numpyIn(site.value.source);
  const type = `${numpy.name}.${numpyName(kind)}`;
  const wanted = withoutAliases(evidence.parameter.type);
  const given = argument.kind === "data" ? withoutAliases(argument.type) : undefined;
  const fix = (title: string, before: string, after: string): Fix[] =>
    site.value
      ? [{ title, edits: [...numpy.edits, insertBefore(site.value, before), insertAfter(site.value, after)] }]
      : [];

  if (wanted.kind === "vector") {
    if (given?.kind !== "array") return [];
    if (wanted.lanes === 3 && given.length === 3)
      return fix("Give it a fourth lane", `${numpy.name}.append(`, `, 0).astype(${type})`);
    return fix(`Pass it as ${type}`, `${numpy.name}.asarray(`, `, ${type})`);
  }
  const callee = given && scalarCall.exec(textAt(site.value))?.[0];
  if (!callee) return fix(`Pass it as ${type}`, `${type}(`, ")");
  return [
    {
      title: `Pass it as ${type}`,
      edits: [...numpy.edits, replace({ ...site.value, end: site.value.start + callee.length }, type)],
    },
  ];
}
