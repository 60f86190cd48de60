// Keeps the service up to date, and its scan going, without making a request or a keystroke wait.
import { setImmediate, setTimeout } from "node:timers/promises";
import type { Finding } from "../model/finding";
import type { Progress, Report, Service } from "../service-api";

export interface AnalysisListener {
  onProgress(progress: Progress): void;
  /** The scan of the current text has proved long. */
  onBusy(): void;
  /** Some of what the first report will hold. */
  onEarlyFindings(findings: readonly Finding[]): void;
  onReport(report: Report): void;
  onFault(error: unknown): void;
}

/** How long the scan may run before it lets messages in, in milliseconds. Most edits need no more. */
const slice: number = 20;
/** After this many milliseconds without a report, a provisional answer is better than waiting on. */
const patience: number = 400;
/** A first scan is known to be long at once if it has more files, or is held up for this many pauses of a millisecond. */
const longFirstScan = { files: 100, pauses: 40 } as const;

/** There is no debounce: changes that arrive together share one scan, and a change drops the scan before it. */
export class Analysis {
  /** The latest report, which may be for older text. */
  lastReport: Report | undefined;
  private updates: Promise<unknown> = Promise.resolve();
  private revision: number = 0;
  private holds: number = 0;
  private unsettledSince: number | undefined = performance.now();
  private isLong: boolean = false;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly service: Promise<Service>,
    private readonly listener: AnalysisListener,
  ) {}

  /** Whether the scan of the current text has ended. */
  get isSettled(): boolean {
    return this.unsettledSince === undefined;
  }

  /** Runs after all earlier updates, alone, and is followed by a new scan. */
  update<Result>(change: (service: Service) => Result | Promise<Result>): Promise<Result> {
    const result = this.updates.then(() => this.service).then(change);
    this.updates = result.catch((error: unknown) => this.listener.onFault(error));
    this.rescan();
    return result;
  }

  /** Like `update`, for a change whose result nobody needs. */
  apply(change: (service: Service) => void | Promise<void>): void {
    this.update(change).catch(() => undefined);
  }

  /** No scan starts until the work is done. Requests are answered meanwhile. */
  holdUntil(work: Promise<unknown>): void {
    this.holds++;
    this.rescan();
    if (!this.lastReport) void this.noticeLongHold();
    void work
      .catch((error: unknown) => this.listener.onFault(error))
      .then(() => {
        this.holds--;
        this.rescan();
      });
  }

  /** The service, once it has seen every change so far. */
  async current(): Promise<Service> {
    for (let seen; seen !== this.updates;) await (seen = this.updates);
    const service = await this.service;
    // The parser may have aborted during an earlier request.
    if (await service.recover()) this.rescan();
    return service;
  }

  /** The service, once its scan of the current text has ended. */
  settled(): Promise<Service> {
    return this.until(() => this.isSettled);
  }

  /** As `settled`, but a long scan is not waited for. */
  settledIfSoon(): Promise<Service> {
    return this.until(() => this.isSettled || this.isLong);
  }

  private async until(isReady: () => boolean): Promise<Service> {
    for (;;) {
      const service = await this.current();
      if (isReady()) return service;
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
  }

  private wake(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }

  /** Many short pauses, because on a busy machine one long one may pass before a small folder's listing has had a turn. */
  private async noticeLongHold(): Promise<void> {
    await this.updates;
    for (let pause = 0; pause < longFirstScan.pauses && this.holds > 0; pause++) await setTimeout(1);
    if (this.holds > 0) this.markLong();
  }

  private markLong(): void {
    this.isLong = true;
    this.wake();
  }

  private rescan(): void {
    this.unsettledSince ??= performance.now();
    const revision = ++this.revision;
    if (this.holds === 0) void this.scan(() => revision !== this.revision);
  }

  private async scan(isStale: () => boolean): Promise<void> {
    try {
      await setImmediate();
      const service = await this.current();
      if (isStale() || !(await this.runSteps(service, isStale))) return;
      const report = service.check();
      if (await service.recover()) return this.rescan();
      this.listener.onReport((this.lastReport = report));
    } catch (error) {
      this.listener.onFault(error);
    }
    if (isStale()) return;
    this.unsettledSince = undefined;
    this.isLong = false;
    this.wake();
  }

  /** Whether it came to the end. */
  private async runSteps(service: Service, isStale: () => boolean): Promise<boolean> {
    let deadline = performance.now() + slice;
    let isBusy = false;
    let early: Progress["earlyFindings"];
    for (const progress of service.scan()) {
      if (!this.lastReport) early ??= progress.earlyFindings;
      const now = performance.now();
      if (now < deadline) continue;
      const isOverdue = now - (this.unsettledSince ?? now) > patience;
      if (isOverdue || (!this.lastReport && progress.total > longFirstScan.files)) this.markLong();
      if (isOverdue && !isBusy) this.listener.onBusy();
      isBusy = isOverdue;
      if (isBusy && early) {
        this.listener.onEarlyFindings(early());
        early = undefined;
      }
      if (isBusy) this.listener.onProgress(progress);
      // A message takes several turns of the event loop to be read and answered, and a timer leaves room for them all.
      await setTimeout();
      if (isStale()) return false;
      deadline = performance.now() + slice;
    }
    return true;
  }
}
