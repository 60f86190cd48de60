// The tree-sitter grammars that parse function bodies.
import type { Grammar } from "../../parsing/tree-sitter";

export const cGrammar: Grammar = () => require.resolve("tree-sitter-wasm/c/tree-sitter-c.wasm");
export const cppGrammar: Grammar = () => require.resolve("tree-sitter-wasm/cpp/tree-sitter-cpp.wasm");
