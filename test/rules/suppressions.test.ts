import { embeddedSource } from "../../server/src/base/embedding";
import { describe, expect, test } from "vitest";
import { removeSuppression } from "../../server/src/rules/unused-suppression/fix";
import { suppressionFix } from "../../server/src/edits/suppress";
import { applyEdits } from "../../server/src/base/edits";
import type { Finding } from "../../server/src/model/finding";
import { textAt, type SourceFile } from "../../server/src/base/source";
import { languageOfFile } from "../../server/src/engine/languages";
import { suppressionsIn as readSuppressions } from "../../server/src/facts/suppressions";
import { unsuppressed } from "../../server/src/engine/suppressing";

const ignore = "opencl-layout-ignore vec3-table";

const suppressionsIn = (source: SourceFile) => readSuppressions(source, languageOfFile(source));

function placeOf(source: SourceFile, word: string) {
  const start = source.text.indexOf(word);
  return { source, start, end: start + word.length };
}

function findingAt(source: SourceFile, more: Partial<Finding> = {}): Finding {
  const place = placeOf(source, "HERE");
  return { rule: "vec3-table", severity: "warning", message: "", place, targets: [], related: [], ...more };
}

function remaining(text: string, path = "/a.cl") {
  const source = { path, text };
  return unsuppressed([findingAt(source)], suppressionsIn(source));
}

test.each([
  `int HERE; // ${ignore}: why`,
  `int HERE; /* ${ignore} */`,
  `/* ${ignore}: why */ int HERE;`,
  `// ${ignore}: why\r\nint HERE;`,
  `//${ignore}\n// more words\n\n/* and more */\n*HERE = 1;`,
  `/* ${ignore}: a reason\n   on two lines */\nint HERE;`,
  `/**\n * A table.\n * ${ignore}: why\n */\nint HERE;`,
  `// ${ignore}\n#define TABLE \\\n  int HERE;`,
  `"// ${ignore}: why\\n"\n"int HERE;\\n"`,
  `"/* ${ignore}: a reason\\n",\n"on two lines */\\n",\n"int HERE;\\n"`,
  `R"(\n// ${ignore}\nint HERE;\n)"`,
  `"// ${ignore} \\n\\\nint HERE; \\n"`,
  `char *all = "*/*.cl";\n// ${ignore}\nint HERE;`,
  `/* ${ignore}: a reason\n */ int HERE;`,
  `int HERE; // NOLINT // ${ignore}`,
])("%j silences the finding", (text) => {
  expect(remaining(text)).toEqual([]);
});

test("a suppression reaches its code across any length of comment", () => {
  expect(remaining(`// ${ignore}\n${"// words\n".repeat(500)}int HERE;`)).toEqual([]);
  expect(remaining(`/* ${ignore}\n${"words\n".repeat(500)}*/\nint HERE;`)).toEqual([]);
  expect(remaining(`${`// ${ignore}\n`.repeat(500)}#define T \\\n${"a \\\n".repeat(500)}HERE`)).toEqual([]);
});

test("a suppression inside a continued line does not cut short the one above it", () => {
  const left = remaining(`// ${ignore}\n#define T \\\n a /* ${ignore} */ \\\n HERE`);
  expect(left).toMatchObject([{ rule: "unused-suppression" }]);
});

test("Python's comments count in Python", () => {
  expect(remaining(`# ${ignore}: why\n# more\nHERE = 1`, "/a.py")).toEqual([]);
  expect(remaining(`HERE = a // 2  # ${ignore}`, "/a.py")).toEqual([]);
});

test.each([`int a; // ${ignore}\nint HERE;`, `// ${ignore}\nint a;\nint HERE;`, `int HERE;\n// ${ignore}`])(
  "%j misses the finding, and is reported",
  (text) => {
    expect(remaining(text).map(({ rule }) => rule)).toEqual(["vec3-table", "unused-suppression"]);
  },
);

test("a mention is no suppression", () => {
  expect(remaining(`puts("write ${ignore}"); int HERE; // see ${ignore}`)).toMatchObject([{ rule: "vec3-table" }]);
});

test.each([
  ["/a.cl", `${ignore}\n*/\nint HERE;`],
  ["/a.c", `puts("# ${ignore}"); int HERE;`],
  ["/a.py", `"""\n# ${ignore}\n"""\nHERE = 1`],
  ["/a.py", `HERE = a // ${ignore}`],
])("in %s, %j is no comment", (path, text) => {
  expect(remaining(text, path)).toMatchObject([{ rule: "vec3-table" }]);
});

test("a line is code whatever it starts with", () => {
  expect(remaining(`// ${ignore}\n* HERE = 1;\nint a;`)).toEqual([]);
  expect(remaining(`# ${ignore}\n// HERE\nb = 1`, "/a.py")).toEqual([]);
});

test("each rule of a comment is used or reported by itself", () => {
  const left = remaining(`int HERE; // ${ignore}, printf-format,vec3: why`);
  expect(left.map(({ place, message }) => [textAt(place), message])).toEqual([
    ["printf-format", expect.stringContaining("no `printf-format` finding here")],
    ["vec3", expect.stringContaining("no rule called `vec3`")],
  ]);
  expect(remaining("int HERE; // opencl-layout-ignore: why")[1].message).toContain("names no rule");
});

test("a comment counts in the twin and where the rule allows, but not at other related places", () => {
  const other = { path: "/a.h", text: `struct S { // ${ignore}\n};` };
  const place = placeOf(other, "S");
  const left = (more: Partial<Finding>) =>
    unsuppressed([findingAt({ path: "/a.cl", text: "HERE" }, more)], suppressionsIn(other)).length;
  expect(left({ related: [{ place, message: "", isTwin: true }] })).toBe(0);
  expect(left({ suppressibleAt: [place] })).toBe(0);
  expect(left({ related: [{ place, message: "" }] })).toBe(2);
});

describe("the quick fix", () => {
  const fixed = (source: SourceFile, finding = findingAt(source)) =>
    applyEdits(source.text, suppressionFix(finding, languageOfFile(source)).edits);

  test.each([
    ["/a.cl", "{\r\n\tint HERE;\r\n}", `{\r\n\t// ${ignore}: intended\r\n\tint HERE;\r\n}`],
    ["/a.cl", "#define T \\\n  int HERE;", `// ${ignore}: intended\n#define T \\\n  int HERE;`],
    ["/a.py", "if x:\n    HERE()", `if x:\n    # ${ignore}: intended\n    HERE()`],
  ])("in %s %j writes a comment that works", (path, text, expected) => {
    expect(fixed({ path, text })).toBe(expected);
    expect(remaining(expected, path)).toEqual([]);
  });

  test.each([
    ['s = """\n  int HERE;\n"""', "\n  int HERE;\n", `s = """\n  // ${ignore}: intended\n  int HERE;\n"""`],
    ['s = "int HERE;"', "int HERE;", `# ${ignore}: intended\ns = "int HERE;"`],
  ])("in Python's %j speaks the language of the line", (text, kernel, expected) => {
    const host = { path: "/a.py", text };
    const shift = text.indexOf(kernel);
    const quoting = { kind: "block", closer: '"""', doubled: "" } as const;
    const embedded = embeddedSource(host, [{ text: kernel, start: shift, end: shift + kernel.length, quoting }]);
    expect(fixed(host, findingAt(embedded))).toBe(expected);
  });
});

test.each([
  [`a;\r\n  // ${ignore}: why\r\nb;`, "a;\r\nb;"],
  [`a; // ${ignore}: why\nb;`, "a;\nb;"],
  [`a /* ${ignore}: why */ = 1;`, "a = 1;"],
  ["a; // opencl-layout-ignore\n", "a;\n"],
  [`a; // ${ignore}, byte-order: why`, "a; // opencl-layout-ignore byte-order: why"],
  [`"a; // ${ignore}\\n";`, `"a; // ${ignore}\\n";`],
  [`/* ${ignore}: two\n lines */ a;`, `/* ${ignore}: two\n lines */ a;`],
])("removing the unused suppression in %j leaves %j", (text, expected) => {
  const [unused] = unsuppressed([], suppressionsIn({ path: "/a.cl", text }));
  expect(applyEdits(text, removeSuppression(unused)[0]?.edits ?? [])).toBe(expected);
});
