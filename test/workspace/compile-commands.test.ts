import { expect, test } from "vitest";
import { parseCompileCommands } from "../../server/src/builds/compile-commands";

const parse = (text: string) => Object.fromEntries(parseCompileCommands({ path: "/w/build/db.json", text }));
const builds = (...entries: unknown[]) => parse(JSON.stringify(entries));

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
  expect([parse('[{"file": "a.c", "comm'), parse("{}")]).toEqual([{}, {}]);
});
