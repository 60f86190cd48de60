// Arguments at the wrong indices: one finding that names the edit, in place of one for each argument that it displaces.
import { distinctBy } from "../../base/collections";
import { placeKey } from "../../base/source";
import { listInWords } from "../../base/words";
import type { KernelDefinition } from "../../model/bindings";
import type { Evidence, Related } from "../../model/finding";
import type { CallSite } from "../../model/host-facts";
import type { LineUp, Move, ProvedMisplacement } from "../../model/signatures";
import { type Fault, relatedTo } from "../faults";

export interface MisplacementEvidence extends Evidence {
  readonly kind: "misplacement";
  readonly misplacement: ProvedMisplacement;
}

export function isMisplacementEvidence(evidence: Evidence | undefined): evidence is MisplacementEvidence {
  return evidence?.kind === "misplacement";
}

export function describeParameters({ parameters: { length } }: KernelDefinition): string {
  if (length === 0) return "no parameters";
  return length === 1 ? "one parameter, at index 0" : `${length} parameters, at indices 0 to ${length - 1}`;
}

function parameterName({ parameters }: KernelDefinition, index: number | undefined): string {
  const name = index === undefined ? undefined : parameters[index]?.name;
  return name ? `\`${name}\`` : `parameter ${index}`;
}

function argumentName({ name, binding }: Move): string {
  return name ? `\`${name}\`` : `argument ${binding.index}`;
}

/** One for each index, though several calls may bind it. */
function distinctMoves({ moves }: LineUp): Move[] {
  return distinctBy(moves, ({ binding, to }) => `${binding.index} ${to}`);
}

function indexList(indices: readonly number[]): string {
  return `${indices.length === 1 ? "index" : "indices"} ${listInWords(indices.map(String))}`;
}

/** As in "the 4 arguments after it are one too early, so `balls` goes to `hits`". */
function describeShift(misplacement: ProvedMisplacement, after: string): string {
  const shifted = distinctMoves(misplacement).filter(({ to }) => to !== undefined);
  const distances = new Set(shifted.map(({ binding, to = 0 }) => to - binding.index));
  const [distance = 0] = distances;
  const amount = distances.size > 1 ? "" : `${Math.abs(distance) === 1 ? "one" : Math.abs(distance)} `;
  const subject =
    shifted.length === 1 ? `the argument after ${after} is` : `the ${shifted.length} arguments after ${after} are`;
  const [kernel] = misplacement.kernels;
  const fed = shifted.filter(({ binding }) => binding.index < kernel.parameters.length);
  const example = fed.find(({ binding }) => misplacement.misfits.includes(binding)) ?? fed[0];
  const effect = example ? `, so ${argumentName(example)} goes to ${parameterName(kernel, example.binding.index)}` : "";
  return `${subject} ${amount}too ${distance > 0 ? "early" : "late"}${effect}`;
}

function insertedMessage(misplacement: ProvedMisplacement): string {
  const { kernels, lacking, rivals } = misplacement;
  const [kernel] = kernels;
  const namesIn = (lineUp: LineUp): string => listInWords(lineUp.lacking.map((at) => parameterName(kernel, at)));
  const [were, are, them] = lacking.length === 1 ? ["was", "is", "it"] : ["were", "are", "them"];
  const added =
    rivals.length === 0
      ? `${namesIn(misplacement)} of \`${kernel.name}\` ${were} added at ${indexList(lacking)}`
      : `${listInWords([misplacement, ...rivals].reverse().map(namesIn), "or")} ${were} added to \`${kernel.name}\``;
  return `${added} and ${are} never bound; ${describeShift(misplacement, them)}. Bind ${them}, and move the others along.`;
}

function removedMessage(misplacement: ProvedMisplacement): string {
  const { kernels, rivals } = misplacement;
  const [kernel] = kernels;
  const droppedIn = (lineUp: LineUp): Move[] => distinctMoves(lineUp).filter(({ to }) => to === undefined);
  const dropped = droppedIn(misplacement);
  const indices = dropped.map(({ binding }) => binding.index);
  const has = `\`${kernel.name}\` has ${describeParameters(kernel)}`;
  const them = dropped.length > 1 ? "them" : "it";
  if (dropped.length === 0) {
    return `${has}, and the host leaves a gap in its indices; ${describeShift(misplacement, "the gap")}. Close the gap.`;
  }
  const possible = [misplacement, ...rivals].reverse().map(droppedIn);
  const names = possible.map((one) => listInWords([...new Set(one.map(argumentName))]));
  // The entries of one table share its name.
  const indicesIn = (moves: typeof dropped): number[] => moves.map(({ binding }) => binding.index);
  const all = possible.flatMap(indicesIn);
  const candidates =
    new Set(names).size === names.length && new Set(dropped.map(argumentName)).size === dropped.length
      ? names
      : possible.length > 3
        ? [`${dropped.length} of the arguments at indices ${Math.min(...all)} to ${Math.max(...all)}`]
        : possible.map((one) => `${one.length === 1 ? "the one" : "those"} at ${indexList(indicesIn(one))}`);
  if (dropped.length === distinctMoves(misplacement).length) {
    const refused =
      dropped.length === 1 ? `argument ${indices[0]} is` : `arguments ${listInWords(indices.map(String))} are`;
    const advice =
      rivals.length === 0
        ? `Remove ${them} or add the ${dropped.length === 1 ? "parameter" : "parameters"}.`
        : `Remove ${listInWords(candidates, "or")}, whichever lost its parameter.`;
    return `${refused} refused, because ${has}. ${advice}`;
  }
  const lost = rivals.length === 0 ? `${names[0]} at ${indexList(indices)}` : listInWords(candidates, "or");
  return `\`${kernel.name}\` no longer has a parameter for ${lost}; ${describeShift(misplacement, them)}. Remove ${them}, and move the others back.`;
}

function reorderedMessage(misplacement: ProvedMisplacement): string {
  const { kernels, kind, rivals } = misplacement;
  const [kernel] = kernels;
  const moves = distinctMoves(misplacement);
  const goesTo = (move: Move): string => `${argumentName(move)} goes to ${parameterName(kernel, move.binding.index)}`;
  if (kind === "crossed") {
    const advice = moves.length === 2 ? "Swap them" : "Reorder them";
    return `the names of the arguments of \`${kernel.name}\` are crossed: ${listInWords(moves.map(goesTo))}. ${advice}, unless that is meant.`;
  }
  const doubt = rivals.length > 0 ? " Another order would fit the types too." : "";
  if (kind === "swapped") {
    const names = listInWords(moves.map(({ binding }) => parameterName(kernel, binding.index)));
    return `${names} of \`${kernel.name}\` get each other's arguments: ${listInWords(moves.map(goesTo))}. Swap them.${doubt}`;
  }
  const distanceOf = ({ binding, to = 0 }: Move): number => Math.abs(to - binding.index);
  const jumper = moves.reduce((furthest, move) => (distanceOf(move) > distanceOf(furthest) ? move : furthest));
  const side = (jumper.to ?? 0) > jumper.binding.index ? "late" : "early";
  return `${parameterName(kernel, jumper.to)} of \`${kernel.name}\` is at index ${jumper.to}, but ${argumentName(jumper)} is bound at index ${jumper.binding.index}, and the ${moves.length - 1} arguments that it skips are one too ${side}. Put them in the kernel's order.${doubt}`;
}

function misnumberedMessage({ kernels: [kernel], moves }: ProvedMisplacement): string {
  const [first, ...later] = distinctBy(moves, ({ binding }) => placeKey(binding.site.place));
  const more =
    later.length === 0
      ? ""
      : later.length === 1
        ? ", and so is one more call"
        : `, and so are ${later.length} more calls`;
  return `${first && argumentName(first)} is misnumbered${more}: it is bound at index ${first?.binding.index}, but ${parameterName(kernel, first?.to)} of \`${kernel.name}\` is at index ${first?.to}. Number the calls in their order.`;
}

function messageOf(misplacement: ProvedMisplacement): string {
  if (misplacement.kind === "inserted") return insertedMessage(misplacement);
  if (misplacement.kind === "removed") return removedMessage(misplacement);
  return misplacement.kind === "misnumbered" ? misnumberedMessage(misplacement) : reorderedMessage(misplacement);
}

/** The parameters that the edit is about. After a removal, it is the one that has taken the place. */
function parametersOf({ kind, lacking, moves, kernels: [kernel] }: ProvedMisplacement): number[] {
  if (kind === "inserted") return [...lacking];
  const targets = [...new Set(moves.flatMap(({ to }) => to ?? []))].sort((a, b) => a - b);
  return targets.slice(0, kind === "removed" ? 1 : kernel.parameters.length);
}

/** The finding's own place is `site`. A comment at any call that it speaks for silences it. */
export function misplacementFault(misplacement: ProvedMisplacement, site: CallSite, message: string): Fault {
  const { kernels, moves, launches, kind } = misplacement;
  const [kernel, ...namesakes] = kernels;
  const [first, ...further] = parametersOf(misplacement);
  const declared = (one: KernelDefinition, at: number | undefined): Related[] =>
    relatedTo(site, one, at === undefined ? undefined : one.parameters[at]);
  const calls: Related[] = [
    ...moves.map(({ binding: { site: other }, to, ...move }) => ({
      place: other.index ?? other.value ?? other.place,
      message: `${move.name ? `\`${move.name}\`` : "This argument"} ${to === undefined ? "has no parameter" : `belongs at index ${to}`}`,
    })),
    ...launches
      .filter((launch) => placeKey(launch.site.place) !== placeKey(site.place))
      .map((launch) => ({ place: launch.site.place, message: "This launch is refused" })),
  ];
  const related = [
    ...[first, ...further].flatMap((at) => declared(kernel, at)),
    ...namesakes.flatMap((one) => declared(one, first)),
    ...calls,
  ];
  const evidence: MisplacementEvidence = { kind: "misplacement", misplacement };
  return {
    site,
    subject: `${kernel.name} ${kind} ${first}`,
    message,
    related: distinctBy(related, ({ place, message: text }) => `${placeKey(place)} ${text}`),
    suppressibleAt: [...moves.map(({ binding }) => binding), ...launches].map((use) => use.site.place),
    isHarmless: kind === "crossed",
    evidence,
  };
}

/** Whether all that is provably wrong is a launch. That is for `unset-kernel-arg` to report. */
export function onlyFailsLaunch({ kind, misfits }: ProvedMisplacement): boolean {
  return kind === "inserted" && misfits.length === 0;
}

export function misplacementAt(misplacement: ProvedMisplacement, site: CallSite): Fault {
  return misplacementFault(misplacement, site, messageOf(misplacement));
}

/** It is shown at the argument that has no parameter, or else at the first that is misread. */
export function misplacedArgumentFault(misplacement: ProvedMisplacement): Fault | undefined {
  const { moves, misfits } = misplacement;
  const shown = moves.find(({ to }) => to === undefined)?.binding ?? misfits[0] ?? moves[0]?.binding;
  return shown && !onlyFailsLaunch(misplacement) ? misplacementAt(misplacement, shown.site) : undefined;
}
