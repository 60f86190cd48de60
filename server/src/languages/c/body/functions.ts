// The typed trees of a unit's functions and initialisers, made on demand.
import { remember } from "../../../base/collections";
import type { Expression, FunctionSyntax, Statement } from "../../../model/syntax";
import { withoutAliases } from "../../../model/types";
import { closingBracket } from "../brackets";
import type { Token } from "../preprocess/token";
import type { FunctionDeclaration, Signature, Unit, VariableDeclaration } from "../unit";
import { readExpression, readInitializer } from "./expressions";
import { memberOf } from "./members";
import type { Outline } from "./outline";
import { doubtfulVariables, BodyReading } from "./body-reading";
import { readStatements } from "./statements";

/** What a name means depends on the unit, so a tree is kept no longer than its unit. */
const functions: WeakMap<Unit, Map<FunctionDeclaration, FunctionSyntax>> = new WeakMap();
const initializers: WeakMap<Unit, Map<VariableDeclaration, Expression | undefined>> = new WeakMap();

function kept<Key, Value>(store: WeakMap<Unit, Map<Key, Value>>, unit: Unit, key: Key, read: () => Value): Value {
  return remember(
    remember(store, unit, () => new Map<Key, Value>()),
    key,
    read,
  );
}

function memberInitializer(reading: BodyReading, node: Outline, { owner }: Signature): Expression {
  const name = reading.textOf(node.first);
  const { field } = memberOf(owner, name);
  const args = node.children.at(-1);
  const member = { ...node, last: node.first, children: [] };
  if (!field || !args || args.first !== node.first + 1) return readExpression(reading, node);
  const type = reading.valueType(field.type);
  const target: Expression = { kind: "name", ...reading.at(member), type, name, field };
  const value = readInitializer(reading, args, type, field.spelling);
  return { kind: "assign", ...reading.at(node), type, operator: "=", target, value };
}

function memberInitializers(unit: Unit, declaration: FunctionDeclaration, signature: Signature): Statement[] {
  const reading = new BodyReading(unit, unit.expand(signature.memberInitializers), signature.scope, declaration.place);
  return reading.parse("list").map((node) => ({
    kind: "expression",
    ...reading.at(node),
    expression: memberInitializer(reading, node, signature),
  }));
}

/** `syntaxOf`, without looking for or keeping a tree. */
export function readFunction(unit: Unit, declaration: FunctionDeclaration): FunctionSyntax {
  const signature = unit.signatureOf(declaration);
  const { name, isKernel, place, body } = declaration;
  const { parameters } = signature;
  if (signature.doubt) for (const parameter of parameters) doubtfulVariables.add(parameter);
  const reading = new BodyReading(unit, body ? unit.tokensOf(body) : [], unit.blockScope(signature.scope), place);
  reading.returns = reading.valueType(signature.returns);
  const nodes = reading
    .parse("statements")
    .flatMap((node) => (node.type === "compound_statement" ? node.children : node));
  const statements = [
    ...memberInitializers(unit, declaration, signature),
    ...nodes.flatMap((node) => readStatements(reading, node)),
  ];
  const { owner } = signature;
  return {
    name,
    owner: owner && owner.within + owner.name,
    isKernel,
    returns: reading.returns,
    parameters,
    body: { kind: "block", place: body?.place ?? place, statements },
    place,
  };
}

export function syntaxOf(unit: Unit, declaration: FunctionDeclaration): FunctionSyntax {
  return kept(functions, unit, declaration, () => readFunction(unit, declaration));
}

/** `T v(a, b)` and `T v = (a, b)` have the same tokens after the name and the `=`. */
export function isDirect(unit: Unit, tokens: readonly Token[], { place, type }: VariableDeclaration): boolean {
  const [open] = tokens;
  if (
    unit.language === "c" ||
    unit.language === "opencl" ||
    open?.text !== "(" ||
    closingBracket(tokens, 0) !== tokens.length - 1
  )
    return false;
  if (open.fromMacro) return withoutAliases(type).kind === "library";
  return !place.source.text.slice(place.end, open.start).includes("=");
}

/** `initializerOf`, likewise. */
export function readGlobal(unit: Unit, variable: VariableDeclaration): Expression | undefined {
  const reading = new BodyReading(unit, unit.expand(variable.initializer ?? []), variable.scope, variable.place);
  const [value] = reading.parse(isDirect(unit, reading.tokens, variable) ? "arguments" : "expression");
  return value && readInitializer(reading, value, reading.valueType(variable.type), variable.spelling);
}

export function initializerOf(unit: Unit, variable: VariableDeclaration): Expression | undefined {
  return kept(initializers, unit, variable, () => readGlobal(unit, variable));
}
