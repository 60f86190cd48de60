// Carries out directives: conditionals, definitions, includes and pragmas.
import { preprocessorLimits } from "../../../base/limits/preprocessor";
import { LimitError, requireWithin } from "../../../base/limit-error";
import { unknown, type Unknown } from "../../../base/unknown";
import { evaluateCondition, isFeatureTest, type ConditionContext } from "./condition";
import { endOfBranch, enterBranch, type Conditionals, type Directive } from "./conditionals";
import { Expander, listInput, type Expansion } from "./expander";
import { includeRequest, type IncludeRequest } from "./include-request";
import { noteMissingInclude, type Surroundings } from "./includes";
import { tokenize } from "./lexer";
import { stringValue } from "./literals";
import { Macro, splitDefinition, unknownMacro, type Proviso } from "./macro";
import { setState, stateOf, type Macros } from "./macro-table";
import { applyAlignMode, applyMicrosoftStruct, applyPack, doubtAboutForm } from "./pragma-pack";
import { placeOf, spell, type Token } from "./token";
import { noteUnskippable, makesBodiesUnskippable } from "./unskippable";

export interface Outcome {
  readonly resumeAt: number;
  readonly include?: IncludeRequest;
}

function tokensOf({ source, start, end }: Directive): Token[] {
  return tokenize(source, start, end);
}

/** One spelling for `#ifdef A` and `#if defined(A)`. */
function conditionText(directive: string, tokens: readonly Token[]): string {
  if (directive.endsWith("def")) return `${directive.endsWith("ndef") ? "!" : ""}defined ${spell(tokens)}`;
  return spell(tokens).replace(/defined ?\( ?(\w+) ?\)/g, "defined $1");
}

/** Carries out directives. It decides what is read next, and leaves the reading to the preprocessor. */
export class Directives implements ConditionContext {
  /** Set when a conditional on which builds may differ has been entered or left. */
  crossedDoubt: Unknown | undefined = undefined;
  private readonly macros: Macros;
  private guardCandidate: string | undefined = undefined;

  constructor(
    public conditionals: Conditionals,
    readonly expansion: Expansion,
    private readonly surroundings: Surroundings,
  ) {
    this.macros = expansion.macros;
  }

  run(directive: Directive): Outcome {
    const { name } = directive;
    const guard = this.guardCandidate;
    this.guardCandidate = undefined;
    if (name === "if" || name === "ifdef" || name === "ifndef") return { resumeAt: this.chooseBranch(directive) };
    if (name === "else" || name.startsWith("elif") || name === "endif") return { resumeAt: this.leave(directive) };
    if (name === "include" || name === "include_next" || name === "import") {
      return { resumeAt: directive.end, include: this.requestOf(directive) };
    }
    if (name === "define") this.define(directive, guard);
    else if (name === "undef") this.undefine(directive);
    else if (name === "pragma") this.pragma(tokensOf(directive), directive.source.path);
    else if (name.startsWith("cmakedefine")) this.defineByConfiguring(directive);
    return { resumeAt: directive.end };
  }

  pragma(tokens: readonly Token[], path: string): void {
    const [{ text: name } = { text: "" }, , argument] = tokens;
    if (name === "once") setState(this.macros, `<once ${path}>`, "");
    else if (name === "ms_struct") applyMicrosoftStruct(this.macros, tokens[1]?.text);
    else if ((name === "options" || name === "align") && tokens.at(-3)?.text === "align" && tokens.at(-2)?.text === "=")
      applyAlignMode(this.macros, tokens.at(-1)?.text ?? "");
    else if (name === "pack") {
      const written = this.expand(tokens.slice(1));
      const args = written.filter((token) => token.kind !== "punctuator");
      const doubt = args.find((token) => token.doubt)?.doubt ?? this.conditionals.provisos.at(-1)?.doubt;
      applyPack(this.macros, args, doubt ?? doubtAboutForm(this.macros, written));
    } else if ((name === "push_macro" || name === "pop_macro") && argument?.kind === "string") {
      this.stackMacro(stringValue(argument.text), name === "push_macro");
    }
  }

  isDefined(name: string): boolean | Unknown {
    const macro = this.macros.get(name);
    if (!macro) return isFeatureTest(name) || (this.doubtAbout(name) ?? false);
    const { proviso } = macro;
    return !proviso || this.conditionals.provisos.some(({ text }) => text === proviso.text) || proviso.doubt;
  }

  doubtAbout(name: string): Unknown | undefined {
    return this.surroundings.doubtAbout(name);
  }

  hasInclude(request: IncludeRequest): boolean {
    return this.surroundings.find(request) !== undefined;
  }

  private mayChange(name: string | undefined): name is string {
    return name !== undefined && !this.surroundings.assumptions?.pinned.includes(name);
  }

  private expand(tokens: readonly Token[]): Token[] {
    return new Expander(listInput(tokens), this.expansion).rest();
  }

  private chooseBranch(opening: Directive): number {
    for (let directive = opening; ; directive = endOfBranch(directive.source, directive.end)) {
      if (directive.name === "endif") return directive.end;
      const tokens = tokensOf(directive);
      const assumed = this.surroundings.assumptions?.branches?.get(directive.source)?.get(directive.start);
      const truth = assumed === false ? false : this.truthOf(directive.name, tokens);
      if (truth === false && !assumed) continue;
      if (
        Math.max(this.conditionals.depth, this.conditionals.provisos.length) >=
        preprocessorLimits.conditionalNesting.most
      ) {
        throw new LimitError(preprocessorLimits.conditionalNesting, directive);
      }
      if (typeof truth === "boolean") this.conditionals = enterBranch(this.conditionals);
      else {
        const text = conditionText(directive.name, tokens);
        const hasAlternative = !assumed && endOfBranch(directive.source, directive.end).name !== "endif";
        this.conditionals = enterBranch(this.conditionals, { text, doubt: truth }, hasAlternative);
        this.crossedDoubt = truth;
      }
      return directive.end;
    }
  }

  truthOf(directive: string, tokens: readonly Token[]): boolean | Unknown {
    if (directive === "else") return true;
    if (!directive.endsWith("def")) return evaluateCondition(tokens, this);
    const name = tokens[0]?.text ?? "";
    const isDefined = this.isDefined(name);
    if (!directive.endsWith("ndef") || typeof isDefined !== "boolean") return isDefined;
    this.guardCandidate = name;
    return !isDefined;
  }

  private leave(ending: Directive): number {
    const { proviso, outer } = this.conditionals;
    let directive = ending;
    while (directive.name !== "endif") {
      directive = endOfBranch(
        directive.source,
        directive.end,
        proviso && ((other) => this.doubtEffect(other, proviso)),
      );
    }
    this.crossedDoubt ??= proviso?.doubt;
    this.conditionals = outer ?? this.conditionals;
    return directive.end;
  }

  /** Another build carries this directive out, so what it would change is no longer known. */
  private doubtEffect(directive: Directive, { doubt }: Proviso): void {
    if (directive.name === "pragma" && tokensOf(directive)[0]?.text === "pack") {
      applyPack(this.macros, [{ kind: "number", text: "1" }], doubt);
    }
    const [name] = directive.name === "define" || directive.name === "undef" ? (splitDefinition(directive) ?? []) : [];
    if (!this.mayChange(name)) return;
    const macro = this.macros.get(name);
    const otherwise = { text: `otherwise ${name}`, doubt };
    const isEverywhere = macro !== undefined && directive.name === "define";
    this.macros.set(name, new Macro(name, macro?.text ?? ` ${name}`, doubt, isEverywhere ? undefined : otherwise));
  }

  private define(directive: Directive, guard: string | undefined): void {
    const [name, text = ""] = splitDefinition(directive) ?? [];
    if (!this.mayChange(name)) return;
    if (/^\s*@\w+@\s*$/.test(text)) return this.defineByConfiguring(directive);
    const isGuard = name === guard && text.trim() === "";
    const proviso = isGuard ? undefined : this.conditionals.provisos.at(-1);
    let macro = new Macro(name, text);
    if (proviso) {
      const previous = this.macros.get(name);
      const isFallback = proviso.text === `!defined ${name}`;
      const doubt = previous || isFallback ? proviso.doubt : this.conditionals.doubt;
      macro = new Macro(name, text, doubt, isFallback || (previous && !previous.proviso) ? undefined : proviso);
    }
    this.macros.set(name, macro);
    if (makesBodiesUnskippable(macro)) noteUnskippable(this.macros, name);
  }

  private undefine(directive: Directive): void {
    const [name] = splitDefinition(directive) ?? [];
    if (!this.mayChange(name)) return;
    const proviso = this.conditionals.provisos.at(-1);
    if (proviso && this.macros.get(name)) this.doubtEffect(directive, proviso);
    else this.macros.set(name, undefined);
  }

  /** A `config.h.in` is read in place of the header that the build makes from it. */
  private defineByConfiguring(directive: Directive): void {
    const [name] = tokensOf(directive);
    if (!name || !this.mayChange(name.text)) return;
    const missing = { what: "macro", name: name.text } as const;
    const doubt = unknown(`\`${name.text}\` is set when the project is configured`, placeOf(name), missing);
    if (!this.macros.get(name.text))
      this.macros.set(name.text, unknownMacro(name.text, doubt, directive.name !== "cmakedefine"));
  }

  private stackMacro(name: string, isPush: boolean): void {
    const stack = JSON.parse(stateOf(this.macros, `<saved ${name}>`) ?? "[]") as (string | null)[];
    requireWithin(preprocessorLimits.pragmaNesting, stack.length);
    if (isPush) stack.push(this.macros.get(name)?.text ?? null);
    else if (stack.length > 0) {
      const text = stack.pop();
      this.macros.set(name, typeof text === "string" ? new Macro(name, text) : undefined);
    }
    setState(this.macros, `<saved ${name}>`, stack.length > 0 ? JSON.stringify(stack) : undefined);
  }

  private requestOf(directive: Directive): IncludeRequest | undefined {
    const { source, start, end } = directive;
    // A header name is not a token: it may hold backslashes, `//` and apostrophes.
    const literal = /^\s*(?:"([^"]*)"|<([^>]*)>)/.exec(source.text.slice(start, end));
    if (literal) {
      const [written, quoted, angled = ""] = literal;
      const place = { source, start: start + written.search(/\S/), end: start + written.length };
      return { name: quoted ?? angled, isAngled: quoted === undefined, includer: source, place };
    }
    const tokens = tokensOf(directive);
    const request = includeRequest(this.expand(tokens), source);
    if (!request) noteMissingInclude(this.macros, source, spell(tokens));
    return request;
  }
}
