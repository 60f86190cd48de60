// The rule `vec3-table`.
import type { Rule } from "../rule";
import { globalTableFindings, localTableFindings } from "./check";
import { promoteTableFixes } from "./fix";

export const vec3Table: Rule = {
  name: "vec3-table",
  severity: "warning",
  summary: "A constant table of 3-vectors is indexed at run time.",
  checks: { global: globalTableFindings, body: localTableFindings },
  fixes: [promoteTableFixes],
};
