// The walkthrough's example. A step is ticked by a context key, which is set only once the step has worked.
import {
  commands,
  type Diagnostic,
  DiagnosticSeverity,
  type Disposable,
  type ExtensionContext,
  languages,
  Range,
  type TextDocument,
  Uri,
  ViewColumn,
  workspace,
} from "vscode";
import { reveal } from "./commands";
import { isInTab } from "./open-documents";

/** `power`, the first member that differs. */
const fault = new Range(2, 10, 2, 10);

export class Example {
  private readonly folder: Uri;
  private readonly kernel: Uri;
  private readonly listener: Disposable;
  private hadFault: boolean = false;

  constructor(private readonly context: ExtensionContext) {
    this.folder = Uri.joinPath(Uri.file(context.globalStorageUri.fsPath), "lights");
    this.kernel = Uri.joinPath(this.folder, "shade.cl");
    this.listener = languages.onDidChangeDiagnostics(() => this.onDiagnostics());
  }

  /** Opens a fresh copy, so that trying a fix leaves the extension's own files alone. */
  async open(): Promise<void> {
    await workspace.fs.copy(Uri.joinPath(this.context.extensionUri, "examples", "lights"), this.folder, {
      overwrite: true,
    });
    await this.showKernel(fault);
  }

  /** Puts the cursor on the fault, whatever the user has done since the last step, and runs the command there. */
  async runAtFault(command: string): Promise<void> {
    if (this.document) await this.showKernel(this.squiggle?.range ?? fault);
    else await this.open();
    await commands.executeCommand(command);
  }

  dispose(): void {
    this.listener.dispose();
  }

  private get document(): TextDocument | undefined {
    return workspace.textDocuments.find(({ uri }) => uri.toString() === this.kernel.toString());
  }

  private get squiggle(): Diagnostic | undefined {
    return languages.getDiagnostics(this.kernel).find(({ severity }) => severity <= DiagnosticSeverity.Warning);
  }

  private showKernel(range: Range): Promise<void> {
    return reveal({ uri: this.kernel.toString(), range }, { viewColumn: ViewColumn.Two, preview: false });
  }

  private onDiagnostics(): void {
    if (this.squiggle) this.hadFault = true;
    else if (!this.hadFault || !isInTab(this.kernel)) return;
    void commands.executeCommand(
      "setContext",
      `openclLayout.${this.squiggle ? "hasFoundFault" : "hasFixedFault"}`,
      true,
    );
  }
}
