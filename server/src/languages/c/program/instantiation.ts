// Deduces a function template's arguments from those of a call.
import { isUnknown } from "../../../base/unknown";
import type { ArgumentType } from "../../../model/program";
import { withoutAliases, type TemplateArgument, type Type } from "../../../model/types";
import { basesOf } from "../bases";
import { evaluate } from "../constants";
import { asTemplateId, match, type Deduced, type ForTarget } from "../deduction";
import { declared, writtenType } from "../lower/types";
import { expandPacks } from "../packs";
import { isAtLeastAsSpecialised } from "../specialisations";
import {
  asBindings,
  bind,
  isPlaceholder,
  placeholderFor,
  type Placeholder,
  type TemplateParameter,
} from "../template-parameters";
import { decayed, substitutionFailure, undecidedCondition } from "../traits";
import { outerScopeOf, ownHead, shapeOf, type Instance } from "./signatures";
import type { UnitCode } from "./units";

/** The types that a type is made of, itself first. */
function partsOf(argument: TemplateArgument): TemplateArgument[] {
  if (typeof argument === "bigint") return [];
  const type = withoutAliases(argument);
  if (type.kind === "pointer") return [type, ...partsOf(type.to)];
  if (type.kind === "array") return [type, ...partsOf(type.element), ...(isUnknown(type.length) ? [type.length] : [])];
  return [type, ...(type.kind === "record" ? [] : (asTemplateId(type)?.args.flatMap(partsOf) ?? []))];
}

function placeholdersIn(type: Type): Placeholder[] {
  return partsOf(type).filter(isPlaceholder);
}

/** Whether the argument can have the parameter's form. One of unknown type leaves the parameters in it unbound. */
function deduce(written: Type, { type }: ArgumentType, deduced: Deduced, context: ForTarget): boolean {
  const { type: pattern = written, isReference } = declared(written);
  const placeholders = placeholdersIn(pattern);
  if (placeholders.length === 0) return true;
  const given = type && (isReference ? type : decayed(type));
  const bare = given && withoutAliases(given);
  const options = given && bare && !isUnknown(bare) ? [given, ...basesOf(bare)] : [];
  if (bare?.kind === "pointer") options.push(...basesOf(withoutAliases(bare.to)).map((to) => ({ ...bare, to })));
  const fits = options.some((option) => {
    const trial = new Map(deduced);
    if (match(pattern, option, trial, context) === false) return false;
    for (const [parameter, binding] of trial) deduced.set(parameter, binding);
    return true;
  });
  for (const placeholder of placeholders)
    if (!deduced.has(placeholder.parameter)) deduced.set(placeholder.parameter, placeholder);
  return fits || options.length === 0;
}

export interface Deduction {
  readonly instance: Instance;
  /** If not, the instance is a last resort: types do not say all that a compiler knows. */
  readonly succeeds: boolean;
  /** An `enable_if` may rule it out. */
  readonly mayFail?: boolean;
}

function deduceAll(code: UnitCode, partial: Instance, args: readonly ArgumentType[], deduced: Deduced): boolean {
  const { unit } = code;
  const fits = shapeOf(code, partial).parameters.map(({ type, isPack }, index) => {
    const argument = args[index];
    if (!isPack) return !argument || deduce(type, argument, deduced, unit);
    const items = args.slice(index).map((item) => {
      const own: Deduced = new Map();
      return { own, fits: deduce(type, item, own, unit) };
    });
    for (const { parameter } of placeholdersIn(type)) {
      const all = items.flatMap(({ own }) => own.get(parameter) ?? []);
      if (parameter.isPack) deduced.set(parameter, all);
    }
    return items.every((item) => item.fits);
  });
  return !fits.includes(false);
}

/** The pattern itself if it is no template. */
export function instantiate(
  code: UnitCode,
  pattern: Instance,
  args: readonly ArgumentType[],
  typeArguments: readonly TemplateArgument[],
): Deduction {
  const head = ownHead(pattern.declaration);
  if (!head) return { instance: pattern, succeeds: typeArguments.length === 0 };
  const explicit = asBindings(head, typeArguments).filter((binding) => !Array.isArray(binding) || binding.length > 0);
  const deduced: Deduced = new Map();
  const fits = deduceAll(code, { ...pattern, bindings: explicit }, args, deduced);
  const given = head.map(
    (parameter: TemplateParameter, index) =>
      explicit[index] ?? deduced.get(parameter) ?? (parameter.isPack ? [] : undefined),
  );
  const { bindings, valueTypes, isRefused } = code.unit.ask(
    (reading) => {
      const { scope, bindings } = bind(reading, head, given, outerScopeOf(pattern));
      const valueTypes = head.flatMap(({ valueType }) => (valueType ? writtenType(reading, valueType, scope) : []));
      const { constraint } = head.at(-1) ?? {};
      const isRefused = constraint !== undefined && evaluate(reading, expandPacks(constraint, scope), scope) === 0n;
      return { bindings, valueTypes, isRefused };
    },
    () => ({ bindings: head.map(placeholderFor), valueTypes: [], isRefused: false }),
  );
  const instance = { ...pattern, bindings };
  const { returns, parameters } = shapeOf(code, instance);
  const isComplete = head.every(({ fallback }, index) => given[index] !== undefined || fallback);
  const suitsKinds =
    explicit.length <= head.length &&
    explicit.every((binding, index) => typeof binding !== "bigint" || head[index]?.valueType);
  const parts = [...bindings.flat(), ...valueTypes, returns, ...parameters.map(({ type }) => type)].flatMap(partsOf);
  const isWellFormed = !isRefused && !parts.includes(substitutionFailure);
  return {
    instance,
    succeeds: fits && isComplete && suitsKinds && isWellFormed,
    mayFail: parts.includes(undecidedCondition),
  };
}

/** Partial ordering: whether the second template could take all that the first does, and not the other way round. */
export function isMoreSpecialised(code: UnitCode, one: Instance, other: Instance, argumentCount: number): boolean {
  const [own = [], rival = []] = [one, other].map(
    (instance) => shapeOf(code, { ...instance, bindings: undefined }).parameters,
  );
  const [a = [], b = []] = [own, rival].map((parameters) =>
    parameters.slice(0, argumentCount).map(({ type }) => declared(type).type ?? type),
  );
  const [covers, isCovered] = code.unit.ask(
    (reading) => [isAtLeastAsSpecialised(b, a, reading), isAtLeastAsSpecialised(a, b, reading)],
    () => [true, true],
  );
  const hasPack = (parameters: typeof own): boolean => parameters.some(({ isPack }) => isPack);
  return isCovered === covers ? !hasPack(own) && hasPack(rival) : isCovered === true;
}
