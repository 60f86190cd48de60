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
