// The editor's open texts, and the translation between its URIs and positions and the service's paths and offsets.
import { type Location, type Range, TextDocuments } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { positionAt } from "../base/position";
import { inRealFile, type Place } from "../base/source";
import { normalizePath } from "../base/paths";

/** A text that was never saved gets a path here, with the extension that tells its language. */
const untitledFolder = "/untitled:";
const extensions: ReadonlyMap<string, string> = new Map([
  ["opencl", "cl"],
  ["c", "c"],
  ["cpp", "cpp"],
  ["java", "java"],
  ["python", "py"],
]);

export function pathOfFile(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === "file" ? normalizePath(parsed.fsPath) : undefined;
}

export function rangeOf(place: Place): Range {
  const { source, start, end } = inRealFile(place);
  return { start: positionAt(source, start), end: positionAt(source, end) };
}

export interface OpenDocument {
  readonly uri: string;
  readonly path: string;
  readonly text: string;
}

export class Documents {
  readonly events: TextDocuments<TextDocument> = new TextDocuments(TextDocument);
  /** How often an open text has been edited. */
  changes: number = 0;
  private readonly openByPath: Map<string, TextDocument> = new Map();
  /** Editors spell one file's URI in different ways, and each must hear its own. */
  private readonly urisByPath: Map<string, string> = new Map();

  /** Undefined for a text that is no file of the workspace, such as the old side of a diff. */
  pathOf(uri: string): string | undefined {
    if (!uri.startsWith("untitled:")) return pathOfFile(uri);
    const extension = extensions.get(this.events.get(uri)?.languageId ?? "");
    return extension && `${untitledFolder}/${encodeURIComponent(URI.parse(uri).path)}.${extension}`;
  }

  uriOf(path: string): string {
    return this.urisByPath.get(path) ?? URI.file(path).toString();
  }

  locationOf(place: Place): Location {
    return { uri: this.uriOf(place.source.path), range: rangeOf(place) };
  }

  openAt(path: string): TextDocument | undefined {
    return this.openByPath.get(path);
  }

  snapshot(): OpenDocument[] {
    return [...this.openByPath].map(([path, document]) => ({ uri: document.uri, path, text: document.getText() }));
  }

  /** Calls back with the path of each text that is opened, edited or closed. */
  onChange(listener: (path: string, isClosed: boolean) => void): void {
    this.events.onDidChangeContent(({ document }) => {
      const path = this.pathOf(document.uri);
      if (path === undefined) return;
      if (this.openByPath.has(path)) this.changes++;
      this.openByPath.set(path, document);
      this.urisByPath.set(path, document.uri);
      listener(path, false);
    });
    this.events.onDidClose(({ document }) => {
      const [path] = [...this.openByPath].find(([, open]) => open.uri === document.uri) ?? [];
      if (path === undefined) return;
      this.openByPath.delete(path);
      listener(path, true);
    });
  }
}
