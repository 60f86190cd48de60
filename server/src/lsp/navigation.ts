// From a struct to its twin, and from a binding call to the kernel.
import type { Location, TextDocumentPositionParams } from "vscode-languageserver";
import type { PointedBinding } from "../model/bindings";
import { sideOf } from "../model/types";
import { holdsField, layoutTable } from "../render/table";
import { twinOf } from "../render/words";
import { type Context, pointOf, structAround } from "./context";

/** The matching member of the twin if the request points at a member, else the twin's name. */
export function twinAt(context: Context, params: TextDocumentPositionParams): Location | null {
  const point = pointOf(context, params);
  const view = point && structAround(context, ...point);
  const twin = view && twinOf(view);
  if (!twin) return null;
  const field = context.service.layoutAt(...point)?.field;
  const { columns, rows } = layoutTable(view);
  const cells = rows.find((row) => holdsField(row, field))?.cells ?? [];
  const match = cells.find((cell, index) => cell && columns[index]?.side === sideOf(twin.language));
  return context.documents.locationOf((match?.field ?? twin).place);
}

/** Tracing a call needs every kernel, so it is not tried while a long first scan goes on. */
export function bindingAt({ service, analysis }: Context, path: string, offset: number): PointedBinding | undefined {
  return analysis.isSettled ? service.bindingAt(path, offset) : undefined;
}

/** Only for binding calls and kernels' names. All other definitions are left to the language's own server. */
export function definitionAt(context: Context, params: TextDocumentPositionParams): Location | null {
  const point = pointOf(context, params);
  const binding = point && bindingAt(context, ...point);
  return binding ? context.documents.locationOf((binding.parameter ?? binding.kernel).place) : null;
}
