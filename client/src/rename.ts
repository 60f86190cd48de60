// Renaming on both sides: F2 in kernel files, and a command everywhere, since F2 in host code is clangd's or Pylance's.
import {
  commands,
  type Disposable,
  languages,
  type Position,
  ProgressLocation,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import type { RenameResult } from "../../server/src/lsp/protocol";
import type { Spot } from "./commands";
import type { Server } from "./server";

const nothingHere = "Put the cursor on the name of a kernel, of a shared struct or of one of its members.";

function ask(
  server: Server,
  { uri, position: { line, character } }: Spot,
  newName?: string,
): Promise<RenameResult | null> {
  return server.ask("openclLayout/rename", { textDocument: { uri }, position: { line, character }, newName });
}

export function provideRename(server: Server): Disposable {
  async function accepted(document: TextDocument, position: Position, newName?: string): Promise<RenameResult> {
    const result = await ask(server, { uri: document.uri.toString(), position }, newName);
    if (!result || result.refusal) throw new Error(result?.refusal?.message ?? nothingHere);
    return result;
  }
  return languages.registerRenameProvider("opencl", {
    prepareRename: async (document, position) =>
      (await server.start()).protocol2CodeConverter.asRange((await accepted(document, position)).range),
    provideRenameEdits: async (document, position, newName) =>
      (await server.start()).protocol2CodeConverter.asWorkspaceEdit((await accepted(document, position, newName)).edit),
  });
}

export async function renameOnBothSides(server: Server, spot: Spot | undefined): Promise<void> {
  const convert = (await server.start()).protocol2CodeConverter;

  async function accepted(newName?: string): Promise<RenameResult | undefined> {
    const progress = { location: ProgressLocation.Window, title: "Finding every use" };
    const result = spot && (await window.withProgress(progress, () => ask(server, spot, newName)));
    if (!spot || !result) return void window.showInformationMessage(nothingHere);
    if (!result.refusal) return result;
    const { message, links } = result.refusal;
    if (
      await window.showWarningMessage(
        "Nothing was renamed.",
        { modal: true, detail: message },
        ...(links.length > 0 ? ["Show Where"] : []),
      )
    ) {
      const places = links.map((link) => convert.asLocation(link));
      await commands.executeCommand(
        "editor.action.showReferences",
        Uri.parse(spot.uri),
        convert.asPosition(spot.position),
        places,
      );
    }
    return undefined;
  }

  const named = await accepted();
  const newName =
    named && (await window.showInputBox({ title: `Rename the ${named.kind} on both sides`, value: named.name }));
  const edit = newName ? (await accepted(newName))?.edit : undefined;
  if (edit) await workspace.applyEdit(await convert.asWorkspaceEdit(edit), { isRefactoring: true });
}
