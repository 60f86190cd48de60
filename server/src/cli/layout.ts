// `opencl-layout layout`: the offsets and sizes of one file's structs.
import { namesOf, type RecordType } from "../model/types";
import type { StructView } from "../model/view";
import { layoutsJson } from "../render/json";
import { renderSvg } from "../render/svg";
import { structLines } from "../render/terminal-table";
import { someOf } from "../render/words";
import { kindAt } from "../platform/entries";
import { resolvePath } from "../base/paths";
import { exitCodes, type ExitCode, type LayoutOptions } from "./options";
import { note, outputColors, print, printJson } from "./output";
import { currentFolder, invocationOf, openSession, readNamedFile } from "./session";

function listNames(views: readonly StructView[]): string {
  return someOf(views.map(({ record }) => record.name).filter((name) => name !== ""));
}

/** The qualified name wins, then the plain one, then that of a template. */
function viewsNamed(views: readonly StructView[], wanted: string): StructView[] {
  const spellings: ((record: RecordType, name: string) => string)[] = [
    (record, name) => record.within + name,
    (_, name) => name,
    (_, name) => name.replace(/<.*/, ""),
  ];
  const matches = spellings.map((spell) =>
    views.filter(({ record }) => namesOf(record).some((name) => spell(record, name) === wanted)),
  );
  return matches.find((found) => found.length > 0) ?? [];
}

export async function runLayout(file: string, options: LayoutOptions): Promise<ExitCode> {
  const path = resolvePath(currentFolder(), file);
  if (kindAt(path) === "folder") throw new Error(`${file}: \`layout\` takes a file, not a folder`);
  readNamedFile(file, "source");
  const { service, base } = await openSession(invocationOf([file], options));

  const all = service.structsIn(service.source(path)?.path ?? path, options.target);
  const views = options.struct === undefined ? all : viewsNamed(all, options.struct);
  const onTarget = options.target === undefined ? "" : ` for ${options.target}`;
  if (options.struct !== undefined && views.length === 0) {
    const others = all.length === 0 ? "" : `. It has ${listNames(all)}`;
    throw new Error(`${file} has no struct \`${options.struct}\`${onTarget}${others}`);
  }

  if (options.format === "json") {
    printJson(layoutsJson(views, base));
  } else if (options.format === "svg") {
    const [view] = views;
    if (!view) throw new Error(`${file} has no struct to draw${onTarget}`);
    if (options.struct === undefined && views.length > 1) note(`Drew the first of ${listNames(views)}. See --struct.`);
    print([renderSvg(view)]);
  } else {
    const style = { base, colors: outputColors() };
    if (views.length === 0) note(`${file} has no struct${onTarget}.`);
    print(views.flatMap((view) => ["", ...structLines(view, style)]).slice(1));
  }
  return exitCodes.clean;
}
