// Puts the pieces of one program together. Hosts join them in more ways than can be followed, so the link is by name:
// a piece gets the one other piece that declares a name that it uses. A name with rival declarations stays unknown.
import { groupBy } from "../../base/collections";
import { requireWithin } from "../../base/limit-error";
import { stringLimits } from "../../base/limits/strings";
import { holeWord } from "../../base/source";
import { writtenNamesIn, type WrittenNames } from "../c/as-written";
import type { Piece } from "./pieces";
import type { Run } from "../../base/embedding";
import { closeDoubt, openDoubt } from "./runs";

interface Linked extends Piece, WrittenNames {}

/** Further kernels do not join a program of so many pieces, but each get one of their own. Nothing is lost by that. */
const crowded = 64;

export function programsOf(found: readonly Piece[], isRoot: (piece: Piece) => boolean): Run[][] {
  if (found.length === 1) return found.filter(isRoot).map((piece) => [...piece.runs]);
  const pieces = found.map((piece): Linked => ({ ...piece, ...writtenNamesIn(piece.code) }));
  const definers = groupBy(pieces, ({ defined }) => defined);
  const needs = new Map(pieces.map((piece) => [piece, needsOf(piece, definers)]));
  const programs: Set<Linked>[] = [];
  const programOf = new Map<Linked, Set<Linked>>();
  const roots = pieces.filter(isRoot);
  for (const root of [...roots.filter((piece) => piece.hasKernel), ...roots.filter((piece) => !piece.hasKernel)]) {
    if (programOf.has(root)) continue;
    const own = withNeeds(root, needs);
    // Sharing one text lets a fix to a struct reach its uses in every kernel.
    let program = [...own].map((piece) => programOf.get(piece)).find((other) => other && canJoin(other, own));
    if (!program) programs.push((program = new Set()));
    for (const piece of own) programOf.set(piece, program.add(piece));
  }
  return programs.map((program) => [...program].flatMap((piece) => runsOf(piece, definers)));
}

function needsOf(piece: Linked, definers: ReadonlyMap<string, readonly Linked[]>): Linked[] {
  const needs = new Set<Linked>();
  for (const name of piece.mentioned) {
    const [definer, rival] = definers.get(name) ?? [];
    if (!definer || rival || definer === piece || piece.tested.has(name)) continue;
    // Another kernel's macros and functions are more likely namesakes than shared.
    if (!definer.hasKernel || definer.structs.has(name)) needs.add(definer);
  }
  return [...needs];
}

/** What the piece needs, each before its users, and then the piece. */
function withNeeds(root: Linked, needs: ReadonlyMap<Linked, readonly Linked[]>): Set<Linked> {
  const seen = new Set<Linked>();
  const ordered = new Set<Linked>();
  const visit = (piece: Linked): void => {
    if (seen.has(piece)) return;
    requireWithin(stringLimits.pieces, seen.add(piece).size);
    needs.get(piece)?.forEach(visit);
    ordered.add(piece);
  };
  visit(root);
  return ordered;
}

/** Whether the newcomers mean the same after the program's other pieces as without them. */
function canJoin(program: ReadonlySet<Linked>, own: ReadonlySet<Linked>): boolean {
  if (program.size > crowded) return false;
  const newcomers = [...own].filter((piece) => !program.has(piece));
  const strangers = [...program].filter((piece) => !own.has(piece));
  return strangers.every(({ defined }) => [...defined].every((name) => newcomers.every((n) => !n.mentioned.has(name))));
}

/** A macro that the piece tests is in doubt if a piece without a kernel defines it: that one may be put in front. */
function runsOf(piece: Linked, definers: ReadonlyMap<string, readonly Linked[]>): Run[] {
  const isSwitch = (name: string): boolean =>
    definers.get(name)?.some((other) => other !== piece && !other.hasKernel && other.macros.has(name)) === true;
  const switches = [...piece.tested].filter(isSwitch);
  const doubts = switches.map((name) => `${openDoubt}#define ${name} ${holeWord}${closeDoubt}`).join("");
  const start = piece.runs[0]?.start ?? 0;
  const end = piece.runs.at(-1)?.end ?? 0;
  return [{ text: doubts, start, end: start }, ...piece.runs, { text: "\n", start: end, end }];
}
