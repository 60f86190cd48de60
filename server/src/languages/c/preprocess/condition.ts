// Evaluates the condition of an `#if`.
import { unknown, type Unknown } from "../../../base/unknown";
import { Arithmetic, type Value } from "./arithmetic";
import { Expander, listInput, type Expansion } from "./expander";
import { includeRequest, type IncludeRequest } from "./include-request";
import { placeOf, spell, type Token } from "./token";

export interface ConditionContext {
  readonly expansion: Expansion;
  isDefined(name: string): boolean | Unknown;
  /** Why a name that nothing here defines may be defined all the same. */
  doubtAbout(name: string): Unknown | undefined;
  hasInclude(request: IncludeRequest): boolean;
}

const featureTests = /^__has_(?:include|include_next|attribute|cpp_attribute|builtin|feature|extension)$/;
const compilerTests = /^__(?:has|is|building)_/;
const standardFeatures =
  /^_*(?:c|cxx)_(?:alignas|alignof|static_assert|constexpr|strong_enums|alias_templates|attributes)_*$/;
/** For each test, the features that bear on a layout. Any other is taken to be absent. */
const layoutFeatures: ReadonlyMap<string, RegExp> = new Map([
  ["__has_attribute", /^_*(?:packed|aligned|vector_size)_*$/],
  ["__has_cpp_attribute", /^_*(?:no_unique_address|gnu_*::_*(?:packed|aligned|vector_size))_*$/],
  ["__has_feature", standardFeatures],
  ["__has_extension", standardFeatures],
]);

export function isFeatureTest(name: string): boolean {
  return featureTests.test(name);
}

/** The truth of an `#if`, or why builds may differ on it. A malformed condition is false. */
export function evaluateCondition(written: readonly Token[], context: ConditionContext): boolean | Unknown {
  const expander = new Expander(listInput(written), context.expansion);
  const tokens: Token[] = [];
  for (let token = expander.next(); token.kind !== "end"; token = expander.next()) {
    tokens.push(token);
    if (token.text !== "defined") continue;
    const next = expander.nextUnexpanded();
    tokens.push(next.text === "(" ? expander.nextUnexpanded() : next);
    if (next.text === "(") expander.nextUnexpanded();
  }
  return new Condition(tokens, context).truthValue();
}

class Condition extends Arithmetic {
  private doubt: Unknown | undefined;

  constructor(
    tokens: readonly Token[],
    private readonly context: ConditionContext,
  ) {
    super(tokens);
    this.doubt = tokens.find((token) => token.doubt)?.doubt;
  }

  truthValue(): boolean | Unknown {
    const value = this.evaluate();
    if (value.kind === "integer") return value.value !== 0n;
    // A division by zero is well formed, but decides nothing.
    return this.doubt ?? (this.failure ? false : value);
  }

  protected bitsOf(): number {
    return 64;
  }

  protected charIsSigned(): boolean {
    return !this.context.expansion.macros.get("__CHAR_UNSIGNED__");
  }

  protected special(token: Token): Value | undefined {
    if (token.kind !== "word") return undefined;
    this.index++;
    const value = token.doubt ?? this.meaningOf(token);
    if (typeof value === "boolean") return this.truth(value);
    this.doubt ??= value;
    return value;
  }

  /** It has none of those features under those names. */
  private isMicrosoftCompiler(): boolean {
    const { macros } = this.context.expansion;
    return (
      macros.get("_MSC_VER") !== undefined &&
      (!macros.get("__clang__") || this.tokens.some(({ text }) => text === "no_unique_address"))
    );
  }

  private meaningOf(token: Token): boolean | Unknown {
    const { text, source } = token;
    if (text === "defined") return this.context.isDefined(this.tokens[this.index++]?.text ?? "");
    if (!this.accept("(")) return text === "true" || (this.context.doubtAbout(text) ?? false);
    const start = this.index;
    for (let depth = 1; depth > 0 && this.index < this.tokens.length; this.index++) {
      const inner = this.tokens[this.index]?.text;
      depth += inner === "(" ? 1 : inner === ")" ? -1 : 0;
    }
    const args = this.tokens.slice(start, this.index - 1);
    const features = layoutFeatures.get(text);
    if (features) return features.test(spell(args)) && !this.isMicrosoftCompiler();
    // A compiler would reject the call, so a header that was not read defines it.
    if (!compilerTests.test(text))
      return unknown(`\`${text}\` is not defined`, placeOf(token), { what: "macro", name: text });
    const request = text.startsWith("__has_include") ? includeRequest(args, source) : undefined;
    return request !== undefined && this.context.hasInclude(request);
  }
}
