// A real VS Code without the internet: code-server, with the packaged extension installed, in a headless Chromium.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { chromium, type Page } from "playwright-core";

export const codeServer = process.env.CODE_SERVER;

const settings = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.activityBar.location": "hidden",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.enabled": false,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "editor.minimap.enabled": false,
  "editor.occurrencesHighlight": "off",
  "editor.hover.above": false,
  "editor.fontFamily": "'DejaVu Sans Mono', monospace",
  "editor.fontSize": 13,
  "breadcrumbs.enabled": false,
  "workbench.colorTheme": "Dark Modern",
};

export async function startCodeServer() {
  if (!codeServer) throw new Error("Set CODE_SERVER to the path of code-server. See CONTRIBUTING.md.");
  const home = mkdtempSync(join(tmpdir(), "code-server-"));
  // code-server needs the newer Node that lies beside it.
  const PATH = dirname(codeServer) + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
  const extensions = join(home, "extensions");
  const flags = ["--config", join(home, "config.yaml"), "--user-data-dir", home, "--extensions-dir", extensions];
  flags.push("--disable-telemetry", "--disable-update-check");

  mkdirSync(join(home, "User"));
  writeFileSync(join(home, "User", "settings.json"), JSON.stringify(settings));
  execFileSync(codeServer, [...flags, "--install-extension", resolve(process.env.VSIX ?? "opencl-layout.vsix")], {
    env,
  });

  flags.push("--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy");
  // In a process group of its own, so that its extension hosts end with it.
  const server = spawn(codeServer, flags, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const exited = new Promise((resolve) => server.on("exit", resolve));
  const host = await new Promise<string>((resolve, reject) => {
    server.stdout.on("data", (output) => {
      const address = /listening on http:\/\/([\d.:]+)/.exec(String(output));
      if (address) resolve(address[1]);
    });
    void exited.then(() => reject(new Error("code-server ended before it listened")));
  });
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });

  return {
    installed: join(extensions, readdirSync(extensions).find((name) => name.includes("opencl-layout")) ?? ""),

    /** `payload` takes paths on this machine. */
    async open(folder: string, payload: Record<string, string>, prepare?: (page: Page) => Promise<void>) {
      const deviceScaleFactor = Number(process.env.SCREENSHOT_SCALE ?? 1);
      const page = await browser.newPage({ viewport: { width: 1240, height: 860 }, deviceScaleFactor });
      page.setDefaultTimeout(Number(process.env.PATIENCE ?? 40_000));
      await prepare?.(page);
      const entries = Object.entries(payload).map(([key, path]) => [key, `vscode-remote://${host}${path}`]);
      const query = new URLSearchParams({ folder, payload: JSON.stringify([...entries, ["skipWelcome", "true"]]) });
      await page.goto(`http://${host}/?${query}`);
      return page;
    },

    async stop() {
      await browser.close();
      if (server.pid) process.kill(-server.pid, "SIGKILL");
      await exited;
      rmSync(home, { recursive: true, maxRetries: 5 });
    },
  };
}

export function workspaceOf(files: Record<string, string>) {
  const folder = join(mkdtempSync(join(tmpdir(), "editor-")), "camera");
  mkdirSync(folder);
  const reset = () => Object.entries(files).forEach(([name, text]) => writeFileSync(join(folder, name), text));
  reset();
  return { folder, reset, remove: () => rmSync(join(folder, ".."), { recursive: true, maxRetries: 5 }) };
}
