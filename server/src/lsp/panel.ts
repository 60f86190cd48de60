// The request behind the VS Code client's panel.
import { isLoud } from "../model/finding";
import { inRealFile, placeKey } from "../base/source";
import type { StructView } from "../model/view";
import { isUnknown, unknown } from "../base/unknown";
import { decodeDump } from "../engine";
import { withByteFile } from "../platform/byte-file";
import { dumpTable } from "../render/dump";
import { verdictOf } from "../render/notes";
import { panelOf } from "../render/panel";
import { titleOf } from "../render/words";
import { type Context, findingsTouching, pointOf, sourceOf, structAround } from "./context";
import { pathOfFile } from "./documents";
import type { DumpParams, PanelParams, PanelResult, StructId } from "./protocol";

const elementsOnPage = 8;

function idsOf(views: readonly StructView[]): StructId[] {
  return views.map(({ record }, index) => ({ name: record.within + titleOf(record), index }));
}

/** A struct that has been renamed is found by its turn in the file. */
function named(views: readonly StructView[], { name, index }: StructId): StructView | undefined {
  const namesakes = idsOf(views).filter((id) => id.name === name);
  return views[(namesakes.find((id) => id.index === index) ?? namesakes[0])?.index ?? index];
}

function mostTelling(views: readonly StructView[]): StructView | undefined {
  const shared = views.filter(({ sharing }) => sharing !== undefined);
  return shared.find((view) => verdictOf(view).kind === "differs") ?? shared[0] ?? views[0];
}

function chosenView(context: Context, { uri, position, struct, orAny }: PanelParams): StructView | undefined {
  const point = position && pointOf(context, { textDocument: { uri }, position });
  const pointed = point && structAround(context, ...point);
  const source = sourceOf(context, uri);
  if (pointed ?? !source) return pointed;
  const views = context.service.structsIn(source.path);
  return (struct && named(views, struct)) ?? (orAny ? mostTelling(views) : undefined);
}

function decoded(view: StructView, params: DumpParams): PanelResult["dump"] {
  const path = pathOfFile(params.uri);
  const dump =
    path === undefined
      ? unknown("it is not a file on disk")
      : withByteFile(path, (source) => decodeDump(view, source, { ...params, count: elementsOnPage }));
  return { ...params, ...(isUnknown(dump) ? { problem: dump.reason } : { table: dumpTable(dump) }) };
}

export function panel(context: Context, params: PanelParams): PanelResult | null {
  const view = chosenView(context, params);
  if (!view) return null;
  const { documents, service } = context;
  const { source, start, end } = inRealFile(view.record.declarationPlace);
  const views = service.structsIn(source.path);
  const structs = idsOf(views);
  const index = views.findIndex(({ record }) => placeKey(record.place) === placeKey(view.record.place));
  const problems = findingsTouching(context, source.path, start, end)
    .filter((finding) => isLoud(finding) && finding.rule !== "layout-mismatch")
    .map(({ severity, message, place }) => ({ severity, message, link: documents.locationOf(place) }));
  return {
    panel: panelOf(view, params, (place) => documents.locationOf(place)),
    uri: documents.uriOf(source.path),
    struct: structs[index] ?? { name: titleOf(view.record), index },
    structs,
    problems,
    isShared: view.sharing !== undefined,
    dump: params.dump && decoded(view, params.dump),
  };
}
