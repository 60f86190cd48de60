// Declarations that start with `template`: their parameters are read, and their tokens kept for the instances.
import { setState } from "./preprocess/macro-table";
import { spell, type Token } from "./preprocess/token";
import { skipAttributes } from "./attributes";
import { closingAngle, insideAngles, nextAtTop, splitAtCommas } from "./brackets";
import { Cursor } from "./cursor";
import { declareFunction, findFunction } from "./functions";
import { lookUp, readName, type Name } from "./names";
import type { Reading } from "./reading";
import { readRecord, type Instance } from "./records";
import { memberScopes } from "./symbols";
import {
  bind,
  instanceKey,
  isTemplate,
  readApart,
  readTemplateArguments,
  type Parameter,
  type Template,
} from "./templates";
import type { Scope } from "./unit";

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
