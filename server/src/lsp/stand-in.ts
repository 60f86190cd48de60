// Answers hovers from a snapshot of the workspace while the server is busy. It reads only the file under the pointer,
// with its includes, and so gives the server's own provisional answer.
import type { Hover, HoverParams } from "vscode-languageserver";
import { offsetAt } from "../model/position";
import type { Settings } from "../model/settings";
import { createService } from "../service";
import { diskFileSystem } from "../workspace/disk";
import type { OpenDocument } from "./documents";
import { type HoverLook, hoverOn } from "./hover";

/** From the server to the relay, with a snapshot when a scan proves long, and without one when it has ended. */
export type BusyNotification = "openclLayout/busy";

/** Plain data, as it crosses between threads. */
export interface WorkspaceSnapshot {
  readonly documents: readonly OpenDocument[];
  readonly folders: readonly string[];
  readonly listings: ReadonlyMap<string, string[]>;
  readonly settings: Settings;
  readonly look: HoverLook;
}

export type StandIn = (params: HoverParams) => Hover | undefined;

export async function startStandIn(workspace: WorkspaceSnapshot): Promise<StandIn> {
  const { documents, folders, listings, settings, look } = workspace;
  const files = { ...diskFileSystem, list: (folder: string) => Promise.resolve(listings.get(folder) ?? []) };
  const service = await createService({ files, folders, settings });
  for (const { path, text } of documents) if (path !== undefined) await service.setOpenText(path, text);

  return ({ textDocument, position }) => {
    const path = documents.find(({ uri }) => uri === textDocument.uri)?.path;
    const source = path === undefined ? undefined : service.source(path);
    const struct = source && service.provisionalLayoutAt(source.path, offsetAt(source, position));
    return struct && hoverOn(struct, look);
  };
}
