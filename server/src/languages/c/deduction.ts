// Compares types, and deduces a template's arguments by matching a pattern against them. Types do not say `const`, so
// it plays no part. An answer is undefined where an unread or unknown type leaves it open.
import { abiOf } from "../../layout/targets";
import { isUnknown } from "../../base/unknown";
import { placeKey } from "../../base/source";
import type { Target } from "../../model/targets";
import { withoutAliases, type BareType, type ScalarName, type TemplateArgument } from "../../model/types";
import { isPlaceholder, type Binding, type TemplateParameter } from "./template-parameters";
import { instanceOf, isInstanceReference } from "./templates";

export type Deduced = Map<TemplateParameter, Binding>;

/** A unit or a reading. The latter notes that its target was asked for, so that is done only where it matters. */
export interface ForTarget {
  readonly target: Target;
}

/** The built-in type for which a fixed-width name is a typedef. */
export function fundamental(name: ScalarName, context: ForTarget): ScalarName {
  const isPointerSized = name === "size_t" || name === "ptrdiff_t";
  if (!isPointerSized && name !== "int64" && name !== "uint64") return name;
  const { os, longSize, pointerSize } = abiOf(context.target);
  const isLong = longSize === 8 && (isPointerSized || os !== "macos");
  const signed = isPointerSized && pointerSize === 4 ? "int" : isLong ? "long" : "longlong";
  return name === "size_t" || name === "uint64" ? `u${signed}` : signed;
}

/** A named type as its template, if it has one, and its arguments. */
export function asTemplateId(type: BareType): { name: string; args: readonly TemplateArgument[] } | undefined {
  const instance = type.kind === "record" ? instanceOf(type) : isInstanceReference(type) ? type : undefined;
  if (instance) return { name: instance.template.scope.path + instance.template.name, args: instance.args };
  return type.kind === "library" || type.kind === "incomplete" ? { name: type.name, args: type.args ?? [] } : undefined;
}

function all(answers: readonly (boolean | undefined)[]): boolean | undefined {
  return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
}

export function matchLists(
  patterns: readonly TemplateArgument[],
  args: readonly TemplateArgument[],
  deduced: Deduced | undefined,
  context: ForTarget,
): boolean | undefined {
  const last = patterns.at(-1);
  const pack = deduced && last !== undefined && isPlaceholder(last) && last.parameter.isPack ? last : undefined;
  const fixed = pack ? patterns.slice(0, -1) : patterns;
  if (pack) deduced?.set(pack.parameter, args.slice(fixed.length));
  // One side may leave out the arguments that have defaults.
  return all(fixed.slice(0, args.length).map((pattern, index) => match(pattern, args[index] ?? 0n, deduced, context)));
}

/** Without `deduced`, whether the two are the same. With it, the pattern's placeholders take what they meet. */
export function match(
  pattern: TemplateArgument,
  argument: TemplateArgument,
  deduced: Deduced | undefined,
  context: ForTarget,
): boolean | undefined {
  const wanted = typeof pattern === "bigint" ? pattern : withoutAliases(pattern);
  const given = typeof argument === "bigint" ? argument : withoutAliases(argument);
  if (deduced && isPlaceholder(wanted)) {
    const earlier = deduced.get(wanted.parameter) as TemplateArgument | undefined;
    if (earlier !== undefined && !isUnknown(earlier)) return match(earlier, argument, undefined, context);
    deduced.set(wanted.parameter, argument);
    return true;
  }
  if (isOpen(wanted) || isOpen(given)) return undefined;
  if (typeof wanted === "bigint" || typeof given === "bigint" || wanted === given) {
    return wanted === given || (isUndefinedName(wanted) || isUndefinedName(given) ? undefined : false);
  }
  const [one, other] = [asTemplateId(wanted), asTemplateId(given)];
  if (one && one.name === other?.name) return matchLists(one.args, other.args, deduced, context);
  if (wanted.kind === "incomplete" || given.kind === "incomplete") return matchUnread(wanted, given);
  if (wanted.kind === "scalar" && given.kind === "scalar") {
    return fundamental(wanted.name, context) === fundamental(given.name, context);
  }
  if (wanted.kind === "pointer" && given.kind === "pointer") {
    return !wanted.isReference === !given.isReference && match(wanted.to, given.to, deduced, context);
  }
  if (wanted.kind === "array" && given.kind === "array") {
    const lengths = [wanted.length, given.length].map((length) =>
      typeof length === "number" ? BigInt(length) : length,
    );
    const sameLength = lengths.includes(undefined) || match(lengths[0] ?? 0n, lengths[1] ?? 0n, deduced, context);
    return all([match(wanted.element, given.element, deduced, context), sameLength]);
  }
  if (wanted.kind === "vector" && given.kind === "vector") {
    return wanted.element === given.element && wanted.lanes === given.lanes;
  }
  if (wanted.kind === "opaque" && given.kind === "opaque") return wanted.name === given.name;
  const isDeclared = (wanted.kind === "record" || wanted.kind === "enum") && wanted.kind === given.kind;
  return isDeclared && placeKey(wanted.place) === placeKey(given.place) && wanted.name === given.name;
}

export function isOpen(argument: bigint | BareType): boolean {
  return (
    isUnknown(argument) || (typeof argument === "object" && argument.kind === "opaque" && argument.name === "auto")
  );
}

export function isUndefinedName(argument: TemplateArgument): boolean {
  const type = typeof argument === "bigint" ? undefined : withoutAliases(argument);
  return type?.kind === "incomplete" && !type.isTag && !type.args?.length && !isInstanceReference(type);
}

/** A plain name that nothing defines may be a typedef of anything, or a class that was only declared. */
function matchUnread(one: BareType, other: BareType): boolean | undefined {
  const names = [one, other].map((type) =>
    type.kind === "record" ? [type.name, ...type.aliases] : "name" in type ? type.name.split("::").slice(-1) : [],
  );
  if (names[0]?.some((name) => names[1]?.includes(name))) return true;
  const isTemplateId = (type: BareType): boolean => (asTemplateId(type)?.args.length ?? 0) > 0;
  return (isUndefinedName(one) && !isTemplateId(other)) || (isUndefinedName(other) && !isTemplateId(one))
    ? undefined
    : false;
}
