// The main thread's side of the server: its input, its output and its end.
import { setTimeout } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import { type Message, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";

/** Once the input has ended, in milliseconds: for its last messages to be passed on, and for the server to exit. */
const grace = { reading: 50, exiting: 1000 } as const;

function tell(what: string, { message }: Error): void {
  process.stderr.write(`opencl-layout: ${what}: ${message}\n`);
}

/** Joins the editor, on standard input and output, to the language server. The process ends with either. */
export function relayStdio(server: Worker): void {
  const [reader, writer] = [new StreamMessageReader(process.stdin), new StreamMessageWriter(process.stdout)];
  let written: Promise<unknown> = Promise.resolve();
  // A write fails only once the editor has gone, and then the input ends too.
  server.on("message", (message: Message) => void (written = writer.write(message).catch(() => undefined)));
  server.on("error", (error) => tell("the language server stopped", error));
  server.on("exit", (code) => void written.then(() => process.exit(code)));
  reader.onError((error) => tell("a message cannot be read", error));
  reader.listen((message) => server.postMessage(message));
  for (const event of ["end", "close"]) process.stdin.on(event, () => void stop(server));
}

/** The server answers what it has been asked, and chooses the exit code. */
async function stop(server: Worker): Promise<void> {
  await setTimeout(grace.reading);
  server.postMessage({ jsonrpc: "2.0", method: "exit" });
  await setTimeout(grace.exiting);
  process.exit(1);
}
