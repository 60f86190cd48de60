// A baseline lets an old project adopt the check: what it records no longer fails a run.
import { relativePath, resolvePath } from "../base/paths";
import { isSettingsFile } from "../base/platform";
import { isUnknown } from "../base/unknown";
import { baselineText, joinBaselines, parseBaseline, sourceNames } from "../engine";
import type { Baseline, BaselineFolders, ParsedBaseline, Recording } from "../engine";
import { diskFileSystem } from "../platform/disk";
import { realPath } from "../platform/entries";
import { causeOf } from "../platform/errors";
import { writeFiles } from "../platform/write";
import { describeLocation } from "../render/location";
import { counted } from "../render/words";
import { note } from "./output";
import type { Invocation } from "./session";

export interface BaselineFile {
  /** As messages give it. */
  readonly name: string;
  readonly path: string;
  readonly folders: BaselineFolders;
}

/** The one that a flag names, or else those that the configs do. */
function filesOf(given: string | undefined, { base, workspace, configs }: Invocation): BaselineFile[] {
  if (given !== undefined) {
    return [{ name: given, path: realPath(resolvePath(base, given)), folders: { workspace, current: base } }];
  }
  return configs
    .flatMap(({ baseline }) => baseline ?? [])
    .map(({ path, base: folder }) => ({
      name: relativePath(base, path),
      path,
      folders: { workspace: folder, current: folder },
    }));
}

/** Undefined if there is no file, or nothing in it. `remedy` ends the message of any failure. */
function read({ name, path, folders }: BaselineFile, base: string, remedy: string): ParsedBaseline | undefined {
  const text = diskFileSystem.read(path);
  if (text === undefined || text === "") return undefined;
  const baseline = isUnknown(text) ? text : parseBaseline({ path, text }, folders);
  if (!isUnknown(baseline)) return baseline;
  const where = baseline.place ? describeLocation(baseline.place, base) : name;
  throw new Error(`${where}: ${baseline.reason.replace(/\.$/, "")}. ${remedy}`);
}

/** With `false`, it is empty. */
export function readBaseline(given: string | false | undefined, invocation: Invocation): Baseline {
  const remedy = "Make one with `check --write-baseline`";
  const baselines = (given === false ? [] : filesOf(given, invocation)).map((file) => {
    const baseline = read(file, invocation.base, remedy);
    if (!baseline) throw new Error(`${file.name}: no such baseline file, or it is empty. ${remedy}`);
    if (baseline.isOutdated) {
      note(
        `${file.name} has entries of version 1, which excuse any fault in their place. Write it again with --write-baseline.`,
      );
    }
    return baseline;
  });
  return joinBaselines(baselines);
}

/** The file for `--write-baseline`, with what it holds now. Only a baseline is ever replaced. */
export function baselineToWrite(given: string | true, invocation: Invocation): [BaselineFile, Baseline] {
  const [file, another] = filesOf(given === true ? undefined : given, invocation);
  if (!file || another) throw new Error("--write-baseline needs a FILE, unless one config names it under `baseline`");
  const old = read(file, invocation.base, "It was left as it is: choose another FILE, or delete it first");
  if (!old && (sourceNames.isSource(file.path) || isSettingsFile(file.path))) {
    throw new Error(`${file.name}: a baseline of that name would be read as part of the project. Choose another FILE`);
  }
  return [file, old ?? joinBaselines([])];
}

export function writeBaseline({ name, path, folders }: BaselineFile, recording: Recording): void {
  const { baseline, findings, kernels, kept } = recording;
  try {
    writeFiles([{ path, text: baselineText(baseline, path, folders) }]);
  } catch (error) {
    throw new Error(`${name}: cannot write the baseline: ${causeOf(error)}`, { cause: error });
  }
  const recorded = counted(findings, "finding") + (kernels > 0 ? ` and ${counted(kernels, "unchecked kernel")}` : "");
  note(`Recorded ${recorded} in ${name}${kept > 0 ? `, and kept ${kept} that this run did not look for` : ""}.`);
}
