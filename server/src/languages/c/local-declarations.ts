// Declarations inside function bodies, whose tokens have not been through the cutter.
import { endToken } from "./preprocess/expander";
import { span } from "../../base/source";
import { Token } from "./preprocess/token";
import { closingBracket, nextAtTop } from "./brackets";
import { cutDeclaration, type TokenStream } from "./cutter";
import { readDeclaration } from "./declarations";
import { readSignature, scopeOfBody } from "./functions";
import { typeKeywords, typeofKeywords } from "./keywords";
import { lookUp, parseName } from "./names";
import type { Reading } from "./reading";
import { innerScope } from "./symbols";
import type { FunctionDeclaration, Scope } from "./unit";

const definesRecord = /\b(?:struct|class)\b(?:\s+\w+\s?\([^;{}]{0,80}\))?[\w\s:]*\{/;
const declaresForTypes = /^(?:typedef|struct|class|union|enum|using|const|constexpr|static)$/;

function streamOf(reading: Reading, tokens: readonly Token[]): TokenStream {
  let index = 0;
  const openTypes: Token[] = [];
  return {
    openTypes,
    // Only opening braces have kept theirs.
    get pack() {
      return (tokens[index - 1]?.text === "{" ? tokens[index - 1] : openTypes.at(-1))?.pack;
    },
    next: () => tokens[index++] ?? endToken,
    putBack: () => index--,
    skipBraces: (open) => {
      const inside = tokens.slice(index - 1, closingBracket(tokens, index - 1) + 1);
      index += inside.length - 1;
      const place = span(open, inside.at(-1) ?? open);
      const token = new Token("deferred", "{}", place.source, place.start, place.end);
      token.deferred = reading.rereader.defer(place, inside);
      return token;
    },
  };
}

export function readLocalDeclaration(reading: Reading, tokens: readonly Token[], scope: Scope): void {
  const hasMethods =
    reading.isCpp && tokens.slice(0, 3).some(({ text }) => /^(?:typedef|struct|class|union)$/.test(text));
  readDeclaration(
    reading,
    hasMethods ? cutDeclaration(streamOf(reading, tokens), true) : tokens,
    scope,
    undefined,
    undefined,
  );
}

/** Those of the scope that stand in a `sizeof` or `decltype`. */
function variablesMeasured(reading: Reading, tokens: readonly Token[], scope: Scope): Set<string> {
  const measures = (text: string = ""): boolean => text === "sizeof" || typeofKeywords.has(text);
  const names = tokens.filter((_, index) => index > 1 && measures(tokens[index - 2]?.text)).map(({ text }) => text);
  return new Set(names.filter((name) => lookUp(reading, parseName(name), scope)?.kind === "variable"));
}

/** Hosts often declare a struct next to the call that sends it. */
export function readLocalRecords(reading: Reading, declaration: FunctionDeclaration): void {
  const { body } = declaration;
  if (!body || !definesRecord.test(body.place.source.text.slice(body.place.start, body.place.end))) return;
  const tokens = reading.rereader.tokensOf(body);
  const outer = scopeOfBody(reading, declaration);
  // Of the function's variables, only those matter that hide one whose type is taken.
  const hidden = variablesMeasured(reading, tokens, outer);
  const scope =
    hidden.size > 0 ? readSignature(reading, declaration, reading.rereader.tokensOf(declaration.head)).scope : outer;
  const hides = (index: number): boolean => {
    let name = index + 1;
    while (/^[*&]$/.test(tokens[name]?.text ?? "") || typeKeywords.has(tokens[name]?.text ?? "")) name++;
    return tokens[index]?.kind === "word" && hidden.has(tokens[name]?.text ?? "");
  };
  const blocks = [innerScope(scope)];
  const variables = reading.found.variables.length;
  for (let index = 1; index < tokens.length; index++) {
    const text = tokens[index]?.text ?? "";
    const block = blocks.at(-1) ?? scope;
    const startsStatement = /^[{};]$/.test(tokens[index - 1]?.text ?? "");
    if (text === "{") blocks.push(innerScope(block));
    else if (text === "}") blocks.pop();
    else if (startsStatement && (declaresForTypes.test(text) || tokens[index + 1]?.text === "const" || hides(index))) {
      const end = nextAtTop(tokens, index, ";", false);
      readLocalDeclaration(reading, tokens.slice(index, end + 1), block);
      index = end;
    }
  }
  reading.found.variables.length = variables;
}
