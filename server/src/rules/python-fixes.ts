import type { Finding, Fix } from "../model/finding";
import { isPairEvidence } from "./struct-evidence";
import type { FixContext, FixProposer } from "../edits/fix";
import { convertUploadFixes } from "../edits/python/convert-upload";
import { ctypesFixes } from "../edits/python/ctypes-padding";
import { dtypeFixes } from "../edits/python/dtype-offsets";
import { numpyScalarFixes } from "../edits/python/numpy-scalar";

function twinFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isPairEvidence(evidence)) return [];
  const { pair } = evidence;
  if (pair.host.language === "numpy") return dtypeFixes(pair, context);
  return pair.host.language === "ctypes" ? ctypesFixes(pair, context) : [];
}

export const pythonFixes: FixProposer[] = [twinFixes, numpyScalarFixes, convertUploadFixes];
