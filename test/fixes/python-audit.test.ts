// When giving a dtype or a ctypes structure the kernel's layout is safe. The oracle suite runs the same programs.
import { expect, test } from "vitest";
import { hazardsOf, isSafe } from "../../server/src/model/finding";
import { edited, fixed, hazardPlaces } from "../support/fixes";
import { pythonUses, pythonWorkspace } from "./python-uses";

test.each(pythonUses)("$library: $name", async (use) => {
  const { fix } = await fixed(pythonWorkspace(use), "Give the", undefined, "layout-mismatch");
  expect(isSafe(fix), JSON.stringify(hazardsOf(fix).map(({ reason }) => reason))).toBe(use.isSafe);
  expect(fix.effect).toBe("`Body` grows from 20 to 48 bytes on every platform.");
});

test.each([
  ["from bodies import Body as Row\nimport numpy\n\nnumpy.fromfile('a', Row)", "load.py"],
  ["import bodies\nimport numpy\n\nnumpy.fromfile('a', bodies.Body)", "tools/load.py"],
  ["from bodies import *\n\n\nbodies.tofile('a')", "save.py"],
])("a use in another file is a hazard, excluded or not: %j", async (text, path) => {
  const files = {
    ...pythonWorkspace({ library: "numpy", code: "" }),
    [path]: text,
    "opencl-layout.json": '{"exclude": ["tools"]}',
  };
  expect(hazardPlaces((await fixed(files, "Give the", undefined, "layout-mismatch")).fix)).toEqual([`${path}:4`]);
});

test("a call in another file gets keywords", async () => {
  const files = {
    ...pythonWorkspace({ library: "ctypes", code: "" }),
    "main.py": "import bodies\nbodies.Body(1, ((2, 3, 4)))\n",
  };
  const { fix } = await fixed(files, "Give the", undefined, "layout-mismatch");
  expect([isSafe(fix), edited(files, fix.edits)["main.py"]]).toEqual([
    true,
    expect.stringContaining("Body(1, at=((2, 3, 4)))"),
  ]);
});

test("a conversion between float and integer is unsafe", async () => {
  const files = pythonWorkspace({ library: "numpy", code: "" });
  const { fix } = await fixed(
    { ...files, "bodies.py": files["bodies.py"].replace("np.int32", "np.float32") },
    "Give the",
  );
  expect(hazardsOf(fix).map(({ reason }) => reason)).toEqual(["`id` will hold other values than before"]);
});
