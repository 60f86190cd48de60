// Types as the IR has them: every name is looked up as far as the unit can, also behind pointers and among template
// arguments. A name that nothing defines stays an incomplete type, with its qualified name and its arguments.
import { isUnknown } from "../../../base/unknown";
import { withoutAliases, type IncompleteType, type TemplateArgument, type Type } from "../../../model/types";
import type { Token } from "../preprocess/token";
import { complete, isReference, referenceBehind } from "../complete";
import { Cursor } from "../cursor";
import { readDeclarator } from "../declarators";
import { lookUp, nameText, usedNamespaces, type Name } from "../names";
import type { Reading } from "../reading";
import { isTypeOfExpression, readSpecifiers } from "../specifiers";
import { isPlaceholder } from "../template-parameters";
import { isInstanceReference, isTemplate, readTemplateArguments } from "../templates";
import type { Scope, Unit } from "../unit";
import { libraryNamespaceOf } from "./library-names";

/** The full spelling of a name from a header that is not read, through aliases of namespaces and `using`. */
export function unreadPath(reading: Reading, name: Name, scope: Scope): string {
  const texts = name.parts.map(({ text }) => text);
  for (let count = texts.length; count > 0; count--) {
    const parts = name.parts.slice(0, count).map((part, index) => (index < count - 1 ? part : { text: part.text }));
    const entity = lookUp(reading, { ...name, parts }, scope);
    const rest = texts.slice(count);
    if (entity?.kind === "namespace") return entity.path + rest.join("::");
    if (entity && isTemplate(entity) && entity.form === "library") return [entity.name, ...rest].join("::");
    const type = entity?.kind === "type" && rest.length > 0 ? withoutAliases(entity.type) : undefined;
    if (type?.kind === "library") return [type.name, ...rest].join("::");
  }
  if (name.isGlobal) return nameText(name);
  const used: string[] = [];
  for (let outer: Scope | undefined = scope; outer; outer = outer.parent) {
    used.push(...usedNamespaces(reading, outer));
  }
  return (libraryNamespaceOf(texts[0] ?? "", used) ?? "") + nameText(name);
}

export function settledArguments(reading: Reading, args: readonly TemplateArgument[]): readonly TemplateArgument[] {
  const result = args.map((argument) => (typeof argument === "bigint" ? argument : settled(reading, argument)));
  return result.every((argument, index) => argument === args[index]) ? args : result;
}

function unread(reading: Reading, type: IncompleteType): IncompleteType {
  if (type.args) {
    const args = settledArguments(reading, type.args);
    return args === type.args ? type : { ...type, args };
  }
  if (!isReference(type)) return type;
  const { written, scope } = type;
  const name = reading.isCpp ? unreadPath(reading, written, scope) : type.name;
  const tokens = written.parts.at(-1)?.args;
  if (!tokens) return name === type.name ? type : { ...type, name };
  return { ...type, name, args: settledArguments(reading, readTemplateArguments(reading, tokens, scope)) };
}

/** The same object if there is nothing to look up. */
export function settled(reading: Reading, type: Type): Type {
  switch (type.kind) {
    case "pointer": {
      const to = settled(reading, type.to);
      // A template's argument may bring a reference of its own.
      const inner = withoutAliases(to);
      if (inner.kind === "pointer" && inner.isReference) return { ...type, to: inner.to };
      return to === type.to ? type : { ...type, to };
    }
    case "array": {
      const element = settled(reading, type.element);
      return element === type.element ? type : { ...type, element };
    }
    case "alias": {
      const target = settled(reading, type.target);
      return target === type.target ? type : { ...type, target };
    }
    case "library": {
      const args = settledArguments(reading, type.args);
      return args === type.args ? type : { ...type, args };
    }
    case "unknown": {
      const reference = referenceBehind(type);
      return reference ? settled(reading, reference) : type;
    }
    case "incomplete": {
      const completed = complete(reading, type);
      const bare = withoutAliases(completed);
      const behind = isUnknown(bare) ? referenceBehind(bare) : undefined;
      if (behind === type || (behind && isInstanceReference(behind) && completed === bare))
        return unread(reading, behind);
      return reading.nested(undefined, () => settled(reading, completed));
    }
    default:
      return type;
  }
}

/** Whether it has no name that a unit could look up. */
export function isSettled(written: Type): boolean {
  const type = withoutAliases(written);
  if (type.kind === "pointer") return isSettled(type.to) && declared(type.to).isReference === false;
  if (type.kind === "array") return isSettled(type.element);
  if (type.kind === "library")
    return type.args.every((argument) => typeof argument === "bigint" || isSettled(argument));
  return type.kind === "unknown" ? !referenceBehind(type) : type.kind !== "incomplete";
}

export function settle(unit: Unit, type: Type): Type {
  if (isSettled(type)) return type;
  return unit.ask(
    (reading) => settled(reading, type),
    (problem) => problem,
  );
}

/** For tokens that can only be a type, whether or not its name is known. */
export function writtenType(reading: Reading, tokens: readonly Token[], scope: Scope): Type {
  const cursor = new Cursor(tokens);
  const specifiers = readSpecifiers(reading, cursor, scope);
  const { type } = readDeclarator(reading, cursor, specifiers, scope);
  return tokens.find(({ doubt }) => doubt)?.doubt ?? specifiers.problem ?? settled(reading, type);
}

export interface Declared {
  /** Absent for `auto`. */
  readonly type?: Type;
  readonly isReference: boolean;
}

function innermost(type: Type): Type {
  const bare = withoutAliases(type);
  return bare.kind === "pointer" ? innermost(bare.to) : bare;
}

/** Splits a settled type from its reference. */
export function declared(type: Type): Declared {
  const bare = withoutAliases(type);
  const isReference = bare.kind === "pointer" && bare.isReference === true;
  const core = innermost(type);
  const isInferred = core.kind === "opaque" && core.name === "auto";
  return { type: isInferred ? undefined : isReference ? bare.to : type, isReference };
}

/** For a parameter or a result, whose value gives it the type that a template's parameter or `decltype` leaves open. */
export function declaredOrInferred(type: Type): Declared {
  const result = declared(type);
  const core = innermost(type);
  return isPlaceholder(core) || isTypeOfExpression(core) ? { isReference: result.isReference } : result;
}

/** Whether braces after it hold a constructor's arguments, as against its members. */
export function hasConstructors(type: Type | undefined): boolean {
  const bare = type && withoutAliases(type);
  if (bare?.kind === "library") return bare.role !== "numbers" && !bare.name.startsWith("cl_");
  return bare?.kind === "record" ? bare.hasConstructor === true : bare?.kind === "incomplete";
}
