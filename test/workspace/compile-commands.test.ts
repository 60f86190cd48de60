import { expect, test } from "vitest";
import { parseCompileCommands } from "../../server/src/builds/compile-commands";

/** The files are those of the workspace, besides a few sources that every test has. */
function parse(text: string, files: Record<string, string> = {}) {
  const texts: Record<string, string> = { "/w/a.cpp": "", "c:/w/a.cpp": "", "/w/build/a.c": "", ...files };
  const { builds, gaps } = parseCompileCommands(
    { path: "/w/build/compile_commands.json", text },
    {
      listed: Object.keys(texts),
      content: (path) => (path in texts ? { path, text: texts[path]! } : undefined),
      nameOf: (path) => path.replace(/^\/link\b/, "/w"),
    },
  );
  return { builds: Object.fromEntries(builds), gaps };
}
const builds = (...entries: unknown[]) => parse(JSON.stringify(entries)).builds;
const buildOf = (command: string, files?: Record<string, string>) =>
  parse(JSON.stringify([{ directory: "/w", file: "a.cpp", command }]), files).builds["/w/a.cpp"]!;

test("reads GCC's spellings from a command", () => {
  const command = String.raw`c++ -DA -D B=2 -DGONE -UGONE -DS=\"x\" '-DN=(2 * 4)' -I../inc -I "../my inc" -isystem /sdk
    -include pre.h -Xclang -include-pch -Xclang a.pch -c /Include/a.cpp`;
  expect(builds({ directory: "/w/build", file: "../a.cpp", command })).toEqual({
    "/w/a.cpp": {
      defines: ["A", "B=2", 'S="x"', "N=(2 * 4)"],
      includePaths: ["/w/inc", "/w/my inc", "/sdk"],
      prelude: ["/w/build/pre.h"],
    },
  });
});

test("reads MSVC's spellings and Windows paths", () => {
  const command = String.raw`"C:\VS 2022\cl.exe" /nologo /DA /D B#2 -DC=3 /I..\inc -external:I "D:\my sdk" /FIpre.h /c a.cpp`;
  expect(builds({ directory: "C:\\w\\build", file: "C:\\w\\a.cpp", command })).toEqual({
    "c:/w/a.cpp": {
      defines: ["A", "B=2", "C=3"],
      includePaths: ["c:/w/inc", "d:/my sdk"],
      prelude: ["c:/w/build/pre.h"],
    },
  });
});

test("takes a list of arguments as it is, and a file's first entry", () => {
  const entry = (define: string) => ({ directory: ".", file: "a.c", arguments: ["cc", define] });
  expect(builds(entry('-DS="a b"'), entry("-DOTHER"))["/w/build/a.c"].defines).toEqual(['S="a b"']);
});

test("passes over what is not an entry", () => {
  const unreadable = { file: "b.c", command: "cc -DX=${" };
  expect(Object.keys(builds(null, 3, { file: 3 }, unreadable, { file: "a.c", command: "cc" }))).toContain(
    "/w/build/a.c",
  );
  expect(builds({ file: "a.c", arguments: [{ toString: 1 }, "-DA"] })["/w/build/a.c"].defines).toEqual(["A"]);
});

test.each([
  ['[\n{"file": "a.c", "comm', "is not valid JSON", 18],
  ["{}", "is not a list of commands", 0],
  ["", "is not a list of commands", 0],
  ["[]", "names no file of the workspace", 0],
  ['[{"file": "/other/b.c", "command": "cc"}]', "names no file of the workspace, such as its `/other/b.c`", 0],
  ['[{"file": "a.c", "command": "cc"}, {"file": "a.c"}]', "has an entry without a `file` or a `command`", 35],
  ['[{"file": "a.c", "command": "cc @gone.rsp"}]', "takes flags from `gone.rsp`, which cannot be read", 0],
])("%j is a gap: %s", (text, reason, start) => {
  expect(parse(text).gaps).toMatchObject([{ reason: expect.stringContaining(reason), place: { start } }]);
});

test("only the compiler's own name makes a command MSVC's", () => {
  expect(buildOf("cc -I /usr/include/CL -include pre.h /DNOT").prelude).toEqual(["/w/pre.h"]);
  expect(["sccache cl.exe /DA", "clang --driver-mode=cl /DA"].map((one) => buildOf(one).defines)).toEqual([
    ["A"],
    ["A"],
  ]);
});

test("a forced include is looked for in the command's folder, then along the include paths", () => {
  const files = { "/w/near.h": "", "/w/conf/near.h": "", "/w/conf/far.h": "" };
  expect(buildOf("cc -include near.h -include far.h -Iconf", files).prelude).toEqual(["/w/near.h", "/w/conf/far.h"]);
});

test("response files are expanded in place, even if they name each other", () => {
  const files = { "/w/a.rsp": '-DB\r\n"-DC=x y" @b.rsp', "/w/b.rsp": "-UA @a.rsp" };
  expect(buildOf("cc -DA @a.rsp -Wp,-DD,-DE", files).defines).toEqual(["B", "C=x y", "D", "E"]);
});

// As `clang-19 -dM -E` defines __AVX__ and __AVX512F__.
test.each([
  ["-march=nehalem", undefined],
  ["-march=haswell", 32],
  ["-march=alderlake", 32],
  ["-march=znver3", 32],
  ["-march=znver4", 64],
  ["-march=icelake-server", 64],
  ["-march=haswell -march=x86-64", undefined],
  ["-mno-avx -march=haswell", undefined],
  ["-march=skylake-avx512 -mno-avx512f", 32],
  ["-mavx512f -mavx2", 64],
  ["-mtune=haswell", undefined],
])("%s gives vectors of %s bytes", (flags, bytes) => {
  expect(buildOf(`cc ${flags}`).flags?.vectorBytes).toBe(bytes);
});

test.each([
  ["cc -std=gnu99", { language: "c", year: 1999 }],
  ["cc -std=iso9899:2011", { language: "c", year: 2011 }],
  ["c++ -std=c++98 -std=gnu++1z", { language: "c++", year: 2017 }],
  ["cl /std:c++20", { language: "c++", year: 2020 }],
  ["c++ -stdlib=libc++", undefined],
])("`%s` sets the standard", (command, standard) => {
  expect(buildOf(command).standard).toEqual(standard);
});

test.each(["/link", "/src/app", "/w2/w", "D:\\ci\\job"])(
  "a database made under %s is moved to the workspace",
  (root) => {
    const entry = (file: string) => ({
      directory: `${root}/build`,
      file: `${root}/${file}`,
      arguments: ["cc", `-I${root}/inc`, "-I/sdk"],
    });
    const files = { "/w/one/main.c": "", "/w/two/main.c": "", "/w/two/util.c": "" };
    const { builds, gaps } = parse(JSON.stringify([entry("two/main.c"), entry("two/util.c")]), files);
    expect([Object.keys(builds), gaps]).toEqual([["/w/two/main.c", "/w/two/util.c"], []]);
    expect(builds["/w/two/main.c"]!.includePaths).toEqual(["/w/inc", "/sdk"]);
  },
);

test("a database that could belong to either of two programs is used for neither", () => {
  const text = JSON.stringify([{ file: "/app/main.c", command: "cc -DA" }]);
  expect(parse(text, { "/w/one/main.c": "", "/w/two/main.c": "" })).toMatchObject({ builds: {}, gaps: [{}] });
});
