import type { Finding, Fix } from "../model/finding";
import { isPairEvidence } from "../rules/struct-evidence";
import type { FixContext, FixProposer } from "./fix";
import { convertUploadFixes } from "./python/convert-upload";
import { ctypesFixes } from "./python/ctypes-padding";
import { dtypeFixes } from "./python/dtype-offsets";
import { numpyScalarFixes } from "./python/numpy-scalar";

function twinFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isPairEvidence(evidence)) return [];
  const { pair } = evidence;
  if (pair.host.language === "numpy") return dtypeFixes(pair, context);
  return pair.host.language === "ctypes" ? ctypesFixes(pair, context) : [];
}

export const pythonFixes: FixProposer[] = [twinFixes, numpyScalarFixes, convertUploadFixes];
