// C# layouts, fixed structs, generated twins and assertions, against .NET's compiler and runtime.
import { beforeAll, expect, test } from "vitest";
import { startTreeSitter } from "../../server/src/languages/parsing/tree-sitter";
import { misplaced, recordedCount, recordedSeed, richKernel } from "../csharp/programs";
import { probeLayouts } from "../support/clang";
import { dotnetAnswers, generatedStructs, ourAnswers, runCSharp } from "../support/csharp";
import { edited, fixed, refactoringsAt } from "../support/fixes";

beforeAll(startTreeSitter);

test("the recorded answers are .NET's", async () => {
  const answers = dotnetAnswers(generatedStructs(recordedSeed, recordedCount));
  await expect(`${answers.join("\n")}\n`).toMatchFileSnapshot("../csharp/dotnet-answers.txt");
});

test.each([1, 2])("generated structs of seed %i have .NET's layouts", (seed) => {
  const program = generatedStructs(seed, 600);
  expect(ourAnswers(program)).toEqual(dotnetAnswers(program));
});

const assertionsIn = async (files) =>
  (await refactoringsAt(files, "Body.cs", "Body")).find(({ title }) => title.startsWith("Insert size"))!;

test.each(misplaced)("a struct of %s compiles once it is fixed, and passes its assertions", async (_, files) => {
  const main = { "main.cs": "System.Console.Write(System.Runtime.CompilerServices.Unsafe.SizeOf<Body>());" };
  const { files: after } = await fixed(files, "Give the struct the kernel's layout");
  const [{ size }] = probeLayouts({ files, root: "k.cl", target: "opencl64" }, [{ type: "Body", members: [] }]);
  const asserted = edited(after, (await assertionsIn(after)).edits);
  expect(asserted["Body.cs"]).toContain("OffsetOf");
  expect(runCSharp({ ...asserted, ...main })).toBe(`${size}`);
});

test("assertions stop a program whose struct differs", async () => {
  const [[, files]] = misplaced;
  const asserted = edited(files, (await assertionsIn(files)).edits);
  expect(() => runCSharp({ ...asserted, "main.cs": "return;" })).toThrow(/Body must be 64 bytes/);
});

test("a generated twin has clang's layout of the kernel's struct", async () => {
  const files = { "k.cl": richKernel };
  const twin = (await refactoringsAt(files, "k.cl", "Scene")).find(({ title }) => title.includes("in C#"))!;
  const members = {
    base: "base",
    span: "span",
    "lights[1]": "lights_1",
    grid: "grid",
    level: "level",
    "range.high": "range_high",
  };
  const [{ size, offsets }] = probeLayouts({ files, root: "k.cl", target: "opencl64" }, [
    { type: "Scene", members: Object.keys(members) },
  ]);
  const shown = Object.values(members).map((name) => `{Marshal.OffsetOf<Scene>("${name}")}`);
  const main = `using System.Runtime.InteropServices; System.Console.Write($"{Marshal.SizeOf<Scene>()} ${shown.join(" ")}");`;
  expect(runCSharp({ "Scene.cs": twin.withNewFile!.text, "main.cs": main })).toBe(
    [size, ...Object.values(offsets)].join(" "),
  );
});
