// A suppression comment that silences nothing.
import { type Suppression, suppressionWord } from "../../facts/suppressions";
import type { RuleInfo, Violation } from "../../model/finding";

function whyUnused(rule: string, rules: readonly RuleInfo[]): string {
  if (rule === "")
    return `This comment names no rule, so it silences nothing. Write \`${suppressionWord} RULE: reason\`.`;
  return rules.some(({ name }) => name === rule)
    ? `There is no \`${rule}\` finding here on the chosen platforms, so this comment can go.`
    : `There is no rule called \`${rule}\`, so this comment silences nothing.`;
}

export function reportUnused({ rule, place }: Suppression, rules: readonly RuleInfo[]): Violation[] {
  return [{ severity: "info", message: whyUnused(rule, rules), place, targets: [], related: [] }];
}
