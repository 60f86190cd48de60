// Overload resolution, for every language that has it. The language ranks each argument against each parameter, and
// this picks the overloads that no other beats. An argument of unknown type decides nothing: overloads that differ in
// that parameter are all kept.

/** How well an argument suits a parameter. Lower is better, and a language may add a fraction to break ties. */
export const rank = {
  exact: 0,
  promotion: 1,
  conversion: 2,
  /** By a constructor or a conversion function, or by boxing. */
  userConversion: 3,
  /** Through `...`. */
  ellipsis: 4,
  none: Infinity,
} as const;

export interface Overload {
  readonly parameterCount: number;
  /** Those without a default. */
  readonly requiredCount: number;
  /** It takes any number of further arguments. */
  readonly isVariadic: boolean;
}

export interface Ranking<Candidate> {
  /** Undefined if the argument's type is not known. It is asked about a variadic overload's further arguments too. */
  rankOf(candidate: Candidate, index: number): number | undefined;
  takeSameType(one: Candidate, other: Candidate, index: number): boolean;
  /** Whether the first wins when all arguments suit both equally, as the more specific one does. */
  isPreferred(one: Candidate, other: Candidate): boolean;
}

export function takesCount({ parameterCount, requiredCount, isVariadic }: Overload, count: number): boolean {
  return count >= requiredCount && (isVariadic || count <= parameterCount);
}

/** One overload if the call is clear, several if it is not, and none if no overload can take the arguments. */
export function bestOverloads<Candidate extends Overload>(
  candidates: readonly Candidate[],
  argumentCount: number,
  ranking: Ranking<Candidate>,
): Candidate[] {
  const viable = candidates
    .filter((candidate) => takesCount(candidate, argumentCount))
    .map((candidate) => ({
      candidate,
      ranks: Array.from({ length: argumentCount }, (_, index) => ranking.rankOf(candidate, index)),
    }))
    .filter(({ ranks }) => !ranks.includes(rank.none));

  function beats(one: (typeof viable)[number], other: (typeof viable)[number]): boolean {
    let isBetter = false;
    for (let index = 0; index < argumentCount; index++) {
      const [own, rival] = [one.ranks[index], other.ranks[index]];
      if (own === undefined || rival === undefined) {
        if (!ranking.takeSameType(one.candidate, other.candidate, index)) return false;
      } else if (own > rival) return false;
      else isBetter ||= own < rival;
    }
    return isBetter || ranking.isPreferred(one.candidate, other.candidate);
  }

  const unbeaten = viable.filter((one) => !viable.some((other) => other !== one && beats(other, one)));
  return (unbeaten.length > 0 ? unbeaten : viable).map(({ candidate }) => candidate);
}
