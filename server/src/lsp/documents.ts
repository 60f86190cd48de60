// The editor's open texts, and the translation between its URIs and positions and the service's paths and offsets.
import { type Location, type Range, TextDocuments } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { positionAt } from "../base/position";
import { inRealFile, type Place } from "../base/source";
import { normalizePath } from "../base/paths";
import { extensionForEditorId } from "../engine";
import { realPath } from "../platform/entries";

/** A text that was never saved gets a path here, with the extension that tells its language. */
const untitledFolder = "/untitled:";

export function pathOfFile(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === "file" ? normalizePath(parsed.fsPath) : undefined;
}

export function rangeOf(place: Place): Range {
  const { source, start, end } = inRealFile(place);
  return { start: positionAt(source, start), end: positionAt(source, end) };
}

interface Tab {
  /** As the editor spells it. */
  readonly path: string;
  readonly document: TextDocument;
}

export class Documents {
  readonly events: TextDocuments<TextDocument> = new TextDocuments(TextDocument);
  /** How often an open text has been edited. */
  changes: number = 0;
  /** By real path. Through links a file may be open under several names, and the tab that was edited last comes first. */
  private readonly tabs: Map<string, Tab[]> = new Map();
  /** Editors spell one file's URI in different ways, and each must hear its own. */
  private readonly urisByPath: Map<string, string> = new Map();

  /** Undefined for a text that is no file of the workspace, such as the old side of a diff. */
  pathOf(uri: string): string | undefined {
    if (!uri.startsWith("untitled:")) return pathOfFile(uri);
    const extension = extensionForEditorId(this.events.get(uri)?.languageId ?? "");
    return extension && `${untitledFolder}/${encodeURIComponent(URI.parse(uri).path)}.${extension}`;
  }

  /** That of the tab whose text is analysed, if the file is open. */
  uriOf(path: string): string {
    return this.openAt(path)?.uri ?? this.urisByPath.get(path) ?? URI.file(path).toString();
  }

  /** Those of all tabs that show the analysed text, or else the file's own. */
  urisOf(path: string): string[] {
    const uris = this.tabsOf(path).map(({ document }) => document.uri);
    return uris.length > 0 ? uris.filter((uri) => this.isAnalysed(uri)) : [this.uriOf(path)];
  }

  /** False for a tab whose file has other text in a tab that was edited later. */
  isAnalysed(uri: string): boolean {
    const [own, path] = [this.events.get(uri), this.pathOf(uri)];
    const current = own && path !== undefined ? this.openAt(path) : undefined;
    return !current || current === own || current.getText() === own?.getText();
  }

  locationOf(place: Place): Location {
    return { uri: this.uriOf(place.source.path), range: rangeOf(place) };
  }

  openAt(path: string): TextDocument | undefined {
    return this.tabsOf(path)[0]?.document;
  }

  /** Calls back with the path and URI of each text that is opened, edited or closed. */
  onChange(listener: (path: string, uri: string, isClosed: boolean) => void): void {
    this.events.onDidChangeContent(({ document }) => {
      const path = this.pathOf(document.uri);
      if (path === undefined) return;
      const wasOpen = this.close(document.uri) !== undefined;
      const others = this.tabsOf(path);
      // Opening a second name shows the disk's text, which must not displace unsaved edits.
      this.tabs.set(realPath(path), wasOpen ? [{ path, document }, ...others] : [...others, { path, document }]);
      if (wasOpen) this.changes++;
      this.urisByPath.set(path, document.uri);
      listener(path, document.uri, false);
    });
    this.events.onDidClose(({ document }) => {
      const path = this.close(document.uri)?.path;
      if (path !== undefined) listener(path, document.uri, true);
    });
  }

  private tabsOf(path: string): readonly Tab[] {
    return this.tabs.get(path) ?? this.tabs.get(realPath(path)) ?? [];
  }

  private close(uri: string): Tab | undefined {
    for (const [real, tabs] of this.tabs) {
      const at = tabs.findIndex(({ document }) => document.uri === uri);
      if (at < 0) continue;
      if (tabs.length === 1) this.tabs.delete(real);
      return tabs.splice(at, 1)[0];
    }
    return undefined;
  }
}
