import { MessageChannel } from "node:worker_threads";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { startLanguageServer } from "../../server/src/lsp/server";
import { Scheduler } from "../../server/src/trace";
import { folderWith } from "../support/folder";

afterEach(() => vi.restoreAllMocks());

const kernel = '#include "point.h"\ntypedef struct { char tag; Point at; } Mark;\n__kernel void k(__global Mark *m) {}';

/** Opens a kernel, sends these messages when the trace has begun, and notes what the editor hears until a scan has ended. */
async function inMidstOfTrace(otherFiles: number, messages: (uri: string) => object[]) {
  const folder = folderWith({
    ...Object.fromEntries(Array.from({ length: otherFiles }, (_, index) => [`other/${index}.h`, ""])),
    "point.h": "typedef struct { float3 p; } Point;",
    "k.cl": "",
    "main.c": 'void run(cl_program p) { clCreateKernel(p, "k", 0); }',
  });
  const uri = `file://${folder}/k.cl`;
  const { port1: editor, port2: server } = new MessageChannel();
  const send = (message: object) => editor.postMessage({ jsonrpc: "2.0", ...message });
  const heard: string[] = [];
  const { trace } = Scheduler.prototype;
  const traces = vi.spyOn(Scheduler.prototype, "trace").mockImplementationOnce(function () {
    messages(uri).forEach(send);
    const result = trace.call(this);
    server.postMessage({ id: "trace", result: "ended" });
    return result;
  });
  startLanguageServer(server);
  onTestFinished(() => [editor, server].forEach((end) => end.unref()));
  await new Promise<void>((resolve) => {
    editor.on("message", ({ id, result }) => {
      if (id === "lenses") setTimeout(resolve, 20);
      else if (typeof id === "string") heard.push(`${id}: ${result?.contents?.value ?? result}`);
    });
    send({ id: 0, method: "initialize", params: { rootUri: `file://${folder}`, capabilities: {} } });
    send({ method: "initialized", params: {} });
    send({ method: "textDocument/didOpen", params: { textDocument: { uri, version: 1, text: kernel } } });
    send({ id: "lenses", method: "textDocument/codeLens", params: { textDocument: { uri } } });
  });
  return { heard, traces: traces.mock.calls.length };
}

function hover(uri: string, word: string) {
  const position = { line: 1, character: kernel.split("\n")[1].indexOf(word) };
  return { id: word, method: "textDocument/hover", params: { textDocument: { uri }, position } };
}

test("in a large workspace a hover on a struct is answered once, within the step, and any other in its turn", async () => {
  const { heard, traces } = await inMidstOfTrace(120, (uri) => [hover(uri, "typedef"), hover(uri, "Mark")]);
  // As clang lays it out.
  const provisional = expect.stringMatching(/^Mark: (?=.*still looking for a twin).*;32 B, align 16/s);
  expect([heard, traces]).toEqual([[provisional, "trace: ended", "typedef: null"], 1]);
});

test("in a small one it waits for the exact answer", async () => {
  const { heard } = await inMidstOfTrace(0, (uri) => [hover(uri, "Mark")]);
  expect(heard).toEqual(["trace: ended", expect.stringMatching(/^Mark: (?!.*still looking).*;32 B, align 16/s)]);
});

test("an edit ends the step, and a hover after it is about the new text", async () => {
  const { heard, traces } = await inMidstOfTrace(120, (uri) => {
    const contentChanges = [{ text: kernel.replace("Point at", "short at") }];
    const edit = { method: "textDocument/didChange", params: { textDocument: { uri, version: 2 }, contentChanges } };
    return [edit, hover(uri, "Mark")];
  });
  expect([heard, traces]).toEqual([[expect.stringMatching(/^Mark: .*;4 B, align 2/s)], 2]);
});
