// The language status item: the chosen targets, how the workspace stands, and a way to choose other hosts.
import { Disposable, languages, type LanguageStatusItem, window } from "vscode";
import type { Status } from "../../server/src/lsp/protocol";
import { spotOf } from "./commands";
import { sources } from "./languages";
import type { Server } from "./server";

function detailOf({ device, isScanning, pairs: { agreeing, differing, notChecked } }: Status): string {
  const counts = [`${agreeing} agreeing`, `${differing} differing`, `${notChecked} not checked`];
  return `OpenCL hosts for ${device}. ${isScanning ? "Scanning…" : `Shared structs: ${counts.join(", ")}`}`;
}

export function showStatus(server: Server): Disposable {
  let item: LanguageStatusItem | undefined;

  async function update(): Promise<void> {
    if (!server.hasStarted) return;
    // A server that has stopped has said so itself.
    const status = await server.ask("openclLayout/status", { uri: spotOf([])?.uri }).catch(() => null);
    if (!status) return;
    item ??= languages.createLanguageStatusItem("openclLayout.hosts", sources);
    item.name = "OpenCL Layout";
    item.text = status.hosts.join(", ");
    item.detail = detailOf(status);
    item.busy = status.isScanning;
    item.command = { title: "Choose Hosts", command: "openclLayout.chooseHosts" };
  }

  return Disposable.from(server.onChange(update), window.onDidChangeActiveTextEditor(update), {
    dispose: () => item?.dispose(),
  });
}
