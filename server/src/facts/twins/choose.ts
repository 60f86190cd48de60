// Chooses a device struct's twins by names and circumstances, where no config, declaration or binding has settled them.
// A candidate whose layout agrees needs little evidence, as pairing it raises no alarm. One that differs needs more.
import { best, groupBy } from "../../base/collections";
import { layoutLimits } from "../../base/limits/layout";
import type { Evidence, Verdict } from "./evidence";
import type { HostStruct } from "./host-structs";
import { hasIndirectMembers, isPlainData, memberStems, pointsToMembers } from "./likeness";
import { isNamesake, matchesOf, similar, strengths, type Match } from "./match";
import { holdOtherNumbers, holdSameNumbers } from "./same-numbers";

export interface Candidates {
  /** At least those with a like name, or a name that contains the device struct's or is contained in it. */
  namesakes(): readonly HostStruct[];
  /** At least those with a like name or with half of the members. */
  resembling(): readonly HostStruct[];
}

export interface Choice {
  readonly winner?: Match;
  /** Without a winner: those that are equally likely, and that disagree. */
  readonly rivals: readonly HostStruct[];
  /** Some candidates were passed over for their number. */
  readonly isCrowded?: boolean;
}

type Test = (match: Match) => boolean;
type Score = (match: Match) => number;

/** What members need where neither the name, the place nor a transfer speaks for a candidate. */
const similarAlone = 0.6;
/** What they need for a struct that is transferred to be a twin under a longer or shorter name, though it differs. */
const mostlyAlike = 0.7;
const verdictRanks: Readonly<Record<Verdict, number>> = { agrees: 2, "agrees on some": 1, differs: 0, unknown: 0 };

export class Chooser {
  private byName: readonly Match[] | undefined = undefined;
  private byNameOrMembers: readonly Match[] | undefined = undefined;

  constructor(
    private readonly facts: Evidence,
    private readonly candidates: Candidates,
  ) {}

  /** The likeliest twin of all. */
  likeliest(): Choice {
    const { facts } = this;
    const choice = this.byResemblance();
    const { winner } = choice;
    if (!winner || this.agrees(winner) || !facts.kernelHosts.hasLoader || facts.isSizedByLoader(winner.host))
      return choice;
    // Before a name raises an alarm: a loader may itself transfer another struct with those members.
    const isTransferredInstead: Test = ({ host, likeness }) =>
      likeness >= Math.max(winner.likeness, mostlyAlike) && facts.isSeenByLoader(host) && facts.isSizedByLoader(host);
    const instead = this.settle(this.firstCredible(this.thinned(this.resembling()), [isTransferredInstead]));
    return instead.winner ? instead : choice;
  }

  /** Layouts are compared only in the first tier of candidates that holds a credible one. */
  private byResemblance(): Choice {
    const { facts } = this;
    const byName = this.firstCredible(this.namesakes(), [
      ({ host, strength }) => strength === strengths.strong && facts.isSeenByLoader(host),
      ({ host, strength }) => strength === strengths.strong && facts.sharedNameParts(host) > 0,
      // Only a match that a loader sees could beat a strong one, so the others need not be looked up.
      ({ strength }) => strength === strengths.strong && !facts.kernelHosts.hasLoader,
    ]);
    if (byName.length > 0) return this.settle(byName);

    const plausible = this.thinned(this.resembling());
    const matches = this.firstCredible(plausible, [
      ({ host, strength, name }) =>
        strength === strengths.fair &&
        facts.isSeenByLoader(host) &&
        (name === "same" || facts.verdict(host) !== "differs"),
      () => true,
    ]);
    const isCrowded = plausible.length < this.resembling().length;
    return { ...this.settle(this.preferringSeen(matches, plausible)), isCrowded };
  }

  /** The twin of one more host of the kernel. It may not use the struct at all, so its twin needs more than a name. */
  forLoader(loader: string): Choice {
    const { facts } = this;
    const seen = this.resembling().filter(({ host }) => facts.loadersSeeing(host).includes(loader));
    const isMeant: Test = (match) => {
      const { host, strength, name } = match;
      if (facts.isTransferred(host, loader))
        return name !== "other" || (strength === strengths.fair && this.agrees(match));
      return strength === strengths.strong && (this.agrees(match) || host.record.place.source.path === loader);
    };
    return this.settle(this.firstCredible(this.thinned(seen), [isMeant]));
  }

  /** The twin in each file that picks the kernel by its number. */
  forNumberedKernel(): Match[] {
    if (this.facts.kernelHosts.numbersInName().length === 0) return [];
    const isStrong: Test = ({ strength }) => strength === strengths.strong;
    // All of a file's namesakes take part, as a weaker one with the right layout outdoes a strong one.
    const files = groupBy(this.namesakes(), ({ host }) => [host.record.place.source]);
    return [...files.values()].flatMap((matches) => {
      const isSelecting = matches.some((match) => isStrong(match) && this.facts.selectsKernelByNumber(match.host));
      return (isSelecting && this.settle(this.firstCredible(matches, [isStrong])).winner) || [];
    });
  }

  /** A strong match that a loader reads, and whose size the loader's own text takes. */
  sizedByLoader(): Match | undefined {
    const { facts } = this;
    const isSized: Test = ({ host, strength }) =>
      strength === strengths.strong && facts.isSeenByLoader(host) && facts.isSizedByLoader(host);
    return facts.kernelHosts.hasLoader ? this.firstCredible(this.namesakes(), [isSized])[0] : undefined;
  }

  /** Whether no other struct that a loader reads resembles the kernel's, or lies like it. */
  isUnrivalled({ host }: Match, all: readonly HostStruct[]): boolean {
    const { facts } = this;
    const others = all.filter((other) => other.record !== host.record && facts.isSeenByLoader(other));
    const liesAlike = (other: HostStruct): boolean =>
      isPlainData(other.record) && facts.verdict(other).startsWith("agrees");
    return (
      matchesOf(facts.device, others).every(({ strength }) => strength < strengths.fair) && !others.some(liesAlike)
    );
  }

  /** The struct that the host transfers in the place of one that both sides read. */
  uploadedFor(declared: HostStruct): Match | undefined {
    const { facts } = this;
    const isUploaded: Test = (match) => {
      const { host, strength, name, likeness } = match;
      if (strength !== strengths.strong || likeness < similarAlone || !facts.isTransferred(host)) return false;
      if (this.agrees(match)) return true;
      const isInstead = name === "same" ? facts.isTransferredBeside(host, declared) : !facts.isTransferred(declared);
      return isInstead && !facts.isInAnotherProgram(host);
    };
    return this.settle(this.firstCredible(this.thinned(this.namesakes()), [isUploaded])).winner;
  }

  private namesakes(): readonly Match[] {
    return (this.byName ??= matchesOf(this.facts.device, this.candidates.namesakes()));
  }

  private resembling(): readonly Match[] {
    return (this.byNameOrMembers ??= matchesOf(this.facts.device, this.candidates.resembling()));
  }

  /** Thins a crowd out by what costs no comparison. Where nothing tells them apart, only the loader's namesakes are left. */
  private thinned(crowd: readonly Match[]): readonly Match[] {
    const areFew = ({ length }: readonly Match[]): boolean => length <= layoutLimits.possibleTwins.most;
    if (areFew(crowd)) return crowd;
    const strongest = best(crowd, ({ strength }) => strength);
    const nearest = best(strongest, ({ host }) => this.facts.nearness(host));
    const seen = crowd.filter(({ host }) => this.facts.isSeenByLoader(host));
    const namesakes = seen.filter(({ name }) => isNamesake(name));
    const kept = new Set([...namesakes, ...[seen, strongest, nearest].filter(areFew).flat()]);
    return crowd.filter((match) => kept.has(match));
  }

  private firstCredible(plausible: readonly Match[], tiers: readonly Test[]): Match[] {
    const contenders = plausible.filter(({ name, likeness }) => name !== "other" && likeness === 1);
    for (const isInside of tiers) {
      const matches = plausible.filter(
        (match) => isInside(match) && this.isCredible(match) && !contenders.some((other) => this.outdoes(other, match)),
      );
      if (matches.length > 0) return matches;
    }
    return [];
  }

  /** Within one file, a related name with the same members beats the same name with other members. */
  private outdoes(contender: Match, { host, likeness }: Match): boolean {
    return (
      contender.host.record.place.source === host.record.place.source &&
      (likeness < 1 || (this.facts.verdict(host) === "differs" && this.agrees(contender))) &&
      this.isCredible(contender)
    );
  }

  private isCredible(match: Match): boolean {
    const { facts } = this;
    const { device } = facts;
    const { host, name, likeness } = match;
    // A struct that could not be read has no members to compare, and a name alone must raise no alarm.
    if (device.problem && device.fields.length === 0) return name === "same" && isPlainData(host.record);
    if (host.record.fields.length === 0 && host.record.bases.length === 0 && !host.record.problem) return false;
    if (pointsToMembers(device, host.record) && !facts.isTransferred(host)) return false;
    if (facts.servesOtherApi(host)) return false;
    const isTied = facts.isTied(host);
    if (name === "other" && likeness < similarAlone && !isTied && !facts.isTransferred(host)) return false;
    if (!isTied && !isNamesake(name) && facts.servesOtherKernels(host)) return false;
    // Many programs have points of integers beside those of floats.
    const isCommonplace = name !== "same" && !this.hasTellingMembers() && holdOtherNumbers(device, host.record);
    if (isCommonplace && !facts.isTransferred(host)) return false;
    const verdict = facts.verdict(host);
    if (verdict === "agrees" && likeness >= similar) return true;
    // Most structs whose order is left open never leave the host, so only a binding makes one a twin that differs.
    if (host.record.openOrder) return false;
    if (!isTied && facts.isInAnotherProgram(host)) return false;
    if (verdict === "differs" && !isNamesake(name) && likeness < 1 && facts.isOutnamed(host)) return false;
    if (verdict === "differs" && !isTied && facts.staysOnHost(host)) return false;
    return this.isAlikeEnough(match, verdict);
  }

  /** For a candidate that its place does not rule out, and that agreement alone does not prove. */
  private isAlikeEnough({ host, name, likeness, strength }: Match, verdict: Verdict): boolean {
    const { facts } = this;
    if (strength === strengths.strong || (isNamesake(name) && holdSameNumbers(facts.device, host.record))) return true;
    // A pair with a struct that is past a limit is how the user learns of that limit.
    if (isNamesake(name) && facts.isPastLimit(host)) return true;
    if (
      name === "partial" &&
      likeness >= mostlyAlike &&
      memberStems(facts.device).size > 2 &&
      facts.isTransferred(host)
    )
      return true;
    if (strength === strengths.weak) return verdictRanks[verdict] > 0 && (likeness > 0 || facts.isTransferred(host));
    if (name !== "same") return this.hasTellingMembers() || verdict === "agrees on some" || facts.isTransferred(host);
    if (verdict === "unknown") return likeness > 0;
    // A size is also taken to allocate, and a struct with few of the members and with pointers of its own is the host's alone.
    const isSent = facts.isTransferred(host) && (!hasIndirectMembers(host.record) || hasIndirectMembers(facts.device));
    return verdict === "agrees" || isSent || (verdict === "agrees on some" && likeness > 0);
  }

  /** Too many, and too long, for another struct to have them by chance. */
  private hasTellingMembers(): boolean {
    const stems = memberStems(this.facts.device);
    return stems.size >= 3 && [...stems].some((stem) => stem.length > 1);
  }

  private agrees({ host }: Match): boolean {
    return this.facts.verdict(host) === "agrees";
  }

  /** No alarm hangs on a choice between candidates that agree, so there a weaker likeness in the right place wins. */
  private preferringSeen(matches: Match[], plausible: readonly Match[]): Match[] {
    if (matches.some((match) => this.facts.isTied(match.host) || !this.agrees(match))) return matches;
    const seen = plausible.filter(
      (match) => this.facts.isSeenByLoader(match.host) && this.agrees(match) && this.isCredible(match),
    );
    return seen.length > 0 ? seen : matches;
  }

  private settle(credible: readonly Match[]): Choice {
    const { facts } = this;
    const byPlace: Score[] = [({ host }) => facts.nearness(host), ({ host }) => facts.sharedNameParts(host)];
    const byUse: Score[] = [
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
    if (isUndecided) return { rivals: matches.map(({ host }) => host) };
    return { winner: best(matches, ({ name, likeness }) => Number(name === "same") + likeness)[0], rivals: [] };
  }
}
