import { Editor, ourServer, type Server } from "../editor";
import { type Figure, median } from "../figures";
import type { Options } from "../row";

interface Edit {
  readonly subject: string;
  readonly folder: string;
  readonly path: string;
  readonly peer: Server;
  /** The two spellings, between which both servers' diagnostics must differ. */
  readonly original: string;
  readonly changed: string;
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
