// The functions and initialisers of a C or C++ host that may hold kernel options, with their macros expanded.
import { countLeading } from "../../base/collections";
import type { SourceFile } from "../../base/source";
import { hostTokens } from "../embedded/host-tokens";
import type { HostCode } from "../embedded/option-texts";
import { cLexicon } from "./lexicon";
import { stringValue } from "./preprocess/literals";
import { placeOf, type Token } from "./preprocess/token";
import type { Scope, Unit } from "./unit";

const optionString = /(?:["\s]|\\n)-(?:D|I|cl-std)|"[^"\n]*#\s*define\b/;
/** Or a project's own helper, as in `addDefine(options, "N", 4)`. */
const mayHoldOptions: RegExp = new RegExp(String.raw`${optionString.source}|[dD]efin(?:e(?!d\s*\()|ition)\w*\s*\(`);

export function codeWithOptions(unit: Unit, source: SourceFile): HostCode[] {
  return unit.parts.flatMap(({ functions, variables }) => [
    ...functions.flatMap((declaration) => {
      const { body } = declaration;
      if (body?.place.source !== source) return [];
      if (!unit.mayMatch(body, mayHoldOptions) && !unit.mayMatch(declaration.head, optionString)) return [];
      const { memberInitializers, scope } = unit.signatureOf(declaration);
      return codeOf(unit, [...unit.expand(memberInitializers), ...unit.tokensOf(body)], scope);
    }),
    ...variables.flatMap(({ place, initializer, scope }) => {
      const hasOptions = initializer?.some((token) =>
        token.deferred ? unit.mayMatch(token.deferred, optionString) : optionString.test(token.text),
      );
      return place.source === source && initializer && hasOptions
        ? codeOf(unit, unit.expand(initializer), unit.blockScope(scope))
        : [];
    }),
  ]);
}

function codeOf(unit: Unit, tokens: readonly Token[], scope: Scope): HostCode {
  let text = "";
  const offsets = tokens.map((token, at) => {
    if (token.spaceBefore || (token.kind === "punctuator") === (tokens[at - 1]?.kind === "punctuator")) text += " ";
    text += token.text;
    return text.length - token.text.length;
  });
  const indexAt = (offset: number): number => countLeading(offsets, (start) => start < offset);
  return {
    text,
    tokens: hostTokens(text, cLexicon),
    functionStrings: tokens.filter(({ kind }) => kind === "string").map((token) => stringValue(token.text)),
    placeOf: ({ start }) => placeOf(tokens[indexAt(start + 1) - 1] as Token),
    isBuildCall: (name, next) => next === "(" && /build|compile/i.test(name.text),
    integerOf(start, end) {
      const value = unit.evaluate(tokens.slice(indexAt(start), indexAt(end)), scope);
      return typeof value === "bigint" ? String(value) : undefined;
    },
    noteStatement(start, end) {
      const [first, last] = [indexAt(start), indexAt(end) - 1];
      if (/^(?:static|const|constexpr)$/.test(tokens[first]?.text ?? "") && tokens[last]?.text === ";")
        unit.readDeclaration(tokens.slice(first, last), scope);
    },
  };
}
