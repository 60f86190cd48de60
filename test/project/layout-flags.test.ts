import { expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";

const database = (flags: string) =>
  JSON.stringify([{ directory: "/workspace", file: "main.c", command: `cc ${flags} main.c` }]);
const open = (flags: string, device: string, host: string) =>
  openWorkspace({
    "k.cl": `${device}\n__kernel void run(__global Item *items) { items[1] = items[0]; }`,
    "main.c": host,
    "compile_commands.json": database(flags),
  });
const item = (members: string) => `typedef struct { ${members} } Item;`;
const all = ["linux-x64", "macos-arm64", "windows-x64"];
const mixed = item("char tag; double value;");
const withEnum = item("enum Kind { A, B } kind; char flag;");

test.each([
  ["-fpack-struct", mixed, mixed, all],
  ["/Zp4", mixed, mixed, all],
  ["-fpack-struct=8", mixed, mixed, []],
  ["-fpack-struct -fno-pack-struct", mixed, mixed, []],
  ["/Zp1", mixed, `#pragma pack(8)\n${mixed}`, []],
  ["/Zp1", mixed, `#pragma pack(8)\n#pragma pack()\n${mixed}`, all],
  ["-fshort-enums", withEnum, withEnum, ["linux-x64", "macos-arm64"]],
  ["-O2", item("int n; float8 v;"), item("int n; cl_float8 v;"), ["windows-x64"]],
  ["/arch:AVX2", item("int n; float8 v;"), item("int n; cl_float8 v;"), []],
])("%s: %s", async (flags, device, host, differsOn) => {
  expect((await open(flags, device, host)).pairs()).toMatchObject([{ differsOn, unknownOn: [] }]);
});

test("follows a change of flags", async () => {
  const workspace = await open("-O2", mixed, mixed);
  expect(workspace.alarms()).toEqual([]);
  await workspace.write("compile_commands.json", database("-fpack-struct=2"));
  expect(workspace.alarms()).toMatchObject([{ rule: "layout-mismatch", field: "value" }]);
});
