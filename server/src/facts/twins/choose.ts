// Chooses a device struct's twin by names and circumstances, where no config, declaration or binding has settled it.
// A candidate whose layout agrees needs little evidence, as pairing it raises no alarm. One that differs needs more.
import { best } from "../../base/collections";
import { layoutLimits } from "../../base/limits/layout";
import { namesOf, type RecordType } from "../../model/types";
import { containsName, memberLikeness, memberStems, nameStem, withoutArguments } from "./likeness";
import { holdSameNumbers } from "./same-numbers";

export interface Candidate {
  readonly record: RecordType;
  /** Its own, and typedefs of it elsewhere. */
  readonly names: readonly string[];
}

export interface Candidates<Host extends Candidate> {
  /** At least those with a like name, or a name that contains the device struct's or is contained in it. */
  readonly namesakes: readonly Host[];
  /** At least those with a like name or with half of the members. */
  resembling(): readonly Host[];
}

export type Verdict = "agrees" | "agrees on some" | "differs" | "unknown";

/** What the workspace knows of a candidate. Each question is asked only when the cheaper ones leave a tie. */
export interface Circumstances<Host extends Candidate> {
  /** Some host file names the kernel or its file. */
  readonly hasLoader: boolean;
  /** A host file that names the kernel or its file declares it or includes it. */
  isSeenByLoader(host: Host): boolean;
  /** How many distinctive parts its file's name shares with the kernel's. */
  sharedFileNameParts(host: Host): number;
  /** The folders that its path shares with the kernel's or its loader's. */
  nearness(host: Host): number;
  /** The kernel's host program is known, and this lies outside it. */
  isInAnotherProgram(host: Host): boolean;
  /** Code that calls OpenCL takes its size. */
  isTransferred(host: Host): boolean;
  /** The kernel's host program is known, and nothing in it brings this struct near OpenCL. */
  staysOnHost(host: Host): boolean;
  verdict(host: Host): Verdict;
  /** It has no layout because it is too deep, too wide or too large. */
  isPastLimit(host: Host): boolean;
  /** Equal for equal layouts. */
  shape(host: Host): string;
}

export type Choice<Host> =
  { readonly host: Host; readonly reason: string } | { readonly rivals: readonly Host[]; readonly isCrowded: boolean };

/** `related` is the same but for case and affixes. With `partial`, one name has all the telling words of the other. */
type NameLikeness = "same" | "related" | "partial" | "other";

/** What names alone say. Both the struct's and the members' speak for a strong match, and one of them for a fair one. */
const strengths = { none: 0, weak: 1, fair: 2, strong: 3 } as const;

interface Match<Host> {
  readonly host: Host;
  readonly name: NameLikeness;
  /** Of the members, from 0 to 1. */
  readonly likeness: number;
  readonly strength: number;
}

type Test<Host> = (match: Match<Host>) => boolean;
type Score<Host> = (match: Match<Host>) => number;

const similar = 0.5;
/** What members need where neither the name, the place nor a transfer speaks for a candidate. */
const similarAlone = 0.6;
const verdictRanks: Readonly<Record<Verdict, number>> = { agrees: 2, "agrees on some": 1, differs: 0, unknown: 0 };

export function chooseTwin<Host extends Candidate>(
  device: RecordType,
  candidates: Candidates<Host>,
  facts: Circumstances<Host>,
): Choice<Host> {
  return new Chooser(device, facts).choose(candidates);
}

function nameLikeness(names: readonly string[], hostNames: readonly string[]): NameLikeness {
  const any = (test: (a: string, b: string) => boolean): boolean =>
    names.some((a) => hostNames.some((b) => test(a, b)));
  if (any((a, b) => withoutArguments(a) === withoutArguments(b))) return "same";
  if (any((a, b) => nameStem(a) === nameStem(b))) return "related";
  return any(containsName) ? "partial" : "other";
}

function isNamesake(name: NameLikeness): boolean {
  return name === "same" || name === "related";
}

function strengthOf(name: NameLikeness, likeness: number, members: number): number {
  if (isNamesake(name) && likeness >= similar) return strengths.strong;
  if (isNamesake(name)) return name === "same" ? strengths.fair : strengths.weak;
  if (members <= 1) return likeness === 1 && name === "partial" ? strengths.weak : strengths.none;
  if (likeness === 1) return name === "partial" ? strengths.strong : strengths.fair;
  return likeness >= similar ? strengths.weak : strengths.none;
}

function reasonFor({ name, likeness }: Match<unknown>): string {
  if (name === "same") return "same name";
  if (name === "other") return likeness === 1 ? "same member names" : "similar member names and the same layout";
  if (likeness === 1) return "related name and the same members";
  return likeness >= similar ? "related name and similar members" : "related name and the same layout";
}

class Chooser<Host extends Candidate> {
  constructor(
    private readonly device: RecordType,
    private readonly facts: Circumstances<Host>,
  ) {}

  /** Layouts are compared only in the first circle of candidates that holds a credible one. */
  choose(candidates: Candidates<Host>): Choice<Host> {
    const { facts } = this;
    const byName = this.firstCredible(this.plausible(candidates.namesakes), [
      ({ host, strength }) => strength === strengths.strong && facts.isSeenByLoader(host),
      ({ host, strength }) => strength === strengths.strong && facts.sharedFileNameParts(host) > 0,
      // Only a match that a loader sees could beat a strong one, so the others need not be looked up.
      ({ strength }) => strength === strengths.strong && !facts.hasLoader,
    ]);
    if (byName.length > 0) return this.settle(byName, false);

    const resembling = this.plausible(candidates.resembling());
    const plausible = this.likeliest(resembling);
    const matches = this.firstCredible(plausible, [
      ({ host, strength, name }) =>
        strength === strengths.fair &&
        facts.isSeenByLoader(host) &&
        (name === "same" || facts.verdict(host) !== "differs"),
      () => true,
    ]);
    return this.settle(this.preferringSeen(matches, plausible), plausible.length < resembling.length);
  }

  private plausible(hosts: readonly Host[]): Match<Host>[] {
    const names = namesOf(this.device);
    const matches = hosts.map((host) => {
      const name = nameLikeness(names, host.names);
      const likeness = memberLikeness(this.device, host.record);
      return { host, name, likeness, strength: strengthOf(name, likeness, memberStems(this.device).size) };
    });
    return matches.filter(({ strength }) => strength > strengths.none);
  }

  /** Thins a crowd out by what costs no comparison. Where nothing tells them apart, only the loader's namesakes are left. */
  private likeliest(crowd: Match<Host>[]): Match<Host>[] {
    const areFew = ({ length }: readonly Match<Host>[]): boolean => length <= layoutLimits.possibleTwins.most;
    if (areFew(crowd)) return crowd;
    const strongest = best(crowd, ({ strength }) => strength);
    const nearest = best(strongest, ({ host }) => this.facts.nearness(host));
    const seen = crowd.filter(({ host }) => this.facts.isSeenByLoader(host));
    const namesakes = seen.filter(({ name }) => isNamesake(name));
    const kept = new Set([...namesakes, ...[seen, strongest, nearest].filter(areFew).flat()]);
    return crowd.filter((match) => kept.has(match));
  }

  private firstCredible(plausible: readonly Match<Host>[], circles: readonly Test<Host>[]): Match<Host>[] {
    const contenders = plausible.filter(({ name, likeness }) => name !== "other" && likeness === 1);
    for (const isInside of circles) {
      const matches = plausible.filter(
        (match) => isInside(match) && this.isCredible(match) && !contenders.some((other) => this.outdoes(other, match)),
      );
      if (matches.length > 0) return matches;
    }
    return [];
  }

  /** Within one file, a related name with the same members beats the same name with other members. */
  private outdoes(contender: Match<Host>, { host, likeness }: Match<Host>): boolean {
    return (
      contender.host.record.place.source === host.record.place.source &&
      (likeness < 1 || (this.facts.verdict(host) === "differs" && this.agrees(contender))) &&
      this.isCredible(contender)
    );
  }

  private isCredible({ host, name, likeness, strength }: Match<Host>): boolean {
    const { device, facts } = this;
    // A struct that could not be read has no members to compare.
    if (device.problem && device.fields.length === 0) return name === "same";
    if (host.record.fields.length === 0 && host.record.bases.length === 0 && !host.record.problem) return false;
    const isTied = this.isTied(host);
    if (name === "other" && likeness < similarAlone && !isTied && !facts.isTransferred(host)) return false;
    const verdict = facts.verdict(host);
    if (verdict === "agrees" && likeness >= similar) return true;
    if (!isTied && facts.isInAnotherProgram(host)) return false;
    if (verdict === "differs" && !isTied && facts.staysOnHost(host)) return false;
    if (strength === strengths.strong || (isNamesake(name) && holdSameNumbers(device, host.record))) return true;
    // A pair with a struct that is past a limit is how the user learns of that limit.
    if (isNamesake(name) && facts.isPastLimit(host)) return true;
    if (strength === strengths.weak) return verdictRanks[verdict] > 0 && (likeness > 0 || facts.isTransferred(host));
    if (name !== "same") return this.hasTellingMembers() || verdict === "agrees on some" || facts.isTransferred(host);
    if (verdict === "unknown") return likeness > 0;
    return verdict === "agrees" || facts.isTransferred(host) || (verdict === "agrees on some" && likeness > 0);
  }

  /** Too many, and too long, for another struct to have them by chance. */
  private hasTellingMembers(): boolean {
    const stems = memberStems(this.device);
    return stems.size >= 3 && [...stems].some((stem) => stem.length > 1);
  }

  private isTied(host: Host): boolean {
    return this.facts.isSeenByLoader(host) || this.facts.sharedFileNameParts(host) > 0;
  }

  private agrees({ host }: Match<Host>): boolean {
    return this.facts.verdict(host) === "agrees";
  }

  /** No alarm hangs on a choice between candidates that agree, so there a weaker likeness in the right place wins. */
  private preferringSeen(matches: Match<Host>[], plausible: readonly Match<Host>[]): Match<Host>[] {
    if (matches.some((match) => this.isTied(match.host) || !this.agrees(match))) return matches;
    const seen = plausible.filter(
      (match) => this.facts.isSeenByLoader(match.host) && this.agrees(match) && this.isCredible(match),
    );
    return seen.length > 0 ? seen : matches;
  }

  private settle(credible: readonly Match<Host>[], isCrowded: boolean): Choice<Host> {
    const { facts } = this;
    const byPlace: Score<Host>[] = [({ host }) => facts.nearness(host), ({ host }) => facts.sharedFileNameParts(host)];
    const byUse: Score<Host>[] = [
      ({ host }) => Number(facts.isTransferred(host)),
      ({ host }) => verdictRanks[facts.verdict(host)],
    ];
    // Inside one program a folder says little, and a near struct for the CPU must not beat the one that is uploaded.
    const isOneProgram = credible.some(({ host }) => facts.isSeenByLoader(host));
    let matches = best(credible, ({ strength }) => strength);
    for (const score of isOneProgram ? [...byUse, ...byPlace] : [...byPlace, ...byUse]) matches = best(matches, score);

    const isUndecided =
      matches.length > 1 &&
      new Set(matches.map(({ host }) => facts.shape(host))).size > 1 &&
      !matches.every((match) => this.agrees(match));
    const [winner] = best(matches, ({ name, likeness }) => Number(name === "same") + likeness);
    return winner && !isUndecided
      ? { host: winner.host, reason: reasonFor(winner) }
      : { rivals: matches.map(({ host }) => host), isCrowded };
  }
}
