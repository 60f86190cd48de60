// Answers hovers from a snapshot of the workspace while the server is busy. It reads only the file under the pointer,
// with its includes, and so gives the server's own provisional answer.
import type { Hover, HoverParams } from "vscode-languageserver";
import { offsetAt } from "../base/position";
import type { Settings } from "../model/settings";
import { createService } from "../engine/service";
import { diskFileSystem } from "../platform/disk";
import type { OpenDocument } from "./documents";
import { type HoverLook, hoverOn } from "./hover";

/** From the server to the relay, when a scan of a large workspace starts and when it has ended. */
export type ScanNotification = "openclLayout/scan";

export interface ScanParams {
  readonly starts?: WorkspaceSnapshot;
}

/** Plain data, as it crosses between threads. */
export interface WorkspaceSnapshot {
  /** How many of the editor's edits it holds. */
  readonly edits: number;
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
  for (const { path, text } of documents) await service.setOpenText(path, text);

  return ({ textDocument, position }) => {
    const path = documents.find(({ uri }) => uri === textDocument.uri)?.path;
    const source = path === undefined ? undefined : service.source(path);
    const struct = source && service.provisionalLayoutAt(source.path, offsetAt(source, position));
    return struct && hoverOn(struct, look);
  };
}
