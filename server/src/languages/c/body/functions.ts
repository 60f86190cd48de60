import { remember } from "../../../base/collections";
import type { Expression, FunctionSyntax, Statement } from "../../../model/syntax";
import { withoutAliases } from "../../../model/types";
import type { FunctionDeclaration, Signature, Unit, VariableDeclaration } from "../unit";
import { readExpression, readInitializer } from "./expressions";
import { memberOf } from "./members";
import { childAt, type Outline } from "./outline";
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
  const [member, args] = node.children;
  if (!field || !member || !args || node.isBroken) return readExpression(reading, node);
  const type = reading.valueType(field.type);
  const target: Expression = { kind: "name", ...reading.at(member), type, name, field };
  const value = readInitializer(reading, args, type, field.spelling);
  return { kind: "assign", ...reading.at(node), type, operator: "=", target, value };
}

function memberInitializers(unit: Unit, declaration: FunctionDeclaration, signature: Signature): Statement[] {
  const reading = new BodyReading(unit, unit.expand(signature.memberInitializers), signature.scope, declaration.place);
  return reading.parse("x({", "});").flatMap((statement) => {
    const list = statement.children[0]?.children[1]?.children[0];
    return (list?.children ?? [statement]).map((node): Statement => ({
      kind: "expression",
      ...reading.at(node),
      expression: memberInitializer(reading, node, signature),
    }));
  });
}

/** `syntaxOf`, without looking for or keeping a tree. */
export function readFunction(unit: Unit, declaration: FunctionDeclaration): FunctionSyntax {
  const signature = unit.signatureOf(declaration);
  const { name, isKernel, place, body } = declaration;
  const { parameters } = signature;
  if (signature.doubt) for (const parameter of parameters) doubtfulVariables.add(parameter);
  const reading = new BodyReading(unit, body ? unit.tokensOf(body) : [], unit.blockScope(signature.scope), place);
  reading.returns = reading.valueType(signature.returns);
  const nodes = reading.parse().flatMap((node) => (node.type === "compound_statement" ? node.children : node));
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
function isDirect(reading: BodyReading, { place, type }: VariableDeclaration): boolean {
  const [open] = reading.tokens;
  if (!reading.scanner.isCpp || open?.text !== "(" || reading.scanner.after(0) !== reading.tokens.length) return false;
  if (open.fromMacro) return withoutAliases(type).kind === "library";
  return !place.source.text.slice(place.end, open.start).includes("=");
}

/** `initializerOf`, likewise. */
export function readGlobal(unit: Unit, variable: VariableDeclaration): Expression | undefined {
  const reading = new BodyReading(unit, unit.expand(variable.initializer ?? []), variable.scope, variable.place);
  const [statement] = reading.parse(isDirect(reading, variable) ? "x.x" : "int x=", ";");
  if (!statement) return undefined;
  const holder = statement.children.at(-1);
  const value = holder && !holder.isBroken && (childAt(holder, "value") ?? childAt(holder, "arguments"));
  if (!value || statement.isBroken) return reading.other(statement);
  return readInitializer(reading, value, reading.valueType(variable.type), variable.spelling);
}

export function initializerOf(unit: Unit, variable: VariableDeclaration): Expression | undefined {
  return kept(initializers, unit, variable, () => readGlobal(unit, variable));
}
