import { expect, test } from "vitest";
import { fixAll } from "../../server/src/fix-all";
import type { Finding, Fix } from "../../server/src/model/finding";
import { textAt } from "../../server/src/model/source";
import type { Service } from "../../server/src/service-api";

/** Each capital letter is a finding. `cure` gives the letter's fixes, as replacement texts; `!` marks an unsafe one. */
async function fixLetters(text: string, unsafe: boolean, cure: (letter: string, text: string) => string[]) {
  let source = { path: "/a.cl", text };
  const findings = () =>
    [...source.text.matchAll(/[A-Z]/g)].map(
      ({ index }) => ({ severity: "error", place: { source, start: index, end: index + 1 } }) as Finding,
    );
  const service = {
    setOpenText: async (path: string, text: string) => void (source = { path, text }),
    fixesFor: ({ place }: Finding): Fix[] =>
      cure(textAt(place), source.text).map((text) => ({
        title: text,
        edits: [{ place, text }],
        unsafeBecause: text.includes("!") ? "why" : undefined,
      })),
  };
  const { withheld } = await fixAll(service as Service, { unsafe, findings });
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
