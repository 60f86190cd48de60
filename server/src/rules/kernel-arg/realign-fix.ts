// Puts misplaced arguments at their parameters' indices. It is never safe: it changes what the kernel is given, and
// rests on a reading of types and names.
import { distinctBy, groupBy } from "../../base/collections";
import { placeKey, span } from "../../base/source";
import { listInWords } from "../../base/words";
import { placeholderFor, realignments } from "../../edits/arguments/realign";
import { uncovering, wrapperHazards } from "../../edits/call-fixes";
import type { FixContext } from "../../edits/fix";
import { directiveHazards } from "../../edits/switches";
import { type Finding, type Fix, type Hazard, safeUnless } from "../../model/finding";
import type { LineUp, Misplacement } from "../../model/signatures";
import { isMisplacementEvidence } from "./misplaced";

function titleOf({ kind, kernels: [kernel] }: Misplacement, { moves, lacking }: LineUp, renumbers?: string): string {
  const nameAt = (at: number | undefined): string => kernel.parameters[at ?? -1]?.name ?? "";
  const dropped = moves.flatMap(({ to, name, binding }) =>
    to === undefined ? (name ?? `argument ${binding.index}`) : [],
  );
  const andRenumber = renumbers === undefined ? "" : `, and renumber ${renumbers}`;
  if (lacking.length > 0) return `Add a place for ${listInWords(lacking.map(nameAt))} of ${kernel.name}${andRenumber}`;
  if (dropped.length > 0) return `Stop binding ${listInWords([...new Set(dropped)])} to ${kernel.name}${andRenumber}`;
  const targets = [...new Set(moves.flatMap(({ to }) => to ?? []))].sort((a, b) => a - b);
  const within = renumbers === undefined || renumbers === "the calls" ? "" : ` in ${renumbers}`;
  if (targets.length === 2 && kind !== "removed" && kind !== "misnumbered")
    return `Swap the arguments for ${listInWords(targets.map(nameAt))}${within}`;
  return renumbers === undefined
    ? `Reorder the arguments of ${kernel.name}`
    : `Renumber ${renumbers} for ${kernel.name}`;
}

/** What the host may do besides the calls that were lined up. */
function unseenHazards({ kernels, bindings }: Misplacement, { moves }: LineUp, context: FixContext): Hazard[] {
  if (moves.length === 0) return [];
  const own = new Set(kernels.map(({ place }) => placeKey(place)));
  const moved = new Set(moves.map(({ binding }) => placeKey(binding.site.place)));
  const shared = context.kernels.flatMap(({ name, place, parameters }) => {
    const call = parameters.flatMap((parameter) => parameter.bindings).find((one) => moved.has(placeKey(one)));
    return call && !own.has(placeKey(place)) ? { reason: `the call also binds \`${name}\``, place: call } : [];
  });
  const byFile = groupBy(
    bindings.map(({ site }) => site.place),
    ({ source }) => [source],
  );
  const switches = [...byFile.values()].flatMap((places) => {
    const [first, ...later] = places.sort((a, b) => a.start - b.start);
    const hasDirectives = first && context.languageOf(first.source).lexicon.hasDirectives;
    return hasDirectives ? directiveHazards(span(first, later.at(-1) ?? first), "the calls") : [];
  });
  return [...shared, ...switches, ...moves.flatMap(({ binding }) => wrapperHazards(binding.site))];
}

function hazardsOf(misplacement: Misplacement, lineUp: LineUp, context: FixContext): Hazard[] {
  const { kernels, kind, rivals } = misplacement;
  const [{ parameters, place }] = kernels;
  const blanks = lineUp.lacking.flatMap((at) => parameters[at] ?? []);
  const reading =
    kind === "crossed"
      ? "only the names say that the arguments are crossed, and that may be meant"
      : rivals.length > 0
        ? "the types and names fit another order as well"
        : "types and names, and nothing else, say which argument is for which parameter";
  return [
    ...blanks.map((parameter) => ({
      reason: `\`${placeholderFor(parameter)}\` marks where the value goes, and the program does not run until you replace it`,
      place: parameter.place,
    })),
    ...(lineUp.moves.length > 0 || rivals.length > 0 ? [{ reason: reading, place }] : []),
    ...unseenHazards(misplacement, lineUp, context),
  ];
}

export function realignFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isMisplacementEvidence(evidence)) return [];
  const { misplacement } = evidence;
  // Among equal readings, a wrong place for a new value shows itself. A wrong deletion or swap would not.
  if (misplacement.rivals.length > 0 && misplacement.kind !== "inserted") return [];
  const fixes = [misplacement, ...misplacement.rivals].flatMap((lineUp) =>
    realignments(misplacement, lineUp, context).map(({ renumbers, edits, hazards }) => ({
      title: titleOf(misplacement, lineUp, renumbers),
      edits,
      safety: safeUnless([...hazardsOf(misplacement, lineUp, context), ...hazards]),
      rebinds: misplacement.kernels,
    })),
  );
  return distinctBy(fixes, ({ title }) => title).map(uncovering);
}
