// All that is written like a call: calls, casts, constructions, `new`, and the initialisers of variables and members.
import type { Place } from "../../../base/source";
import type { Argument, Expression } from "../../../model/ir";
import { scalar, withoutAliases, type Type } from "../../../model/types";
import { childAt, type Outline } from "../body/outline";
import { insideAngles } from "../brackets";
import { nameText } from "../names";
import { lowerExpression, lowerOperand } from "./expressions";
import { callOf, type Lowering } from "./lowering";
import { entityOf, nameIn, typeArgumentsOf } from "./names";
import { lowerSpread } from "./unbound-packs";
import { declared, hasConstructors } from "./types";

const namedCast = /^(?:static|reinterpret|const|dynamic)_cast$/;
const smartPointer = /^(?:boost::|std::tr1::)?(?:shared|scoped)_(?:ptr|array)\b|^QS\w+Pointer\b/;

/** `.a.b = 1` reads as `.a = {.b = 1}`. */
function designated(lowering: Lowering, designators: readonly Outline[], value: Outline): Argument {
  const [designator, ...deeper] = designators;
  if (!designator) return { value: lowerExpression(lowering, value) };
  const inner = designated(lowering, deeper, value);
  const place = lowering.placeOf(value);
  const item: Expression =
    deeper.length > 0 ? { kind: "aggregate", place, items: [inner], storage: "temporary" } : inner.value;
  if (designator.type === "field_designator") return { value: item, name: lowering.reading.textOf(designator.last) };
  const [index] = designator.type === "subscript_designator" ? designator.children : [];
  return { value: item, key: index ? lowerExpression(lowering, index) : lowering.unparsed(designator) };
}

/** What stands in parentheses or braces. */
export function lowerArguments(lowering: Lowering, list: Outline | undefined): Argument[] {
  if (!list) return [];
  // How many there are is not known either.
  if (list.isBroken) return [{ value: lowering.unparsed(list), spread: "positional" }];
  return list.children.map((child) => {
    const value = child.type === "initializer_pair" ? childAt(child, "value") : undefined;
    if (value) return designated(lowering, child.children.slice(0, -1), value);
    return lowerSpread(lowering, child) ?? { value: lowerExpression(lowering, child) };
  });
}

function isSimple(type: Type): boolean {
  const bare = withoutAliases(type);
  const isHandle = bare.kind === "library" && bare.role === "handle" && bare.name.startsWith("cl_");
  return (
    isHandle || bare.kind === "scalar" || bare.kind === "pointer" || bare.kind === "enum" || bare.kind === "opaque"
  );
}

function zeroOf(type: Type, place: Place): Expression {
  const { kind } = withoutAliases(type);
  return { kind: "constant", place, value: kind === "pointer" || kind === "library" ? null : 0, type };
}

/** The value of `T(a, b)` or `T{a, b}`. Without a type, that of `auto v(a)` or of a reference. */
export function lowerInitializer(lowering: Lowering, list: Outline, type: Type | undefined, place: Place): Expression {
  const isBraced = list.type === "initializer_list";
  if (!isBraced && list.type !== "argument_list") return lowerExpression(lowering, list);
  const args = lowerArguments(lowering, list);
  const [first] = args;
  if ((!type || isSimple(type)) && first && args.length === 1 && !first.spread) return first.value;
  if (type && isSimple(type) && !first) return zeroOf(type, place);
  if (!type || (isBraced && !hasConstructors(type)))
    return { kind: "aggregate", place, type, items: args, storage: "temporary" };
  return { kind: "construct", place, type, args, storage: "temporary", isBraced };
}

export function converted(operand: Expression, written: Type, place: Place): Expression {
  const { type, isReference } = declared(written);
  return type ? { kind: "convert", place, operand, type, isReference } : operand;
}

export function lowerConstruction(lowering: Lowering, list: Outline, type: Type, place: Place): Expression {
  const value = lowerInitializer(lowering, list, type, place);
  return isSimple(type) ? converted(value, type, place) : value;
}

export function lowerNew(lowering: Lowering, node: Outline): Expression {
  const { scanner } = lowering.reading;
  const { start: keyword, end } = lowering.reading.piece(node.first);
  const type = lowering.typeIn(scanner.text(keyword + 1) === "(" ? scanner.after(keyword + 1) : keyword + 1, end);
  const place = lowering.placeOf(node);
  const dimensions = childAt(node, "declarator");
  const length = dimensions && childAt(dimensions, "length");
  if (dimensions && (!length || dimensions.children.length > 1)) return lowering.unparsed(node);
  const list = childAt(node, "arguments");
  const args = lowerArguments(lowering, list);
  const isBraced = list?.type === "initializer_list";
  if (isBraced && !length && !hasConstructors(type) && !isSimple(type)) {
    return { kind: "aggregate", place, type, items: args, storage: "heap" };
  }
  return {
    kind: "construct",
    place,
    type,
    args,
    storage: "heap",
    isBraced,
    count: length && lowerExpression(lowering, length),
  };
}

/** The macros of `<stdarg.h>`. What `va_start` is given in place of the last parameter is the rest of the arguments. */
function lowerVariadic(lowering: Lowering, name: string, list: Outline, place: Place): Expression | undefined {
  const [first, second] = list.children;
  if (!first || !second || !/^(?:__builtin_)?va_(?:start|arg)$/.test(name)) return undefined;
  const values = [lowerExpression(lowering, first)];
  if (name.endsWith("arg")) {
    return converted(callOf("va_arg", place, values), lowering.typeOf(lowering.reading.tokensOf(second)), place);
  }
  const rest = lowering.unit.lookup("...", lowering.scope);
  return rest?.kind === "variable" ? callOf("va_start", place, [...values, lowering.variable(rest, place)]) : undefined;
}

/** A call of a single name that is no call of a function. */
function lowerLookalike(lowering: Lowering, target: Outline, list: Outline, place: Place): Expression | undefined {
  const { scanner } = lowering.reading;
  const tokens = lowering.reading.tokensOf(target);
  const name = nameIn(lowering, tokens);
  const text = name ? nameText(name) : "";
  const [operand] = list.children;
  if (scanner.isCpp && namedCast.test(tokens[0]?.text ?? "") && operand && !list.isBroken) {
    const type = lowering.typeOf(insideAngles(tokens, 1, tokens.length - 1));
    return converted(lowerExpression(lowering, operand), type, place);
  }
  if (text === "__builtin_expect" && operand) return lowerExpression(lowering, operand);
  const variadic = lowerVariadic(lowering, text, list, place);
  if (variadic || !scanner.isCpp) return variadic;
  const isKeyword =
    scanner.startsTypeKeyword(lowering.reading.piece(target.first).start) ||
    /^(?:typename|decltype)$/.test(tokens[0]?.text ?? "");
  if (isKeyword || !name) return lowerConstruction(lowering, list, lowering.typeOf(tokens), place);
  const entity = entityOf(lowering, name);
  // Nothing else tells a class from a function template in a header that is not read.
  if (!entity && name.parts.at(-1)?.args && smartPointer.test(text))
    return lowerConstruction(lowering, list, lowering.typeOf(tokens), place);
  if (entity?.kind !== "type") return undefined;
  return lowerConstruction(lowering, list, text === "bool" ? scalar("bool") : lowering.settle(entity.type), place);
}

export function lowerCall(lowering: Lowering, node: Outline): Expression | undefined {
  const [target, list] = node.children;
  if (!target || !list) return undefined;
  const place = lowering.placeOf(node);
  const { role, start, end } = lowering.reading.piece(target.last);
  const isAtom = target.first === target.last;
  if (isAtom && role === "type") return lowerConstruction(lowering, list, lowering.typeIn(start + 1, end - 1), place);
  const lookalike = isAtom && role === "name" ? lowerLookalike(lowering, target, list, place) : undefined;
  if (lookalike) return lookalike;
  const [object, method] = target.children[0]?.type === "binary_expression" ? target.children[0].children : [];
  if (object && method && lowering.reading.piece(object.last + 1).text === ".*") {
    // A method that is called as a function takes its object first.
    const args = [{ value: lowerExpression(lowering, object) }, ...lowerArguments(lowering, list)];
    return { kind: "call", place, callee: lowerExpression(lowering, method), args };
  }
  const callee = lowerOperand(lowering, target, "callee");
  const name =
    callee.kind === "member" && role === "name" && nameIn(lowering, lowering.reading.tokens.slice(start, end));
  const typeArguments =
    callee.kind === "symbol" ? callee.typeArguments : name ? typeArgumentsOf(lowering, name) : undefined;
  return { kind: "call", place, callee, args: lowerArguments(lowering, list), typeArguments };
}
