import { expect, it } from "vitest";
import { layoutCases } from "../declarations/layout-cases";
import { evaluate } from "../support/clang";

it.each(layoutCases)("clang agrees on $name", ({ text, expected, language = "c++" }) => {
  const compilation = { files: { main: text }, root: "main", target: "linux-x64", language } as const;
  expect(evaluate(compilation, ["sizeof(S)", "_Alignof(S)"])).toEqual(expected);
});
