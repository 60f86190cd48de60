// The status bar's counts for the whole workspace, and the language status item with the chosen platforms.
import { commands, Disposable, languages, type LanguageStatusItem, StatusBarAlignment, window } from "vscode";
import type { Status } from "../../server/src/lsp/protocol";
import { spotOf } from "./commands";
import { sources } from "./languages";
import { overrideWarner } from "./platforms";
import type { Server } from "./server";

function countsOf({ isScanning, errors, warnings, kernels }: Status): string {
  if (isScanning) return "OpenCL $(sync~spin)";
  const faults = `${errors > 0 ? ` $(error) ${errors}` : ""}${warnings > 0 ? ` $(warning) ${warnings}` : ""}`;
  return `OpenCL${faults}${kernels && ` · ${kernels}`}`;
}

export function showStatus(server: Server): Disposable {
  const counts = window.createStatusBarItem("openclLayout.counts", StatusBarAlignment.Left);
  counts.name = "OpenCL Layout";
  counts.command = "openclLayout.overview.focus";
  const warnOfOverride = overrideWarner();
  let platforms: LanguageStatusItem | undefined;

  async function update(): Promise<void> {
    if (!server.hasStarted) return;
    // A server that has stopped has said so itself.
    const status = await server.ask("openclLayout/status", { uri: spotOf([])?.uri }).catch(() => null);
    if (!status) return counts.hide();
    const { hosts, device, structs, isScanning, kernels, errors, warnings } = status;
    counts.text = countsOf(status);
    counts.tooltip = `Shared structs: ${structs || "none"}\nPlatforms: ${hosts.join(", ")}`;
    if (isScanning || kernels !== "" || errors + warnings > 0) counts.show();
    else counts.hide();
    await commands.executeCommand("setContext", "openclLayout.hasScanned", !isScanning);

    platforms ??= languages.createLanguageStatusItem("openclLayout.hosts", sources);
    platforms.name = "OpenCL Layout";
    platforms.text = hosts.length > 3 ? `${hosts.length} platforms` : hosts.join(", ");
    platforms.command = {
      title: "Choose Platforms",
      command: "openclLayout.chooseHosts",
      tooltip: `Compared with ${device}`,
    };
    await warnOfOverride(status);
  }

  return Disposable.from(server.onChange(update), window.onDidChangeActiveTextEditor(update), counts, {
    dispose: () => platforms?.dispose(),
  });
}
