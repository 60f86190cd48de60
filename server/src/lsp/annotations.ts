// What is written into the editor's text: a lens above each shared struct, and hints beside members.
import type { CodeLens, CodeLensParams, InlayHint, InlayHintParams } from "vscode-languageserver";
import { isLoud } from "../model/finding";
import { offsetAt } from "../base/position";
import { inRealFile } from "../base/source";
import { hintsOn } from "../render/hints";
import { lensTitle } from "../render/notes";
import { twinOf } from "../render/words";
import { nameOf } from "../base/paths";
import { type Context, findingsTouching, sourceOf, squiggledPlaces, touches } from "./context";
import { rangeOf } from "./documents";

export function codeLenses(context: Context, { textDocument: { uri } }: CodeLensParams): CodeLens[] {
  const source = sourceOf(context, uri);
  if (!source || !context.preferences.codeLens) return [];
  const { path } = source;
  const loud = findingsTouching(context, path, 0, Infinity).filter(isLoud);
  const shared = context.service.structsIn(path).filter(({ sharing }) => sharing !== undefined);
  return shared.flatMap((view): CodeLens[] => {
    const { start, end } = inRealFile(view.record.declarationPlace);
    const faults = loud.filter((finding) => squiggledPlaces(finding).some((at) => touches(at, path, start, end)));
    const title = lensTitle(view, faults);
    const range = rangeOf(view.record.keywordPlace);
    // Other editors have neither command, and show a lens without one as plain text.
    if (!context.client.isExtension) return [{ range, command: { title, command: "" } }];
    const where = [uri, rangeOf(view.record.place).start];
    const lenses = [{ range, command: { title, command: "openclLayout.showLayout", arguments: where } }];
    const twin = twinOf(view);
    if (!twin) return lenses;
    const goToTwin = { title: `twin in ${nameOf(twin.place.source.path)}`, command: "openclLayout.goToTwin" };
    return [...lenses, { range, command: { ...goToTwin, arguments: where } }];
  });
}

export function inlayHints(context: Context, { textDocument, range }: InlayHintParams): InlayHint[] {
  const mode = context.preferences.inlayHints;
  const source = sourceOf(context, textDocument.uri);
  if (!source || mode === "off") return [];
  const [start, end] = [offsetAt(source, range.start), offsetAt(source, range.end)];
  return context.service
    .structsIn(source.path)
    .filter(({ record, sharing }) => (sharing ?? mode === "all") && touches(record.bodyPlace, source.path, start, end))
    .flatMap((view) => hintsOn(view, mode === "all"))
    .filter(({ after }) => start <= after.end && after.end <= end)
    .map(({ after, label, tooltip }) => ({ position: rangeOf(after).end, label, tooltip, paddingLeft: true }));
}
