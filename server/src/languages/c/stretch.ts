// A stretch is the part of a file between two includes. It is read once, with a trace of the macros and names that it
// looked at, and replayed in every other unit, of any target, in which those are the same.
import { declarationLimits } from "../../base/limits/declarations";
import { LimitError, requireWithin } from "../../base/limit-error";
import type { Place, SourceFile } from "../../base/source";
import { isLibraryNamespace } from "../../layout/library-types";
import type { Target } from "../../model/targets";
import { unknown, type Unknown } from "../../base/unknown";
import type { RecordType } from "../../model/types";
import { assumptionsKey } from "./preprocess/assumptions";
import { outsideConditionals, type Conditionals } from "./preprocess/conditionals";
import { noCost, requireAffordable, type Cost } from "./preprocess/cost";
import type { IncludeRequest } from "./preprocess/include-request";
import type { Found, Surroundings } from "./preprocess/includes";
import type { Trace } from "./preprocess/journal";
import type { Macro } from "./preprocess/macro";
import { setState, stateOf, withOverlay, type Macros, type MacroTable } from "./preprocess/macro-table";
import { Preprocessor } from "./preprocess/preprocessor";
import { unclosedComment } from "./preprocess/raw-text";
import type { Deferred, Token } from "./preprocess/token";
import { cutDeclaration } from "./cutter";
import { readDeclaration } from "./declarations";
import { findFunction } from "./functions";
import { readLocalRecords } from "./local-declarations";
import { completeOldStyle } from "./old-style";
import { Reading, type Rereader } from "./reading";
import { findStretch, keepStretch } from "./stretch-cache";
import { namespaceAt, namespaceScope, type SymbolTable } from "./symbols";
import type { CLanguage, Declarations, Entity, Scope } from "./unit";

export interface UnitState {
  readonly language: CLanguage;
  readonly target: Target;
  readonly macros: MacroTable;
  readonly symbols: SymbolTable;
  readonly surroundings: Surroundings;
}

/** What a reading depends on besides the tables and the workspace. */
interface Setting {
  readonly language: CLanguage;
  readonly conditionals: string;
  readonly assumptions: string;
}

export interface Stretch {
  /** What its deferred tokens name as their stretch. */
  readonly identity: object;
  readonly setting: Setting;
  readonly macroTrace: Trace<Macro>;
  readonly symbolTrace: Trace<Entity>;
  readonly finds: readonly (readonly [IncludeRequest, Found])[];
  /** The undefined macros that its conditions tested, and what the workspace said of each. */
  readonly tested: readonly { readonly name: string; readonly doubt: Unknown | undefined }[];
  /** Undefined if it neither declares nor defines anything, as most do not. */
  readonly declarations: Declarations | undefined;
  /** The files that it includes inside declarations. */
  readonly included: readonly SourceFile[];
  /** The include that ends it, with the offset and conditionals after that. Undefined at the end of the file. */
  readonly next?: { readonly include: IncludeRequest; readonly offset: number; readonly conditionals: Conditionals };
  readonly problem?: Unknown;
  readonly cost: Cost;
}

/** Applies the stretch that starts at that offset to the unit, reading it only if no earlier reading fits. */
export function applyStretch(
  state: UnitState,
  source: SourceFile,
  offset: number,
  conditionals: Conditionals,
): Stretch {
  const assumptions = assumptionsKey(state.surroundings.assumptions, source);
  const setting = { language: state.language, conditionals: conditionals.key, assumptions };
  const known = findStretch(
    source,
    offset,
    (variant) => isSameSetting(variant.setting, setting) && fits(variant, state),
  );
  if (known) {
    state.macros.replay(known.macroTrace);
    state.symbols.replay(known.symbolTrace);
    return known;
  }
  const stretch = readStretch(state, { source, start: offset, end: source.text.length }, conditionals, setting);
  keepStretch(source, offset, stretch);
  return stretch;
}

function isSameSetting(a: Setting, b: Setting): boolean {
  return a.language === b.language && a.conditionals === b.conditionals && a.assumptions === b.assumptions;
}

function fits(stretch: Stretch, { macros, symbols, surroundings }: UnitState): boolean {
  if (!macros.agreesWith(stretch.macroTrace) || !symbols.agreesWith(stretch.symbolTrace)) return false;
  for (const { name, doubt } of stretch.tested)
    if (surroundings.doubtAbout(name)?.reason !== doubt?.reason) return false;
  return stretch.finds.every(([request, found]) => surroundings.find(request) === found);
}

export function expandDeferred(deferred: Deferred, macros: Macros, surroundings: Surroundings): Token[] {
  const conditionals = outsideConditionals([], deferred.doubt);
  return (
    deferred.tokens?.slice() ??
    new Preprocessor(deferred.place, conditionals, macros, surroundings, deferred.stretch).rest()
  );
}

function readStretch(state: UnitState, range: Place, conditionals: Conditionals, setting: Setting): Stretch {
  const { source, start: offset } = range;
  const { language, target, macros, symbols } = state;
  const finds: [IncludeRequest, Found][] = [];
  const tested = new Map<string, Unknown | undefined>();
  const surroundings: Surroundings = {
    find: (request) => {
      const found = state.surroundings.find(request);
      finds.push([request, found]);
      return found;
    },
    doubtAbout: (name) => tested.set(name, state.surroundings.doubtAbout(name)).get(name),
    assumptions: state.surroundings.assumptions,
  };
  const identity = {};
  const preprocessor = new Preprocessor(range, conditionals, macros, surroundings, identity);
  const rereader: Rereader = {
    defer: (place, tokens) => preprocessor.defer(place, tokens),
    tokensOf: (deferred) => expandDeferred(deferred, withOverlay(macros), surroundings),
  };
  const reading = new Reading(language, target, macros, symbols, rereader, language === "c" || language === "c++");

  macros.startTrace();
  symbols.startTrace();
  const cost = noCost();
  let problem: Unknown | undefined;
  try {
    readDeclarations(reading, preprocessor, cost);
    const start = preprocessor.endedAt ? undefined : unclosedComment(source.text);
    if (start !== undefined) problem = unknown("a comment is not closed", { source, start, end: start + 2 });
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    problem = error.problem;
  }
  const include = preprocessor.endedAt;
  const macroTrace = macros.endTrace();
  const isEmpty = cost.declarations + macroTrace.writtenSlots.length === 0;
  // A guarded header that is included again costs no more than the test of its guard.
  cost.characters = preprocessor.includedCharacters + (isEmpty ? macroTrace.reads : preprocessor.position - offset);
  cost.includes = preprocessor.included.length + Number(include !== undefined);
  cost.macroTokens = preprocessor.macroTokens;
  return {
    identity,
    setting,
    macroTrace,
    symbolTrace: symbols.endTrace(),
    finds,
    tested: Array.from(tested, ([name, doubt]) => ({ name, doubt })),
    declarations:
      isEmpty && !problem
        ? undefined
        : problem
          ? { ...reading.found, records: recordsAfterLimit(reading) }
          : reading.found,
    included: preprocessor.included,
    next: include && { include, offset: preprocessor.position, conditionals: preprocessor.conditionals },
    problem,
    cost,
  };
}

/** A record that the limit cut short has only some of its members. If there are too many, none is worth the time. */
function recordsAfterLimit({ found: { records }, openRecords }: Reading): RecordType[] {
  return records.length > declarationLimits.structsPerUnit.most
    ? []
    : records.filter((record) => !openRecords.has(record));
}

/** For each brace that is open at namespace level, the path inside it. */
function openNamespaces({ macros }: Reading): string[] {
  return stateOf(macros, "<namespaces>")?.split(" ") ?? [];
}

function readDeclarations(reading: Reading, preprocessor: Preprocessor, cost: Cost): void {
  let scope: Scope | undefined;
  for (
    let tokens = cutDeclaration(preprocessor, reading.isCpp);
    tokens.length > 0;
    tokens = cutDeclaration(preprocessor, reading.isCpp)
  ) {
    cost.declarations++;
    cost.structs = reading.found.records.length;
    requireAffordable(cost);
    const last = tokens.at(-1)?.text;
    if (
      (last === "}" && tokens.length === 1) ||
      (last === "{" && tokens.some(({ text }) => text === "namespace" || text === "extern"))
    ) {
      crossBrace(reading, tokens);
      scope = undefined;
      continue;
    }
    scope ??= namespaceScope(openNamespaces(reading).at(-1) ?? "");
    const { functions } = reading.found;
    const firstNew = functions.length;
    const shape = findFunction(tokens, reading);
    if (shape && reading.language === "c") completeOldStyle(preprocessor, tokens, shape);
    readDeclaration(reading, tokens, scope, undefined, shape);
    if (!reading.isDevice) for (const declaration of functions.slice(firstNew)) readLocalRecords(reading, declaration);
  }
}

function crossBrace(reading: Reading, tokens: readonly Token[]): void {
  const open = openNamespaces(reading);
  const keyword = tokens.findIndex(({ text }) => text === "namespace");
  if (tokens.length === 1) open.pop();
  else {
    let path = open.at(-1) ?? "";
    for (let index = keyword + 1; keyword >= 0 && tokens[index]?.kind === "word"; index += 2) {
      if (tokens[index]?.text === "inline") index++;
      const name = path + (tokens[index]?.text ?? "");
      if (tokens[index === keyword + 1 ? keyword - 1 : index - 1]?.text === "inline")
        setState(reading.macros, `<inline ${name}>`, "");
      // Names in an inline or unnamed namespace are found from outside it, so it adds nothing to the path.
      if (stateOf(reading.macros, `<inline ${name}>`) === undefined) path = `${name}::`;
      // A library's is known anyway, and nearly every header looks it up.
      if (!isLibraryNamespace(`${name}::`)) reading.symbols.set(name, namespaceAt(path));
      if (tokens[index + 1]?.text !== "::") break;
    }
    requireWithin(declarationLimits.declarationNesting, open.push(path), tokens[0]);
  }
  setState(reading.macros, "<namespaces>", open.length > 0 ? open.join(" ") : undefined);
}
