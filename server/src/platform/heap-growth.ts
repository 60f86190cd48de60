// How far V8's heap may grow past what is live before it is collected. Left alone it grows to four times that. Room to
// grow saves time, so a heap gets much of it while it is small, and less as it nears the size that it should stay under.
import { getHeapStatistics, setFlagsFromString } from "node:v8";

/** In percent. A heap that is far past its size has to be large, and the least would have it collected all the time. */
const growth = { least: 12, farPast: 40, most: 100 } as const;
const farPast = 1.6;
const callsPerLook = 200;

/** Gives a function for long work to call often. V8 reads the flag at the end of each full collection. */
export function heapPacer(megabytes: number): () => void {
  let [calls, percent] = [0, 0];
  return () => {
    if (calls++ % callsPerLook !== 0) return;
    const fullness = getHeapStatistics().used_heap_size / (megabytes * 2 ** 20);
    const room = Math.round(100 / fullness) - 100;
    const fitting = fullness > farPast ? growth.farPast : Math.min(growth.most, Math.max(growth.least, room));
    if (fitting !== percent) setFlagsFromString(`--heap-growing-percent=${(percent = fitting)}`);
  };
}
