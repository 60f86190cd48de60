// One kernel, open in a checkout of over a million lines.
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { placeOf } from "../checkouts";
import { clangd, Editor, ourServer } from "../editor";
import { type Figure, inTurns, median } from "../figures";
import { folderWith, type Options, type Row } from "../row";
import { compareEdits } from "./edits";
import { clangOnKernels, hashcatFlags } from "./kernels";

const members = { bullet3: "m_shapeType", hashcat: "digest_buf" } as const;

/** In milliseconds. */
const hoverPause = 100;
const hoversAtRest = 11;

/** The time of each hover after the first. */
async function hoverWhile(editor: Editor, member: string, goesOn: (done: number) => boolean): Promise<number[]> {
  const times: number[] = [];
  await editor.timeHover(member);
  do {
    await delay(hoverPause);
    times.push(await editor.timeHover(member));
  } while (goesOn(times.length));
  return times;
}

export function openIn(checkout: keyof typeof members): Row {
  return async function* (options) {
    const { folder, path } = placeOf(options, checkout, "kernel");
    const member = members[checkout];
    const empty = folderWith(options, { [basename(path)]: readFileSync(path, "utf8") });
    const inCheckout = <Result>(use: (editor: Editor) => Promise<Result>): Promise<Result> =>
      Editor.session(ourServer(options), folder, path, use);
    const alone: typeof inCheckout = (use) =>
      Editor.session(ourServer(options), empty, join(empty, basename(path)), use);
    const hovers = (work: string, ours: number[], others: number[]): Figure => ({
      work: `${checkout}: ${work}`,
      unit: "ms",
      ours: median(ours),
      peer: { name: "empty folder", value: median(others) },
      atMost: 2,
    });

    const firstHover = (editor: Editor): Promise<number> => editor.timeHover(member).then(() => editor.elapsed());
    const starts = await inTurns(
      options.runs,
      () => inCheckout(firstHover),
      () => alone(firstHover),
    );
    yield hovers("start to first hover", ...starts);

    const atRest = await alone((editor) => hoverWhile(editor, member, (done) => done < hoversAtRest));
    const scan = await inCheckout(async (editor) => {
      let isScanning = true;
      const [time, hoverTimes] = await Promise.all([
        editor.scanned().then(() => ((isScanning = false), editor.elapsed())),
        hoverWhile(editor, member, () => isScanning),
      ]);
      return { time, hoverTimes, memory: editor.peakMemory() };
    });
    yield hovers("later hovers during the scan", scan.hoverTimes, atRest);
    yield { work: `${checkout}: server's memory`, unit: "MB", ours: scan.memory, atMost: 400 };
    yield { work: `${checkout}: whole scan`, unit: "ms", ours: scan.time, peer: clangOnKernels(options), atMost: 0.1 };
  };
}

/** With the edit, the struct is shorter than the host's and lacks a member that the kernel uses. */
export async function* editKernel(options: Options): AsyncIterable<Figure> {
  const place = placeOf(options, "hashcat", "kernel");
  const peer = clangd(options, [...hashcatFlags, `-I${dirname(place.path)}`]);
  const edit = { subject: "kernel in hashcat", original: "u32 digest_buf[4]", changed: "u32 digest[3]" };
  yield await compareEdits(options, { ...place, peer, ...edit });
}
