// The types that a kernel's body takes a pointer's elements for.
import type { Variable } from "../../model/declarations";
import type { AssignExpression, Expression } from "../../model/syntax";
import type { Type } from "../../model/types";
import type { Exchange } from "../../model/uses";
import { asVector, lanesOf } from "../../model/vectors";
import { someNode, withoutParentheses } from "../../model/walk";
import { argumentIndex, type Body, calleeName, type DeviceCode } from "./body";
import { pointeeType } from "./residues";

function exchange(kind: Exchange["kind"], type: Type | undefined, { place }: Expression): Exchange[] {
  return type && lanesOf(type) ? [{ kind, type, place }] : [];
}

/** A scalar converts to any number or vector, but a vector never to a type with other lanes. */
function isInvalid(from: Type | undefined, to: Type | undefined): boolean {
  const lanes = lanesOf(to)?.lanes;
  return asVector(from) !== undefined && lanes !== undefined && lanes !== lanesOf(from)?.lanes;
}

/** A number may be meant to widen on its way in, and one that is the same for all work-items to fill every lane. */
function stored(element: Expression, { operator, value: written }: AssignExpression, body: Body): Exchange[] {
  if (isInvalid(written.type, element.type)) return exchange("invalid", written.type, element);
  // Adding one number to every lane is common.
  if (operator !== "=" && asVector(element.type)) return exchange("possible", element.type, element);
  const value = withoutParentheses(written);
  const isConverted = value.kind === "cast" || (value.kind === "call" && calleeName(value)?.startsWith("convert_"));
  const varies = someNode(
    value,
    (node) => node.kind === "index" || (node.kind === "name" && !!node.variable && !!body.declarationOf(node.variable)),
  );
  const hasOtherLanes = lanesOf(value.type)?.lanes !== lanesOf(element.type)?.lanes;
  return exchange(varies && (hasOtherLanes || isConverted) ? "value" : "possible", value.type, element);
}

/** Arithmetic keeps a vector's lanes, so one is followed through it. */
function loaded(value: Expression, element: Expression, body: Body): Exchange[] {
  const { outer, parent } = body.contextOf(value);
  const into = (type: Type | undefined): Exchange[] =>
    exchange(isInvalid(element.type, type) ? "invalid" : "value", type, element);
  if (parent?.kind === "declare") return into(parent.variable.type);
  if (parent?.kind === "assign" && parent.value === outer) return into(parent.target.type);
  if (parent?.kind === "binary" && /^[-+*/]$/.test(parent.operator))
    return asVector(element.type) ? loaded(parent, element, body) : [];
  const takesApart =
    parent?.kind === "member" || (parent?.kind === "binary" && /^(?:<<|>>|[&|^%])$/.test(parent.operator));
  return takesApart ? exchange("possible", element.type, element) : [];
}

function exchangesAt(pointer: Expression, body: Body, code: DeviceCode): Exchange[] {
  const { outer, parent } = body.contextOf(pointer);
  if (parent?.kind === "binary" && parent.operator === "+") return exchangesAt(parent, body, code);
  if (parent?.kind === "declare") return exchange("pointer", pointeeType(parent.variable.type), pointer);
  if (parent?.kind === "call") {
    const taken = code.definitionOf(calleeName(parent) ?? "")?.owner?.parameters[argumentIndex(parent, outer)];
    return taken
      ? exchange("pointer", pointeeType(taken.type), pointer)
      : exchange("possible", pointeeType(pointer.type), pointer);
  }
  const isElement =
    parent?.kind === "index" ? parent.object === outer : parent?.kind === "unary" && parent.operator === "*";
  if (!isElement) return [];
  const element = parent as Expression;
  const use = body.contextOf(element);
  if (use.parent?.kind === "unary" && use.parent.operator === "&") return exchangesAt(use.parent, body, code);
  return use.parent?.kind === "assign" && use.parent.target === use.outer
    ? stored(element, use.parent, body)
    : loaded(element, element, body);
}

/** Undefined unless the parameter points at numbers. */
export function exchangesOf(parameter: Variable, body: Body, code: DeviceCode): Exchange[] | undefined {
  if (!lanesOf(pointeeType(parameter.type))) return undefined;
  return body.usesOf(parameter).flatMap((use) => (use.isDoubtful ? [] : exchangesAt(use, body, code)));
}
