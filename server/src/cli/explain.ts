// `opencl-layout explain`: a rule's page, or the list of rules. It reads no workspace.
import { editDistance } from "../base/edit-distance";
import { ruleNamed, ruleNames, rules } from "../engine";
import { readRulePage } from "../platform/rule-pages";
import { pageLines } from "../render/rule-page";
import { exitCodes, type ExitCode } from "./options";
import { outputColors, print } from "./output";

export function runExplain(given: string | undefined): ExitCode {
  const colors = outputColors();
  // Findings print the name in brackets, which may come along when it is copied.
  const name = given?.replace(/^\[(.*)\]$/, "$1");
  if (name === undefined) {
    const width = Math.max(...ruleNames.map(({ length }) => length));
    print(rules.map((rule) => `${colors.bold(rule.name.padEnd(width))}  ${rule.summary}`));
  } else if (ruleNamed(name)) {
    print(pageLines(readRulePage(name), colors));
  } else {
    const byLikeness = ruleNames.toSorted((a, b) => editDistance(name, a) - editDistance(name, b));
    throw new Error(`there is no rule \`${name}\`. The rules, nearest first, are ${byLikeness.join(", ")}`);
  }
  return exitCodes.clean;
}
