// The registry of rules. The config's schema, SARIF, suppression comments and the fixes all follow from this list.
import type { Finding, RuleName, Violation } from "../model/finding";
import { arrayOrder } from "../rules/array-order";
import { bufferAccess } from "../rules/buffer-access";
import { bufferElement } from "../rules/buffer-element";
import { bufferSize } from "../rules/buffer-size";
import { byteOrder } from "../rules/byte-order";
import { fieldMismatch } from "../rules/field-mismatch";
import { hostPointer } from "../rules/host-pointer";
import { imageFormat } from "../rules/image-format";
import { invalidConfig } from "../rules/invalid-config";
import { kernelArg } from "../rules/kernel-arg";
import { layoutMismatch } from "../rules/layout-mismatch";
import { misalignedVector } from "../rules/misaligned-vector";
import { nonportableField } from "../rules/nonportable-field";
import { notChecked } from "../rules/not-checked";
import { printfFormat } from "../rules/printf-format";
import type { Checks, Rule } from "../rules/rule";
import { unknownKernel } from "../rules/unknown-kernel";
import { unsetKernelArg } from "../rules/unset-kernel-arg";
import { unusedSuppression } from "../rules/unused-suppression";
import { valueMismatch } from "../rules/value-mismatch";
import { vec3Table } from "../rules/vec3-table";
import { vectorInitializer } from "../rules/vector-initializer";
import { wastedPadding } from "../rules/wasted-padding";

export const rules: readonly Rule[] = [
  layoutMismatch,
  fieldMismatch,
  valueMismatch,
  nonportableField,
  misalignedVector,
  vec3Table,
  vectorInitializer,
  printfFormat,
  kernelArg,
  unsetKernelArg,
  unknownKernel,
  bufferElement,
  bufferSize,
  bufferAccess,
  imageFormat,
  arrayOrder,
  hostPointer,
  byteOrder,
  notChecked,
  wastedPadding,
  unusedSuppression,
  invalidConfig,
];

export const ruleNames: readonly RuleName[] = rules.map(({ name }) => name);

export function ruleNamed(name: string): Rule | undefined {
  return rules.find((rule) => rule.name === name);
}

/** Runs one hook of each rule, and gives each violation its rule's name. */
export function runChecks(
  run: (checks: Checks) => readonly Violation[] | undefined,
  among: readonly Rule[] = rules,
): Finding[] {
  return among.flatMap(({ name, checks }) => run(checks)?.map((violation) => ({ rule: name, ...violation })) ?? []);
}
