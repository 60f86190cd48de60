// The rule `invalid-config`.
import type { Rule } from "../rule";

export const invalidConfig: Rule = {
  name: "invalid-config",
  severity: "error",
  summary: "opencl-layout.json has a mistake.",
  isUnsuppressible: true,
  checks: { config: ({ problems }) => problems },
};
