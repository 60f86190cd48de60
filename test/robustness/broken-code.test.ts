// The workspace throws on any contained fault, and the test's time limit catches a hang.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { inRealFile } from "../../server/src/base/source";
import { openWorkspace, pathOf } from "../support/workspace";
import { effort, mutated, mutation, seed, tokensOf } from "./edits";
import { sample } from "./sample";

/** The file, and those that give its code a meaning. */
function workspaceAround(name: string) {
  const isAlone = name.startsWith("tools/");
  const isTrace = (one: string) => /trace|ray/.test(one);
  const isNear = (other: string) =>
    isAlone ? other === name : !other.startsWith("tools/") && isTrace(other) === isTrace(name);
  return openWorkspace(Object.fromEntries(Object.entries(sample).filter(([other]) => isNear(other))));
}

async function use({ service }: Awaited<ReturnType<typeof openWorkspace>>, name: string, text: string, at: number) {
  const path = pathOf(name);
  await service.setOpenText(path, text);
  const { findings } = service.check();
  for (const { source, start, end } of findings.map(({ place }) => inRealFile(place))) {
    expect(0 <= start && start <= end && end <= source.text.length, text).toBe(true);
  }
  const offset = at % (text.length + 1);
  service.layoutAt(path, offset);
  service.bindingAt(path, offset);
  if (at % 4 > 0) return;
  service.structsIn(path);
  service.refactoringsAt(path, offset);
  if (findings.length > 0) service.fixesFor(findings[(at / 4) % findings.length]!);
}

describe.each(Object.entries(sample))("%s", (name, text) => {
  it("can be typed from its first character to its last", async () => {
    const workspace = await workspaceAround(name);
    let typed = "";
    for (const token of tokensOf(text)) {
      typed += token;
      await use(workspace, name, typed.trimEnd(), typed.length);
    }
    expect(workspace.findings()).toEqual((await workspaceAround(name)).findings());
  });

  it("survives random changes to its tokens", async () => {
    const workspace = await workspaceAround(name);
    const mutations = fc.array(mutation, { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(mutations, fc.noBias(fc.nat(9999)), (changes, at) =>
      use(workspace, name, changes.reduce(mutated, text), at),
    );
    await fc.assert(property, { seed, numRuns: 30 * effort });
  });
});
