// The rule `unset-kernel-arg`.
import { realignFixes } from "../kernel-arg/realign-fix";
import type { Rule } from "../rule";
import { lackingArgumentFault, unsetKernelArgFault } from "./check";

export const unsetKernelArg: Rule = {
  name: "unset-kernel-arg",
  severity: "error",
  summary: "A kernel is launched with a parameter that was never bound.",
  checks: { launch: unsetKernelArgFault, misplacement: lackingArgumentFault },
  fixes: [realignFixes],
};
