import { beforeAll, expect, test } from "vitest";
import { startTreeSitter, withTree } from "../../server/src/languages/parsing/tree-sitter";

beforeAll(startTreeSitter);

test.each([
  ["c", "int a;", "translation_unit"],
  ["cpp", "auto a = [] {};", "translation_unit"],
  ["java", "class A {}", "program"],
  ["python", "a = 1", "module"],
] as const)("loads the %s grammar on first need", (grammar, text, root) => {
  expect(withTree(grammar, text, ({ rootNode }) => [rootNode.type, rootNode.hasError])).toEqual([root, false]);
});

test("a new instance follows an abort", async () => {
  const languageOf = () => withTree("c", "int a;", (tree) => tree.language.constructor);
  const before = languageOf();
  const abort = () => {
    throw new WebAssembly.RuntimeError("Aborted()");
  };
  expect(() => withTree("c", "int a;", abort)).toThrow("Aborted");
  await startTreeSitter();
  expect(languageOf()).not.toBe(before);
});
