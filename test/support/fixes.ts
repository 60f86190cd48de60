// Applies the service's fixes to small in-memory workspaces.
import { applyEdits, editsBySource } from "../../server/src/base/edits";
import { type Finding, type Fix, hazardsOf, isLoud, type RuleName } from "../../server/src/model/finding";
import { lineText, positionAt } from "../../server/src/base/position";
import type { TextEdit } from "../../server/src/base/source";
import type { HostTarget } from "../../server/src/model/targets";
import { openWorkspace, root } from "./workspace";

export type Files = Record<string, string>;

export function edited(files: Files, edits: readonly TextEdit[]): Files {
  const changed = [...editsBySource(edits)].map(([{ path, text }, inFile]) => [
    path.slice(root.length + 1),
    applyEdits(text, inFile),
  ]);
  return { ...files, ...Object.fromEntries(changed) };
}

/** The first finding of the rule, or else the first error or warning, with the fixes that it is offered. */
export async function offered(
  files: Files,
  hosts?: HostTarget[],
  rule?: RuleName,
): Promise<{ finding?: Finding; fixes: Fix[] }> {
  const { service } = await openWorkspace(files, { hosts });
  const finding = service.check().findings.find((each) => (rule ? each.rule === rule : isLoud(each)));
  return { finding, fixes: finding ? service.fixesFor(finding) : [] };
}

export async function fixed(files: Files, title: string, hosts?: HostTarget[], rule?: RuleName) {
  const { finding, fixes } = await offered(files, hosts, rule);
  // A title may go on with its subject.
  const fix =
    fixes.find((each) => each.title.startsWith(title)) ?? fixes.find((each) => each.title.startsWith(`${title} `));
  if (!fix)
    throw new Error(`"${title}" is not among [${fixes.map((each) => each.title).join(", ")}] for: ${finding?.message}`);
  return { fix, files: edited(files, fix.edits) };
}

/** The text of each hazard's line. */
export function hazardLines(fix: Fix) {
  return hazardsOf(fix).map(({ place }) => place && lineText(place.source, positionAt(place.source, place.start).line));
}

export async function loudRules(files: Files, hosts?: HostTarget[]) {
  const { service } = await openWorkspace(files, { hosts });
  return service
    .check()
    .findings.filter(isLoud)
    .map((finding) => finding.rule);
}

/** The refactorings at the first occurrence of `word` in the file. */
export async function refactoringsAt(files: Files, path: string, word: string, hosts?: HostTarget[]) {
  const { service } = await openWorkspace(files, { hosts });
  service.check();
  return service.refactoringsAt(`${root}/${path}`, files[path].indexOf(word));
}

/** Where each of a fix's hazards is, as `main.c:12`. */
export function hazardPlaces(fix: Fix) {
  const places = hazardsOf(fix).flatMap(({ place }) => place ?? []);
  const lines = places.map(
    ({ source, start }) => `${source.path.slice(root.length + 1)}:${positionAt(source, start).line + 1}`,
  );
  return [...new Set(lines)];
}
