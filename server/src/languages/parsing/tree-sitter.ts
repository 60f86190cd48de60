// The one door to tree-sitter. The library keeps its WebAssembly instance for good, so after an abort it is loaded afresh.
// eslint-disable-next-line no-restricted-imports -- the grammars are part of the program, not of the workspace
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import type { Language, Parser, Tree } from "web-tree-sitter";
import { syntaxLimits } from "../../base/limits/syntax";
import { LimitError, requireWithin } from "../../base/limit-error";

/** Gives a grammar's file, as `require.resolve("PACKAGE/NAME.wasm")`. The build copies each such file beside the bundle. */
export type Grammar = () => string;

/** Node's own types leave this global out. */
declare const WebAssembly: {
  readonly Module: new (bytes: Uint8Array) => object;
  readonly Memory: new (pages: { initial: number; maximum: number }) => object;
  readonly RuntimeError: typeof Error;
};

interface Runtime {
  readonly library: { readonly Parser: typeof Parser; readonly Language: typeof Language };
  readonly parsers: Map<Grammar, Parser>;
}

/** Of 64 KB. Left to itself, the parser takes 2 GB before it gives up on some garbage. */
const memoryPages = { initial: 512, maximum: 4096 } as const;

let starting: Promise<void> | undefined;
let runtime: Runtime | undefined;
const abortsByText: Map<string, number> = new Map();
/** Several readers ask for one file's tree, and finding that it passes a limit takes as long as a parse. */
let lastRefused: { readonly text: string; readonly error: LimitError } | undefined;

/** The work may be tried again once `startTreeSitter` has resolved. */
export class ParserRestarting extends Error {}

async function load(): Promise<void> {
  // Optimising a grammar's huge lexer takes about 40 MB and a third of a start's CPU time, and parsing never repays it.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  const script = require.resolve("web-tree-sitter");
  const requireAfresh = createRequire(script);
  const library = requireAfresh(script) as Runtime["library"];
  delete requireAfresh.cache[script];
  const options = {
    locateFile: (): string => require.resolve("web-tree-sitter/web-tree-sitter.wasm"),
    wasmMemory: new WebAssembly.Memory(memoryPages),
    // An abort is reported where it is caught.
    printErr: (): void => undefined,
  };
  await library.Parser.init(options);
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
    const bytes = readFileSync(grammar());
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
  const start = process.cpuUsage();
  const tree = parser.parse(text, null, {
    progressCallback: (): boolean => process.cpuUsage(start).user > allowed,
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
