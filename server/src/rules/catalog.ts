import { ruleNames, type RuleName, type Severity } from "../model/finding";

export interface RuleInfo {
  /** One sentence of plain text. */
  readonly summary: string;
  /** The most common one. A finding's own severity follows its consequence. */
  readonly severity: Severity;
}

export const ruleCatalog: Readonly<Record<RuleName, RuleInfo>> = {
  "layout-mismatch": { severity: "error", summary: "A struct's offsets or size differ between kernel and host." },
  "field-mismatch": { severity: "error", summary: "Kernel and host read the same bytes as different things." },
  "nonportable-field": { severity: "warning", summary: "A shared struct has a member with no portable layout." },
  "misaligned-vector": { severity: "warning", summary: "A vector lies at an address that is not aligned for it." },
  "vec3-table": { severity: "warning", summary: "A constant table of 3-vectors is indexed at run time." },
  "vector-initializer": { severity: "error", summary: "An initialiser does not give a vector the lanes it lists." },
  "printf-format": { severity: "warning", summary: "A kernel's printf format does not fit its arguments." },
  "kernel-arg": { severity: "error", summary: "An argument's index, size or kind does not fit the parameter." },
  "unset-kernel-arg": { severity: "error", summary: "A kernel is launched with a parameter that was never bound." },
  "buffer-element": { severity: "error", summary: "A buffer's elements are not what the kernel's pointer steps over." },
  "host-pointer": { severity: "error", summary: "A transfer copies a pointer or container instead of its data." },
  "byte-order": { severity: "error", summary: "A Java ByteBuffer that reaches a kernel is left big-endian." },
  "not-checked": { severity: "info", summary: "A shared struct could not be checked." },
  "wasted-padding": { severity: "hint", summary: "Another order of members would make a struct smaller." },
  "unused-suppression": { severity: "info", summary: "A suppression comment silences nothing." },
  "invalid-config": { severity: "error", summary: "opencl-layout.json has a mistake." },
};

export function isRuleName(name: string): name is RuleName {
  return ruleNames.some((rule) => rule === name);
}
