// `opencl-layout layout`: the offsets and sizes of one file's structs.
import { viewsNamed } from "../engine";
import type { StructView } from "../model/view";
import { layoutsJson } from "../render/json";
import { renderSvg } from "../render/svg";
import { structLines } from "../render/terminal-table";
import { someOf } from "../render/words";
import { kindAt } from "../platform/entries";
import { resolvePath } from "../base/paths";
import { exitCodes, type ExitCode, type LayoutOptions, type StructChoice } from "./options";
import { note, outputColors, print, printJson } from "./output";
import { currentFolder, invocationOf, openSession, readNamedFile } from "./session";

function listNames(views: readonly StructView[]): string {
  return someOf(views.map(({ record }) => record.name).filter((name) => name !== ""));
}

function onTarget({ target }: StructChoice): string {
  return target === undefined ? "" : ` for ${target}`;
}

/** The chosen structs of a file that was given to `taker`. It throws if there is none of the chosen name. */
export async function structsInFile(
  file: string,
  taker: string,
  options: StructChoice,
): Promise<{ views: StructView[]; base: string }> {
  const path = resolvePath(currentFolder(), file);
  if (kindAt(path) === "folder") throw new Error(`${file}: ${taker} takes a file, not a folder`);
  readNamedFile(file, "source");
  const { service, base } = await openSession(invocationOf([file], options));

  const all = service.structsIn(service.source(path)?.path ?? path, options.target);
  const views = options.struct === undefined ? all : viewsNamed(all, options.struct);
  if (options.struct !== undefined && views.length === 0) {
    const others = all.length === 0 ? "" : `. It has ${listNames(all)}`;
    throw new Error(`${file} has no struct \`${options.struct}\`${onTarget(options)}${others}`);
  }
  return { views, base };
}

export async function runLayout(file: string, options: LayoutOptions): Promise<ExitCode> {
  const { views, base } = await structsInFile(file, "`layout`", options);
  if (options.format === "json") {
    await printJson(layoutsJson(views, base));
  } else if (options.format === "svg") {
    const [view] = views;
    if (!view) throw new Error(`${file} has no struct to draw${onTarget(options)}`);
    if (options.struct === undefined && views.length > 1) note(`Drew the first of ${listNames(views)}. See --struct.`);
    print([renderSvg(view)]);
  } else {
    const style = { base, colors: outputColors() };
    if (views.length === 0) note(`${file} has no struct${onTarget(options)}.`);
    print(views.flatMap((view) => ["", ...structLines(view, style)]).slice(1));
  }
  return exitCodes.clean;
}
