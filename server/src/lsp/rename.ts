// Renames a kernel, a struct or a member on both sides.
import { LSPErrorCodes, type Range, ResponseError, type WorkspaceEdit } from "vscode-languageserver";
import { sourceNames } from "../engine";
import { type Hazard, hazardsOf, safe } from "../model/finding";
import { fileAndLine } from "../render/words";
import { withEncodingHazards, workspaceEdit } from "./code-actions";
import { type Context, pointOf } from "./context";
import { rangeOf } from "./documents";
import type { RenameParams, RenameResult } from "./protocol";

function refusalOf(context: Context, name: string, obstacles: readonly Hazard[]): RenameResult["refusal"] {
  const [first, ...others] = obstacles;
  if (!first) return undefined;
  const where = first.place ? ` (${fileAndLine(first.place)})` : "";
  const more =
    others.length > 0
      ? ` There ${others.length === 1 ? "is 1 more such place" : `are ${others.length} more such places`}.`
      : "";
  return {
    message: `Cannot rename \`${name}\`: ${first.reason}${where}.${more}`,
    links: obstacles.flatMap(({ place }) => (place ? context.documents.locationOf(place) : [])),
  };
}

export function renaming(context: Context, params: RenameParams): RenameResult | null {
  const { service } = context;
  const point = pointOf(context, params);
  const named = point && service.renamableAt(...point);
  const result = point && service.rename(...point, params.newName);
  if (!named || !result) return null;
  const { kind, name, place } = named;
  const fix = withEncodingHazards({ title: `Rename ${name}`, edits: result.edits, safety: safe }, point[0]);
  const refusal = refusalOf(context, name, [...result.obstacles, ...hazardsOf(fix)]);
  const edit = (refusal ?? params.newName === undefined) ? undefined : workspaceEdit(context, fix, false);
  return { kind, name, range: rangeOf(place), edit, refusal };
}

/** In host code, structs and members are left to the language's own server. */
function standardRenaming(context: Context, params: RenameParams): RenameResult | ResponseError | null {
  const point = pointOf(context, params);
  const isOurs = point && (sourceNames.isKernel(point[0]) || context.service.renamableAt(...point)?.kind === "kernel");
  const result = isOurs ? renaming(context, params) : null;
  return result?.refusal ? new ResponseError(LSPErrorCodes.RequestFailed, result.refusal.message) : result;
}

export function prepareRename(context: Context, params: RenameParams): Range | ResponseError | null {
  const result = standardRenaming(context, params);
  return result instanceof ResponseError ? result : (result?.range ?? null);
}

export function rename(context: Context, params: RenameParams): WorkspaceEdit | ResponseError | null {
  const result = standardRenaming(context, params);
  return result instanceof ResponseError ? result : (result?.edit ?? null);
}
