// The rule `kernel-arg`.
import type { Rule } from "../rule";
import { kernelArgFault } from "./check";
import { argumentFixes } from "./fix";
import { misplacedArgumentFault } from "./misplaced";
import { realignFixes } from "./realign-fix";

export const kernelArg: Rule = {
  name: "kernel-arg",
  severity: "error",
  summary: "An argument's index, size or kind does not fit the parameter.",
  checks: { binding: kernelArgFault, misplacement: misplacedArgumentFault },
  fixes: [argumentFixes, realignFixes],
};
