// The rule `misaligned-vector`.
import type { Rule } from "../rule";
import { misalignedCastFindings, misalignedMemberFindings } from "./check";
import { realignFixes } from "./realign";
import { vectorLoadFixes } from "./vector-loads";

export const misalignedVector: Rule = {
  name: "misaligned-vector",
  severity: "warning",
  summary: "A vector lies at an address that is not aligned for it.",
  showsLayout: true,
  checks: { deviceStruct: misalignedMemberFindings, body: misalignedCastFindings },
  fixes: [realignFixes, vectorLoadFixes],
};
