// The one door to tree-sitter. The library keeps its WebAssembly instance for good, so after an abort it is loaded afresh.
import type { Language, Parser, Tree } from "web-tree-sitter";
import { syntaxLimits } from "../../base/limits/syntax";
import { LimitError, requireWithin } from "../../base/limit-error";
import { parserHost } from "../../base/parser-host";

/** Gives a grammar's file, as `require.resolve("PACKAGE/NAME.wasm")`. The build copies each such file beside the bundle. */
export type Grammar = () => string;

/** Node's own types leave this global out. */
declare const WebAssembly: {
  readonly Module: new (bytes: Uint8Array) => object;
  readonly RuntimeError: typeof Error;
};

interface Runtime {
  readonly library: { readonly Parser: typeof Parser; readonly Language: typeof Language };
  readonly parsers: Map<Grammar, Parser>;
}

let starting: Promise<void> | undefined;
let runtime: Runtime | undefined;
const abortsByText: Map<string, number> = new Map();
/** Several readers ask for one file's tree, and finding that it passes a limit takes as long as a parse. */
let lastRefused: { readonly text: string; readonly error: LimitError } | undefined;

/** The work may be tried again once `startTreeSitter` has resolved. */
export class ParserRestarting extends Error {}

async function load(): Promise<void> {
  const library = (await parserHost().loadLibrary()) as Runtime["library"];
  runtime = { library, parsers: new Map() };
}

/** Resolves when `withTree` can be called. After an abort it resolves when the new instance is ready. */
export function startTreeSitter(): Promise<void> {
  return (starting ??= load());
}

function parserFor(grammar: Grammar): Parser {
  if (!runtime) throw new ParserRestarting("the parser is not running");
  let parser = runtime.parsers.get(grammar);
  if (!parser) {
    const bytes = parserHost().readGrammar(grammar());
    parser = new runtime.library.Parser();
    parser.setLanguage(runtime.library.Language.loadSync(new WebAssembly.Module(bytes)));
    runtime.parsers.set(grammar, parser);
  }
  return parser;
}

function parse(grammar: Grammar, text: string): Tree {
  const { characters, parserAborts, parseTime } = syntaxLimits;
  requireWithin(characters, text.length);
  if (abortsByText.size > 0 && abortsByText.get(text) === parserAborts.most) throw new LimitError(parserAborts);
  const parser = parserFor(grammar);
  // Recovery from errors in garbage can be quadratic within one of the parser's steps, so a count of steps cannot bound it.
  const allowed = 1e6 + text.length * parseTime.most;
  const start = parserHost().cpuSeconds();
  const tree = parser.parse(text, null, {
    progressCallback: (): boolean => (parserHost().cpuSeconds() - start) * 1e6 > allowed,
  });
  if (tree) return tree;
  parser.reset();
  throw new LimitError(parseTime);
}

/** The tree is deleted when `use` returns, so no node may outlive it. An abort starts a new instance. */
export function withTree<Result>(grammar: Grammar, text: string, use: (tree: Tree) => Result): Result {
  if (lastRefused?.text === text) throw lastRefused.error;
  let tree: Tree | undefined;
  try {
    tree = parse(grammar, text);
    requireWithin(syntaxLimits.nodes, tree.rootNode.descendantCount);
    return use(tree);
  } catch (error) {
    if (error instanceof LimitError) lastRefused = { text, error };
    // A stack overflow inside the parser leaves it as broken as an abort does.
    const isAbort = error instanceof WebAssembly.RuntimeError || (error instanceof RangeError && !tree);
    if (!isAbort) throw error;
    abortsByText.set(text, (abortsByText.get(text) ?? 0) + 1);
    tree = runtime = undefined;
    starting = load();
    throw new ParserRestarting(`the parser aborted: ${error.message}`, { cause: error });
  } finally {
    tree?.delete();
  }
}
