// The tree-sitter grammar that parses whole Python files.
import type { FileGrammar } from "../parsing/file-tree";
import { pythonLexicon } from "./lexicon";

export const pythonGrammar: FileGrammar = {
  grammar: () => require.resolve("tree-sitter-wasm/python/tree-sitter-python.wasm"),
  lexicon: pythonLexicon,
  tableOpener: "[",
};
