// What the requests' handlers share: their context, and the way from a request's position to the analysis.
import type { CancellationToken, TextDocumentPositionParams } from "vscode-languageserver";
import type { Finding } from "../model/finding";
import { offsetAt } from "../base/position";
import { inRealFile, type Place, type SourceFile } from "../base/source";
import type { StructView } from "../model/view";
import type { Service } from "../engine";
import type { Analysis } from "./analysis";
import type { ClientProfile } from "./client-profile";
import type { Documents } from "./documents";
import type { Preferences } from "./preferences";

/** What every request's handler is given. */
export interface Context {
  readonly service: Service;
  readonly analysis: Analysis;
  readonly documents: Documents;
  readonly client: ClientProfile;
  readonly preferences: Preferences;
  readonly token: CancellationToken;
}

export function sourceOf({ service, documents }: Context, uri: string): SourceFile | undefined {
  const path = documents.pathOf(uri);
  return path === undefined || !documents.isAnalysed(uri) ? undefined : service.source(path);
}

/** The path and the offset that a request points at. */
export function pointOf(context: Context, params: TextDocumentPositionParams): [string, number] | undefined {
  const source = sourceOf(context, params.textDocument.uri);
  return source && [source.path, offsetAt(source, params.position)];
}

export function touches(place: Place, path: string, start: number, end: number): boolean {
  const real = inRealFile(place);
  return real.source.path === path && real.start <= end && start <= real.end;
}

/** The struct that is named at the offset, or else the innermost one that is declared around it. */
export function structAround({ service }: Context, path: string, offset: number): StructView | undefined {
  const length = ({ record }: StructView): number => record.declarationPlace.end - record.declarationPlace.start;
  return (
    service.layoutAt(path, offset)?.view ??
    service
      .structsIn(path)
      .filter(({ record }) => touches(record.declarationPlace, path, offset, offset))
      .sort((a, b) => length(a) - length(b))[0]
  );
}

/** Its own place, then the same fault in the other twin. */
export function squiggledPlaces(finding: Finding): Place[] {
  return [finding.place, ...finding.related.filter(({ isTwin }) => isTwin).map(({ place }) => place)];
}

export function findingsTouching({ analysis }: Context, path: string, start: number, end: number): Finding[] {
  return (analysis.lastReport?.findings ?? []).filter((finding) =>
    squiggledPlaces(finding).some((place) => touches(place, path, start, end)),
  );
}
