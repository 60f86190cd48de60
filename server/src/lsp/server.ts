// The language server: a thin adapter over the service.
import type { MessagePort } from "node:worker_threads";
import {
  type CancellationToken,
  CodeActionTriggerKind,
  createConnection,
  LSPErrorCodes,
  ResponseError,
  type ServerCapabilities,
  TextDocumentSyncKind,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import type { Service } from "../engine";
import type { Analysis } from "./analysis";
import { codeLenses, inlayHints } from "./annotations";
import type { ClientProfile } from "./client-profile";
import { actionsOrCommands, applyCommand, codeActionKinds } from "./code-actions";
import type { Context } from "./context";
import { Documents } from "./documents";
import { hover } from "./hover";
import { Lifecycle } from "./lifecycle";
import { Mailbox } from "./mailbox";
import { definitionAt, referencesAt, twinAt } from "./navigation";
import { overview, overviewItem, status } from "./overview";
import { panel } from "./panel";
import type { Requests } from "./protocol";
import { prepareRename, rename, renaming } from "./rename";
import { Session } from "./session";

function capabilitiesFor(client: ClientProfile): ServerCapabilities {
  return {
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    hoverProvider: true,
    definitionProvider: true,
    // In other editors this is "Go to Twin". VS Code has a command of that name, and leaves the standard one to clangd.
    implementationProvider: !client.isExtension,
    referencesProvider: true,
    // The extension offers it in kernel files alone, and has a command for the files that are clangd's.
    renameProvider: !client.isExtension && (client.preparesRenames ? { prepareProvider: true } : true),
    codeActionProvider: client.takesActionLiterals ? { codeActionKinds } : true,
    executeCommandProvider: client.takesActionLiterals ? undefined : { commands: [applyCommand] },
    codeLensProvider: {},
    inlayHintProvider: true,
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  };
}

/** What a request waits for. */
type Readiness<Params> = (analysis: Analysis, params: Params) => Promise<Service>;
const current: Readiness<unknown> = (analysis) => analysis.current();
const settled: Readiness<unknown> = (analysis) => analysis.settled();
const settledIfSoon: Readiness<unknown> = (analysis) => analysis.settledIfSoon();

/** Returns a function that logs a fault to the editor. */
export function startLanguageServer(port: MessagePort): (error: unknown) => void {
  const mailbox = new Mailbox(port);
  const lifecycle = new Lifecycle((response) => void mailbox.write(response));
  const connection = createConnection(mailbox.reader, mailbox, {
    messageStrategy: {
      handleMessage: (message, next) => {
        mailbox.noteRead(message);
        return lifecycle.admits(message) ? next(message) : undefined;
      },
    },
  });
  const documents = new Documents();
  let session: Session | undefined;

  /** Every request passes through here. A fault is logged and answered with nothing; a cancellation, at once. */
  function handled<Params, Result>(
    ready: Readiness<Params>,
    handler: (context: Context, params: Params) => Result | Promise<Result>,
  ): (params: Params, token: CancellationToken) => Promise<Result | null | ResponseError> {
    return async (params, token) => {
      if (!session) return null;
      try {
        const cancellation = new Promise<undefined>((resolve) =>
          token.onCancellationRequested(() => resolve(undefined)),
        );
        const service = await Promise.race([ready(session.analysis, params), cancellation]);
        if (!service || token.isCancellationRequested)
          return new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled");
        const { analysis, client, preferences } = session;
        return await handler({ service, analysis, documents, client, preferences, token }, params);
      } catch (error) {
        session.onFault(error);
        return null;
      }
    };
  }

  connection.onInitialize((params) => {
    session = new Session(connection, documents, params, mailbox);
    return { capabilities: capabilitiesFor(session.client), serverInfo: { name: "opencl-layout" } };
  });
  connection.onInitialized(() => session?.start());
  connection.onShutdown(() => session?.analysis.save());

  connection.onHover(handled(settledIfSoon, hover));
  connection.onDefinition(handled(settledIfSoon, definitionAt));
  connection.onImplementation(handled(settled, twinAt));
  connection.onReferences(handled(settledIfSoon, referencesAt));
  connection.onPrepareRename(handled(settled, prepareRename));
  connection.onRenameRequest(handled(settled, rename));
  connection.onCodeLens(handled(settled, codeLenses));
  connection.languages.inlayHint.on(handled(settled, inlayHints));
  connection.onCodeAction(
    handled(
      // The editor gathers all servers' actions before it shows a light bulb, so a first scan must not hold it up.
      (analysis, { context }) =>
        context.triggerKind === CodeActionTriggerKind.Automatic ? analysis.settledIfSoon() : analysis.settled(),
      actionsOrCommands,
    ),
  );
  connection.onExecuteCommand(async ({ command, arguments: [edit] = [] }) => {
    if (command === applyCommand) await connection.workspace.applyEdit({ edit: edit as WorkspaceEdit });
  });
  connection.onRequest("openclLayout/panel" satisfies keyof Requests, handled(settled, panel));
  connection.onRequest("openclLayout/rename" satisfies keyof Requests, handled(settled, renaming));
  connection.onRequest("openclLayout/overview" satisfies keyof Requests, handled(current, overview));
  connection.onRequest("openclLayout/overviewItem" satisfies keyof Requests, handled(settled, overviewItem));
  connection.onRequest("openclLayout/status" satisfies keyof Requests, handled(current, status));

  documents.events.listen(connection);
  connection.listen();
  return (error) => session?.onFault(error);
}
