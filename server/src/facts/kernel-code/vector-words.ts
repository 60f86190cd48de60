// Which function bodies can have anything to do with a vector or with printf, judged on their unexpanded text.
// Such a body must name a built-in vector type or function, or a macro, type, global or function that leads to one.
// Each answer is kept with its stretch of a file, so a header that many units share is scanned once.
import { matchesText } from "../../languages/c/macro-reach";
import type { Declarations, FunctionDeclaration, Unit } from "../../languages/c/unit";
import { remember } from "../../base/collections";
import { textAt } from "../../base/source";
import { innermostElement, namesOf, type RecordType, type Type } from "../../model/types";
import type { Macro } from "../../languages/c/preprocess/macro";
import { spell, type Deferred } from "../../languages/c/preprocess/token";

const builtinWords: string =
  "printf|(?:(?:convert|as)_)?(?:u?(?:char|short|int|long)|half|float|double)(?:[2348]|16)\\w*|" +
  "v(?:load|store)\\w+|(?:read|write)_image\\w+|dot|cross|(?:fast_)?(?:length|distance|normalize)(?=\\s*\\(\\s*\\()";

/** With more words than this, a program is all about vectors, and a search for them would only cost. */
const mostWords = 48;
const anyWord = /\w/;

export interface Screened {
  readonly part: Declarations;
  readonly functions: readonly FunctionDeclaration[];
}

const answers: WeakMap<Type, boolean> = new WeakMap();

function leadsToVector(root: Type): boolean {
  return remember(answers, root, () => searchForVector(root));
}

function searchForVector(root: Type): boolean {
  const records = new Set<RecordType>();
  const pending = [root];
  for (let type = pending.pop(); type; type = pending.pop()) {
    const bare = innermostElement(type);
    if (bare.kind === "vector" || (bare.kind === "incomplete" && bare.isTag) || answers.get(bare)) return true;
    if (bare.kind === "pointer") pending.push(bare.to);
    if (bare.kind !== "record" || records.has(bare) || answers.has(bare)) continue;
    records.add(bare);
    for (const part of [...bare.bases, ...bare.fields]) pending.push(part.type);
  }
  return false;
}

function mentions({ place, tokens, includes = [] }: Deferred, pattern: RegExp): boolean {
  if (tokens) return matchesText(pattern, spell(tokens)) || tokens.some(({ deferred }) => deferred);
  return matchesText(pattern, textAt(place)) || includes.some(({ text }) => matchesText(pattern, text));
}

/** Pasting may make any word. After a `.` it makes a lane or member, which leads only where its object does. */
function pastesWords(text: string): boolean {
  return text.includes("##") && text.replace(/\.[A-Za-z_]\w*##\w+/g, "").includes("##");
}

function macroNames(macros: readonly Macro[], pattern: RegExp): string[] {
  const leads = ({ name, text }: Macro): boolean =>
    /^\w/.test(name) && (pastesWords(text) || matchesText(pattern, text));
  return macros.filter(leads).map(({ name }) => name);
}

class PartWords {
  private readonly typed: readonly string[];
  private readonly namesByPattern: Map<string, readonly string[]> = new Map();
  private readonly bodiesByPattern: Map<string, readonly FunctionDeclaration[]> = new Map();

  constructor(
    private readonly part: Declarations,
    private readonly macros: readonly Macro[],
  ) {
    this.typed = [
      ...part.records.filter(leadsToVector).flatMap(namesOf),
      ...part.aliases.filter(leadsToVector).map(({ name }) => name),
      ...part.variables.filter(({ type }) => leadsToVector(type)).map(({ name }) => name),
    ];
  }

  /** The names that it defines which lead to a vector, given the words that are known to. */
  names(pattern: RegExp): readonly string[] {
    return byPattern(this.namesByPattern, pattern, () => {
      const functions = [...this.part.prototypes, ...this.part.functions];
      const leading = functions.filter(({ head, isKernel }) => !isKernel && mentions(head, pattern));
      const names = [...this.typed, ...macroNames(this.macros, pattern), ...leading.map(({ name }) => name)];
      return names.map((name) => /^\w*/.exec(name)?.[0] ?? "").filter((name) => name !== "");
    });
  }

  bodies(pattern: RegExp): readonly FunctionDeclaration[] {
    return byPattern(this.bodiesByPattern, pattern, () =>
      this.part.functions.filter(({ head, body, scope, qualifier }) => {
        const isMethod = scope.record !== undefined || qualifier !== undefined;
        return isMethod || mentions(head, pattern) || (body !== undefined && mentions(body, pattern));
      }),
    );
  }
}

/** Bounds what is kept for a header while the files around it are edited. */
const mostPatterns = 64;

function byPattern<Value>(values: Map<string, Value>, { source }: RegExp, compute: () => Value): Value {
  if (values.size > mostPatterns) values.clear();
  return remember(values, source, compute);
}

const wordsByPart: WeakMap<Declarations, PartWords> = new WeakMap();
const patterns: Map<string, RegExp> = new Map();

function patternFor(words: ReadonlySet<string>): RegExp {
  if (words.size > mostWords) return anyWord;
  const key = [...words].join("|");
  if (patterns.size > 256) patterns.clear();
  return remember(patterns, key, () => new RegExp(`\\b(?:${builtinWords}${key && `|${key}`})\\b`));
}

export function screen(unit: Unit): Screened[] {
  const words = new Set<string>();
  const earlier: PartWords[] = [];
  let pattern = patternFor(words);

  /** A new word may give meaning to an earlier macro, so all that came before is looked at again. */
  function learn(names: readonly string[]): void {
    while (pattern !== anyWord && names.some((name) => !words.has(name))) {
      for (const name of names) words.add(name);
      pattern = patternFor(words);
      if (pattern === anyWord) return;
      names = [...macroNames(unit.defines, pattern), ...earlier.flatMap((part) => part.names(pattern))];
    }
  }

  learn(macroNames(unit.defines, pattern));
  return unit.parts.map((part) => {
    const own = remember(wordsByPart, part, () => new PartWords(part, unit.macrosOf(part)));
    earlier.push(own);
    if (pattern !== anyWord) learn(own.names(pattern));
    return { part, functions: own.bodies(pattern) };
  });
}
