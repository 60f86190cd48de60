// Under a heading that starts with "Wrong" or "Right", the fenced blocks that name a file form one workspace.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { isLoud } from "../../server/src/model/finding";
import { rules } from "../../server/src/engine";
import { createService } from "../../server/src/engine/service";
import { diskFileSystem } from "../../server/src/platform/disk";
import { folderWith } from "../support/folder";

function examplesIn(page: string) {
  return page.split(/^## /m).flatMap((section) => {
    const heading = /^(Wrong|Right)\b.*/.exec(section)?.[0];
    const blocks = [...section.matchAll(/^```\S+ (\S+)\r?\n(.*?)^```/gms)];
    return heading ? [{ heading, files: Object.fromEntries(blocks.map(([, name, text]) => [name, text])) }] : [];
  });
}

async function findingsIn(files: Record<string, string>) {
  const faults: string[] = [];
  const log = (fault: string) => faults.push(fault);
  const { findings } = (await createService({ files: diskFileSystem, folders: [folderWith(files)], log })).check();
  expect(faults).toEqual([]);
  return findings;
}

describe.each(rules)("$name", ({ name: rule, summary }) => {
  const examples = examplesIn(readFileSync(`docs/rules/${rule}.md`, "utf8"));

  test("is in the index, and has a wrong and a right example", () => {
    expect(readFileSync("docs/rules/README.md", "utf8")).toContain(`(${rule}.md) | ${summary} |`);
    expect(new Set(examples.map(({ heading }) => heading.slice(0, 5)))).toEqual(new Set(["Wrong", "Right"]));
  });

  test.each(examples)("$heading", async ({ heading, files }) => {
    expect(Object.keys(files)).not.toEqual([]);
    const findings = await findingsIn(files);
    if (heading.startsWith("Wrong")) expect(findings.map((finding) => finding.rule)).toContain(rule);
    else
      expect(findings.filter((found) => found.rule === rule || isLoud(found)).map(({ message }) => message)).toEqual(
        [],
      );
  });
});
