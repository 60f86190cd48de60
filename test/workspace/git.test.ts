import { truncateSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { relativePath } from "../../server/src/base/paths";
import { sourceNames } from "../../server/src/engine/source-names";
import { listFiles } from "../../server/src/platform/listing";
import { folderWith } from "../support/folder";
import { committed, git } from "../support/git";

async function listing(folder: string) {
  const { files, gaps } = await listFiles(folder, { recursive: true, names: sourceNames });
  return { files: files.map((path) => relativePath(folder, path)), gaps: gaps.map(({ reason }) => reason) };
}

const longName = `gen/${"long".repeat(50)}.cl`;
const tracked = [".hidden/h.cl", "a.cl", "build/tool.c", "gen/deep/zoë.h", longName, "gen/z.cl"];
const project = { ".gitignore": "*.cl\ngen/\n", ...Object.fromEntries(tracked.map((name) => [name, name])) };

test.each([
  ["version 2", "", "update-index --index-version 2"],
  ["version 3", "", "update-index --skip-worktree a.cl"],
  ["version 4", "", "update-index --index-version 4"],
  ["a split index", "", "update-index --split-index"],
  ["SHA-256", "--object-format=sha256", "status"],
])("tracked files are listed wherever they are, and no others, with %s", async (_, initFlags, command) => {
  const folder = committed(folderWith(project), initFlags);
  git(folder, command);
  for (const name of ["b.cl", "gen/new.h", "build/new.c"]) writeFileSync(`${folder}/${name}`, "");
  expect(await listing(folder)).toEqual({ files: tracked, gaps: [] });
  expect((await listing(`${folder}/.hidden`)).files).toEqual(["h.cl"]);
});

test.each([10, 100])("an index that is cut to %i bytes is a gap", async (length) => {
  const folder = committed(folderWith({ ...project, "main.c": "" }));
  truncateSync(`${folder}/.git/index`, length);
  expect(await listing(folder)).toEqual({ files: ["main.c"], gaps: [expect.stringContaining("it is cut short")] });
});

test("a worktree or a second clone is another project, and a submodule or another repository is part of this one", async () => {
  const top = folderWith({ "w/.gitignore": "*.cl", "w/k.cl": "", "w/main.c": "", "library/lib.cl": "" });
  const folder = committed(`${top}/w`);
  committed(`${top}/library`);
  git(folder, "worktree add -q tree -b other");
  git(folder, "clone -q . copy");
  git(folder, "clone -q ../library cloned");
  git(folder, "submodule -q add ../library module");
  expect((await listing(folder)).files).toEqual(["cloned/lib.cl", "k.cl", "main.c", "module/lib.cl"]);
  expect((await listing(`${folder}/tree`)).files).toEqual(["k.cl", "main.c"]);
});
