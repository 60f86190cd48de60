// Cuts the token stream into top-level declarations, so that a half-typed one damages only itself. Function bodies
// and brace initialisers become single deferred tokens, and every declaration, a member too, comes out ending in `;`.
import { preprocessorLimits } from "../../base/limits/preprocessor";
import { declarationLimits } from "../../base/limits/declarations";
import { requireWithin } from "../../base/limit-error";
import { unknown, type Unknown } from "../../base/unknown";
import { placeOf, semicolonAfter, type Token } from "./preprocess/token";
import { closingAngle, closingBracket } from "./brackets";
import {
  attributeKeywords,
  classKeys,
  functionSuffixes,
  soundsLikeLayout,
  typeKeywords,
  typeofKeywords,
  words,
} from "./keywords";

export interface TokenStream {
  readonly pack: number | Unknown | undefined;
  /** The opening braces of the structs and enums that are being cut. */
  readonly openTypes: Token[];
  next(isBetweenDeclarations?: boolean): Token;
  putBack(token: Token): void;
  skipBraces(open: Token, keepTokens: boolean): Token;
  skipParameters?(open: Token, name: string): Token | undefined;
}

/** The most tokens of attributes that are taken to stand before a `__kernel`. */
const longestHead = 100;

const endsType: ReadonlySet<string> = words("* & > ::");
/** After these a list is needed at once, or may be no function's. */
const needsParameters: ReadonlySet<string> = words("constexpr operator typedef = : (");

type Braces = "namespace" | "type" | "function" | "initializer";

/** Empty at the end of the stream. `namespace a {`, `extern "C" {` and their `}` come out on their own. */
export function cutDeclaration(stream: TokenStream, isCpp: boolean): Token[] {
  const tokens: Token[] = [];
  const outerStarts: number[] = [];
  let start = 0;
  let parentheses = 0;
  let braceLists = 0;
  if (stream.openTypes.length > 0) stream.openTypes.length = 0;
  for (;;) {
    const token = stream.next(tokens.length === 0);
    if (token.kind === "end") return tokens;
    requireWithin(declarationLimits.declarationTokens, tokens.length, token);
    if (token.startsLine && tokens.length > 0 && cannotContinue(tokens, token, outerStarts.length, isCpp)) {
      stream.putBack(token);
      return tokens;
    }

    let ends = token.text === ";";
    if (token.startsLine && parentheses === 0 && isLoneMacro(tokens, start, token)) {
      stream.putBack(token);
      ends = true;
    } else if (token.text === "{") {
      const braces = parentheses > 0 ? "initializer" : classifyBraces(tokens, start, isCpp);
      if (braces === "namespace" && outerStarts.length === 0) return [...tokens, token];
      if (braces === "type") {
        token.pack = stream.pack;
        stream.openTypes.push(token);
        requireWithin(declarationLimits.declarationNesting, outerStarts.push(start), token);
        start = tokens.push(token);
        continue;
      }
      tokens.push(stream.skipBraces(token, braces === "initializer" && mayBeConstant(tokens, start)));
      ends = braces === "function";
      requireWithin(declarationLimits.braceLists, ++braceLists, token);
    } else if (token.text === "}" && outerStarts.length === 0) {
      if (tokens.length === 0) return [token];
      stream.putBack(token);
      return tokens;
    } else {
      const name = token.text === "(" && parentheses === 0 ? functionName(tokens, start) : undefined;
      const parameters = name === undefined ? undefined : stream.skipParameters?.(token, name);
      tokens.push(token);
      if (parameters) tokens.push(parameters);
      if (token.text === "(") requireWithin(preprocessorLimits.expressionNesting, ++parentheses, token);
      else if (token.text === ")") parentheses = Math.max(0, parentheses - 1);
      else if (token.text === "}") {
        start = outerStarts.pop() ?? 0;
        closeType(stream);
      } else if (token.text === ":" && /^(?:public|private|protected)$/.test(tokens[start]?.text ?? "")) {
        start = tokens.length;
      }
    }
    if (!ends) continue;
    const last = tokens.at(-1) ?? token;
    if (last.text !== ";") tokens.push(semicolonAfter(last));
    if (outerStarts.length === 0) return tokens;
    start = tokens.length;
    parentheses = braceLists = 0;
  }
}

/** Clang packs a struct as at its opening brace, and GCC as at its closing one. */
function closeType({ openTypes, pack }: TokenStream): void {
  const open = openTypes.pop();
  if (open && open.pack !== pack && typeof open.pack !== "object") {
    open.pack = unknown("compilers disagree on a `#pragma pack` between its braces", placeOf(open));
  }
}

/** The last word, if it may name a function whose parameters are not needed until someone asks for its signature. */
function functionName(tokens: readonly Token[], start: number): string | undefined {
  if (tokens.length < start + 2) return undefined;
  const { kind, text: name } = tokens[tokens.length - 1] as Token;
  const before = tokens[tokens.length - 2] as Token;
  if (kind !== "word" || (before.kind !== "word" && !endsType.has(before.text)) || !/[a-z]/.test(name))
    return undefined;
  if (attributeKeywords.has(name) || typeofKeywords.has(name) || typeKeywords.has(name)) return undefined;
  for (let index = start; index < tokens.length; index++) {
    const { text } = tokens[index] as Token;
    if (needsParameters.has(text) || (text === "template" && tokens[index + 1]?.text !== "<")) return undefined;
  }
  return name;
}

/** A word that can only start a declaration shows that the one before it lacks its end. */
function cannotContinue(tokens: readonly Token[], token: Token, depth: number, isCpp: boolean): boolean {
  const { text, source, start } = token;
  const previous = tokens.at(-1);
  if (depth === 0 && classKeys.has(text)) {
    return previous?.text === "}" || (tokens.at(-2)?.text === "}" && previous?.kind === "word");
  }
  const isKernel = text === "__kernel" || (text === "kernel" && source.text.startsWith(" void", token.end));
  if (!isKernel && text !== "typedef" && text !== "namespace") return false;
  if (depth > 0) return !(isCpp && text === "typedef") && source.text[start - 1] === "\n";
  if (!isKernel) return tokens.length > 1;
  // A tool may turn `const char *text = "`, and the lines up to `";`, into a string.
  const opensText = tokens.at(-2)?.text === "=" && previous?.text.startsWith('"') === true;
  return opensText || tokens.length > longestHead || tokens.some(({ text }) => text === "}");
}

/** `DECLARE_SOMETHING(x)` or `BEGIN_SOMETHING` on a line of its own, from a header that was not read. */
function isLoneMacro(tokens: readonly Token[], start: number, next: Token): boolean {
  const name = start < tokens.length ? tokens[start] : undefined;
  if (name?.kind !== "word" || !/^[A-Z][A-Z\d]*_\w+$|^[A-Z]{5,}$/.test(name.text) || soundsLikeLayout(name.text))
    return false;
  if (tokens.length === start + 1) {
    return (
      next.text === "}" ||
      classKeys.has(next.text) ||
      /^(?:typedef|namespace|using|template|public|private|protected)$/.test(next.text)
    );
  }
  const continues = next.text !== "}" && (next.kind !== "word" || functionSuffixes.has(next.text));
  return !continues && tokens[start + 1]?.text === "(" && closingBracket(tokens, start + 1) === tokens.length - 1;
}

function mayBeConstant(tokens: readonly Token[], start: number): boolean {
  const head = tokens.slice(start).map((token) => token.text);
  return (head.includes("const") || head.includes("constexpr")) && !head.includes("[");
}

/** What a `{` opens, from the tokens of its declaration so far. */
function classifyBraces(tokens: readonly Token[], start: number, isCpp: boolean): Braces {
  if (tokens.length === start) return "function";
  if (tokens.at(-1)?.kind === "string" && tokens.at(-2)?.text === "extern") return "namespace";
  let key = -1;
  let hasParameters = false;
  for (let index = start; index < tokens.length; index++) {
    const text = tokens[index]?.text ?? "";
    const previous = tokens[index - 1];
    if (text === "namespace") return "namespace";
    if (text === "operator") return "function";
    if (text === "=" && !hasParameters) return "initializer";
    if (classKeys.has(text) && !hasParameters) key = index;
    else if (text === "}" || text === "*" || text === "&") key = -1;
    else if (text === "{" || text === "[") index = closingBracket(tokens, index) - (text === "{" ? 1 : 0);
    else if (text === "<" && previous?.kind === "word") {
      const close = closingAngle(tokens, index);
      // A comparison, as in `enable_if_t<N < 3>`, hides the end of the list. Its `=` starts no initialiser.
      if (close < 0 && previous.text === "template") return "function";
      index = Math.max(index, close);
    } else if (text === ":" && hasParameters) return endsMemberInitializers(tokens) ? "function" : "initializer";
    else if (text === ":" && key >= 0) return "type";
    else if (text === "(") {
      const close = closingBracket(tokens, index);
      const after = tokens[close + 1];
      const isAttribute = attributeKeywords.has(previous?.text ?? "") || typeofKeywords.has(previous?.text ?? "");
      const isMacro: boolean = !hasParameters && after?.kind === "word" && isDeclarationWord(after.text, key >= 0);
      hasParameters ||= !isAttribute && !isMacro && !(key >= 0 && index === key + 2);
      index = close;
    }
  }
  return hasParameters ? "function" : key >= 0 && !(isCpp && namesVariable(tokens, key)) ? "type" : "initializer";
}

/** `struct timeval start{}`, as against `struct LIB_API shape {`. */
function namesVariable(tokens: readonly Token[], key: number): boolean {
  if (tokens.length !== key + 3 || tokens[key - 1]?.text === "typedef") return false;
  const tag = tokens[key + 1]?.text ?? "";
  const isMacro = /^[A-Z\d_]{2,}$|^__|_api$|export|packed$|aligned$/.test(tag);
  return !isMacro && /^\w/.test(tag) && /^(?!final$|sealed$)[a-z]/.test(tokens[key + 2]?.text ?? "");
}

function isDeclarationWord(word: string, inClassHead: boolean): boolean {
  if (functionSuffixes.has(word) || attributeKeywords.has(word)) return false;
  return inClassHead || classKeys.has(word) || typeKeywords.has(word);
}

/** After `: a(1), b{2}` comes the body, but after `: a(1), b` comes `b`'s value. */
function endsMemberInitializers(tokens: readonly Token[]): boolean {
  const last = tokens.at(-1);
  return last?.kind !== "word" && last?.text !== ">";
}
