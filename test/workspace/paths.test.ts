import { expect, test } from "vitest";
import { folderOf, isWithin, normalizePath, relativePath, resolvePath } from "../../server/src/base/paths";

test.each([
  ["/a/./b//c/../d/", "/a/b/d"],
  ["/", "/"],
  ["/..", "/"],
  ["C:\\Users\\Zoë\\my kernels\\", "c:/Users/Zoë/my kernels"],
  ["/C:/src", "c:/src"],
  ["c:/..", "c:/"],
  ["\\\\server\\share\\a.cl", "//server/share/a.cl"],
  ["/a/back\\slash.cl", "/a/back\\slash.cl"],
])("%s is spelt %s", (given, spelt) => {
  expect(normalizePath(given)).toBe(spelt);
  expect(normalizePath(spelt)).toBe(spelt);
});

test.each([
  ["/w/src", "..\\include\\a.h", "/w/include/a.h"],
  ["/w", "/usr/include", "/usr/include"],
  ["/", "a.cl", "/a.cl"],
  ["c:/w", "D:\\sdk", "d:/sdk"],
  ["c:/w", ".", "c:/w"],
])("in %s, %s is %s", (base, given, resolved) => {
  expect(resolvePath(base, given)).toBe(resolved);
});

test.each([
  ["/w", "/w/a/b.cl", "a/b.cl"],
  ["/w", "/w", "."],
  ["/w/a", "/w/ab/c.cl", "../ab/c.cl"],
  ["/w/a/b", "/w", "../.."],
  ["/w/a", "/", "../.."],
  ["c:/w/a", "c:/w/b.cl", "../b.cl"],
  ["c:/w", "d:/b.cl", "d:/b.cl"],
])("from %s, %s is %s", (base, path, relative) => {
  expect(relativePath(base, path)).toBe(relative);
});

test("climbing ends at the root", () => {
  expect(["/a/b", "/a", "/", "c:/a", "c:/"].map(folderOf)).toEqual(["/a", "/", "/", "c:/", "c:/"]);
});

test("a folder does not hold a sibling with a longer name", () => {
  expect([isWithin("/w", "/w/a"), isWithin("/w", "/w2/a"), isWithin("/", "/a")]).toEqual([true, false, true]);
});
