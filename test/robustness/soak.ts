// `npm run soak`: 10,000 edits to one service. It fails unless the heap and the parser's memory stay level.
import fc from "fast-check";
import { setImmediate } from "node:timers/promises";
import "../support/setup";
import { openWorkspace, pathOf } from "../support/workspace";
import { mutated, mutation, reworded, rewordings, seed } from "./edits";
import { sample } from "./sample";

const edits = 10_000;
const allowedGrowth = 3;
const padding = "\n".repeat(4000);

async function megabytes() {
  await setImmediate();
  gc!();
  const { heapUsed, external, rss } = process.memoryUsage();
  return { heap: heapUsed / 2 ** 20, external: external / 2 ** 20, resident: rss / 2 ** 20 };
}

async function soak() {
  const { service, write } = await openWorkspace(sample);
  const names = Object.keys(sample);
  const readings = [];
  for (const [index, change] of fc.sample(mutation, { seed, numRuns: edits }).entries()) {
    const rewording = rewordings[index % rewordings.length]!;
    const name = index % 3 === 0 ? names[index % names.length]! : rewording.name;
    const text = index % 3 === 0 ? mutated(sample[name]!, change) : reworded(sample[name]!, rewording);
    // No two edits have the same names, so a cache that never forgets would grow. One that keeps old texts grows fast.
    await service.setOpenText(
      pathOf(name),
      text.replaceAll(/\b(Ray|mass|rays)\b/g, `$1_after_edit_${index}`) + padding,
    );
    if (index % 50 === 0) await write(`new/${index}.cl`, sample["kernels/step.cl"]);
    if (index % 50 === 25) await write(`new/${index - 25}.cl`, undefined);
    const { findings } = service.check();
    service.layoutAt(pathOf(name), text.indexOf("struct"));
    if (index % 100 === 0 && findings.length > 0) service.fixesFor(findings[(index / 100) % findings.length]!);
    if (index % 2 === 0) await service.setOpenText(pathOf(name), undefined);
    // As between an editor's messages: weak references are cleared only once the event loop has turned.
    await setImmediate();
    if ((index + 1) % 1000 > 0) continue;
    const reading = await megabytes();
    readings.push(reading.heap + reading.external);
    const figures = Object.entries(reading).map(([kind, size]) => `${kind} ${size.toFixed(1)} MB`);
    console.log(`${index + 1} edits: ${figures.join(", ")}`);
  }
  // Bounded caches fill and empty, so peaks are compared.
  const half = readings.length / 2;
  const growth = Math.max(...readings.slice(half)) - Math.max(...readings.slice(0, half));
  console.log(`The second half's peak exceeds the first's by ${growth.toFixed(1)} MB`);
  if (growth > allowedGrowth) process.exitCode = 1;
}

void soak();
