// Chooses a device struct's twin by names and circumstances, where no config, declaration or binding has settled it.
// A candidate whose layout agrees needs little evidence, as pairing it raises no alarm. One that differs needs more.
import { best } from "../model/collections";
import { namesOf, type RecordType } from "../model/types";
import { containsName, holdSameNumbers, memberLikeness, memberStems, nameStem, withoutArguments } from "./likeness";

export interface Candidate {
  readonly record: RecordType;
  /** Its own, and typedefs of it elsewhere. */
  readonly names: readonly string[];
}

export interface Candidates<Host extends Candidate> {
  /** At least those whose name has a telling word of the device struct's. */
  readonly namesakes: readonly Host[];
  /** At least those with a like name or with half of the members, which may be thousands. */
  resembling(): readonly Host[];
}

/** What the workspace knows of a candidate. Each question is asked only when the cheaper ones leave a tie. */
export interface Circumstances<Host extends Candidate> {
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
  verdict(host: Host): "agrees" | "agrees on some" | "differs" | "unknown";
  /** Equal for equal layouts. */
  shape(host: Host): string;
}

export type Choice<Host> = { readonly host: Host; readonly reason: string } | { readonly rivals: readonly Host[] };

interface Match<Host> {
  readonly host: Host;
  readonly name: "same" | "related" | "partial" | "other";
  readonly likeness: number;
  readonly strength: number;
}

const similar: number = 0.5;
/** Without a bound, look-alike structs would each be compared with all the others. */
const mostCompared: number = 100;

function matchOf<Host extends Candidate>(device: RecordType, host: Host): Match<Host> {
  const any = (test: (a: string, b: string) => boolean): boolean =>
    namesOf(device).some((a) => host.names.some((b) => test(a, b)));
  const isSame = any((a, b) => withoutArguments(a) === withoutArguments(b));
  const name = isSame
    ? "same"
    : any((a, b) => nameStem(a) === nameStem(b))
      ? "related"
      : any(containsName)
        ? "partial"
        : "other";
  const likeness = memberLikeness(device, host.record);
  const members = memberStems(device).size;
  let strength = 0;
  if (name === "same" || name === "related") strength = likeness >= similar ? 3 : name === "same" ? 2 : 1;
  else if (likeness === 1 && members > 1) strength = name === "partial" ? 3 : 2;
  else if (likeness === 1 && name === "partial") strength = 1;
  else if (members > 1 && likeness >= similar) strength = 1;
  return { host, name, likeness, strength };
}

function isCredible<Host extends Candidate>(
  device: RecordType,
  match: Match<Host>,
  facts: Circumstances<Host>,
): boolean {
  const { host, name, likeness, strength } = match;
  // A struct that could not be read has no members to compare.
  if (device.problem && device.fields.length === 0) return name === "same";
  if (host.record.fields.length === 0 && host.record.bases.length === 0 && !host.record.problem) return false;
  const verdict = facts.verdict(host);
  const isTied = facts.isSeenByLoader(host) || facts.sharedFileNameParts(host) > 0;
  if (name === "other" && likeness < 0.6 && !isTied && !facts.isTransferred(host)) return false;
  if (verdict === "agrees" && likeness >= similar) return true;
  if (!isTied && facts.isInAnotherProgram(host)) return false;
  if (verdict === "differs" && !isTied && facts.staysOnHost(host)) return false;
  if (strength === 3 || ((name === "same" || name === "related") && holdSameNumbers(device, host.record))) return true;
  if (strength === 1) return verdict.startsWith("agrees") && (likeness > 0 || facts.isTransferred(host));
  if (name === "same")
    return (
      verdict === "agrees" ||
      (facts.isTransferred(host) && verdict !== "unknown") ||
      (verdict !== "differs" && likeness > 0)
    );
  const isTelling = memberStems(device).size >= 3 && [...memberStems(device)].some((stem) => stem.length > 1);
  return isTelling || verdict === "agrees on some" || facts.isTransferred(host);
}

function canOutdo({ name, likeness }: Match<unknown>): boolean {
  return name !== "other" && likeness === 1;
}

/** Within one file, a related name with the same members beats the same name with other members. */
function credibleAmong<Host extends Candidate>(
  device: RecordType,
  plausible: readonly Match<Host>[],
  isInside: (match: Match<Host>) => boolean,
  facts: Circumstances<Host>,
): Match<Host>[] {
  const contenders = plausible.filter(canOutdo);
  const outdoes = (other: Match<Host>, match: Match<Host>): boolean =>
    other.host.record.place.source === match.host.record.place.source &&
    (match.likeness < 1 || (facts.verdict(match.host) === "differs" && facts.verdict(other.host) === "agrees")) &&
    isCredible(device, other, facts);
  return plausible.filter(
    (match) =>
      isInside(match) && isCredible(device, match, facts) && !contenders.some((other) => outdoes(other, match)),
  );
}

/** Thins a crowd out by what costs no comparison. Where nothing tells them apart, only the loader's namesakes are left. */
function likeliest<Host extends Candidate>(crowd: Match<Host>[], facts: Circumstances<Host>): Match<Host>[] {
  if (crowd.length <= mostCompared) return crowd;
  const strongest = best(crowd, ({ strength }) => strength);
  const nearest = best(strongest, ({ host }) => facts.nearness(host));
  const seen = crowd.filter(({ host }) => facts.isSeenByLoader(host));
  const namesakes = seen.filter(({ name }) => name === "same" || name === "related");
  const kept = new Set([
    ...namesakes,
    ...[seen, strongest, nearest].filter((few) => few.length <= mostCompared).flat(),
  ]);
  return crowd.filter((match) => kept.has(match));
}

const verdictRanks: Readonly<Record<string, number>> = { agrees: 2, "agrees on some": 1 };

export function chooseTwin<Host extends Candidate>(
  device: RecordType,
  candidates: Candidates<Host>,
  facts: Circumstances<Host>,
): Choice<Host> {
  const plausibleAmong = (hosts: readonly Host[]): Match<Host>[] =>
    hosts.map((host) => matchOf(device, host)).filter(({ strength }) => strength > 0);
  // Layouts are compared only in the first of these circles that holds a credible candidate.
  const byName: readonly ((match: Match<Host>) => boolean)[] = [
    ({ host, strength }) => strength === 3 && facts.isSeenByLoader(host),
    ({ host, strength }) => strength === 3 && facts.sharedFileNameParts(host) > 0,
  ];
  const byMembers: typeof byName = [
    ({ host, strength, name }) =>
      strength === 2 && facts.isSeenByLoader(host) && (name === "same" || facts.verdict(host) !== "differs"),
    () => true,
  ];
  let plausible = plausibleAmong(candidates.namesakes);
  let matches: Match<Host>[] = [];
  for (const isInside of [...byName, ...byMembers]) {
    if (matches.length > 0) break;
    if (isInside === byMembers[0]) plausible = likeliest(plausibleAmong(candidates.resembling()), facts);
    matches = credibleAmong(device, plausible, isInside, facts);
  }

  // No alarm hangs on a choice between candidates that agree, so there a weaker likeness in the right place wins.
  const agrees = ({ host }: Match<Host>): boolean => facts.verdict(host) === "agrees";
  if (
    matches.every(
      (match) => !facts.isSeenByLoader(match.host) && facts.sharedFileNameParts(match.host) === 0 && agrees(match),
    )
  ) {
    const seen = plausible.filter(
      (match) => facts.isSeenByLoader(match.host) && agrees(match) && isCredible(device, match, facts),
    );
    if (seen.length > 0) matches = seen;
  }

  const isOneProgram = matches.some(({ host }) => facts.isSeenByLoader(host));
  const byPlace = [
    (match: Match<Host>): number => facts.nearness(match.host),
    (match: Match<Host>): number => facts.sharedFileNameParts(match.host),
  ];
  const byUse = [
    (match: Match<Host>): number => Number(facts.isTransferred(match.host)),
    (match: Match<Host>): number => verdictRanks[facts.verdict(match.host)] ?? 0,
  ];
  // Inside one program a folder says little, and a near struct for the CPU must not beat the one that is uploaded.
  const tests = isOneProgram ? [...byUse, ...byPlace] : [...byPlace, ...byUse];
  matches = best(matches, ({ strength }) => strength);
  for (const test of tests) matches = best(matches, test);

  const undecided =
    new Set(matches.map(({ host }) => facts.shape(host))).size > 1 &&
    matches.some(({ host }) => facts.verdict(host) !== "agrees");
  const [winner] = best(matches, ({ name, likeness }) => Number(name === "same") + likeness);
  return winner && !undecided
    ? { host: winner.host, reason: reasonFor(winner) }
    : { rivals: matches.map(({ host }) => host) };
}

function reasonFor({ name, likeness }: Match<unknown>): string {
  if (name === "same") return "same name";
  const members = likeness === 1 ? "the same members" : likeness >= similar ? "similar members" : "the same layout";
  if (name !== "other") return `related name and ${members}`;
  return likeness === 1 ? "same member names" : "similar member names and the same layout";
}
