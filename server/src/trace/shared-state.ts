// What all functions together store in globals and members. Functions may run in any order, so a location may hold any
// value that is exported under a matching access path. The longest match wins: `app.blur.kernel` is what was stored as
// `blur.kernel`, and only if nothing was, any `kernel` of that class.
import { best, groupBy, remember } from "../base/collections";
import type { Gap } from "../base/gap";
import type { Callable, Holder, Program, Search } from "../model/program";
import type { Type } from "../model/types";
import type { Export } from "./exports";
import { holderName, looseStepKey, type Segment, type Step } from "./paths";

export interface SharedEntry extends Export {
  /** The run that stored it, and that run's file. */
  readonly root: string;
  readonly file: string;
}

export class SharedState {
  /** How many entries have been weighed for a reader. It takes time as steps do. */
  work: number = 0;
  /** By the name of the innermost holder, and then by the root that stored them. */
  private readonly byName: Map<string, Map<string, readonly SharedEntry[]>> = new Map();
  /** The same by the name of the next holder out. `*` has all, and `.` those of any object that a method is called on. */
  private readonly byNextName: Map<string, Map<string, SharedEntry[]>> = new Map();
  private readonly namesByRoot: Map<string, readonly string[]> = new Map();
  /** The names under which entries have changed since `takeChanges`. */
  private changed: Set<string> = new Set();
  /** Answers, by that name and then by the question. */
  private readonly answers: Map<string, Map<string, readonly SharedEntry[]>> = new Map();
  /** The holders whose writers have all been run, each with the gap that cut the search short, if one did. */
  private readonly searched: Map<string, Search> = new Map();
  /** Short names for access paths, whose keys are long and are asked for again in every round. */
  private readonly pathIds: WeakMap<readonly Segment[], string> = new WeakMap();
  private readonly idsByKey: Map<string, string> = new Map();
  private readonly relations: Map<Type, Map<Type, boolean>> = new Map();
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
    return this.searched.get(this.holderId(holder))?.gap;
  }

  /** Whether a function stores in it itself, or is a method of its class and so may call one that does. */
  maySet({ family, owner }: Callable, holder: Holder): boolean {
    if (owner && holder.kind === "field" && (!holder.owner || this.areRelated(owner, holder.owner))) return true;
    return this.searched.get(this.holderId(holder))?.callables.some((writer) => writer.family === family) ?? true;
  }

  markSearched(holder: Holder, writers: Search): void {
    this.searched.set(this.holderId(holder), writers);
    this.searchedNames.add(holderName(holder));
  }

  /** Replaces all that one root stores. */
  setEntries(root: string, entries: readonly SharedEntry[]): void {
    const groups = groupBy(entries, ({ segments }) => (segments[0] ? [holderName(segments[0].holder)] : []));
    for (const name of this.namesByRoot.get(root) ?? []) {
      this.byName.get(name)?.delete(root);
      this.touch(name);
    }
    for (const [name, group] of groups) {
      remember(this.byName, name, () => new Map<string, readonly SharedEntry[]>()).set(root, group);
      this.touch(name);
    }
    this.namesByRoot.set(root, [...groups.keys()]);
  }

  takeChanges(): ReadonlySet<string> {
    const { changed } = this;
    this.changed = new Set();
    return changed;
  }

  /** The roots that copied a location before its writers were known, into one that some function may be reading. */
  outdatedRoots(): string[] {
    const wanted = [...this.searchedNames].flatMap((name) => [...(this.byName.get(name) ?? [])]);
    return wanted.flatMap(([root, entries]) => (entries.some((entry) => this.isOutdated(entry)) ? root : []));
  }

  /** The entries that a location may hold, for a reader in that file. */
  entriesAt(segments: readonly Segment[], file: string): readonly SharedEntry[] {
    const [innermost] = segments;
    if (!innermost) return [];
    const answers = remember(
      this.answers,
      holderName(innermost.holder),
      () => new Map<string, readonly SharedEntry[]>(),
    );
    const isGlobal = segments.some(({ holder }) => holder.kind === "global");
    const path = remember(this.pathIds, segments, () => {
      const key = this.questionOf(segments);
      return remember(this.idsByKey, key, () => `${this.idsByKey.size}`);
    });
    const question = isGlobal ? `${path} ${file}` : path;
    return remember(answers, question, () => this.match(innermost, segments, file));
  }

  /** One unknown index matches what another does. */
  private questionOf(segments: readonly Segment[]): string {
    return segments.map(({ holder, inner }) => this.holderId(holder) + inner.map(looseStepKey).join("")).join();
  }

  private touch(name: string): void {
    this.changed.add(name);
    this.answers.delete(name);
    this.byNextName.delete(name);
  }

  private groupsOf(innermost: Segment): Map<string, SharedEntry[]> {
    const name = holderName(innermost.holder);
    return remember(this.byNextName, name, () => {
      const entries = [...(this.byName.get(name)?.values() ?? [])].flat();
      return groupBy(entries, ({ segments: [, outer], origin }) => [
        "*",
        outer ? holderName(outer.holder) : origin === "caller" ? "." : "",
      ]);
    });
  }

  /** The entries under a holder's name. Where some are under the next holder's too, those under others cannot win. */
  private candidates(innermost: Segment, next: Segment | undefined): readonly SharedEntry[] {
    const groups = this.groupsOf(innermost);
    const fitting = (group: string): SharedEntry[] =>
      remember(groups, `${this.questionOf([innermost])} ${group}`, () =>
        (groups.get(group) ?? []).filter((entry) => this.score([innermost], entry) > 0),
      );
    const close =
      next &&
      remember(groups, `${this.questionOf([innermost, next])} `, () =>
        (groups.get(holderName(next.holder)) ?? []).filter((entry) => this.score([innermost, next], entry) >= 4),
      );
    const isInformative = close?.some((entry) => entry.value.kind !== "null" && entry.value.kind !== "unknown");
    return close && isInformative ? [...close, ...fitting(".")] : fitting("*");
  }

  private match(innermost: Segment, segments: readonly Segment[], file: string): readonly SharedEntry[] {
    const [, next] = segments;
    // The objects of which nothing is stored all get one answer, so that what is made of it is made once.
    if (next && !this.groupsOf(innermost).has(holderName(next.holder)) && !this.holdsNewObject(segments.slice(1), file))
      return this.entriesAt([innermost], file);
    const all: { readonly entry: SharedEntry; readonly score: number }[] = [];
    for (const entry of this.candidates(innermost, segments[1])) {
      const score = this.score(segments, entry);
      if (score > 0 && !this.isOutdated(entry)) all.push({ entry, score });
    }
    // What a template stores for any of its instances is no more than what this instance's own code stores.
    const specific = all.filter(({ entry }) => !this.isOfTemplate(entry, innermost.holder));
    const scored = specific.length > 0 ? specific : all;
    const informative = scored.filter(({ entry }) => entry.value.kind !== "null");
    const closest = best(informative.length > 0 ? informative : scored, ({ score }) => score);
    const highest = closest[0]?.score ?? 0;
    // A method that changes a number in any object of its class changes it in this one too.
    const holdsData = closest.some(({ entry }) => entry.value.kind === "number");
    // Where nothing is known of this very object, what is stored in any of its class may be its value too.
    const isBlank = closest.every(({ entry }) => entry.value.kind === "unknown");
    const general = scored.filter(
      ({ entry, score }) =>
        score < highest &&
        entry.segments.length === 1 &&
        ((holdsData && entry.origin === "caller") || (isBlank && entry.origin === "local")),
    );
    // A table that one call fills by known indices may be filled by another in a loop of unknown length.
    const isMadeHere = (key: string): boolean =>
      closest.some(({ entry: { value } }) => value.kind === "handle" && value.key.startsWith(key));
    const unplaced = scored.filter(
      ({ entry: { value }, score }) =>
        highest % 2 === 1 &&
        score === highest - 1 &&
        value.kind === "handle" &&
        value.takesKey &&
        !isMadeHere(value.key),
    );
    const matching = [...closest, ...general, ...(isNumbered(innermost) ? unplaced : [])].map(({ entry }) => entry);
    // An object that was seen being made is not one of the others of its class, whatever is known of those.
    const isOwnObject = highest < 4 && segments.length > 1 && this.holdsNewObject(segments.slice(1), file);
    const entries = isOwnObject
      ? matching.filter((entry) => entry.origin === "caller" && entry.segments.length === 1)
      : matching;
    // Modules that take turns with one global each mean what they put there themselves.
    const own =
      innermost.holder.kind === "global"
        ? entries.filter((entry) => entry.file === file && entry.value.kind === "handle")
        : [];
    return own.length > 0 ? own : entries;
  }

  private isOfTemplate({ segments: [stored] }: SharedEntry, wanted: Holder): boolean {
    const [own, other] = [wanted, stored?.holder].map((holder) =>
      holder?.kind === "field" ? holder.owner : undefined,
    );
    if (!own || !other || own === other) return false;
    const { program } = this;
    return (
      program.classIdOf(own) !== program.classIdOf(other) &&
      program.derivesFrom(own, other) &&
      program.derivesFrom(other, own)
    );
  }

  private holdsNewObject([pointer, ...outer]: readonly Segment[], file: string): boolean {
    const entries = pointer ? this.entriesAt([{ ...pointer, inner: pointer.inner.slice(0, -1) }, ...outer], file) : [];
    return (
      entries.length > 0 &&
      entries.every(({ value }) => value.kind === "null" || (value.kind === "reference" && value.isNew))
    );
  }

  /** A copy of a location that was unknown only for want of its writers. Its function is about to run again. */
  private isOutdated({ value }: SharedEntry): boolean {
    if (value.kind !== "unknown" || !value.isPending) return false;
    const need = value.needs.find(({ kind }) => kind === "writers");
    return need?.kind === "writers" && this.isSearched(need.holder);
  }

  /** 0 if the entry is for another location. Each matching segment counts 2, and matching keys 1 more. */
  private score(wanted: readonly Segment[], { segments, value }: SharedEntry): number {
    let score = 0;
    let hasExactKey = false;
    this.work++;
    for (let index = 0; index < wanted.length; index++) {
      const own = wanted[index];
      const stored = segments[index];
      if (!own || !stored || !this.isSameHolder(own.holder, stored.holder)) break;
      const { inner } = own;
      // A container that was handed to other code may have been given any elements there.
      const coversParts =
        value.kind === "unknown" &&
        stored.inner.length < inner.length &&
        value.needs.some(({ kind }) => kind === "call" || kind === "caller");
      if (index === 0 && stored.inner.length !== inner.length && !coversParts) return 0;
      score += 2;
      for (let position = 0; position < inner.length; position++) {
        const match = compareSteps(inner[position] as Step, stored.inner[position]);
        if (match === "different" && (index === 0 || stored.inner.length === inner.length)) return 0;
        hasExactKey ||= match === "same key";
      }
    }
    return score > 0 ? score + Number(hasExactKey) : 0;
  }

  private isSameHolder(a: Holder, b: Holder): boolean {
    if (a.kind === "global" || b.kind === "global") return a.kind === b.kind && this.holderId(a) === this.holderId(b);
    if (a.name !== b.name) return false;
    if (!a.owner || !b.owner || a.owner === b.owner) return true;
    return this.areRelated(a.owner, b.owner);
  }

  private areRelated(a: Type, b: Type): boolean {
    const { program } = this;
    return remember(
      remember(this.relations, a, () => new Map<Type, boolean>()),
      b,
      () =>
        program.classIdOf(a) === undefined
          ? program.classIdOf(b) === undefined
          : program.derivesFrom(a, b) || program.derivesFrom(b, a),
    );
  }
}

function isNumbered({ inner }: Segment): boolean {
  return inner.some((step) => step.kind === "element" && /^[1-9]\d*$/.test(step.key));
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
