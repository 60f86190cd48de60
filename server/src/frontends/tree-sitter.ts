// The one door to tree-sitter. The library keeps its WebAssembly instance for good, so after an abort it is loaded afresh.
// eslint-disable-next-line no-restricted-imports -- the grammars are part of the program, not of the workspace
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Language, Parser, Tree } from "web-tree-sitter";

export type Grammar = "c" | "cpp" | "java" | "python";

/** Node's own types leave this global out. */
declare const WebAssembly: { readonly Module: new (bytes: Uint8Array) => object; readonly RuntimeError: typeof Error };

/** The build copies each file that is named in this way beside the bundle, and rewrites the path. */
const grammarFiles: Record<Grammar, () => string> = {
  c: () => require.resolve("tree-sitter-wasm/c/tree-sitter-c.wasm"),
  cpp: () => require.resolve("tree-sitter-wasm/cpp/tree-sitter-cpp.wasm"),
  java: () => require.resolve("tree-sitter-wasm/java/tree-sitter-java.wasm"),
  python: () => require.resolve("tree-sitter-wasm/python/tree-sitter-python.wasm"),
};

interface Runtime {
  readonly library: { readonly Parser: typeof Parser; readonly Language: typeof Language };
  readonly parsers: Map<Grammar, Parser>;
}

/** Far more progress reports than real code takes. Error recovery on garbage can be quadratic. */
const reportsPerCharacter: number = 0.2;
const reportsAtLeast: number = 2_000;

let starting: Promise<void> | undefined;
let runtime: Runtime | undefined;

async function load(): Promise<void> {
  const script = require.resolve("web-tree-sitter");
  const requireAfresh = createRequire(script);
  const library = requireAfresh(script) as Runtime["library"];
  delete requireAfresh.cache[script];
  await library.Parser.init({ locateFile: () => require.resolve("web-tree-sitter/web-tree-sitter.wasm") });
  runtime = { library, parsers: new Map() };
}

/** Resolves when `withTree` can be called. After an abort it resolves when the new instance is ready. */
export function startTreeSitter(): Promise<void> {
  return (starting ??= load());
}

function parserFor(grammar: Grammar): Parser {
  if (!runtime) throw new Error("the parser is not running");
  let parser = runtime.parsers.get(grammar);
  if (!parser) {
    const bytes = readFileSync(grammarFiles[grammar]());
    parser = new runtime.library.Parser();
    parser.setLanguage(runtime.library.Language.loadSync(new WebAssembly.Module(bytes)));
    runtime.parsers.set(grammar, parser);
  }
  return parser;
}

/** Text that would take far too long reads as if it were empty. */
function parse(parser: Parser, text: string): Tree {
  let reportsLeft = reportsAtLeast + text.length * reportsPerCharacter;
  let tree = parser.parse(text, null, { progressCallback: (): boolean => --reportsLeft < 0 });
  if (!tree) {
    parser.reset();
    tree = parser.parse("");
  }
  if (!tree) throw new Error("the parser gave no tree");
  return tree;
}

/** The tree is deleted when `use` returns, so no node may outlive it. An abort is rethrown, and starts a new instance. */
export function withTree<Result>(grammar: Grammar, text: string, use: (tree: Tree) => Result): Result {
  let tree: Tree | undefined;
  try {
    tree = parse(parserFor(grammar), text);
    return use(tree);
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError && runtime) {
      tree = runtime = undefined;
      starting = load();
    }
    throw error;
  } finally {
    tree?.delete();
  }
}
