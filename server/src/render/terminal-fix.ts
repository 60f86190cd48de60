// What `fix` says of each fix that it applied or held back.
import { hazardsOf, type FindingWithFix, type Hazard } from "../model/finding";
import { describeLocation } from "./location";
import { excerptLines } from "./terminal-finding";
import { harmless, type TerminalStyle } from "./terminal-text";

const mostHazardsShown = 5;

function hazardLines({ reason, place }: Hazard, { base, colors }: TerminalStyle): string[] {
  const where = place ? `${describeLocation(place, base)}: ` : "";
  return [
    `  ${colors.yellow("unsafe:")} ${harmless(where + reason)}`,
    ...(place ? excerptLines(place, colors.yellow, colors) : []),
  ];
}

/** `verb` says what became of it, such as "would fix". */
export function fixLines(
  { finding, fix }: FindingWithFix,
  verb: string,
  style: TerminalStyle,
  verbose?: boolean,
): string[] {
  const hazards = hazardsOf(fix);
  const shown = verbose ? hazards : hazards.slice(0, mostHazardsShown);
  return [
    harmless(`${describeLocation(finding.place, style.base)}: ${verb} ${finding.rule}: ${fix.title}`),
    ...(fix.effect ? [`  ${harmless(fix.effect)}`] : []),
    ...shown.flatMap((hazard) => hazardLines(hazard, style)),
    ...(shown.length < hazards.length ? [`  and ${hazards.length - shown.length} more (--verbose lists them)`] : []),
  ];
}
