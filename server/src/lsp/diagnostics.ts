// Findings as pushed diagnostics, with a squiggle on each twin.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Connection, type Diagnostic, DiagnosticSeverity, DiagnosticTag } from "vscode-languageserver";
import { URI } from "vscode-uri";
import { addTo } from "../base/collections";
import type { Finding, Related, Severity } from "../model/finding";
import { type Place, placeKey } from "../base/source";
import { squiggledPlaces } from "./context";
import { type Documents, rangeOf } from "./documents";

const severities: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** The bundle lies in dist/, beside docs/. */
const rulePages: string = URI.file(join(__dirname, "..", "docs", "rules")).toString();

function diagnosticAt(place: Place, finding: Finding, documents: Documents): Diagnostic {
  const origin: Related = { place: finding.place, message: "The other side of this fault" };
  const related = [origin, ...finding.related].filter((other) => placeKey(other.place) !== placeKey(place));
  return {
    range: rangeOf(place),
    severity: severities[finding.severity],
    code: finding.rule,
    codeDescription: { href: `${rulePages}/${finding.rule}.md` },
    source: "opencl-layout",
    message: finding.message,
    tags: finding.rule === "unused-suppression" ? [DiagnosticTag.Unnecessary] : undefined,
    relatedInformation: related.map(({ place: at, message }) => ({ location: documents.locationOf(at), message })),
  };
}

const converted: WeakMap<Finding, readonly (readonly [string, Diagnostic])[]> = new WeakMap();

/** Each with the path of its file. Twins that are one declaration get one squiggle. */
export function diagnosticsOf(finding: Finding, documents: Documents): readonly (readonly [string, Diagnostic])[] {
  let diagnostics = converted.get(finding);
  if (!diagnostics) {
    const places = new Map(squiggledPlaces(finding).map((place) => [placeKey(place), place]));
    diagnostics = [...places.values()].map((place) => [place.source.path, diagnosticAt(place, finding, documents)]);
    converted.set(finding, diagnostics);
  }
  return diagnostics;
}

export class DiagnosticPublisher {
  /** By URI. */
  private published: Map<string, Diagnostic[]> = new Map();
  private readonly edited: Set<string> = new Set();

  constructor(
    private readonly connection: Connection,
    private readonly documents: Documents,
  ) {}

  /** An editor moves its squiggles along with the text, so an edited file is told its diagnostics even if unchanged. */
  markEdited(uri: string): void {
    this.edited.add(uri);
  }

  /** Sends only the files whose diagnostics have changed. */
  publish(findings: readonly Finding[]): void {
    const byUri = this.byUri(findings);
    this.send(byUri, [...this.edited, ...byUri.keys(), ...this.published.keys()]);
  }

  /** A file that has no findings yet is told nothing, since an empty list would say that it is clean. */
  publishEarly(findings: readonly Finding[]): void {
    const byUri = this.byUri(findings);
    this.send(byUri, [...byUri.keys(), ...this.published.keys()]);
  }

  private byUri(findings: readonly Finding[]): Map<string, Diagnostic[]> {
    const byPath = new Map<string, Diagnostic[]>();
    for (const finding of findings) {
      for (const [path, diagnostic] of diagnosticsOf(finding, this.documents)) addTo(byPath, path, diagnostic);
    }
    return new Map([...byPath].flatMap(([path, found]) => this.documents.urisOf(path).map((uri) => [uri, found])));
  }

  private send(byUri: Map<string, Diagnostic[]>, uris: readonly string[]): void {
    // An editor may open a file under another spelling of its URI, so the old one is cleared before the new one is told.
    const cleared = uris.filter((uri) => !byUri.has(uri));
    for (const uri of new Set([...cleared, ...uris])) {
      const diagnostics = byUri.get(uri) ?? [];
      if (!this.edited.delete(uri) && isDeepStrictEqual(diagnostics, this.published.get(uri))) continue;
      void this.connection.sendDiagnostics({ uri, version: this.documents.events.get(uri)?.version, diagnostics });
    }
    this.published = byUri;
  }
}
