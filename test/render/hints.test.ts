import { expect, test } from "vitest";
import { hintsOn } from "../../server/src/render/hints";
import { viewOf } from "./view";

test.each([
  ["int a, b;", "int b, a;", ["a: @0 ≠ @4 on the host"]],
  ["long n;", "long n;", ["n;: 8 B ≠ 4 B on windows-x64"]],
  ["uchar n;", "unsigned char n : 1;", ["n;: 1 B ≠ 1 bit on the host"]],
  ["char a, b; int n;", "char a, b; int n;", ["b;: +2 padding"]],
])("hints in %s against %s", (kernel, host, expected) => {
  const hints = hintsOn(viewOf(kernel, host), false);
  expect(
    hints.map(({ after, label }) => `${after.source.text.slice(0, after.end).split(" ").at(-1)}: ${label}`),
  ).toEqual(expected);
});
