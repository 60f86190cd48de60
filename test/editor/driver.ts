// The gestures of a user of VS Code in a browser.
import type { Page } from "playwright-core";
import { expect, vi } from "vitest";

export const patience = { timeout: Number(process.env.PATIENCE ?? 40_000), interval: 200 };

export function driverOf(page: () => Page) {
  const editor = () => page().locator(".editor-group-container").first();
  const squiggles = () => editor().locator(".squiggly-warning, .squiggly-error");
  const activeTab = () => editor().locator(".tab.active").innerText();
  const panel = () =>
    page().frameLocator(`iframe.webview[src*="extensionId=opencl-layout"]`).frameLocator("#active-frame");
  const block = (column: string, name: string) =>
    panel().getByRole("tree", { name: column }).locator(`[aria-label^="${name},"]`).first();
  const textOf = async (selector: string) =>
    (await page().locator(selector).allInnerTexts()).join("\n").replace(/[^\S\n]/g, " ");
  const screenshot = (name: string) => page().screenshot({ path: `test-results/${name}.png` });

  /** Repeats the gesture until it shows its effect: a busy editor drops keys and hovers. */
  async function until(gesture: () => Promise<unknown>, selector: string) {
    await vi.waitFor(async () => {
      await gesture();
      await page().locator(selector).first().waitFor({ timeout: 4000 });
    }, patience);
  }

  async function pick(query: string, row: string) {
    const choice = `.quick-input-list .monaco-list-row:has-text("${row}"):visible`;
    await until(async () => {
      await page().keyboard.press("Escape");
      await page().locator(".command-center-center").click({ timeout: 4000 });
      await page().locator(".quick-input-box input").fill(query, { timeout: 4000 });
    }, choice);
    await page().locator(choice).first().click();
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
    await page().mouse.move(5, 400);
    await page().mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 3 });
  }

  async function clickSquiggle() {
    await pointAtSquiggle();
    await page().mouse.down();
    await page().mouse.up();
  }

  const hover = () => until(pointAtSquiggle, ".monaco-hover:not(.hidden) table");

  async function applyFix(title: string) {
    await until(async () => {
      await page().keyboard.press("Escape");
      await clickSquiggle();
      await page().keyboard.press("Control+.");
    }, `.action-widget .monaco-list-row:has-text("${title}")`);

    for (let step = 0; !(await textOf(".action-widget .monaco-list-row.focused")).includes(title); step++) {
      expect(step).toBeLessThan(20);
      await page().keyboard.press("ArrowDown");
    }
    await page().keyboard.press("Enter");
  }

  /** Shows the file with the cursor at that line and column. */
  async function goTo(name: string, line: number, column: number) {
    await show(name);
    await pick(`:${line}:${column}`, `line ${line}`);
    await sees("#status\\.editor\\.selection", `Ln ${line}, Col ${column}`);
  }

  const sees = (selector: string, text: string | RegExp) => expect.poll(() => textOf(selector), patience).toMatch(text);

  async function setTheme(theme: string) {
    await command("Preferences: Color Theme");
    await page().getByPlaceholder("Select Color Theme").fill(theme);
    await page().locator(".quick-input-list .monaco-list-row", { hasText: theme }).first().click();
  }

  return {
    editor,
    squiggles,
    activeTab,
    panel,
    block,
    textOf,
    screenshot,
    until,
    pick,
    command,
    show,
    goTo,
    sees,
    setTheme,
    clickSquiggle,
    hover,
    applyFix,
  };
}
