// Lines a list of arguments up with a kernel's parameters, and finds the one edit that explains where they disagree.
// The counts say which edit it can be. Each way to make that edit is scored by how the arguments would then match,
// and ways that score alike are all kept, so that no guess is reported as a fact.
import { groupBy, total } from "../../base/collections";
import { placeKey } from "../../base/source";
import type { Binding } from "../../model/bindings";
import type { LineUp, Misplacement } from "../../model/signatures";
import type { Fit } from "./fit";

/** How one binding would match one parameter. Each likeness is from 0 to 1. */
export interface Match {
  readonly fit: Fit;
  readonly name: number;
  /** Of the host's struct and the parameter's. */
  readonly struct: number;
  /** Of the parameter's struct and those that other kernels take the same buffer as. */
  readonly elsewhere: number;
}

export interface Matcher {
  readonly parameterCount: number;
  matchOf(binding: Binding, parameter: number): Match;
  /** The parts of a match that cost least to tell. */
  likenessOf(binding: Binding, parameter: number, of: "name" | "struct"): number;
  nameOf(binding: Binding): string | undefined;
}

export type Explanation = Omit<Misplacement, "kernels" | "bindings">;

/** The bindings that move together: as a rule, all those of one index. */
interface Slot {
  readonly index: number;
  readonly bindings: readonly Binding[];
}

/** For each slot, its parameter. */
type Assignment = readonly (number | undefined)[];

const fitScores: Readonly<Record<Fit, number>> = { fits: 0, doubtful: -0.6, clashes: -3 };
/** A smaller difference between two scores may be chance. */
const margin = 0.5;
/** The rise in a likeness that is a sign of a better place, and the fall that rules a place out. */
const [tellingGain, tellingLoss] = [0.4, 0.25];
/** Names alone must be as alike as this to count as crossed. */
const crossedLikeness = 0.85;

function range(from: number, to: number): number[] {
  return Array.from({ length: Math.max(0, to - from) }, (_, at) => from + at);
}

function scoreOf({ fit, name, struct, elsewhere }: Match): number {
  return fitScores[fit] + 2 * name + 2 * struct + 0.4 * elsewhere;
}

/** What speaks for and against moving one slot. */
interface Signs {
  readonly byType: boolean;
  readonly byName: boolean;
  /** The name agrees with what little is known of the type. It counts only if all that moves is the better for it. */
  readonly isHinted: boolean;
  readonly isRuledOut: boolean;
}

class Aligner {
  constructor(
    private readonly slots: readonly Slot[],
    private readonly matcher: Matcher,
  ) {}

  private matches({ bindings }: Slot, parameter: number | undefined): Match[] {
    const isThere = parameter !== undefined && parameter < this.matcher.parameterCount;
    return isThere ? bindings.map((binding) => this.matcher.matchOf(binding, parameter)) : [];
  }

  slotScore(slot: Slot, parameter: number | undefined): number {
    return total(this.matches(slot, parameter).map(scoreOf)) / slot.bindings.length;
  }

  score(assignment: Assignment): number {
    return total(this.slots.map((slot, at) => this.slotScore(slot, assignment[at])));
  }

  likeness(slot: Slot, parameter: number | undefined, of: "name" | "struct" | "elsewhere"): number {
    return Math.max(0, ...this.matches(slot, parameter).map((match) => match[of]));
  }

  /** Whether its name or its struct would be a sign for that parameter. For most parameters that is all to ask. */
  isDrawnTo(slot: Slot, to: number): boolean {
    const { matcher } = this;
    const mayGain = (of: "name" | "struct"): boolean =>
      slot.bindings.some((binding) => matcher.likenessOf(binding, to, of) >= tellingGain);
    return to < matcher.parameterCount && (mayGain("name") || mayGain("struct"));
  }

  /** One binding that is right where it is speaks for its whole slot. */
  clashes(slot: Slot): boolean {
    const matches = this.matches(slot, slot.index);
    return matches.length > 0 && matches.every(({ fit }) => fit === "clashes");
  }

  signsOf(slot: Slot, to: number | undefined): Signs {
    if (to === undefined) return { byType: this.clashes(slot), isHinted: false, byName: false, isRuledOut: false };
    const gainIn = (of: "name" | "struct" | "elsewhere"): number =>
      this.likeness(slot, to, of) - this.likeness(slot, slot.index, of);
    const [name, struct, elsewhere] = [gainIn("name"), gainIn("struct"), gainIn("elsewhere")];
    const wouldClash = this.matches(slot, to).some(({ fit }) => fit === "clashes");
    const byName = name >= tellingGain;
    const fitsAt = (parameter: number): boolean => this.matches(slot, parameter).every(({ fit }) => fit === "fits");
    // Of two kernels that take a buffer differently, only the name tells which is wrong.
    const isHinted = byName && (elsewhere >= tellingGain || (fitsAt(to) && !fitsAt(slot.index)));
    return {
      byType: (this.clashes(slot) || struct >= tellingGain) && !wouldClash,
      isHinted: isHinted && !wouldClash,
      byName,
      isRuledOut: wouldClash || Math.min(name, struct) < -tellingLoss,
    };
  }

  moved(assignment: Assignment): (Signs & { readonly slot: Slot; readonly to?: number })[] {
    return this.slots.flatMap((slot, at) => {
      const to = assignment[at];
      return to === slot.index ? [] : [{ slot, to, ...this.signsOf(slot, to) }];
    });
  }

  lineUp(assignment: Assignment, isWholeList: boolean): LineUp {
    const moves = this.moved(assignment).flatMap(({ slot, to }) =>
      slot.bindings.map((binding) => ({ binding, name: this.matcher.nameOf(binding), to })),
    );
    const lacking = range(0, isWholeList ? this.matcher.parameterCount : 0).filter((at) => !assignment.includes(at));
    return { moves, lacking };
  }

  explain(kind: Explanation["kind"], best: Assignment, rivals: readonly Assignment[] = []): Explanation {
    const isWholeList = kind === "inserted" || kind === "removed" || kind === "misnumbered";
    const all = this.moved(best);
    const allGain = all.every(
      ({ slot, to }) => to === undefined || this.slotScore(slot, to) > this.slotScore(slot, slot.index),
    );
    const moved = all.map((one) => ({ ...one, byType: one.byType || (one.isHinted && allGain) }));
    const misfits = moved.filter(({ byType }) => byType).flatMap(({ slot }) => slot.bindings);
    const signs = total(moved.map(({ byType, byName }) => Number(byType) + Number(byName)));
    return {
      kind,
      ...this.lineUp(best, isWholeList),
      rivals: rivals.map((rival) => this.lineUp(rival, isWholeList)),
      misfits,
      isEvident: misfits.length > 0 && signs > 1,
    };
  }
}

/**
 * Pairs each of `fewer` places with one of `more`, in order, for the highest score: the usual alignment of two
 * sequences, with gaps in one only. Gives for each of the fewer how many of the others are skipped before it.
 */
function bestSkips(fewer: number, more: number, scoreAt: (few: number, many: number) => number): number[] {
  let paths = range(0, more - fewer + 1).map(() => ({ score: 0, skips: [] as number[] }));
  for (const few of range(0, fewer)) {
    let [best] = paths;
    paths = paths.map((path, skipped) => {
      if (!best || path.score > best.score) best = path;
      return { score: best.score + scoreAt(few, few + skipped), skips: [...best.skips, skipped] };
    });
  }
  return paths.reduce((best, path) => (path.score > best.score ? path : best)).skips;
}

/** The ways to bridge the counts: a run of parameters added or taken out at one place, and the best scattered way. */
function shifts(slots: readonly Slot[], aligner: Aligner, count: number, parameterCount: number): Assignment[] {
  const [fewer, more] = [Math.min(count, parameterCount), Math.max(count, parameterCount)];
  const isInsertion = count < parameterCount;
  const byIndex = new Map(slots.map((slot) => [slot.index, slot]));
  const scoreAt = (few: number, many: number): number => {
    const slot = byIndex.get(isInsertion ? few : many);
    return slot ? aligner.slotScore(slot, isInsertion ? many : few) : 0;
  };
  const runs = range(0, fewer + 1).map((start) => range(0, fewer).map((few) => (few < start ? 0 : more - fewer)));
  const all = [...runs.reverse(), ...(more - fewer > 1 ? [bestSkips(fewer, more, scoreAt)] : [])];
  const assignments = all.map((skips) => {
    const targets = new Map(skips.map((skipped, few) => (isInsertion ? [few, few + skipped] : [few + skipped, few])));
    return slots.map(({ index }) => targets.get(index));
  });
  return [...new Map(assignments.map((assignment) => [assignment.join(), assignment])).values()];
}

/** Of those that score alike, the one that drops and moves least comes first. */
function bestShifts(all: readonly Assignment[], aligner: Aligner): Assignment[] {
  const scores = all.map((assignment) => aligner.score(assignment));
  const highest = Math.max(...scores);
  const tied = all.filter((_, at) => (scores[at] ?? 0) > highest - margin);
  const dropped = (assignment: Assignment): number => assignment.filter((to) => to === undefined).length;
  const fewest = Math.min(...tied.map(dropped));
  return tied.filter((assignment) => dropped(assignment) === fewest);
}

/** Two parameters that changed places, or one that went past others. */
function reordering(slots: readonly Slot[], aligner: Aligner, leastScore: number = -Infinity): Explanation | undefined {
  const places = slots.map(({ index }) => index);
  const candidates: { readonly isSwap: boolean; readonly assignment: Assignment }[] = [];
  for (const [from, slot] of slots.entries()) {
    const clashes = aligner.clashes(slot);
    if (aligner.likeness(slot, slot.index, "name") === 1 && !clashes) continue;
    for (const [to, index] of places.entries()) {
      const signs = to !== from && (clashes || aligner.isDrawnTo(slot, index)) && aligner.signsOf(slot, index);
      if (!signs || signs.isRuledOut || !(signs.byName || signs.byType)) continue;
      candidates.push({ isSwap: true, assignment: places.with(from, index).with(to, slot.index) });
      const isUnbroken = Math.abs(index - slot.index) === Math.abs(to - from);
      if (isUnbroken && Math.abs(to - from) > 1)
        candidates.push({ isSwap: false, assignment: places.toSpliced(to, 1).toSpliced(from, 0, index) });
    }
  }
  const possible = [...new Map(candidates.map((one) => [one.assignment.join(), one])).values()]
    .filter(({ assignment }) => aligner.moved(assignment).every(({ isRuledOut }) => !isRuledOut))
    .map((one) => ({ ...one, score: aligner.score(one.assignment) + (one.isSwap ? margin / 2 : 0) }))
    .sort((a, b) => b.score - a.score);
  const [best] = possible;
  if (!best || best.score < leastScore) return undefined;
  const overlaps = (other: Assignment): boolean =>
    places.some((index, at) => other[at] !== index && best.assignment[at] !== index);
  const rivals = possible
    .slice(1)
    .filter(({ score, assignment }) => score > best.score - margin / 2 && overlaps(assignment));
  const found = aligner.explain(
    best.isSwap ? "swapped" : "moved",
    best.assignment,
    rivals.map(({ assignment }) => assignment),
  );
  if (found.isEvident) return found;
  const isCrossed = aligner
    .moved(best.assignment)
    .every(({ slot, to, byName }) => byName && aligner.likeness(slot, to, "name") >= crossedLikeness);
  return isCrossed && rivals.length === 0 ? { ...found, kind: "crossed" } : undefined;
}

/** As many calls as parameters, written in the parameters' order, of which some repeat an index. */
function misnumbering(bindings: readonly Binding[], matcher: Matcher): Explanation | undefined {
  const calls = [...groupBy(bindings, ({ site, index }) => [`${placeKey(site.place)} ${index}`]).values()];
  const slots = calls
    .flatMap((ways) => (ways[0] ? { index: ways[0].index, place: ways[0].site.place, bindings: ways } : []))
    .sort((a, b) => a.place.start - b.place.start);
  const isOneRun = slots.every(
    ({ place }, at) =>
      at === 0 || (place.source === slots[0]?.place.source && place.start !== slots[at - 1]?.place.start),
  );
  const repeats = new Set(slots.map(({ index }) => index)).size < slots.length;
  if (slots.length !== matcher.parameterCount || !isOneRun || !repeats) return undefined;
  const [aligner, inOrder] = [new Aligner(slots, matcher), range(0, slots.length)];
  const moved = aligner.moved(inOrder);
  const isShown = moved.some(({ byName, byType }) => byName || byType) && !moved.some(({ isRuledOut }) => isRuledOut);
  return isShown ? aligner.explain("misnumbered", inOrder) : undefined;
}

function slotsOf(bindings: readonly Binding[]): Slot[] {
  const byIndex = groupBy(bindings, ({ index }) => [index]);
  return [...byIndex].map(([index, own]) => ({ index, bindings: own })).sort((a, b) => a.index - b.index);
}

/** For a list of which the end is not known, so that its length shows nothing. */
export function explainOrder(bindings: readonly Binding[], matcher: Matcher): Explanation | undefined {
  const slots = slotsOf(bindings);
  return reordering(slots, new Aligner(slots, matcher));
}

/** Undefined if each parameter has its argument, and none suits another better. */
export function explain(bindings: readonly Binding[], matcher: Matcher): Explanation | undefined {
  const { parameterCount } = matcher;
  const slots = slotsOf(bindings);
  const aligner = new Aligner(slots, matcher);
  const count = (slots.at(-1)?.index ?? -1) + 1;
  if (slots.length === count && count === parameterCount) return reordering(slots, aligner);
  const misnumbered = misnumbering(bindings, matcher);
  if (misnumbered) return misnumbered;
  const [best = [], ...rivals] = bestShifts(shifts(slots, aligner, count, parameterCount), aligner);
  const shift = aligner.explain(count > parameterCount ? "removed" : "inserted", best, rivals);
  // A list may be short only because its end is bound elsewhere, and then half of a swap looks like a shift.
  const reordered =
    shift.moves.length > 0 && count <= parameterCount
      ? reordering(slots, aligner, aligner.score(best) + margin)
      : undefined;
  return reordered?.isEvident ? reordered : shift;
}
