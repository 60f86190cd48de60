// The two requests behind the VS Code client's panel and status item.
import { isLoud } from "../model/finding";
import { inRealFile, placeKey } from "../base/source";
import type { StructView } from "../model/view";
import { comparePair } from "../layout/comparison/pair";
import { verdictOf } from "../render/notes";
import { panelOf } from "../render/panel";
import { titleOf } from "../render/words";
import { type Context, findingsTouching, pointOf, sourceOf, structAround } from "./context";
import type { PanelParams, PanelResult, Status, StructId } from "./protocol";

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
  };
}

export function status({ service, analysis, documents }: Context, { uri }: { readonly uri?: string }): Status {
  const report = analysis.lastReport;
  const kernels = report?.kernels ?? [];
  const compared = (report?.pairs ?? []).filter(({ sharing }) => sharing !== undefined).map(comparePair);
  return {
    ...service.targets(uri === undefined ? undefined : documents.pathOf(uri)),
    isScanning: report === undefined,
    pairs: {
      agreeing: compared.filter(({ differsOn, unknownOn }) => differsOn.length + unknownOn.length === 0).length,
      differing: compared.filter(({ differsOn }) => differsOn.length > 0).length,
      notChecked: report?.notChecked.length ?? 0,
    },
    kernels: { total: kernels.length, checked: kernels.filter((kernel) => kernel.status === "checked").length },
  };
}
