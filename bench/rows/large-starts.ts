// A server that starts in a large checkout, with a fault in the open file.
import { join } from "node:path";
import { mismatches, placeOf, wrongCalls } from "../checkouts";
import { timedCheck } from "../command";
import { Editor, ourServer } from "../editor";
import { type Figure, median } from "../figures";
import { type Options, withCache } from "../row";

const large = ["bullet3", "hashcat"] as const;

function session<Result>(
  options: Options,
  name: (typeof large)[number],
  use: (editor: Editor) => Promise<Result>,
): Promise<Result> {
  const { folder, path } = placeOf(options, name, "kernel");
  return Editor.session(ourServer(options), folder, path, use, mismatches[name]);
}

function isMismatchShown(editor: Editor): boolean {
  return editor.shownInDocument().some(({ code }) => code === "layout-mismatch" || code === "field-mismatch");
}

function isWrongCallShown(editor: Editor): boolean {
  return editor.shownInDocument().some(({ code }) => code === "kernel-arg");
}

export async function* firstSquiggle(options: Options): AsyncIterable<Figure> {
  for (const name of large) {
    const { folder } = placeOf(options, name, "kernel");
    const call = wrongCalls[name];
    const [onTwin, onCall, checks]: [number[], number[], number[]] = [[], [], []];
    const untilWrongCall = (editor: Editor): Promise<number> => editor.timeUntil(() => isWrongCallShown(editor));
    while (checks.length < Math.min(3, options.runs)) {
      onTwin.push(await session(options, name, (editor) => editor.timeUntil(() => isMismatchShown(editor))));
      onCall.push(await Editor.session(ourServer(options), folder, join(folder, call.file), untilWrongCall, call));
      checks.push(timedCheck(options, folder).elapsed);
    }
    const row = { unit: "ms", peer: { name: "`check`", value: median(checks) }, atMost: 0.3 } as const;
    yield { work: `${name}: start to first squiggle on a twin`, ours: median(onTwin), ...row };
    yield { work: `${name}: start to first squiggle on a call`, ours: median(onCall), ...row };
  }
}

export async function* restart(options: Options): AsyncIterable<Figure> {
  for (const name of large) {
    const cached = withCache(options);
    const cold = await session(cached, name, async (editor) => {
      await editor.scanned();
      const time = editor.elapsed();
      await editor.shutDown();
      return { time, shown: editor.shownCount(), memory: editor.peakMemory() };
    });
    const ours = await session(cached, name, (editor) =>
      editor.timeUntil(() => isMismatchShown(editor) && editor.shownCount() === cold.shown),
    );
    const peer = { name: "first start", value: cold.time };
    yield { work: `${name}: restart to all squiggles`, unit: "ms", ours, peer, atMost: 0.15 };
    yield { work: `${name}: server's memory, with writing the cache`, unit: "MB", ours: cold.memory, atMost: 400 };
  }
}
