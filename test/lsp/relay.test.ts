import { join } from "node:path";
import { expect, test } from "vitest";
import { Relay } from "../../server/src/lsp/relay";
import { startStandIn } from "../../server/src/lsp/stand-in";
import { normalizePath } from "../../server/src/workspace/paths";
import { folderWith } from "../support/folder";

const uri = "file:///open.cl";
const unsaved = '#include "point.h"\ntypedef struct { char tag; Point at; } Mark;\n';

function relayed() {
  const folder = normalizePath(folderWith({ "include/point.h": "typedef struct { float3 p; } Point;", "k.cl": "" }));
  const [toEditor, toServer] = [[], []];
  const relay = new Relay({ toEditor: (m) => toEditor.push(m), toServer: (m) => toServer.push(m), startStandIn });
  const notify = (method: string, params: object) => ({ jsonrpc: "2.0", method, params });
  const edit = (version: number) =>
    relay.fromEditor(notify("textDocument/didChange", { textDocument: { uri, version } }));
  const busy = (version: number) => {
    const documents = [{ uri, version, path: `${folder}/k.cl`, text: unsaved }];
    const listings = new Map([[folder, [normalizePath(join(folder, "include/point.h"))]]]);
    const workspace = {
      documents,
      listings,
      folders: [folder],
      settings: {},
      look: { style: "plain", theme: "light" },
    };
    relay.fromServer(notify("openclLayout/busy", { workspace }));
  };
  /** The stand-in's answer, or "server". */
  async function hover(word: string) {
    const position = { line: 1, character: unsaved.split("\n")[1].indexOf(word) };
    const request = { ...notify("textDocument/hover", { textDocument: { uri }, position }), id: Math.random() };
    relay.fromEditor(request);
    const mine = () => [...toEditor, ...toServer].filter(({ id }) => id === request.id);
    await expect.poll(mine, { timeout: 20_000 }).toHaveLength(1);
    return mine()[0].result?.contents.value ?? "server";
  }
  edit(1);
  return { edit, busy, hover, toEditor, settle: () => relay.fromServer(notify("openclLayout/busy", {})) };
}

test("while the server is busy, hovers are answered from the unsaved text and its includes", async () => {
  const { busy, settle, hover, toEditor } = relayed();
  expect(await hover("Mark")).toBe("server");
  busy(1);
  // clang gives 32 bytes.
  expect(await hover("Mark")).toMatch(/32 bytes[^]*still looking for a twin|still looking for a twin[^]*32/);
  expect(await hover("typedef")).toBe("server");
  settle();
  expect(await hover("Mark")).toBe("server");
  expect(toEditor.filter(({ method }) => method)).toEqual([]);
});

test("a snapshot of older text answers nothing", async () => {
  const { busy, edit, hover } = relayed();
  busy(1);
  edit(2);
  expect(await hover("Mark")).toBe("server");
  busy(1);
  expect(await hover("Mark")).toBe("server");
  busy(2);
  expect(await hover("Mark")).toContain("Mark");
});
