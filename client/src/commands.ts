// The extension's commands.
import { languages, Range, type TextDocumentShowOptions, Uri, window, workspace } from "vscode";
import type { Location, Position } from "vscode-languageclient";
import type { OverviewItem, UnsafeFix } from "../../server/src/lsp/protocol";
import { sources } from "./languages";
import type { Server } from "./server";

export interface Spot {
  readonly uri: string;
  readonly position: Position;
}

/** A lens and an item of the side bar name their place. Any other caller means the cursor, in an editor that may have lost the focus. */
export function spotOf([uri, position]: readonly unknown[]): Spot | undefined {
  if (typeof uri === "string" && position) return { uri, position: position as Position };
  const link = (uri as Partial<OverviewItem> | undefined)?.link;
  if (link) return { uri: link.uri, position: link.range.start };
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
    ...options,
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
