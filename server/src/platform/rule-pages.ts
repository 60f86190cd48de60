// The manual's page on each rule. The package ships the manual, so its text has no second copy.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** As Markdown. `rule` must be a name from the registry. */
export function readRulePage(rule: string): string {
  const folder = dirname(require.resolve("../../../docs/rules/README.md"));
  return readFileSync(join(folder, `${rule}.md`), "utf8");
}
