// The tree-sitter grammar that parses whole Java files.
import type { FileGrammar } from "../parsing/file-tree";
import { javaLexicon } from "./lexicon";

export const javaGrammar: FileGrammar = {
  grammar: () => require.resolve("tree-sitter-wasm/java/tree-sitter-java.wasm"),
  lexicon: javaLexicon,
  tableOpener: "{",
};
