// Finds the functions and initialisers that use a name. The index gives the files and the macros that lead to it, the
// text rules out most functions in them, and the tokens of the rest decide.
import { anchorKey } from "../../../base/anchors";
import { limitGap, type Limit } from "../../../base/budget";
import { addTo, distinctBy, setOf } from "../../../base/collections";
import type { Gap } from "../../../base/gap";
import { programLimits } from "../../../base/limits/program";
import { namesOtherApi } from "../../../base/name-words";
import { stemOf } from "../../../base/paths";
import { span, type Place, type SourceFile } from "../../../base/source";
import type { Search } from "../../../model/program";
import type { RecordType } from "../../../model/types";
import { isWordPart } from "../../parsing/scanner";
import { findFunction } from "../functions";
import type { Token } from "../preprocess/token";
import type { FunctionDeclaration, VariableDeclaration } from "../unit";
import { callableOf, initializerOf, type CCallable } from "./callables";
import { firstDeclarationOf, homeOf, isSpecialisation, keyOf } from "./signatures";
import { isTableOfData } from "./globals";
import { specialisedBy } from "./instances";
import type { ProgramUnits, UnitCode } from "./units";
import { usesIn, type Uses } from "./uses";

/** A function's definition, or a global's. */
export type Item = FunctionDeclaration | VariableDeclaration;

/** One item that has one of the names. */
export interface Mention {
  readonly code: UnitCode;
  readonly item: Item;
  readonly uses: Uses;
  /** The class of a method. */
  readonly record?: RecordType;
}

export interface Quest {
  readonly names: readonly string[];
  /** A whole string counts as well. */
  readonly inStrings?: boolean;
  /** Only the files that are compiled together with one of these count. */
  readonly seeing?: readonly string[];
  /** Which of the units that read a file count. */
  isReader?(code: UnitCode, path: string): boolean;
  /** Leave out the files of a project's other GPU backends. */
  readonly skipsOtherApis?: boolean;
  /** With more files to read, the search is not begun. */
  readonly fileLimit?: Limit;
  accepts(mention: Mention): boolean;
  /** The search ends when it has found so many. */
  readonly enough?: number;
}

export interface Found extends Search {
  readonly callables: readonly CCallable[];
}

const unreadPart: Gap = { cause: "unread-input", reason: "the rest of the workspace is yet to be read" };

function extentOf(item: Item): Place {
  if (item.kind === "function") return span(item.head.place, (item.body ?? item.head).place);
  const last = item.initializer?.at(-1);
  return span(item.typePlace, last?.deferred?.place ?? last ?? item.place);
}

function itemsIn(code: UnitCode, path: string): readonly Item[] {
  return code.kept(`items ${path}`, () =>
    code.unit.parts.flatMap(({ functions, variables }) =>
      [...functions, ...variables].filter(
        (item) => item.place.source.path === path && !(item.kind === "variable" && item.isExtern && !item.initializer),
      ),
    ),
  );
}

/** Of a function, all but its own name. */
function tokensOf({ unit }: UnitCode, item: Item): readonly Token[] {
  if (item.kind === "variable") return isTableOfData(item) ? [] : unit.expand(item.initializer ?? []);
  const head = unit.tokensOf(item.head);
  const nameIndex = findFunction(head, { isCpp: unit.language !== "c", isDevice: false })?.nameIndex ?? 0;
  const start = head.findIndex(({ text }, index) => index > nameIndex && text === "(");
  return [...head.slice(start < 0 ? nameIndex + 1 : start), ...(item.body ? unit.tokensOf(item.body) : [])];
}

/** It is kept, so that a later search need not open the unit again. */
export function mentionOf(code: UnitCode, item: Item): Mention {
  const key = item.kind === "function" ? keyOf(item) : `${anchorKey(item.place)} ${item.name}`;
  return code.kept(`uses ${key}`, () => {
    const record = item.kind === "function" ? homeOf(code, item).record : item.scope.record;
    return { code, item, record, uses: usesIn(tokensOf(code, item), code.unit.language) };
  });
}

function offsetsOf(name: string, { text }: SourceFile): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
    if (!isWordPart(text.charCodeAt(at - 1)) && !isWordPart(text.charCodeAt(at + name.length))) offsets.push(at);
  }
  return offsets;
}

function callableOfItem(code: UnitCode, item: Item): CCallable {
  if (item.kind === "variable") return initializerOf(code, item);
  return code.cell(`defined ${keyOf(item)}`, () => {
    const instance = (isSpecialisation(item) && specialisedBy(code, item)) || firstDeclarationOf(code, item);
    return { ...callableOf(code, instance), place: item.place };
  });
}

/** For each file, those of the names that it has, and of the macros that lead to them. */
function namesByFile(
  { workspace, remaindersOf }: ProgramUnits,
  { names, inStrings }: Quest,
): Map<string, string[]> | Gap {
  const byFile = new Map<string, string[]>();
  const all = new Set(names);
  for (const name of inStrings ? names : []) {
    for (const path of workspace.filesWithString(name)) {
      addTo(byFile, path, name);
      const offsets = offsetsOf(name, workspace.source(path) ?? { path, text: "" });
      const macros = workspace.units.directivesOf(path).macros;
      for (const macro of macros) if (offsets.some((at) => macro.start <= at && at < macro.end)) all.add(macro.name);
    }
  }
  for (const name of all) {
    if (all.size > names.length + programLimits.searchedMacros.most) return limitGap(programLimits.searchedMacros);
    for (const macro of workspace.units.macrosWithIdentifier(name)) all.add(macro);
    for (const path of workspace.filesWithIdentifier(name)) addTo(byFile, path, name);
  }
  // The macro that pastes is somewhere in the unit, so the tokens will tell whether it is used on this word.
  for (const part of names.flatMap(remaindersOf)) {
    for (const path of workspace.filesWithIdentifier(part)) addTo(byFile, path, part);
  }
  return byFile;
}

export function search(units: ProgramUnits, quest: Quest): Found {
  const byFile = namesByFile(units, quest);
  if ("reason" in byFile) return { callables: [], gap: byFile };
  const { seeing: homes, fileLimit = programLimits.searchedFiles } = quest;
  const isSkipped = (path: string): boolean =>
    quest.skipsOtherApis === true && namesOtherApi(stemOf(path)) && !units.workspace.speaksOfOpenCl(path);
  const paths = [...byFile.keys()].filter((path) => !isSkipped(path) && (!homes || maySee(units, path, homes))).sort();
  if (paths.length > fileLimit.most) return { callables: [], gap: limitGap(fileLimit) };
  // The users of a wrapper are sought wherever they are. Any other search is not worth reading much far code for.
  const far =
    fileLimit === programLimits.searchedFiles ? [] : paths.filter((path) => units.workspace.units.isPutOff(path));
  if (far.length > programLimits.farFiles.most) return { callables: [], gap: limitGap(programLimits.farFiles) };
  const callables: CCallable[] = [];
  const unread = quest.names.flatMap((name) => units.workspace.unreadFilesWith?.(name) ?? []);
  const counts = (path: string): boolean => homes?.some((home) => units.workspace.units.mayInclude(path, home)) ?? true;
  let gap = unread.some(counts) ? unreadPart : undefined;
  for (const path of paths) {
    const [source, names = []] = [units.workspace.source(path), byFile.get(path)];
    if (!source) continue;
    const readers = (homes ? readersSeeing(units, path, homes) : units.homesOf(path)).filter(
      (code) => quest.isReader?.(code, path) ?? true,
    );
    units.workspace.memo.allowInterruption();
    const offsets = names.flatMap((name) => offsetsOf(name, source));
    for (const code of readers) {
      for (const item of itemsIn(code, path)) {
        const { start, end } = extentOf(item);
        if (!offsets.some((at) => start <= at && at < end)) continue;
        if (!quest.accepts(mentionOf(code, item))) continue;
        callables.push(callableOfItem(code, item));
        if (callables.length === quest.enough) return { callables };
      }
      const problem = code.summary?.problem;
      if (problem) gap ??= { cause: "limit", reason: problem.reason, place: problem.place };
    }
  }
  return { callables: distinctBy(callables, ({ id }) => id), gap };
}

export function union(searches: readonly Found[]): Found {
  const callables = distinctBy(
    searches.flatMap((one) => one.callables),
    ({ id }) => id,
  );
  return { callables, gap: searches.find(({ gap }) => gap)?.gap };
}

/** Whether a file may be compiled together with one of the others. No unit is read to tell. */
function maySee({ workspace: { units } }: ProgramUnits, path: string, homes: readonly string[]): boolean {
  return homes.some((home) => {
    if (home === path || units.mayInclude(path, home)) return true;
    if (units.isPutOff(path)) return false;
    const readers = setOf(units.rootsReading(home));
    return units.rootsReading(path).some((root) => readers.has(root));
  });
}

/** The units in which a file is compiled together with one of the others. */
export function readersSeeing(units: ProgramUnits, path: string, homes: readonly string[]): readonly UnitCode[] {
  if (!maySee(units, path, homes)) return [];
  const own = units.homesOf(path).filter((code) => homes.some((home) => code.reads(home)));
  const other = own.length === 0 ? units.readingBoth(path, homes) : undefined;
  return other ? [other] : own;
}
