// Answers hovers from a snapshot of the workspace while the server is busy. It reads only the file under the pointer,
// with its includes, and so gives the server's own provisional answer.
import type { Hover, HoverParams } from "vscode-languageserver";
import type { Listing } from "../base/platform";
import { offsetAt } from "../base/position";
import type { Settings } from "../model/settings";
import { createService } from "../engine";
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
  readonly listings: ReadonlyMap<string, Listing>;
  readonly settings: Settings;
  readonly look: HoverLook;
}

export type ProvisionalHover = (params: HoverParams) => Hover | undefined;

export async function startProvisionalHover(workspace: WorkspaceSnapshot): Promise<ProvisionalHover> {
  const { documents, folders, listings, settings, look } = workspace;
  const files = {
    ...diskFileSystem,
    list: (folder: string) => Promise.resolve(listings.get(folder) ?? { files: [], links: [], gaps: [] }),
  };
  const service = await createService({ files, folders, settings });
  for (const { path, text } of documents) await service.setOpenText(path, text);

  return ({ textDocument, position }) => {
    const path = documents.find(({ uri }) => uri === textDocument.uri)?.path;
    const source = path === undefined ? undefined : service.source(path);
    const struct = source && service.provisionalLayoutAt(source.path, offsetAt(source, position));
    return struct && hoverOn(struct, look);
  };
}
