// Declarations that start with `template`: their parameters are read, and their tokens kept for the instances.
import { spell, type Token } from "./preprocess/token";
import { skipAttributes } from "./attributes";
import { closingAngle, closingBracket, insideAngles, nextAtTop, splitAtCommas } from "./brackets";
import { Cursor } from "./cursor";
import { isUndefinedName } from "./deduction";
import { declareFunction, definesFriend, findFunction, friendScope } from "./functions";
import { lookUp, readName, type Name } from "./names";
import { Collected, type Reading } from "./reading";
import { homeOf, readInstance, type Instance } from "./records";
import {
  addSpecialisation,
  hasQualifiedArgument,
  noteExplicitSpecialisation,
  noteQualifiedSpecialisation,
  type Specialisation,
} from "./specialisations";
import { memberScopes } from "./symbols";
import { readTemplateParameter, unboundScope, type TemplateParameter } from "./template-parameters";
import { bindWritten, declareInstance, isTemplate, readApart, readTemplateArguments, type Template } from "./templates";
import type { Scope } from "./unit";

export function readTemplate(reading: Reading, all: readonly Token[], scope: Scope): void {
  if (all[1]?.text !== "<") {
    reading.found.instantiations.push({ tokens: all.slice(1), scope });
    return;
  }
  const heads: TemplateParameter[][] = [];
  let start = 0;
  let constraint: Token[] | undefined;
  while (all[start]?.text === "template") {
    const close = all[start + 1]?.text === "<" ? closingAngle(all, start + 1) : -1;
    if (close < 0) return;
    const head = splitAtCommas(insideAngles(all, start + 1, close), true).map((one) =>
      readTemplateParameter(reading, one, scope),
    );
    constraint = all[close + 1]?.text === "requires" ? all.slice(close + 2, constraintEnd(all, close + 2)) : undefined;
    start = close + 1 + (constraint ? constraint.length + 1 : 0);
    const last = constraint && head.pop();
    heads.push(last ? [...head, { ...last, constraint }] : head);
  }
  const parameters = heads.flat();
  const tokens = all.slice(start);
  const shape = findFunction(tokens, reading);
  const keyword = tokens[0]?.text ?? "";
  if (keyword === "friend") {
    if (shape && definesFriend(tokens))
      declareFunction(reading, tokens, shape, unboundScope(reading, parameters, friendScope(scope)), heads);
  } else if (shape) declareFunction(reading, tokens, shape, unboundScope(reading, parameters, scope), heads);
  else if (/^(?:struct|class|union)$/.test(keyword)) readClassTemplate(reading, tokens, parameters, scope, constraint);
  else readEquation(reading, tokens, parameters, scope);
}

/** Past a `requires` clause, which is names and parenthesised expressions, joined by `&&` or `||`. */
function constraintEnd(tokens: readonly Token[], start: number): number {
  for (let at = start; ; at++) {
    if (tokens[at]?.text === "(") at = closingBracket(tokens, at);
    else if (tokens[at + 1]?.text === "<") at = Math.max(at, closingAngle(tokens, at + 1));
    if (!/^(?:&&|\|\||::)$/.test(tokens[++at]?.text ?? "")) return at;
  }
}

/** `using Name = ...` or `constexpr bool name = ...`. */
function readEquation(reading: Reading, all: readonly Token[], parameters: TemplateParameter[], scope: Scope): void {
  const equals = nextAtTop(all, 0, "=", true);
  const form = all[0]?.text === "using" ? "alias" : "variable";
  const written = all.findIndex(({ text }) => text === "<");
  const isSpecialised = form === "variable" && all[equals - 1]?.kind !== "word";
  const name = all[form === "alias" ? 1 : (isSpecialised ? written : equals) - 1];
  if (name?.kind !== "word" || all[equals]?.text !== "=" || all[equals - 2]?.text === "::") return;
  // The specialisations of a variable are not modelled, so one leaves it without a value.
  const tokens = isSpecialised ? [name] : all.slice(equals + 1, -1);
  const template: Template = { kind: "template", name: name.text, scope, parameters, tokens, form };
  reading.symbols.declare(scope, name.text, template);
}

export function className(tokens: readonly Token[]): Name | undefined {
  const cursor = new Cursor(tokens);
  cursor.index++;
  let name: Name | undefined;
  for (skipAttributes(cursor); cursor.token.kind === "word" && !cursor.is("final"); skipAttributes(cursor))
    name = readName(cursor, true);
  return name;
}

/** Reads a template once with nothing bound, for the sake of its methods. */
function readPattern(reading: Reading, tokens: readonly Token[], scope: Scope, name: string): Scope | undefined {
  const found = new Collected(reading.found.listsFunctions);
  const pattern = readApart(reading, tokens, scope, { name, declare: () => undefined }, found);
  reading.found.functions.push(...found.functions);
  reading.found.prototypes.push(...found.prototypes);
  if (pattern.kind === "record") reading.found.patterns.push(pattern);
  return memberScopes.get(pattern);
}

function readClassTemplate(
  reading: Reading,
  tokens: readonly Token[],
  own: TemplateParameter[],
  scope: Scope,
  constraint: Token[] | undefined,
): void {
  const name = className(tokens);
  const last = name?.parts.at(-1);
  if (!name || !last) return;
  if (name.parts.length > 1 && !last.args) {
    const home = homeOf(reading, name, scope);
    // A member of another class is left unread.
    if (home === scope || home.names) return;
    scope = home;
  }
  const hasBody = tokens.some(({ text }) => text === "{");
  if (last.args) {
    const template = lookUp(reading, { ...name, parts: [...name.parts.slice(0, -1), { text: last.text }] }, scope);
    if (!template || !isTemplate(template) || !hasBody) return;
    const specialisation = { parameters: own, pattern: last.args, tokens, scope, constraint };
    if (own.length > 0) readPartialSpecialisation(reading, template, specialisation);
    else readExplicitSpecialisation(reading, template, specialisation);
    return;
  }
  // Many headers declare a template ahead. Whatever looked at those would be read anew for each order of includes.
  const earlier = hasBody ? reading.symbols.declaredIn(scope, defaultsKey(last.text)) : undefined;
  const defaults = earlier && isTemplate(earlier) ? earlier.parameters : [];
  const parameters = own.map((parameter, index) => ({
    ...parameter,
    fallback: parameter.fallback ?? defaults[index]?.fallback,
  }));
  const template: Template = { kind: "template", name: last.text, scope, parameters, tokens, form: "class" };
  if (!hasBody) {
    reading.symbols.declareIfNew(scope, last.text, template);
    if (own.some(({ fallback }) => fallback)) reading.symbols.declareIfNew(scope, defaultsKey(last.text), template);
    return;
  }
  reading.symbols.declare(scope, last.text, template);
  const members = readPattern(reading, tokens, unboundScope(reading, parameters, scope), last.text);
  if (members) memberScopes.set(template, members);
}

function readPartialSpecialisation(reading: Reading, template: Template, specialisation: Specialisation): void {
  const { parameters, pattern, tokens, scope } = specialisation;
  addSpecialisation(reading, template, specialisation);
  const members = readPattern(reading, tokens, unboundScope(reading, parameters, scope), template.name);
  if (members?.record?.fields.length && hasQualifiedArgument(pattern)) noteQualifiedSpecialisation(reading, template);
}

function readExplicitSpecialisation(reading: Reading, template: Template, specialisation: Specialisation): void {
  const { pattern, tokens, scope } = specialisation;
  noteExplicitSpecialisation(reading, template);
  const args = bindWritten(reading, template, readTemplateArguments(reading, pattern, scope)).bindings.flat();
  // Types do not say `const`, so it would be filed as the instance for the plain type.
  const isQualified = hasQualifiedArgument(pattern);
  if (isQualified) noteQualifiedSpecialisation(reading, template);
  // It is matched again, as a class that is only declared may be defined by the time of an instance.
  else if (args.some(isUndefinedName)) addSpecialisation(reading, template, specialisation);
  const declare: Instance["declare"] = (type) => {
    if (!isQualified) declareInstance(reading, type, { template, args, bindings: [] });
  };
  readInstance(reading, tokens, scope, { name: `${template.name}<${spell(pattern)}>`, declare });
}

/** Under which a declaration that gives default arguments is kept for the definition. */
function defaultsKey(template: string): string {
  return `defaults of ${template}`;
}
