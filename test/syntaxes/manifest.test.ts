import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { preferencesFrom } from "../../server/src/lsp/preferences";
import { deviceTargets, hostTargets } from "../../server/src/model/targets";

const { contributes, icon, main } = JSON.parse(readFileSync("package.json", "utf8"));
const settings: Record<string, { default: unknown; enum?: string[]; items?: { enum: string[] } }> =
  contributes.configuration.properties;

test("the settings offer exactly the targets that exist", () => {
  expect(settings["openclLayout.hosts"].items?.enum).toEqual(hostTargets);
  expect(settings["openclLayout.device"].enum).toEqual(["auto", ...deviceTargets]);
});

test("the server takes each setting's default as it takes its absence", () => {
  const defaults = Object.entries(settings).map(([name, setting]) => [
    name.replace("openclLayout.", ""),
    setting.default,
  ]);
  expect(preferencesFrom(Object.fromEntries(defaults))).toEqual({ ...preferencesFrom({}), hoverByteMap: true });
});

test("the extension's page has no link or picture, which would need a public address", () => {
  const page = readFileSync("dist/extension-page.md", "utf8");
  expect(page).toContain("layout-mismatch");
  expect(page).not.toMatch(/\]\(|!\[/);
});

test("every file that the manifest names exists", () => {
  const named = [...JSON.stringify(contributes).matchAll(/"(?:path|configuration|url|markdown)":"([^"]+)"/g)].map(
    (match) => match[1],
  );
  expect(named.length).toBeGreaterThan(4);
  expect([icon, main, ...named].filter((path) => !existsSync(path))).toEqual([]);
});
