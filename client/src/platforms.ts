// Choosing the platforms. The choice goes where CI reads it too, and a setting that overrides that is pointed out.
import { modify } from "jsonc-parser";
import {
  ConfigurationTarget,
  type ExtensionContext,
  Range,
  type TextDocument,
  Uri,
  window,
  workspace,
  WorkspaceEdit,
} from "vscode";
import type { Status } from "../../server/src/lsp/protocol";
import type { Spot } from "./commands";
import type { Server } from "./server";

interface Manifest {
  readonly contributes: {
    readonly configuration: {
      readonly properties: {
        readonly "openclLayout.hosts": { readonly items: { enum: string[]; enumDescriptions: string[] } };
      };
    };
  };
}

async function clearSetting(): Promise<void> {
  const settings = workspace.getConfiguration("openclLayout");
  const { globalValue, workspaceValue } = settings.inspect("hosts") ?? {};
  // The user's own setting serves other projects, so here an empty list hides it.
  const value = globalValue === undefined ? undefined : [];
  if (value ?? workspaceValue) await settings.update("hosts", value, ConfigurationTarget.Workspace);
}

async function configAround(spot: Spot | undefined): Promise<TextDocument | undefined> {
  const folder = (spot && workspace.getWorkspaceFolder(Uri.parse(spot.uri))) ?? workspace.workspaceFolders?.[0];
  return (
    folder &&
    workspace.openTextDocument(Uri.joinPath(folder.uri, "opencl-layout.json")).then(
      (found) => found,
      () => undefined,
    )
  );
}

async function writeHosts(config: TextDocument, hosts: string[] | undefined): Promise<void> {
  const wasDirty = config.isDirty;
  const edit = new WorkspaceEdit();
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  for (const { offset, length, content } of modify(config.getText(), ["hosts"], hosts, { formattingOptions }))
    edit.replace(config.uri, new Range(config.positionAt(offset), config.positionAt(offset + length)), content);
  if ((await workspace.applyEdit(edit)) && !wasDirty) await config.save();
  await clearSetting();
}

export async function chooseHosts(context: ExtensionContext, server: Server, spot: Spot | undefined): Promise<void> {
  const status = await server.ask("openclLayout/status", { uri: spot?.uri });
  const { items } = (context.extension.packageJSON as Manifest).contributes.configuration.properties[
    "openclLayout.hosts"
  ];
  const config = await configAround(spot);
  const picks = await window.showQuickPick(
    items.enum.map((label, index) => ({
      label,
      description: items.enumDescriptions[index],
      picked: status?.hosts.includes(label),
    })),
    {
      canPickMany: true,
      matchOnDescription: true,
      title: "Platforms that the host must work on",
      placeHolder: `Saved in ${config ? "opencl-layout.json" : "the settings"}. Choose none for the defaults`,
    },
  );
  if (!picks) return;
  const hosts = picks.length > 0 ? picks.map(({ label }) => label) : undefined;
  if (config) return writeHosts(config, hosts);
  const scope = workspace.workspaceFolders?.length ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  await workspace.getConfiguration("openclLayout").update("hosts", hosts, scope);
}

/** Warns once for each disagreement between the setting and the file. */
export function overrideWarner(): (status: Status) => Promise<void> {
  const told = new Set<string>();
  return async ({ hosts, configuredHosts = hosts }) => {
    const [used, named] = [hosts, configuredHosts].map((list) => list.toSorted().join(", "));
    const message = `The setting openclLayout.hosts (${used}) overrides opencl-layout.json (${named}), so CI may report other findings.`;
    if (used === named || told.has(message)) return;
    told.add(message);
    if (await window.showWarningMessage(message, "Use opencl-layout.json")) await clearSetting();
  };
}
