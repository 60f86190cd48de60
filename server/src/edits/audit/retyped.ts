// Whether a use of a member means the same once the member has another type. Only the uses that are listed here do.
import type { Hazard } from "../../model/finding";
import type { Expression } from "../../model/syntax";
import { bareKindOf, type Field, innermostElement, isCpp, type Type } from "../../model/types";
import { holdsVector } from "../../model/vector-holders";
import { type SyntaxNode, withoutParentheses } from "../../model/walk";
import type { Use } from "../editing/code";
import { isStandardArray } from "../editing/list-parts";
import { lengthsOf, shapeOf } from "../../layout/number-shape";
import { calleesOf, indexOfArgument, nameOf } from "./callees";
import type { Flow } from "./flow";
import { isDeduced } from "./stores";

export function isBool(type: Type): boolean {
  const element = innermostElement(type);
  return element.kind === "scalar" && element.name === "bool";
}

export function isTruthValue(expression: Expression): boolean {
  const value = withoutParentheses(expression);
  if (value.kind === "literal") return [true, false, 0n, 1n].some((each) => each === value.value);
  if (value.kind === "list") return value.items.every((item) => isTruthValue(item.value));
  if (value.kind === "conditional") return isTruthValue(value.whenTrue) && isTruthValue(value.whenFalse);
  if (value.kind === "binary" || value.kind === "unary") return /^(?:[<>]=?|[=!]=|&&|\|\||!)$/.test(value.operator);
  return (
    (value.type !== undefined && isBool(value.type)) ||
    (value.kind === "name" && /^(?:CL_)?(?:true|false)$/i.test(value.name))
  );
}

/** It takes a copy of a number, and converts it as it would have the old one. */
function isNumberByValue(type: Type | undefined, spelling: string = ""): boolean {
  return type !== undefined && bareKindOf(type) === "scalar" && !isDeduced({ type, spelling });
}

/** Whether arithmetic on it is unsigned. Anything narrower than an `int` becomes one. */
function staysUnsigned(flow: Flow, type: Type): boolean {
  const shape = shapeOf(type, flow.target);
  return shape?.kind === "unsigned" && shape.size >= 4;
}

/** Why the use of a number may not survive, as the end of a clause. Undefined if it does. */
function numberProblem(flow: Flow, { node, outer, parent }: Use, field: Field, type: Type): string | undefined {
  const changesSign = staysUnsigned(flow, field.type) !== staysUnsigned(flow, type);
  const isInCpp = isCpp(flow.routineOf(node).unit);
  const mayChange = "is computed with, and its new type has another sign";
  if (
    isInCpp &&
    innermostElement(field.type).kind === "enum" &&
    !(parent?.kind === "assign" && parent.target === outer)
  ) {
    return "is read as an enum";
  }
  const taker =
    parent?.kind === "cast" || parent?.kind === "assign" || parent?.kind === "list" ? parent.type : undefined;
  if (isBool(field.type) && taker && holdsVector(taker))
    return "goes into a vector, where `true` may be -1 and will be 1";
  const upward = (next: SyntaxNode): string | undefined => {
    if (next.kind !== "conditional" && next.kind !== "assign") return undefined;
    return numberProblem(flow, { node, outer: next, parent: flow.parentOf(next), grandparent: undefined }, field, type);
  };
  switch (parent?.kind) {
    case "expression":
    case "if":
    case "loop":
    case "branches":
    case "index":
      return undefined;
    case "cast":
      return isNumberByValue(parent.type) || parent.type?.kind === "vector"
        ? undefined
        : "is cast to something other than a number";
    case "conditional":
      return parent.condition === outer ? undefined : changesSign ? mayChange : upward(parent);
    case "declare":
      return isNumberByValue(parent.variable.type, parent.variable.spelling)
        ? undefined
        : "gives its type to a variable";
    case "jump":
      return isNumberByValue(flow.routineOf(node).returns) ? undefined : "is returned with its type";
    case "list":
      return isInCpp && (!isNumberByValue(node.type) || isBool(field.type))
        ? "is in a list, where it may narrow"
        : undefined;
    case "unary":
      if (parent.operator === "&") return "has its address taken, and the pointer's type changes";
      if (/^(?:\+\+|--)$/.test(parent.operator) && isBool(field.type))
        return "is counted up, which no longer stops at 1";
      return parent.operator !== "!" && changesSign ? mayChange : undefined;
    case "assign":
      if (parent.target !== outer) return parent.operator !== "=" && changesSign ? mayChange : undefined;
      if (isBool(field.type) && !(/^[|&^]?=$/.test(parent.operator) && isTruthValue(parent.value))) {
        return "is given a number, which is no longer turned into 0 or 1";
      }
      return upward(parent);
    case "binary": {
      if (/^(?:&&|\|\||[=!]=)$/.test(parent.operator)) return undefined;
      const other = parent.left === outer ? parent.right : parent.left;
      if (isInCpp && !isNumberByValue(other.type))
        return `is an operand of \`${parent.operator}\`, which may be overloaded for its old type`;
      return changesSign && !(isBool(field.type) && other.kind === "literal" && /^[<>&|]/.test(parent.operator))
        ? mayChange
        : undefined;
    }
    case "call":
    case "construct": {
      const [only, second] = calleesOf(flow, parent);
      const parameter = only?.parameters[indexOfArgument(parent, outer)];
      const isPromoted = (each: Type): boolean => (shapeOf(each, flow.target)?.size ?? 8) <= 4;
      const isKept =
        (!second && isNumberByValue(parameter?.type, parameter?.spelling)) ||
        (parent.kind === "construct" && isNumberByValue(parent.type));
      const isPrinted = /printf$/.test(nameOf(parent)) && isPromoted(field.type) && isPromoted(type);
      return isKept || isPrinted ? undefined : `is passed to \`${nameOf(parent)}\`, which may expect its old type`;
    }
    default:
      return parent?.kind === "sizeof" ? "has its size taken" : "is used in a way that may depend on its type";
  }
}

/** Of an array whose last length grows. Its elements stay, and a pointer to the first is followed as any other. */
function arrayProblem(flow: Flow, { node, outer, parent }: Use): string | undefined {
  const problem = "is used in a way that depends on its length";
  if (!node.type || bareKindOf(node.type) !== "array") return undefined;
  if (parent?.kind === "assign" && parent.target === outer) return parent.value.kind === "list" ? undefined : problem;
  if (isStandardArray(node.type))
    return parent?.kind === "member" && /^(?:at|front|data|fill)$/.test(parent.name) ? undefined : problem;
  const isReference =
    parent?.kind === "declare" && parent.variable.type.kind === "pointer" && parent.variable.type.isReference;
  const decays = flow.has(node, "member") && lengthsOf(node.type).length === 1 && parent?.kind !== "loop";
  return decays && !isReference ? undefined : problem;
}

/** For a member that stays a number, or an array that gets a fourth lane. Whoever changes a vector rewrites its uses. */
export function retypedHazards(flow: Flow, use: Use, field: Field, type: Type): Hazard[] {
  const [before, after] = [innermostElement(field.type), innermostElement(type)];
  const isArray = bareKindOf(use.node.type) === "array";
  if (before.kind !== "scalar" && before.kind !== "enum") return [];
  const problem =
    before === after
      ? arrayProblem(flow, use)
      : isArray
        ? "has its address taken, and the pointer's type changes"
        : numberProblem(flow, use, field, type);
  return problem ? [{ reason: `\`${field.name}\` ${problem}`, place: use.node.place }] : [];
}
