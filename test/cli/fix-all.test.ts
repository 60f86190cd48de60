import { expect, test } from "vitest";
import { fixAll } from "../../server/src/engine/fix-all";
import { safe, safeUnless, type Finding, type Fix } from "../../server/src/model/finding";
import { textAt } from "../../server/src/base/source";
import type { Service } from "../../server/src/engine/service-api";

/** Each capital letter is a finding. `cure` gives the letter's fixes, as replacement texts; `!` marks an unsafe one. */
async function fixLetters(text: string, unsafe: boolean, cure: (letter: string, text: string) => string[]) {
  let source = { path: "/a.cl", text };
  const findings = () =>
    [...source.text.matchAll(/[A-Z]/g)].map(
      ({ index }) =>
        ({ severity: "error", related: [], place: { source, start: index, end: index + 1 } }) as unknown as Finding,
    );
  const service = {
    setOpenText: async (path: string, text: string) => void (source = { path, text }),
    verifies: () => true,
    proposalsFor: ({ place }: Finding): Fix[] =>
      cure(textAt(place), source.text).map((text) => ({
        title: text,
        edits: [{ place, text }],
        safety: safeUnless(text.includes("!") ? [{ reason: "why" }] : []),
      })),
  };
  const { withheld } = await fixAll(service as unknown as Service, { unsafe, findings });
  return [source.text, withheld.length];
}

test("an unsafe fix waits for permission, and never beats a safe one", async () => {
  const cure = (letter: string) => (letter === "A" ? ["a!"] : ["b!", "b"]);
  expect(await fixLetters("A B", false, cure)).toEqual(["A b", 1]);
  expect(await fixLetters("A B", true, cure)).toEqual(["a! b", 0]);
});

test("a later round takes what an earlier fix made possible", async () => {
  const cure = (letter: string, text: string) => (letter === "A" && text.includes("B") ? [] : [letter.toLowerCase()]);
  expect(await fixLetters("A B", false, cure)).toEqual(["a b", 0]);
});

test("fixes that undo each other do not run for ever", async () => {
  expect(await fixLetters("A", false, (letter) => [letter === "A" ? "B" : "A"])).toEqual(["A", 0]);
});

/** One finding in each of 64 files. Its first proposal is `first`, and `bad` does not verify. */
async function fixFiles(first: (index: number) => string) {
  const texts = new Map(Array.from({ length: 64 }, (_, index) => [`/${index}`, "A"]));
  let verifications = 0;
  const findings = () =>
    [...texts].flatMap(([path, text]) =>
      text === "A" ? { severity: "error", related: [], place: { source: { path, text }, start: 0, end: 1 } } : [],
    ) as unknown as Finding[];
  const service = {
    setOpenText: async (path: string, text: string) => void texts.set(path, text),
    proposalsFor: ({ place }: Finding): Fix[] =>
      [first(Number(place.source.path.slice(1))), "second"].map((text) => ({
        safety: safe,
        title: text,
        edits: [{ place, text }],
      })),
    verifies: (entries: { fix: Fix }[]) => (verifications++, entries.every(({ fix }) => fix.title !== "bad")),
  };
  await fixAll(service as unknown as Service, { unsafe: false, findings });
  return { texts: [...texts.values()], verifications };
}

test("fixes in different files are verified together", async () => {
  expect(await fixFiles(() => "good")).toEqual({ texts: Array(64).fill("good"), verifications: 1 });
});

test("a proposal that fails is found by halving, and gives way to the next", async () => {
  const { texts, verifications } = await fixFiles((index) => (index === 20 ? "bad" : "good"));
  expect(texts).toEqual(Array(64).fill("good").with(20, "second"));
  expect(verifications).toBeLessThan(20);
});

test("fixes that add a typedef take turns", async () => {
  expect((await fixFiles((index) => (index < 3 ? "typedef" : "good"))).verifications).toBe(3);
});
