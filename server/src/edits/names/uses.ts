// The uses of one name, on both sides. Every spelling of it in the workspace must turn out to be its own or another
// thing's. One that is neither is unseen, and forbids a rename.
import { inRealFile, type Place, placeKey, type SourceFile, textAt } from "../../base/source";
import type { Unit } from "../../languages/c/unit";
import type { Variable } from "../../model/declarations";
import type { Hazard } from "../../model/finding";
import type { Field } from "../../model/types";
import { isLikeC } from "../code-files";
import { between } from "../editing/rewrite";
import { type Written, writtenIn } from "../editing/written";
import type { FixContext } from "../fix";
import { Meanings } from "./meanings";
import { codeMentioning, type Spelling, spellingsIn } from "./spellings";

export interface NameContext extends Pick<
  FixContext,
  "pairs" | "kernels" | "languages" | "languageOf" | "device" | "hosts" | "filesMentioning"
> {
  /** Those of both sides, each once, opened one at a time. */
  unitsReadingAny(paths: readonly string[]): Iterable<Unit>;
}

/** An unseen spelling has a clause that says why, as in "is used in a macro". */
export type Verdict = "own" | "other" | { readonly unseen: string };

/** What a kernel, a struct or a member knows of its own name. */
export interface Subject {
  readonly name: string;
  readonly declarations: readonly Place[];
  /** Whether the unit has one of the declarations, or else something of its own that the name could mean. */
  standingIn(unit: Unit): "holds" | "rivals" | undefined;
  isOwn(declared: Field | Variable): boolean;
  /** For a spelling that no tree explains. */
  judge(spelling: Spelling, uses: Uses): Verdict;
  /** Why it cannot take that name, if it cannot. */
  clash(newName: string, uses: Uses): Hazard | undefined;
  /** What forbids a rename, besides the spellings. */
  hazards?(uses: Uses): Hazard[];
}

export const unread: Verdict = { unseen: "is used in a macro, in inactive code, or on a value of unknown type" };
export const inString: Verdict = { unseen: "is in a string that was not followed" };

/** A word of C with the tokens around it. */
export class Neighbours {
  private readonly written: Written;
  private readonly index: number;

  constructor({ source, start }: Place) {
    this.written = writtenIn(source);
    this.index = this.written.indexAt(start);
  }

  text(offset: number): string {
    return this.written.text(this.index + offset);
  }

  get isSelected(): boolean {
    return /^(?:\.|->)$/.test(this.text(-1));
  }

  /** Such as `define` or `include`, if it stands in one. */
  get directive(): string | undefined {
    return this.written.directiveAround(this.index)?.name;
  }
}

export function isSpelledLikeC({ path, embedding }: SourceFile): boolean {
  return embedding !== undefined || isLikeC(path);
}

export class Uses {
  readonly unseen: Hazard[] = [];
  /** The texts that are read together with the subject, and those that are read together with a namesake. */
  readonly reach: Set<SourceFile> = new Set();
  readonly rivalled: Set<SourceFile> = new Set();
  readonly meanings: Meanings;
  private readonly own: Map<string, Place> = new Map();
  private readonly others: Set<string> = new Set();
  private readonly embedded: Set<SourceFile> = new Set();

  constructor(
    readonly subject: Subject,
    private readonly context: NameContext,
  ) {
    const { name, declarations } = subject;
    this.meanings = new Meanings(name, (place, declared) => {
      if (declared && subject.isOwn(declared)) this.claim(place);
      else if (!place.fromMacro) this.others.add(placeKey(place));
    });
    for (const place of declarations) this.claim(place);
    const mentions = codeMentioning(name, context);
    this.readUnits([...mentions, ...declarations.map(({ source }) => source)].map(({ path }) => path));
    for (const { path, source, problem } of mentions) {
      if (!source) this.unseen.push({ reason: `${problem?.reason}`, place: between({ path, text: "" }, 0, 0) });
    }
    const sources = [...mentions.flatMap(({ source }) => source ?? []), ...this.embedded];
    for (const spelling of sources.flatMap((source) => this.spellingsOf(name, source))) this.weigh(spelling);
    this.unseen.push(...(subject.hazards?.(this) ?? []));
  }

  /** In the order of their files and offsets. */
  get places(): Place[] {
    return [...this.own.values()].sort(
      (a, b) => a.source.path.localeCompare(b.source.path) || inRealFile(a).start - inRealFile(b).start,
    );
  }

  spellingsOf(name: string, source: SourceFile): Spelling[] {
    const { lexicon } = this.context.languageOf(source.embedding ? { path: "", text: "" } : source);
    return spellingsIn(source, name, lexicon, [...this.embedded]);
  }

  /** A word that only the subject or only a namesake can be meant by is theirs, whatever build reads it. */
  byReach({ source }: Place): Verdict {
    if (!this.reach.has(source))
      return this.rivalled.has(source)
        ? "other"
        : { unseen: "is used in code that was not read together with its declaration" };
    return this.rivalled.has(source)
      ? { unseen: "is in a file that is also read with another declaration of it" }
      : "own";
  }

  /** The first word with that name in those texts. */
  namesake(name: string, sources: Iterable<SourceFile>): Hazard | undefined {
    const place = [...new Set(sources)]
      .flatMap((source) => this.spellingsOf(name, source))
      .find(({ kind }) => kind === "word");
    return place && { reason: `\`${name}\` is already in use`, place };
  }

  private readUnits(paths: readonly string[]): void {
    for (const unit of this.context.unitsReadingAny(paths)) {
      const standing = this.subject.standingIn(unit);
      for (const file of unit.files) {
        if (file.embedding) this.embedded.add(file);
        if (standing) (standing === "holds" ? this.reach : this.rivalled).add(file);
      }
      if (standing) this.meanings.read(unit);
      if (standing === "holds" && unit.problem)
        this.unseen.push({ reason: `not all code was read: ${unit.problem.reason}`, place: unit.problem.place });
    }
  }

  private claim(place: Place): void {
    const { name } = this.subject;
    this.own.set(placeKey(place), place);
    if (place.fromMacro || textAt(place) !== name) this.unseen.push({ reason: `a macro writes \`${name}\``, place });
  }

  private weigh(spelling: Spelling): void {
    const [isOwn, isOther] = [this.own.has(placeKey(spelling)), this.others.has(placeKey(spelling))];
    if (isOwn !== isOther) return;
    if (
      spelling.kind === "word" &&
      isSpelledLikeC(spelling.source) &&
      /^(?:include|import|pragma|error)$/.test(new Neighbours(spelling).directive ?? "")
    )
      return;
    const verdict = isOwn
      ? { unseen: "also means something else in the same text" }
      : this.subject.judge(spelling, this);
    if (verdict === "own") this.claim(spelling);
    else if (verdict !== "other")
      this.unseen.push({ reason: `\`${this.subject.name}\` ${verdict.unseen}`, place: spelling });
  }
}
