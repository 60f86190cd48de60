// What the extension and the layout panel say to each other.
import type { Location } from "vscode-languageclient";
import type { PanelResult, StructId } from "../../../server/src/lsp/protocol";

export type Link = Location;

export interface ToWebview {
  /** Null if the file has no struct. */
  readonly result: PanelResult | null;
}

export type FromWebview =
  | { readonly kind: "ready" }
  | { readonly kind: "open"; readonly key: string; readonly isOpen: boolean }
  | { readonly kind: "second"; readonly isShown: boolean }
  | { readonly kind: "choose"; readonly struct: StructId }
  | { readonly kind: "reveal"; readonly link: Link };
