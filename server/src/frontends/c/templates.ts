// Class and alias templates. An instance is made by reading the template's tokens again with its parameters bound.
// Partial specialisations and parameter packs are not modelled: what depends on them is unknown.
import { describeType } from "../../model/describe";
import { limits } from "../../model/limits";
import { placeKey } from "../../model/source";
import {
  innermostElement,
  isUnknown,
  scalar,
  unknown,
  withoutAliases,
  type IncompleteType,
  type TemplateArgument,
  type Type,
  type Unknown,
} from "../../model/types";
import { setState, stateOf } from "../../preprocess/macro-table";
import { placeOf, spell, type Token } from "../../preprocess/token";
import { skipAttributes } from "./attributes";
import { closingAngle, insideAngles, nextAtTop, splitAtCommas } from "./brackets";
import { referenceTo } from "./complete";
import { evaluate } from "./constants";
import { Cursor } from "./cursor";
import { readTypeId } from "./declarators";
import { declareFunction, findFunction } from "./functions";
import { findBuiltin, lookUp, readName, type Name } from "./names";
import { Collected, type Reading } from "./reading";
import { readRecord, type Instance } from "./records";
import { innerScope, memberScopes } from "./symbols";
import type { ClassTemplate, Entity, Scope } from "./unit";

interface Parameter {
  readonly name: Token | undefined;
  readonly isType: boolean;
  readonly isPack: boolean;
  readonly fallback: readonly Token[] | undefined;
}

interface Template extends ClassTemplate {
  readonly scope: Scope;
  readonly parameters: readonly Parameter[];
  /** From the class keyword, or after an alias's `=`. */
  readonly tokens: readonly Token[];
  readonly form: "class" | "alias" | "library";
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

export function readTemplateArguments(reading: Reading, tokens: readonly Token[], scope: Scope): TemplateArgument[] {
  return splitAtCommas(tokens, true).map((argument) => {
    const type = readTypeId(reading, argument, scope);
    if (type) return type;
    const cursor = new Cursor(argument);
    const name = readName(cursor, true);
    return name && cursor.atEnd && !lookUp(reading, name, scope)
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
  if (template.form === "alias") {
    const problem = obstacleTo(reading, template, args);
    if (problem) return { kind: "type", type: problem };
    const type = readTypeId(reading, template.tokens, bind(reading, template, args).scope);
    return type && { kind: "type", type };
  }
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

function bind(
  reading: Reading,
  template: Pick<Template, "scope" | "parameters">,
  given: readonly TemplateArgument[],
): { scope: Scope; args: TemplateArgument[] } {
  const scope = innerScope(template.scope);
  const args = template.parameters.map(({ name, isType, isPack, fallback }, index) => {
    const place = name && placeOf(name);
    const unbound = unknown(`\`${name?.text ?? ""}\` is a template parameter`, place);
    const argument = isPack
      ? unbound
      : (given[index] ?? (fallback && readTemplateArguments(reading, fallback, scope)[0]) ?? unbound);
    if (name && place) {
      const value = typeof argument === "bigint" || isUnknown(argument) ? argument : unbound;
      const constant = {
        name: name.text,
        type: scalar("int64"),
        spelling: "",
        isConst: true,
        isStatic: true,
        place,
        typePlace: place,
      };
      // Compilers drop a typedef's alignment from a template's argument.
      const type = typeof argument === "bigint" ? unbound : withoutAliases(argument);
      scope.names.set(name.text, isType ? { kind: "type", type } : { kind: "variable", ...constant, scope, value });
    }
    return argument;
  });
  return { scope, args };
}

function argumentKey(argument: TemplateArgument): string {
  if (typeof argument === "bigint") return String(argument);
  const type = withoutAliases(argument);
  if (type.kind === "record" || type.kind === "enum") return `${type.name}@${placeKey(type.place)}`;
  if (type.kind === "array") return `${argumentKey(type.element)}[${isUnknown(type.length) ? "?" : type.length}]`;
  if (type.kind === "incomplete" || type.kind === "library") {
    return `${type.name}<${type.args?.map(argumentKey).join()}>${type.kind === "library" ? type.switches?.join() : ""}`.slice(
      0,
      1000,
    );
  }
  return type.kind === "scalar" ? type.name : type.kind === "unknown" ? "?" : describeType(type);
}

function instanceKey({ scope, name }: Template, args: readonly TemplateArgument[]): string {
  return `${scope.path}${name}<${args.map(argumentKey).join()}>`;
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
    ++reading.instances > limits.templateInstances || reading.openRecords.size > limits.declarationNesting / 5;
  return isTooMany
    ? unknown(`\`${name}\` needs more template instances than the limit allows`, first && placeOf(first))
    : undefined;
}

export function instantiate(reading: Reading, { template, args: given }: InstanceReference): Type {
  const [first] = template.tokens;
  const place = first && placeOf(first);
  if (stateOf(reading.macros, `<specialised ${template.scope.path}${template.name}>`) !== undefined) {
    return unknown(`\`${template.name}\` is partially specialised, which is not modelled`, place);
  }
  const problem = obstacleTo(reading, template, given);
  if (problem) return problem;
  const { scope, args } = bind(reading, template, given);
  const key = instanceKey(template, args);
  const known = reading.symbols.get(key);
  if (known?.kind === "type") return known.type;
  if (!template.tokens.some(({ text }) => text === "{")) return reading.notDefined("type", template.name, place);
  const spelled = args.map((argument) => (typeof argument === "bigint" ? String(argument) : describeType(argument)));
  const name = `${template.name}<${spelled.join(", ").slice(0, 200)}>`;
  const declare: Instance["declare"] = (type) => reading.symbols.set(key, { kind: "type", type });
  const [type, found] = readApart(reading, template.tokens, scope, { name, declare });
  // Its functions were listed with the template, and an instance with unknown arguments is nobody's twin.
  if (!args.some(isUnknown)) reading.found.records.push(...found.records);
  return type;
}

function readApart(reading: Reading, tokens: readonly Token[], scope: Scope, instance: Instance): [Type, Collected] {
  const outer = reading.found;
  const found = (reading.found = new Collected());
  try {
    const type = readRecord(reading, new Cursor(tokens), scope, { defined: undefined, attributes: {} }, instance);
    if (type.kind === "record") reading.ownRecords.delete(type);
    return [type, found];
  } finally {
    reading.found = outer;
  }
}

function readParameter(tokens: readonly Token[]): Parameter {
  const equals = nextAtTop(tokens, 0, "=", true);
  const head = tokens.slice(0, equals);
  const last = head.at(-1);
  return {
    name: head.length > 1 && last?.kind === "word" ? last : undefined,
    isType: /^(?:typename|class|template)$/.test(head[0]?.text ?? "") && !head.some(({ text }) => text === "::"),
    isPack: head.some(({ text }) => text === "..."),
    fallback: equals < tokens.length ? tokens.slice(equals + 1) : undefined,
  };
}

/** A declaration that starts with `template`. */
export function readTemplate(reading: Reading, all: readonly Token[], scope: Scope): void {
  const parameters: Parameter[] = [];
  let start = 0;
  while (all[start]?.text === "template") {
    const close = all[start + 1]?.text === "<" ? closingAngle(all, start + 1) : -1;
    if (close < 0) return;
    const inside = insideAngles(all, start + 1, close);
    parameters.push(...splitAtCommas(inside, true).map(readParameter));
    start = close + 1;
  }
  const tokens = all.slice(start);
  const unbound = (): Scope =>
    bind(reading, { scope, parameters: parameters.map((one) => ({ ...one, fallback: undefined })) }, []).scope;
  const shape = findFunction(tokens, reading);
  const [keyword, second] = tokens;
  if (shape) declareFunction(reading, tokens, shape, unbound());
  else if (keyword?.text === "using" && second) {
    const template: Template = {
      kind: "template",
      name: second.text,
      scope,
      parameters,
      tokens: tokens.slice(3, -1),
      form: "alias",
    };
    reading.symbols.declare(scope, second.text, template);
  } else if (/^(?:struct|class|union)$/.test(keyword?.text ?? ""))
    readClassTemplate(reading, tokens, parameters, scope, unbound());
}

function className(tokens: readonly Token[]): Name | undefined {
  const cursor = new Cursor(tokens);
  cursor.index++;
  let name: Name | undefined;
  for (skipAttributes(cursor); cursor.token.kind === "word" && !cursor.is("final"); skipAttributes(cursor))
    name = readName(cursor, true);
  return name;
}

function readClassTemplate(
  reading: Reading,
  tokens: readonly Token[],
  own: Parameter[],
  scope: Scope,
  unbound: Scope,
): void {
  const name = className(tokens);
  const last = name?.parts.at(-1);
  if (!name || !last || name.parts.length > 1) return;
  const declared = last.args ? lookUp(reading, { ...name, parts: [{ text: last.text }] }, scope) : undefined;
  const hasBody = tokens.some(({ text }) => text === "{");
  if (last.args) {
    if (!declared || !isTemplate(declared) || !hasBody) return;
    if (own.length > 0) {
      setState(reading.macros, `<specialised ${declared.scope.path}${declared.name}>`, "");
      return;
    }
    const key = instanceKey(declared, bind(reading, declared, readTemplateArguments(reading, last.args, scope)).args);
    const declare: Instance["declare"] = (type) => reading.symbols.set(key, { kind: "type", type });
    readRecord(
      reading,
      new Cursor(tokens),
      scope,
      { defined: undefined, attributes: {} },
      { name: `${last.text}<${spell(last.args)}>`, declare },
    );
    return;
  }
  if (!hasBody && !own.some(({ fallback }) => fallback)) return;
  const earlier = reading.symbols.declaredIn(scope, last.text);
  const defaults = earlier && isTemplate(earlier) ? earlier.parameters : [];
  const parameters = own.map((parameter, index) => ({
    ...parameter,
    fallback: parameter.fallback ?? defaults[index]?.fallback,
  }));
  const template: Template = { kind: "template", name: last.text, scope, parameters, tokens, form: "class" };
  reading.symbols.declare(scope, last.text, template);
  if (!hasBody) return;
  // Read once with nothing bound, for the sake of its methods.
  const [pattern, found] = readApart(reading, tokens, unbound, { name: last.text, declare: () => undefined });
  const members = memberScopes.get(pattern);
  if (members) memberScopes.set(template, members);
  reading.found.functions.push(...found.functions);
  reading.found.prototypes.push(...found.prototypes);
}
