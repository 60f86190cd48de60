// Reads a JSON compilation database. Whatever of it cannot be used is a gap: without its flags a layout may be wrong.
import { distinctBy, remember } from "../base/collections";
import type { Gap } from "../base/gap";
import { folderOf, nameOf, resolvePath } from "../base/paths";
import { compileCommandsName } from "../base/platform";
import type { SourceFile } from "../base/source";
import { isUnknown, type Unknown } from "../base/unknown";
import type { Build } from "../model/settings";
import { readJson } from "./checked-json";
import { buildOf, wordsOf } from "./compile-options";
import { findRelocation, relocated } from "./relocation";

export interface DatabaseWorkspace {
  readonly listed: readonly string[];
  content(path: string): SourceFile | Unknown | undefined;
  /** A path's one name, whatever links it leads through. */
  nameOf(path: string): string;
}

export interface CompileCommands {
  /** By source file. One that is compiled twice takes its first entry. */
  readonly builds: ReadonlyMap<string, Build>;
  readonly gaps: readonly Gap[];
}

interface Entry {
  readonly file: string;
  readonly directory: string;
  readonly command: string | readonly string[];
}

function entryOf(value: unknown, base: string): Entry | undefined {
  const { directory, file, command, arguments: words } = Object(value) as Partial<Record<string, unknown>>;
  if (typeof file !== "string") return undefined;
  const folder = resolvePath(base, typeof directory === "string" ? directory : ".");
  const where = { file: resolvePath(folder, file), directory: folder };
  if (Array.isArray(words)) return { ...where, command: words.filter((word) => typeof word === "string") };
  return typeof command === "string" ? { ...where, command } : undefined;
}

function gapIn(source: SourceFile, problem: string, start: number = 0): Gap {
  const reason = `\`${compileCommandsName}\` ${problem}`;
  const remedy = "Generate it again, or delete it.";
  return { cause: "unread-input", reason, remedy, place: { source, start, end: start } };
}

/** Databases are large, so the slower reader, which knows places, is asked only when the fast one has failed. */
function valuesIn(source: SourceFile): unknown[] | Gap {
  let value: unknown;
  try {
    value = JSON.parse(source.text);
  } catch {
    const json = readJson(source.text, "It");
    if (json.syntaxMistake)
      return gapIn(source, "is not valid JSON, so none of its flags apply", json.syntaxMistake.start);
    value = json.value;
  }
  return Array.isArray(value) ? value : gapIn(source, "is not a list of commands");
}

/** How the entries' paths lead to today's files: as they are, through a link, or after a move. Undefined if none does. */
function locatorFor(
  entries: readonly Entry[],
  database: string,
  workspace: DatabaseWorkspace,
): ((path: string) => string) | undefined {
  const listed = new Set(workspace.listed);
  const names = new Map<string, string>();
  const named = (path: string): string => remember(names, path, () => workspace.nameOf(path));
  if (entries.some(({ file }) => listed.has(named(file)))) return named;
  const relocation = findRelocation([...new Set(entries.map(({ file }) => file))], workspace.listed, database);
  return relocation && ((path): string => named(relocated(path, relocation)));
}

export function parseCompileCommands(source: SourceFile, workspace: DatabaseWorkspace): CompileCommands {
  const builds = new Map<string, Build>();
  const values = valuesIn(source);
  if (!Array.isArray(values)) return { builds, gaps: [values] };

  const gaps: Gap[] = [];
  const parsed = values.map((value) => entryOf(value, folderOf(source.path)));
  const firstDamaged = parsed.indexOf(undefined);
  if (firstDamaged >= 0) {
    const { start } = readJson(source.text, "It").rangeOf([firstDamaged]);
    gaps.push(gapIn(source, "has an entry without a `file` or a `command`", start));
  }
  const entries = parsed.filter((entry) => entry !== undefined);
  const locate = locatorFor(entries, source.path, workspace);
  if (!locate) {
    const example = entries[0] ? `, such as its \`${entries[0].file}\`` : "";
    const fitsNone = gapIn(source, `names no file of the workspace${example}, so none of its flags apply`);
    return { builds, gaps: gaps.length > 0 ? gaps : [fitsNone] };
  }

  for (const { file, directory, command } of entries) {
    const path = locate(file);
    if (builds.has(path)) continue;
    const expanded = (words: readonly string[], outer: readonly string[]): string[] =>
      words.flatMap((word) => {
        // Those that CMake writes for C++ modules hold no macros, and do not exist before a build.
        if (!word.startsWith("@") || word.endsWith(".modmap") || outer.includes(word)) return word;
        const responseFile = locate(resolvePath(directory, word.slice(1)));
        const content = workspace.content(responseFile);
        if (content && !isUnknown(content)) return expanded(wordsOf(content.text, directory), [...outer, word]);
        gaps.push(gapIn(source, `takes flags from \`${nameOf(responseFile)}\`, which cannot be read`));
        return [];
      });
    const words = expanded(typeof command === "string" ? wordsOf(command, directory) : command, []);
    const exists = (name: string): boolean => workspace.content(name) !== undefined;
    builds.set(path, buildOf(words, { directory, locate, exists }));
  }
  return { builds, gaps: distinctBy(gaps, ({ reason }) => reason) };
}
