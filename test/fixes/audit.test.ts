// Which fixes are safe for each use of a struct. The oracle suite runs the same programs.
import { describe, expect, test } from "vitest";
import { hazardsOf, isSafe } from "../../server/src/model/finding";
import { offered } from "../support/fixes";
import { kinds, ordinaryUses, riskyUses, workspaceOf } from "./uses";

describe.each([
  ["an ordinary use", ordinaryUses],
  ["a use that depends on the layout", riskyUses],
])("%s", (_, uses) => {
  // A use in both languages is read as C and as C++ in turn.
  test.each(uses.map((use, index) => ({ ...use, index })))("$name", async (use) => {
    const language = use.language ?? (use.index % 2 ? "c" : "c++");
    const { fixes } = await offered(workspaceOf(language, [use]), undefined, "layout-mismatch");
    const byKind = kinds.map((kind) => fixes.find(({ title }) => title.startsWith(kind)));
    const reasons = fixes.flatMap(hazardsOf).map(({ reason }) => reason);
    expect(
      byKind.map((fix) => fix && !isSafe(fix)),
      [...new Set(reasons)].join("\n"),
    ).toEqual(kinds.map((kind) => use.unsafe.includes(kind)));
    expect(fixes.flatMap(hazardsOf).filter(({ place }) => !place)).toEqual([]);
  });
});
