// Tells which fixes are independent, so that all of them may be proposed for one text and applied together.
// A fix reads the lines of its finding and its structs, and writes the lines that it edits.
import { groupBy } from "../base/collections";
import { positionAt } from "../base/position";
import { inRealFile, type Place } from "../base/source";
import { recordsIn } from "../edits/editing/lists";
import type { Finding, Fix } from "../model/finding";
import type { Pair } from "../model/pair";

function linesOf(place: Place): string[] {
  const { source, start, end } = inRealFile(place);
  const [first, last] = [positionAt(source, start).line, positionAt(source, end).line];
  return Array.from({ length: last - first + 1 }, (_, index) => `${source.path}:${first + index}`);
}

/** What a later fix must see, to reuse it or to keep clear of it: a typedef, a directive, or a new variable. */
function declarationsOf({ edits }: Fix): string[] {
  return edits.flatMap(({ place: { source }, text }) => [
    ...(/\btypedef\b/.test(text) ? ["typedef"] : []),
    ...(/#\s*(?:define|include)\b|\b(?:import|using|use) /.test(text) ? [`${source.path} prologue`] : []),
    ...(text.match(/\b\w+(?=\s*=)/g) ?? []).flatMap((name) =>
      source.text.includes(name) ? [] : `${source.path} ${name}`,
    ),
  ]);
}

export class Claims {
  private readonly read: Set<string> = new Set();
  private readonly written: Set<string> = new Set();
  private pairsByName: ReadonlyMap<string, readonly Pair[]> | undefined = undefined;

  constructor(private readonly pairs: () => readonly Pair[]) {}

  /** Whether a fix of the batch edits what the finding is about. */
  touches(finding: Finding): boolean {
    return this.readsOf(finding).some((claim) => this.written.has(claim));
  }

  /** Tells whether the fix is independent of those that were added before. If not, it is left out. */
  add(finding: Finding, fix: Fix): boolean {
    const writes = [
      ...this.structOf(finding),
      ...fix.edits.flatMap(({ place }) => linesOf(place)),
      ...declarationsOf(fix),
    ];
    if (writes.some((claim) => this.written.has(claim) || this.read.has(claim))) return false;
    for (const claim of writes) this.written.add(claim);
    for (const claim of [finding, ...(fix.alsoFixes ?? [])].flatMap((one) => this.readsOf(one))) this.read.add(claim);
    for (const { place } of fix.rebinds ?? []) for (const claim of linesOf(place)) this.written.add(claim);
    return true;
  }

  private structOf({ struct, place }: Finding): string[] {
    return struct === undefined ? [] : [`${place.source.path} struct ${struct}`];
  }

  private readsOf(finding: Finding): string[] {
    const { place, call, related } = finding;
    const pairs = this.structOf(finding).flatMap((name) => this.pairsNamed().get(name) ?? []);
    const records = pairs.flatMap(({ device, host }) => [...recordsIn(device), ...recordsIn(host)]);
    const places = [call ?? place, ...related.map((one) => one.place), ...records.map((one) => one.declarationPlace)];
    return [...this.structOf(finding), ...places.flatMap(linesOf)];
  }

  private pairsNamed(): ReadonlyMap<string, readonly Pair[]> {
    return (this.pairsByName ??= groupBy(
      this.pairs(),
      ({ device, host }) => new Set([device, host].map(({ place }) => `${place.source.path} struct ${device.name}`)),
    ));
  }
}
