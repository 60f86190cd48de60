// The specialisations of a class template, and the choice among them.
import { unknown, type Unknown } from "../../base/unknown";
import { withoutAliases, type TemplateArgument } from "../../model/types";
import type { Token } from "./preprocess/token";
import { splitAtCommas } from "./brackets";
import { evaluate } from "./constants";
import { placeOfRange } from "./cursor";
import { isUndefinedName, matchLists, type Deduced } from "./deduction";
import type { Reading } from "./reading";
import { bind, isPlaceholder, unboundScope, type Bound, type TemplateParameter } from "./template-parameters";
import { bindWritten, readTemplateArguments, type Template } from "./templates";
import { substitutionFailure } from "./traits";
import type { ClassTemplate, Scope } from "./unit";

export interface Specialisation {
  readonly parameters: readonly TemplateParameter[];
  /** What stands in the angle brackets after the class's name. */
  readonly pattern: readonly Token[];
  readonly tokens: readonly Token[];
  readonly scope: Scope;
  /** What follows `requires`. */
  readonly constraint?: readonly Token[];
}

export interface Chosen extends Bound {
  readonly tokens: readonly Token[];
}

interface Specialisations extends ClassTemplate {
  readonly all: readonly Specialisation[];
}

function keyOf({ scope, name }: Template): string {
  return `<specialised ${scope.path}${name}>`;
}

function specialisationsOf(reading: Reading, template: Template): readonly Specialisation[] {
  return (reading.symbols.get(keyOf(template)) as Specialisations | undefined)?.all ?? [];
}

export function addSpecialisation(reading: Reading, template: Template, specialisation: Specialisation): void {
  const all = [...specialisationsOf(reading, template), specialisation];
  const entity: Specialisations = { kind: "template", name: template.name, all };
  reading.symbols.set(keyOf(template), entity);
}

/** Which ones there are is not kept, as each header that adds one would then depend on those before it. */
export function noteExplicitSpecialisation(reading: Reading, template: Template): void {
  reading.symbols.offer(`explicit ${keyOf(template)}`, template);
}

function patternOf(reading: Reading, { parameters, pattern, scope }: Specialisation): TemplateArgument[] {
  return readTemplateArguments(reading, pattern, unboundScope(reading, parameters, scope));
}

/** Types do not say `const`, so `const T` would match all. Such a specialisation only hands on to the plain one. */
function needsQualifier({ pattern }: Specialisation): boolean {
  return splitAtCommas(pattern, true).some(
    (tokens) => tokens.length === 2 && tokens.some(({ text }) => text === "const" || text === "volatile"),
  );
}

/** Whether an argument is itself `const` or `volatile`, as against what it points to. */
export function hasQualifiedArgument(written: readonly Token[]): boolean {
  const isQualifier = ({ text }: Token): boolean => text === "const" || text === "volatile";
  return (
    written.some(isQualifier) &&
    splitAtCommas(written, true).some(
      (tokens) => tokens.some(isQualifier) && !tokens.some(({ text }) => /^[*&<]/.test(text)),
    )
  );
}

function isConstAlias(argument: TemplateArgument): boolean {
  return (
    typeof argument !== "bigint" && argument.kind === "alias" && (argument.isConst ?? isConstAlias(argument.target))
  );
}

/** For a specialisation that gives a `const` argument a layout of its own. */
export function noteQualifiedSpecialisation(reading: Reading, template: Template): void {
  reading.symbols.offer(`qualified ${keyOf(template)}`, template);
}

export function undecidedByQualifier(
  reading: Reading,
  template: Template,
  args: readonly TemplateArgument[],
  written: readonly Token[],
): Unknown | undefined {
  if (!hasQualifiedArgument(written) && !args.some(isConstAlias)) return undefined;
  // One for the plain type does not apply, unless another hands on to it.
  const isOpen =
    reading.symbols.get(`qualified ${keyOf(template)}`) ??
    (reading.symbols.get(`explicit ${keyOf(template)}`) && !specialisationsOf(reading, template).some(needsQualifier));
  return isOpen ? undecided(template) : undefined;
}

function undecided({ name, tokens }: Template): Unknown {
  return unknown(`it is not known which specialisation of \`${name}\` applies`, placeOfRange(tokens, 0, 1));
}

/** Undefined if it cannot be told whether the specialisation applies. */
function applied(
  reading: Reading,
  template: Template,
  specialisation: Specialisation,
  args: readonly TemplateArgument[],
): Chosen | false | undefined {
  const { parameters, pattern, tokens, scope, constraint } = specialisation;
  const deduced: Deduced = new Map();
  if (matchLists(patternOf(reading, specialisation), args, deduced, reading) === false) return false;
  const given = parameters.map((parameter) => deduced.get(parameter));
  if (given.includes(undefined)) return args.length < splitAtCommas(pattern, true).length ? false : undefined;
  const bound = bind(reading, parameters, given, scope);
  const written = readTemplateArguments(reading, pattern, bound.scope);
  if (written.some((one) => typeof one === "object" && withoutAliases(one) === substitutionFailure)) return false;
  const actual = bindWritten(reading, template, written).bindings.flat();
  const matches = actual.length === args.length && matchLists(actual, args, undefined, reading);
  if (!matches || !constraint) return matches && { ...bound, tokens };
  const holds = evaluate(reading, constraint, bound.scope);
  return typeof holds === "bigint" ? holds !== 0n && { ...bound, tokens } : undefined;
}

/** Whether all that the first list of patterns matches, the second matches too. */
export function isAtLeastAsSpecialised(
  one: readonly TemplateArgument[],
  other: readonly TemplateArgument[],
  reading: Reading,
): boolean {
  const unique = new Map<TemplateParameter, TemplateArgument>();
  const concrete = <Argument extends TemplateArgument>(argument: Argument): Argument => {
    if (typeof argument === "bigint") return argument;
    const type = withoutAliases(argument);
    if (isPlaceholder(type)) {
      if (!unique.has(type.parameter)) unique.set(type.parameter, { kind: "opaque", name: `#${unique.size}` });
      return unique.get(type.parameter) as Argument;
    }
    if (type.kind === "pointer") return { ...type, to: concrete(type.to) } as Argument;
    if (type.kind === "array") return { ...type, element: concrete(type.element) } as Argument;
    return ("args" in type && type.args ? { ...type, args: type.args.map(concrete) } : type) as Argument;
  };
  return matchLists(other, one.map(concrete), new Map(), reading) !== false;
}

/** Undefined if the primary template applies. */
export function chooseSpecialisation(
  reading: Reading,
  template: Template,
  args: readonly TemplateArgument[],
): Chosen | Unknown | undefined {
  if (args.some(isUndefinedName) && reading.symbols.get(`explicit ${keyOf(template)}`)) return undecided(template);
  const matches = specialisationsOf(reading, template)
    .filter((specialisation) => !needsQualifier(specialisation))
    .map((specialisation) => ({ specialisation, chosen: applied(reading, template, specialisation, args) }))
    // An explicit one is here for a class that was only declared, which no other type can be.
    .filter(({ specialisation, chosen }) => (specialisation.parameters.length > 0 ? chosen !== false : chosen));
  if (matches.length === 0) return undefined;
  const patterns = matches.map(({ specialisation }) => patternOf(reading, specialisation));
  const best = matches.filter((_, index) =>
    patterns.every((other) => isAtLeastAsSpecialised(patterns[index] ?? [], other, reading)),
  );
  return (best.length === 1 && best[0]?.chosen) || undecided(template);
}
