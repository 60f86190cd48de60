// VS Code keeps a document for minutes after its tab is closed, and even after its file is deleted. The server would take
// that stale text for the file's, so it is told only of the documents that are in a tab or have unsaved edits.
import {
  Disposable,
  languages,
  TabInputText,
  TabInputTextDiff,
  type TextDocument,
  type Uri,
  window,
  workspace,
} from "vscode";
import type { LanguageClient, Middleware } from "vscode-languageclient/node";
import { sources } from "./languages";

export function isInTab(uri: Uri): boolean {
  return window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .some(({ input }) => {
      const shown =
        input instanceof TabInputText ? input.uri : input instanceof TabInputTextDiff ? input.modified : undefined;
      return shown?.toString() === uri.toString();
    });
}

export class OpenDocuments {
  private readonly told: Set<TextDocument> = new Set();
  readonly middleware: Middleware = {
    didOpen: (document) => this.update(document),
    didChange: (event, next) => (this.told.has(event.document) ? next(event) : this.update(event.document)),
    didClose: (document, next) => (this.told.delete(document) ? next(document) : Promise.resolve()),
  };

  constructor(private readonly client: () => LanguageClient) {}

  follow(): Disposable {
    const updateAll = (): void => {
      if (this.client().isRunning()) for (const document of workspace.textDocuments) void this.update(document);
    };
    return Disposable.from(
      // A server that starts again knows of none.
      this.client().onDidChangeState(() => this.client().isRunning() || this.told.clear()),
      window.tabGroups.onDidChangeTabs(updateAll),
      // An event without changes tells that a document has become dirty or clean.
      workspace.onDidChangeTextDocument(({ contentChanges }) => contentChanges.length === 0 && updateAll()),
    );
  }

  private async update(document: TextDocument): Promise<void> {
    const isWanted = languages.match(sources, document) > 0 && (document.isDirty || isInTab(document.uri));
    if (isWanted === this.told.has(document)) return;
    const client = this.client();
    const convert = client.code2ProtocolConverter;
    if (isWanted) this.told.add(document);
    else this.told.delete(document);
    await (isWanted
      ? client.sendNotification("textDocument/didOpen", convert.asOpenTextDocumentParams(document))
      : client.sendNotification("textDocument/didClose", convert.asCloseTextDocumentParams(document)));
  }
}
