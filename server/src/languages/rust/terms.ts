// Rust's types while they are inferred, by unification. Only a part of the language and of its libraries is modelled, so a
// variable that meets anything else is marked *open*. A literal takes its default type only if it is not.
import { requireWithin } from "../../base/limit-error";
import { inferenceLimits } from "../../base/limits/inference";

/** A primitive, an item's id, a constant's digits, or `&`, `*`, `slice`, `array`, `tuple` or `fn`, with its arguments. */
export interface Named {
  readonly name: string;
  readonly args: readonly Term[];
  readonly isMutable?: boolean;
  /** The alias by which it was written. */
  readonly alias?: string;
}

export class Variable {
  bound: Term | undefined = undefined;

  constructor(
    public isOpen: boolean,
    /** Of a literal without a suffix. */
    public fallback?: "i32" | "f64",
  ) {}
}

export type Term = Named | Variable;

/** Plain data, in which `?` stands for what is not known. */
export interface Settled extends Named {
  readonly args: readonly Settled[];
}

export const integers: RegExp = /^[iu](?:8|16|32|64|128|size)$/;
export const floats: RegExp = /^f(?:16|32|64)$/;
const smartPointers: ReadonlySet<string> = new Set(["std::Box", "std::Lock", "std::Transparent"]);

export function named(name: string, ...args: Term[]): Named {
  return { name, args };
}

export function reference(to: Term, isMutable: boolean = false): Named {
  return { name: "&", args: [to], isMutable };
}

export function fresh(): Variable {
  return new Variable(false);
}

export function open(): Variable {
  return new Variable(true);
}

function resolved(term: Term): Term {
  while (term instanceof Variable && term.bound) term = term.bound;
  return term;
}

export function headOf(term: Term | undefined): Named | undefined {
  const found = term && resolved(term);
  return found instanceof Variable ? undefined : found;
}

/** Its argument if it is that type, and else an open variable. */
export function argumentOf(term: Term, name: string, position: number = 0): Term {
  const head = headOf(term);
  return (head?.name === name && head.args[position]) || open();
}

export function withoutReferences(term: Term): Term {
  return headOf(term)?.name === "&" ? withoutReferences(argumentOf(term, "&")) : resolved(term);
}

export function isNumber(term: Term): boolean {
  const found = resolved(term);
  return found instanceof Variable
    ? found.fallback !== undefined
    : integers.test(found.name) || floats.test(found.name);
}

/** The variables in it that are not bound. */
function variablesIn(term: Term): Variable[] {
  const parts = [resolved(term)];
  for (const part of parts)
    if (!(part instanceof Variable)) requireWithin(inferenceLimits.typeSize, parts.push(...part.args.map(resolved)));
  return parts.filter((part) => part instanceof Variable);
}

export function markOpen(...terms: Term[]): void {
  for (const variable of terms.flatMap(variablesIn)) variable.isOpen = true;
}

function mayBind(variable: Variable, term: Term): boolean {
  if (term instanceof Variable) return !variable.fallback || variable.fallback === (term.fallback ?? variable.fallback);
  if (variable.fallback) return (variable.fallback === "i32" ? integers : floats).test(term.name);
  return !variablesIn(term).includes(variable);
}

/** Whether they could be unified. It binds nothing. */
export function mayUnify(first: Term, second: Term): boolean {
  const [a, b] = [resolved(first), resolved(second)];
  if (a instanceof Variable) return mayBind(a, b);
  if (b instanceof Variable) return mayBind(b, a);
  return a.name === b.name && a.args.every((arg, index) => mayUnify(arg, b.args[index] ?? arg));
}

/** The code is taken to compile, so where two types differ, something that is not modelled lies between them. */
export function unify(first: Term, second: Term): void {
  const [a, b] = [resolved(first), resolved(second)];
  if (a === b) return;
  if (a instanceof Variable) {
    if (!mayBind(a, b)) return markOpen(a, b);
    if (a.isOpen) markOpen(b);
    if (b instanceof Variable) b.fallback ??= a.fallback;
    a.bound = b;
  } else if (b instanceof Variable) unify(b, a);
  else if (a.name !== b.name) markOpen(a, b);
  else for (const [index, arg] of a.args.entries()) unify(arg, b.args[index] ?? open());
}

/** The type, and each that it dereferences or unsizes to. */
export function dereferences(term: Term): Term[] {
  const head = headOf(term);
  const [inner] = head?.args ?? [];
  if (!head || !inner) return [term];
  if (head.name === "&" || smartPointers.has(head.name)) return [term, ...dereferences(inner)];
  return /^(?:array|std::Vec|opencl3::SvmVec)$/.test(head.name) ? [term, named("slice", inner)] : [term];
}

/** As a value is converted where another type is expected. */
export function coerce(given: Term, expected: Term): void {
  const [from, to] = [headOf(given), headOf(expected)];
  if (from?.name === "std::Option" && to?.name === from.name)
    return coerce(argumentOf(from, from.name), argumentOf(to, to.name));
  if (from?.name !== "&" || (to?.name !== "&" && to?.name !== "*")) return unify(given, expected);
  const wanted = argumentOf(to, to.name);
  const match = dereferences(argumentOf(from, "&")).find((step) => mayUnify(step, wanted));
  if (match) unify(match, wanted);
  else markOpen(given, expected);
}

export function settled(term: Term): Settled {
  const settle = (part: Term): Settled => {
    const found = resolved(part);
    if (found instanceof Variable) return { name: (!found.isOpen && found.fallback) || "?", args: [] };
    return { ...found, args: found.args.map(settle) };
  };
  variablesIn(term);
  return settle(term);
}

export function unsettled(type: Settled): Term {
  return type.name === "?" ? open() : { ...type, args: type.args.map(unsettled) };
}

/** What a value is followed as. References, smart pointers, `Option` and `Result` stand for what they hold. */
export function payloadOf(type: Settled): Settled {
  const [inner] = type.args;
  return inner && (smartPointers.has(type.name) || /^(?:&|std::Option|std::Result)$/.test(type.name))
    ? payloadOf(inner)
    : type;
}

/** The reference that it is, also inside an `Option` or a `Result`. */
export function referenceIn(term: Term): Named | undefined {
  const head = headOf(term);
  if (head?.name === "&") return head;
  return head && /^std::(?:Option|Result)$/.test(head.name) ? referenceIn(argumentOf(head, head.name)) : undefined;
}
