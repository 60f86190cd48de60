// How an editor shows a fix: its entry in the menu, and what a confirmation says.
import { type Fix, type Hazard, hazardsOf } from "../model/finding";
import { fileAndLine } from "./words";

/** A confirmation lists this many hazards, and counts the rest. */
const hazardsListed = 8;

function describeHazard({ reason, place }: Hazard): string {
  return place ? `${fileAndLine(place)}: ${reason}` : reason;
}

function asClause(sentence: string): string {
  return sentence.replace(/\.$/, "").replace(/^[A-Z](?=[a-z ])/, (letter) => letter.toLowerCase());
}

/** An editor that does not ask before an unsafe fix shows its first hazard before the user chooses. */
export function menuTitle(fix: Fix, isConfirmed: boolean): string {
  const [first, ...others] = hazardsOf(fix);
  const effect = fix.effect === undefined ? "" : `: ${asClause(fix.effect)}`;
  if (!first) return fix.title + effect;
  // A menu cuts a long title short, so the mark goes before the effect.
  const more = others.length > 0 ? `, and ${others.length} more` : "";
  const mark = isConfirmed ? "(unsafe)" : `(unsafe: ${describeHazard(first)}${more})`;
  return `${fix.title} ${mark}${effect}`;
}

/** Whole sentences. */
export function fixDetails(fix: Fix): string[] {
  const hazards = hazardsOf(fix);
  return [
    ...(fix.effect === undefined ? [] : [fix.effect]),
    "It may change what the program does:",
    ...hazards.slice(0, hazardsListed).map((hazard) => `${describeHazard(hazard)}.`),
    ...(hazards.length > hazardsListed ? [`And ${hazards.length - hazardsListed} more.`] : []),
  ];
}
