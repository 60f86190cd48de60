// From a struct to its twin, from a binding call to the kernel, and from a name to its uses on both sides.
import type { Location, ReferenceParams, TextDocumentPositionParams } from "vscode-languageserver";
import { distinctBy } from "../base/collections";
import { placeKey } from "../base/source";
import type { PointedBinding } from "../model/bindings";
import type { References } from "../model/rename";
import { sideOf } from "../model/types";
import type { PointedKernel } from "../model/verdict";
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

export function kernelAt({ service, analysis }: Context, path: string, offset: number): PointedKernel | undefined {
  return analysis.isSettled ? service.kernelAt(path, offset) : undefined;
}

/** From a call or a name string to the kernel, and from a parameter to its calls. The rest is the language's own server's. */
export function definitionAt(context: Context, params: TextDocumentPositionParams): Location | Location[] | null {
  const { documents } = context;
  const point = pointOf(context, params);
  const binding = point && bindingAt(context, ...point);
  if (binding) return documents.locationOf((binding.parameter ?? binding.kernel).place);
  return (
    (point && kernelAt(context, ...point))?.parameter?.bindings.map((place) => documents.locationOf(place)) ?? null
  );
}

export function referencesAt(context: Context, params: ReferenceParams): Location[] | null {
  const point = pointOf(context, params);
  const { service, analysis } = context;
  let found: References | undefined;
  // It reads every unit that has the name, and must not hold up the next keystroke.
  if (point && analysis.isSettled)
    service.unlessInterrupted(() => (found = service.referencesAt(...point)), analysis.isOvertaken);
  if (!found) return null;
  const places = [...(params.context.includeDeclaration ? found.declarations : []), ...found.uses];
  return distinctBy(places, placeKey).map((place) => context.documents.locationOf(place));
}
