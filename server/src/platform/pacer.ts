// Keeps the server responsive while a folder is listed.
import { setImmediate as nextTurn } from "node:timers/promises";

const sliceMilliseconds = 2;

/** Cuts long synchronous work into slices: `if (pacer.isDue()) await pacer.pause()`. */
export class Pacer {
  private sliceStart: number = performance.now();

  isDue(): boolean {
    return performance.now() - this.sliceStart >= sliceMilliseconds;
  }

  /** Lets requests and timers in. */
  async pause(): Promise<void> {
    await nextTurn();
    this.sliceStart = performance.now();
  }
}
