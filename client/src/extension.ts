// The extension also wakes for every host language, so it starts the server only once there is a sign of OpenCL.
import { commands, type ExtensionContext, type TextDocument, Uri, window, workspace } from "vscode";
import type { Location } from "vscode-languageclient";
import type { UnsafeFix } from "../../server/src/lsp/protocol";
import { confirmFix, goToTwin, reveal, type Spot, spotOf } from "./commands";
import { Example } from "./example";
import { hostLanguages } from "./languages";
import { Overview } from "./overview";
import { LayoutPanel } from "./panel";
import { chooseHosts } from "./platforms";
import { provideRename, renameOnBothSides } from "./rename";
import { Server } from "./server";
import { showStatus } from "./status";

const openClFiles = "{**/*.cl,**/*.clh,**/*.ocl,**/*.opencl,**/*.clcpp,**/opencl-layout.json}";
const openClWords = /opencl|\bcl_[a-z]|\bcl::|\bCL\/cl|__kernel|boost(::|\/)compute|\b(?:j?ocl|cloo)\b/i;

let server: Server | undefined;

function concernsOpenCl(document: TextDocument): boolean {
  const { languageId } = document;
  return languageId === "opencl" || (hostLanguages.includes(languageId) && openClWords.test(document.getText()));
}

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("OpenCL Layout", { log: true });
  const running = (server = new Server(context, log));
  const panel = new LayoutPanel(context, running);
  const overview = new Overview(running);
  const example = new Example(context);
  const startFor = (document: TextDocument): void => {
    if (!running.hasStarted && concernsOpenCl(document)) void running.start();
  };
  const handlers: Record<string, (spot: Spot | undefined) => unknown> = {
    showLayout: (spot) => panel.show(spot),
    goToTwin: (spot) => goToTwin(running, spot),
    chooseHosts: (spot) => chooseHosts(context, running, spot),
    rename: (spot) => renameOnBothSides(running, spot),
    showKernel: (spot) => overview.showKernel(spot),
    openExample: () => example.open(),
    showExampleLayout: () => example.runAtFault("openclLayout.showLayout"),
    showExampleFixes: () => example.runAtFault("editor.action.quickFix"),
    openManual: () =>
      commands.executeCommand("markdown.showPreview", Uri.joinPath(context.extensionUri, "docs", "editor.md")),
    showLog: () => log.show(),
    restart: () => running.restart(),
  };
  context.subscriptions.push(
    log,
    panel,
    overview,
    example,
    showStatus(running),
    provideRename(running),
    commands.registerCommand("openclLayout.decode", (...args: unknown[]) =>
      panel.decode(spotOf(args), args[0] instanceof Uri ? args[0] : undefined),
    ),
    // These are not in the palette: code actions and the side bar run them.
    commands.registerCommand("openclLayout.reveal", (link: Location) => reveal(link, { preserveFocus: true })),
    commands.registerCommand("openclLayout.confirmFix", (fix: UnsafeFix) => confirmFix(running, fix)),
    commands.registerCommand("openclLayout.showFile", (uri: string) => window.showTextDocument(Uri.parse(uri))),
    workspace.onDidOpenTextDocument(startFor),
    workspace.onDidSaveTextDocument(startFor),
    ...Object.entries(handlers).map(([name, handler]) =>
      commands.registerCommand(`openclLayout.${name}`, (...args: unknown[]) => handler(spotOf(args))),
    ),
  );
  workspace.textDocuments.forEach(startFor);
  if (!running.hasStarted) {
    void workspace.findFiles(openClFiles, undefined, 1).then(([found]) => found && void running.start());
  }
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
