import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fileLimits } from "../../server/src/base/limits/files";
import { diskFileSystem } from "../../server/src/platform/disk";
import { relativePath } from "../../server/src/base/paths";
import { whyNotRewrite, writeFiles } from "../../server/src/platform/write";
import { sourceNames } from "../../server/src/engine";
import { folderWith } from "../support/folder";

const empty = (...names: string[]) => Object.fromEntries(names.map((name) => [name, ""]));
const utf16le = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
const encodings = {
  "UTF-8": (text: string) => Buffer.from(text),
  "UTF-8 with a mark": (text: string) => Buffer.from(`\uFEFF${text}`),
  "UTF-16LE": utf16le,
  "UTF-16BE": (text: string) => utf16le(text).swap16(),
};

async function listed(folder: string, recursive = true) {
  return (await diskFileSystem.list(folder, { recursive, names: sourceNames })).files.map((path) =>
    relativePath(folder, path),
  );
}

describe("listing", () => {
  test("gives sources and settings, in order", async () => {
    const wanted = ["A.CPP", "Main.java", "a.cl", "cfg.h.in", "compile_commands.json", "m.inl", "opencl-layout.json"];
    const folder = folderWith(empty(...wanted, "sub/run.py", "notes.txt", "Makefile.in", "package.json"));
    expect(await listed(folder)).toEqual([...wanted, "sub/run.py"]);
    expect(await listed(folder, false)).toEqual(wanted);
  });

  test("obeys .gitignore at every level", async () => {
    const folder = folderWith({
      ".gitignore": "\uFEFF*.gen.h\r\n/top.cl\r\ncache/\r\n",
      "src/.gitignore": "*.tmp.cl\n!kept.gen.h\n",
      ...empty("top.cl", "a.gen.h", "a.tmp.cl", "cache/a.cl", "src/top.cl", "src/kept.gen.h", "src/deep/b.tmp.cl"),
    });
    expect(await listed(folder)).toEqual(["a.tmp.cl", "src/kept.gen.h", "src/top.cl"]);
  });

  test("reads a folder that a nearer .gitignore takes back", async () => {
    const folder = folderWith({
      ".gitignore": "lib/\n",
      "src/.gitignore": "!lib/\n",
      ...empty("lib/a.cl", "src/lib/b.cl"),
    });
    expect(await listed(folder)).toEqual(["src/lib/b.cl"]);
  });

  test("obeys the repository's .gitignore from a subfolder, unless that names the subfolder", async () => {
    const folder = folderWith({
      ".gitignore": "*.gen.cl\nscratch\n",
      ...empty(".git/HEAD", "src/a.cl", "src/a.gen.cl", "scratch/b.cl", "scratch/deep/c.cl"),
    });
    expect(await listed(`${folder}/src`)).toEqual(["a.cl"]);
    expect(await listed(`${folder}/scratch`)).toEqual(["b.cl", "deep/c.cl"]);
    expect(await listed(`${folder}/scratch/deep`)).toEqual(["c.cl"]);
  });

  test("skips build output, but not its compilation database", async () => {
    const folder = folderWith({
      ".gitignore": "gen/\n",
      ...empty("build/a.c", "build/compile_commands.json", "gen/compile_commands.json", "node_modules/x/a.c"),
      ...empty("ext/boost/config.hpp", "ext/boost/version.hpp", "ext/boost/compute/kernel.hpp"),
      ...empty("ninja/CMakeCache.txt", "ninja/a.h", "env/pyvenv.cfg", "env/a.py", ".cache/a.h"),
      ...empty("in-source/CMakeCache.txt", "in-source/CMakeLists.txt", "in-source/a.c"),
    });
    expect(await listed(folder)).toEqual(["build/compile_commands.json", "gen/compile_commands.json", "in-source/a.c"]);
  });

  test("keeps the kernels in a build folder that are no copies, and were not made from a template", async () => {
    const folder = folderWith(
      empty(
        "src/a.cl",
        "src/b.cl.in",
        "build/CMakeCache.txt",
        "build/a.cl",
        "build/b.cl",
        "build/bin/c.cl",
        "build/_deps/x/d.cl",
      ),
    );
    expect(await listed(folder)).toEqual(["build/bin/c.cl", "src/a.cl", "src/b.cl.in"]);
  });

  test("lists a link's target under its own name, even in a folder that is skipped, unless that is no source's", async () => {
    const folder = folderWith(empty(".store/a.cl", ".store/b.txt", ".store/sub/c.h"));
    const links = { "a.cl": ".store/a.cl", "b.cl": ".store/b.txt", lib: ".store/sub" };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, `${folder}/${link}`);
    expect(await listed(folder)).toEqual([".store/a.cl", ".store/sub/c.h", "b.cl"]);
  });

  test("skips a kernel's copy in an output folder, but not its only copy", async () => {
    const folder = folderWith(empty("one/src/a.cl", "one/x64/Debug/a.cl", "one/bin/b.cl", "two/bin/a.cl"));
    expect(await listed(folder)).toEqual(["one/bin/b.cl", "one/src/a.cl", "two/bin/a.cl"]);
  });

  test("follows links to new ground once, and survives cycles and dead links", async () => {
    const folder = folderWith(empty("w/src/a.cl", "shared/types.h"));
    const links = {
      "w/src/loop": "..",
      "w/again": "src",
      "w/up": "..",
      "w/dead.cl": "nowhere",
      "w/self.h": "self.h",
      "w/lib": "../shared",
      "w/lib2": "../shared",
      "shared/back": "../w",
    };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, `${folder}/${link}`);
    expect(await listed(`${folder}/w`)).toEqual(["lib/types.h", "src/a.cl"]);
  });

  test("lets other work in as time passes, even within one folder", async () => {
    const folder = folderWith(empty(...Array.from({ length: 50 }, (_, index) => `${index}.cl`)));
    let now = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => now++);
    let turns = 0;
    const takeTurn = () => ((turns += 1), (next = setImmediate(takeTurn)));
    let next = setImmediate(takeTurn);
    onTestFinished(() => (clock.mockRestore(), clearImmediate(next)));
    expect(await listed(folder)).toHaveLength(50);
    expect(turns).toBeGreaterThanOrEqual(25);
  });

  test("finds nothing in a folder that has vanished", async () => {
    expect(await listed(`${folderWith({})}/gone`)).toEqual([]);
  });
});

describe("reading", () => {
  const read = (contents: string | Uint8Array) => diskFileSystem.read(`${folderWith({ "a.cl": contents })}/a.cl`);

  test.each(Object.entries(encodings))("decodes %s", (_, encode) => {
    expect(read(encode("// é😀\r\nint a;"))).toBe("// é😀\r\nint a;");
  });

  test("keeps columns after a Latin-1 comment", () => {
    expect(read(Buffer.from("/* é */ int a;", "latin1"))).toBe("/* \uFFFD */ int a;");
  });

  test("tells a binary file from a text that ends in a NUL", () => {
    expect(read("\x7fELF\0\0\x01")).toMatchObject({ kind: "unknown", reason: expect.stringContaining("binary") });
    expect(read("int a;\n\0")).toBe("int a;\n\0");
  });

  test("names the limit on a file's size", () => {
    const path = `${folderWith(empty("big.cl"))}/big.cl`;
    truncateSync(path, fileLimits.fileSize.most + 1);
    expect(diskFileSystem.read(path)).toMatchObject({ reason: expect.stringMatching(/limit on file size, \d+ MB/) });
  });

  test("finds no file where there is none, or a folder", () => {
    const folder = folderWith(empty("dir.h/a.h"));
    const texts = ["gone.h", "dir.h", "dir.h/a.h/b.h"].map((name) => diskFileSystem.read(`${folder}/${name}`));
    expect(texts).toEqual([undefined, undefined, undefined]);
  });
});

test("the text search covers ignored files, other languages, UTF-16 and any size, but no data or build output", () => {
  const large = `${" ".repeat(2 ** 20 - 3)}Particle`;
  const holding = {
    "gen/a.h": "Particle",
    "b.rs": "Particle",
    "c.cs": encodings["UTF-16BE"]("Particle"),
    "large.cpp": large,
  };
  const others = { "README.md": "Particle", "a.bin": "\0\x01Particle", "out/a.h": "Particle", "d.rs": "Ray" };
  const folder = folderWith({ ".gitignore": "gen\n", "out/CMakeCache.txt": "", ...holding, ...others });
  const found = diskFileSystem.textSearch(folder, () => true)("Particle");
  expect(found.map((path) => relativePath(folder, path)).sort()).toEqual(Object.keys(holding).sort());
});

describe("rewriting", () => {
  test.each(Object.entries(encodings))("keeps %s and the mode", (_, encode) => {
    const folder = folderWith({ "a.cl": encode("é\r\n") });
    const path = `${folder}/a.cl`;
    chmodSync(path, 0o751);
    expect(whyNotRewrite({ path, text: "é\r\n" }, [folder])).toBeUndefined();
    writeFiles([{ path, text: "é😀\r\n" }]);
    expect(readFileSync(path)).toEqual(encode("é😀\r\n"));
    expect(statSync(path).mode & 0o777).toBe(0o751);
  });

  test("writes through a link", () => {
    const folder = folderWith({ "a.cl": "old" });
    symlinkSync("a.cl", `${folder}/link.cl`);
    writeFiles([{ path: `${folder}/link.cl`, text: "new" }]);
    expect(readFileSync(`${folder}/a.cl`, "utf8")).toBe("new");
    expect(lstatSync(`${folder}/link.cl`).isSymbolicLink()).toBe(true);
    symlinkSync("b.cl", `${folder}/early.cl`);
    writeFiles([{ path: `${folder}/early.cl`, text: "first" }]);
    expect(readFileSync(`${folder}/b.cl`, "utf8")).toBe("first");
  });

  test("is refused where it would do harm", () => {
    const folder = folderWith({ "w/latin.cl": Buffer.from("é", "latin1"), "w/a.cl": "old", "outside.cl": "old" });
    symlinkSync("../outside.cl", `${folder}/w/link.cl`);
    writeFileSync(`${folder}/w/a.cl`, "newer");
    const why = (name: string, text: string) => whyNotRewrite({ path: `${folder}/w/${name}`, text }, [`${folder}/w`]);
    expect(why("latin.cl", "\uFFFD")).toContain("not valid UTF-8");
    expect(why("a.cl", "old")).toContain("changed");
    expect(why("link.cl", "old")).toContain("outside the workspace");
    expect(why("gone.cl", "old")).toBe("no such file or directory");
  });
});
