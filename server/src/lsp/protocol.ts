// What the VS Code client and the server say to each other beyond LSP. Types only, so the client bundles no analysis.
import type { Location, Position, Range, TextDocumentPositionParams, WorkspaceEdit } from "vscode-languageserver";
import type { DecodeOptions } from "../model/dump";
import type { Severity } from "../model/finding";
import type { Renamable } from "../model/rename";
import type { DumpTable } from "../render/dump";
import type { OverviewNode } from "../render/overview";
import type { Panel, PanelOptions } from "../render/panel";

/** Tells a struct from the others in its file, across edits. */
export interface StructId {
  readonly name: string;
  readonly index: number;
}

/** A file to read as an array of the panel's struct. */
export interface DumpParams extends Omit<DecodeOptions, "count"> {
  readonly uri: string;
}

/** The struct at `position` is drawn if there is one; else `struct`; else, with `orAny`, the file's most telling. */
export interface PanelParams extends PanelOptions {
  readonly dump?: DumpParams;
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
  readonly isShared: boolean;
  /** Without a table, `problem` says why there is none. */
  readonly dump?: DumpParams & { readonly table?: DumpTable; readonly problem?: string };
}

export interface OverviewItem extends Omit<OverviewNode, "key" | "place" | "details" | "children"> {
  /** Its key, after those of the items above it. */
  readonly path: readonly string[];
  /** Markdown. */
  readonly tooltip?: string;
  readonly link?: Location;
  readonly hasChildren: boolean;
}

export interface RenameParams extends TextDocumentPositionParams {
  readonly newName?: string;
}

export interface RenameResult extends Pick<Renamable, "kind" | "name"> {
  readonly range: Range;
  /** Absent without a new name, and if it is refused. */
  readonly edit?: WorkspaceEdit;
  readonly refusal?: { readonly message: string; readonly links: readonly Location[] };
}

export interface Status {
  readonly device: string;
  readonly hosts: readonly string[];
  readonly isScanning: boolean;
  /** The platforms that `opencl-layout.json` names. The editor's setting wins over them. */
  readonly configuredHosts?: readonly string[];
  /** In the whole workspace. A fault counts once, in however many places it is. */
  readonly errors: number;
  readonly warnings: number;
  /** Such as "41 of 49 kernels checked, 3 partly". Empty if there is none. */
  readonly kernels: string;
  /** Such as "3 agree, 1 differs". Empty if no struct is shared. */
  readonly structs: string;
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
  "openclLayout/overview": { readonly params: Pick<OverviewItem, "path">; readonly result: OverviewItem[] | null };
  /** The item of the kernel that is declared there. */
  "openclLayout/overviewItem": { readonly params: TextDocumentPositionParams; readonly result: OverviewItem | null };
  "openclLayout/rename": { readonly params: RenameParams; readonly result: RenameResult | null };
  "openclLayout/status": { readonly params: { readonly uri?: string }; readonly result: Status | null };
}

/** Sent to the VS Code client whenever answers may have changed. */
export type AnalysedNotification = "openclLayout/analysed";
