// What is written into the editor's text: a lens above each kernel and shared struct, and hints beside members and arguments.
import {
  type CodeLens,
  type CodeLensParams,
  type InlayHint,
  InlayHintKind,
  type InlayHintParams,
} from "vscode-languageserver";
import { isLoud } from "../model/finding";
import { offsetAt } from "../base/position";
import { inRealFile, textAt } from "../base/source";
import { kernelLensTitle } from "../render/binding-hover";
import { hintsOn } from "../render/hints";
import { Faults } from "../render/kernel-faults";
import { lensTitle } from "../render/notes";
import { twinOf } from "../render/words";
import { nameOf } from "../base/paths";
import { type Context, findingsTouching, sourceOf, squiggledPlaces, touches } from "./context";
import { rangeOf } from "./documents";

function kernelLenses({ analysis: { lastReport }, client }: Context, uri: string, path: string): CodeLens[] {
  const faults = new Faults(lastReport?.findings ?? []);
  return (lastReport?.kernels ?? [])
    .filter(({ place }) => place.source.path === path)
    .map((kernel) => {
      const range = rangeOf(kernel.place);
      // One macro may write several kernels.
      const title =
        (kernel.place.fromMacro ? `${kernel.name}: ` : "") + kernelLensTitle(kernel, faults.ofKernel(kernel).length);
      const command = client.isExtension
        ? { command: "openclLayout.showKernel", arguments: [uri, range.start] }
        : { command: "" };
      return { range, command: { title, ...command } };
    });
}

export function codeLenses(context: Context, { textDocument: { uri } }: CodeLensParams): CodeLens[] {
  const source = sourceOf(context, uri);
  if (!source || !context.preferences.codeLens) return [];
  const { path } = source;
  const loud = findingsTouching(context, path, 0, Infinity).filter(isLoud);
  const shared = context.service.structsIn(path).filter(({ sharing }) => sharing !== undefined);
  const onStructs = shared.flatMap((view): CodeLens[] => {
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
  return [...onStructs, ...kernelLenses(context, uri, path)];
}

/** After an index, or before a value in a list unless that bears the name already. */
function argumentHints({ service }: Context, path: string, start: number, end: number): InlayHint[] {
  return service
    .argumentNamesIn(path)
    .filter(({ place, name, isIndex }) => touches(place, path, start, end) && (isIndex || textAt(place) !== name))
    .map(({ kernel, name, place, isIndex }) => ({
      kind: InlayHintKind.Parameter,
      tooltip: `A parameter of the kernel ${kernel}`,
      ...(isIndex
        ? { position: rangeOf(place).end, label: name, paddingLeft: true }
        : { position: rangeOf(place).start, label: `${name}:`, paddingRight: true }),
    }));
}

export function inlayHints(context: Context, { textDocument, range }: InlayHintParams): InlayHint[] {
  const mode = context.preferences.inlayHints;
  const source = sourceOf(context, textDocument.uri);
  if (!source || mode === "off") return [];
  const [start, end] = [offsetAt(source, range.start), offsetAt(source, range.end)];
  const onMembers = context.service
    .structsIn(source.path)
    .filter(({ record, sharing }) => (sharing ?? mode === "all") && touches(record.bodyPlace, source.path, start, end))
    .flatMap((view) => hintsOn(view, mode === "all"))
    .filter(({ after }) => start <= after.end && after.end <= end)
    .map(({ after, label, tooltip }) => ({ position: rangeOf(after).end, label, tooltip, paddingLeft: true }));
  return [...onMembers, ...argumentHints(context, source.path, start, end)];
}
