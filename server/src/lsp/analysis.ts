// Keeps the service up to date, and its scan going, without making a request or a keystroke wait.
import { setImmediate, setTimeout } from "node:timers/promises";
import type { Progress, Report, Service } from "../service-api";

export interface AnalysisListener {
  onProgress(progress: Progress): void;
  onReport(report: Report): void;
  onFault(error: unknown): void;
}

/** How long the scan may run before it lets messages in, in milliseconds. */
const slice: number = 3;
/** Most edits need no more than this, and are done without a pause. */
const firstSlice: number = 20;

/** A first scan counts as long if it has more steps, or if it has not begun after this many pauses of a millisecond. */
const longScan = { steps: 100, pauses: 40 } as const;

/** There is no debounce: changes that arrive together share one scan, and a change drops the scan before it. */
export class Analysis {
  /** The latest report, which may be for older text. */
  lastReport: Report | undefined;
  private updates: Promise<unknown> = Promise.resolve();
  private revision: number = 0;
  private holds: number = 0;
  private isSettled: boolean = false;
  private isLong: boolean = false;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly service: Promise<Service>,
    private readonly listener: AnalysisListener,
  ) {}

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
    void this.noticeLongHold();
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

  /** As `settled`, but a long first scan is not waited for: answers are then provisional. */
  settledIfSoon(): Promise<Service> {
    return this.until(() => this.isSettled || (this.isLong && !this.lastReport));
  }

  private async until(isReady: () => boolean): Promise<Service> {
    while (!isReady()) await new Promise<void>((resolve) => this.waiting.push(resolve));
    return this.current();
  }

  private wake(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }

  /** Many short pauses, because on a busy machine one long one may pass before a small folder's listing has had a turn. */
  private async noticeLongHold(): Promise<void> {
    await this.updates;
    for (let pause = 0; pause < longScan.pauses && this.holds > 0; pause++) await setTimeout(1);
    if (this.holds > 0) this.markLong();
  }

  private markLong(): void {
    this.isLong = true;
    this.wake();
  }

  private rescan(): void {
    this.isSettled = false;
    const revision = ++this.revision;
    if (this.holds === 0) void this.scan(() => revision !== this.revision);
  }

  private async scan(isStale: () => boolean): Promise<void> {
    try {
      await setImmediate();
      const service = await this.current();
      if (isStale()) return;
      let deadline = performance.now() + firstSlice;
      for (const progress of service.scan()) {
        if (performance.now() < deadline) continue;
        if (progress.total > longScan.steps) this.markLong();
        this.listener.onProgress(progress);
        // A message takes several turns of the event loop to be read and answered, and a timer leaves room for them all.
        await setTimeout();
        if (isStale()) return;
        deadline = performance.now() + slice;
      }
      const report = service.check();
      if (await service.recover()) return this.rescan();
      this.listener.onReport((this.lastReport = report));
    } catch (error) {
      this.listener.onFault(error);
    }
    if (isStale()) return;
    this.isSettled = true;
    this.wake();
  }
}
