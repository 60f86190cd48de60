// What the parser asks of the machine. A thread has one parser, so its host is installed once, by whoever starts the thread.

export interface ParserHost {
  /** A new instance of web-tree-sitter, ready for use. */
  loadLibrary(): Promise<unknown>;
  readGrammar(path: string): Uint8Array;
  /** Of this process so far. */
  cpuSeconds(): number;
}

let installed: ParserHost | undefined;

export function installParserHost(host: ParserHost): void {
  installed = host;
}

export function parserHost(): ParserHost {
  if (!installed) throw new Error("no parser host is installed");
  return installed;
}
