import { expect, it } from "vitest";
import { Memo } from "../../server/src/base/memo";

it("runs a cell again only when something that it read came out different", () => {
  const memo = new Memo();
  const [text, unrelated] = [memo.input("ab"), memo.input(0)];
  const runs: string[] = [];
  const length = memo.cell(() => (runs.push("length"), text.get().length));
  const double = memo.cell(() => (runs.push("double"), length() * 2));

  expect(double()).toBe(4);
  unrelated.set(1);
  expect(double()).toBe(4);
  text.set("cd");
  expect(double()).toBe(4);
  text.set("e");
  expect(double()).toBe(2);
  expect(runs).toEqual(["double", "length", "length", "length", "double"]);
});

it("a pair of keys comes back as it was given, whatever they hold", () => {
  const echo = new Memo().keyedByPair((first, second) => [first, second]);
  expect([echo("a\0 1", "b"), echo("a", "\0 1b"), echo("", "")]).toEqual([
    ["a\0 1", "b"],
    ["a", "\0 1b"],
    ["", ""],
  ]);
});
