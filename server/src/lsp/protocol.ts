// What the VS Code client and the server say to each other beyond LSP. Types only, so the client bundles no analysis.
import type { Location, Position, TextDocumentPositionParams, WorkspaceEdit } from "vscode-languageserver";
import type { Severity } from "../model/finding";
import type { Panel, PanelOptions } from "../render/panel";

/** Tells a struct from the others in its file, across edits. */
export interface StructId {
  readonly name: string;
  readonly index: number;
}

/** The struct at `position` is drawn if there is one; else `struct`; else, with `orAny`, the file's most telling. */
export interface PanelParams extends PanelOptions {
  readonly uri: string;
  readonly position?: Position;
  readonly struct?: StructId;
  readonly orAny?: boolean;
}

export interface PanelResult {
  readonly panel: Panel<Location>;
  /** The file that declares the struct, which a use of it may not be in. */
  readonly uri: string;
  readonly struct: StructId;
  /** All of the file's structs. */
  readonly structs: readonly StructId[];
  /** Its errors and warnings that the picture does not explain. */
  readonly problems: readonly { readonly severity: Severity; readonly message: string; readonly link: Location }[];
}

export interface Status {
  readonly device: string;
  readonly hosts: readonly string[];
  readonly isScanning: boolean;
  /** Shared structs in the whole workspace. */
  readonly pairs: { readonly agreeing: number; readonly differing: number; readonly notChecked: number };
  readonly kernels: { readonly total: number; readonly checked: number };
}

/** The argument of the client's `openclLayout.confirmFix`. */
export interface UnsafeFix {
  readonly title: string;
  /** Its effect and its hazards, a line each. */
  readonly details: readonly string[];
  readonly edit: WorkspaceEdit;
}

export interface Requests {
  "textDocument/implementation": { readonly params: TextDocumentPositionParams; readonly result: Location | null };
  "openclLayout/panel": { readonly params: PanelParams; readonly result: PanelResult | null };
  "openclLayout/status": { readonly params: { readonly uri?: string }; readonly result: Status | null };
}

/** Sent to the VS Code client whenever answers may have changed. */
export type AnalysedNotification = "openclLayout/analysed";
