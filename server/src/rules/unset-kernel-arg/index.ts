import type { Rule } from "../rule";
import { unsetKernelArgFault } from "./check";

export const unsetKernelArg: Rule = {
  name: "unset-kernel-arg",
  severity: "error",
  summary: "A kernel is launched with a parameter that was never bound.",
  checks: { launch: unsetKernelArgFault },
};
