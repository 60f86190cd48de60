import { beforeAll } from "vitest";
import { readUnit } from "../../server/src/languages/c/standalone";
import type { CLanguage } from "../../server/src/languages/c/unit";
import { startTreeSitter } from "../../server/src/languages/parsing/tree-sitter";
import type { RuleName } from "../../server/src/model/finding";
import { textAt } from "../../server/src/base/source";
import type { DeviceTarget } from "../../server/src/model/targets";
import { kernelFindings } from "../../server/src/engine/kernel-findings";

beforeAll(startTreeSitter);

export function findingsIn(text: string, language: CLanguage = "opencl", target: DeviceTarget = "opencl64") {
  return kernelFindings(readUnit({ "/w/k.cl": text }, "/w/k.cl", language, target));
}

/** The text under each of the rule's squiggles. */
export function squiggles(rule: RuleName, text: string) {
  return findingsIn(text).flatMap((finding) => (finding.rule === rule ? textAt(finding.place) : []));
}

/** `i` is known only at run time. */
export function kernel(body: string, before = "") {
  return `${before}\n__kernel void k(__global float *out, __global const float *in) { int i = get_global_id(0); ${body} }`;
}
