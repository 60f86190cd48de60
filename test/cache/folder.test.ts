import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { expect, it } from "vitest";
import { cacheFolder, cacheIn } from "../../server/src/platform/cache-folder";
import { cliPath, run } from "../cli/run";
import { folderWith } from "../support/folder";

const entriesIn = (folder: string) => fs.readdirSync(folder).map((name) => path.join(folder, name));

it.each([
  [{}, "linux", "/home/a/.cache/opencl-layout"],
  [{ XDG_CACHE_HOME: "/caches" }, "linux", "/caches/opencl-layout"],
  [{ XDG_CACHE_HOME: "caches" }, "linux", "/home/a/.cache/opencl-layout"],
  [{}, "darwin", "/home/a/Library/Caches/opencl-layout"],
  [{ LOCALAPPDATA: "/local" }, "win32", "/local/opencl-layout"],
  [{ OPENCL_LAYOUT_CACHE_DIR: "/mine", OPENCL_LAYOUT_NO_CACHE: "0" }, "linux", "/mine"],
  [{ OPENCL_LAYOUT_CACHE_DIR: "/mine", OPENCL_LAYOUT_NO_CACHE: "1" }, "linux", undefined],
])("with %j on %s the cache is in %s", (env, platform, expected) => {
  const folder = cacheFolder(env, platform, "/home/a");
  expect(folder && path.resolve(folder)).toBe(expected && path.resolve(expected));
});

it("has no cache for a user without a home", () => {
  expect(cacheFolder({}, "linux", "")).toBeUndefined();
});

it("gives an entry only to the build and the name that wrote it", () => {
  const folder = folderWith({});
  cacheIn(folder, "one").write("a", [1n]);
  expect([cacheIn(folder, "one").read("a"), cacheIn(folder, "two").read("a")]).toEqual([[1n], undefined]);
  const [first] = entriesIn(folder);
  cacheIn(folder, "one").write("b", 2);
  fs.copyFileSync(
    first!,
    entriesIn(folder).find((file) => file !== first)!,
  );
  expect(cacheIn(folder, "one").read("b")).toBeUndefined();
});

it("misses an entry with any byte changed, one cut short, and a folder in its place", () => {
  const folder = folderWith({});
  const store = cacheIn(folder, "build");
  store.write("a", { words: new Int32Array([1, 2]) });
  const file = entriesIn(folder)[0]!;
  const sound = fs.readFileSync(file);
  for (let at = 0; at < sound.length; at += 3) {
    for (const damaged of [sound.with(at, sound[at]! ^ 1), sound.subarray(0, at)]) {
      fs.writeFileSync(file, damaged);
      expect(store.read("a")).toBeUndefined();
    }
  }
  fs.rmSync(file);
  fs.mkdirSync(file);
  store.write("a", 1);
  expect([store.read("a"), entriesIn(folder)]).toEqual([undefined, [file]]);
});

it.each([
  { bytes: 2500, entries: 100 },
  { bytes: 1e6, entries: 2 },
])("keeps within %j by dropping what was used least recently, and no file of the user's", (bounds) => {
  const folder = folderWith({ "notes.txt": "x".repeat(5000) });
  const store = cacheIn(folder, "build", bounds);
  for (const name of ["a", "b"]) store.write(name, name.repeat(1000));
  for (const file of entriesIn(folder)) fs.utimesSync(file, 1, 1);
  store.read("a");
  store.write("c", "c".repeat(1000));
  store.write("huge", "d".repeat(bounds.bytes));
  expect(["a", "b", "c", "huge"].filter((name) => store.read(name))).toEqual(["a", "c"]);
  expect(entriesIn(folder)).toHaveLength(3);
});

const project = {
  "a.cl": "typedef struct { int a, b; } Item;\n__kernel void k(__global Item *items) { items->a = items->b; }\n",
  "a.c": "#include <CL/cl.h>\ntypedef struct { cl_int   a, b; } Item;\n",
};
const cachedIn = (folder: string) => ({ OPENCL_LAYOUT_NO_CACHE: "", OPENCL_LAYOUT_CACHE_DIR: folder });

it("sees an edit that keeps the size and the time, with two runs at once, and writes nothing in the workspace", async () => {
  const [workspace, cache] = [folderWith(project), folderWith({})];
  const start = async () => {
    const child = spawn(process.execPath, [cliPath, "check"], { cwd: workspace, env: cachedIn(cache) });
    const [[status], stdout, stderr] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
    return { status, stdout, stderr };
  };
  const file = path.join(workspace, "a.c");
  fs.utimesSync(file, 1, 1);
  const [one, other] = await Promise.all([start(), start()]);
  expect([one, one.status, one.stderr, entriesIn(cache).length]).toEqual([other, 0, "", 1]);

  fs.writeFileSync(file, project["a.c"].replace("cl_int  ", "cl_short"));
  fs.utimesSync(file, 1, 1);
  expect(await start()).toMatchObject({ status: 1, stdout: expect.stringContaining("[layout-mismatch]"), stderr: "" });
  expect(fs.readdirSync(workspace)).toEqual(["a.c", "a.cl"]);
});

it("says nothing of a cache that cannot be written, and leaves it alone with --no-cache", () => {
  const [workspace, cache] = [folderWith(project), folderWith({ file: "" })];
  const plain = run(workspace, ["check", "--no-cache"], cachedIn(cache));
  for (const folder of ["file", "file/cache"])
    expect(run(workspace, ["check"], cachedIn(path.join(cache, folder)))).toEqual(plain);
  if (process.platform === "linux") expect(run(workspace, ["check"], cachedIn("/proc/none/cache"))).toEqual(plain);
  expect([plain.status, fs.readdirSync(cache)]).toEqual([0, ["file"]]);
});
