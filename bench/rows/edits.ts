import { basename } from "node:path";
import { placeOf, type Spellings } from "../checkouts";
import { Editor, ourServer, type Server } from "../editor";
import { type Figure, median } from "../figures";
import { earlierBuild, type Options } from "../row";

/** Between its spellings, both servers' diagnostics must differ. */
interface Edit extends Spellings {
  readonly subject: string;
  readonly folder: string;
  readonly path: string;
  readonly peer: Server;
}

const edits = 21;
/** Between diagnostics and the next edit, in milliseconds: the pace of typing. */
const pause = 100;

export async function compareEdits(options: Options, edit: Edit): Promise<Figure> {
  const time = (server: Server): Promise<number> =>
    Editor.session(server, edit.folder, edit.path, async (editor) =>
      median(await editor.timeEdits(edit.original, edit.changed, edits, pause)),
    );
  return {
    work: `Edit to fresh diagnostics, ${edit.subject}`,
    unit: "ms",
    ours: await time(ourServer(options)),
    peer: { name: "clangd", value: await time(edit.peer) },
    atMost: 0.5,
  };
}

interface HostEdit extends Spellings {
  readonly subject: string;
}

/** None need change a finding. */
const inWrappers: Readonly<Record<"bullet3" | "hashcat", readonly HostEdit[]>> = {
  bullet3: [
    { subject: "a comment", original: "//compare content", changed: "//compare the content" },
    { subject: "a binding call", original: "sizeof(cl_mem), &clBuffer", changed: "sizeof(clBuffer), &clBuffer" },
  ],
  hashcat: [
    { subject: "a comment", original: "See docs/credits.txt", changed: "See the credits" },
    {
      subject: "a binding call",
      original: "kernel, 0, sizeof (cl_mem), (void *) &buf",
      changed: "kernel, 0, sizeof (buf), (void *) &buf",
    },
  ],
};

export async function* editWrappers(options: Options): AsyncIterable<Figure> {
  for (const name of ["bullet3", "hashcat"] as const) {
    const { folder, path } = placeOf(options, name, "host");
    const time = (build: Options): Promise<number[]> =>
      Editor.session(ourServer(build), folder, path, async (editor) => {
        await editor.scanned();
        const medians: number[] = [];
        for (const { original, changed } of inWrappers[name]) {
          const times = await editor.timeEdits(original, changed, options.runs * 2, pause, false);
          // Every second edit brings back the text of the last scan, which is less work.
          medians.push(median(times.filter((_, edit) => edit % 2 === 0)));
        }
        return medians;
      });
    const earlier = await time(earlierBuild(options));
    for (const [index, ours] of (await time(options)).entries()) {
      const work = `Edit to fresh diagnostics, ${inWrappers[name][index]?.subject} in ${name}'s ${basename(path)}`;
      yield { work, unit: "ms", ours, peer: { name: "earlier build", value: earlier[index] ?? NaN }, atMost: 0.2 };
    }
  }
}
