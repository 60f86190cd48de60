// The language status item: the chosen targets, how the workspace stands, and a way to choose other hosts.
import { Disposable, languages, type LanguageStatusItem, window } from "vscode";
import type { Status } from "../../server/src/lsp/protocol";
import { spotOf } from "./commands";
import { sources } from "./languages";
import type { Server } from "./server";

/** The item has room for about 70 characters, its command's title included. */
function detailOf({ isScanning, pairs: { agreeing, differing, notChecked }, kernels }: Status): string {
  if (isScanning) return "scanning";
  if (differing > 0) return `${differing} of ${agreeing + differing} structs differ`;
  return notChecked > 0
    ? `${notChecked} structs not checked`
    : `${kernels.checked} of ${kernels.total} kernels checked`;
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
    item.text = status.hosts.length > 3 ? `${status.hosts.length} OpenCL hosts` : status.hosts.join(", ");
    item.detail = detailOf(status);
    item.busy = status.isScanning;
    item.command = {
      title: "Choose Hosts",
      command: "openclLayout.chooseHosts",
      tooltip: `Compared with ${status.device}`,
    };
  }

  return Disposable.from(server.onChange(update), window.onDidChangeActiveTextEditor(update), {
    dispose: () => item?.dispose(),
  });
}
