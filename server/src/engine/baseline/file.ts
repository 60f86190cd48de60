// Reads and writes baseline files. In memory an entry's `file` is absolute, whatever version it came from.
import { folderOf, isWithin, relativePath, resolvePath } from "../../base/paths";
import type { Place, SourceFile } from "../../base/source";
import { unknown, type Unknown } from "../../base/unknown";
import { readJson } from "../../builds/checked-json";
import type { Entry } from "./entry";
import { baselineSchema } from "./schema";

const formatVersion = 2;

/** In the order that they are written. */
const storedKeys: readonly (keyof Entry)[] = [
  "rule",
  "file",
  "struct",
  "field",
  "code",
  "kernel",
  "severity",
  "hosts",
  "members",
  "terms",
  "parameters",
];

export interface StoredEntry extends Entry {
  readonly place: Place;
}

export interface Baseline<Item extends Entry = StoredEntry> {
  readonly findings: readonly Item[];
  /** What `--strict` lets pass. */
  readonly notChecked: readonly Item[];
}

export interface ParsedBaseline extends Baseline {
  /** Whether it is of version 1, or has entries that were kept from such a file. */
  readonly isOutdated: boolean;
}

export interface BaselineFolders {
  readonly workspace: string;
  /** Where the command runs. Version 1 has its paths start there. */
  readonly current: string;
}

/** Paths start at the file's own folder, so it serves from any other. One that is kept elsewhere starts at the workspace. */
function baseOf(path: string, { workspace }: BaselineFolders): string {
  return isWithin(workspace, path) ? folderOf(path) : workspace;
}

/** For a baseline that is damaged, the Unknown has the place of the mistake, and a whole sentence as its reason. */
export function parseBaseline(source: SourceFile, folders: BaselineFolders): ParsedBaseline | Unknown {
  const json = readJson(source.text, "The baseline");
  const { version } = Object(json.value) as { version?: unknown };
  if (typeof version === "number" && version > formatVersion) {
    return unknown(`this baseline has format version ${version}, and only those up to ${formatVersion} can be read`);
  }
  // The text is searched, so that one which a merge or a full disk has damaged is still told from any other file.
  if (typeof version !== "number" && !/"version"\s*:\s*[12]\b(?!\.)/.test(source.text))
    return unknown("not a baseline file");
  const schema = baselineSchema();
  const mistake = json.syntaxMistake ?? json.mistakesAgainst(schema)[0];
  if (mistake) return unknown(mistake.message, { source, start: mistake.start, end: mistake.end });

  const stored = schema.parse(json.value);
  const base = stored.version === 1 ? folders.current : baseOf(source.path, folders);
  const entriesOf = (list: keyof Baseline): StoredEntry[] =>
    stored[list].map((entry, index) => ({
      ...entry,
      file: resolvePath(base, entry.file),
      place: { source, ...json.rangeOf([list, index]) },
    }));
  const [findings, notChecked] = [entriesOf("findings"), entriesOf("notChecked")];
  const isOutdated = stored.version === 1 || findings.some(({ severity }) => severity === undefined);
  return { findings, notChecked, isOutdated };
}

export function joinBaselines(baselines: readonly Baseline[]): Baseline {
  return {
    findings: baselines.flatMap(({ findings }) => findings),
    notChecked: baselines.flatMap(({ notChecked }) => notChecked),
  };
}

/** One entry to a line, sorted without regard to line numbers, so that diffs and merges stay small. */
export function baselineText(baseline: Baseline<Entry>, path: string, folders: BaselineFolders): string {
  const base = baseOf(path, folders);
  const lineOf = (entry: Entry): string =>
    JSON.stringify({ ...entry, file: relativePath(base, entry.file) }, [...storedKeys]);
  const listOf = (entries: readonly Entry[]): string =>
    entries.length === 0 ? "[]" : `[\n    ${entries.map(lineOf).sort().join(",\n    ")}\n  ]`;
  const { findings, notChecked } = baseline;
  return `{\n  "version": ${formatVersion},\n  "findings": ${listOf(findings)},\n  "notChecked": ${listOf(notChecked)}\n}\n`;
}
