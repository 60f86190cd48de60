// Prepares Node for the analysis: V8's settings, and the loading of the parser.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import { installParserHost } from "../base/parser-host";

/** Node's own types leave this global out. */
declare const WebAssembly: { readonly Memory: new (pages: { initial: number; maximum: number }) => object };

/** Of 64 KB. Left to itself, the parser takes 2 GB before it gives up on some garbage. */
const memoryPages = { initial: 512, maximum: 4096 } as const;

/** The library keeps its WebAssembly instance for good, so each call loads its script afresh. */
async function loadLibrary(): Promise<unknown> {
  // Optimising a grammar's huge lexer takes about 40 MB and a third of a start's CPU time, and parsing never repays it.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  const script = require.resolve("web-tree-sitter");
  const requireAfresh = createRequire(script);
  const library = requireAfresh(script) as { readonly Parser: { init(options: object): Promise<void> } };
  delete requireAfresh.cache[script];
  await library.Parser.init({
    locateFile: (): string => require.resolve("web-tree-sitter/web-tree-sitter.wasm"),
    wasmMemory: new WebAssembly.Memory(memoryPages),
    // An abort is reported where it is caught.
    printErr: (): void => undefined,
  });
  return library;
}

/** Call it before the first service is made. */
export function prepareRuntime(): void {
  // The analysis is spread over so many lukewarm functions that V8's defaults spend a third of a check on optimising them.
  setFlagsFromString("--max-inlined-bytecode-size=60 --max-inlined-bytecode-size-cumulative=120");
  // Later versions are slower to optimise as they are, and would complain of the flag.
  if (/^(?:10|11\.[0-3])\./.test(process.versions.v8)) setFlagsFromString("--interrupt-budget=700000");
  installParserHost({ loadLibrary, readGrammar: readFileSync, cpuSeconds: () => process.cpuUsage().user / 1e6 });
}
