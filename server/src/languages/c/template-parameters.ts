// A template's parameters, and the scope in which they stand for its arguments. One that is not bound stands for a
// placeholder: an unknown that remembers the parameter, so that a type written with it is a pattern to deduce from.
import { isUnknown, type Unknown } from "../../base/unknown";
import { scalar, type TemplateArgument, type Type } from "../../model/types";
import { placeOf, type Token } from "./preprocess/token";
import { nextAtTop } from "./brackets";
import { namesConcept } from "./concepts";
import { readTypeId } from "./declarators";
import { itemName } from "./packs";
import type { Reading } from "./reading";
import { innerScope } from "./symbols";
import { readTemplateArguments } from "./templates";
import type { Entity, Scope } from "./unit";

export interface TemplateParameter {
  readonly name: Token | undefined;
  /** The tokens of a value's type. Undefined if the parameter is a type. */
  readonly valueType: readonly Token[] | undefined;
  readonly isPack: boolean;
  readonly fallback: readonly Token[] | undefined;
  /** On the last parameter: the condition of the `requires` clause after it. */
  readonly constraint?: readonly Token[];
}

/** What one parameter stands for. A pack has a list. */
export type Binding = TemplateArgument | readonly TemplateArgument[];

export interface Placeholder extends Unknown {
  readonly parameter: TemplateParameter;
}

export interface Bound {
  readonly scope: Scope;
  /** For each parameter, defaults included. */
  readonly bindings: readonly Binding[];
}

const templateScopes: WeakSet<Scope> = new WeakSet();
const dependentScopes: WeakSet<Scope> = new WeakSet();

export function isPlaceholder(argument: Binding): argument is Placeholder {
  return typeof argument === "object" && "parameter" in argument;
}

export function isList(binding: Binding | undefined): binding is readonly TemplateArgument[] {
  return Array.isArray(binding);
}

export function isTemplateParameter(name: string, scope: Scope | undefined): boolean {
  if (!scope?.names) return false;
  return scope.names.has(name) ? templateScopes.has(scope) : isTemplateParameter(name, scope.parent);
}

/** Whether it lies in a template of which some parameter is not bound. */
export function isDependent(scope: Scope | undefined): boolean {
  return scope !== undefined && (dependentScopes.has(scope) || isDependent(scope.parent));
}

/** The same parameters, inside the class or namespace of an out-of-line definition. */
export function withParent(scope: Scope, parent: Scope): Scope {
  const moved = { parent, path: parent.path, names: scope.names };
  if (dependentScopes.has(scope)) dependentScopes.add(moved);
  return moved;
}

export function readTemplateParameter(reading: Reading, tokens: readonly Token[], scope: Scope): TemplateParameter {
  const equals = nextAtTop(tokens, 0, "=", true);
  const written = tokens.slice(0, equals);
  const head = written.filter(({ text }, index) => text !== "..." || index < written.length - 2);
  const last = head.at(-1);
  const name = head.length > 1 && last?.kind === "word" && head.at(-2)?.text !== "::" ? last : undefined;
  const isType =
    head[0]?.text === "template" ||
    (/^(?:typename|class)$/.test(head[0]?.text ?? "") && head.length < 3) ||
    namesConcept(reading, head, scope);
  return {
    name,
    valueType: isType ? undefined : head.slice(0, name ? -1 : undefined),
    isPack: head.length < written.length,
    fallback: equals < tokens.length ? tokens.slice(equals + 1) : undefined,
  };
}

export function placeholderFor(parameter: TemplateParameter): Placeholder {
  const { name } = parameter;
  const reason = `\`${name?.text ?? ""}\` is a template parameter`;
  return { kind: "unknown", reason, place: name && placeOf(name), parameter };
}

/** Written arguments, by their parameters: a pack takes all that are left. */
export function asBindings(parameters: readonly TemplateParameter[], args: readonly TemplateArgument[]): Binding[] {
  const pack = parameters.findIndex(({ isPack }) => isPack);
  return pack < 0 || args.length < pack ? [...args] : [...args.slice(0, pack), args.slice(pack)];
}

/** Compilers drop a typedef's alignment from a template's argument. */
function withoutAlignment(type: Type): Type {
  let result = type;
  for (let inner = type; inner.kind === "alias"; inner = inner.target) if (inner.aligned) result = inner.target;
  return result;
}

function entityFor(reading: Reading, parameter: TemplateParameter, argument: TemplateArgument, scope: Scope): Entity {
  if (!parameter.valueType) {
    return {
      kind: "type",
      type: typeof argument === "bigint" ? placeholderFor(parameter) : withoutAlignment(argument),
    };
  }
  const value = typeof argument === "bigint" || isUnknown(argument) ? argument : placeholderFor(parameter);
  const type = typeof value === "bigint" ? readTypeId(reading, parameter.valueType, scope) : undefined;
  return { kind: "enumerator", name: parameter.name?.text ?? "", value, type: type ?? scalar("int") };
}

/** A parameter that is given nothing takes its default, or else stays unbound. */
export function bind(
  reading: Reading,
  parameters: readonly TemplateParameter[],
  given: readonly (Binding | undefined)[],
  parent: Scope,
): Bound {
  const scope = innerScope(parent);
  templateScopes.add(scope);
  const bindings = parameters.map((parameter, index) => {
    const { name, fallback } = parameter;
    const binding =
      given[index] ?? (fallback && readTemplateArguments(reading, fallback, scope)[0]) ?? placeholderFor(parameter);
    if (!name) return binding;
    if ([binding].flat().some(isPlaceholder)) dependentScopes.add(scope);
    if (isList(binding)) {
      scope.names.set(name.text, { kind: "pack", length: binding.length });
      binding.forEach((item, at) =>
        scope.names.set(itemName(name.text, at), entityFor(reading, parameter, item, scope)),
      );
    } else scope.names.set(name.text, entityFor(reading, parameter, binding, scope));
    return binding;
  });
  return { scope, bindings };
}

export function unboundScope(reading: Reading, parameters: readonly TemplateParameter[], parent: Scope): Scope {
  return bind(reading, parameters, parameters.map(placeholderFor), parent).scope;
}
