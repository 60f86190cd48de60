import { expect, test } from "vitest";
import { modelled, script } from "../python/promotion-cases";
import { runPython } from "../support/python";

test("the dtype of a product is the one that the installed NumPy gives", () => {
  const [version, ...rows] = runPython(`import numpy\nprint(numpy.__version__)\n${script}`).trim().split("\n");
  expect(modelled.map((row) => row.map((results) => results.at(version.startsWith("1.") ? -1 : 0)).join(" "))).toEqual(
    rows,
  );
});
