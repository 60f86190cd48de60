// What the extension and the layout panel say to each other.
import type { Location } from "vscode-languageclient";
import type { DumpParams, PanelParams, PanelResult, StructId } from "../../../server/src/lsp/protocol";

export type Link = Location;

export interface ToWebview {
  /** Null if the file has no struct, and absent while the first answer is awaited. */
  readonly result?: PanelResult | null;
  /** The page keeps it, and VS Code hands it back after a reload. */
  readonly subject?: PanelParams;
}

export type FromWebview =
  | { readonly kind: "ready" }
  | { readonly kind: "open"; readonly key: string; readonly isOpen: boolean }
  | { readonly kind: "second"; readonly isShown: boolean }
  | { readonly kind: "choose"; readonly struct: StructId }
  | { readonly kind: "pick-dump" }
  | { readonly kind: "dump"; readonly dump?: DumpParams }
  | { readonly kind: "reveal"; readonly link: Link };
