import fc from "fast-check";
import { expect, it } from "vitest";
import { Memo } from "../../server/src/base/memo";
import { effort, seed } from "../robustness/edits";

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

it("gives what computing afresh gives, whichever inputs change and whichever cells are asked", () => {
  // A cell adds up two earlier nodes, of which the first chooses the second, and keeps little of the sum.
  const recipe = fc.tuple(fc.nat(), fc.nat(), fc.nat(), fc.integer({ min: 1, max: 6 }));
  const step = fc.record({ input: fc.constantFrom(0, 0, 0, 0, 0, 1), value: fc.nat(9), asked: fc.array(fc.nat()) });
  const many = { minLength: 20, maxLength: 80 };
  const property = fc.property(fc.noBias(fc.array(recipe, many)), fc.array(step, many), (recipes, steps) => {
    const memo = new Memo();
    const inputs = [memo.input(0), memo.input(0)];
    const compute = (at: number, read: (at: number) => number) => {
      if (at < inputs.length) return inputs[at].get();
      const [first, even, odd, divisor] = recipes[at - inputs.length];
      const chooser = read(first % at);
      return Math.floor((chooser + read((chooser % 2 ? odd : even) % at) + 3) / divisor);
    };
    const cells = memo.keyed((key) => compute(Number(key), (at) => cells(String(at))));
    for (const { input, value, asked } of steps) {
      inputs[input].set(value);
      const fresh: number[] = [];
      while (fresh.length < recipes.length) fresh.push(compute(fresh.length, (at) => fresh[at]));
      const all = [...asked.map((at) => at % fresh.length), fresh.length - 1];
      expect(all.map((at) => cells(String(at)))).toEqual(all.map((at) => fresh[at]));
      memo.sweep();
    }
  });
  fc.assert(property, { seed, numRuns: 20 * effort });
});

it("a lent object is made once, and each borrower rests on all that it has read", () => {
  const memo = new Memo();
  const [text, late] = [memo.input("ab"), memo.input(1)];
  let made = 0;
  const withParsed = memo.lent(() => {
    made++;
    let known: number | undefined;
    return { text: text.get(), late: () => (known ??= late.get()) };
  });
  const at = memo.keyed((index) => withParsed("key", (parsed) => `${parsed.text[Number(index)]}${parsed.late()}`));
  expect([at("0"), at("1"), made]).toEqual(["a1", "b1", 1]);
  late.set(2);
  expect([at("1"), at("0"), made]).toEqual(["b2", "a2", 2]);
  text.set("cd");
  expect([at("0"), at("1"), made]).toEqual(["c2", "d2", 3]);
});
