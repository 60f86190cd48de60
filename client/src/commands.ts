// The extension's commands.
import {
  ConfigurationTarget,
  type ExtensionContext,
  languages,
  Range,
  type TextDocumentShowOptions,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import type { Location, Position } from "vscode-languageclient";
import type { UnsafeFix } from "../../server/src/lsp/protocol";
import { sources } from "./languages";
import type { Server } from "./server";

export interface Spot {
  readonly uri: string;
  readonly position: Position;
}

/** A lens names its struct. Any other caller means the cursor, in an editor that may have lost the focus. */
export function spotOf([uri, position]: readonly unknown[]): Spot | undefined {
  if (typeof uri === "string" && position) return { uri, position: position as Position };
  const editor = [window.activeTextEditor, ...window.visibleTextEditors].find(
    (candidate) => candidate && languages.match(sources, candidate.document),
  );
  if (!editor) return undefined;
  const { line, character } = editor.selection.active;
  return { uri: editor.document.uri.toString(), position: { line, character } };
}

/** Uses the editor that already shows the file, if there is one. */
export async function reveal(
  { uri, range: { start, end } }: Location,
  options: TextDocumentShowOptions,
): Promise<void> {
  const target = Uri.parse(uri);
  const showing = window.visibleTextEditors.find(({ document }) => document.uri.toString() === target.toString());
  await window.showTextDocument(target, {
    viewColumn: showing?.viewColumn ?? options.viewColumn,
    selection: new Range(start.line, start.character, end.line, end.character),
  });
}

export async function goToTwin(server: Server, spot: Spot | undefined): Promise<void> {
  const twin =
    spot &&
    (await server.ask("textDocument/implementation", { textDocument: { uri: spot.uri }, position: spot.position }));
  if (twin) await reveal(twin, {});
  else void window.showInformationMessage("The cursor is not on a struct whose twin is declared elsewhere.");
}

export async function confirmFix(server: Server, { title, details, edit }: UnsafeFix): Promise<void> {
  const detail = details.join("\n");
  if (!(await window.showWarningMessage(`${title}?`, { modal: true, detail }, "Apply"))) return;
  const { protocol2CodeConverter } = await server.start();
  await workspace.applyEdit(await protocol2CodeConverter.asWorkspaceEdit(edit), { isRefactoring: true });
}

interface Manifest {
  readonly contributes: {
    readonly configuration: {
      readonly properties: {
        readonly "openclLayout.hosts": { readonly items: { enum: string[]; enumDescriptions: string[] } };
      };
    };
  };
}

export async function chooseHosts(context: ExtensionContext, server: Server, spot: Spot | undefined): Promise<void> {
  const status = await server.ask("openclLayout/status", { uri: spot?.uri });
  const { items } = (context.extension.packageJSON as Manifest).contributes.configuration.properties[
    "openclLayout.hosts"
  ];
  const picks = await window.showQuickPick(
    items.enum.map((label, index) => ({
      label,
      description: items.enumDescriptions[index],
      picked: status?.hosts.includes(label),
    })),
    {
      canPickMany: true,
      matchOnDescription: true,
      title: "Hosts that the program must work on",
      placeHolder: "Choose none to follow opencl-layout.json, or the defaults",
    },
  );
  if (!picks) return;
  const hosts = picks.length > 0 ? picks.map(({ label }) => label) : undefined;
  const scope = workspace.workspaceFolders?.length ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  await workspace.getConfiguration("openclLayout").update("hosts", hosts, scope);
}

/** Opens a fresh copy, so that trying a fix leaves the extension's own files alone. */
export async function openExample({ extensionUri, globalStorageUri }: ExtensionContext): Promise<void> {
  const copy = Uri.joinPath(Uri.file(globalStorageUri.fsPath), "particles");
  await workspace.fs.copy(Uri.joinPath(extensionUri, "examples", "particles"), copy, { overwrite: true });
  await window.showTextDocument(Uri.joinPath(copy, "step.cl"), { viewColumn: ViewColumn.Beside, preview: false });
}
