// Pairs what a run found with what a baseline records. Each entry excuses one item, so a second fault like it is new.
import { groupBy } from "../../base/collections";
import { nameOf } from "../../base/paths";
import { excuses, type Entry } from "./entry";

function subjectOf({ rule, struct, field, code, kernel }: Entry): string {
  return JSON.stringify([rule, struct, field, code, kernel]);
}

function faultOf({ severity, hosts, members, terms, parameters }: Entry): string {
  return JSON.stringify([severity, hosts, members, terms, parameters]);
}

/** For each found entry, the recorded one that excuses it. An entry whose file is gone may follow its fault to another. */
export function matchEntries<Recorded extends Entry>(
  found: readonly Entry[],
  recorded: readonly Recorded[],
  isGone: (file: string) => boolean,
): (Recorded | undefined)[] {
  const matches: (Recorded | undefined)[] = found.map(() => undefined);
  const taken = new Set<Recorded>();

  function pass(candidates: readonly Recorded[], keyOf: (entry: Entry) => string): void {
    const free = groupBy(candidates, (entry) => (taken.has(entry) ? [] : [subjectOf(entry) + keyOf(entry)]));
    if (free.size === 0) return;
    for (const [index, entry] of found.entries()) {
      const alike = matches[index] ? [] : (free.get(subjectOf(entry) + keyOf(entry)) ?? []);
      const at = alike.findIndex((candidate) => excuses(candidate, entry));
      const [match] = at < 0 ? [] : alike.splice(at, 1);
      if (match) taken.add((matches[index] = match));
    }
  }

  // The closest fits go first, so that none loses its entry to a looser one.
  pass(recorded, (entry) => entry.file + faultOf(entry));
  pass(recorded, ({ file }) => file);
  const orphans = recorded.filter((entry) => !taken.has(entry) && isGone(entry.file));
  pass(orphans, ({ file }) => nameOf(file));
  pass(orphans, () => "");
  return matches;
}
