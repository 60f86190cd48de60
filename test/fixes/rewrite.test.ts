import { expect, test } from "vitest";
import { between, Rewriter } from "../../server/src/edits/editing/rewrite";
import { codeOf, prologueEnd } from "../../server/src/edits/editing/source-text";
import { applyEdits } from "../../server/src/base/edits";

test("text that moves takes the edits inside it along", () => {
  const source = { path: "/a.c", text: "{one, two}" };
  const rewriter = new Rewriter();
  const [one, two] = [between(source, 1, 4), between(source, 6, 9)];
  rewriter.wrap(one, "f(", ")");
  rewriter.wrap(one, "", ".xyz");
  rewriter.wrap(one, "", ".xyz");
  rewriter.replace(between(source, 0, 10), "{", two, ", ", one, "}");
  expect(applyEdits(source.text, rewriter.finish().edits)).toBe("{two, f(one.xyz)}");
});

test("an edit never splits a CRLF", () => {
  const source = { path: "/a.c", text: "a\r\nb" };
  const rewriter = new Rewriter();
  rewriter.replace(between(source, 0, 4), "a\rc\nb");
  expect(rewriter.finish().edits).toMatchObject([{ place: { start: 1, end: 3 }, text: "\rc\n" }]);
});

test.each([
  "@struct S",
  "/* Licence. */\n\n@// About S.\nstruct S",
  "#pragma once\n@struct S",
  "#ifndef S_H\n#define S_H\n@#define N 4\nstruct S",
  "#include <a.h>\n#include <b.h>\n@namespace n {\n#include <c.h>\nstruct S",
  "#include <a.h>\n@#ifdef _WIN32\n#include <windows.h>\n#endif\nstruct S",
  "#if A\n#include <a.h>\n#else\n@struct S",
])("an include goes at the mark in %j", (marked) => {
  const text = marked.replace("@", "");
  expect(prologueEnd({ path: "/a.h", text }, text.indexOf("struct S"))).toBe(marked.indexOf("@"));
});

test.each([
  ["a // b \\\nc\nd", ["a", "d"]],
  ['a R"x(\n#include "b" )" c\n)x" d', ["a", "d"]],
])("the words of code in %j", (text, words) => {
  expect(codeOf({ path: "/a.cpp", text }).match(/\w+/g)).toEqual(words);
});
