import { beforeAll, expect, test } from "vitest";
import { javaGrammar } from "../../server/src/languages/java/grammar";
import { pythonGrammar } from "../../server/src/languages/python/grammar";
import { startTreeSitter, withTree } from "../../server/src/languages/parsing/tree-sitter";

beforeAll(startTreeSitter);

test.each([
  ["java", javaGrammar.grammar, "class A {}", "program"],
  ["python", pythonGrammar.grammar, "a = 1", "module"],
] as const)("loads the %s grammar on first need", (_, grammar, text, root) => {
  expect(withTree(grammar, text, ({ rootNode }) => [rootNode.type, rootNode.hasError])).toEqual([root, false]);
});

test("a new instance follows an abort", async () => {
  const languageOf = () => withTree(pythonGrammar.grammar, "b = 2", (tree) => tree.language.constructor);
  const before = languageOf();
  const abort = () => {
    throw new WebAssembly.RuntimeError("Aborted()");
  };
  expect(() => withTree(pythonGrammar.grammar, "b = 2", abort)).toThrow("Aborted");
  await startTreeSitter();
  expect(languageOf()).not.toBe(before);
});
