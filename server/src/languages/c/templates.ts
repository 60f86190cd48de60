// Class, alias and variable templates. An instance is made by reading the template's tokens again with its parameters
// bound. Where it cannot be told which partial specialisation applies, the instance is unknown.
import { limitReason } from "../../base/budget";
import { remember } from "../../base/collections";
import { describeType } from "../../model/describe";
import { declarationLimits } from "../../base/limits/declarations";
import { placeKey } from "../../base/source";
import { isUnknown, unknown, type Unknown } from "../../base/unknown";
import {
  innermostElement,
  withoutAliases,
  type IncompleteType,
  type RecordType,
  type TemplateArgument,
  type Type,
} from "../../model/types";
import { placeOf, spell, type Token } from "./preprocess/token";
import { splitAtCommas } from "./brackets";
import { referenceTo } from "./complete";
import { evaluate } from "./constants";
import { Cursor, placeOfRange } from "./cursor";
import { readTypeId } from "./declarators";
import { fundamental } from "./deduction";
import { findBuiltin, lookUp, nameText, readName } from "./names";
import { expandPacks } from "./packs";
import { Collected, type Reading } from "./reading";
import { readInstance, type Instance } from "./records";
import { chooseSpecialisation, undecidedByQualifier } from "./specialisations";
import { enclosingRecord, memberScopes } from "./symbols";
import {
  asBindings,
  bind,
  isPlaceholder,
  type Binding,
  type Bound,
  type TemplateParameter,
} from "./template-parameters";
import type { ClassTemplate, Entity, Scope } from "./unit";

export interface Template extends ClassTemplate {
  readonly scope: Scope;
  readonly parameters: readonly TemplateParameter[];
  /** From the class keyword, or after the `=`. */
  readonly tokens: readonly Token[];
  readonly form: "class" | "alias" | "variable" | "library";
}

export interface TemplateInstance {
  readonly template: Template;
  readonly args: readonly TemplateArgument[];
  /** Of the parameters of the template, or of the specialisation that was chosen. */
  readonly bindings: readonly Binding[];
}

const instances: WeakMap<RecordType, TemplateInstance> = new WeakMap();
const instanceKeys: WeakMap<Type, string> = new WeakMap();

export function instanceOf(record: RecordType): TemplateInstance | undefined {
  return instances.get(record);
}

interface InstanceReference extends IncompleteType {
  readonly template: Template;
  readonly args: readonly TemplateArgument[];
}

export function isTemplate(entity: Entity): entity is Template {
  return entity.kind === "template";
}

export function isInstanceReference(type: Type): type is InstanceReference {
  return "template" in type;
}

/** What `using std::vector;` declares: a name that stands for a library's template. */
export function libraryTemplate(name: string, scope: Scope): Entity {
  const template: Template = { kind: "template", name, scope, parameters: [], tokens: [], form: "library" };
  return template;
}

const argumentSizes: WeakMap<Type, number> = new WeakMap();

/** Each alias may double it, and keys and names spell it out. */
function sizeOf(argument: TemplateArgument): number {
  if (typeof argument === "bigint") return 1;
  let type = innermostElement(argument);
  while (type.kind === "pointer") type = innermostElement(type.to);
  const args = type.kind === "incomplete" || type.kind === "library" ? type.args : undefined;
  return args ? remember(argumentSizes, type, () => args.reduce((sum: number, one) => sum + sizeOf(one), 1)) : 1;
}

export function readTemplateArguments(reading: Reading, tokens: readonly Token[], scope: Scope): TemplateArgument[] {
  return splitAtCommas(expandPacks(tokens, scope), true).map((written) => {
    // A pack that is not bound stands for itself.
    const argument = written.at(-1)?.text === "..." ? written.slice(0, -1) : written;
    const type = readTypeId(reading, argument, scope);
    if (type && sizeOf(type) > declarationLimits.templateArgumentSize.most) {
      return unknown(limitReason(declarationLimits.templateArgumentSize), placeOfRange(argument));
    }
    if (type) return type;
    const cursor = new Cursor(argument);
    const name = readName(cursor, true);
    return name && cursor.atEnd && !/^(?:true|false)$/.test(nameText(name)) && !lookUp(reading, name, scope)
      ? referenceTo(name, scope, false)
      : evaluate(reading, argument, scope);
  });
}

export function applyTemplate(
  reading: Reading,
  template: Template,
  args: readonly TemplateArgument[] | undefined,
  written: readonly Token[] = [],
): Entity | undefined {
  if (!args) return undefined;
  if (template.form === "library") return findBuiltin(reading, template.name, args);
  if (template.form === "variable") {
    const read = (): bigint | Unknown => {
      const { scope } = bindWritten(reading, template, args);
      return evaluate(reading, expandPacks(template.tokens, scope), scope);
    };
    const value = obstacleTo(reading, template, args) ?? reading.nested(placeOfRange(template.tokens), read);
    return { kind: "enumerator", name: template.name, value };
  }
  if (template.form === "alias") {
    // With arguments that are not bound it is still a pattern, as `Vec<T>` is for `std::vector<T>`.
    const problem = obstacleTo(
      reading,
      template,
      args.filter((argument) => !isPlaceholder(argument)),
    );
    if (problem) return { kind: "type", type: problem };
    const type = readTypeId(reading, template.tokens, bindWritten(reading, template, args).scope);
    return type && { kind: "type", type };
  }
  const undecided = undecidedByQualifier(reading, template, args, written);
  if (undecided) return { kind: "type", type: undecided };
  const name = `${template.name}<${spell(written)}>`;
  const type: InstanceReference = {
    kind: "incomplete",
    name,
    within: template.scope.path,
    isTag: false,
    args,
    template,
  };
  return { kind: "type", type };
}

export function bindWritten(reading: Reading, template: Template, args: readonly TemplateArgument[]): Bound {
  return bind(reading, template.parameters, asBindings(template.parameters, args), template.scope);
}

/** Files an instance or an explicit specialisation under its arguments. */
export function declareInstance(reading: Reading, type: RecordType, instance: TemplateInstance): void {
  const key = instanceKey(reading, instance.template, instance.args);
  instances.set(type, instance);
  instanceKeys.set(type, key);
  reading.symbols.set(key, { kind: "type", type });
}

/** The same for every spelling of a type, so that `Box<int64_t>` finds the specialisation `Box<long>`. */
function argumentKey(reading: Reading, argument: TemplateArgument): string {
  if (typeof argument === "bigint") return String(argument);
  const type = withoutAliases(argument);
  if (type.kind === "record" || type.kind === "enum") {
    const members = memberScopes.get(type);
    // A later typedef may rename a struct, but its scope keeps the tag.
    const name = members?.record && members.path !== members.parent?.path ? members.path : type.name;
    return instanceKeys.get(type) ?? `${pathKey(reading, members?.parent)}${name}@${placeKey(type.place)}`;
  }
  if (isInstanceReference(type)) {
    const { template, args } = type;
    const read = (): string => instanceKey(reading, template, bindWritten(reading, template, args).bindings.flat());
    return remember((reading.keys ??= new Map<Type, string>()), type, () => reading.nested(template.tokens[0], read));
  }
  if (type.kind === "pointer") return argumentKey(reading, type.to) + (type.isReference ? "&" : `${type.space ?? ""}*`);
  if (type.kind === "array")
    return `${argumentKey(reading, type.element)}[${isUnknown(type.length) ? "?" : type.length}]`;
  if (type.kind === "incomplete" || type.kind === "library") {
    const switches = type.kind === "library" ? type.switches?.join() : "";
    return `${type.name.replace(/^(cl_\D+)3$/, "$14")}<${listKey(reading, type.args ?? [])}>${switches}`;
  }
  return type.kind === "scalar" ? fundamental(type.name, reading) : type.kind === "unknown" ? "?" : describeType(type);
}

function listKey(reading: Reading, args: readonly TemplateArgument[]): string {
  return args.map((argument) => argumentKey(reading, argument).slice(0, 1000)).join();
}

/** A class's path spells its arguments as they were written, and one typedef name may stand for several types. */
function pathKey(reading: Reading, scope: Scope | undefined): string {
  const owner = enclosingRecord(scope);
  return owner ? `${argumentKey(reading, owner)}::` : (scope?.path ?? "");
}

function instanceKey(reading: Reading, { scope, name }: Template, args: readonly TemplateArgument[]): string {
  return `${pathKey(reading, scope)}${name}<${listKey(reading, args)}>`;
}

function unknownIn(argument: TemplateArgument): Unknown | undefined {
  if (typeof argument === "bigint") return undefined;
  const type = innermostElement(argument);
  if (type.kind === "pointer") return unknownIn(type.to);
  return type.kind === "unknown"
    ? type
    : type.kind === "incomplete"
      ? type.args?.map(unknownIn).find(Boolean)
      : undefined;
}

/** Metaprograms make instances without end, so none is made that could not have a layout anyway. */
function obstacleTo(
  reading: Reading,
  { name, tokens: [first] }: Template,
  args: readonly TemplateArgument[],
): Unknown | undefined {
  const problem = args.map(unknownIn).find(Boolean);
  if (problem) return problem;
  const isTooMany =
    ++reading.instances > declarationLimits.templateInstances.most ||
    reading.instanceTokens > declarationLimits.templateTokens.most ||
    reading.openRecords.size > declarationLimits.templateNesting.most;
  return isTooMany
    ? unknown(`\`${name}\` needs more template instances than the limit allows`, first && placeOf(first))
    : undefined;
}

export function instantiate(reading: Reading, { template, args: given }: InstanceReference): Type {
  const [first] = template.tokens;
  const place = first && placeOf(first);
  const problem = obstacleTo(reading, template, given);
  if (problem) return problem;
  const primary = bindWritten(reading, template, given);
  const args = primary.bindings.flat();
  const known = reading.symbols.get(instanceKey(reading, template, args));
  if (known?.kind === "type") return known.type;
  const chosen = chooseSpecialisation(reading, template, args) ?? { tokens: template.tokens, ...primary };
  if (isUnknown(chosen)) return chosen;
  const { tokens, scope, bindings } = chosen;
  if (!tokens.some(({ text }) => text === "{")) return reading.notDefined("type", template.name, place);
  reading.instanceTokens += tokens.length;
  const spelled = args.map((argument, index) => {
    if (typeof argument !== "bigint") return describeType(argument);
    return String(template.parameters[index]?.valueType?.[0]?.text === "bool" ? argument !== 0n : argument);
  });
  const name = `${template.name}<${spelled.join(", ").slice(0, 200)}>`;
  const declare: Instance["declare"] = (type) => declareInstance(reading, type, { template, args, bindings });
  // Its functions were listed with the template.
  const found = new Collected(false);
  const type = readApart(reading, tokens, scope, { name, declare }, found);
  // An instance with unknown arguments is nobody's twin.
  if (!args.some(isUnknown)) reading.found.records.push(...found.records);
  return type;
}

export function readApart(
  reading: Reading,
  tokens: readonly Token[],
  scope: Scope,
  instance: Instance,
  found: Collected,
): Type {
  const outer = reading.found;
  reading.found = found;
  try {
    const type = readInstance(reading, tokens, scope, instance);
    if (type.kind === "record") reading.ownRecords.delete(type);
    return type;
  } finally {
    reading.found = outer;
  }
}
