import { describe, expect, it } from "vitest";
import { positionAt } from "../../server/src/base/position";
import { inRealFile, textAt } from "../../server/src/base/source";
import { createService } from "../../server/src/engine/service";
import { diskFileSystem } from "../../server/src/platform/disk";
import type { FileSystem } from "../../server/src/base/platform";
import { normalizePath } from "../../server/src/base/paths";
import { folderWith } from "../support/folder";
import { memoryFiles } from "../support/memory-files";
import { sample } from "./sample";

const splice = /\\\r?\n/g;

async function reportOn(folder: string, files: FileSystem = diskFileSystem) {
  const service = await createService({ folders: [folder], files, log: expect.unreachable });
  return service.check().findings.map((finding) => {
    const place = inRealFile(finding.place);
    const file = place.source.path.slice(folder.length + 1);
    const text = textAt(place).replace(splice, "").replace(/\s+/g, " ");
    const what = { rule: finding.rule, message: finding.message, file, text };
    return { what, ...positionAt(place.source, place.start), fixes: () => service.fixesFor(finding) };
  });
}

function saved(save: (text: string, name: string) => string | Uint8Array) {
  return folderWith(Object.fromEntries(Object.entries(sample).map(([name, text]) => [name, save(text, name)])));
}

const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
const withComment = (bytes: string) => (text: string, name: string) =>
  Buffer.from(text.replace(/;$/gm, name.endsWith(".py") ? ";" : `; // ${bytes}`), "latin1");
const placesOf = (report: Awaited<ReturnType<typeof reportOn>>) =>
  report.map(({ what, line, character }) => ({ ...what, line, character }));
const isC = (name: string) => !/\.(py|java|json|cs|rs)$/.test(name);

describe("gives the findings of a clean file, at the same lines and columns, with", () => {
  it.each<[string, Parameters<typeof saved>[0]]>([
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["a byte-order mark", (text) => `\ufeff${text}`],
    ["UTF-16, little-endian, and CRLF", (text) => utf16(text.replaceAll("\n", "\r\n"))],
    ["UTF-16, big-endian", (text) => utf16(text).swap16()],
    ["Latin-1 comments", withComment("Gr\xf6\xdfe, caf\xe9")],
    ["GBK comments", withComment("\xbd\xe1\xb9\xb9\xcc\xe5\x81\x7b\x81\x7d")],
    ["no final line end", (text) => text.trimEnd()],
  ])("%s", async (_, save) => {
    expect(placesOf(await reportOn(saved(save)))).toEqual(placesOf(await reportOn(folderWith(sample))));
  });

  it.each(["C:\\Users\\Zoë Ng\\my scene (2)", "D:\\", "\\\\server\\share\\a b", "/home/zoë/[old] 图形"])(
    "the folder %s",
    async (written) => {
      const folder = normalizePath(written).replace(/\/$/, "");
      const texts = new Map(Object.entries(sample).map(([name, text]) => [`${folder}/${name}`, text]));
      const files = memoryFiles(
        () => texts.keys(),
        (path) => texts.get(path),
      );
      const report = await reportOn(normalizePath(written), files);
      const withoutFile = (places: ReturnType<typeof placesOf>) => places.map((place) => ({ ...place, file: "" }));
      expect(withoutFile(placesOf(report))).toEqual(withoutFile(placesOf(await reportOn(folderWith(sample)))));
    },
  );
});

describe("underlines the same words with", () => {
  it.each<[string, (text: string, name: string) => string]>([
    ["tabs", (text) => text.replaceAll("    ", "\t")],
    ["emoji before the code", (text, name) => (isC(name) ? text.replace(/^(?=[ \w])(?! *\/\/)/gm, "/* 🎨é */") : text)],
    ["continued lines", (text, name) => (isC(name) ? text.replace(/, /g, ", \\\n") : text)],
    [
      "continued lines and CRLF",
      (text, name) => (isC(name) ? text.replace(/, /g, ", \\\n") : text).replaceAll("\n", "\r\n"),
    ],
    [
      "lines continued within words",
      (text, name) => (isC(name) ? text.replace(/(flo|pri|Ker|stru)(?=at|ntf\(|nel|ct)/g, "$1\\\n") : text),
    ],
  ])("%s", async (_, save) => {
    const whats = async (folder: string) => (await reportOn(folder)).map(({ what }) => what);
    expect(await whats(saved(save))).toEqual(await whats(folderWith(sample)));
  });
});

it("offers the same fixes in CRLF files, and writes CRLF", async () => {
  const fixesIn = async (folder: string) => (await reportOn(folder)).flatMap(({ fixes }) => fixes());
  const [clean, crlf] = [
    await fixesIn(folderWith(sample)),
    await fixesIn(saved((text) => text.replaceAll("\n", "\r\n"))),
  ];
  expect(crlf.map(({ title }) => title)).toEqual(clean.map(({ title }) => title));
  const written = crlf.flatMap(({ edits }) => edits.map(({ text }) => text)).join();
  expect(written).toContain("\r\n");
  expect(written).not.toMatch(/(?<!\r)\n/);
});
