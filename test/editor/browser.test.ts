// What a user sees and does, with the packaged extension installed. Screenshots go to test-results/.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { defaultHosts } from "../../server/src/model/targets";
import { probeLayouts } from "../support/clang";
import { codeServer, startCodeServer, workspaceOf } from "./code-server";
import { driverOf, patience } from "./driver";
import { files, header, kernel } from "./fixture";

describe.runIf(codeServer)("in a browser", () => {
  let workspace: ReturnType<typeof workspaceOf>;
  let server: Awaited<ReturnType<typeof startCodeServer>>;
  let page: Page;

  const {
    squiggles,
    activeTab,
    panel,
    block,
    textOf,
    screenshot,
    until,
    command,
    show,
    goTo,
    sees,
    setTheme,
    clickSquiggle,
    hover,
    applyFix,
  } = driverOf(() => page);
  const onDisk = (name: string) => readFileSync(join(workspace.folder, name), "utf8");
  const row = (text: string) => page.locator(".sidebar .monaco-list-row", { hasText: text }).first();
  const lenses = ".codelens-decoration:visible";
  const title = () => panel().locator("h1").innerText();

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

  test("a header that was only visited is missed once it is deleted", async () => {
    await clickSquiggle();
    await command("OpenCL Layout: Go to Twin");
    await expect.poll(activeTab, patience).toContain("lens.hpp");
    await command("View: Close Editor");
    rmSync(join(workspace.folder, "lens.hpp"));
    await sees(lenses, "not checked: no host twin");
    workspace.reset();
    await sees(lenses, "differs on windows-x64");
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
    await setTheme(theme);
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
    await command("File: Save All Files");
    await expect.poll(() => onDisk("trace.cl"), patience).toContain("assert");
    workspace.reset();
  });

  test("the panel opens the nested struct that differs, and folds a large array", async () => {
    await show("shade.cl");
    await command("OpenCL Layout: Show Layout");
    await panel().getByLabel("Struct").selectOption("Scene");
    await block("kernel", "colour").waitFor();
    await block("kernel", "curve").press("Space");
    await block("windows-x64", "1023 more elements").press("Space");
    await block("windows-x64", "1015 more elements").waitFor();
    await screenshot("nested");
    await block("kernel", "key").press("Space");
    await block("kernel", "colour").waitFor({ state: "detached" });
  });

  test("the panel follows a change of file and Go to Line, and takes an unnamed struct for the one around it", async () => {
    await show("step.cl");
    await expect.poll(title, patience).toBe("Body");
    await goTo("shade.cl", 2, 5);
    await expect.poll(title, patience).toBe("Light");
    await goTo("cell.cl", 3, 20);
    await expect.poll(title, patience).toBe("Cell");
    await command("OpenCL Layout: Go to Twin");
    await expect.poll(activeTab, patience).toContain("cell.h");
  });

  test("the members of a union can be read, and the readout names the one that is selected", async () => {
    const names = panel().locator(".block.member > .caption > .name");
    const isCut = (node: Element) =>
      node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 1;
    expect(await names.allInnerTexts()).toContain("pressure");
    for (const name of await names.all()) expect(await name.evaluate(isCut), await name.innerText()).toBe(false);
    await block("kernel", "pressure").focus();
    await expect.poll(() => panel().locator(".readout").innerText(), patience).toContain("pressure reads");
    await screenshot("union");
  });

  test("in a narrow pane the platform that differs is in sight, and the panel comes back after a reload", async () => {
    await show("trace.cl");
    await expect.poll(title, patience).toBe("Lens");
    await page.setViewportSize({ width: 760, height: 860 });
    await panel().getByText("As the kernel: linux-x64, macos-arm64").waitFor();
    expect(
      await block("windows-x64", "origin").evaluate((node) => node.getBoundingClientRect().right <= innerWidth),
    ).toBe(true);
    await screenshot("narrow");
    await page.setViewportSize({ width: 1240, height: 860 });
    // A window that is told to open a file restores nothing.
    await page.evaluate(() => history.replaceState(null, "", location.search.replace(/&payload=.*/, "")));
    await Promise.all([page.waitForEvent("load"), command("Developer: Reload Window")]);
    await block("windows-x64", "origin").waitFor({ timeout: 3 * patience.timeout });
  });

  test("the panel decodes a dump", async () => {
    // As a host built with MSVC writes it: `focus` is 1, and `origin` is 2, 3, 4.
    writeFileSync(
      join(workspace.folder, "lens.bin"),
      new Float32Array([1, 2, 3, 4, 0, 5, 6, 7, 0, 0, 0, 0, 0, 0, 0, 0]),
    );
    await command("OpenCL Layout: Decode a Dump");
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "lens.bin" }).click();
    const cells = () => panel().locator(".dump tr", { hasText: "origin.y" }).first().locator("td").allInnerTexts();
    await expect.poll(cells, patience).toEqual(["5", "5", "≠ 3"]);
    await screenshot("dump");
    await panel().getByText("Back to the byte map").click();
    await block("kernel", "origin").waitFor();
    await command("View: Close Editor");
  });

  test("a kernel's lens opens it in the side bar, which leads to the calls, where hints name the parameters", async () => {
    await sees("#opencl-layout\\.opencl-layout\\.openclLayout\\.counts", /OpenCL.*of 4 kernels checked/s);
    await show("step.cl");
    await page.locator(`${lenses} a:has-text("2 of 2 bound, 1 launch")`).click();
    await row("Launch at main.cpp:16").waitFor();
    await sees(".sidebar .monaco-list-row", /Cell.*Body.*trace.*advance/s);
    await row("seconds").locator(".monaco-tl-twistie").click();
    await row("main.cpp:15").click();
    await expect.poll(activeTab, patience).toContain("main.cpp");
    await sees(".view-line", /clSetKernelArg\(kernel, 1\s*seconds/);
    await screenshot("overview");
    await command("View: Toggle Primary Side Bar Visibility");
  });

  test("a parameter's hover and references reach the host", async () => {
    await goTo("step.cl", 4, 54);
    await command("Show or Focus Hover");
    await sees(".monaco-hover:not(.hidden)", "main.cpp:15 passes &dt");
    await command("Peek References");
    await sees(".reference-zone-widget", /References \(3\).*main.cpp/s);
    await page.keyboard.press("Escape");
  });

  test("F2 in a kernel and the command in host code rename on both sides, or say why not", async () => {
    await goTo("step.cl", 4, 17);
    await until(() => page.keyboard.press("F2"), ".rename-box input:visible");
    await page.locator(".rename-box input").fill("move");
    await page.keyboard.press("Enter");
    await sees(".view-line", "void move(");
    await goTo("body.hpp", 4, 10);
    for (const name of ["mass", "tag"]) {
      await command("OpenCL Layout: Rename on Both Sides");
      await page.locator(".quick-input-title", { hasText: "Rename the member" }).waitFor();
      await page.locator(".quick-input-box input").fill(name);
      await page.keyboard.press("Enter");
      if (name === "tag") break;
      await sees(".monaco-dialog-box", "`mass` is already in use");
      await page.getByRole("button", { name: "Cancel" }).click();
    }
    await sees(".view-line", "tag(0)");
    await command("File: Save All Files");
    await expect.poll(() => onDisk("main.cpp") + onDisk("step.cl"), patience).toMatch(/"move".*\.tag = 1/s);
  });

  test("the language status shows the platforms, and its picker writes them into the config", async () => {
    await show("trace.cl");
    await until(
      () => page.locator("#status\\.languageStatus").hover(),
      '.hover-language-status:has-text("macos-arm64, windows-x64")',
    );
    await screenshot("status");
    await page.locator('.hover-language-status a:has-text("Choose Platforms")').click();
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "64-bit Windows, MSVC" }).click();
    await page.locator(".quick-input-action", { hasText: "OK" }).click();
    await expect.poll(() => textOf(".codelens-decoration"), patience).toContain("agrees on linux-x64 and macos-arm64");
    expect(await squiggles().count()).toBe(0);
    await expect
      .poll(() => JSON.parse(onDisk("opencl-layout.json")), patience)
      .toEqual({ hosts: ["linux-x64", "macos-arm64"] });
  });

  test("a setting that overrides the config is pointed out, and can be dropped", async () => {
    mkdirSync(join(workspace.folder, ".vscode"), { recursive: true });
    writeFileSync(join(workspace.folder, ".vscode/settings.json"), '{ "openclLayout.hosts": ["windows-x64"] }');
    await sees(lenses, "differs on windows-x64");
    await page.getByRole("button", { name: "Use opencl-layout.json" }).click();
    await sees(lenses, "agrees on linux-x64 and macos-arm64");
  });

  test("the walkthrough works in order, without Windows, and ticks a step only once it has worked", async () => {
    await command("View: Close All Editors");
    await command("Welcome: Open Walkthrough");
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "Get started with OpenCL Layout" }).click();
    const step = (name: string) => page.locator(`.getting-started-step[data-step-id$="#${name}"]`);
    const press = async (name: string, button: string) => {
      await until(() => step(name).locator("h3").click(), `.getting-started-step.expanded a:has-text("${button}")`);
      // VS Code focuses the step again once its 250 ms of animation are over, which closes a menu that is open by then.
      await page.waitForTimeout(600);
      await step(name).locator(`a:has-text("${button}")`).click();
    };
    const ticked = (name: string) => step(name).locator(".codicon.complete");
    await press("find", "Open the Example");
    await ticked("find").waitFor();
    await press("see", "Show Layout");
    await expect.poll(title, patience).toBe("Light");
    await ticked("see").waitFor();
    await press("fix", "Show the Fixes");
    await sees(".action-widget .monaco-list-row.focused", "Align host members");
    await screenshot("walkthrough");
    expect(await ticked("fix").count()).toBe(0);
    await page.keyboard.press("Enter");
    await panel().locator(".verdict.agrees").waitFor();
    await ticked("fix").waitFor();
  });
});
