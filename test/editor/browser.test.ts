// What a user sees and does, with the packaged extension installed. Screenshots go to test-results/.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { defaultHosts } from "../../server/src/model/targets";
import { probeLayouts } from "../support/clang";
import { codeServer, startCodeServer, workspaceOf } from "./code-server";
import { files, header, kernel } from "./fixture";

const patience = { timeout: 40_000, interval: 200 };

describe.runIf(codeServer)("in a browser", () => {
  let workspace: ReturnType<typeof workspaceOf>;
  let server: Awaited<ReturnType<typeof startCodeServer>>;
  let page: Page;

  const editor = () => page.locator(".editor-group-container").first();
  const squiggles = () => editor().locator(".squiggly-warning, .squiggly-error");
  const activeTab = () => editor().locator(".tab.active").innerText();
  const panel = () => page.frameLocator("iframe.webview").frameLocator("#active-frame");
  const block = (column: string, name: string) =>
    panel().getByRole("tree", { name: column }).locator(`[aria-label^="${name},"]`).first();
  const textOf = async (selector: string) =>
    (await page.locator(selector).allInnerTexts()).join("\n").replace(/[^\S\n]/g, " ");
  const onDisk = (name: string) => readFileSync(join(workspace.folder, name), "utf8");
  const screenshot = (name: string) => page.screenshot({ path: `test-results/${name}.png` });

  /** Repeats the gesture until it shows its effect: a busy editor drops keys and hovers. */
  async function until(gesture: () => Promise<unknown>, selector: string) {
    await vi.waitFor(async () => {
      await gesture();
      await page.locator(selector).first().waitFor({ timeout: 4000 });
    }, patience);
  }

  async function pick(query: string, row: string) {
    const choice = `.quick-input-list .monaco-list-row:has-text("${row}"):visible`;
    await until(async () => {
      await page.keyboard.press("Escape");
      await page.locator(".command-center-center").click({ timeout: 4000 });
      await page.locator(".quick-input-box input").fill(query, { timeout: 4000 });
    }, choice);
    await page.locator(choice).first().click();
  }

  const command = (title: string) => pick(`>${title}`, title);

  async function show(name: string) {
    await command("View: Focus First Editor Group");
    await pick(name, name);
    await expect.poll(activeTab, patience).toContain(name);
  }

  async function pointAtSquiggle() {
    await squiggles().first().waitFor();
    const box = await squiggles().first().boundingBox();
    if (!box) throw new Error("The squiggle is not drawn");
    await page.mouse.move(5, 400);
    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 3 });
  }

  async function clickSquiggle() {
    await pointAtSquiggle();
    await page.mouse.down();
    await page.mouse.up();
  }

  const hover = () => until(pointAtSquiggle, ".monaco-hover:not(.hidden) table");

  async function applyFix(title: string) {
    await until(async () => {
      await page.keyboard.press("Escape");
      await clickSquiggle();
      await page.keyboard.press("Control+.");
    }, `.action-widget .monaco-list-row:has-text("${title}")`);

    for (let step = 0; !(await textOf(".action-widget .monaco-list-row.focused")).includes(title); step++) {
      expect(step).toBeLessThan(20);
      await page.keyboard.press("ArrowDown");
    }
    await page.keyboard.press("Enter");
  }

  beforeAll(async () => {
    workspace = workspaceOf(files);
    server = await startCodeServer();
    page = await server.open(workspace.folder, { openFile: join(workspace.folder, "trace.cl") });
    await squiggles().first().waitFor({ timeout: 180_000 });
    await command("View: Toggle Primary Side Bar Visibility");
  });

  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") await screenshot(`failed-${task.name.replace(/\W+/g, "-")}`);
  });

  afterAll(async () => {
    await server?.stop();
    workspace?.remove();
  });

  test("the hover on the squiggle has the message, the byte map and the table", async () => {
    await hover();
    const text = await textOf(".monaco-hover:not(.hidden)");
    expect(text).toContain("layout-mismatch");
    expect(text).toContain("linux-x64, macos-arm64");
    expect(text).toMatch(/origin.*@16, 16 B.*@16, 16 B.*≠ @4, 16 B/);
    const image = page.locator(".monaco-hover:not(.hidden) img");
    await expect.poll(() => image.evaluate((node: HTMLImageElement) => node.naturalWidth), patience).toBeGreaterThan(0);
  });

  test("hints show padding, and Go to Twin reaches the other side's member", async () => {
    await expect.poll(() => textOf(".view-line"), patience).toMatch(/float focus; ?\+12 padding/);
    await clickSquiggle();
    await command("OpenCL Layout: Go to Twin");
    await expect.poll(activeTab, patience).toContain("lens.hpp");
    await expect.poll(() => textOf("#status\\.editor\\.selection"), patience).toContain("Ln 6");
    await page.locator('.codelens-decoration a:has-text("twin in trace.cl"):visible').click();
    await expect.poll(activeTab, patience).toContain("trace.cl");
  });

  test("the lens opens the panel, which tells what a member reads, by mouse and by keyboard", async () => {
    await page.locator('.codelens-decoration a:has-text("differs on windows-x64 (40 bytes)"):visible').click();
    const readout = () => panel().locator(".readout").innerText();
    await block("kernel", "axis").hover({ position: { x: 20, y: 40 } });
    await expect.poll(readout, patience).toContain("axis.x reads the host's axis.w");
    expect(await panel().locator(".second").last().getAttribute("title")).toContain("starts at byte 40");
    expect(await panel().locator("meta[http-equiv]").getAttribute("content")).toContain("default-src 'none'");

    await page.mouse.move(5, 400);
    await block("kernel", "origin").press("ArrowDown");
    await expect.poll(readout, patience).toContain("origin.x reads the host's origin.w");
    await block("windows-x64", "samples").press("Enter");
    await expect.poll(activeTab, patience).toContain("lens.hpp");
    await expect.poll(() => textOf("#status\\.editor\\.selection"), patience).toContain("Ln 8");
    await block("kernel", "origin").click({ position: { x: 20, y: 40 } });
    await expect.poll(activeTab, patience).toContain("trace.cl");
  });

  test.each([
    ["light", "Light Modern", "vscode-light"],
    ["high-contrast", "Dark High Contrast", "vscode-high-contrast"],
    ["dark", "Dark Modern", "vscode-dark"],
  ])("the panel and the hover follow the %s theme", async (name, theme, bodyClass) => {
    const picture = async () => {
      await hover();
      return page.locator(".monaco-hover:not(.hidden) img").getAttribute("src");
    };
    const before = await picture();
    await command("Preferences: Color Theme");
    await page.getByPlaceholder("Select Color Theme").fill(theme);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: theme }).first().click();
    await panel().locator(`body.${bodyClass}`).waitFor();
    await expect.poll(() => page.keyboard.press("Escape").then(picture), patience).not.toBe(before);
    await screenshot(`hover-${name}`);
    await page.keyboard.press("Escape");
    await page.mouse.move(5, 400);
    await page.locator(".monaco-hover:not(.hidden) img").waitFor({ state: "hidden" });
    await screenshot(`panel-${name}`);
  });

  test.each(["Promote float3 to float4", "Reorder fields"])("%s ends the squiggle, and clang agrees", async (title) => {
    await show("trace.cl");
    await applyFix(title);
    await expect.poll(() => squiggles().count(), patience).toBe(0);
    await panel().locator(".verdict.agrees").waitFor();
    await command("File: Save All Files");
    await expect.poll(() => onDisk("trace.cl") !== kernel && onDisk("lens.hpp") !== header, patience).toBe(true);

    const fixed = { "trace.cl": onDisk("trace.cl"), "lens.hpp": onDisk("lens.hpp") };
    const query = [{ type: "Lens", members: ["focus", "origin", "axis", "samples"] }];
    const [{ size, offsets }] = probeLayouts({ files: fixed, root: "trace.cl", target: "opencl64" }, query);
    for (const target of defaultHosts) {
      expect(probeLayouts({ files: fixed, root: "lens.hpp", target }, query), target).toMatchObject([
        { size, offsets },
      ]);
    }
    workspace.reset();
    await panel().locator(".verdict.differs").waitFor();
    await expect.poll(() => squiggles().count(), patience).toBe(1);
  });

  test("an unsafe edit says why, and waits for a yes", async () => {
    await applyFix("Insert size and offset assertions");
    await page.locator('.monaco-dialog-box:has-text("will not compile on windows-x64")').waitFor();
    expect(await textOf(".view-line")).not.toContain("assert");
    await page.getByRole("button", { name: "Apply" }).click();
    await expect.poll(() => textOf(".view-line"), patience).toContain("sizeof(Lens) == 64");
  });

  test("the panel opens the nested struct that differs, and folds a large array", async () => {
    await show("shade.cl");
    await command("OpenCL Layout: Show Layout");
    await panel().getByLabel("Struct").selectOption("Scene");
    await block("kernel", "colour").waitFor();
    await block("kernel", "curve").press("Space");
    await block("windows-x64", "1023 more elements").waitFor();
    await screenshot("nested");
    await block("kernel", "key").press("Space");
    await block("kernel", "colour").waitFor({ state: "detached" });
  });

  test("the language status shows the hosts, and its picker changes them", async () => {
    await show("trace.cl");
    await until(
      () => page.locator("#status\\.languageStatus").hover(),
      '.hover-language-status:has-text("macos-arm64, windows-x64")',
    );
    await screenshot("status");
    await page.locator('.hover-language-status a:has-text("Choose Hosts")').click();
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "64-bit Windows, MSVC" }).click();
    await page.locator(".quick-input-action", { hasText: "OK" }).click();
    await expect.poll(() => textOf(".codelens-decoration"), patience).toContain("agrees on all 2 hosts");
    expect(await squiggles().count()).toBe(0);
  });
});
