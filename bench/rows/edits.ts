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

/** Each is in a function that binds arguments, and need not change a finding. */
const inWrappers: Readonly<Record<"bullet3" | "hashcat", Spellings>> = {
  bullet3: { original: "sizeof(cl_mem), &clBuffer", changed: "sizeof(clBuffer), &clBuffer" },
  hashcat: { original: "kernel, 0, sizeof (cl_mem), (void *) &buf", changed: "kernel, 0, sizeof (buf), (void *) &buf" },
};

export async function* editWrappers(options: Options): AsyncIterable<Figure> {
  for (const name of ["bullet3", "hashcat"] as const) {
    const { folder, path } = placeOf(options, name, "host");
    const { original, changed } = inWrappers[name];
    const time = (build: Options): Promise<number> =>
      Editor.session(ourServer(build), folder, path, async (editor) => {
        await editor.scanned();
        return median(await editor.timeEdits(original, changed, options.runs, pause, false));
      });
    const peer = { name: "earlier build", value: await time(earlierBuild(options)) };
    const work = `Edit to fresh diagnostics, ${basename(path)} in ${name}`;
    yield { work, unit: "ms", ours: await time(options), peer, atMost: 0.2 };
  }
}
