// Lowers an expression, and infers its type.
import { tracingLimits } from "../../../base/limits/tracing";
import type { Place } from "../../../base/source";
import type { Expression } from "../../../model/ir";
import { assign, binary, call, constant, element, member, symbol, unknownValue } from "../../parsing/ir-nodes";
import { literalValue } from "../../parsing/lexicon";
import { laneOf } from "../declared-types";
import { intrinsics } from "../intrinsics";
import { isDeclared } from "../items";
import { rustLexicon } from "../lexicon";
import { nameOf, numberIn, segmentsOf, type Syntax, withAttributes } from "../syntax";
import {
  argumentOf,
  dereferences,
  fresh,
  headOf,
  isNumber,
  markOpen,
  named,
  open,
  reference,
  type Term,
  unify,
  Variable,
  withoutReferences,
} from "../terms";
import { addressOf, derefTarget, lowerAs, lowerCall, lowerMacro, lowerTry } from "./calls";
import { lowerBlock, lowerClosure, lowerFor, lowerIf, lowerJump, lowerLoop, lowerMatch } from "./control";
import { after, type Lowering, type Mutable, placed, type Typed } from "./lowering";
import { lowerPath, make, shapeAt } from "./paths";
import { held, itemAt } from "./patterns";

const operatorMethods: Readonly<Record<string, string>> = { "+": "add", "-": "sub", "*": "mul", "/": "div" };
const [bool, usize] = [named("bool"), named("usize")];

function lowerNumber(lowering: Lowering, { text, place }: Syntax): Typed {
  const { integer, digits, suffix } = numberIn(text) ?? {};
  const type = suffix ? named(suffix) : new Variable(false, integer === undefined ? "f64" : "i32");
  const ir: Expression =
    integer === undefined
      ? { kind: "real", isZero: Number(digits) === 0, place }
      : Number.isSafeInteger(Number(integer))
        ? constant(Number(integer), place)
        : unknownValue("a number is too large to follow", place);
  return { ir: lowering.typed(ir, type), type };
}

function lowerString({ text, place }: Syntax): Typed {
  const literal = rustLexicon.literalAt(text, 0);
  const ir = constant(literal ? literalValue(text, literal, rustLexicon) : "", place);
  return { ir, type: text.startsWith("b") ? open() : reference(named("str")) };
}

/** The result's type. Between two numbers an operator is the built-in one, and any other may be overloaded. */
function operate(operator: string, leftType: Term, rightType: Term): Term {
  const [left, right] = [withoutReferences(leftType), withoutReferences(rightType)];
  const [head, isComparison] = [headOf(left), /^(?:[=!<>]=|[<>])$/.test(operator)];
  if (/^(?:<<|>>)$/.test(operator) && isNumber(left)) return left;
  if (isNumber(left) && isNumber(right)) unify(left, right);
  else markOpen(left, right);
  if (isComparison || /^(?:&&|\|\|)$/.test(operator)) return bool;
  const isVector = head && laneOf(head) !== undefined && (isNumber(right) || headOf(right)?.name === head.name);
  return (isNumber(left) && isNumber(right)) || isVector || /^(?:str|bool)$/.test(head?.name ?? "") ? left : open();
}

function lowerBinary(lowering: Lowering, node: Syntax): Typed {
  const { place } = node;
  const operator = node.field("operator")?.text ?? "";
  const [left, right] = [lowerExpression(lowering, node.field("left")), lowerExpression(lowering, node.field("right"))];
  if (node.type === "compound_assignment_expr") {
    operate(operator.slice(0, -1), left.type, right.type);
    return {
      ir: { kind: "store", operator: operator.slice(0, -1), target: left.ir, value: right.ir, place },
      type: fresh(),
    };
  }
  const method = lowering.types.itemOf(withoutReferences(left.type)) && operatorMethods[operator];
  const own = method ? lowering.types.memberOf([withoutReferences(left.type)], method, true) : undefined;
  const built = operate(operator, left.type, right.type);
  const type = own?.item.owner?.node.field("trait") && !isDeclared(own.item) ? lowering.types.resultType(own) : built;
  const ir = binary(operator, left.ir, right.ir, place);
  // The interpreter promotes numbers as C does, so its type must not stay.
  return type === bool
    ? { ir, type }
    : isNumber(type) || !headOf(type)
      ? lowering.converted(ir, type, place)
      : lowering.retyped(ir, type);
}

function lowerUnary(lowering: Lowering, node: Syntax): Typed {
  const { place } = node;
  const { ir, type } = lowerExpression(lowering, node.parts[0]);
  const operator = node.text.charAt(0);
  if (operator !== "*") {
    const own = withoutReferences(type);
    return lowering.retyped(
      { kind: "unary", operator: operator === "!" && isNumber(own) ? "~" : operator, operand: ir, place },
      own,
    );
  }
  if (headOf(type)?.name === "*")
    return { ir: { kind: "dereference", operand: ir, place }, type: argumentOf(type, "*") };
  const inner = dereferences(type)[1];
  const target = inner ? undefined : derefTarget(lowering, { ir, type });
  if (target) return { ir: placed(target.ir, place), type: argumentOf(target.type, "&") };
  if (!inner) markOpen(type);
  return { ir: placed(ir, place), type: inner ?? open() };
}

function lowerCast(lowering: Lowering, node: Syntax): Typed {
  const given = lowerExpression(lowering, node.field("value"));
  const type = lowering.types.typeOf(node.field("type"), lowering.context);
  const [from, to] = [headOf(given.type), headOf(type)];
  if (to?.name === "&") return { ir: placed(given.ir, node.place), type };
  if (from?.name !== "&" || to?.name !== "*") return lowering.converted(given.ir, type, node.place);
  if (!headOf(to.args[0])) unify(argumentOf(type, "*"), argumentOf(from, "&"));
  return lowering.converted(addressOf(lowering, given), type, node.place);
}

function lowerField(lowering: Lowering, node: Syntax): Typed {
  const [written, label] = [lowerExpression(lowering, node.field("value")), node.field("field")];
  const name = nameOf(label);
  const isOwn = dereferences(written.type).some((step) => lowering.types.fieldType(step, name));
  const { ir, type } = (!isOwn && derefTarget(lowering, written)) || written;
  const access = { ...member(ir, name, node.place), namePlace: label?.place ?? node.place };
  for (const step of dereferences(type)) {
    const own = lowering.types.fieldType(step, name);
    if (own && lowering.types.itemOf(step)) return { ir: access, type: own };
    if (own)
      return lowering.retyped(headOf(step)?.name === "tuple" ? itemAt(ir, Number(name), node.place) : access, own);
  }
  markOpen(type);
  return { ir: access, type: open() };
}

/** Its start, and its end if it has one, which is not in it. */
function lowerBounds(lowering: Lowering, { parts, place }: Syntax, type: Term): Expression[] {
  const dots = parts.findIndex((part) => part.type.startsWith(".."));
  const [start = constant(0, place), end] = [parts[dots - 1], parts[dots + 1]].map(
    (part) => part && lowerAs(lowering, part, type),
  );
  if (!end) return [start];
  return [start, parts[dots]?.type === ".." ? end : binary("+", end, constant(1, place), place)];
}

function lowerIndex(lowering: Lowering, { parts: [written, key], place }: Syntax): Typed {
  const { ir: object, type } = lowerExpression(lowering, written);
  const container = headOf(dereferences(type).at(-1));
  const isSlice = container?.name === "slice";
  if (!isSlice) markOpen(type);
  if (key?.type === "range_expression") {
    const ir = call(
      symbol(intrinsics.slice, place),
      [object, ...lowerBounds(lowering, key, isSlice ? usize : open())],
      place,
    );
    return lowering.retyped(ir, isSlice || container?.name === "str" ? container : open());
  }
  const index = lowerExpression(lowering, key);
  unify(index.type, isSlice && !headOf(index.type) ? usize : open());
  const isItem = isSlice && headOf(index.type)?.name === "usize";
  const own = container ? argumentOf(container, isItem ? "slice" : "std::HashMap", Number(!isItem)) : open();
  return lowering.retyped(element(object, index.ir, place), own);
}

function listOf(lowering: Lowering, path: string, values: readonly Expression[], type: Term, place: Place): Typed {
  const callee: Mutable<Expression> = { kind: "symbol", path, place };
  lowering.later(() => (callee.typeArguments = [lowering.valueType(type) ?? []].flat()));
  return { ir: call(callee, values, place), type };
}

/** With `isVec`, it is what stands in `vec!`. */
export function lowerArray(lowering: Lowering, node: Syntax, place: Place, isVec: boolean, hint?: Term): Typed {
  const parts = withAttributes(node.parts).map((part) => part.node);
  const [first, count] = [parts[0], node.field("length")];
  const item =
    hint && headOf(hint)?.name === (isVec ? "std::Vec" : "array") ? (headOf(hint)?.args[0] ?? fresh()) : fresh();
  const length = count && !isVec ? lowering.types.constantTerm(count, lowering.context) : named(`${parts.length}`);
  const type = isVec ? named("std::Vec", item) : named("array", item, length);
  if (!first || (!count && parts.length <= tracingLimits.items.most))
    return listOf(
      lowering,
      intrinsics.list,
      parts.map((part) => lowerAs(lowering, part, item)),
      type,
      place,
    );
  const repeated = lowerAs(lowering, first, item);
  const values = count
    ? [repeated, lowerAs(lowering, count, usize)]
    : [unknownValue("a table is too long to follow", place), constant(parts.length, place)];
  return listOf(lowering, intrinsics.repeat, values, type, place);
}

/** `(a, b) = pair`. */
function assignParts(lowering: Lowering, left: Syntax, right: Syntax, place: Place): Typed {
  const { subject, setup } = held(lowering, lowerExpression(lowering, right));
  const stores = left.parts.map((part, index) => {
    const { ir, type } = lowerExpression(lowering, part);
    unify(type, argumentOf(subject.type, "tuple", index));
    return assign(ir, itemAt(subject.ir, index, place), place);
  });
  return { ir: after([setup, ...stores], constant(0, place)), type: fresh() };
}

function lowerStruct(lowering: Lowering, node: Syntax): Typed {
  const shape = shapeAt(lowering, segmentsOf(node.field("name")));
  const fields: [string, Expression][] = [];
  let base: Expression | undefined;
  for (const { node: part } of withAttributes(node.field("body")?.parts ?? [])) {
    const value = part.parts.at(-1) ?? part;
    const name = nameOf(part.field("field") ?? value);
    if (part.type === "base_field_initializer") base = lowerAs(lowering, value, shape?.type ?? open());
    else fields.push([name, lowerAs(lowering, value, shape?.typeOf(name) ?? open())]);
  }
  return make(lowering, shape ?? { type: open(), typeOf: open, memberOf: (name) => name }, fields, node.place, base);
}

/** `hint` is the type that is expected of it. */
export function lowerExpression(lowering: Lowering, node: Syntax | undefined, hint?: Term): Typed {
  if (!node)
    return {
      ir: unknownValue("the code has a syntax error", { source: lowering.context.scope.source, start: 0, end: 0 }),
      type: open(),
    };
  const { place } = node;
  switch (node.type) {
    case "integer_literal":
    case "float_literal":
      return lowerNumber(lowering, node);
    case "string_literal":
    case "raw_string_literal":
      return lowerString(node);
    case "boolean_literal":
      return { ir: lowering.typed<Expression>(constant(Number(node.text === "true"), place), bool), type: bool };
    case "char_literal":
      return lowering.retyped(
        unknownValue("a character is not followed", place),
        named(node.text.startsWith("b") ? "u8" : "char"),
      );
    case "identifier":
    case "self":
    case "scoped_identifier":
    case "generic_function":
      return lowerPath(lowering, node);
    case "parenthesized_expression":
    case "unsafe_block":
    case "const_block":
    case "await_expression": {
      const { ir, type } = lowerExpression(lowering, node.parts[0], hint);
      return { ir: placed(ir, place), type };
    }
    case "async_block":
      return { ir: lowerExpression(lowering, node.parts.at(-1)).ir, type: open() };
    case "reference_expression": {
      const { ir, type } = lowerExpression(lowering, node.field("value"));
      const borrowed = { ir: placed(ir, place), type: reference(type, node.child("mutable_specifier") !== undefined) };
      return /^&\s*raw\s+(?:const|mut)\b/.test(node.text)
        ? { ir: addressOf(lowering, borrowed), type: named("*", type) }
        : borrowed;
    }
    case "unary_expression":
      return lowerUnary(lowering, node);
    case "binary_expression":
    case "compound_assignment_expr":
      return lowerBinary(lowering, node);
    case "assignment_expression": {
      const [left, right] = [node.field("left"), node.field("right")];
      if (!left || !right || /^(?:struct|call)_expression$/.test(left.type)) return lowering.unlowered(node);
      if (/^(?:tuple|array)_expression$/.test(left.type)) return assignParts(lowering, left, right, place);
      const { ir: target, type } = lowerExpression(lowering, left);
      return { ir: { kind: "store", target, value: lowerAs(lowering, right, type), place }, type: fresh() };
    }
    case "type_cast_expression":
      return lowerCast(lowering, node);
    case "field_expression":
      return lowerField(lowering, node);
    case "index_expression":
      return lowerIndex(lowering, node);
    case "range_expression": {
      const type = fresh();
      return lowering.retyped(
        call(symbol(intrinsics.range, place), lowerBounds(lowering, node, type), place),
        named("std::Iter", type),
      );
    }
    case "array_expression":
      return lowerArray(lowering, node, place, false, hint);
    case "tuple_expression":
    case "unit_expression": {
      const items = node.parts.map((part) => lowerExpression(lowering, part));
      const type = named("tuple", ...items.map((item) => item.type));
      return listOf(
        lowering,
        intrinsics.list,
        items.map(({ ir }) => ir),
        type,
        place,
      );
    }
    case "struct_expression":
      return lowerStruct(lowering, node);
    case "try_expression":
      return lowerTry(lowering, node.parts[0] ?? node, place);
    case "call_expression":
      return lowerCall(lowering, node, hint);
    case "macro_invocation":
      return lowerMacro(lowering, node, hint);
    case "closure_expression":
      return lowerClosure(lowering, node, hint);
    case "block":
      return lowering.inScope(() => lowerBlock(lowering, node, hint));
    case "if_expression":
      return lowerIf(lowering, node, hint);
    case "match_expression":
      return lowerMatch(lowering, node, hint);
    case "loop_expression":
    case "while_expression":
      return lowerLoop(lowering, node);
    case "for_expression":
      return lowerFor(lowering, node);
    case "return_expression":
    case "break_expression":
    case "continue_expression":
      return lowerJump(lowering, node);
    default:
      return lowering.unlowered(node);
  }
}
