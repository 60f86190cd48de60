// Keeps the service up to date, and its scan going, without making a request or a keystroke wait.
import { setImmediate, setTimeout } from "node:timers/promises";
import type { Finding } from "../model/finding";
import type { Report } from "../model/report";
import type { Progress, Service } from "../engine";
import { heapPacer } from "../platform/heap-growth";

export interface AnalysisListener {
  onProgress(progress: Progress): void;
  /** Called often in the midst of long work on the current text, while no event is delivered. It may ask the service. */
  onLongWork(service: Service): void;
  /** Some of what the first report will hold. */
  onEarlyFindings(findings: readonly Finding[]): void;
  /** What the next report will most likely hold. */
  onDraft(findings: readonly Finding[]): void;
  onReport(report: Report): void;
  onFault(error: unknown): void;
}

/** How long the scan may run before it lets messages in, in milliseconds. Edits and hovers do not wait for that. */
const slice = 50;
/** A scan that ends sooner, in milliseconds, is not worth a spinner or early findings. */
const patience = 400;
/** After a draft, the scan waits so many milliseconds for the next keystroke. */
const typingPause = 300;
/** A workspace counts as large if it has more files, or if it is still being listed after this many pauses of a millisecond. */
const large = { files: 100, pauses: 40 } as const;
/** A server stays for hours, so it takes less than a `check` does. */
const heapMegabytes = 200;

/** There is no debounce: changes that arrive together share one scan, and a change drops the scan before it. */
export class Analysis {
  /** The latest report, which may be for older text. */
  lastReport: Report | undefined;
  private updates: Promise<unknown> = Promise.resolve();
  private revision: number = 0;
  private holds: number = 0;
  private unsettledSince: number | undefined = performance.now();
  private isLarge: boolean = false;
  private readonly paceHeap: () => void = heapPacer(heapMegabytes);
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly service: Promise<Service>,
    private readonly listener: AnalysisListener,
    /** Whether an edit is waiting to be read. */
    readonly isOvertaken: () => boolean = () => false,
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

  /** As `settled`, but the first scan of a large workspace is not waited for. */
  settledIfSoon(): Promise<Service> {
    return this.until(() => this.isSettled || (this.isLarge && !this.lastReport));
  }

  /** Keeps the scan's work for the next start, if it has ended. An edit does not wait for that. */
  async save(): Promise<void> {
    try {
      const service = await this.current();
      if (this.isSettled)
        service.unlessInterrupted(
          () => service.save(),
          () => this.checkpoint(service),
        );
    } catch (error) {
      this.listener.onFault(error);
    }
  }

  /** Tells whether to give the work up. An answer is worth a short wait, in which the scan may end and make it exact. */
  private checkpoint(service: Service): boolean {
    if (this.isOvertaken()) return true;
    this.paceHeap();
    const isLong = !this.lastReport || performance.now() - (this.unsettledSince ?? 0) > patience;
    if (this.isLarge && isLong) this.listener.onLongWork(service);
    return false;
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
    for (let pause = 0; pause < large.pauses && this.holds > 0; pause++) await setTimeout(1);
    if (this.holds > 0) this.markLarge();
  }

  private markLarge(): void {
    this.isLarge = true;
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
      const report = service.report();
      if (await service.recover()) return this.rescan();
      this.listener.onReport((this.lastReport = report));
    } catch (error) {
      this.listener.onFault(error);
    }
    if (isStale()) return;
    this.unsettledSince = undefined;
    this.wake();
  }

  /** Whether it came to the end. */
  private async runSteps(service: Service, isStale: () => boolean): Promise<boolean> {
    if (service.fileCount() > large.files) this.markLarge();
    let deadline = performance.now() + slice;
    let early: Progress["earlyFindings"];
    for (const progress of service.scan(() => this.checkpoint(service))) {
      if (progress.draft) {
        this.listener.onDraft(progress.draft);
        await setTimeout(typingPause);
        if (isStale()) return false;
      }
      if (!this.lastReport) early = progress.earlyFindings ?? early;
      const now = performance.now();
      if (now < deadline && !this.isOvertaken()) continue;
      if (now - (this.unsettledSince ?? now) > patience) {
        if (early) this.listener.onEarlyFindings(early());
        early = undefined;
        this.listener.onProgress(progress);
      }
      // A message takes several turns of the event loop to be read and answered, and a timer leaves room for them all.
      await setTimeout();
      if (isStale()) return false;
      deadline = performance.now() + slice;
    }
    return true;
  }
}
