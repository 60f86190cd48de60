// Block-level declarations. The unit reads their types, and their values come from the outline.
import type { Place } from "../../../base/source";
import { unknown } from "../../../base/unknown";
import type { Expression, Local, Statement } from "../../../model/ir";
import { withoutAliases, type Type } from "../../../model/types";
import { declare } from "../body/locals";
import { childAt, type Outline } from "../body/outline";
import { declaredNames } from "../body/shapes";
import { typeofKeywords } from "../keywords";
import type { Token } from "../preprocess/token";
import type { VariableDeclaration } from "../unit";
import { lowerInitializer } from "./calls";
import { callOf, evaluation, type Lowering } from "./lowering";
import { declared } from "./types";

/** For a local that the unit did not read a declaration of. */
export function declareLocal(lowering: Lowering, local: Local): void {
  const { scope } = lowering;
  const { name, place } = local;
  const traits = { spelling: "", isConst: false, isStatic: false, typePlace: place };
  const type: Type = { kind: "opaque", name: "auto" };
  const variable: VariableDeclaration = { kind: "variable", name, type, place, scope, ...traits };
  scope.names?.set(name, variable);
  lowering.variables.set(variable, local);
}

/** `T table[] = {...}` takes its length from its value. */
function withLength(type: Type | undefined, value: Expression | undefined): Type | undefined {
  if (type?.kind !== "array" || type.length !== undefined) return type;
  if (value?.kind === "constant" && value.type?.kind === "array") return { ...type, length: value.type.length };
  if (value?.kind !== "aggregate" || value.items.some(({ key, spread }) => key ?? spread)) return type;
  const { kind } = withoutAliases(type.element);
  const mayLackBraces =
    (kind === "record" || kind === "array") &&
    value.items.some((item) => item.value.kind === "real" || (item.value.kind === "constant" && kind === "record"));
  return mayLackBraces ? type : { ...type, length: value.items.length };
}

/** A constant start is only what the first call finds. Any other is taken to be made anew, with the same result. */
function lowerStatic(
  lowering: Lowering,
  variable: VariableDeclaration,
  local: Local,
  value: Expression | undefined,
): Statement[] {
  const global = lowering.linkage.staticLocalOf(variable, local.type);
  const { place } = variable;
  lowering.variables.set(variable, global);
  if (!value) return [];
  const store = evaluation({ kind: "store", place, target: { kind: "global", place, global }, value });
  const isZeroed =
    value.kind === "aggregate" && value.items.every((item) => item.value.kind === "constant" && !item.value.value);
  if (value.kind !== "constant" && value.kind !== "real" && !isZeroed) return [store];
  const condition: Expression = { kind: "unknown", place, reason: "the function may have run before" };
  return [{ kind: "if", place, condition, whenTrue: store }];
}

/** `auto [a, b]` declares a nameless local, and a reference to each of its parts. */
function lowerParts(lowering: Lowering, whole: Local, names: readonly number[]): Statement[] {
  return names.map((index, position) => {
    const place = lowering.reading.placeOfTokens(index, index + 1);
    const local: Local = { name: lowering.reading.scanner.text(index), isReference: true, place };
    declareLocal(lowering, local);
    const call = callOf("std::get", place, [{ kind: "local", place, local: whole }]);
    return { kind: "declare", place, local, value: { ...call, typeArguments: [BigInt(position)] } };
  });
}

/** `typeof(e) copy = e`, as macros write it. `name` is the index of the declarator. */
function repeatsValue({ reading }: Lowering, name: number, value: Outline): boolean {
  if (reading.scanner.text(name - 1) !== ")") return false;
  const spelt = (tokens: readonly Token[]): string =>
    tokens
      .map(({ text }) => text)
      .join(" ")
      .replace(/^\( (.*) \)$/, "$1");
  const text = spelt(reading.tokensOf(value));
  const open = reading.tokens.findLastIndex((token, index) => index < name && typeofKeywords.has(token.text)) + 1;
  return open > 0 && reading.scanner.after(open) === name && spelt(reading.tokens.slice(open + 1, name - 1)) === text;
}

function lowerDeclarator(
  lowering: Lowering,
  declarator: Outline,
  variables: readonly VariableDeclaration[],
  place: Place,
): Statement[] {
  const { scanner } = lowering.reading;
  const { start, end } = lowering.reading.piece(declarator.first);
  const names = declaredNames(scanner, start, end);
  const [index = start] = names;
  const written = childAt(declarator, "value");
  const at = lowering.placeOf(declarator);
  if (scanner.text(scanner.afterPointers(start)) === "[") {
    const local: Local = { name: "", isReference: scanner.text(start) !== "[", place: at };
    const value = written && lowerInitializer(lowering, written, undefined, at);
    return [{ kind: "declare", place, local, value }, ...lowerParts(lowering, local, names)];
  }
  const name = scanner.text(index);
  const variable = variables.find((one) => one.name === name);
  const isPrototype = variable?.type.kind === "opaque" && variable.type.name === "function";
  if (variable?.isExtern || isPrototype || (!scanner.isCpp && !written && scanner.text(index + 1) === "(")) {
    if (!variable?.isExtern) lowering.scope.names?.delete(name);
    return [];
  }
  const namePlace = variable?.place ?? lowering.reading.placeOfTokens(index, index + 1);
  const { type, isReference } = declared(
    variable ? lowering.settle(variable.type) : unknown(`the declaration of \`${name}\` could not be read`, namePlace),
  );
  const local = {
    name,
    type: written && repeatsValue(lowering, start, written) ? undefined : type,
    isReference,
    place: namePlace,
  };
  if (variable) lowering.variables.set(variable, local);
  else declareLocal(lowering, local);
  const isBound = isReference && written?.type === "argument_list";
  const value = written && lowerInitializer(lowering, written, isBound ? undefined : type, at);
  local.type = withLength(local.type, value);
  if (variable?.isStatic && !variable.isConst && !isReference) return lowerStatic(lowering, variable, local, value);
  return [{ kind: "declare", place, local, value }];
}

/** A declaration, a condition that is one, or the head of a range loop. */
export function lowerDeclaration(lowering: Lowering, node: Outline): Statement[] {
  const { reading } = lowering;
  const declarators = node.children.filter((child) => child.field === "declarator");
  const { start, end } = reading.piece(node.first);
  const doubt = reading.tokens.slice(start, end).find((token) => token.doubt)?.doubt;
  const variables = declare(reading, start, reading.piece(node.last).end).map((variable) => {
    if (!doubt) return variable;
    const doubtful = { ...variable, type: doubt };
    reading.scope.names?.set(variable.name, doubtful);
    return doubtful;
  });
  const place = lowering.placeOf(node);
  const statements = declarators.flatMap((declarator) => lowerDeclarator(lowering, declarator, variables, place));
  return node.isBroken ? [...statements, evaluation(lowering.unparsed(node))] : statements;
}
