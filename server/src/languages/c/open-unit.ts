// A unit that has been read, and expands bodies and answers questions about names on demand.
import { preprocessorLimits } from "../../base/limits/preprocessor";
import { LimitError, requireWithin } from "../../base/limit-error";
import { predefinedMacros } from "../../layout/targets";
import { remember } from "../../base/collections";
import { holeWord, textAt, type Place, type SourceFile } from "../../base/source";
import type { Target } from "../../model/targets";
import { unknown, type Unknown } from "../../base/unknown";
import { innermostElement, type RecordType, type Type } from "../../model/types";
import { outsideConditionals, type Conditionals } from "./preprocess/conditionals";
import { addCost, noCost, requireAffordable, type Cost } from "./preprocess/cost";
import { Directives } from "./preprocess/directives";
import { Expansion } from "./preprocess/expander";
import { tokenize } from "./preprocess/lexer";
import type { IncludeRequest } from "./preprocess/include-request";
import { fileToRead, type Surroundings } from "./preprocess/includes";
import { Macro, macroFromOption, unknownMacro } from "./preprocess/macro";
import { MacroTable } from "./preprocess/macro-table";
import type { Deferred, Token } from "./preprocess/token";
import { complete } from "./complete";
import { evaluate } from "./constants";
import { completeWherePossible, readTypeId } from "./declarators";
import { FunctionIndex } from "./function-index";
import { readSignature } from "./functions";
import { readLocalDeclaration } from "./local-declarations";
import { macrosReaching, matchesText } from "./macro-reach";
import { lookUp, parseName } from "./names";
import { Questions } from "./questions";
import { Reading, type Rereader } from "./reading";
import { applyStretch, expandDeferred, type Stretch, type UnitState } from "./stretch";
import { ageStretches } from "./stretch-cache";
import { globalScope, innerScope, SymbolTable } from "./symbols";
import type {
  CLanguage,
  Declarations,
  Entity,
  FunctionDeclaration,
  Scope,
  Signature,
  Traced,
  Unit,
  VariableDeclaration,
} from "./unit";

export interface UnitRequest {
  readonly root: SourceFile;
  readonly language: CLanguage;
  readonly target: Target;
  readonly defines: readonly Macro[];
  /** Read before the root. */
  readonly prelude: readonly SourceFile[];
  /** Structs whose text the host generates and puts before the root. */
  readonly generated?: readonly RecordType[];
  readonly surroundings: Surroundings;
}

const hole: Macro = unknownMacro(holeWord, unknown("the host writes part of this text when it runs"), true);
const predefinedByTarget: Map<string, readonly Macro[]> = new Map();

function predefined(target: Target, language: CLanguage): readonly Macro[] {
  return remember(predefinedByTarget, `${target} ${language}`, () => [
    ...predefinedMacros(target, language).map(macroFromOption),
    new Macro("<target>", target),
    hole,
  ]);
}

export class OpenUnit implements Unit, Rereader {
  readonly root: SourceFile;
  readonly language: CLanguage;
  readonly target: Target;
  readonly defines: readonly Macro[];
  readonly files: SourceFile[];
  readonly parts: Declarations[] = [];
  readonly globalScope: Scope = globalScope;
  problem: Unknown | undefined = undefined;
  /** Names that questions about the unit needed and nothing defined. */
  readonly missing: string[] = [];
  /** The includes between declarations for which no file was found. */
  readonly missingIncludes: IncludeRequest[] = [];
  private readonly state: UnitState;
  private readonly read: Set<SourceFile> = new Set();
  private readonly firstChanges: Map<object, number> = new Map();
  private readonly reach: Map<string, RegExp | undefined> = new Map();
  private readonly stretches: Map<Declarations, Stretch> = new Map();
  private readonly tests: Stretch["tested"][] = [];
  private readonly functions: FunctionIndex = new FunctionIndex(this.parts);
  private questions: Questions | undefined = undefined;
  private readonly cost: Cost = noCost();
  /** How many more tokens its bodies have had than characters. Past the limit, no more bodies are expanded. */
  private bodyGrowth: number = 0;

  constructor({ root, language, target, defines, prelude, generated = [], surroundings }: UnitRequest) {
    ageStretches();
    this.root = root;
    this.language = language;
    this.target = target;
    this.defines = defines;
    const macros = new MacroTable(predefined(target, language));
    for (const macro of defines) macros.set(macro.name, macro);
    this.state = { language, target, macros, symbols: new SymbolTable(), surroundings };
    for (const type of generated) this.state.symbols.set(type.name, { kind: "type", type });
    try {
      for (const source of [...prelude, root]) {
        if (!this.read.has(source)) this.readFile(source, outsideConditionals(), 0);
      }
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.problem = error.problem;
    }
    this.files = [...this.read];
  }

  private readFile(source: SourceFile, conditionals: Conditionals, depth: number): void {
    const { macros, surroundings } = this.state;
    this.read.add(source);
    for (let offset = 0; !this.problem;) {
      const firstChange = macros.changes;
      const stretch = applyStretch(this.state, source, offset, conditionals);
      const { declarations } = stretch;
      if (declarations && !this.firstChanges.has(stretch.identity)) {
        this.firstChanges.set(stretch.identity, firstChange);
        this.parts.push(declarations);
        this.stretches.set(declarations, stretch);
      }
      for (const file of stretch.included) this.read.add(file);
      if (stretch.tested.length > 0) this.tests.push(stretch.tested);
      this.problem = stretch.problem;
      if (this.problem) return;
      addCost(this.cost, stretch.cost);
      requireAffordable(this.cost, stretch.next?.include.place);
      if (!stretch.next) return;
      const { include } = stretch.next;
      ({ offset, conditionals } = stretch.next);
      const found = surroundings.find(include);
      if (found === undefined) this.missingIncludes.push(include);
      const file = fileToRead(found, include, macros, depth);
      if (file) this.readFile(file, outsideConditionals(conditionals.provisos, conditionals.doubt), depth + 1);
    }
  }

  /** The macros that conditions tested while nothing defined them. */
  get tested(): Set<string> {
    return new Set(this.tests.flat().map(({ name }) => name));
  }

  macro(name: string): Macro | undefined {
    return this.state.macros.get(name);
  }

  /** How an `#if` or its like would go at the end of the unit. */
  truthOf(directive: string, { source, start, end }: Place): boolean | Unknown {
    const { macros, surroundings } = this.state;
    const directives = new Directives(outsideConditionals(), new Expansion(macros), surroundings);
    return directives.truthOf(directive, tokenize(source, start, end));
  }

  noteProblem(problem: Unknown): void {
    this.problem ??= problem;
  }

  macrosOf(part: Declarations): Macro[] {
    return this.stretches.get(part)?.macroTrace.writtenValues.filter((macro) => macro !== undefined) ?? [];
  }

  traced<Result>(work: () => Result): Traced<Result> {
    const { macros, symbols } = this.state;
    const questions = (this.questions = new Questions());
    const missingBefore = this.missing.length;
    macros.startTrace();
    symbols.startTrace();
    try {
      return { result: work(), questions };
    } finally {
      this.questions = undefined;
      questions.macros = macros.endTrace();
      questions.symbols = symbols.endTrace();
      questions.missing = [...new Set(this.missing.slice(missingBefore))];
      // Work that a limit cut short holds for no other unit, which has to meet that limit itself.
      if (this.problem) questions.macros = undefined;
    }
  }

  answersAlike({ questions }: Traced<unknown>): boolean {
    const areAlike = questions.areAnsweredAlike(this, this.state, (stretch) => {
      const firstChange = this.firstChanges.get(stretch);
      return firstChange === undefined ? undefined : this.state.macros.asOf(firstChange);
    });
    if (areAlike) this.missing.push(...questions.missing);
    return areAlike;
  }

  ask<T>(question: (reading: Reading) => T, otherwise: (problem: Unknown) => T): T {
    const { language, target, macros, symbols } = this.state;
    const reading = new Reading(language, target, macros, symbols, this, false);
    try {
      return question(reading);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.noteProblem(error.problem);
      return otherwise(error.problem);
    } finally {
      for (const name of reading.found.missing) this.missing.push(name);
    }
  }

  defer(place: Place, tokens?: readonly Token[]): Deferred {
    return { place, tokens, stretch: this, macroChanges: 0 };
  }

  expand(tokens: readonly Token[]): Token[] {
    if (!tokens.some(({ deferred }) => deferred)) return tokens.slice();
    return tokens.flatMap((token) => (token.deferred ? this.tokensOf(token.deferred) : token));
  }

  tokensOf(deferred: Deferred): Token[] {
    const { macros, surroundings } = this.state;
    const firstChange = this.firstChanges.get(deferred.stretch) ?? macros.changes;
    const { start, end } = deferred.place;
    try {
      // A function's head is short, and a kernel's parameters are needed whatever its body holds.
      if (deferred.isBody) requireWithin(preprocessorLimits.macroTokens, this.bodyGrowth);
      const current = macros.asOf(firstChange + deferred.macroChanges);
      const watched = this.questions?.watch(current, deferred.stretch, macros.asOf(firstChange));
      const tokens = expandDeferred(deferred, watched ?? current, surroundings);
      this.bodyGrowth += Math.max(0, tokens.length - (end - start));
      return deferred.tokens ? this.expand(tokens) : tokens;
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.bodyGrowth = Infinity;
      this.noteProblem(error.problem);
      return [];
    }
  }

  mayMatch(deferred: Deferred, pattern: RegExp, orPastes: boolean = false): boolean {
    const { place, tokens, includes = [] } = deferred;
    if (tokens)
      return matchesText(
        pattern,
        this.expand(tokens)
          .map((token) => token.text)
          .join(" "),
      );
    const texts = [textAt(place), ...includes.map((source) => source.text)];
    if (texts.some((text) => matchesText(pattern, text))) return true;
    const key = `${pattern.source} ${pattern.flags} ${orPastes}`;
    const macros = remember(this.reach, key, () => macrosReaching(this.state.macros.all(), pattern, orPastes));
    return macros !== undefined && texts.some((text) => macros.test(text));
  }

  lookup(name: string, scope: Scope): Entity | undefined {
    const entity = this.ask(
      (reading) => lookUp(reading, parseName(name), scope),
      () => undefined,
    );
    return entity ?? this.overloads(name, scope).at(-1);
  }

  typeNamed(name: string): Type | undefined {
    const find = (reading: Reading): Type | undefined => {
      const entity = lookUp(reading, parseName(name), globalScope);
      return entity?.kind === "type" ? complete(reading, entity.type) : undefined;
    };
    return this.ask(find, (problem) => problem);
  }

  functionsNamed(name: string): readonly FunctionDeclaration[] {
    return this.functions.named(name);
  }

  overloads(name: string, scope: Scope): readonly FunctionDeclaration[] {
    const found = this.ask(
      (reading) => this.functions.find(reading, parseName(name), scope),
      () => [],
    );
    this.questions?.noteOverloads(name, scope, found);
    return found;
  }

  complete(type: Type): Type {
    if (innermostElement(type).kind !== "incomplete") return type;
    return this.ask(
      (reading) => complete(reading, type),
      (problem) => problem,
    );
  }

  signatureOf(declaration: FunctionDeclaration): Signature {
    return this.ask(
      (reading) => readSignature(reading, declaration, this.tokensOf(declaration.head)),
      (doubt) => ({
        returns: doubt,
        parameters: [],
        specifiers: new Set(),
        doubt,
        memberInitializers: [],
        scope: innerScope(declaration.scope),
      }),
    );
  }

  blockScope(parent: Scope): Scope {
    return innerScope(parent);
  }

  readType(tokens: readonly Token[], scope: Scope): Type | undefined {
    const read = (reading: Reading): Type | undefined => {
      const type = readTypeId(reading, tokens, scope);
      return type && completeWherePossible(reading, type);
    };
    return this.ask(read, () => undefined);
  }

  readDeclaration(tokens: readonly Token[], scope: Scope): VariableDeclaration[] {
    const read = (reading: Reading): VariableDeclaration[] => {
      readLocalDeclaration(reading, tokens, scope);
      return reading.found.variables.filter((variable) => variable.scope === scope);
    };
    return this.ask(read, () => []);
  }

  evaluate(tokens: readonly Token[], scope: Scope): bigint | Unknown {
    return this.ask(
      (reading) => evaluate(reading, tokens, scope),
      (problem) => problem,
    );
  }
}
