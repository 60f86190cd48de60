import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";

const pages = readdirSync("docs", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => path.join("docs", name));

const prose = (page: string) => readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");

function anchorsIn(page: string) {
  const headings = [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading.trim().toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

test.each(["README.md", "CONTRIBUTING.md", ...pages])("the links in %s lead somewhere", (page) => {
  const links = [
    ...prose(page)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?!https?:)([^)]+)\)/g),
  ].map(([, link]) => link);
  const broken = links.filter((link) => {
    const [file, anchor] = link.split("#");
    const target = file === "" ? page : path.join(path.dirname(page), file);
    return !existsSync(target) || (anchor !== undefined && !anchorsIn(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});
