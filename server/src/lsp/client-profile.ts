// What the editor on the other end can do.
import type { InitializeParams } from "vscode-languageserver";

export interface ClientProfile {
  /** The extension in client/, which has commands and a panel. */
  readonly isExtension: boolean;
  readonly readsMarkdown: boolean;
  /** LSP has no capability for images, so the editors known to be text-only are told by name. */
  readonly drawsImages: boolean;
  readonly hasConfiguration: boolean;
  readonly announcesSettings: boolean;
  readonly hasFolders: boolean;
  readonly watchesFiles: boolean;
  readonly showsProgress: boolean;
  /** Otherwise a code action must be a bare command. */
  readonly takesActionLiterals: boolean;
  readonly preparesRenames: boolean;
  readonly takesVersionedEdits: boolean;
  readonly confirmsEdits: boolean;
  readonly createsFiles: boolean;
  readonly refreshesLenses: boolean;
  readonly refreshesHints: boolean;
}

export function profileOf({ capabilities, clientInfo, initializationOptions }: InitializeParams): ClientProfile {
  const { workspace, textDocument, window } = capabilities;
  const takesVersionedEdits = workspace?.workspaceEdit?.documentChanges === true;
  return {
    isExtension: (initializationOptions as { isExtension?: unknown } | null | undefined)?.isExtension === true,
    readsMarkdown: textDocument?.hover?.contentFormat?.includes("markdown") ?? true,
    drawsImages: !/vim|helix|emacs|eglot|kak/i.test(clientInfo?.name ?? ""),
    hasConfiguration: workspace?.configuration === true,
    announcesSettings: workspace?.didChangeConfiguration?.dynamicRegistration === true,
    hasFolders: workspace?.workspaceFolders === true,
    watchesFiles: workspace?.didChangeWatchedFiles?.dynamicRegistration === true,
    showsProgress: window?.workDoneProgress === true,
    takesActionLiterals: textDocument?.codeAction?.codeActionLiteralSupport !== undefined,
    preparesRenames: textDocument?.rename?.prepareSupport === true,
    takesVersionedEdits,
    confirmsEdits: takesVersionedEdits && workspace.workspaceEdit?.changeAnnotationSupport !== undefined,
    createsFiles: takesVersionedEdits && workspace.workspaceEdit?.resourceOperations?.includes("create") === true,
    refreshesLenses: workspace?.codeLens?.refreshSupport === true,
    refreshesHints: workspace?.inlayHint?.refreshSupport === true,
  };
}
