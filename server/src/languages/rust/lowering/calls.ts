// Calls of functions, methods and macros. What is called is settled here, by the inferred types.
import type { Place } from "../../../base/source";
import type { Argument, Expression } from "../../../model/ir";
import { call, constant, evaluate, member, symbol, unknownValue } from "../../parsing/ir-nodes";
import { type Instance, laneOf } from "../declared-types";
import { intrinsics } from "../intrinsics";
import { isDeclared, parametersOf, takesSelf } from "../items";
import { compact, nameOf, parseList, segmentsOf, type Syntax, typeArgumentsOf, withAttributes } from "../syntax";
import {
  argumentOf,
  coerce,
  dereferences,
  fresh,
  headOf,
  markOpen,
  named,
  open,
  reference,
  type Term,
  unify,
  withoutReferences,
} from "../terms";
import { lowerBlock, lowerEach } from "./control";
import { lowerArray, lowerExpression } from "./expressions";
import { after, type Lowering, placed, type Typed } from "./lowering";
import { applyTypeArguments, calleeAt, functionSymbol, impliedType, make, shapeAt } from "./paths";

/** On a value of unknown type, a method with one of these names is taken to be that of the declared crate. */
const tellingMethod = /^(?:set_arg|arg_|enqueue_|as_secs|(?:kernel|buffer)_builder$|(?:gen|random)(?:_range)?$)/;
const endingMacro = /^(?:panic|unreachable|unimplemented|todo|bail)$/;
const readingMacro = /^(?:e?print(?:ln)?|assert|debug_assert|ensure|trace|debug|info|warn|error|log)$/;

/** A raw pointer to what a reference refers to. */
export function addressOf(lowering: Lowering, { ir, type }: Typed): Expression {
  const { place } = ir;
  const target = headOf(argumentOf(type, "&"));
  if (target?.name === "array" || target?.name === "slice") {
    const instance = lowering.types.methodOf(type, "as_ptr");
    if (instance) return call(functionSymbol(lowering, instance, place), [ir], place);
  }
  if (!target || /^(?:&|std::(?:Box|Option))$/.test(target.name))
    return unknownValue("what a pointer points at is not known", place);
  return { kind: "address", operand: ir, place };
}

/** Lowers a value that goes where that type is expected. */
export function lowerAs(lowering: Lowering, node: Syntax, expected: Term): Expression {
  const given = lowerExpression(lowering, node, expected);
  const isAddress = headOf(given.type)?.name === "&" && headOf(expected)?.name === "*";
  coerce(given.type, expected);
  return isAddress ? addressOf(lowering, given) : given.ir;
}

/** For code that is not modelled, which may decide their types and write through a `&mut`. */
function lowerForUnknown(lowering: Lowering, nodes: readonly Syntax[]): Expression[] {
  return nodes.map((node) => {
    const { ir, type } = lowerExpression(lowering, node);
    markOpen(type);
    return headOf(type)?.isMutable ? { kind: "address", operand: ir, place: ir.place } : ir;
  });
}

function invoke(
  lowering: Lowering,
  instance: Instance,
  [receiver, nodes]: readonly [Typed | undefined, readonly Syntax[]],
  [namePlace, place]: readonly [Place, Place],
  hint: Term | undefined,
): Typed {
  const { types } = lowering;
  const parameters = types.parameterTypes(instance).slice(Number(receiver !== undefined));
  const args = nodes.map((node, index) => {
    const expected = parameters[index] ?? open();
    if (index > 0 || receiver || !takesSelf(instance.item)) return lowerAs(lowering, node, expected);
    const { ir, type } = lowerExpression(lowering, node);
    unify(withoutReferences(type), expected);
    return ir;
  });
  const result = types.resultType(instance);
  if (instance.item.id === "std::Iter.collect") {
    if (hint && !headOf(result)) unify(result, hint);
    if (headOf(result)?.name === "std::Vec") unify(result, named("std::Vec", instance.args[0] ?? open()));
    else markOpen(...instance.args);
  }
  if (instance.item.id === "std::Iter.zip")
    unify(instance.args[2] ?? open(), types.itemTypeOf(instance.args[1] ?? open()));
  const callee = functionSymbol(lowering, instance, namePlace);
  return lowering.retyped(call(callee, receiver ? [receiver.ir, ...args] : args, place), result);
}

/** What a type's own `Deref` leads to. */
export function derefTarget(lowering: Lowering, object: Typed): Typed | undefined {
  const instance = lowering.types.methodOf(object.type, "deref");
  const { place } = object.ir;
  return instance && !isDeclared(instance.item)
    ? invoke(lowering, instance, [object, []], [place, place], undefined)
    : undefined;
}

function guessMethod({ types }: Lowering, receiver: Term, name: string, count: number): Instance | undefined {
  const isUnknown = !headOf(dereferences(receiver).at(-1)) && tellingMethod.test(name);
  const members = isUnknown ? types.membersNamed(name) : [];
  const item = members.every(isDeclared)
    ? (members.find((one) => parametersOf(one).length === count + 1) ?? members[0])
    : undefined;
  return item && types.instanceOf(item);
}

/** The place of a method's call starts at its name, so that each link of a chain has its own. */
function lowerMethodCall(
  lowering: Lowering,
  node: Syntax,
  callee: Syntax,
  nodes: readonly Syntax[],
  hint?: Term,
): Typed {
  const access = callee.field("function") ?? callee;
  const [object, label] = [access.field("value"), access.field("field")];
  if (!object || !label) return lowering.unlowered(node);
  const [written, name] = [lowerExpression(lowering, object), nameOf(label)];
  const receiver = (!lowering.types.methodOf(written.type, name) && derefTarget(lowering, written)) || written;
  const place = node.origin.placeOf(label.start, node.end);
  const instance =
    lowering.types.methodOf(receiver.type, name) ?? guessMethod(lowering, receiver.type, name, nodes.length);
  if (!instance) {
    markOpen(receiver.type);
    return { ir: call(member(receiver.ir, name, label.place), lowerForUnknown(lowering, nodes), place), type: open() };
  }
  const [work] = nodes;
  if (instance.item.id === "std::Iter.for_each" && work?.type === "closure_expression")
    return lowerEach(lowering, receiver, work.field("parameters")?.parts[0], work.field("body"), place);
  if (!applyTypeArguments(lowering, instance, typeArgumentsOf(callee))) markOpen(...instance.args);
  lowering.types.applyBounds(instance);
  return invoke(lowering, instance, [receiver, nodes], [label.place, place], hint);
}

export function lowerCall(lowering: Lowering, node: Syntax, hint?: Term): Typed {
  const { place } = node;
  const callee = node.field("function") ?? node;
  const nodes = withAttributes(node.field("arguments")?.parts ?? []).map((argument) => argument.node);
  if ((callee.field("function") ?? callee).type === "field_expression" && callee.type !== "call_expression")
    return lowerMethodCall(lowering, node, callee, nodes, hint);
  const isPath =
    /identifier$|^generic_function$/.test(callee.type) &&
    !lowering.variable(callee.text, place, callee.origin.markAt(callee.start));
  if (!isPath) {
    const { ir, type } = lowerExpression(lowering, callee);
    const signature = dereferences(type).at(-1) ?? type;
    const args = nodes.map((one, index) => lowerAs(lowering, one, argumentOf(signature, "fn", index + 1)));
    return lowering.retyped(call(ir, args, place), argumentOf(signature, "fn"));
  }
  const segments = segmentsOf(callee);
  const shape = shapeAt(lowering, segments);
  if (shape) {
    if (hint && headOf(hint)?.name === headOf(shape.type)?.name && shape.wrapper === "Ok") unify(hint, shape.type);
    return make(
      lowering,
      shape,
      nodes.map((one, index) => [`${index}`, lowerAs(lowering, one, shape.typeOf(`${index}`))]),
      place,
    );
  }
  const meant = calleeAt(lowering, segments);
  const namePlace = segments.at(-1)?.node.place ?? place;
  if (meant.instance?.item.kind === "function")
    return invoke(lowering, meant.instance, [undefined, nodes], [namePlace, place], hint);
  const type = impliedType(meant);
  const head = headOf(type);
  const lane = head && /\.(?:new|splat)$/.test(meant.path) ? laneOf(head) : undefined;
  const args = lane ? nodes.map((one) => lowerAs(lowering, one, lane)) : lowerForUnknown(lowering, nodes);
  return lowering.retyped(call(symbol(meant.path, namePlace), args, place), type);
}

/** A field such as `{name}` takes the variable or constant of that name. */
function lowerFormat(lowering: Lowering, list: Syntax, place: Place): Typed {
  const args = list.parts.map((part): Argument => {
    const [label, value = part] = part.type === "assignment_expression" ? part.parts : [];
    return { name: label?.text, value: lowerExpression(lowering, value).ir };
  });
  for (const [, name = ""] of list.parts[0]?.text.matchAll(/\{([A-Za-z_]\w*)\}/g) ?? []) {
    const variable = lowering.variable(name, place);
    if (variable) args.push({ name, value: variable.ir });
  }
  return { ir: { kind: "call", callee: symbol(intrinsics.format, place), args, place }, type: named("str") };
}

function lowerStandardMacro(lowering: Lowering, name: string, list: Syntax, place: Place): Typed | undefined {
  const values = (): Typed[] =>
    list.parts.map((part) =>
      lowerExpression(lowering, (part.type === "assignment_expression" && part.field("right")) || part),
    );
  const [first] = list.parts;
  const text = reference(named("str"));
  if (name === "vec") return lowerArray(lowering, list, place, true);
  if (name === "format") return lowerFormat(lowering, list, place);
  // A file's name stands for its text.
  if (/^include_(?:str|bytes)$/.test(name) && first)
    return { ir: lowerExpression(lowering, first).ir, type: name === "include_str" ? text : open() };
  if (name === "concat") {
    const pieces = values().map(({ ir }) => ir);
    return {
      ir: call(
        symbol(intrinsics.format, place),
        [constant("{}".repeat(pieces.length), first?.place ?? place), ...pieces],
        place,
      ),
      type: text,
    };
  }
  if (name === "dbg" && first) return values()[0];
  if (name === "try" && first) return lowerTry(lowering, first, place);
  const isComparison = /^(?:debug_)?assert_(?:eq|ne)$/.test(name);
  if (!isComparison && !readingMacro.test(name) && !endingMacro.test(name)) return undefined;
  const operands = values();
  if (isComparison)
    unify(withoutReferences(operands[0]?.type ?? open()), withoutReferences(operands[1]?.type ?? open()));
  const statements = operands.map(({ ir }) => evaluate(ir));
  if (endingMacro.test(name)) statements.push({ kind: "throw", place });
  return { ir: after(statements, constant(0, place)), type: fresh() };
}

export function lowerTry(lowering: Lowering, operand: Syntax, place: Place): Typed {
  const { ir, type } = lowerExpression(lowering, operand);
  const name = headOf(type)?.name === "std::Option" ? "std::Option" : "std::Result";
  return lowering.retyped(call(symbol("std::Option.unwrap", place), [ir], place), argumentOf(type, name));
}

export function lowerMacro(lowering: Lowering, node: Syntax, hint?: Term): Typed {
  const { place } = node;
  const [label, tokens] = [node.field("macro"), node.child("token_tree")];
  const name = segmentsOf(label).at(-1)?.name ?? "";
  const definition = lowering.types.names.macroNamed(name, lowering.context.scope);
  if (definition) {
    const expanded = lowering.expander.expand(definition.node, node, (block) => lowerBlock(lowering, block, hint));
    return expanded
      ? { ...expanded, ir: placed(expanded.ir, place) }
      : lowering.unlowered(node, `\`${name}!\` could not be expanded`);
  }
  if (!label || !tokens) return lowering.unlowered(node);
  if (/^(?:quote|quote_spanned|parse_quote)$/.test(name))
    return { ir: unknownValue("code is generated", place), type: open() };
  if (name === "cfg") return { ir: symbol(`cfg${compact(tokens)}`, place), type: named("bool") };
  if (name === "stringify")
    return {
      ir: constant(tokens.text.slice(1, -1).trim(), tokens.tokens[1]?.place ?? place),
      type: reference(named("str")),
    };
  const list = parseList(tokens);
  if (!list) return lowering.unlowered(node, `the macro \`${name}!\` is not defined in the workspace`);
  const standard = lowerStandardMacro(lowering, name, list, place);
  if (standard) return { ...standard, ir: placed(standard.ir, place) };
  // It may borrow any of its arguments.
  const touches = lowerForUnknown(lowering, list.parts);
  const reason = `the macro \`${name}!\` is not defined in the workspace`;
  return { ir: { kind: "unknown", reason, touches, place }, type: open() };
}
