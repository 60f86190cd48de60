// Guards say on which paths a value was chosen, so that two branches on one condition are seen to go together:
// `k = fast ? a : b; if (fast) bind(k)` binds `a` alone.
//
// A guard is a conjunction of literals. It may leave some out, and so allow a path that cannot happen, but it never
// rules out one that can.

/** "The subject is one of the values", or its negation. The subject is the key of a run-time value. */
export interface Literal {
  readonly subject: string;
  readonly values: readonly string[];
  readonly holds: boolean;
}

export type Guard = readonly Literal[];

export const always: Guard = [];

export function negate({ subject, values, holds }: Literal): Literal {
  return { subject, values, holds: !holds };
}

export function equals(subject: string, value: string): Literal {
  return { subject, values: [value], holds: true };
}

export function isTrue(subject: string): Literal {
  return negate(equals(subject, "0"));
}

/** Of two literals on one subject. */
function contradicts(a: Literal, b: Literal): boolean {
  if (!a.holds && !b.holds) return false;
  if (a.holds && b.holds) return !a.values.some((value) => b.values.includes(value));
  const excluded = (a.holds ? b : a).values;
  return (a.holds ? a : b).values.every((value) => excluded.includes(value));
}

export function refutes(guard: Guard, literal: Literal): boolean {
  for (const other of guard) if (other.subject === literal.subject && contradicts(other, literal)) return true;
  return false;
}

export function implies(guard: Guard, literal: Literal): boolean {
  return refutes(guard, negate(literal));
}

export function areCompatible(a: Guard, b: Guard): boolean {
  return a.length === 0 || !b.some((literal) => refutes(a, literal));
}

export function conjunction(a: Guard, b: Guard): Guard {
  if (a.length === 0) return b;
  return b.length === 0 ? a : [...a, ...b.filter((literal) => !implies(a, literal))];
}

/** The literals of the first guard that hold under each of the others. */
export function commonLiterals<Item extends Literal>([first = [], ...others]: readonly (readonly Item[])[]): Item[] {
  return first.filter((literal) => others.every((guard) => implies(guard, literal)));
}

export function guardKey(guard: Guard): string {
  return guard.map(({ subject, values, holds }) => `${subject}${holds ? "=" : "≠"}${values.join()}`).join("&");
}
