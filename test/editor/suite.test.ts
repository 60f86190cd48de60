// One suite, two runners: code-server if CODE_SERVER names it, else the desktop VS Code that test-electron downloads.
import { runTests } from "@vscode/test-electron";
import { build } from "esbuild";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { codeServer, startCodeServer, workspaceOf } from "./code-server";
import { files } from "./fixture";

async function bundleSuite(folder: string) {
  const outfile = join(folder, "suite.cjs");
  await build({ entryPoints: ["test/editor/suite.ts"], outfile, bundle: true, platform: "node", external: ["vscode"] });
  return outfile;
}

async function runInCodeServer(folder: string) {
  const server = await startCodeServer();
  onTestFinished(server.stop);
  const log: unknown[] = [];
  const payload = {
    extensionDevelopmentPath: server.installed,
    extensionTestsPath: await bundleSuite(server.installed),
  };
  const code = await new Promise((resolve, reject) => {
    const listen = server.open(folder, payload, async (page) => {
      await page.exposeFunction(
        "codeAutomationLog",
        (type: string, args: unknown[]) => type === "error" && log.push(args),
      );
      await page.exposeFunction("codeAutomationExit", resolve);
    });
    listen.catch(reject);
  });
  expect(code, JSON.stringify(log, undefined, 1)).toBe(0);
}

async function runInDesktop(folder: string) {
  const extensionTestsPath = await bundleSuite(resolve(".vscode-test"));
  const launchArgs = [folder, "--disable-extensions", "--disable-workspace-trust"];
  expect(await runTests({ extensionDevelopmentPath: resolve("."), extensionTestsPath, launchArgs })).toBe(0);
}

test("the extension's suite passes inside VS Code", async () => {
  const workspace = workspaceOf(files);
  onTestFinished(workspace.remove);
  await (codeServer ? runInCodeServer : runInDesktop)(workspace.folder);
});
