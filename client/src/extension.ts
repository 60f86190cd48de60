// The extension also wakes for C, C++, Java and Python, so it starts the server only once there is a sign of OpenCL.
import { commands, type ExtensionContext, type TextDocument, Uri, window, workspace } from "vscode";
import type { UnsafeFix } from "../../server/src/lsp/protocol";
import { chooseHosts, confirmFix, goToTwin, openExample, type Spot, spotOf } from "./commands";
import { hostLanguages } from "./languages";
import { LayoutPanel } from "./panel";
import { Server } from "./server";
import { showStatus } from "./status";

const openClFiles = "{**/*.cl,**/*.clh,**/*.ocl,**/*.opencl,**/*.clcpp,**/opencl-layout.json}";
const openClWords = /opencl|\bcl_[a-z]|\bcl::|\bCL\/cl|__kernel|boost(::|\/)compute|\bjocl\b/i;

let server: Server | undefined;

function concernsOpenCl(document: TextDocument): boolean {
  const { languageId } = document;
  return languageId === "opencl" || (hostLanguages.includes(languageId) && openClWords.test(document.getText()));
}

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("OpenCL Layout", { log: true });
  const running = (server = new Server(context, log));
  const panel = new LayoutPanel(context, running);
  const startFor = (document: TextDocument): void => {
    if (!running.hasStarted && concernsOpenCl(document)) void running.start();
  };
  const handlers: Record<string, (spot: Spot | undefined) => unknown> = {
    showLayout: (spot) => panel.show(spot),
    goToTwin: (spot) => goToTwin(running, spot),
    chooseHosts: (spot) => chooseHosts(context, running, spot),
    openExample: () => openExample(context),

    showLog: () => log.show(),
    restart: () => running.restart(),
  };
  context.subscriptions.push(
    log,
    panel,
    showStatus(running),
    // These two are not in the palette: code actions run them.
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
