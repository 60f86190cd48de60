// What all functions together store in globals and members. Functions may run in any order, so a location may hold any
// value that is exported under a matching access path. The longest match wins: `app.blur.kernel` is what was stored as
// `blur.kernel`, and only if nothing was, any `kernel` of that class.
import { addTo, best } from "../base/collections";
import type { Gap } from "../base/gap";
import type { Holder, Program } from "../model/program";
import type { Export } from "./exports";
import { holderName, type Segment, type Step } from "./paths";

export interface SharedEntry extends Export {
  /** The run that stored it, and that run's file. */
  readonly root: string;
  readonly file: string;
}

export class SharedState {
  private byName: Map<string, SharedEntry[]> = new Map();
  /** The holders whose writers have all been run, each with the gap that cut the search short, if one did. */
  private readonly searched: Map<string, Gap | undefined> = new Map();
  private readonly searchedNames: Set<string> = new Set();

  constructor(private readonly program: Program) {}

  holderId(holder: Holder): string {
    if (holder.kind === "global") return holder.global.id;
    return `${(holder.owner && this.program.classIdOf(holder.owner)) ?? ""}.${holder.name}`;
  }

  isSearched(holder: Holder): boolean {
    return this.searched.has(this.holderId(holder));
  }

  gapOf(holder: Holder): Gap | undefined {
    return this.searched.get(this.holderId(holder));
  }

  markSearched(holder: Holder, gap: Gap | undefined): void {
    this.searched.set(this.holderId(holder), gap);
    this.searchedNames.add(holderName(holder));
  }

  /** Whether any function may be reading the entry. */
  isWanted({ segments: [innermost] }: Export): boolean {
    return innermost !== undefined && this.searchedNames.has(holderName(innermost.holder));
  }

  replaceEntries(entries: Iterable<SharedEntry>): void {
    this.byName = new Map();
    for (const entry of entries) if (entry.segments[0]) addTo(this.byName, holderName(entry.segments[0].holder), entry);
  }

  /** The entries that a location may hold, for a reader in that file. */
  entriesAt(segments: readonly Segment[], file: string): SharedEntry[] {
    const [innermost] = segments;
    if (!innermost) return [];
    const scored = (this.byName.get(holderName(innermost.holder)) ?? [])
      .filter((entry) => !this.isOutdated(entry))
      .map((entry) => ({ entry, score: this.score(segments, entry) }))
      .filter(({ score }) => score > 0);
    const informative = scored.filter(({ entry }) => entry.value.kind !== "null");
    const closest = best(informative.length > 0 ? informative : scored, ({ score }) => score);
    const highest = closest[0]?.score ?? 0;
    // A method that changes a number in any object of its class changes it in this one too.
    const holdsData = closest.some(({ entry }) => entry.value.kind === "number");
    const general = scored.filter(
      ({ entry, score }) => holdsData && score < highest && entry.origin === "caller" && entry.segments.length === 1,
    );
    const entries = [...closest, ...general].map(({ entry }) => entry);
    // Modules that take turns with one global each mean what they put there themselves.
    const own =
      innermost.holder.kind === "global"
        ? entries.filter((entry) => entry.file === file && entry.value.kind === "handle")
        : [];
    return own.length > 0 ? own : entries;
  }

  /** A copy of a location that was unknown only for want of its writers. Its function is about to run again. */
  isOutdated({ value }: SharedEntry): boolean {
    if (value.kind !== "unknown" || !value.isPending) return false;
    const need = value.needs.find(({ kind }) => kind === "writers");
    return need?.kind === "writers" && this.isSearched(need.holder);
  }

  /** 0 if the entry is for another location. Each matching segment counts 2, and matching keys 1 more. */
  private score(wanted: readonly Segment[], { segments, value }: SharedEntry): number {
    let score = 0;
    let hasExactKey = false;
    for (const [index, { holder, inner }] of wanted.entries()) {
      const stored = segments[index];
      if (!stored || !this.isSameHolder(holder, stored.holder)) break;
      // A container that was handed to other code may have been given any elements there.
      const coversParts =
        value.kind === "unknown" &&
        stored.inner.length < inner.length &&
        value.needs.some(({ kind }) => kind === "call" || kind === "caller");
      if (index === 0 && stored.inner.length !== inner.length && !coversParts) return 0;
      const matches = inner.map((step, position) => compareSteps(step, stored.inner[position]));
      if (matches.includes("different") && (index === 0 || stored.inner.length === inner.length)) return 0;
      hasExactKey ||= matches.includes("same key");
      score += 2;
    }
    return score > 0 ? score + Number(hasExactKey) : 0;
  }

  private isSameHolder(a: Holder, b: Holder): boolean {
    if (a.kind === "global" || b.kind === "global") return a.kind === b.kind && this.holderId(a) === this.holderId(b);
    if (a.name !== b.name) return false;
    if (!a.owner || !b.owner || a.owner === b.owner) return true;
    const { program } = this;
    if (program.classIdOf(a.owner) === undefined) return program.classIdOf(b.owner) === undefined;
    return program.derivesFrom(a.owner, b.owner) || program.derivesFrom(b.owner, a.owner);
  }
}

function compareSteps(a: Step, b: Step | undefined): "same key" | "possible" | "different" {
  if (!b) return "possible";
  if (a.kind === "attribute") return b.kind === "attribute" && a.name === b.name ? "possible" : "different";
  if (a.kind !== "element" || b.kind !== "element") return "different";
  if (!a.isExact || !b.isExact) return "possible";
  if (a.key !== b.key) return "different";
  // Element 0 is also the step through any pointer, and so tells nothing apart.
  return a.key === "0" ? "possible" : "same key";
}
