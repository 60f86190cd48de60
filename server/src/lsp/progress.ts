// The editor's spinner.
import type { Connection, WorkDoneProgressServerReporter } from "vscode-languageserver";
import type { Progress } from "../engine";

/** Shows how far a long scan has come. A scan that an edit restarts goes on under the same spinner. */
export class ScanProgress {
  private reporter: Promise<WorkDoneProgressServerReporter | undefined> | undefined;
  private percentage: number = 0;

  constructor(private readonly connection: Connection) {}

  report({ done, total }: Progress): void {
    this.reporter ??= this.connection.window.createWorkDoneProgress().then(
      (reporter) => (reporter.begin("OpenCL Layout", 0, "scanning"), reporter),
      () => undefined,
    );
    const percentage = Math.floor((100 * done) / Math.max(total, 1));
    if (percentage <= this.percentage) return;
    this.percentage = percentage;
    void this.reporter.then((reporter) => reporter?.report(percentage, `scanning, ${percentage}%`));
  }

  end(): void {
    void this.reporter?.then((reporter) => reporter?.done());
    this.reporter = undefined;
    this.percentage = 0;
  }
}
