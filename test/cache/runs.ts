import { createHash } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import type { CacheStore } from "../../server/src/base/platform";
import { createService } from "../../server/src/engine";
import type { Settings } from "../../server/src/model/settings";
import { noColors } from "../../server/src/cli/output";
import { reportHtml } from "../../server/src/render/html-report";
import { reportJson } from "../../server/src/render/json";
import { faultLines } from "../../server/src/render/terminal-finding";
import { verboseLines } from "../../server/src/render/terminal-summary";
import { memoryFiles } from "../support/memory-files";
import { pathOf, root } from "../support/workspace";

export function memoryStore(entries = new Map<string, Buffer>()) {
  const store = {
    entries,
    writes: 0,
    digest: (text) => createHash("sha1").update(text).digest("hex"),
    read: (name) => entries.get(name) && deserialize(entries.get(name)!),
    write(name, data) {
      store.writes++;
      entries.set(name, serialize(data));
    },
  } satisfies CacheStore & Record<string, unknown>;
  return store;
}

export const serviceOver = (texts: Record<string, string>, cache?: CacheStore, settings?: Settings) =>
  createService({
    folders: [root],
    settings,
    cache,
    files: memoryFiles(
      () => Object.keys(texts).map(pathOf),
      (path) => texts[path.slice(root.length + 1)],
    ),
  });

/** What a new process would print, in each format that shows something of its own. */
export async function checked(texts: Record<string, string>, cache?: CacheStore, settings?: Settings) {
  const service = await serviceOver(texts, cache, settings);
  service.restore();
  Array.from(service.scan());
  const outcome = service.check();
  const style = { base: root, colors: noColors };
  const text = outcome.findings.flatMap((finding) => faultLines([finding], service.viewOf, style, true));
  const html = reportHtml(outcome, { title: "", base: root, targets: [], summary: [] });
  service.save();
  return { json: reportJson(outcome, root), text: [...text, ...verboseLines(outcome, style)], html };
}
